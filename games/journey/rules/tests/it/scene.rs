//! A match to arrange by hand. Each of its ticks is also rolled back and replayed.

use std::sync::{Arc, LazyLock};

use journey_rules::{Aim, Cast, Event, EventKind, Input, Journey, Kind, Pose, Realm, Source};
use midlane::{
    math::{Fx, Vec2},
    world::{Check, Emitted, Entity, Frame, Game, Seat, Setup, Stick, Team},
};

pub(crate) static JOURNEY: LazyLock<Arc<Journey>> = LazyLock::new(Arc::default);
/// The same game without minions.
pub(crate) static QUIET: LazyLock<Arc<Journey>> =
    LazyLock::new(|| retuned(&[("first_ms", "4000000000")]));

/// The game with the first key of each name set anew.
pub(crate) fn retuned(changes: &[(&str, &str)]) -> Arc<Journey> {
    let mut text = Source::TUNING.text.to_owned();
    for (key, value) in changes {
        let start = text.find(&format!("\n{key} = ")).expect("the key is in the tuning") + 1;
        text.insert_str(start, &format!("{key} = {value} # "));
    }
    let tuning = Source { text: &text, ..Source::TUNING };
    Journey::from_sources(tuning, Source::ONE_LANE, Source::THREE_LANES).unwrap().into()
}

pub(crate) const EAST: Vec2 = Vec2::X;
pub(crate) const WEST: Vec2 = Vec2::from_ints(-1, 0);

pub(crate) fn walk(direction: Vec2) -> Input {
    Input { stick: Stick::new(direction), ..Input::default() }
}

pub(crate) fn cast(cast: Cast, direction: Vec2) -> Input {
    Input { cast, cast_aim: Aim::from(direction), ..Input::default() }
}

pub(crate) fn swing(direction: Vec2, target: Entity) -> Input {
    Input { attack: true, attack_aim: direction.into(), target, ..Input::default() }
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec2, expected: Vec2) {
    assert!(actual.within(expected, Fx::from_ratio(1, 20)), "{actual:?} is not {expected:?}");
}

pub(crate) struct Scene {
    pub(crate) game: Arc<Journey>,
    pub(crate) frame: Frame<Input>,
    pub(crate) events: Vec<Emitted<Event>>,
    check: Check<Journey>,
}

impl Scene {
    /// A hero at each of these places of the one-lane map. Even seats play against odd ones.
    pub(crate) fn new(places: &[(i32, i32)]) -> Self {
        Self::of(&QUIET, Setup::new(places.len() as u32).unwrap(), places)
    }

    pub(crate) fn of(game: &Arc<Journey>, setup: Setup, places: &[(i32, i32)]) -> Self {
        let check = Check::new(game.clone(), setup).unwrap().with_depth(1);
        let frame = Frame::new(setup.seats());
        let mut scene = Self { game: game.clone(), frame, events: Vec::new(), check };
        (0..).zip(places).for_each(|(seat, &(x, y))| scene.put(seat, Vec2::from_ints(x, y)));
        scene.wait(200);
        scene
    }

    pub(crate) fn realm(&self) -> &Realm {
        self.check.simulation().world()
    }

    pub(crate) fn realm_mut(&mut self) -> &mut Realm {
        self.check.world_mut()
    }

    pub(crate) fn hero(&self, seat: u8) -> Entity {
        self.realm().entities.avatar(Seat(seat))
    }

    pub(crate) fn at(&self, seat: u8) -> Vec2 {
        self.realm().bodies[self.hero(seat)].at
    }

    pub(crate) fn pose(&self, seat: u8) -> Pose {
        self.realm().heroes[self.hero(seat)].pose
    }

    pub(crate) fn is_displaced(&self, seat: u8) -> bool {
        self.game.is_displaced(self.realm(), self.hero(seat), self.check.simulation().tick())
    }

    /// The health that `unit` lacks.
    pub(crate) fn wounds(&self, unit: Entity) -> u16 {
        self.game.full_health(self.realm(), unit) - self.realm().units[unit].health
    }

    /// The units of a kind and a team, from west to east.
    pub(crate) fn all(&self, kind: Kind, team: u8) -> Vec<Entity> {
        let realm = self.realm();
        let units = realm.units.iter().filter(|(_, unit)| unit.kind == kind).map(|(unit, _)| unit);
        let mut all: Vec<_> =
            units.filter(|&unit| realm.entities.team(unit) == Some(Team(team))).collect();
        all.sort_by_key(|&unit| realm.bodies[unit].at.x);
        all
    }

    /// The source and the other party of each event of `kind` so far.
    pub(crate) fn told(&self, kind: EventKind) -> Vec<(Entity, Entity)> {
        let events = self.events.iter().filter(|each| each.event.kind == kind);
        events.map(|each| (each.source, each.event.other)).collect()
    }

    pub(crate) fn put(&mut self, seat: u8, at: Vec2) {
        let hero = self.hero(seat);
        self.realm_mut().bodies[hero].at = at;
    }

    pub(crate) fn set_health(&mut self, unit: Entity, health: u16) {
        self.realm_mut().units[unit].health = health;
    }

    /// Keeps `input` up from now on.
    pub(crate) fn hold(&mut self, seat: u8, input: Input) {
        self.frame[Seat(seat)].input = input;
    }

    /// Plays one tick with these inputs, and lets them go.
    pub(crate) fn press(&mut self, inputs: &[(u8, Input)]) {
        inputs.iter().for_each(|&(seat, input)| self.hold(seat, input));
        self.tick();
        inputs.iter().for_each(|&(seat, _)| self.hold(seat, Input::default()));
    }

    pub(crate) fn wait(&mut self, ms: u32) {
        (0..ms.div_ceil(self.check.simulation().setup().tick_ms())).for_each(|_| self.tick());
    }

    /// Plays until `is_done`, and gives the milliseconds that took.
    #[track_caller]
    pub(crate) fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> u32 {
        for ticks in 0..5000 {
            if is_done(self) {
                return ticks * self.check.simulation().setup().tick_ms();
            }
            self.tick();
        }
        panic!("it never happened");
    }

    fn tick(&mut self) {
        self.check.advance(&self.frame).unwrap();
        self.events.extend(self.check.simulation().events());
    }
}
