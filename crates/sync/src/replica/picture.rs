//! The world to draw: the own entities between two predicted ticks, and others between two snapshots.

use midlane_math::Fx;
use midlane_world::{
    Game, Setup, Slots, World,
    internal::{Blender, copy_entity},
};

use super::{
    history::{History, Snapshot},
    playback::Moment,
    predictor::Predictor,
    smoothing::{Smoothing, Stride},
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
    smoothing: Smoothing<G>,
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
            smoothing: Smoothing::new(slots, &options),
            options,
            tick_length: micros(setup.tick_length()),
            speeds: vec![Fx::ZERO; slots.len()].into(),
            offset: vec![0; blender.width()].into(),
            blender,
            drawn_at: None,
            elapsed: 0,
        }
    }

    /// Hides the jerk of the reconciliation that has just been made.
    pub(super) fn absorb(&mut self, predictor: &Predictor<G>) {
        if self.drawn_at.is_some() {
            self.smoothing.absorb(&predictor.simulation, &predictor.replaced);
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
        for slot in 0..self.speeds.len() {
            match predicted.filter(|(each, _)| each.simulation.simulated().contains(slot)) {
                Some((Predictor { before, simulation, .. }, passed)) => {
                    let stride = Stride { before, after: simulation, passed };
                    self.smoothing.draw(&mut self.world, slot, &stride, self.elapsed);
                }
                None if self.options.others == Motion::Shadow => self.draw_shadow(slot, history),
                None => self.draw_interpolated(slot, history, moment),
            }
        }
        &self.world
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
                (earlier, shown, age(shown).min(micros(self.options.max_extrapolation)))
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
