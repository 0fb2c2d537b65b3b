//! What every system is handed beside the world.

use midlane_math::{Circle, Fx, Rng};
use midlane_world::{Entity, Step, Tick};

use crate::{Codex, Event, Intent, Rules, Stat, Terrain, state::View, stats::whole};

/// A [`Step`] of any game, so that the kit is compiled once.
pub(super) trait AnyStep {
    fn simulates(&self, entity: Entity) -> bool;
    fn intent(&self, hero: Entity) -> Intent;
    fn view_delay(&self, hero: Entity) -> u32;
    fn rng(&self, entity: Entity, purpose: u32) -> Rng;
    fn secret_rng(&self, entity: Entity, purpose: u32) -> Option<Rng>;
    fn emit(&self, source: Entity, event: Event);
}

impl<G: Rules> AnyStep for Step<'_, G> {
    fn simulates(&self, entity: Entity) -> bool {
        Step::simulates(self, entity)
    }

    fn intent(&self, hero: Entity) -> Intent {
        G::intent(&self.input(hero))
    }

    fn view_delay(&self, hero: Entity) -> u32 {
        Step::view_delay(self, hero)
    }

    fn rng(&self, entity: Entity, purpose: u32) -> Rng {
        Step::rng(self, entity, purpose)
    }

    fn secret_rng(&self, entity: Entity, purpose: u32) -> Option<Rng> {
        Step::secret_rng(self, entity, purpose)
    }

    fn emit(&self, source: Entity, event: Event) {
        if let Some(event) = G::event(event) {
            Step::emit(self, source, event);
        }
    }
}

/// One tick of one match.
pub(super) struct Turn<'a> {
    pub(super) codex: &'a Codex,
    pub(super) terrain: &'a Terrain,
    pub(super) step: &'a dyn AnyStep,
    pub(super) is_authority: bool,
    pub(super) now: Tick,
    pub(super) tick_ms: u32,
    pub(super) dt: Fx,
    elapsed_ms: u64,
}

impl<'a> Turn<'a> {
    pub(super) fn new<G: Rules>(
        codex: &'a Codex,
        terrain: &'a Terrain,
        step: &'a Step<'a, G>,
    ) -> Self {
        let (now, tick_ms, dt) = (step.tick(), step.tick_ms(), step.dt());
        let (is_authority, elapsed_ms) = (step.is_authority(), step.elapsed_ms());
        Self { codex, terrain, step, is_authority, now, tick_ms, dt, elapsed_ms }
    }

    /// True once in every `period_ms` of the match's time, whatever the length of a tick.
    pub(super) fn every(&self, period_ms: u32) -> bool {
        self.elapsed_ms % u64::from(period_ms) < self.tick_ms.into()
    }

    /// The ticks that something of `ms` takes: at least one.
    pub(super) fn ticks(&self, ms: u32) -> u32 {
        ms.div_ceil(self.tick_ms).max(1)
    }

    /// A stat of `unit`, as an amount of health, mana or damage.
    pub(super) fn amount(&self, view: &View, unit: Entity, stat: Stat) -> u16 {
        whole(self.codex.stat_in(view, unit, stat))
    }

    /// The ground that `unit` covers now.
    pub(super) fn body(&self, view: &View, unit: Entity) -> Circle {
        Circle::new(view.bodies[unit].at, self.codex[view.units[unit].kind].radius_m)
    }

    /// The body of `unit` in the picture that `viewer` acted on. Only heroes are rewound: creatures
    /// stand still when they fight. A client, which has no trails, has that picture itself.
    pub(super) fn body_as_seen(&self, view: &View, viewer: Entity, unit: Entity) -> Circle {
        let body = self.body(view, unit);
        match view.pasts.get(unit).filter(|_| unit != viewer) {
            Some(past) => Circle::new(past.trail.ago(self.step.view_delay(viewer)), body.radius()),
            None => body,
        }
    }
}
