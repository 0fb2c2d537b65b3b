use std::time::Duration;

use midlane_math::fx;
use midlane_sync::{Status, replay::*};
use midlane_world::*;

use super::hunt::*;
use crate::rig::ms;

fn viewer(ticks: u32) -> Viewer<Hunt> {
    Viewer::new(hunt(), Take::new(hunt()).play(ticks).replay()).unwrap()
}

#[test]
fn a_seek_in_either_direction_shows_the_match_as_it_was() {
    let mut viewer = viewer(800);
    for tick in [600, 6, 240, 234, 246, 720, 0, 800, 480] {
        viewer.seek(ms(16) * tick);
        let (shown, truth) = (viewer.picture(Duration::ZERO).unwrap(), truth(tick));
        assert_eq!(shown.ticks, tick);
        assert!(shown.entities.iter().eq(truth.world().entities.iter()));
        for (entity, body) in truth.world().bodies.iter() {
            assert!(shown.bodies[entity].at.distance(body.at) < fx!(0.012));
        }
        assert!(shown.hunters.iter().all(|(_, hunter)| hunter.luck == 0 && hunter.arrows == -300));
    }
}

#[test]
fn the_picture_moves_evenly_between_scenes_and_across_chunks() {
    let mut viewer = viewer(600);
    let mut place = |frame| {
        let wood = viewer.picture(ms(10) * frame).unwrap();
        wood.bodies[wood.entities.avatar(Seat(0))].at
    };
    let path: Vec<_> = (0..900).map(&mut place).collect();
    for step in path.windows(2).map(|pair| pair[0].distance(pair[1])) {
        assert!((fx!(0.047)..fx!(0.053)).contains(&step), "5 m/s for 10 ms, not {step}");
    }
}

#[test]
fn pause_and_speed_set_the_pace_and_the_end_holds() {
    let game = modded(|game| game.calls_to_win = 30);
    let replay = Take::new(game.clone()).play(2000).replay();
    let mut viewer = Viewer::<Hunt>::new(game, replay.clone()).unwrap();
    let mut position_at = |now, change: fn(&mut Viewer<Hunt>)| {
        viewer.update(ms(now));
        change(&mut viewer);
        (viewer.position(), viewer.status())
    };
    assert_eq!(position_at(9000, |_| {}), (ms(0), Status::Playing));
    assert_eq!(position_at(10_000, |viewer| viewer.set_paused(true)).0, ms(1000));
    assert_eq!(position_at(20_000, |viewer| viewer.set_paused(false)).0, ms(1000));
    assert_eq!(position_at(20_000, |viewer| viewer.set_speed_percent(400)).0, ms(1000));
    assert_eq!(position_at(20_500, |_| {}).0, ms(3000));
    assert!(
        matches!(position_at(99_000, |_| {}), (end, Status::Finished(_)) if end == replay.length())
    );
    assert_eq!(position_at(99_000, |viewer| viewer.seek(ms(5))), (ms(5), Status::Playing));
}

#[test]
fn a_teams_fog_hides_what_it_did_not_see_or_know() {
    let mut viewer = viewer(100);
    let mut arrows = |fog| {
        viewer.set_fog(fog);
        let wood = viewer.picture(Duration::ZERO).unwrap();
        [0, 1, 3]
            .map(|seat| wood.hunters.get(wood.entities.avatar(Seat(seat))).map(|each| each.arrows))
    };
    assert_eq!(arrows(Some(Team(0))), [Some(-300), None, Some(0)]);
    assert_eq!(arrows(Some(Team(1))), [Some(0), Some(-300), Some(-300)]);
    assert_eq!(arrows(None), [Some(-300); 3]);
    assert_eq!(arrows(Some(Team(9))), [Some(-300); 3]);

    viewer.set_fog(Some(Team(0)));
    viewer.follow(Some(Seat(1)));
    assert_eq!((viewer.fog(), viewer.seat()), (Some(Team(1)), Some(Seat(1))));
    viewer.set_fog(Some(Team(0)));
    assert_eq!(viewer.seat(), None, "its hunter is hidden now");
}

#[test]
fn each_event_comes_once_at_its_tick_unless_fog_or_a_seek_passes_it_over() {
    let (mut take, mut all) = (Take::new(hunt()), Vec::new());
    (0..700).for_each(|_| all.extend_from_slice(take.play(1).simulation.events()));
    let replay = take.replay();

    for (fog, from, frame_ms) in
        [(None, 0, 16), (None, 0, 900), (Some(Team(0)), 0, 16), (None, 303, 16)]
    {
        let (mut viewer, mut heard) =
            (Viewer::<Hunt>::new(hunt(), replay.clone()).unwrap(), Vec::new());
        viewer.set_fog(fog);
        viewer.seek(ms(16) * from);
        for frame in 0..=700 {
            viewer.update(ms(frame_ms) * frame);
            while let Some(notice) = viewer.poll_event() {
                assert!(frame_ms > 16 || Some(notice.tick) == viewer.tick());
                heard.push(Emitted::new(notice.tick, notice.source, notice.event));
            }
        }
        let is_due = |each: &&Emitted<Call>| {
            each.tick.0 > from && (fog.is_none() || each.source.slot() != 1)
        };
        assert!(heard.iter().eq(all.iter().filter(is_due)), "{fog:?} {from} {frame_ms}");
    }
}
