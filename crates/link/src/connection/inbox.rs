//! The receiving half of a reliable channel: pieces in, each message out exactly once.

use std::collections::VecDeque;

use super::outbox::WINDOW_PIECES;
use super::ring::KEPT_BYTES;
use crate::packet::{Piece, Violation};
use crate::wire::Reader;
use crate::{Channel, Progress};

/// The size that a bulk message starts with.
const BULK_PREFIX_BYTES: usize = 4;
/// How many buffers for early pieces are kept for reuse.
const KEPT_BUFFERS: usize = 32;

enum Slot {
    Missing,
    /// It came early, and waits for those before it.
    Held {
        bytes: Vec<u8>,
        continues: bool,
    },
    /// It came early on the unordered channel, and did not have to wait.
    Delivered,
}

pub(super) struct Inbox {
    channel: Channel,
    max_message_bytes: usize,
    /// The sequence number of the first missing piece, which is the first of `window`.
    next: u64,
    window: VecDeque<Slot>,
    spare: Vec<Vec<u8>>,
    /// The pieces so far of a message that has several.
    partial: Vec<u8>,
}

impl Inbox {
    pub(super) fn new(channel: Channel, max_message_bytes: usize) -> Self {
        Self {
            channel,
            max_message_bytes,
            next: 0,
            window: VecDeque::new(),
            spare: Vec::new(),
            partial: Vec::new(),
        }
    }

    /// Takes a piece, and delivers the messages that it completes.
    pub(super) fn receive(
        &mut self,
        piece: Piece,
        deliver: &mut impl FnMut(Channel, &[u8]),
    ) -> Result<(), Violation> {
        let Ok(ahead) = usize::try_from(piece.sequence.wrapping_sub(self.next as u16) as i16)
        else {
            return Ok(());
        };
        if ahead >= WINDOW_PIECES {
            return Err(Violation);
        }
        if ahead > 0 {
            self.hold(ahead, piece, deliver);
            return Ok(());
        }
        self.append(piece.bytes, piece.continues, deliver)?;
        self.window.pop_front();
        self.next += 1;
        while let Some(slot) = self.window.pop_front_if(|slot| !matches!(slot, Slot::Missing)) {
            self.next += 1;
            if let Slot::Held { bytes, continues } = slot {
                self.append(&bytes, continues, deliver)?;
                if self.spare.len() < KEPT_BUFFERS {
                    self.spare.push(bytes);
                }
            }
        }
        Ok(())
    }

    /// How far the bulk message that is arriving has come.
    pub(super) fn progress(&self) -> Option<Progress> {
        let mut reader = Reader(&self.partial);
        let total_bytes = reader.u32()? as usize;
        Some(Progress { received_bytes: reader.0.len().min(total_bytes), total_bytes })
    }

    fn hold(&mut self, ahead: usize, piece: Piece, deliver: &mut impl FnMut(Channel, &[u8])) {
        if self.window.len() <= ahead {
            self.window.resize_with(ahead + 1, || Slot::Missing);
        }
        let slot @ Slot::Missing = &mut self.window[ahead] else { return };
        *slot = if self.channel == Channel::Unordered && piece.whole {
            deliver(self.channel, piece.bytes);
            Slot::Delivered
        } else {
            let mut bytes = self.spare.pop().unwrap_or_default();
            piece.bytes.clone_into(&mut bytes);
            Slot::Held { bytes, continues: piece.continues }
        };
    }

    fn append(
        &mut self,
        bytes: &[u8],
        continues: bool,
        deliver: &mut impl FnMut(Channel, &[u8]),
    ) -> Result<(), Violation> {
        let prefix_bytes = if self.channel == Channel::Bulk { BULK_PREFIX_BYTES } else { 0 };
        if self.partial.len() + bytes.len() > prefix_bytes + self.max_message_bytes {
            return Err(Violation);
        }
        let message = if self.partial.is_empty() && !continues {
            bytes
        } else {
            self.partial.extend_from_slice(bytes);
            &self.partial
        };
        if !continues {
            deliver(self.channel, message.get(prefix_bytes..).ok_or(Violation)?);
            self.partial.clear();
            self.partial.shrink_to(KEPT_BYTES);
        }
        Ok(())
    }
}
