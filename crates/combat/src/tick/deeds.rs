//! Runs handlers, and does what they ask.

use core::mem;

use midlane_math::{Rng, Vec2};
use midlane_nav::Search;
use midlane_world::{Entity, Tick, Timer};

use super::{Scratch, blows, things, turn::Turn};
use crate::{
    Barriers, CombatWorld, Event, Pose,
    effect::{Deed, Effect},
    script::{Handler, Occasion, Other},
    state::{Course, Struck, View},
};

/// The purpose of a script's rolls, apart from any that a game is likely to use.
const ROLL: u32 = 0xC0BA_0001;

/// Runs a predicted handler of `hero` and does what it asks at once. False if it failed.
pub(super) fn run_own(
    world: &mut dyn CombatWorld,
    turn: &Turn,
    scratch: &mut Scratch,
    barriers: &Barriers,
    handler: &Handler,
    hero: Entity,
    point: Vec2,
) -> bool {
    let view = world.view();
    let (origin, rng) = (view.bodies[hero].at, turn.step.rng(hero, ROLL));
    let occasion = Occasion { hero, other: Other::Point(point), origin, rng };
    let Some(deeds) = scratch.runner.run(handler, turn.codex, &view, occasion) else {
        return false;
    };
    for deed in deeds {
        perform(world, turn, scratch, barriers, hero, deed, turn.now);
    }
    true
}

/// Runs a `_hit` handler for `source`, a hero or a thing of his, and queues what it asks. True if it
/// asks to end that thing.
pub(super) fn run_hit(
    view: &View,
    turn: &Turn,
    scratch: &mut Scratch,
    handler: Option<&Handler>,
    source: Entity,
    target: Entity,
    origin: Vec2,
) -> bool {
    let Some(handler) = handler else { return false };
    let hero = view.master(source);
    // Seeded with the target too, so that each victim of one blow has a roll of its own.
    let secret = turn.step.secret_rng(source, ROLL).map_or(0, |mut rng| rng.next_u64());
    let rng = Rng::new(secret, turn.now.0, target.to_bits(), ROLL);
    let occasion = Occasion { hero, other: Other::Unit(target), origin, rng };
    let mut is_finished = false;
    for deed in scratch.runner.run(handler, turn.codex, view, occasion).into_iter().flatten() {
        match deed {
            Deed::Affect(unit, effect) => scratch.blows.push(turn, hero, unit, effect),
            Deed::Finish => is_finished = true,
            own => scratch.afterwards.push((hero, own)),
        }
    }
    is_finished
}

/// Does what `_hit` handlers asked of heroes who still stand, and removes the things that ended.
pub(super) fn perform_deferred(world: &mut dyn CombatWorld, turn: &Turn, scratch: &mut Scratch) {
    let mut afterwards = mem::take(&mut scratch.afterwards);
    for (doer, deed) in afterwards.drain(..) {
        if matches!(deed, Deed::Finish) {
            world.destroy(doer);
        } else if world.is_standing(doer) {
            let barriers = world.barriers(turn.now);
            perform(world, turn, scratch, &barriers, doer, deed, turn.now + 1);
        }
    }
    scratch.afterwards = afterwards;
}

/// What takes time starts on the tick `first`.
fn perform(
    world: &mut dyn CombatWorld,
    turn: &Turn,
    scratch: &mut Scratch,
    barriers: &Barriers,
    hero: Entity,
    deed: Deed,
    first: Tick,
) {
    let view = &mut world.view_mut();
    let at = view.bodies[hero].at;
    let is_held = !view.read().is_standing(hero)
        || view.conditions[hero].marks(turn.codex, first).stop_walking();
    match deed {
        // His own statuses are part of what a hero's player predicts.
        Deed::Affect(unit, effect @ (Effect::Status { .. } | Effect::Cleanse)) if unit == hero => {
            blows::alter(view, turn, hero, hero, effect, first);
        }
        Deed::Affect(unit, effect) if turn.is_authority => {
            scratch.blows.push(turn, hero, unit, effect);
        }
        Deed::Create { kind, at, turned, carrier } => {
            let heading = (view.actors[hero].facing + turned).into();
            let order = things::Order { kind, at, heading, carrier };
            things::create(world, turn, barriers, hero, order, first);
        }
        Deed::Dash { to, ms } if !is_held => {
            view.actors[hero].pose = Pose::Dashing;
            view.conditions[hero].course =
                Course::new(Pose::Dashing, to - at, first, turn.ticks(ms));
            if let Some(struck) = view.struck.get_mut(hero) {
                *struck = Struck::default();
            }
        }
        Deed::Blink(to) if !is_held => {
            let mesh = turn.terrain.mesh();
            let search = scratch.search.get_or_insert_with(|| Search::new(mesh));
            view.bodies[hero].at = mesh.blink(at.into(), to, &barriers.filter(), search).position;
            turn.step.emit(hero, Event::Blinked);
        }
        Deed::Remember(index, value) => view.casters[hero].memory[index] = value,
        Deed::Refresh(slot) => view.casters[hero].set_cooldown(slot, Timer::OFF),
        Deed::Affect(..) | Deed::Dash { .. } | Deed::Blink(_) | Deed::Finish => {}
    }
}
