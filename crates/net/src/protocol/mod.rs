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
pub(crate) mod internal;
mod join;
mod queue;
mod record;
mod relay;

pub use account::{Account, Profile};
pub use admin::{NodeReport, Release, RoomReport};
pub use battle::{Battle, BattleState, Defence, Opponent};
pub use join::{Admission, Download, JoinRequest};
pub use queue::{Activity, Member, Party, Status};
pub use record::{MatchKind, MatchRecord, MatchState, SeatRecord, Verdict};
pub use relay::RelayInfo;

/// Asks whether UDP reaches the node. No datagram of the link's is this short.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) const PROBE: &[u8] = b"\xffudp?";
/// No longer than the probe, and not a probe itself, so it can neither amplify nor loop.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) const PROBE_ANSWER: &[u8] = b"\xffudp!";

/// The id of the data channel. Both ends create it unasked, which saves a round trip.
#[cfg(any(feature = "hub", target_arch = "wasm32"))]
pub(crate) const DATA_CHANNEL_ID: u16 = 0;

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
