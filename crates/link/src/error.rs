//! Why a message was not sent, a handshake was refused, or a connection ended.

use thiserror::Error;

use crate::{Channel, Identity};

/// Why a message was not queued. Nothing of it is sent, and the connection goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SendError {
    /// The handshake has not finished, or the connection has closed.
    #[error("the connection is not open")]
    NotConnected,
    /// The channel never carries a message of this size.
    #[error(
        "a message of {bytes} bytes is over the {channel} channel's limit of {limit}; split it, or use a channel for larger messages"
    )]
    TooLarge {
        /// The channel that was asked for.
        channel: Channel,
        /// The message's size.
        bytes: usize,
        /// The most bytes that the channel carries.
        limit: usize,
    },
    /// Messages are being sent faster than the link carries them.
    #[error("the {channel} channel's queue is full; send less, or try again later")]
    QueueFull {
        /// The channel that was asked for.
        channel: Channel,
    },
}

/// Why a server turned a client away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The two ends speak different versions of the wire format.
    #[error(
        "the server speaks version {server} of the protocol and this build version {client}; update the older one"
    )]
    Version {
        /// The client's version.
        client: u8,
        /// The server's version.
        server: u8,
    },
    /// The two builds differ in schema, in content or in both; the message says which.
    #[error("{}", differences(*client, *server))]
    Identity {
        /// The client's identity.
        client: Identity,
        /// The server's identity.
        server: Identity,
    },
    /// The ticket has another issuer, or was made for another client or node.
    #[error(
        "the ticket was not issued for this client and this server; ask the lobby for a new one"
    )]
    TicketInvalid,
    /// The ticket's time has run out.
    #[error("the ticket has expired; ask the lobby for a new one")]
    TicketExpired,
    /// A newer ticket has been used for the same seat.
    #[error("a newer ticket has been used for this seat")]
    TicketSuperseded,
    /// The client's room code is not the host's.
    #[error("the room code is wrong")]
    WrongCode,
    /// The client brought a room code to a server that takes tickets, or the reverse.
    #[error("one end uses a ticket and the other a room code")]
    WrongMethod,
    /// The server holds as many connections as it may.
    #[error("the server is full; try again later")]
    Full,
}

fn differences(client: Identity, server: Identity) -> String {
    let parts =
        [("schema", client.schema, server.schema), ("content", client.content, server.content)];
    let differing: Vec<_> = parts
        .iter()
        .filter(|(_, ours, theirs)| ours != theirs)
        .map(|(name, ours, theirs)| {
            format!("the {name} differs (client {ours:016x}, server {theirs:016x})")
        })
        .collect();
    format!("{}; run the same build on both ends", differing.join(" and "))
}

/// Why a connection ended, or never began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum CloseReason {
    /// This end called `close`.
    #[error("closed by this end (code {code})")]
    Local {
        /// The application's own code.
        code: u8,
    },
    /// The other end called `close`.
    #[error("closed by the other end (code {code})")]
    Remote {
        /// The application's own code.
        code: u8,
    },
    /// Nothing arrived for the idle timeout.
    #[error("the other end has gone silent")]
    TimedOut,
    /// The handshake got no answer within the connect timeout.
    #[error("the server did not answer; check its address, and that no firewall blocks it")]
    Unreachable,
    /// The server turned the client away.
    #[error("the server refused the connection: {0}")]
    Refused(Refusal),
    /// Another connection has taken over the seat.
    #[error("another connection has taken over this seat")]
    Replaced,
    /// An authentic packet broke the protocol's rules or limits.
    #[error("one end broke the protocol")]
    Violation,
}

/// Bytes or text that do not hold the key or ticket that they should.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("not a valid {what}: {cause}")]
pub struct ParseError {
    pub(crate) what: &'static str,
    pub(crate) cause: &'static str,
}
