//! The ways a datagram can travel.

use std::fmt;
use std::str::FromStr;

use crate::JoinError;

/// A way for datagrams to travel between a client and a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Carrier {
    /// Plain UDP: what native clients prefer.
    Udp,
    /// An unordered, unretransmitted data channel: what browsers prefer.
    WebRtc,
    /// TCP through the lobby's port, for networks that block UDP.
    WebSocket,
}

impl Carrier {
    /// Every carrier, on any platform.
    pub const ALL: &[Self] = &[Self::Udp, Self::WebRtc, Self::WebSocket];

    /// This platform's carrier that runs over UDP.
    pub(crate) const DIRECT: Self =
        if cfg!(target_arch = "wasm32") { Self::WebRtc } else { Self::Udp };

    /// Whether a client on this platform can use it.
    pub fn is_available(self) -> bool {
        self == Self::DIRECT || self == Self::WebSocket
    }

    fn name(self) -> &'static str {
        match self {
            Self::Udp => "udp",
            Self::WebRtc => "webrtc",
            Self::WebSocket => "websocket",
        }
    }
}

impl fmt::Display for Carrier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads the name of a carrier that this platform has.
impl FromStr for Carrier {
    type Err = JoinError;

    fn from_str(name: &str) -> Result<Self, JoinError> {
        match Self::ALL.iter().find(|carrier| carrier.name().eq_ignore_ascii_case(name)) {
            Some(&carrier) if carrier.is_available() => Ok(carrier),
            Some(&carrier) => Err(JoinError::NoSuchCarrier(carrier)),
            None => Err(JoinError::BadSetting(format!(
                "unknown carrier {name:?}; use {} or websocket",
                Self::DIRECT
            ))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LegState {
    Opening,
    /// The server has answered on it.
    Open,
    /// It will never carry anything again.
    Broken,
}

/// One socket or channel of a client's. Nothing here blocks.
pub(crate) trait Leg {
    fn state(&self) -> LegState;

    /// Sends or drops a datagram. Returns false if it is too early, and worth offering again.
    fn send(&mut self, datagram: &[u8]) -> bool;

    /// Delivers what has arrived, up to [`INBOX_DATAGRAMS`], and goes on opening.
    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8]));
}

/// The most datagrams that wait for a frame: some seconds of play.
pub(crate) const INBOX_DATAGRAMS: usize = 256;

/// The most bytes that wait to be sent on a stream. Later datagrams are dropped, as a router
/// would drop them: by the time they left they would be of no use.
pub(crate) const BACKLOG_BYTES: usize = 16 * 1024;
