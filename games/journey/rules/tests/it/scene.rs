//! A match to arrange by hand. Each of its ticks is also rolled back and replayed.

use std::sync::{Arc, LazyLock};

use journey_rules::{Career, Contest, Event, EventKind, Input, Item, Journey, Realm};
use midlane::{
    combat::{Intent, Slot},
    content::Files,
    math::Vec2,
    world::{Check, Emitted, Entity, Frame, Seat, Setup, Stick, Team, Tick},
};

pub(crate) static JOURNEY: LazyLock<Arc<Journey>> = LazyLock::new(Arc::default);
/// The same game without minions, and with its monsters there from the start.
pub(crate) static QUIET: LazyLock<Arc<Journey>> =
    LazyLock::new(|| retuned(&[NO_MINIONS, ("first_s", "0")]));

pub(crate) const NO_MINIONS: (&str, &str) = ("first_ms", "4000000000");
pub(crate) const EAST: Vec2 = Vec2::X;
pub(crate) const WEST: Vec2 = Vec2::from_ints(-1, 0);

/// The built-in files, with the first `old` of one of them replaced.
pub(crate) fn edited(mut files: Files, path: &str, old: &str, new: &str) -> Files {
    let text = files.text(path).unwrap().to_owned();
    assert!(text.contains(old), "{path} has no {old:?}");
    files.insert(path, text.replacen(old, new, 1)).unwrap();
    files
}

/// The game with every key of each name in the tuning set anew.
pub(crate) fn retuned(changes: &[(&str, &str)]) -> Arc<Journey> {
    let mut files = Journey::built_in();
    let mut text = files.text("tuning.toml").unwrap().to_owned();
    for (key, value) in changes {
        let start = format!("\n{key} = ");
        assert!(text.contains(&start), "the tuning has no {key}");
        text = text.replace(&start, &format!("{start}{value} # "));
    }
    files.insert("tuning.toml", text).unwrap();
    Journey::load(files).unwrap().into()
}

/// A match of `contest` with any number of seats.
pub(crate) fn setup(contest: Contest, seats: u32, tick_ms: u32) -> Setup {
    Setup::new(seats).unwrap().with_mode(contest.mode().id()).with_tick_ms(tick_ms).unwrap()
}

/// `setup`, with `hero` in every seat.
pub(crate) fn all_as(hero: &str, setup: Setup) -> Setup {
    let pick = JOURNEY.pick_of(JOURNEY.codex().find(hero).unwrap());
    (0..setup.seats()).fold(setup, |setup, seat| setup.with_pick(Seat(seat), pick))
}

pub(crate) fn item(name: &str) -> Item {
    JOURNEY.shop().items().find(|(_, ware)| ware.name == name).unwrap().0
}

pub(crate) fn walk(direction: Vec2) -> Input {
    Intent { stick: Stick::new(direction), ..Intent::default() }.into()
}

pub(crate) fn cast(cast: Slot, direction: Vec2) -> Input {
    Intent { cast, cast_aim: direction.into(), cast_reach: u8::MAX, ..Intent::default() }.into()
}

pub(crate) fn input(set: impl FnOnce(&mut Input)) -> Input {
    let mut input = Input::default();
    set(&mut input);
    input
}

pub(crate) struct Scene {
    pub(crate) game: Arc<Journey>,
    pub(crate) frame: Frame<Input>,
    pub(crate) events: Vec<Emitted<Event>>,
    check: Check<Journey>,
}

impl Scene {
    /// A Monkey King at each of these places of the one-lane map. Even seats play against odd ones.
    pub(crate) fn new(places: &[(i32, i32)]) -> Self {
        Self::in_contest(Contest::OneLane, places)
    }

    pub(crate) fn in_contest(contest: Contest, places: &[(i32, i32)]) -> Self {
        Self::of(&QUIET, all_as("wukong", setup(contest, places.len() as u32, 33)), places)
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

    pub(crate) fn now(&self) -> Tick {
        self.check.simulation().tick()
    }

    pub(crate) fn hero(&self, seat: u8) -> Entity {
        self.realm().entities.avatar(Seat(seat))
    }

    pub(crate) fn at(&self, seat: u8) -> Vec2 {
        self.realm().bodies[self.hero(seat)].at
    }

    pub(crate) fn career(&self, seat: u8) -> Career {
        self.realm().careers[self.hero(seat)]
    }

    /// The health that `unit` lacks.
    pub(crate) fn wounds(&self, unit: Entity) -> u16 {
        self.game.codex().full_health(self.realm(), unit) - self.realm().units[unit].health
    }

    /// The units of a kind and a team, or of none, from west to east.
    pub(crate) fn all(&self, kind: &str, team: Option<u8>) -> Vec<Entity> {
        let (realm, kind) = (self.realm(), self.game.codex().find(kind).unwrap());
        let units = realm.units.iter().filter(|(_, unit)| unit.kind == kind).map(|(unit, _)| unit);
        let mut all: Vec<_> =
            units.filter(|&it| realm.entities.team(it) == team.map(Team)).collect();
        all.sort_by_key(|&unit| realm.bodies[unit].at.x);
        all
    }

    /// Each event of `kind` so far.
    pub(crate) fn told(&self, kind: EventKind) -> Vec<Emitted<Event>> {
        self.events.iter().filter(|each| each.event.kind == kind).copied().collect()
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

    /// Plays one tick with this input, and lets it go.
    pub(crate) fn press(&mut self, seat: u8, input: Input) {
        self.hold(seat, input);
        self.tick();
        self.hold(seat, Input::default());
    }

    /// Has `seat` attack `target` until it has lost health.
    pub(crate) fn strike(&mut self, seat: u8, target: Entity) {
        let health = |scene: &Self| scene.realm().units.get(target).map_or(0, |unit| unit.health);
        let before = health(self);
        let intent = self.game.codex().aim_at(self.realm(), self.hero(seat), Slot::Attack, target);
        self.hold(seat, intent.into());
        self.until(|scene| health(scene) < before);
        self.hold(seat, Input::default());
    }

    /// Has `seat` step up to `target` from the west, and fell it with one blow.
    pub(crate) fn fell(&mut self, seat: u8, target: Entity) {
        let radius_m = self.game.codex()[self.realm().units[target].kind].radius_m;
        let hero = self.hero(seat);
        self.put(seat, self.realm().bodies[target].at + WEST * radius_m + WEST);
        self.wait(150);
        self.set_health(hero, self.game.codex().full_health(self.realm(), hero));
        if self.realm().units.contains(target) {
            self.set_health(target, 1);
            self.strike(seat, target);
        }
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
