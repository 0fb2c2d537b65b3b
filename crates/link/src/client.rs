//! The end that connects.

use core::fmt;
use core::time::Duration;

use crate::connection::Connection;
use crate::entropy::Entropy;
use crate::handshake::{
    Cookie, Initiator, Limits, Message, Method, Nonce, Offer, VERSION, Verdict,
};
use crate::limits::MAX_BULK_BYTES;
use crate::mailbox::Mailbox;
use crate::packet::Sealed;
use crate::{
    Channel, CloseReason, Config, DropCause, Drops, Progress, Refusal, SecretKey, SendError, Stats,
    Ticket,
};

/// The least wait for a reply to a request. Waits grow with the time spent.
const REQUEST_GAP: Duration = Duration::from_millis(100);

/// Something that happened to a [`Client`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientEvent<'a> {
    /// The handshake has finished, and messages can be sent.
    Connected,
    /// A message has arrived.
    Message {
        /// The channel that it was sent on.
        channel: Channel,
        /// The message.
        bytes: &'a [u8],
    },
    /// The connection has ended, or could not be made. This is the last event.
    Closed {
        /// Why.
        reason: CloseReason,
    },
}

enum Notice {
    Connected,
    Message(Channel),
    Closed(CloseReason),
}

struct Attempt {
    initiator: Initiator,
    method: Method,
    nonce: Nonce,
    cookie: Cookie,
    /// When the first request was sent, and the first with this cookie.
    started_at: Option<Duration>,
    cookie_at: Duration,
    request_at: Duration,
}

enum State {
    Connecting(Box<Attempt>),
    Connected(Box<Connection>),
    Failed,
}

/// One connection to a [`Server`](crate::Server).
///
/// It knows no address. Its owner sends what [`Self::poll_datagram`] gives by any carrier that
/// reaches the server, and may change the carrier at any time.
pub struct Client {
    config: Config,
    state: State,
    events: Mailbox<Notice>,
    drops: Drops,
    /// The latest time that has been passed in.
    now: Duration,
    /// Holds the datagram that is being written, or the one that is being decrypted.
    buffer: Vec<u8>,
}

impl Client {
    /// Starts to connect to the node that the ticket names, with the key that it was issued for.
    ///
    /// Session keys are drawn from `seed`. Outside a simulation it must be secret and never used
    /// again: take it from the system's source of randomness.
    pub fn new(config: Config, key: SecretKey, ticket: &Ticket, seed: [u8; 32]) -> Self {
        Self::start(config, Method::Ticket, &ticket.to_bytes(), seed, |nonce, offer, entropy| {
            Initiator::with_ticket(nonce, &key, ticket.node_key(), offer, entropy)
        })
    }

    /// Starts to connect to a [host](crate::Server::with_code) that has the same room code, byte for
    /// byte. `seed` is as for [`Self::new`].
    pub fn with_code(config: Config, code: &str, seed: [u8; 32]) -> Self {
        Self::start(config, Method::Code, &[], seed, |nonce, offer, entropy| {
            Initiator::with_code(nonce, code.as_bytes(), offer, entropy)
        })
    }

    fn start(
        config: Config,
        method: Method,
        ticket: &[u8],
        seed: [u8; 32],
        initiate: impl FnOnce(Nonce, &[u8], &mut Entropy) -> Option<Initiator>,
    ) -> Self {
        let mut entropy = Entropy::new(seed, "client");
        let nonce = entropy.array();
        let offer = Offer { identity: config.identity, limits: limits(&config), ticket }.to_bytes();
        let mut client = Self {
            config,
            state: State::Failed,
            events: Mailbox::new(),
            drops: Drops::default(),
            now: Duration::ZERO,
            buffer: Vec::new(),
        };
        match initiate(nonce, &offer, &mut entropy) {
            Some(initiator) => {
                let (cookie, zero) = (Cookie::default(), Duration::ZERO);
                let attempt = Attempt {
                    initiator,
                    method,
                    nonce,
                    cookie,
                    started_at: None,
                    cookie_at: zero,
                    request_at: zero,
                };
                client.state = State::Connecting(Box::new(attempt));
            }
            // The only input that Noise could reject is the node's key in a ticket.
            None => client.fail(CloseReason::Refused(Refusal::TicketInvalid)),
        }
        client
    }

    /// Takes a datagram from the server. Any other is dropped and [counted](Self::drops).
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        self.now = self.now.max(now);
        let outcome = match Sealed::parse(datagram) {
            Some(sealed) => self.handle_packet(&sealed),
            None => Message::parse(datagram)
                .ok_or(DropCause::Malformed)
                .and_then(|reply| self.handle_reply(reply)),
        };
        if let Err(cause) = outcome {
            self.drops.count(cause);
        }
    }

    /// Runs the timers, and gives the next datagram for the server. Call it until it gives `None`:
    /// after sending messages, after handling datagrams, and at [`Self::next_wake`].
    pub fn poll_datagram(&mut self, now: Duration) -> Option<&[u8]> {
        self.now = self.now.max(now);
        let now = self.now;
        let written = match &mut self.state {
            State::Connecting(attempt) => {
                if attempt.started_at.is_none() {
                    attempt.cookie_at = now;
                }
                let waited = now - *attempt.started_at.get_or_insert(now);
                if waited >= self.config.connect_timeout {
                    self.fail(CloseReason::Unreachable);
                    return None;
                }
                let due = now >= attempt.request_at;
                if due {
                    // Each client has its own pace, so that a crowd does not come back all at once.
                    let gap = (waited / 8).clamp(REQUEST_GAP, REQUEST_GAP * 4);
                    attempt.request_at = now + gap + gap * attempt.nonce[0].into() / 512;
                    let Attempt { nonce, method, cookie, ref initiator, .. } = **attempt;
                    let body = &initiator.request;
                    Message::Request {
                        version: VERSION,
                        nonce,
                        method: method as u8,
                        cookie,
                        body,
                    }
                    .write(&mut self.buffer);
                }
                due
            }
            State::Connected(connection) => connection.poll(now, &mut self.buffer),
            State::Failed => false,
        };
        self.report_close();
        written.then_some(&self.buffer)
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<ClientEvent<'_>> {
        self.events.pop().map(|(notice, bytes)| match notice {
            Notice::Connected => ClientEvent::Connected,
            Notice::Message(channel) => ClientEvent::Message { channel, bytes },
            Notice::Closed(reason) => ClientEvent::Closed { reason },
        })
    }

    /// When [`Self::poll_datagram`] next has work, which may be already. `None` once the connection
    /// has ended and its last datagram has been polled.
    pub fn next_wake(&self) -> Option<Duration> {
        match &self.state {
            State::Connecting(attempt) => {
                let give_up_at = attempt
                    .started_at
                    .unwrap_or(self.now)
                    .saturating_add(self.config.connect_timeout);
                Some(attempt.request_at.min(give_up_at).max(self.now))
            }
            State::Connected(connection) if !connection.is_finished() => {
                Some(connection.wake_at(self.now).max(self.now))
            }
            _ => None,
        }
    }

    /// Queues a message. Messages queued between two polls share datagrams.
    ///
    /// # Errors
    /// If the connection is not open, the message is too large, or the channel's queue is full.
    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        match &mut self.state {
            State::Connected(connection) => connection.send(channel, message),
            _ => Err(SendError::NotConnected),
        }
    }

    /// Ends the connection, and tells the server `code`. Queued messages are sent first, for up to
    /// 3 s, as long as datagrams are still handled and polled.
    pub fn close(&mut self, code: u8) {
        match &mut self.state {
            State::Connecting(_) => self.fail(CloseReason::Local { code }),
            State::Connected(connection) => connection.close(code),
            State::Failed => {}
        }
        self.report_close();
    }

    /// Says that datagrams now leave by a new socket or carrier. The client pings until the server
    /// has followed; without this call, the server follows at the next ordinary packet.
    pub fn path_changed(&mut self) {
        match &mut self.state {
            State::Connecting(attempt) => attempt.request_at = Duration::ZERO,
            State::Connected(connection) => connection.start_new_path(self.now),
            State::Failed => {}
        }
    }

    /// Whether messages can be sent.
    pub fn is_connected(&self) -> bool {
        self.connection().is_some_and(Connection::is_open)
    }

    /// The largest message that a channel carries; 0 until the handshake has finished.
    pub fn max_message_bytes(&self, channel: Channel) -> usize {
        self.connection().map_or(0, |connection| connection.max_message_bytes(channel))
    }

    /// How far the bulk message that is arriving has come, if one is.
    pub fn bulk_progress(&self) -> Option<Progress> {
        self.connection()?.bulk_progress()
    }

    /// The connection's measurements; all zero until the handshake has finished.
    pub fn stats(&self) -> Stats {
        self.connection().map(|connection| connection.stats(self.now)).unwrap_or_default()
    }

    /// How many datagrams have been dropped, and why.
    pub fn drops(&self) -> &Drops {
        &self.drops
    }

    fn connection(&self) -> Option<&Connection> {
        match &self.state {
            State::Connected(connection) => Some(connection),
            _ => None,
        }
    }

    fn handle_packet(&mut self, sealed: &Sealed) -> Result<(), DropCause> {
        let State::Connected(connection) = &mut self.state else { return Err(DropCause::Unknown) };
        if self.events.is_full() {
            return Err(DropCause::Overloaded);
        }
        let packet = connection.open(sealed, &mut self.buffer)?;
        connection.receive(self.now, packet, |channel, bytes| {
            self.events.push(Notice::Message(channel), bytes)
        });
        self.report_close();
        Ok(())
    }

    fn handle_reply(&mut self, reply: Message) -> Result<(), DropCause> {
        let State::Connecting(attempt) = &mut self.state else { return Err(DropCause::Unknown) };
        let verdict = match reply {
            Message::Retry { nonce, cookie } if nonce == attempt.nonce => {
                if cookie != attempt.cookie {
                    (attempt.cookie, attempt.cookie_at, attempt.request_at) =
                        (cookie, self.now, self.now);
                }
                return Ok(());
            }
            Message::Mismatch { nonce, version } if nonce == attempt.nonce => {
                Verdict::Refused(match version {
                    VERSION => Refusal::WrongMethod,
                    server => Refusal::Version { client: VERSION, server },
                })
            }
            Message::Answer { nonce, body } if nonce == attempt.nonce => {
                match attempt.initiator.read_answer(body) {
                    Some(payload) => Verdict::parse(&payload, self.config.identity)
                        .ok_or(DropCause::Malformed)?,
                    None if attempt.method == Method::Code => Verdict::Refused(Refusal::WrongCode),
                    None => return Err(DropCause::Forged),
                }
            }
            _ => return Err(DropCause::Unknown),
        };
        match verdict {
            Verdict::Accepted { slot, limits: peer } => {
                let rtt = (self.now - attempt.cookie_at).min(Duration::from_secs(1));
                let agreed = attempt.initiator.agree(slot, peer);
                let mut connection =
                    Connection::new(self.now, &self.config, limits(&self.config), &agreed, rtt);
                // The server believes in the connection once it sees a packet under the new keys.
                connection.probe();
                self.state = State::Connected(Box::new(connection));
                self.events.push(Notice::Connected, &[]);
            }
            Verdict::Refused(refusal) => self.fail(CloseReason::Refused(refusal)),
        }
        Ok(())
    }

    fn fail(&mut self, reason: CloseReason) {
        self.state = State::Failed;
        self.events.push(Notice::Closed(reason), &[]);
    }

    fn report_close(&mut self) {
        if let State::Connected(connection) = &mut self.state
            && let Some(reason) = connection.take_close_reason()
        {
            self.events.push(Notice::Closed(reason), &[]);
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("connected", &self.is_connected()).finish_non_exhaustive()
    }
}

fn limits(config: &Config) -> Limits {
    Limits {
        datagram_bytes: config.max_datagram_bytes,
        bulk_bytes: config.max_bulk_bytes.unwrap_or(MAX_BULK_BYTES),
    }
}
