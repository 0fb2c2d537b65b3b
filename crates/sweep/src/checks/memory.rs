//! Weighs the whole lab: the server or relay, every device, and what is on its way between them.

use core::{hint::black_box, time::Duration};

use midlane_world::{Game, World};

use crate::{Promise, failure::Verdict, heap::held_bytes, stage::Stage};

/// In a storm a device may hold twice its share of a match that has just begun, and this much more:
/// queues fill, and a guest may come to host.
const STORM_BYTES: isize = 256 << 10;
/// What all together may gain in a long calm, as a queue here and there meets its longest.
const CALM_BYTES: isize = 32 << 10;

pub(crate) struct Memory {
    empty_bytes: isize,
    world_bytes: isize,
    /// The most for each device. None until the match has begun.
    allowance_bytes: Option<isize>,
}

impl Memory {
    pub(super) fn new(world: &impl World, empty_bytes: isize) -> Self {
        let before = held_bytes();
        let _copy = black_box(world.snapshot());
        Self { empty_bytes, world_bytes: held_bytes() - before, allowance_bytes: None }
    }

    /// Takes the measure of a match that has begun, and has met no fault.
    pub(crate) fn calibrate<G: Game>(&mut self, stage: &Stage<G>) {
        let share = self.weigh(stage) / stage.devices.len() as isize;
        self.allowance_bytes = Some(2 * share + STORM_BYTES);
    }

    /// Devices that are gone count too, since the lab keeps them.
    pub(super) fn check<G: Game>(&self, stage: &Stage<G>) -> Verdict {
        let held = self.weigh(stage);
        match self.allowance_bytes.map(|each| each * stage.devices.len() as isize) {
            Some(most) if held > most => {
                Err(Promise::Memory.broken(format!("the lab holds {held} bytes, and may {most}")))
            }
            _ => Ok(()),
        }
    }

    /// The auditor's past worlds are left out: they outweigh the match, and would hide its growth.
    fn weigh<G: Game>(&self, stage: &Stage<G>) -> isize {
        held_bytes() - self.empty_bytes - self.world_bytes * stage.lab.audited_worlds() as isize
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
