//! What a game tells the engine.

use core::time::Duration;

use crate::{Entity, Owner, Seat, Slots, State, Step, Team, Tick, World};

/// A game's rules. The value itself is the game's *content*: maps and tuning that no tick changes.
///
/// Every method must be a pure function of its arguments. [`Check`](crate::Check) tests that.
pub trait Game: Sized + Send + Sync + 'static {
    /// All that changes in a match.
    type World: World;
    /// What one player does in one tick. Zero is doing nothing.
    type Input: State;
    /// What the rules tell the presentation, to be heard or seen once. `()` if there is nothing.
    type Event: State;

    /// Fills an empty world for a new match. Only the authority runs it.
    fn setup(&self, world: &mut Self::World, step: &Step<Self>);

    /// Advances the world by one tick.
    ///
    /// A predicting client runs this too, on the part of the world that it sees. So change only
    /// entities that the step [simulates](Step::simulates), and put what concerns others (damage,
    /// waves, scores) behind [`Step::is_authority`].
    fn step(&self, world: &mut Self::World, step: &Step<Self>);

    /// The teams, and the room for entities, in a match of `seats` seats.
    fn slots(&self, seats: u8) -> Slots {
        Slots::new(seats)
    }

    /// A hash of the content. A client whose hash is not the server's is refused.
    fn content_hash(&self) -> u64 {
        0
    }

    /// Whether `team` sees `entity`, which is not its own. What a team does not see is never sent
    /// to it. This is asked for every entity on every tick, so read it from what `step` worked out.
    fn sees(&self, _world: &Self::World, _team: Team, _entity: Entity) -> bool {
        true
    }

    /// The input of a bot in `seat` for the coming step.
    ///
    /// It holds empty seats, where it gets the authority's world, and drives test clients, where it
    /// gets a client's. Its answers are recorded like a person's, and never asked for again.
    fn bot(&self, _world: &Self::World, _seat: Seat, _step: &Step<Self>) -> Self::Input {
        State::zeroed()
    }

    /// How much it matters to `viewer` that `entity` is up to date. This is asked only when a
    /// snapshot is over its budget; an entity's claim then grows with each snapshot that it misses.
    /// `world` is only what the viewer's team sees, so the answer can give nothing away.
    fn priority(&self, world: &Self::World, _viewer: Seat, entity: Entity) -> u8 {
        if matches!(world.entities().owner(entity), Owner::Seat(_)) { 4 } else { 1 }
    }

    /// Whether `entity` is being moved against its will at `now`. A correction of its position is
    /// hidden inside such a move, where no one can tell.
    fn is_displaced(&self, _world: &Self::World, _entity: Entity, _now: Tick) -> bool {
        false
    }

    /// How the match ended, once it has.
    fn outcome(&self, _world: &Self::World) -> Option<Outcome> {
        None
    }

    /// What `event` counts as in a report on a match.
    fn tally(&self, _event: &Self::Event) -> Option<Tally> {
        None
    }
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This team won.
    Won(Team),
    /// No team won.
    Draw,
}

/// What reports count, of the events whose source is a player's avatar, to show that a measured
/// match was a real fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tally {
    /// It used an ability.
    Cast,
    /// It was pulled, knocked back or otherwise moved against its will.
    Displacement,
}

/// What is fixed when a match starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    seats: u8,
    tick_ms: u8,
    seed: u64,
    pub(crate) secret_seed: u64,
    start: Tick,
}

/// Why a [`Setup`] was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// No seats, or too many.
    #[error("a match has 1 to {most} seats, not {0}", most = Setup::MOST_SEATS)]
    Seats(u32),
    /// A tick too short or too long.
    #[error("a tick lasts 7 to 66 ms, not {0}")]
    TickLength(u32),
}

impl Setup {
    /// The most seats in a match.
    pub const MOST_SEATS: u8 = 64;

    /// A match of `seats` seats, with 16 ms ticks and seeds of zero.
    pub fn new(seats: u32) -> Result<Self, SetupError> {
        match u8::try_from(seats) {
            Ok(seats @ 1..=Self::MOST_SEATS) => {
                Ok(Self { seats, tick_ms: 16, seed: 0, secret_seed: 0, start: Tick(0) })
            }
            _ => Err(SetupError::Seats(seats)),
        }
    }

    /// Makes a tick last `tick_ms`, from 7 to 66.
    pub fn with_tick_ms(self, tick_ms: u32) -> Result<Self, SetupError> {
        match u8::try_from(tick_ms) {
            Ok(tick_ms @ 7..=66) => Ok(Self { tick_ms, ..self }),
            _ => Err(SetupError::TickLength(tick_ms)),
        }
    }

    /// Sets the seed of [`Step::rng`], which every client knows.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the seed of [`Step::secret_rng`], which a server keeps to itself.
    pub fn with_secret_seed(self, secret_seed: u64) -> Self {
        Self { secret_seed, ..self }
    }

    /// Numbers the new world `start` instead of zero, to try rules on ticks that wrap.
    pub fn starting_at(self, start: Tick) -> Self {
        Self { start, ..self }
    }

    /// The number of seats.
    pub fn seats(&self) -> u8 {
        self.seats
    }

    /// The length of a tick.
    pub fn tick_ms(&self) -> u32 {
        self.tick_ms.into()
    }

    /// The length of a tick.
    pub fn tick_length(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }

    /// The seed that every client knows.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The tick of the new world. The first step is the one after it.
    pub fn start(&self) -> Tick {
        self.start
    }
}
