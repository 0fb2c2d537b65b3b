//! Decides whether and when each datagram arrives.

use core::time::Duration;

use super::conditions::{Conditions, MILLION};
use crate::bucket::{Bucket, transmission_time};
use crate::limits::IP_UDP_BYTES;

/// After a longer pause than this, bursts are only followed over its end.
const MAX_BURST_CATCH_UP_MS: u64 = 10_000;

/// SplitMix64: small, and the same on every machine. Not for secrets.
pub(super) struct Dice(pub(super) u64);

impl Dice {
    pub(super) fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.roll()) * u128::from(bound)) >> 64) as u64
    }

    fn chance(&mut self, ppm: u32) -> bool {
        self.below(MILLION.into()) < ppm.into()
    }
}

/// One direction of a link, with the state that its conditions need.
pub(super) struct Fate {
    pub(super) conditions: Conditions,
    dice: Dice,
    /// Bursts have their own dice, so that they fall at the same times whatever is sent.
    burst_dice: Dice,
    in_burst: bool,
    burst_clock_ms: u64,
    bottleneck: Bucket,
}

impl Fate {
    pub(super) fn new(conditions: Conditions, seeds: &mut Dice) -> Self {
        let (dice, burst_dice) = (Dice(seeds.roll()), Dice(seeds.roll()));
        Self {
            conditions,
            dice,
            burst_dice,
            in_burst: false,
            burst_clock_ms: 0,
            bottleneck: Bucket::default(),
        }
    }

    /// When a datagram that is sent now arrives: never, once or twice.
    pub(super) fn arrivals(
        &mut self,
        now: Duration,
        bytes: usize,
    ) -> impl Iterator<Item = Duration> + use<> {
        let left_at = self.pass_bottleneck(now, bytes).filter(|_| !self.loses(now));
        let first = left_at.map(|at| at.saturating_add(self.draw_delay()));
        let doubled = left_at.filter(|_| self.dice.chance(self.conditions.duplicate_ppm));
        first.into_iter().chain(doubled.map(|at| at.saturating_add(self.draw_delay())))
    }

    fn pass_bottleneck(&mut self, now: Duration, bytes: usize) -> Option<Duration> {
        let Some((rate, queue_bytes)) = self.conditions.bottleneck else { return Some(now) };
        if self.bottleneck.open_at(transmission_time(queue_bytes.min(u32::MAX as usize), rate))
            > now
        {
            return None;
        }
        self.bottleneck.spend(now, transmission_time(bytes + IP_UDP_BYTES, rate));
        Some(self.bottleneck.open_at(Duration::ZERO))
    }

    fn loses(&mut self, now: Duration) -> bool {
        self.is_in_burst(now)
            || self.conditions.is_out(now)
            || self.dice.chance(self.conditions.loss_ppm)
    }

    /// A two-state Markov chain (Gilbert's model) that steps once a millisecond.
    fn is_in_burst(&mut self, now: Duration) -> bool {
        let share_ppm = u64::from(self.conditions.burst_ppm);
        if share_ppm == 0 || share_ppm == MILLION.into() {
            return share_ppm != 0;
        }
        let mean_ms = self.conditions.mean_burst.as_millis().clamp(1, u32::MAX.into()) as u64;
        let now_ms = now.as_millis() as u64;
        for _ in 0..now_ms.saturating_sub(self.burst_clock_ms).min(MAX_BURST_CATCH_UP_MS) {
            self.in_burst = if self.in_burst {
                self.burst_dice.below(mean_ms) != 0
            } else {
                self.burst_dice.below(mean_ms * (u64::from(MILLION) - share_ppm)) < share_ppm
            };
        }
        self.burst_clock_ms = self.burst_clock_ms.max(now_ms);
        self.in_burst
    }

    fn draw_delay(&mut self) -> Duration {
        let Conditions { delay, jitter, reorder_ppm, reorder_by, .. } = self.conditions;
        let span_us = u64::try_from(jitter.as_micros() * 2 + 1).unwrap_or(u64::MAX);
        let jittered = delay
            .saturating_add(Duration::from_micros(self.dice.below(span_us)))
            .saturating_sub(jitter);
        if self.dice.chance(reorder_ppm) { jittered.saturating_add(reorder_by) } else { jittered }
    }
}
