//! What a client and a lobby say to each other over HTTP.

use serde::{Deserialize, Serialize};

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

/// Asks for a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JoinRequest {
    /// The client's public key, which the ticket will bind.
    #[serde(with = "hex")]
    pub key: [u8; 32],
    /// The token of an earlier [`Admission`], to get that seat back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rejoin: Option<String>,
    /// Asks to watch the newest match instead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub spectate: bool,
}

impl JoinRequest {
    /// Asks for the seat that `rejoin` names, or else for any.
    pub fn player(key: [u8; 32], rejoin: Option<String>) -> Self {
        Self { key, rejoin, spectate: false }
    }

    /// Asks to watch the newest match.
    pub fn spectator(key: [u8; 32]) -> Self {
        Self { key, rejoin: None, spectate: true }
    }
}

/// A seat in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Admission {
    /// The signed ticket, which names the node, the room and the seat.
    #[serde(with = "hex")]
    pub ticket: Vec<u8>,
    /// A secret that gets this seat back for as long as the match runs. A spectator gets none.
    pub rejoin: Option<String>,
}

impl Admission {
    /// Pairs a ticket with its rejoin token.
    pub fn new(ticket: Vec<u8>, rejoin: Option<String>) -> Self {
        Self { ticket, rejoin }
    }
}

/// The body of every answer whose status is not 2xx.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The cause, as a sentence.
    pub error: String,
}

impl Refusal {
    /// Refuses for the reason given.
    pub fn new(error: impl Into<String>) -> Self {
        Self { error: error.into() }
    }
}
