//! Events that wait to be polled, with their messages' bytes in one reused buffer.

use std::collections::VecDeque;

use crate::limits::EVENT_BACKLOG_BYTES;

/// What the buffer keeps between uses. A bulk message may make it far larger for a moment.
const KEPT_BYTES: usize = 256 << 10;

pub(crate) struct Mailbox<E> {
    /// Each event with the length of its bytes.
    events: VecDeque<(E, usize)>,
    bytes: Vec<u8>,
    read: usize,
}

impl<E> Mailbox<E> {
    pub(crate) fn new() -> Self {
        Self { events: VecDeque::new(), bytes: Vec::new(), read: 0 }
    }

    /// Whether the owner should stop taking packets. One packet may overshoot the limit by the
    /// messages that it completes.
    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() - self.read + self.events.len() * size_of::<(E, usize)>()
            >= EVENT_BACKLOG_BYTES
    }

    pub(crate) fn push(&mut self, event: E, bytes: &[u8]) {
        self.reclaim();
        self.events.push_back((event, bytes.len()));
        self.bytes.extend_from_slice(bytes);
    }

    pub(crate) fn pop(&mut self) -> Option<(E, &[u8])> {
        self.reclaim();
        let (event, length) = self.events.pop_front()?;
        self.read += length;
        Some((event, &self.bytes[self.read - length..self.read]))
    }

    /// Moves no more bytes than it frees, so the cost for each byte is constant.
    fn reclaim(&mut self) {
        if self.read > 0 && self.read >= self.bytes.len() - self.read {
            self.bytes.drain(..self.read);
            self.read = 0;
            if self.bytes.is_empty() {
                self.bytes.shrink_to(KEPT_BYTES);
            }
        }
    }
}
