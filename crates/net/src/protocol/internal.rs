//! The paths and bodies that only [`Lobby`](crate::Lobby) and the server see.

pub use super::{
    account::{Credentials, Naming},
    battle::{BattleReport, Challenge},
    queue::{Choice, PartyRequest},
    relay::RELAY_PATH,
};

/// `POST` a `JoinRequest` here to get an `Admission`.
pub const JOIN_PATH: &str = "/v1/join";
/// `POST` a WebRTC offer here, as SDP text, to get the answer.
pub const WEBRTC_PATH: &str = "/v1/webrtc";
/// The WebSocket: each binary message is one datagram.
pub const WEBSOCKET_PATH: &str = "/v1/websocket";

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
