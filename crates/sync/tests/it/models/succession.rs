//! Who goes on when the host is lost, or the room is cut in two.

use midlane_sync::Disconnect;

use super::*;

/// How long it takes until every one of `rest` plays on under the first of them.
#[track_caller]
fn takeover(trial: &mut Trial, rest: &[Player], most_ms: u64) -> Duration {
    let heir = trial.lab.session(rest[0]).mesh().unwrap().me();
    let took = trial.until(most_ms, |trial| {
        rest.iter()
            .all(|&it| trial.lab.session(it).host() == heir && trial.status(it) == Status::Playing)
    });
    println!("taken over after {took:?}");
    took
}

#[test]
fn a_successor_takes_over_from_a_silent_host_within_three_seconds() {
    for &model in AMONG_PEERS {
        let mut trial = Trial::new(model, 4, link(100, 20, 5));
        let (players, last) = (trial.players.clone(), trial.lab.server().tick());
        trial.lab.sleep(players[0], ms(10_000));
        let took = takeover(&mut trial, &players[1..], 3000);
        assert!(trial.lab.server().tick().since(last) > -20, "little of the match is lost");
        trial.run(500);
        trial.assert_playing(&players[1..]);

        trial.lab.run(ms(12_000) - took);
        assert_eq!(trial.lab.leader(), Some(players[1]), "the old host returns as a guest");
        trial.assert_playing(&players);
        trial.assert_sound();
    }
}

#[test]
fn a_host_that_leaves_or_is_hidden_hands_over_at_once_and_loses_no_tick() {
    for (&model, leaves) in HOSTED.iter().flat_map(|model| [(model, false), (model, true)]) {
        let mut trial = Trial::new(model, 2, good_link());
        let (players, last) = (trial.players.clone(), trial.lab.server().tick());
        let hash = trial.lab.server().world().hash();
        let host = trial.lab.session_mut(players[0]);
        if leaves {
            host.close()
        } else {
            host.set_hidden(true)
        }
        trial.until(300, |trial| {
            trial.lab.leader() == Some(players[1])
                && trial.lab.session(players[1]).players().count() == 1
        });
        assert_eq!((trial.lab.server().tick(), trial.lab.server().world().hash()), (last, hash));
        takeover(&mut trial, &players[1..], 200);
        trial.run(500);
        trial.assert_playing(&players[1..]);
        if !leaves {
            trial.lab.session_mut(players[0]).set_hidden(false);
            trial.run(1500);
            trial.assert_playing(&players);
        }
        trial.assert_sound();
    }
}

#[test]
fn a_hidden_host_keeps_the_match_while_no_successor_holds_it() {
    let mut trial = Trial::new(Model::Host, 3, good_link());
    let players = trial.players.clone();
    trial.lab.session_mut(players[1]).set_hidden(true);
    trial.run(80);
    trial.lab.session_mut(players[0]).set_hidden(true);
    trial.run(1500);
    trial.assert_playing(&players[2..]);
}

#[test]
fn the_match_is_handed_on_until_one_player_is_left() {
    for &model in AMONG_PEERS {
        let plan = plan(model).players(4, good_link()).relay(true);
        let mut trial = Trial::of(model, Yard::default(), setup(4), plan, good_link());
        let players = trial.players.clone();
        for gone in 0..3 {
            trial.lab.crash(players[gone]);
            takeover(&mut trial, &players[gone + 1..], 3000);
            trial.run(500);
            trial.assert_playing(&players[gone + 1..]);
        }
        trial.assert_sound();
    }
}

#[test]
fn the_last_player_does_not_wait_for_a_successor_that_died_with_the_leader() {
    for &model in INPUT_SYNC {
        let plan = plan(model).players(3, good_link()).relay(true);
        let mut trial = Trial::of(model, Yard::default(), setup(3), plan, good_link());
        let players = trial.players.clone();
        players[..2].iter().for_each(|&gone| trial.lab.crash(gone));
        takeover(&mut trial, &players[2..], 2500);
    }
}

#[test]
fn only_the_host_and_its_successor_hold_the_whole_match() {
    for &model in HOSTED {
        let trial = Trial::new(model, 4, good_link());
        let holds = trial.players.iter().map(|&it| trial.lab.session(it).confirmed().is_some());
        assert!(holds.eq([true, true, false, false]));
        let guest = trial.lab.session(trial.players[2]).world().unwrap();
        assert_eq!((guest.luck, guest.entities.len()), (0, 5));
    }
}

/// Cuts `side` off for eight seconds, in which only `winners` go on.
fn split(model: Model, has_relay: bool, count: u8, side: &[usize], winners: &[usize]) {
    println!("{side:?} of {count} cut off");
    let plan = plan(model).players(count, good_link()).relay(has_relay);
    let mut trial = Trial::of(model, Yard::default(), setup(count.into()), plan, good_link());
    let all = trial.players.clone();
    let [side, winners] =
        [side, winners].map(|seats| seats.iter().map(|&it| all[it]).collect::<Vec<_>>());
    trial.lab.partition(&side);
    trial.run(6000);
    let losers: Vec<_> = all.iter().copied().filter(|it| !winners.contains(it)).collect();
    let decided = |trial: &Trial| -> Vec<_> {
        losers.iter().map(|&it| trial.lab.session(it).confirmed().map(|it| it.tick())).collect()
    };
    let before = decided(&trial);
    trial.assert_playing(&winners);
    trial.run(1000);
    assert_eq!(decided(&trial), before);
    assert!(losers.iter().all(|&it| trial.status(it) == Status::Stalled));

    trial.lab.heal();
    trial.run(5000);
    assert!(winners.contains(&trial.lab.leader().unwrap()));
    trial.assert_playing(&all);
    trial.assert_sound();
}

#[test]
fn without_a_relay_the_majority_goes_on() {
    for model in [Model::Host, Model::Lockstep, Model::Rollback] {
        split(model, false, 5, &[3, 4], &[0, 1, 2]);
        split(model, false, 5, &[0, 4], &[1, 2, 3]);
    }
    split(Model::Lockstep, false, 5, &[0, 1], &[2, 3, 4]);
}

#[test]
fn in_a_tie_the_side_of_the_lowest_seat_goes_on() {
    for model in [Model::Host, Model::Lockstep, Model::Rollback] {
        split(model, false, 4, &[0, 3], &[0, 3]);
        split(model, false, 2, &[1], &[0]);
    }
}

#[test]
fn with_a_relay_its_side_goes_on_however_small() {
    for &model in AMONG_PEERS {
        split(model, true, 4, &[0, 2, 3], &[1]);
        split(model, true, 4, &[1, 2, 3], &[0]);
    }
}

#[test]
fn a_side_that_may_not_go_on_gives_up_in_the_end_and_never_plays_alone() {
    let mut trial = Trial::new(Model::Lockstep, 3, good_link());
    let loner = trial.players[2];
    trial.lab.partition(&[loner]);
    trial.run(2000);
    let stopped_at = trial.tick(loner);
    trial.run(100_000);
    assert_eq!(
        (trial.status(loner), trial.tick(loner)),
        (Status::Closed(Disconnect::Stranded), stopped_at)
    );
}

#[test]
fn a_guest_is_in_time_at_once_when_its_host_catches_up_in_a_burst() {
    for sleep_ms in (1100..1400).step_by(50) {
        let room = with(|room: &mut RoomOptions| room.late_input = midlane_sync::LateInput::Drop);
        let plan = Plan::new(Model::Host).room_options(room).players(2, link(50, 0, 0));
        let mut trial = Trial::of(Model::Host, Yard::default(), setup(2), plan, link(50, 0, 0));
        let players = trial.players.clone();
        trial.lab.sleep(players[0], ms(sleep_ms));
        trial.run(sleep_ms + 200);
        let before = trial.stats(players[1]).late_inputs;
        trial.run(1000);
        assert_eq!(trial.stats(players[1]).late_inputs, before, "after {sleep_ms} ms");
    }
}
