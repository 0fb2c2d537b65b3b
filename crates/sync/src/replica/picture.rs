//! The world to draw: the own entities between two predicted ticks, and others between two snapshots.

use midlane_math::Fx;
use midlane_world::{
    Entity, Game, Setup, Slots, World,
    wire::{Blender, copy_entity},
};

use super::{
    history::{History, Snapshot},
    playback::Moment,
    predictor::Predictor,
};
use crate::{
    Motion, SessionOptions,
    time::{MS, Micros, micros, share},
};

/// A shadow is never further behind than it would go in this time.
const MOST_SHADOW_LAG: Micros = 250 * MS;

pub(super) struct Picture<G: Game> {
    world: G::World,
    /// The last picture, which shadows move on from.
    last: G::World,
    blender: Blender<G::World>,
    options: SessionOptions,
    tick_length: Micros,
    /// For each slot, how far from the truth it is still drawn after corrections, and whom that is of.
    errors: Box<[i32]>,
    corrected: Box<[Entity]>,
    /// For each slot, the speed that it last moved at, in metres a second.
    speeds: Box<[Fx]>,
    offset: Box<[i32]>,
    drawn_at: Option<Micros>,
    /// The time since the last picture.
    elapsed: Micros,
}

impl<G: Game> Picture<G> {
    pub(super) fn new(slots: Slots, setup: &Setup, options: SessionOptions) -> Self {
        let blender = Blender::default();
        Self {
            world: World::new(slots),
            last: World::new(slots),
            options,
            tick_length: micros(setup.tick_length()),
            errors: vec![0; slots.len() * blender.width()].into(),
            corrected: vec![Entity::NONE; slots.len()].into(),
            speeds: vec![Fx::ZERO; slots.len()].into(),
            offset: vec![0; blender.width()].into(),
            blender,
            drawn_at: None,
            elapsed: 0,
        }
    }

    /// Keeps each predicted entity drawn where it was before a reconciliation moved it, unless that
    /// is a jump away. [`Self::draw`] then lets the error fade.
    pub(super) fn absorb(&mut self, predictor: &Predictor<G>) {
        if self.drawn_at.is_none() {
            return;
        }
        let (world, width) = (predictor.simulation.world(), self.blender.width());
        for slot in predictor.simulation.simulated().iter() {
            let entity = world.entities().at(slot).unwrap_or_default();
            let error = &mut self.errors[slot * width..][..width];
            if core::mem::replace(&mut self.corrected[slot], entity) != entity {
                error.fill(0);
            }
            self.blender.measure(world, &predictor.replaced, slot, &mut self.offset);
            self.blender.add(error, &self.offset);
            if self.blender.length(error) > self.options.jump_m {
                error.fill(0);
            }
        }
    }

    /// `predicted` comes with the share of its last tick that has passed.
    pub(super) fn draw(
        &mut self,
        now: Micros,
        history: &History<G>,
        moment: Moment,
        predicted: Option<(&Predictor<G>, Fx)>,
    ) -> &G::World {
        self.elapsed = now - self.drawn_at.replace(now).unwrap_or(now);
        core::mem::swap(&mut self.world, &mut self.last);
        match predicted {
            Some((predictor, _)) => self.world.copy_from(predictor.simulation.world()),
            None => history.latest(&mut self.world),
        }
        for slot in 0..self.corrected.len() {
            match predicted.filter(|(each, _)| each.simulation.simulated().contains(slot)) {
                Some((predictor, passed)) => self.draw_predicted(slot, predictor, passed),
                None if self.options.others == Motion::Shadow => self.draw_shadow(slot, history),
                None => self.draw_interpolated(slot, history, moment),
            }
        }
        &self.world
    }

    fn draw_predicted(&mut self, slot: usize, predictor: &Predictor<G>, passed: Fx) {
        let Self { world, blender, offset, options, elapsed, .. } = self;
        let Predictor { simulation, before, .. } = predictor;
        let Some(entity) = world.entities().at(slot) else { return };
        let stride = blender.measure(simulation.world(), before, slot, offset);
        if stride <= options.jump_m {
            blender.shift(world, slot, offset, Fx::ONE - passed);
        }
        if self.corrected[slot] != entity {
            return;
        }
        // An error fades in proportion to its size. In a forced move it may also go as fast as the
        // move itself, which no one can tell from the move.
        let error = &mut self.errors[slot * blender.width()..][..blender.width()];
        let mut faded = share(*elapsed, micros(options.smoothing) + *elapsed / 2);
        if simulation.game().is_displaced(simulation.world(), entity, simulation.tick()) {
            faded = faded.max(stride * share(*elapsed, self.tick_length) / blender.length(error));
        }
        let kept = i64::from((Fx::ONE - faded).max(Fx::ZERO).raw());
        // Division rounds towards zero, so that an error of either sign ends.
        error.iter_mut().for_each(|part| *part = (i64::from(*part) * kept / 65_536) as i32);
        blender.shift(world, slot, error, Fx::ONE);
    }

    fn draw_interpolated(&mut self, slot: usize, history: &History<G>, moment: Moment) {
        let tick_length = self.tick_length;
        let age = |snapshot: &Snapshot<G::World>| {
            i64::from(moment.tick.since(snapshot.header.tick)) * tick_length + moment.after
        };
        let mut snapshots = history.of_slot(slot);
        let (mut later, mut reached) = (None, snapshots.next());
        while let Some(snapshot) = reached.filter(|snapshot| age(snapshot) < 0) {
            (later, reached) = (Some(snapshot), snapshots.next());
        }
        let Some(shown) = reached.or(later) else { return };
        if shown.world.entities().at(slot).or(self.world.entities().at(slot)).is_none() {
            return;
        }
        copy_entity(&shown.world, &mut self.world, slot);
        // With nothing later to go towards, it goes on as it came, for a while.
        let (from, to, passed) = match (reached, later, snapshots.next()) {
            (Some(_), Some(later), _) => (shown, later, age(shown)),
            (Some(_), None, Some(earlier)) => {
                (earlier, shown, age(shown).min(micros(self.options.most_extrapolation)))
            }
            _ => return,
        };
        if self.blender.measure(&from.world, &to.world, slot, &mut self.offset)
            <= self.options.jump_m
        {
            self.blender.shift(
                &mut self.world,
                slot,
                &self.offset,
                share(passed, age(from) - age(to)),
            );
        }
    }

    fn draw_shadow(&mut self, slot: usize, history: &History<G>) {
        let Self { world, last, blender, offset, options, elapsed, .. } = self;
        if world.entities().at(slot).is_none() {
            self.speeds[slot] = Fx::ZERO;
            return;
        }
        let mut snapshots = history.of_slot(slot);
        if let (Some(to), Some(from)) = (snapshots.next(), snapshots.next()) {
            let moved = blender.measure(&from.world, &to.world, slot, offset);
            let span = i64::from(to.header.tick.since(from.header.tick)) * self.tick_length;
            if moved > Fx::ZERO && moved <= options.jump_m {
                self.speeds[slot] = moved * share(1000 * MS, span);
            }
        }
        let behind = blender.measure(world, last, slot, offset);
        if behind <= options.jump_m {
            let own_pace = self.speeds[slot] * share(*elapsed, 1000 * MS) / behind;
            let closed = own_pace.max(share(*elapsed, MOST_SHADOW_LAG));
            blender.shift(world, slot, offset, (Fx::ONE - closed).max(Fx::ZERO));
        }
    }
}
