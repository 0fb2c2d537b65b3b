//! Which packets have arrived: the defence against replays, and the source of acknowledgements.

use core::time::Duration;

use crate::packet::Ack;
use crate::wire::{MAX_SHORT, widen};

/// How far behind the newest packet another may arrive and still be accepted.
pub(super) const WINDOW: u64 = u128::BITS as u64;

/// How long the acknowledgement of a reliable message waits for a packet to ride on: a little more
/// than a frame of a game.
pub(super) const ACK_DELAY: Duration = Duration::from_millis(20);

/// So many packets are acknowledged without waiting, whatever they hold, before they leave the window.
const UNREPORTED_LIMIT: u32 = 96;

/// So many packets with reliable messages are acknowledged without waiting, to keep a transfer going.
const AWAITED_LIMIT: u32 = 4;

/// Stands for the arrivals that one acknowledgement reported.
#[derive(Clone, Copy, Default)]
pub(super) struct Report(u64);

pub(super) struct Arrivals {
    /// One more than the highest number that has arrived.
    end: u64,
    newest_at: Duration,
    /// Bit `n` is set if packet `end - 1 - n` has arrived.
    seen: u128,
    /// The bits of `seen` that the other end is not known to have been told. Only they are sent,
    /// which keeps an acknowledgement about one round trip long.
    unconfirmed: u128,
    /// The bits of `unconfirmed` whose packets held reliable messages.
    awaited: u128,
    /// The low bits of the latest packets' numbers, in order of arrival.
    log: [u16; WINDOW as usize],
    count: u64,
    confirmed_count: u64,
    /// Arrivals since the last acknowledgement: all of them, and those with reliable messages.
    fresh: u32,
    fresh_awaited: u32,
    due: Option<Duration>,
}

impl Arrivals {
    pub(super) fn new() -> Self {
        Self {
            end: 0,
            newest_at: Duration::ZERO,
            seen: 0,
            unconfirmed: 0,
            awaited: 0,
            log: [0; WINDOW as usize],
            count: 0,
            confirmed_count: 0,
            fresh: 0,
            fresh_awaited: 0,
            due: None,
        }
    }

    /// The whole number of a packet with these low bits, unless it has been seen or is too old.
    pub(super) fn unseen(&self, low: u16) -> Option<u64> {
        let number = self.widen(low);
        (number >= self.end || self.bit(number) & !self.seen != 0).then_some(number)
    }

    pub(super) fn is_newest(&self, number: u64) -> bool {
        number + 1 == self.end
    }

    /// Notes an authentic packet that was [unseen](Self::unseen).
    pub(super) fn record(&mut self, now: Duration, number: u64) {
        if number >= self.end {
            let shift = (number + 1 - self.end) as u32;
            for bits in [&mut self.seen, &mut self.unconfirmed, &mut self.awaited] {
                *bits = bits.unbounded_shl(shift);
            }
            (self.end, self.newest_at) = (number + 1, now);
        }
        self.seen |= self.bit(number);
        self.unconfirmed |= self.bit(number);
        self.log[(self.count % WINDOW) as usize] = number as u16;
        self.count += 1;
        self.fresh += 1;
        if self.fresh >= UNREPORTED_LIMIT {
            self.hurry(now);
        }
    }

    /// Notes that the sender of a recorded packet is waiting to hear of it.
    pub(super) fn mark_awaited(&mut self, now: Duration, number: u64) {
        self.awaited |= self.bit(number);
        self.fresh_awaited += 1;
        self.hurry(if self.fresh_awaited >= AWAITED_LIMIT { now } else { now + ACK_DELAY });
    }

    /// Has an acknowledgement sent by then, alone if need be.
    pub(super) fn hurry(&mut self, deadline: Duration) {
        self.due = Some(self.due.map_or(deadline, |due| due.min(deadline)));
    }

    pub(super) fn due(&self) -> Option<Duration> {
        self.due
    }

    /// The acknowledgement for a packet that leaves now, if there is anything to say.
    pub(super) fn take_ack(&mut self, now: Duration) -> Option<(Ack, Report)> {
        self.due = None;
        if self.fresh == 0 && self.awaited == 0 {
            return None;
        }
        (self.fresh, self.fresh_awaited) = (0, 0);
        let delay_ms =
            now.saturating_sub(self.newest_at).as_millis().min(MAX_SHORT as u128) as usize;
        Some((
            Ack { largest: (self.end - 1) as u16, delay_ms, earlier: self.unconfirmed >> 1 },
            Report(self.count),
        ))
    }

    /// Stops repeating what an acknowledgement reported, now that it has arrived.
    pub(super) fn confirm(&mut self, Report(count): Report) {
        for arrival in self.confirmed_count.max(self.count.saturating_sub(WINDOW))..count {
            self.unconfirmed &= !self.bit(self.widen(self.log[(arrival % WINDOW) as usize]));
        }
        self.awaited &= self.unconfirmed;
        self.confirmed_count = self.confirmed_count.max(count);
    }

    /// Most of the range lies ahead, since an outage loses many packets and reordering few.
    fn widen(&self, low: u16) -> u64 {
        widen(low, self.end.saturating_sub(1 << 12))
    }

    /// A packet's bit in the masks, or 0 if it is outside the window.
    fn bit(&self, number: u64) -> u128 {
        self.end.checked_sub(number + 1).filter(|&age| age < WINDOW).map_or(0, |age| 1 << age)
    }
}
