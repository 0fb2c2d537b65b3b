//! Getting a ticket.

use midlane_content::{BundleKey, BundleName};

bodies! {
    /// Asks for a seat.
    pub struct JoinRequest {
        /// The client's public key, which the ticket will bind.
        #[serde(with = "hex")]
        pub key: [u8; 32],
        /// The token of an earlier admission, or the pass of a queued match, to get that seat.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub rejoin: Option<String>,
        /// Asks to watch the newest match instead.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub spectate: bool,
        /// The name of one of the game's modes. Without it, the server's usual match.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub mode: Option<String>,
        /// What to play as, such as a hero. Zero leaves it to the rules.
        #[serde(default)]
        pub pick: u32,
    }

    /// A seat in a match.
    pub struct Admission {
        /// The signed ticket, which names the node, the room and the seat.
        #[serde(with = "hex")]
        pub ticket: Vec<u8>,
        /// A secret that gets this seat back for as long as the match runs. A spectator gets none.
        pub rejoin: Option<String>,
        /// The hash of the match's content.
        #[serde(with = "super::hash")]
        pub content: u64,
        /// Where a client that has other content gets it. None if it is built into the server.
        pub bundle: Option<Download>,
    }
}

/// A published bundle, and the key to its clients' part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Download {
    /// The hash that names the bundle.
    pub name: BundleName,
    /// The key that opens it.
    pub key: BundleKey,
}

impl Download {
    /// Pairs a bundle's name with its key.
    #[doc(hidden)]
    pub fn new(name: BundleName, key: BundleKey) -> Self {
        Self { name, key }
    }
}

impl JoinRequest {
    /// Asks for the seat that `rejoin` names, or else for any. It takes no account, and a match
    /// that is joined without a pass changes no rating.
    pub fn player(key: [u8; 32], rejoin: Option<String>) -> Self {
        Self { key, rejoin, ..Self::default() }
    }

    /// Asks to watch the newest match.
    pub fn spectator(key: [u8; 32]) -> Self {
        Self { key, spectate: true, ..Self::default() }
    }

    /// Asks for a match of this mode, and to play it as `pick`.
    #[must_use]
    pub fn choosing(self, mode: impl Into<String>, pick: u32) -> Self {
        Self { mode: Some(mode.into()), pick, ..self }
    }
}
