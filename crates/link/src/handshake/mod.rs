//! How a connection begins: a cookie proves the client's address, then Noise agrees on keys.
//!
//! ```text
//! client                              server
//!   Request (no cookie)          ->
//!                                <-   Retry (cookie); nothing is remembered
//!   Request (cookie)             ->
//!                                <-   Answer (a slot, or a refusal)
//!   first packet under new keys  ->   connected
//! ```

mod message;
mod noise;

pub(crate) use self::message::{Cookie, Limits, Message, Method, Nonce, Offer, VERSION, Verdict};
pub(crate) use self::noise::{Initiator, Responder};

/// What a finished handshake leaves with one end.
pub(crate) struct Agreement {
    pub(crate) slot: u16,
    pub(crate) sending_key: [u8; 32],
    pub(crate) receiving_key: [u8; 32],
    pub(crate) peer: Limits,
}
