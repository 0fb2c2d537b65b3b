//! Weighs the whole lab: the server or relay, every device, and what is on its way between them.

use core::time::Duration;

use crate::{Promise, failure::Verdict, heap::held_bytes};

/// In a storm a device may hold twice its share of a match that has just begun, and this much more:
/// queues fill, and a guest may come to host.
const STORM_BYTES: isize = 256 << 10;
/// What all together may gain in a long calm, as a queue here and there meets its longest.
const CALM_BYTES: isize = 32 << 10;

pub(crate) struct Memory {
    empty_bytes: isize,
    /// The most for each device. None until the match has begun.
    allowance_bytes: Option<isize>,
}

impl Memory {
    pub(super) fn new(empty_bytes: isize) -> Self {
        Self { empty_bytes, allowance_bytes: None }
    }

    /// Takes the measure of a match that has begun, and has met no fault.
    pub(crate) fn calibrate(&mut self, devices: usize) {
        let share = (held_bytes() - self.empty_bytes) / devices as isize;
        self.allowance_bytes = Some(2 * share + STORM_BYTES);
    }

    /// `devices` counts those that are gone too, since the lab keeps them.
    pub(super) fn check(&self, devices: usize) -> Verdict {
        let held = held_bytes() - self.empty_bytes;
        match self.allowance_bytes.map(|each| each * devices as isize) {
            Some(most) if held > most => {
                Err(Promise::Memory.broken(format!("the lab holds {held} bytes, and may {most}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn check_flat_since(&self, before_bytes: isize, span: Duration) -> Verdict {
        match held_bytes() - before_bytes {
            ..=CALM_BYTES => Ok(()),
            gain => {
                Err(Promise::Memory.broken(format!("{gain} more bytes after {span:?} of calm")))
            }
        }
    }
}
