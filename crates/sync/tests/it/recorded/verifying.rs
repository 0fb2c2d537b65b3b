use std::time::Duration;

use midlane_math::{Rng, fx};
use midlane_sync::{LateInput, RoomOptions, internal::Authority, replay::*};
use midlane_world::*;

use super::hunt::*;
use crate::rig::with;

#[test]
fn a_replay_gives_the_final_hash_at_any_length_tick_and_start() {
    for (ticks, tick_ms, start) in
        [(0, 16, 0), (1, 16, 0), (240, 16, 0), (700, 7, 5), (301, 66, u32::MAX - 99)]
    {
        let setup = setup().with_tick_ms(tick_ms).unwrap().starting_at(Tick(start));
        let mut take = Take::with(hunt(), setup);
        let replay = take.play(ticks).replay();

        let verified = replay.verify(&hunt()).unwrap();
        assert_eq!((verified.ticks(), verified.snapshots()), (ticks, 0));
        assert_eq!(verified.final_hash(), take.simulation.world().hash());
        assert_eq!((replay.ending(), replay.last_tick()), (Ending::Stopped, Tick(start) + ticks));
    }
}

#[test]
fn the_outcome_ends_the_recording() {
    let game = modded(|game| game.calls_to_win = 9);
    let mut take = Take::new(game.clone());
    assert!(take.play(600).recorder.is_finished());

    let replay = take.replay();
    let verified = replay.verify(&game).unwrap();
    assert!(verified.ticks() < 600);
    assert_eq!(replay.ending(), Ending::Decided(verified.outcome().unwrap()));
    assert_eq!(replay.verify(&hunt()), Err(VerifyError::FalseState(verified.last_tick())));
}

#[test]
fn bytes_come_out_as_the_match_goes_and_make_the_same_file() {
    let (mut take, mut parts) = (Take::new(hunt()), Vec::new());
    for _ in 0..1000 {
        parts.extend(take.play(1).recorder.poll_bytes());
    }
    parts.push(take.file());
    assert_eq!(parts.len(), 6, "the head, a part every 240 ticks, and the end");
    assert_eq!(parts.concat(), Take::new(hunt()).play(1000).file());
}

#[test]
fn a_recording_starts_mid_match_and_goes_on_after_a_jump() {
    let mut take = Take::new(hunt());
    (0..333).for_each(|_| take.skip());
    take.recorder = Recorder::new(&take.simulation);
    take.play(100);
    (0..50).for_each(|_| take.skip());
    let replay = take.play(301).replay();

    let verified = replay.verify(&hunt()).unwrap();
    assert_eq!((replay.first_tick(), verified.ticks(), verified.snapshots()), (Tick(333), 400, 2));
    assert_eq!(verified.final_hash(), truth(784).world().hash());

    let mut viewer = Viewer::<Hunt>::new(hunt(), replay).unwrap();
    for (ticks_in, shown) in [(0, 333), (120, 429), (151, 484), (120, 429), (999, 784)] {
        viewer.seek(Duration::from_millis(16) * ticks_in);
        assert_eq!(viewer.world().unwrap().ticks, shown);
    }
}

#[test]
fn an_altered_frame_fails_at_its_own_tick() {
    for altered in [1, 239, 240, 241, 500] {
        let mut take = Take::new(hunt());
        take.play(altered - 1).skip();
        take.frame[Seat(2)].input.stride = 2;
        take.recorder.record(&take.frame, &take.simulation);
        let replay = take.play(50).replay();
        assert_eq!(replay.verify(&hunt()), Err(VerifyError::Diverged(Tick(altered))));

        let comparison = Take::new(hunt()).play(altered + 50).replay().diff::<Hunt>(&replay);
        let command = comparison.command.unwrap();
        assert_eq!(
            (command.tick, command.seat, &*command.field),
            (Tick(altered), Seat(2), "stride")
        );
        assert_eq!((&*command.left, &*command.right), ("1", "2"));
    }
}

#[test]
fn a_state_track_that_shows_what_did_not_happen_fails() {
    let replay = Take::new(modded(|game| game.has_fog = false)).play(100).replay();
    assert_eq!(replay.verify(&hunt()), Err(VerifyError::FalseState(Tick(0))));
}

#[test]
fn a_diff_finds_the_tick_and_the_field_of_a_desync() {
    let (mut ours, mut theirs) = (Take::new(hunt()), Take::new(hunt()));
    let same = Take::new(hunt()).play(400).replay();
    let ours = ours.play(400).replay();
    assert!(ours.diff::<Hunt>(&same).is_same());

    let world = theirs.play(250).simulation.world_mut();
    world.hunters[world.entities.avatar(Seat(3))].arrows = 5;
    let comparison = ours.diff::<Hunt>(&theirs.play(140).replay());
    assert_eq!(comparison.heads, ["last tick: 400 against 390"]);
    assert_eq!((comparison.command, comparison.hash), (None, Some(Tick(251))));
    let (tick, fields) = comparison.scene.unwrap();
    assert_eq!((tick, fields.len()), (Tick(252), 1));
    assert_eq!(fields[0].to_string(), "entity 3v1, hunters.arrows: -300 against 5");
}

#[test]
fn content_that_is_swapped_in_travels_with_the_replay() {
    let faster = hunt_of(&[("speed.txt", "9")]);
    let mut take = Take::new(hunt());
    take.simulation.swap_content(Tick(100), faster.clone());
    let replay = take.play(300).replay();

    let verified = replay.verify(&hunt()).unwrap();
    assert_eq!(verified.final_hash(), take.simulation.world().hash());
    assert!(verified.has_own_content());
    assert!(!replay.verify_with(&[hunt(), faster.clone()]).unwrap().has_own_content());

    let mut viewer = Viewer::<Hunt>::new(hunt(), replay).unwrap();
    for (tick, game) in [(99, hunt()), (100, faster), (0, hunt())] {
        viewer.seek(Duration::from_millis(16) * tick);
        assert_eq!(
            viewer.game().files().unwrap().text("speed.txt"),
            game.files().unwrap().text("speed.txt")
        );
    }
}

#[test]
fn models_stay_out_and_the_builds_own_are_used() {
    let [then, now] =
        ["9", "5"].map(|speed| hunt_of(&[("speed.txt", speed), ("hare.glb", "ears")]));
    let replay = Take::new(then).play(50).replay();

    assert!(replay.files().paths().eq(["speed.txt"]));
    assert!(replay.verify(&now).unwrap().has_own_content());
    let viewer = Viewer::<Hunt>::new(now, replay).unwrap();
    assert_eq!(viewer.game().files().unwrap().bytes("hare.glb").unwrap(), b"ears");
}

#[test]
fn a_server_only_script_stays_out_and_is_needed_to_verify() {
    let server = hunt_of(&[("speed.txt", "5"), ("loot.server.rhai", "the secret")]);
    let replay = Take::new(server.clone()).play(50).replay();

    assert!(replay.files().is_withheld("loot.server.rhai"));
    assert_eq!(replay.verify(&hunt()), Err(OtherRules::Content(server.content_hash()).into()));
    assert_eq!(replay.verify(&server).unwrap().ticks(), 50);
}

#[test]
fn a_server_that_rewinds_records_only_what_is_confirmed() {
    let options = with(|room: &mut RoomOptions| {
        (room.record, room.late_input) = (true, LateInput::Rewind(Duration::from_millis(160)));
    });
    let mut server = Authority::new(&hunt(), setup(), options, Duration::ZERO);
    for tick in 1..=300 {
        server.advance(Duration::from_millis(16) * tick, &mut |_, _, _| {});
        if tick == 150 {
            server.arrange(|wood| wood.ticks = 0);
        }
    }
    server.finish_replay();

    let verified = Replay::open(server.poll_replay().unwrap()).unwrap().verify(&hunt()).unwrap();
    assert_eq!((verified.ticks(), verified.snapshots()), (290, 1));
}

#[test]
fn ten_sticks_that_are_never_still_take_under_a_megabyte_and_a_half_in_fifteen_minutes() {
    let mut take = Take::with(hunt(), Setup::new(10).unwrap());
    for tick in 0..2400 {
        for seat in take.frame.seats() {
            let (mut rng, stick) =
                (Rng::new(1, tick, seat.0.into(), 0), &mut take.frame[seat].input.stick);
            *stick = Stick::new(stick.vector() + rng.in_circle(fx!(0.15)));
        }
        take.simulation.advance(&take.frame);
        take.recorder.record(&take.frame, &take.simulation);
    }
    let bytes = take.replay().sizes().frames * 56_250 / 2400;
    assert!((500_000..1_500_000).contains(&bytes), "{bytes}");
}
