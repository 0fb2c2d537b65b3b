//! Every bound that a caller can meet. Past one, a call fails at once.

/// The largest datagram that the link sends or accepts, in bytes of UDP payload.
pub const MAX_DATAGRAM_BYTES: usize = 1200;

/// The smallest limit that a carrier may set on datagrams: a handshake has to fit in one.
pub const MIN_DATAGRAM_BYTES: usize = 512;

/// What IPv4 and UDP add to each datagram. Rates and traffic figures include it.
pub const IP_UDP_BYTES: usize = 28;

/// The largest message on the ordered and unordered channels.
pub const MAX_RELIABLE_BYTES: usize = 256 << 10;

/// The largest message on the bulk channel. The receiver may set a smaller limit.
pub const MAX_BULK_BYTES: usize = 64 << 20;

/// The most unacknowledged bytes on the ordered channel, and as many on the unordered one.
pub const RELIABLE_QUEUE_BYTES: usize = 1 << 20;

/// The most unacknowledged messages on each reliable channel.
pub const RELIABLE_QUEUE_MESSAGES: usize = 4096;

/// The most bytes that wait on the unreliable channel, counting two more for each message.
pub const UNRELIABLE_QUEUE_BYTES: usize = 64 << 10;

/// The most bytes of events that wait to be polled. Past it, arriving datagrams are dropped.
pub const EVENT_BACKLOG_BYTES: usize = 16 << 20;

/// The most connections of one server.
pub const MAX_CONNECTIONS: usize = 1 << 14;

/// The back-off stops here, so that a match's inputs and snapshots always pass.
pub const MIN_RATE_BYTES_PER_S: u32 = 6000;

/// The most typed calls that wait for a response on one connection.
pub const MAX_OPEN_CALLS: usize = 256;
