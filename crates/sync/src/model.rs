//! The ways to keep players in step.

use core::{fmt, str::FromStr};

use midlane_content::Files;
use midlane_world::Game;

/// A way to keep players in step. A game's rules are the same under all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Model {
    /// A server decides the match, and each client predicts its own entities.
    #[default]
    Dedicated,
    /// One player's device is that server, and a successor stands ready to take over.
    Host,
    /// As [`Host`](Self::Host), with all traffic through a relay.
    RelayedHost,
    /// Peers exchange only inputs, and simulate a tick once they have everyone's.
    Lockstep,
    /// As [`Lockstep`](Self::Lockstep), but a relay closes each turn on its own clock, and waits for
    /// no one.
    RelayedLockstep,
    /// Peers exchange only inputs, guess those that have not come, and go back when they were wrong.
    Rollback,
    /// One player fights offline, and a server checks the inputs afterwards.
    Async,
    /// Peers apply inputs as they arrive, and so diverge. It is there to be studied in a lab.
    Naive,
}

/// A name that is no [`Model`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown sync model {0:?}; choose one of {all}", all = Model::ALL.iter().map(|model| model.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownModel(String);

/// Why a game cannot be played under a [`Model`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unplayable {
    /// The content has a script that no player may hold, and players would have to run it.
    #[error(
        "{path} is a server-only script, and under `{model}` players' devices run all the rules; \
         rename it, or use `dedicated`"
    )]
    ServerOnlyScript {
        /// The model.
        model: Model,
        /// The first such script.
        path: String,
    },
    /// The model is not one that peers play among themselves.
    #[error("`{0}` is not played among peers")]
    NotAmongPeers(Model),
    /// The model diverges by design.
    #[error("`naive` diverges by design, and runs only in a lab")]
    LabOnly,
    /// The model needs a relay, and the room is on a LAN.
    #[error("`{0}` needs a relay, and this room has none")]
    NoRelay(Model),
    /// The founders hold no seat, the same seat twice, or a seat that the match does not have.
    #[error("a match among peers starts with one or more players, each in a seat of its own")]
    Founders,
}

impl Model {
    /// Every model.
    pub const ALL: &[Self] = &[
        Self::Dedicated,
        Self::Host,
        Self::RelayedHost,
        Self::Lockstep,
        Self::RelayedLockstep,
        Self::Rollback,
        Self::Async,
        Self::Naive,
    ];

    /// Its name in commands, such as `relayed-host`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dedicated => "dedicated",
            Self::Host => "host",
            Self::RelayedHost => "relayed-host",
            Self::Lockstep => "lockstep",
            Self::RelayedLockstep => "relayed-lockstep",
            Self::Rollback => "rollback",
            Self::Async => "async",
            Self::Naive => "naive",
        }
    }

    /// Whether the members of a room play it among themselves.
    pub fn is_among_peers(self) -> bool {
        self.is_hosted() || self.is_input_sync()
    }

    /// Whether one of the players decides the match.
    pub fn is_hosted(self) -> bool {
        matches!(self, Self::Host | Self::RelayedHost)
    }

    /// Whether only inputs travel, and every peer simulates the whole world.
    pub fn is_input_sync(self) -> bool {
        matches!(self, Self::Lockstep | Self::RelayedLockstep | Self::Rollback | Self::Naive)
    }

    /// Whether it cannot be played without a relay.
    pub fn needs_relay(self) -> bool {
        matches!(self, Self::RelayedHost | Self::RelayedLockstep)
    }

    /// Whether `game` can be played under this model. A host runs server-only scripts if its copy
    /// of the content has them; a model in which every player runs all the rules refuses them.
    pub fn check(self, game: &impl Game) -> Result<(), Unplayable> {
        let Some(files) = game.files().filter(|_| self != Self::Dedicated) else { return Ok(()) };
        let is_barred = |path: &&str| match self.is_hosted() {
            true => files.is_withheld(path),
            false => Files::is_server_only(path),
        };
        let barred = files.paths().find(is_barred);
        barred.map_or(Ok(()), |path| {
            Err(Unplayable::ServerOnlyScript { model: self, path: path.into() })
        })
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Model {
    type Err = UnknownModel;

    fn from_str(name: &str) -> Result<Self, UnknownModel> {
        let found =
            Self::ALL.iter().copied().find(|each| each.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownModel(name.into()))
    }
}
