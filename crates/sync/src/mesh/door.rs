//! A member's link to whoever lets it in: a relay, for as long as it stays, or another member.

use core::net::SocketAddr;
use core::time::Duration;

use midlane_link::{Address, Channel, Client, ClientEvent, SendError};

use super::wire::{Note, PAYLOAD};
use super::{ABSENCE, Member, MeshError};

const PING_GAP: Duration = Duration::from_millis(250);
/// Pings in a row without a roll, after which a relay is in doubt, and after which it is taken for dead.
const DOUBTFUL_PINGS: u32 = 4;
const FATAL_PINGS: u32 = 16;

pub(super) enum Word {
    Note(Note),
    Message(Channel, Vec<u8>),
    Closed(MeshError),
}

pub(super) struct Door {
    pub(super) link: Client,
    pub(super) address: Address,
    pub(super) is_relay: bool,
    /// What to say once the link is open.
    request: Option<Note>,
    /// What goes on datagrams for the relay to forward, once it has welcomed this member.
    pub(super) pass: Option<u16>,
    arbitrates: bool,
    ping_at: Duration,
    unanswered_pings: u32,
    /// What the last roll said, and when it came.
    pub(super) seen_at: Option<SocketAddr>,
    absent: Vec<Member>,
    roll_at: Duration,
}

impl Door {
    /// Only a relay has to be told which room is meant.
    pub(super) fn new(link: Client, address: Address, request: Option<Note>) -> Self {
        Self {
            link,
            address,
            is_relay: request.is_some(),
            request,
            pass: None,
            arbitrates: false,
            ping_at: Duration::ZERO,
            unanswered_pings: 0,
            seen_at: None,
            absent: Vec::new(),
            roll_at: Duration::ZERO,
        }
    }

    /// The next thing that the mesh has to act on.
    pub(super) fn poll_word(&mut self, now: Duration) -> Option<Word> {
        loop {
            let note = match self.link.poll_event()? {
                ClientEvent::Connected => {
                    if let Some(request) = self.request.take() {
                        self.tell(&request);
                    }
                    continue;
                }
                ClientEvent::Message { channel, bytes: [PAYLOAD, bytes @ ..] } => {
                    return Some(Word::Message(channel, bytes.to_vec()));
                }
                ClientEvent::Message { bytes, .. } => Note::read(bytes),
                ClientEvent::Closed { reason } => return Some(Word::Closed(MeshError::of(reason))),
                _ => continue,
            };
            match note {
                Some(Note::Roll { you, absent }) => {
                    (self.seen_at, self.absent, self.roll_at) = (you, absent, now);
                    self.unanswered_pings = 0;
                }
                Some(note) => {
                    if let (Note::Welcome { pass, arbitrates, .. }, true) = (&note, self.is_relay) {
                        (self.pass, self.arbitrates, self.roll_at) =
                            (Some(*pass), *arbitrates, now);
                    }
                    return Some(Word::Note(note));
                }
                None => {}
            }
        }
    }

    /// Notes are few and small, so a link that cannot take one is already dead.
    pub(super) fn tell(&mut self, note: &Note) {
        _ = self.link.send(Channel::Ordered, &note.to_bytes());
    }

    pub(super) fn send(&mut self, channel: Channel, bytes: &[u8]) -> Result<(), SendError> {
        self.link.send(channel, &[&[PAYLOAD], bytes].concat())
    }

    pub(super) fn poll_datagram(&mut self, now: Duration) -> Option<&[u8]> {
        if self.ping_due().is_some_and(|at| now >= at) {
            self.ping_at = now + PING_GAP;
            self.unanswered_pings += 1;
            _ = self.link.send(Channel::Unreliable, &Note::Ping {}.to_bytes());
        }
        self.link.poll_datagram(now)
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        self.ping_due().into_iter().chain(self.link.next_wake()).min()
    }

    /// Whether the relay still hears `member`; or, for `None`, whether it is heard here.
    pub(super) fn verdict(&self, now: Duration, member: Option<Member>) -> Option<bool> {
        self.arbitrates.then(|| match member {
            Some(member) => !self.absent.contains(&member),
            None => now < self.roll_at + ABSENCE,
        })
    }

    /// Whether a relay on a player's device has died with it: it has been silent for long, while
    /// `hears_others` showed that the fault was not this member's. An arbiter is never given up so.
    pub(super) fn has_died(&mut self, hears_others: impl FnOnce() -> bool) -> bool {
        if self.unanswered_pings >= DOUBTFUL_PINGS && (self.arbitrates || !hears_others()) {
            self.unanswered_pings = 0;
        }
        self.unanswered_pings >= FATAL_PINGS
    }

    fn ping_due(&self) -> Option<Duration> {
        (self.pass.is_some() && self.link.is_connected()).then_some(self.ping_at)
    }
}
