//! What a client and a lobby say to each other over HTTP. [`Lobby`](crate::Lobby) makes the calls.
//!
//! Times are milliseconds since 1970. Bytes and hashes travel as hexadecimal text.

/// Declares the bodies of requests and answers. Fields may be added to any of them.
macro_rules! bodies {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $item
    )*};
}

mod account;
mod admin;
mod battle;
mod join;
mod queue;
mod record;
mod relay;

pub use account::{Account, Credentials, Naming, Profile};
pub use admin::{NodeReport, Release, RoomReport};
pub use battle::{Battle, BattleReport, BattleState, Challenge, Defence, Opponent};
pub use join::{Admission, Download, JoinRequest};
pub use queue::{Activity, Choice, Member, Party, PartyRequest, Status};
pub use record::{MatchKind, MatchRecord, MatchState, SeatRecord, Verdict};
pub use relay::{RELAY_PATH, RelayInfo};

/// `POST` a [`JoinRequest`] here to get an [`Admission`].
pub const JOIN_PATH: &str = "/v1/join";
/// `POST` a WebRTC offer here, as SDP text, to get the answer.
pub const WEBRTC_PATH: &str = "/v1/webrtc";
/// The WebSocket: each binary message is one datagram.
pub const WEBSOCKET_PATH: &str = "/v1/websocket";

/// Asks whether UDP reaches the node. No datagram of the link's is this short.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) const PROBE: &[u8] = b"\xffudp?";
/// No longer than the probe, and not a probe itself, so it can neither amplify nor loop.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) const PROBE_ANSWER: &[u8] = b"\xffudp!";

/// The id of the data channel. Both ends create it unasked, which saves a round trip.
#[cfg(any(feature = "hub", target_arch = "wasm32"))]
pub(crate) const DATA_CHANNEL_ID: u16 = 0;

bodies! {
    /// The body of every answer whose status is not 2xx.
    pub struct Refusal {
        /// The cause, as a sentence.
        pub error: String,
    }
}

impl Refusal {
    /// Refuses for the reason given.
    pub fn new(error: impl Into<String>) -> Self {
        Self { error: error.into() }
    }
}

/// A hash as 16 digits, since JavaScript would round a number of that size.
mod hash {
    use serde::{Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(hash: &u64, out: S) -> Result<S::Ok, S::Error> {
        hex::serialize(hash.to_be_bytes(), out)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
        hex::deserialize(input).map(u64::from_be_bytes)
    }
}
