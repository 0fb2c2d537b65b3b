//! Draws simulated entities between two ticks, and lets their corrections fade.

use midlane_math::Fx;
use midlane_world::{Entity, Game, Simulation, Slots, World, internal::Blender};

use crate::{
    SessionOptions,
    time::{Micros, micros, share},
};

pub(crate) struct Smoothing<G: Game> {
    blender: Blender<G::World>,
    fade: Micros,
    jump_m: Fx,
    /// For each slot, how far from the truth it is still drawn after corrections, and whom that is of.
    errors: Box<[i32]>,
    corrected: Box<[Entity]>,
    offset: Box<[i32]>,
}

/// The tick that a picture is within.
pub(crate) struct Stride<'a, G: Game> {
    /// The world before it.
    pub(crate) before: &'a G::World,
    pub(crate) after: &'a Simulation<G>,
    /// The share of it that has passed.
    pub(crate) passed: Fx,
}

impl<G: Game> Smoothing<G> {
    pub(crate) fn new(slots: Slots, options: &SessionOptions) -> Self {
        let blender = Blender::default();
        Self {
            fade: micros(options.smoothing),
            jump_m: options.jump_m,
            errors: vec![0; slots.len() * blender.width()].into(),
            corrected: vec![Entity::NONE; slots.len()].into(),
            offset: vec![0; blender.width()].into(),
            blender,
        }
    }

    /// Keeps each entity that `corrected` simulates drawn where it was in `replaced`, unless that is
    /// a jump away. [`Self::draw`] then lets the error fade.
    pub(crate) fn absorb(&mut self, corrected: &Simulation<G>, replaced: &G::World) {
        let (world, width) = (corrected.world(), self.blender.width());
        for slot in corrected.simulated().iter() {
            let entity = world.entities().at(slot).unwrap_or_default();
            let error = &mut self.errors[slot * width..][..width];
            if core::mem::replace(&mut self.corrected[slot], entity) != entity {
                error.fill(0);
            }
            if !entity.is_none() {
                self.blender.measure(world, replaced, slot, &mut self.offset);
                self.blender.add(error, &self.offset);
                if self.blender.length(error) > self.jump_m {
                    error.fill(0);
                }
            }
        }
    }

    /// Moves `slot` of `picture`, which is as after the tick, to where it is drawn, `elapsed` after
    /// the last picture.
    pub(crate) fn draw(
        &mut self,
        picture: &mut G::World,
        slot: usize,
        &Stride { before, after, passed }: &Stride<G>,
        elapsed: Micros,
    ) {
        let Self { blender, offset, .. } = self;
        let Some(entity) = picture.entities().at(slot) else { return };
        let moved = blender.measure(after.world(), before, slot, offset);
        if moved <= self.jump_m {
            blender.shift(picture, slot, offset, Fx::ONE - passed);
        }
        if self.corrected[slot] != entity {
            return;
        }
        // An error fades in proportion to its size. In a forced move it may also go as fast as the
        // move itself, which no one can tell from the move.
        let error = &mut self.errors[slot * blender.width()..][..blender.width()];
        let mut faded = share(elapsed, self.fade + elapsed / 2);
        if after.game().is_displaced(after.world(), entity, after.tick()) {
            let ticks = share(elapsed, micros(after.setup().tick_length()));
            faded = faded.max(moved * ticks / blender.length(error));
        }
        let kept = i64::from((Fx::ONE - faded).max(Fx::ZERO).raw());
        // Division rounds towards zero, so that an error of either sign ends.
        error.iter_mut().for_each(|part| *part = (i64::from(*part) * kept / 65_536) as i32);
        blender.shift(picture, slot, error, Fx::ONE);
    }
}
