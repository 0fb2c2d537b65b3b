//! Datagrams on their way, in order of arrival.

use core::time::Duration;
use std::collections::BTreeMap;

/// The most datagrams on their way at once. More are lost, as a real network would lose them.
const MAX_DATAGRAMS: usize = 1 << 18;

pub(super) struct Transit<T> {
    /// By time of arrival, then by order of sending.
    datagrams: BTreeMap<(Duration, u64), (T, Vec<u8>)>,
    sent: u64,
    /// The bytes that were last lent out.
    current: Vec<u8>,
    spare: Vec<Vec<u8>>,
}

impl<T> Transit<T> {
    pub(super) fn new() -> Self {
        Self { datagrams: BTreeMap::new(), sent: 0, current: Vec::new(), spare: Vec::new() }
    }

    pub(super) fn push(&mut self, at: Duration, tag: T, datagram: &[u8]) {
        if self.datagrams.len() < MAX_DATAGRAMS {
            let mut bytes = self.spare.pop().unwrap_or_default();
            datagram.clone_into(&mut bytes);
            self.datagrams.insert((at, self.sent), (tag, bytes));
            self.sent += 1;
        }
    }

    /// Takes the next datagram that has arrived by now, whose bytes become [`Self::current`].
    pub(super) fn pop(&mut self, now: Duration) -> Option<(Duration, T)> {
        let ((at, _), (tag, bytes)) =
            self.datagrams.first_entry().filter(|entry| entry.key().0 <= now)?.remove_entry();
        self.spare.push(core::mem::replace(&mut self.current, bytes));
        Some((at, tag))
    }

    pub(super) fn current(&self) -> &[u8] {
        &self.current
    }

    /// Sends the current datagram on its way again.
    pub(super) fn forward(&mut self, at: Duration, tag: T) {
        let current = core::mem::take(&mut self.current);
        self.push(at, tag, &current);
        self.current = current;
    }

    pub(super) fn next_at(&self) -> Option<Duration> {
        self.datagrams.first_key_value().map(|((at, _), _)| *at)
    }
}
