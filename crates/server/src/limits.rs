//! The server's fixed limits. Those on rooms and peers are [`ServerBuilder`](crate::ServerBuilder)'s.

use std::ops::RangeInclusive;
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
/// The matches of one address, on one node, to which no one is connected.
pub const EMPTY_MATCHES: usize = 16;
/// The largest JSON body of any route that has no limit of its own.
pub const BODY_BYTES: usize = 4 * 1024;
/// The largest report of a battle, before it is written in hexadecimal.
pub const REPORT_BYTES: usize = 2 << 20;
/// The time for a bundle or a battle's report to arrive and be answered.
pub const UPLOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// The characters in a player's name.
pub const NAME_CHARS: RangeInclusive<usize> = 1..=32;
/// The characters in a login.
pub const LOGIN_CHARS: RangeInclusive<usize> = 3..=64;
/// The characters in a password.
pub const PASSWORD_CHARS: RangeInclusive<usize> = 8..=128;
/// The fewest characters in an admin token.
pub const ADMIN_TOKEN_CHARS: usize = 16;
/// The tokens that open one account. Another sign-in replaces the oldest.
pub const SESSIONS: usize = 8;
/// Passwords being hashed at once. Others wait.
pub const PASSWORD_HASHES: usize = 2;
/// WebSockets that tell players their status, on one lobby.
pub const EVENT_SOCKETS: usize = 4096;
/// An address may make this much of its allowance of requests at once.
pub const REQUEST_BURST: Duration = Duration::from_secs(20);
/// Addresses whose rates are kept apart. Those past it share one allowance.
pub const THROTTLED_ADDRESSES: usize = 1 << 18;
/// The time for one read or one commit of the store.
pub const STORE_TIMEOUT: Duration = Duration::from_secs(5);
/// Someone for whom no match can be found in this long leaves the queue.
pub const QUEUE_LIFETIME: Duration = Duration::from_secs(300);
/// A party that no one has joined, and that has not queued, for this long breaks up.
pub const PARTY_LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// The time, beyond a battle's own limit, within which it must be reported.
pub const BATTLE_GRACE: Duration = Duration::from_secs(600);
/// The published bundles that are remembered for rolling back.
pub const ROLL_BACKS: usize = 64;

/// The largest request of a lobby to a node: a full roster, with the longest names.
pub(crate) const ASK_BODY_BYTES: usize = 64 * 1024;
