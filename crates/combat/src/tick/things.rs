//! The life of what heroes create. All of it is predicted.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::Obstacle;
use midlane_world::{Cursor, Entity, Tick, Timer};

use super::{Scratch, deeds, spawn, turn::Turn};
use crate::{
    Aim, Barriers, Class, CombatWorld, Kind, KindDef, SLOTS_PER_SEAT, Thing, Wall,
    state::{Part, Sight, Struck, ViewMut},
};

/// What a raised wall is thickened by, since it keeps out the centres of units.
const WALKER_M: Fx = fx!(0.5);

/// A thing to create.
pub(super) struct Order {
    pub(super) kind: Kind,
    pub(super) at: Vec2,
    pub(super) heading: Aim,
    pub(super) carrier: Entity,
}

/// Creates a thing that lasts from `first` on. If its hero has no room for it, the thing of his
/// that would have ended soonest gives way.
pub(super) fn create(
    world: &mut dyn CombatWorld,
    turn: &Turn,
    barriers: &Barriers,
    hero: Entity,
    Order { kind, at, heading, carrier }: Order,
    first: Tick,
) {
    let (def, view) = (&turn.codex[kind], world.view());
    let (owner, sight) = (view.entities.owner(hero), view.sights.get(hero).copied());
    let is_full = view.things_of(hero).count() + 1 >= SLOTS_PER_SEAT.into();
    let soonest = view.things_of(hero).min_by_key(|(_, thing)| thing.ends.ticks_left(first));
    if let Some(oldest) = soonest.filter(|_| is_full).map(|(entity, _)| entity) {
        world.destroy(oldest);
    }

    let ends = Timer::until(first + def.life.total_ticks(turn.tick_ms));
    let at =
        if def.flies() { at } else { turn.terrain.mesh().place(at, &barriers.filter()).position };
    let is_wall = def.length_m > Fx::ZERO;
    let wall = is_wall.then(|| {
        let half = heading.angle().direction().perp() * def.length_m / 2;
        Wall { obstacle: Obstacle::wall(at - half, at + half, def.radius_m + WALKER_M), ends }
    });
    // It is seen by those who see its hero, until the next look.
    let sight = sight.filter(|_| !is_wall).map(|it| if def.is_stealthed { Sight(0) } else { it });
    let parts = [
        Some(Part::Thing(Thing { ends, carrier, kind, heading, ..Thing::default() })),
        (def.class == Class::Summon).then(|| Part::Unit(def.unit())),
        wall.map(Part::Wall),
        sight.map(Part::Sight),
        turn.is_authority.then(|| Part::Struck(Struck::default())),
    ];
    // A game that gives its seats too few slots goes without.
    _ = spawn(world, owner, at, parts.into_iter().flatten());
}

/// How far a thing that is not carried moves on a tick.
pub(super) fn stride(thing: &Thing, def: &KindDef, turn: &Turn) -> Vec2 {
    thing.heading.angle().direction() * (def.speed() * turn.dt)
}

/// Moves every simulated thing, and ends it when its time is up, a wall stops its flight, or the
/// game has despawned its hero.
pub(super) fn advance(
    world: &mut dyn CombatWorld,
    turn: &Turn,
    scratch: &mut Scratch,
    barriers: &Barriers,
) {
    let mut things = Cursor::new();
    while let Some(entity) = things.next(world.view().things) {
        let view = &mut world.view_mut();
        let hero = view.read().master(entity);
        let has_hero = view.actors.contains(hero);
        if !turn.step.simulates(entity) || (has_hero && travel(view, turn, barriers, entity)) {
            continue;
        }
        let (at, handlers) =
            (view.bodies[entity].at, &turn.codex[view.things[entity].kind].handlers);
        world.destroy(entity);
        if let Some(handler) = handlers.end.as_ref().filter(|_| has_hero) {
            deeds::run_own(world, turn, scratch, barriers, handler, hero, at);
        }
    }
    carry(&mut world.view_mut(), turn);
}

/// False if the thing is at its end.
fn travel(view: &mut ViewMut, turn: &Turn, barriers: &Barriers, entity: Entity) -> bool {
    let (thing, at) = (&view.things[entity], &mut view.bodies[entity].at);
    let def = &turn.codex[thing.kind];
    if !thing.ends.is_running(turn.now) {
        return false;
    }
    if def.speed() == Fx::ZERO || !thing.carrier.is_none() {
        return true;
    }
    let (from, stride) = (*at, stride(thing, def, turn));
    if !def.flies() {
        *at = turn.terrain.mesh().step(from.into(), stride, &barriers.filter()).position;
        return true;
    }
    let to = from + stride;
    let is_clear = turn.terrain.is_clear(from, to, view.gates) && !barriers.stop_flight(from, to);
    *at = if is_clear { to } else { from };
    is_clear
}

/// Puts riders where their carriers have come to. One whose carrier is gone stays behind.
fn carry(view: &mut ViewMut, turn: &Turn) {
    let mut things = Cursor::new();
    while let Some(rider) = things.next(view.things) {
        let carrier = view.things[rider].carrier;
        if carrier.is_none() || !turn.step.simulates(rider) {
            continue;
        }
        // A rider may carry another, so follow the chain to what moves by itself.
        let chain = core::iter::successors(Some(carrier), |&below| {
            Some(view.things.get(below)?.carrier).filter(|&next| view.bodies.contains(next))
        });
        match chain.take(SLOTS_PER_SEAT.into()).last().and_then(|it| view.bodies.get(it).copied()) {
            Some(body) => view.bodies[rider] = body,
            None => view.things[rider].carrier = Entity::NONE,
        }
    }
}
