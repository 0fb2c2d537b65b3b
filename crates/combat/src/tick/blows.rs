//! The queue through which anything does anything to another.
//!
//! Every blow of a tick is decided before any lands, so two units can kill or stun each other. They
//! land in an order that depends on what they are and on a lot, never on a slot.

use midlane_math::Vec2;
use midlane_world::{Entity, Tick, Timer};

use super::{cast::interrupt, turn::Turn, upkeep};
use crate::{
    Class, CombatWorld, Condition, Event, Force, Mark, Pose, Stat, Status,
    effect::Effect,
    state::{Course, ViewMut},
    stats::eased,
};

/// How long a hero who hurt another has a claim to his death.
const CLAIM_MS: u32 = 8000;
/// The purpose of the roll that settles a tie between two sources.
const LOT: u32 = 0xC0BA_0003;
/// The room that is made at once for the blows of a tick, for each slot of the world.
const BLOWS_PER_SLOT: usize = 2;

/// Damage that was dealt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wound {
    /// Who dealt it, or none. For a thing, it is the hero who created it.
    pub source: Entity,
    /// Who took it.
    pub target: Entity,
    /// After armor, with what shields took of it.
    pub amount: u16,
}

/// A unit whose health ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fallen {
    /// Who fell.
    pub unit: Entity,
    /// Who dealt the tick's heaviest blow. For a hero, it is the last hero to hurt him within eight
    /// seconds, if there is one.
    pub killer: Entity,
}

#[derive(Clone, Copy)]
struct Blow {
    source: Entity,
    target: Entity,
    effect: Effect,
    /// What comes first, what is lighter, the lot, and last the order of one source's own blows.
    order: (u8, u32, u32, u32),
}

#[derive(Default)]
pub(super) struct Blows {
    queue: Vec<Blow>,
    pub(super) wounds: Vec<Wound>,
    pub(super) fallen: Vec<Fallen>,
}

impl Blows {
    pub(super) fn clear(&mut self) {
        self.queue.clear();
        self.wounds.clear();
        self.fallen.clear();
    }

    /// Makes room for more than any tick without scripts needs.
    pub(super) fn reserve(&mut self, slots: usize) {
        self.queue.reserve((slots * BLOWS_PER_SLOT).saturating_sub(self.queue.len()));
        self.wounds.reserve(slots * BLOWS_PER_SLOT);
        self.fallen.reserve(slots);
    }

    /// What protects lands before damage, and what hinders after it.
    pub(super) fn push(&mut self, turn: &Turn, source: Entity, target: Entity, effect: Effect) {
        let (rank, weight) = match effect {
            Effect::Cleanse => (0, 0),
            Effect::Status { id, ms, .. } if !turn.codex[id].is_harmful => (1, ms),
            Effect::Heal { amount, .. } => (2, amount.into()),
            Effect::Damage(amount) => (3, amount.into()),
            Effect::Status { ms, .. } => (4, ms),
            Effect::Shove { force, .. } => (5, force as u32),
        };
        let lot = turn.step.rng(source, LOT).next_u32();
        let order = (rank, weight, lot, self.queue.len() as u32);
        self.queue.push(Blow { source, target, effect, order });
    }

    pub(super) fn damage_mut(&mut self) -> impl Iterator<Item = (Entity, Entity, &mut u16)> {
        self.queue.iter_mut().filter_map(|Blow { source, target, effect, .. }| match effect {
            Effect::Damage(amount) => Some((*source, *target, amount)),
            _ => None,
        })
    }

    pub(super) fn land(&mut self, world: &mut dyn CombatWorld, turn: &Turn) {
        let Self { queue, wounds, fallen } = self;
        queue.sort_unstable_by_key(|blow| (blow.target, blow.order));
        let view = &mut world.view_mut();
        for blows in queue.chunk_by(|a, b| a.target == b.target) {
            let target = blows[0].target;
            if !view.read().is_standing(target) || view.units[target].marks.has(Mark::Guarded) {
                continue;
            }
            let mut killer = None;
            for (index, &Blow { source, effect, .. }) in blows.iter().enumerate() {
                match effect {
                    Effect::Heal { amount, is_shown } => {
                        heal(view, turn, source, target, amount, is_shown);
                    }
                    Effect::Damage(amount) => {
                        wounds.push(wound(view, turn, source, target, amount));
                        killer = (view.units[target].health == 0).then_some(source);
                    }
                    _ if killer.is_some() => break,
                    // Shoves come last, and of them only the last holds.
                    Effect::Shove { .. } if index + 1 < blows.len() => {}
                    _ => alter(view, turn, source, target, effect, turn.now + 1),
                }
            }
            fallen.extend(killer.map(|killer| Fallen { unit: target, killer }));
        }
        queue.clear();
        // Only now, so that the dead have struck and been struck like the living.
        fallen.retain_mut(|fallen| bury(world, turn, fallen));
    }
}

fn heal(view: &mut ViewMut, turn: &Turn, by: Entity, target: Entity, amount: u16, is_shown: bool) {
    let full = turn.codex.full_health_in(&view.read(), target);
    let health = &mut view.units[target].health;
    let amount = amount.min(full.saturating_sub(*health));
    *health += amount;
    if is_shown && amount > 0 && view.actors.contains(target) {
        turn.step.emit(target, Event::Healed { by, amount });
    }
}

fn wound(view: &mut ViewMut, turn: &Turn, source: Entity, target: Entity, amount: u16) -> Wound {
    let amount = eased(amount.into(), turn.codex.stat_in(&view.read(), target, Stat::Armor)) as u16;
    let condition = view.conditions.get_mut(target).or_else(|| view.ailing.get_mut(target));
    let lost = condition.map_or(amount, |condition| condition.absorb(amount));
    let unit = &mut view.units[target];
    unit.health = unit.health.saturating_sub(lost);
    if view.actors.contains(source) {
        if matches!(turn.codex[unit.kind].class, Class::Hero | Class::Structure) {
            turn.step.emit(target, Event::Hit { by: source, amount });
        }
        let is_enemy = view.entities.team(source) != view.entities.team(target);
        if let Some(past) = view.pasts.get_mut(target).filter(|_| is_enemy) {
            (past.attacker, past.claim) = (source, Timer::until(turn.now + turn.ticks(CLAIM_MS)));
        }
    }
    Wound { source, target, amount }
}

/// Changes the condition of a hero or a creature, from the tick `first` on.
pub(super) fn alter(
    view: &mut ViewMut,
    turn: &Turn,
    source: Entity,
    target: Entity,
    effect: Effect,
    first: Tick,
) {
    let (codex, is_standing) = (turn.codex, view.read().is_standing(target));
    let condition = match view.conditions.get_mut(target) {
        None if codex[view.units[target].kind].class == Class::Creature => {
            view.ailing.enter(target)
        }
        own => own,
    };
    let Some(condition) = condition.filter(|_| is_standing) else { return };
    let status = |id, ms, shield| Status {
        ends: Timer::until(first + turn.ticks(ms)),
        source,
        shield,
        id,
        stacks: 1,
    };
    match effect {
        Effect::Cleanse => condition.statuses.retain(|status| !codex[status.id].is_harmful),
        Effect::Status { id, ms, shield } => {
            let is_full =
                condition.admit(codex, status(id, ms, shield), first) == Some(codex[id].max_stacks);
            if let Some((next, ms)) = codex[id].becomes.filter(|_| is_full) {
                condition.statuses.retain(|status| status.id != id);
                condition.admit(codex, status(next, ms, 0), first);
            }
        }
        Effect::Shove { force, by, ms } => {
            if shove(condition, turn, force, by, ms, first) && view.actors.contains(target) {
                interrupt(view, turn, target, force.pose());
                turn.step.emit(target, Event::Displaced { by: source, force });
            }
        }
        Effect::Heal { .. } | Effect::Damage(_) => {}
    }
}

/// Replaces whatever moves a unit, its own dash included, unless that is a stronger force.
fn shove(
    condition: &mut Condition,
    turn: &Turn,
    force: Force,
    by: Vec2,
    ms: u32,
    first: Tick,
) -> bool {
    let takes = condition.course.force(first) <= Some(force)
        && !condition.is_immune(turn.codex, Mark::Displaced.into());
    if takes {
        condition.course = Course::new(force.pose(), by, first, turn.ticks(ms));
    }
    takes
}

/// False for a summon, which is the kit's own to remove.
fn bury(world: &mut dyn CombatWorld, turn: &Turn, fallen: &mut Fallen) -> bool {
    let (view, unit) = (&mut world.view_mut(), fallen.unit);
    if view.things.contains(unit) {
        world.destroy(unit);
        return false;
    }
    if let Some(past) = view.pasts.get(unit) {
        if past.claim.is_running(turn.now) {
            fallen.killer = past.attacker;
        }
        interrupt(view, turn, unit, Pose::Dead);
        view.conditions[unit] = Condition::default();
        upkeep::show_hero(view, turn, unit);
    }
    true
}
