//! A later release of the game, in which nearly everything about the world has changed.

use std::{sync::Arc, time::Duration};

use midlane_math::{Fx, Vec2, fx};
use midlane_sync::replay::*;
use midlane_world::*;

use super::hunt::{self, Hunt, Take, hunt, truth};
use crate::duel::Duel;

struct Sequel<const VERSION: u32>;

#[derive(World)]
struct Forest {
    weather: u8,
    ticks: u16,
    hunters: Column<Hunter>,
    entities: Entities,
    hounds: Column<Timer>,
    bodies: Column<Body>,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Body {
    height: Fx,
    #[state(blend)]
    at: Vec2,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Hunter {
    calls: Fx,
    arrows: i8,
    gait: Gait,
    level: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
#[repr(u8)]
enum Gait {
    Riding,
    Still,
    Walking,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Call {
    loudness: u32,
    count: u32,
}

impl<const VERSION: u32> Game for Sequel<VERSION> {
    type World = Forest;
    type Input = Stick;
    type Event = Call;

    const NAME: &'static str = "hunt";
    const RULES_VERSION: u32 = VERSION;

    fn setup(&self, _: &mut Forest, _: &Step<Self>) {
        unreachable!("a replay is shown without its rules");
    }

    fn step(&self, _: &mut Forest, _: &Step<Self>) {
        unreachable!("a replay is shown without its rules");
    }
}

/// Written by the first release of the format, from 300 ticks of the usual match. Never replace it.
const FORMAT_1: &[u8] = include_bytes!("format-1.replay");

#[test]
fn a_later_release_opens_seeks_and_shows_an_old_replay() {
    let mut viewer = Viewer::<Sequel<2>>::new(Sequel, Replay::open(FORMAT_1).unwrap()).unwrap();
    for tick in (0..=300).rev().step_by(6) {
        viewer.seek(Duration::from_millis(16) * tick);
        let (forest, truth) = (viewer.picture(Duration::ZERO).unwrap(), truth(tick));
        assert_eq!((u32::from(forest.ticks), forest.weather, forest.hounds.len()), (tick, 0, 0));
        for (entity, body) in truth.world().bodies.iter() {
            let Body { at, height } = forest.bodies[entity];
            assert!(at.distance(body.at) < fx!(0.012) && height == Fx::ZERO);
        }
        for (entity, old) in truth.world().hunters.iter() {
            let Hunter { calls, arrows, gait, level } = forest.hunters[entity];
            assert_eq!((calls, arrows, level), (Fx::from_int(old.calls.into()), i8::MIN, 0));
            let expected = match old.gait {
                hunt::Gait::Still => Gait::Still,
                hunt::Gait::Walking => Gait::Walking,
                hunt::Gait::Calling => Gait::Riding,
            };
            assert_eq!(gait, expected);
        }
    }
    viewer.update(Duration::from_secs(2));
    let call = viewer.poll_event().unwrap().event;
    assert_eq!((call.count, call.loudness), (1, 0));
}

#[test]
fn the_first_format_still_verifies() {
    let verified = Replay::open(FORMAT_1).unwrap().verify(&hunt()).unwrap();
    assert_eq!(verified.final_hash(), truth(300).world().hash());
}

#[test]
fn other_rules_say_why_they_cannot_verify() {
    let replay = Take::new(hunt()).play(10).replay();
    assert_eq!(
        replay.verify(&Arc::new(Sequel::<2>)).unwrap_err().to_string(),
        "this replay cannot be verified: it was made under version 1 of the rules, and this build has version 2"
    );
    assert_eq!(replay.verify(&Arc::new(Sequel::<1>)), Err(OtherRules::Schema.into()));

    let other_game = OtherRules::Game { theirs: Hunt::NAME.into(), ours: Duel::NAME };
    assert_eq!(replay.verify(&Arc::new(Duel)), Err(other_game.clone().into()));
    assert_eq!(Viewer::<Duel>::new(Duel, replay).err(), Some(OpenError::OtherGame(other_game)));
}
