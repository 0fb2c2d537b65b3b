use core::ops::{Deref, DerefMut};
use core::time::Duration;

use midlane_render::Scene;
use midlane_render::glam::Vec2;
use midlane_sync::Notice;
use midlane_world::{Game, Outcome, Seat, Setup, Tick};

use super::controls::flat;
use super::{Controls, Key};
use crate::{Connection, Online};

/// What a frame needs to know of an [`Online`], read before its picture is borrowed.
pub(super) struct Standing {
    connection: Connection,
    seat: Option<Seat>,
    tick: Tick,
    tick_length: Duration,
    round_trip: Duration,
    outcome: Option<Outcome>,
    has_won: Option<bool>,
}

impl Standing {
    pub(super) fn of<G: Game>(online: &Online<G>) -> Self {
        let (session, seat, outcome) = (online.session(), online.seat(), online.outcome());
        let setup = session.and_then(|session| session.setup());
        let team = setup.zip(seat).map(|(setup, seat)| online.game().slots(setup).team_of(seat));
        Self {
            connection: online.status(),
            seat,
            tick: session.and_then(|session| session.tick()).unwrap_or_default(),
            tick_length: setup.map(Setup::tick_length).unwrap_or_default(),
            round_trip: session.map(|session| session.link().stats().rtt).unwrap_or_default(),
            outcome,
            has_won: match outcome {
                Some(Outcome::Won(winner)) => team.map(|team| team == winner),
                _ => None,
            },
        }
    }
}

/// One frame: a [`Scene`] to draw into, which it dereferences to, and what is known as it is drawn.
pub struct Frame<'a, G: Game> {
    pub(super) scene: &'a mut Scene,
    pub(super) game: &'a G,
    pub(super) controls: &'a Controls,
    pub(super) events: &'a [Notice<G::Event>],
    pub(super) standing: Standing,
    pub(super) time: Duration,
    pub(super) elapsed: Duration,
    pub(super) wants_new_match: bool,
}

impl<'a, G: Game> Frame<'a, G> {
    /// The rules and their content.
    pub fn game(&self) -> &'a G {
        self.game
    }

    /// The player's seat; none for a spectator, and before the match.
    pub fn seat(&self) -> Option<Seat> {
        self.standing.seat
    }

    /// The tick that the player's own entities have reached: read their timers against it.
    pub fn tick(&self) -> Tick {
        self.standing.tick
    }

    /// The length of a tick; zero before the match.
    pub fn tick_length(&self) -> Duration {
        self.standing.tick_length
    }

    /// The news since the frame before. Show an event when its [fate is its first](midlane_sync::Fate::is_first).
    pub fn events(&self) -> &'a [Notice<G::Event>] {
        self.events
    }

    /// How the connection stands.
    pub fn connection(&self) -> Connection {
        self.standing.connection.clone()
    }

    /// The time to the server and back.
    pub fn round_trip(&self) -> Duration {
        self.standing.round_trip
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.standing.outcome
    }

    /// Whether the player's team won. None before the end, in a draw, and for a spectator.
    pub fn has_won(&self) -> Option<bool> {
        self.standing.has_won
    }

    /// A clock for animation, in seconds.
    pub fn time_s(&self) -> f32 {
        self.time.as_secs_f32()
    }

    /// The seconds since the frame before; at most a quarter.
    pub fn elapsed_s(&self) -> f32 {
        self.elapsed.as_secs_f32()
    }

    /// The controls, for drawing them and their aim.
    pub fn controls(&self) -> &'a Controls {
        self.controls
    }

    /// Whether a finger tapped, or the mouse clicked, in this rectangle since the frame before.
    pub fn is_tapped(&self, centre: Vec2, size: Vec2) -> bool {
        self.controls.tap.is_some_and(|tap| is_within(flat(tap), centre, size))
    }

    /// Whether the mouse is over this rectangle.
    pub fn is_hovered(&self, centre: Vec2, size: Vec2) -> bool {
        self.controls.cursor().is_some_and(|cursor| is_within(cursor, centre, size))
    }

    /// Whether `key` is the last that went down since the frame before.
    pub fn is_typed(&self, key: Key) -> bool {
        self.controls.typed == Some(key)
    }

    /// Leaves this match after this frame, and queues for another.
    pub fn play_again(&mut self) {
        self.wants_new_match = true;
    }
}

fn is_within(point: Vec2, centre: Vec2, size: Vec2) -> bool {
    (point - centre).abs().cmple(size / 2.0).all()
}

impl<G: Game> Deref for Frame<'_, G> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.scene
    }
}

impl<G: Game> DerefMut for Frame<'_, G> {
    fn deref_mut(&mut self) -> &mut Scene {
        self.scene
    }
}
