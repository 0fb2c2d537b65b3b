//! A hero's own course. All of it is predicted.

use midlane_math::{Angle, Fx, Vec2, fx};
use midlane_world::{Cursor, Entity, Timer, Trail};

use super::{Scratch, cast, turn::Turn, upkeep};
use crate::{
    Actor, Barriers, CombatWorld, Condition, Intent, Pose, Stat,
    state::{Past, Sight, ViewMut},
};

/// In turns a second.
const TURN_RATE: Fx = fx!(3);

/// Has every simulated hero go on with what he is doing, start what his player asks, and move.
pub(super) fn act(
    world: &mut dyn CombatWorld,
    turn: &Turn,
    scratch: &mut Scratch,
    barriers: &Barriers,
) {
    let is_mana_due = turn.every(1000);
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(world.view().actors) {
        let view = &mut world.view_mut();
        if !turn.step.simulates(hero) || view.actors[hero].pose == Pose::Dead {
            continue;
        }
        view.conditions[hero].expire(turn.now);
        if is_mana_due {
            let gain = turn.amount(&view.read(), hero, Stat::ManaRegeneration);
            restore_mana(view, turn, hero, gain);
        }
        let intent = turn.step.intent(hero);
        let mut casting = cast::Casting { world, turn, scratch, barriers, hero };
        casting.go_on();
        casting.obey(&intent);
        advance(&mut world.view_mut(), turn, barriers, hero, &intent);
    }
}

fn advance(view: &mut ViewMut, turn: &Turn, barriers: &Barriers, hero: Entity, intent: &Intent) {
    let (mesh, filter) = (turn.terrain.mesh(), barriers.filter());
    let (from, drift) = (view.bodies[hero].at.into(), view.conditions[hero].course.drift);
    let place = match view.actors[hero].pose {
        Pose::Stunned | Pose::KnockedUp | Pose::Dead => return,
        Pose::KnockedBack | Pose::Pulled => mesh.knock_back(from, drift, &filter),
        Pose::Dashing => mesh.step(from, drift, &filter),
        Pose::Free | Pose::WindingUp | Pose::Channelling | Pose::Recovering => {
            let Some(stride) = walk(view, turn, hero, intent) else { return };
            mesh.step(from, stride, &filter)
        }
    };
    view.bodies[hero].at = place.position;
}

/// Turns a free hero with the stick, and gives his stride if he takes one.
fn walk(view: &mut ViewMut, turn: &Turn, hero: Entity, intent: &Intent) -> Option<Vec2> {
    let stick = intent.stick.vector();
    if stick == Vec2::ZERO || view.conditions[hero].marks(turn.codex, turn.now).stop_walking() {
        return None;
    }
    let mut stride_m = turn.codex.stat_in(&view.read(), hero, Stat::Speed) * turn.dt;
    let Actor { facing, slot, .. } = &mut view.actors[hero];
    match turn.codex.ability(view.units[hero].kind, *slot) {
        Some(ability) => stride_m = stride_m * i32::from(ability.walk_percent) / 100,
        None => {
            let most = Angle::from_degrees(TURN_RATE * turn.dt * 360);
            *facing = facing.turn_towards(stick.angle(), most);
        }
    }
    Some(stick * stride_m)
}

pub(super) fn restore_mana(view: &mut ViewMut, turn: &Turn, hero: Entity, amount: u16) {
    let full = turn.amount(&view.read(), hero, Stat::Mana);
    let mana = &mut view.casters[hero].mana;
    *mana = mana.saturating_add(amount).min(full);
}

pub(super) fn teleport(view: &mut ViewMut, turn: &Turn, hero: Entity, at: Vec2) {
    let barriers = Barriers::at(&view.read(), turn.now);
    let at = turn.terrain.mesh().place(at, &barriers.filter()).position;
    view.bodies[hero].at = at;
    if let Some(past) = view.pasts.get_mut(hero) {
        past.trail = Trail::new(at);
        // Or those who saw him leave would be told where he went.
        view.sights[hero] = Sight::default();
    }
}

pub(super) fn revive(view: &mut ViewMut, turn: &Turn, hero: Entity, at: Vec2, facing: Angle) {
    view.actors[hero] = Actor { facing, ..Actor::default() };
    view.conditions[hero] = Condition::default();
    view.casters[hero].patience = Timer::OFF;
    restore_mana(view, turn, hero, u16::MAX);
    if turn.is_authority {
        view.pasts[hero] = Past::new(at);
        upkeep::show_hero(view, turn, hero);
        view.units[hero].health = view.vitals[hero].full_health;
    }
    teleport(view, turn, hero, at);
}
