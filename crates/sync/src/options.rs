//! What a studio may tune. The defaults suit an action game on a mobile network.

use core::time::Duration;

use midlane_math::{Fx, fx};

/// How a server runs one match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomOptions {
    /// The time between snapshots; there is at most one a tick. Default: 50 ms.
    pub snapshot_interval: Duration,
    /// The most bytes of snapshots that one client gets in a second, the link's headers apart. Past
    /// it, the entities of the lowest priority wait. Default: 4,500.
    pub budget_bytes_per_s: u32,
    /// What becomes of an input that misses its tick. Default: [`LateInput::Carry`].
    pub late_input: LateInput,
    /// How long the last held input stands in for missing ones. Default: 250 ms.
    pub hold_input: Duration,
    /// How long a player may be silent before a bot plays the seat for them. Default: 3 s.
    pub bot_after: Duration,
    /// The furthest back that a hit test may look, however slow the link. Default: 400 ms.
    pub max_view_delay: Duration,
    /// How far behind the match spectators watch, or none to admit no spectators. They are served
    /// by a second simulation, which doubles the cost of a tick. Default: none.
    pub spectator_delay: Option<Duration>,
    /// Whether to record a [replay](crate::replay), whose bytes must then be polled. Default: no.
    pub record: bool,
}

impl Default for RoomOptions {
    fn default() -> Self {
        Self {
            snapshot_interval: Duration::from_millis(50),
            budget_bytes_per_s: 4500,
            late_input: LateInput::Carry,
            hold_input: Duration::from_millis(250),
            bot_after: Duration::from_secs(3),
            max_view_delay: Duration::from_millis(400),
            spectator_delay: None,
            record: false,
        }
    }
}

/// What a server does with an input that arrives after its tick has been simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LateInput {
    /// Nothing: a late press is lost.
    Drop,
    /// A press up to 200 ms late takes effect, once, on the next tick that has none.
    Carry,
    /// An input up to this late, at most 400 ms, takes effect on its own tick: the server goes back
    /// and simulates again. Events and the outcome are final, and are sent, only that much later.
    Rewind(Duration),
}

impl LateInput {
    /// How late an input may be and still count.
    pub(crate) fn window(self) -> Duration {
        match self {
            Self::Drop => Duration::ZERO,
            Self::Carry => Duration::from_millis(200),
            Self::Rewind(window) => window.min(Duration::from_millis(400)),
        }
    }
}

/// How a client keeps time and draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionOptions {
    /// How much shorter or longer a frame may be, up to 25, while the clock adjusts. Default: 5.
    pub dilation_percent: u8,
    /// How the entities that this client does not predict are moved. Default: interpolated.
    pub others: Motion,
    /// How long an interpolated entity goes on moving when snapshots fail. Default: 100 ms.
    pub max_extrapolation: Duration,
    /// The time in which what is left of a correction shrinks to about a third. Default: 80 ms.
    pub smoothing: Duration,
    /// A move or a correction longer than this is drawn as a jump. Default: 6 m.
    pub jump_m: Fx,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            dilation_percent: 5,
            others: Motion::Interpolate,
            max_extrapolation: Duration::from_millis(100),
            smoothing: Duration::from_millis(80),
            jump_m: fx!(6),
        }
    }
}

/// How the picture moves entities that are not predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// Along their true paths, between two snapshots, as far in the past as the link's jitter and
    /// loss require.
    Interpolate,
    /// Towards their newest known positions, each at its own speed. It cuts corners, and shows
    /// health and the like as soon as they arrive.
    Shadow,
}
