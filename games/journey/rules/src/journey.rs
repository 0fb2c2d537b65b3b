//! The game: its content, and the order of a tick.

use midlane::{
    content::{self, Error, Map},
    world::{Entity, Game, Outcome, Seat, Setup, Slots, Step, Tally, Team, Tick, hash_bytes},
};

use crate::{
    Arena, Event, EventKind, Input, Realm, ability::hook, battle::Battle, bot, displacement, hero,
    stats, structure, tuning::Tuning, turn::Turn,
};

/// The most seats that play on the small map.
const SMALL_MAP_SEATS: u8 = 6;

/// A file of content.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What errors call it.
    pub name: &'a str,
    /// What it says.
    pub text: &'a str,
}

macro_rules! built_in {
    ($name:literal) => {
        Source { name: $name, text: include_str!(concat!("../../content/", $name)) }
    };
}

impl Source<'static> {
    /// The tuning that is built in.
    pub const TUNING: Self = built_in!("tuning.toml");
    /// The built-in map for six seats or fewer.
    pub const ONE_LANE: Self = built_in!("maps/one-lane.toml");
    /// The built-in map for more than six seats.
    pub const THREE_LANES: Self = built_in!("maps/three-lanes.toml");
}

impl Source<'_> {
    fn read<T>(self, reader: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
        reader(self.text).map_err(|error| error.in_file(self.name))
    }
}

/// Journey's tuning and maps, with its rules as their [`Game`].
pub struct Journey {
    tuning: Tuning,
    small: Arena,
    large: Arena,
    hash: u64,
}

impl Journey {
    /// The game with the content that is built in.
    pub fn new() -> Self {
        Self::from_sources(Source::TUNING, Source::ONE_LANE, Source::THREE_LANES)
            .unwrap_or_else(|error| panic!("the built-in content is broken: {error}"))
    }

    /// The game with other content: a tuning, a map for six seats or fewer, and one for more.
    pub fn from_sources(tuning: Source, small: Source, large: Source) -> Result<Self, Error> {
        let tuning_hash = tuning.read(content::hash)?;
        let tuning = tuning.read(content::read)?;
        let arena = |text: &str| Arena::new(Map::parse(text)?, &tuning);
        let (small, large) = (small.read(arena)?, large.read(arena)?);
        let hashes = [tuning_hash, small.map().hash(), large.map().hash()];
        let hash = hash_bytes(hashes.map(u64::to_le_bytes).as_flattened());
        Ok(Self { tuning, small, large, hash })
    }

    /// Every number of the rules.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Where a match of `seats` seats is played.
    pub fn arena(&self, seats: u8) -> &Arena {
        if seats <= SMALL_MAP_SEATS { &self.small } else { &self.large }
    }

    /// The health of `unit` when it is unhurt; zero if it is no unit.
    pub fn full_health(&self, realm: &Realm, unit: Entity) -> u16 {
        stats::full_health(realm, &self.tuning, unit)
    }
}

impl Default for Journey {
    fn default() -> Self {
        Self::new()
    }
}

impl Game for Journey {
    type World = Realm;
    type Input = Input;
    type Event = Event;

    fn slots(&self, setup: &Setup) -> Slots {
        // A seat has a hero and his hook.
        let per_team = self.arena(setup.seats()).slots_per_team(&self.tuning);
        Slots::new(setup.seats()).with_teams(2).per_seat(2).per_team(per_team).neutral(0)
    }

    fn setup(&self, realm: &mut Realm, step: &Step<Self>) {
        let turn = Turn::new(self, realm, step);
        step.seats().for_each(|seat| hero::spawn(realm, &turn, seat));
        structure::build_all(realm, &turn);
    }

    fn step(&self, realm: &mut Realm, step: &Step<Self>) {
        if realm.score.winner().is_some() {
            return;
        }
        let turn = Turn::new(self, realm, step);
        hero::act(realm, &turn);
        hook::fly(realm, &turn);
        if step.is_authority() {
            step.scratch(|| Battle::new(realm, &turn)).fight(realm, &turn);
        }
    }

    fn content_hash(&self) -> u64 {
        self.hash
    }

    fn sees(&self, realm: &Realm, _team: Team, entity: Entity) -> bool {
        realm.is_exposed(entity)
    }

    fn bot(&self, realm: &Realm, seat: Seat, step: &Step<Self>) -> Input {
        bot::think(realm, &Turn::new(self, realm, step), seat)
    }

    fn is_displaced(&self, realm: &Realm, entity: Entity, now: Tick) -> bool {
        displacement::is_forced(realm, entity, now)
    }

    fn outcome(&self, realm: &Realm) -> Option<Outcome> {
        realm.score.winner().map(Outcome::Won)
    }

    fn tally(&self, event: &Event) -> Option<Tally> {
        match event.kind {
            EventKind::Dash | EventKind::Hook => Some(Tally::Cast),
            EventKind::KnockedBack | EventKind::Pulled => Some(Tally::Displacement),
            _ => None,
        }
    }
}
