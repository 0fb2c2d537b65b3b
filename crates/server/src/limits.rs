//! The server's fixed limits. Those on rooms and peers are [`ServerBuilder`](crate::ServerBuilder)'s.

use std::time::Duration;

/// The largest body of a join request.
pub const JOIN_BODY_BYTES: usize = 1024;
/// The largest WebRTC offer. A browser's is under 2 kB.
pub const OFFER_BODY_BYTES: usize = 16 * 1024;
/// The largest request line and headers.
pub const HEADER_BYTES: usize = 32 * 1024;
/// HTTP connections open at once, apart from WebSockets. Later ones wait to be accepted.
pub const HTTP_CONNECTIONS: usize = 1024;
/// The time for a request's headers to arrive, and then for its body and its answer.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// A WebSocket that sends no datagram, or takes none, for this long is closed.
pub const WEBSOCKET_IDLE_TIMEOUT: Duration = Duration::from_secs(15);
/// Datagrams that wait for one WebSocket. Later ones are dropped.
pub const WEBSOCKET_QUEUE_DATAGRAMS: usize = 64;
/// Requests that wait for the match loop. Later ones are refused.
pub const LOOP_QUEUE_REQUESTS: usize = 1024;
/// The time within which a ticket must be used.
pub const TICKET_LIFETIME: Duration = Duration::from_secs(30);
/// How long a seat is held for a player who has lost the connection.
pub const SEAT_HOLD: Duration = Duration::from_secs(120);
