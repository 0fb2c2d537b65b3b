//! Unreliable and latest-only messages that wait for a packet.

use core::time::Duration;
use std::collections::VecDeque;

use super::ring::parts;
use crate::Channel;
use crate::limits::UNRELIABLE_QUEUE_BYTES;
use crate::packet::Builder;

/// How long a message may wait. State that is older is worth less than the bandwidth.
const LIFETIME: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Unreliable {
    bytes: VecDeque<u8>,
    /// Each message's length, and when it goes stale. `send` has no clock, so that time is set when
    /// the queue is next looked at.
    messages: VecDeque<(usize, Option<Duration>)>,
    latest: Vec<u8>,
    latest_waits: bool,
    pub(super) stale_messages: u64,
}

impl Unreliable {
    /// Whether there was room for the message.
    pub(super) fn push(&mut self, message: &[u8]) -> bool {
        let fits = self.bytes.len() + message.len() + 2 * (self.messages.len() + 1)
            <= UNRELIABLE_QUEUE_BYTES;
        if fits {
            self.bytes.extend(message);
            self.messages.push_back((message.len(), None));
        }
        fits
    }

    pub(super) fn replace_latest(&mut self, message: &[u8]) {
        self.stale_messages += u64::from(self.latest_waits);
        self.latest.clear();
        self.latest.extend_from_slice(message);
        self.latest_waits = true;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.messages.is_empty() && !self.latest_waits
    }

    pub(super) fn queued_bytes(&self) -> usize {
        self.bytes.len() + if self.latest_waits { self.latest.len() } else { 0 }
    }

    pub(super) fn drop_stale(&mut self, now: Duration) {
        for (_, stale_at) in
            self.messages.iter_mut().rev().take_while(|(_, stale_at)| stale_at.is_none())
        {
            *stale_at = Some(now + LIFETIME);
        }
        while let Some((length, _)) =
            self.messages.pop_front_if(|(_, stale_at)| *stale_at < Some(now))
        {
            self.bytes.drain(..length);
            self.stale_messages += 1;
        }
    }

    pub(super) fn write_latest(&mut self, packet: &mut Builder) {
        if self.latest_waits && packet.fits(self.latest.len()) {
            packet.message(Channel::Latest, [&self.latest, &[]]);
            self.latest_waits = false;
        }
    }

    pub(super) fn write_queue(&mut self, packet: &mut Builder) {
        while let Some((length, _)) = self.messages.pop_front_if(|(length, _)| packet.fits(*length))
        {
            packet.message(Channel::Unreliable, parts(&self.bytes, 0..length));
            self.bytes.drain(..length);
        }
    }
}
