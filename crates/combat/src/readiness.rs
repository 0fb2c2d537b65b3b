//! Whether an ability can be used: one answer for the rules, the screen and the bots.

use midlane_math::Fx;
use midlane_world::{Entity, Tick};

use crate::{Ability, Codex, CombatWorld, Mark, Pose, Slot, Stat, state::View, stats::eased};

/// How one of a hero's buttons stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Readiness {
    /// Whether it is unlocked, affordable and charged, and no status forbids it.
    pub is_ready: bool,
    /// Whether the hero has its level.
    pub is_unlocked: bool,
    /// Whether he has its cost.
    pub is_affordable: bool,
    /// How many uses are stored.
    pub charges: u8,
    /// The time until the next charge; zero if it has them all.
    pub wait_ms: u32,
    /// The time that one charge takes this hero.
    pub cooldown_ms: u32,
}

impl Codex {
    /// How `slot` of `hero` stands at `now`. A client knows this only of its own hero; for any
    /// other, as for an empty slot, nothing is ready.
    pub fn readiness(
        &self,
        world: &impl CombatWorld,
        hero: Entity,
        slot: Slot,
        now: Tick,
        tick_ms: u32,
    ) -> Readiness {
        self.readiness_in(&world.view(), hero, slot, now, tick_ms).unwrap_or_default()
    }

    /// How far `hero` is through his wind-up or his channel, from 0 to 1.
    pub fn cast_progress(
        &self,
        world: &impl CombatWorld,
        hero: Entity,
        now: Tick,
        tick_ms: u32,
    ) -> Option<Fx> {
        let view = world.view();
        let (actor, caster) = (view.actors.get(hero)?, view.casters.get(hero)?);
        let ability = self.ability_of(&view, hero, actor.slot)?;
        let whole = match actor.pose {
            Pose::WindingUp => ability.wind_up_ms.div_ceil(tick_ms).max(1),
            Pose::Channelling => ability.pulses.total_ticks(tick_ms),
            _ => return None,
        };
        let done = whole.saturating_sub(caster.phase.ticks_left(now));
        Some(Fx::from_ratio(done as i32, whole as i32))
    }

    pub(crate) fn ability_of(&self, view: &View, hero: Entity, slot: Slot) -> Option<&Ability> {
        self.ability(view.units.get(hero)?.kind, slot)
    }

    /// One timer holds all charges: it runs one cooldown for each that is missing.
    pub(crate) fn readiness_in(
        &self,
        view: &View,
        hero: Entity,
        slot: Slot,
        now: Tick,
        tick_ms: u32,
    ) -> Option<Readiness> {
        let (ability, caster) = (self.ability_of(view, hero, slot)?, view.casters.get(hero)?);
        let pace = if slot == Slot::Attack { Stat::AttackSpeed } else { Stat::Haste };
        let cooldown = eased(ability.cooldown_ms, self.stat_in(view, hero, pace));
        let cooldown = cooldown.div_ceil(tick_ms).max(1);
        let left = caster.cooldown(slot).ticks_left(now);
        let missing = left.div_ceil(cooldown).min(ability.charges.into());

        let marks = view.conditions.get(hero)?.marks(self, now);
        let is_forbidden = marks.stop_acting()
            || marks.has(Mark::Displaced)
            || (marks.has(Mark::Silenced) && slot != Slot::Attack)
            || (marks.has(Mark::Rooted) && ability.moves);
        let is_unlocked = view.vitals.get(hero)?.level >= ability.level;
        let is_affordable = caster.mana >= ability.cost;
        let charges = ability.charges - missing as u8;
        let has_means = is_unlocked && is_affordable && charges > 0;
        Some(Readiness {
            is_ready: has_means && !is_forbidden && view.is_standing(hero),
            is_unlocked,
            is_affordable,
            charges,
            wait_ms: (left - missing.saturating_sub(1) * cooldown).saturating_mul(tick_ms),
            cooldown_ms: cooldown * tick_ms,
        })
    }
}
