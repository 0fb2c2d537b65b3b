//! What every peer is told before a match, and what each may tune.

use core::time::Duration;

use midlane_world::{Game, Seat, Setup};

use crate::{
    Model, RoomOptions, SessionOptions, Unplayable,
    mesh::{Member, Mesh},
    time::ticks_in,
};

/// The terms of a match among peers, for [`Session::among_peers`](crate::Session::among_peers).
///
/// Every member of the room, however late it comes, gives the same model, setup, founders, turn and
/// hash interval. The rest is its own affair.
#[derive(Clone, Debug)]
pub struct Party {
    pub(crate) model: Model,
    pub(super) setup: Setup,
    pub(super) founders: Vec<(Member, Option<Seat>)>,
    pub(super) wish: Wish,
    turn: Option<Duration>,
    window: Duration,
    pub(super) drop_after: Duration,
    pub(super) hash_interval: Duration,
    pub(super) records: bool,
    pub(super) session: SessionOptions,
    pub(super) room: RoomOptions,
}

/// What a member that has no seat asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wish {
    Watch,
    AnySeat,
    Seat(Seat),
}

impl Party {
    /// The most ticks in a turn.
    pub(super) const MOST_TURN_TICKS: u32 = 32;

    /// A match that starts at once, with the `founders` in their seats or, with none, watching.
    ///
    /// The first that has a seat hosts or leads, and the next succeeds it. Any other member joins
    /// from a snapshot, and takes a seat from a bot. In the host models only the first host's setup
    /// needs the secret seed, and no guest's should have it.
    pub fn new(model: Model, setup: Setup, founders: &[(Member, Option<Seat>)]) -> Self {
        Self {
            model,
            setup,
            founders: founders.into(),
            wish: Wish::AnySeat,
            turn: None,
            window: Duration::from_millis(200),
            drop_after: Duration::from_millis(1500),
            hash_interval: Duration::from_millis(500),
            records: false,
            session: SessionOptions::default(),
            room: RoomOptions::default(),
        }
    }

    /// Has a member that comes late ask for this seat. It takes another if a live player keeps that.
    #[must_use]
    pub fn seat(self, seat: Seat) -> Self {
        Self { wish: Wish::Seat(seat), ..self }
    }

    /// Has a member that comes late watch.
    #[must_use]
    pub fn spectate(self) -> Self {
        Self { wish: Wish::Watch, ..self }
    }

    /// Sends the inputs of this much time together, up to 32 ticks. A longer turn means fewer
    /// datagrams and a later answer. Default: one tick under rollback, and otherwise 30 ms.
    #[must_use]
    pub fn turn(self, turn: Duration) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// How far rollback may guess ahead, up to a second, and so the most that it simulates again in
    /// one frame. On a slower link the rest becomes input delay. Default: 200 ms.
    #[must_use]
    pub fn rollback_window(self, window: Duration) -> Self {
        Self { window: window.min(Duration::from_secs(1)), ..self }
    }

    /// How long a player may be silent, from 1 to 30 s, before the others go on without them.
    /// Default: 1.5 s.
    #[must_use]
    pub fn drop_after(self, silence: Duration) -> Self {
        Self { drop_after: silence.clamp(Duration::from_secs(1), Duration::from_secs(30)), ..self }
    }

    /// The time between the hashes that peers compare; at least a tick. Each costs a copy of the
    /// world. The last eight are kept, and have to span a round trip. Default: 500 ms.
    #[must_use]
    pub fn hash_interval(self, hash_interval: Duration) -> Self {
        Self { hash_interval, ..self }
    }

    /// Whether to record a replay, for [`Session::poll_replay`](crate::Session::poll_replay). In
    /// the host models only the host and its successor can. Default: no.
    #[must_use]
    pub fn record(self, records: bool) -> Self {
        Self { records, ..self }
    }

    /// How this peer keeps time and draws.
    #[must_use]
    pub fn session_options(self, session: SessionOptions) -> Self {
        Self { session, ..self }
    }

    /// How this peer runs the match if it hosts. A host always admits spectators.
    #[must_use]
    pub fn room_options(self, room: RoomOptions) -> Self {
        Self { room, ..self }
    }

    pub(super) fn check(&self, game: &impl Game, mesh: &Mesh) -> Result<(), Unplayable> {
        self.check_founders()?;
        if self.model.needs_relay() && !mesh.has_relay() {
            return Err(Unplayable::NoRelay(self.model));
        }
        self.model.check(game)
    }

    pub(crate) fn check_founders(&self) -> Result<(), Unplayable> {
        if !self.model.is_among_peers() {
            return Err(Unplayable::NotAmongPeers(self.model));
        }
        let seats = || self.founders.iter().filter_map(|(_, seat)| *seat);
        let is_its_own = |seat: Seat| seats().filter(|&each| each == seat).count() == 1;
        let is_good = |seat: Seat| seat.0 < self.setup.seats() && is_its_own(seat);
        if seats().next().is_none() || !seats().all(is_good) {
            return Err(Unplayable::Founders);
        }
        Ok(())
    }

    pub(super) fn turn_ticks(&self) -> u32 {
        let usual = match self.model {
            Model::Rollback | Model::Naive => Duration::ZERO,
            _ => Duration::from_millis(30),
        };
        ticks_in(self.turn.unwrap_or(usual), &self.setup).clamp(1, Self::MOST_TURN_TICKS)
    }

    /// How many ticks may be simulated on a guess.
    pub(super) fn window_ticks(&self) -> u32 {
        if self.model == Model::Rollback { ticks_in(self.window, &self.setup) } else { 0 }
    }
}
