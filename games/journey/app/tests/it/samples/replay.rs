//! A replay is shown from its state track, so none of this runs the rules.

use std::time::Duration;

use journey_rules::{EventKind, Journey};
use midlane::sync::replay::{Ending, Replay, Viewer};
use midlane::world::{Seat, Team};

use super::sample;

/// Each hero's name, place in millimetres, health and gold.
fn heroes(viewer: &Viewer<Journey>) -> [(&str, [i32; 2], u16, u16); 2] {
    let realm = viewer.world().unwrap();
    [0, 1].map(|seat| {
        let hero = realm.entities.avatar(Seat(seat));
        let (unit, at) = (realm.units[hero], realm.bodies[hero].at);
        let place = [at.x, at.y].map(|metres| (metres.to_f32() * 1000.0).round() as i32);
        (&*viewer.game().codex()[unit.kind].name, place, unit.health, realm.careers[hero].gold)
    })
}

#[test]
fn a_replay_of_0_1_plays_and_seeks_with_its_events_and_its_fog() {
    let replay = Replay::open(sample("0.1/journey.replay")).unwrap();
    let made_by = (replay.game_name(), replay.rules_version(), replay.engine_version());
    assert_eq!((made_by, replay.ending()), (("journey", 1, "0.1.0"), Ending::Stopped));
    assert_eq!((replay.setup().seats(), replay.setup().mode()), (2, 3));
    assert_eq!(replay.length(), Duration::from_secs(20));

    let (mut viewer, mut kinds) = (Viewer::<Journey>::new(Journey::new(), replay).unwrap(), vec![]);
    for tenth in 0..=250 {
        viewer.update(Duration::from_millis(100) * tenth);
        kinds.extend(std::iter::from_fn(|| viewer.poll_event()).map(|notice| notice.event.kind));
    }
    let count = |kind| kinds.iter().filter(|&&it| it == kind).count();
    assert_eq!([EventKind::Cast, EventKind::Bought].map(count), [43, 2]);
    assert!(viewer.is_at_end());
    assert_eq!(
        heroes(&viewer),
        [("wujing", [-13_250, -16_688], 620, 464), ("aolie", [-14_375, -17_313], 640, 491)]
    );

    viewer.seek(Duration::from_secs(10));
    assert_eq!(
        heroes(&viewer),
        [("wujing", [-20_313, -20_438], 752, 395), ("aolie", [-21_063, -18_938], 640, 404)]
    );
    let units = [None, Some(Team(0))].map(|fog| {
        viewer.set_fog(fog);
        viewer.world().unwrap().units.len()
    });
    assert_eq!(units, [20, 4]);
}
