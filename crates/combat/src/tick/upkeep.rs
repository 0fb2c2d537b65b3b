//! What the authority does for conditions as time passes, and how it shows them.

use midlane_world::{Cursor, Entity};

use super::{blows::Blows, turn::Turn};
use crate::{
    Barriers, Mark, Marks, Pose, Stat, Unit,
    effect::Effect,
    state::{View, ViewMut},
};

/// Damage and healing over time come in pulses, so that health costs no traffic in between.
const PULSES_PER_S: u16 = 2;

/// Ends the statuses of creatures, and moves those that are being displaced.
pub(super) fn tend_creatures(view: &mut ViewMut, turn: &Turn) {
    if view.ailing.0.is_empty() {
        return;
    }
    let (mesh, barriers) = (turn.terrain.mesh(), Barriers::at(&view.read(), turn.now));
    view.ailing.0.retain(|bearer| {
        let (unit, body) = (view.units.get_mut(bearer.unit), view.bodies.get_mut(bearer.unit));
        let (Some(unit), Some(body)) = (unit, body) else { return false };
        let condition = &mut bearer.condition;
        condition.expire(turn.now);
        let is_moving = condition.course.lasts.is_running(turn.now);
        if is_moving {
            let drift = condition.course.drift;
            body.at = mesh.knock_back(body.at.into(), drift, &barriers.filter()).position;
        }
        show(unit, turn, condition.marks(turn.codex, turn.now));
        is_moving || !condition.statuses.is_empty()
    });
}

/// Queues regeneration, and damage over time.
pub(super) fn pulse(view: &View, turn: &Turn, blows: &mut Blows) {
    if turn.every(1000) {
        for (hero, _) in view.actors.iter() {
            let amount = turn.amount(view, hero, Stat::Regeneration);
            blows.push(turn, hero, hero, Effect::Heal { amount, is_shown: false });
        }
    }
    if turn.every(1000 / u32::from(PULSES_PER_S)) {
        let creatures = view.ailing.0.iter().map(|bearer| (bearer.unit, &bearer.condition));
        for (unit, condition) in view.conditions.iter().chain(creatures) {
            for status in condition.statuses() {
                let per_s = turn.codex[status.id].damage_per_s.saturating_mul(status.stacks.into());
                if per_s > 0 {
                    blows.push(
                        turn,
                        status.source,
                        unit,
                        Effect::Damage(per_s.div_ceil(PULSES_PER_S)),
                    );
                }
            }
        }
    }
}

/// Ends the tick: shows every condition, and notes where each hero is for hits that rewind.
pub(super) fn close(view: &mut ViewMut, turn: &Turn) {
    for bearer in view.ailing.0.iter() {
        if let Some(unit) = view.units.get_mut(bearer.unit) {
            show(unit, turn, bearer.condition.marks(turn.codex, turn.now));
        }
    }
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(view.actors) {
        show_hero(view, turn, hero);
        view.pasts[hero].trail.push(view.bodies[hero].at);
    }
}

/// Brings what all see of `hero` up to date. Health that he gains room for is filled.
pub(super) fn show_hero(view: &mut ViewMut, turn: &Turn, hero: Entity) {
    let full = turn.amount(&view.read(), hero, Stat::Health).max(1);
    let (unit, vitals) = (&mut view.units[hero], &mut view.vitals[hero]);
    if view.actors[hero].pose != Pose::Dead {
        unit.health = unit.health.saturating_add(full.saturating_sub(vitals.full_health)).min(full);
    }
    let condition = &view.conditions[hero];
    vitals.full_health = full;
    vitals.shield = condition.statuses.iter().fold(0, |sum, it| sum.saturating_add(it.shield));
    show(unit, turn, condition.marks(turn.codex, turn.now));
}

fn show(unit: &mut Unit, turn: &Turn, mut marks: Marks) {
    marks.set(Mark::Guarded, unit.marks.has(Mark::Guarded));
    if turn.codex[unit.kind].is_stealthed {
        marks.set(Mark::Stealthed, true);
    }
    unit.marks = marks;
}
