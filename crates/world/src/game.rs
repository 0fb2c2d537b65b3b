//! What a game tells the engine.

use midlane_content::{Error, Errors, Files, Legend};

use crate::{Entity, Mode, Owner, Seat, Setup, Slots, State, Step, Team, Tick, World};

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

    /// Tells this game's replays from those of other games. Keep it for ever.
    const NAME: &'static str = "";
    /// Raise it with each release in which the same frames may lead to another world. A replay of
    /// another version still shows, and says that it cannot be verified, instead of failing to.
    const RULES_VERSION: u32 = 0;

    /// Fills an empty world for a new match. Only the authority runs it.
    fn setup(&self, world: &mut Self::World, step: &Step<Self>);

    /// Advances the world by one tick.
    ///
    /// A predicting client runs this too, on the part of the world that it sees. So change only
    /// entities that the step [simulates](Step::simulates), and put what concerns others (damage,
    /// waves, scores) behind [`Step::is_authority`].
    fn step(&self, world: &mut Self::World, step: &Step<Self>);

    /// The teams, and the room for entities, in a match.
    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats())
    }

    /// The ways to play, the usual one first. With none, a match has any number of seats.
    fn modes(&self) -> Vec<Mode> {
        Vec::new()
    }

    /// Whether a player may [pick](Setup::pick) this. Zero leaves the choice to the rules.
    fn is_valid_pick(&self, pick: u32) -> bool {
        pick == 0
    }

    /// Whether the game's client could ever give `input`. A report of an offline battle that holds
    /// another is refused. `step` must still be safe with any input.
    fn is_valid_input(&self, _input: &Self::Input) -> bool {
        true
    }

    /// The files that the content was loaded from, if it was.
    fn files(&self) -> Option<&Files> {
        None
    }

    /// The files as clients get them: with the same hash, and no server-only script.
    fn client_files(&self) -> Option<Files> {
        Some(self.files()?.for_clients(|_, _| None))
    }

    /// The same rules with other content, or every fault in it.
    fn with_files(&self, _files: Files) -> Result<Self, Errors> {
        Err(Error::new("this game loads no content; see `Game::with_files`").into())
    }

    /// What the game's maps may hold, for the editor.
    fn legend(&self) -> Legend {
        Legend::default()
    }

    /// A hash of the content. A client whose hash is not the server's is refused.
    fn content_hash(&self) -> u64 {
        self.files().map_or(0, Files::hash)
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
