//! Carries whole messages over the mesh, however long they are, and whenever a link can take them.

use std::collections::{BTreeMap, VecDeque};

use midlane_link::Channel;
use midlane_world::{Slots, State, internal::Malformed};

use super::message::{Format, Message};
use crate::{
    mesh::{Member, Mesh},
    time::{Micros, micros},
};

/// The first byte of a piece of a long message, of its last piece, and of whatever the shell sends
/// over the same mesh.
const PIECE: u8 = 30;
const LAST_PIECE: u8 = 31;
const FOREIGN: u8 = 128;
const PIECE_BYTES: usize = 64 << 10;
/// The most that waits for one link. A member so far behind has long been dropped.
const MOST_WAITING: usize = 4096;

pub(super) struct Post<I> {
    pub(super) mesh: Mesh,
    pub(super) format: Format<I>,
    pub(super) now: Micros,
    /// The length of the longest message that is put together.
    most_bytes: usize,
    contacts: BTreeMap<Member, Contact>,
}

#[derive(Default)]
struct Contact {
    sent_at: Option<Micros>,
    /// Ordered messages that the link has not taken: it is full, or is yet to be made.
    waiting: VecDeque<Vec<u8>>,
    /// What has come of a long message.
    pieces: Vec<u8>,
}

impl<I: State> Post<I> {
    pub(super) fn new(mesh: Mesh, slots: Slots, most_bytes: usize, now: Micros) -> Self {
        Self { mesh, format: Format::new(slots), now, most_bytes, contacts: BTreeMap::new() }
    }

    /// Sends reliably and in order.
    pub(super) fn send(&mut self, to: impl IntoIterator<Item = Member>, message: &Message<I>) {
        let mut to = to.into_iter().peekable();
        let bytes = to.peek().map(|_| self.format.write(message)).unwrap_or_default();
        for member in to {
            let contact = self.contacts.entry(member).or_default();
            contact.sent_at = Some(self.now);
            if contact.waiting.len() >= MOST_WAITING {
                continue;
            }
            if bytes.len() <= PIECE_BYTES {
                contact.waiting.push_back(bytes.clone());
            } else {
                let last = (bytes.len() - 1) / PIECE_BYTES;
                contact.waiting.extend(bytes.chunks(PIECE_BYTES).enumerate().map(
                    |(nth, piece)| {
                        [&[if nth == last { LAST_PIECE } else { PIECE }], piece].concat()
                    },
                ));
            }
            contact.flush(member, &mut self.mesh);
        }
    }

    /// Sends on any channel. On all but the ordered one, what the link cannot take is lost.
    pub(super) fn send_on(&mut self, to: Member, channel: Channel, message: &Message<I>) {
        if channel == Channel::Ordered {
            return self.send([to], message);
        }
        self.contacts.entry(to).or_default().sent_at = Some(self.now);
        _ = self.mesh.send(to, channel, &self.format.write(message));
    }

    /// Offers the links what they could not take before.
    pub(super) fn flush(&mut self) {
        self.contacts.iter_mut().for_each(|(&to, contact)| contact.flush(to, &mut self.mesh));
    }

    /// The message that `bytes` are, or complete.
    pub(super) fn read(
        &mut self,
        from: Member,
        bytes: &[u8],
    ) -> Result<Option<Message<I>>, Malformed> {
        match *bytes {
            [FOREIGN..=u8::MAX, ..] => Ok(None),
            [kind @ (PIECE | LAST_PIECE), ref piece @ ..] => {
                let pieces = &mut self.contacts.entry(from).or_default().pieces;
                if pieces.len() + piece.len() > self.most_bytes {
                    *pieces = Vec::new();
                    return Err(Malformed);
                }
                pieces.extend(piece);
                let whole = (kind == LAST_PIECE).then(|| core::mem::take(pieces));
                whole.map(|whole| self.format.read(&whole)).transpose()
            }
            _ => self.format.read(bytes).map(Some),
        }
    }

    pub(super) fn forget(&mut self, member: Member) {
        self.contacts.remove(&member);
    }

    /// Whether nothing has been sent to `member` for `span`.
    pub(super) fn has_neglected(&self, member: Member, span: Micros) -> bool {
        let sent_at = self.contacts.get(&member).and_then(|contact| contact.sent_at);
        sent_at.is_none_or(|sent_at| self.now - sent_at >= span)
    }

    pub(super) fn rtt(&self, member: Member) -> Micros {
        self.mesh.stats(member).map_or(0, |stats| micros(stats.rtt))
    }
}

impl Contact {
    fn flush(&mut self, to: Member, mesh: &mut Mesh) {
        let mut is_taken = |bytes: &mut Vec<u8>| mesh.send(to, Channel::Ordered, bytes).is_ok();
        while self.waiting.pop_front_if(&mut is_taken).is_some() {}
    }
}
