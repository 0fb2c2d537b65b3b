//! How minions and monsters walk.
//!
//! They decide once a *stride* of a few ticks, and glide in between. The crowd would otherwise be
//! most of the cost of a tick.

use midlane::{
    combat::{Combat, CombatWorld, Kind, Mark},
    math::Vec2,
    nav::{Agent, Crowd, Filter, Place, Walker},
    world::{Cursor, Entity, Owner, State, Tick, World, join},
};

use crate::{Realm, fighter::Fighter, minion, monster, turn::Turn};

/// The longest that a stride may be, unless one tick is longer.
const STRIDE_MS: u64 = 132;

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Marcher {
    /// Where this stride ends.
    place: Place,
    walker: Walker,
    /// How far its body moves on each tick of the stride.
    glide: Vec2,
}

/// One stride.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) number: u64,
    pub(crate) ms: u32,
}

/// Spawns a creature on the ground nearest to `at`, unless its owner's slots are all in use.
pub(crate) fn spawn(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    owner: Owner,
    kind: Kind,
    at: Vec2,
) -> Option<Entity> {
    let place = turn.arena.mesh().place(at, &Filter::new());
    let entity = combat.spawn_unit(realm, owner, kind, place.position).ok()?;
    realm.insert(entity, Marcher { place, ..Marcher::zeroed() }).ok()?;
    realm.insert(entity, Fighter::default()).ok().and(Some(entity))
}

/// Working memory.
pub(crate) struct March {
    crowd: Crowd<Entity>,
}

impl March {
    pub(crate) fn new(turn: &Turn, slots: usize) -> Self {
        Self { crowd: Crowd::new(turn.arena.mesh(), slots) }
    }

    pub(crate) fn advance(&mut self, realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
        let ticks = (STRIDE_MS / turn.tick_ms).max(1);
        let elapsed = turn.step.elapsed_ms() / turn.tick_ms;
        if elapsed.is_multiple_of(ticks) {
            let stride = Stride { number: elapsed / ticks, ms: (ticks * turn.tick_ms) as u32 };
            self.plan(realm, turn, combat, stride, ticks as i32);
        }
        for (_, body, marcher, unit) in join((&mut realm.bodies, &mut realm.marchers, &realm.units))
        {
            if unit.marks.has(Mark::Displaced) {
                // The kit moves it, and it walks on from wherever it lands.
                (marcher.place, marcher.glide) = (body.at.into(), Vec2::ZERO);
            } else {
                body.at += marcher.glide;
            }
        }
    }

    fn plan(
        &mut self,
        realm: &mut Realm,
        turn: &Turn,
        combat: &mut Combat,
        stride: Stride,
        ticks: i32,
    ) {
        let mut marchers = Cursor::new();
        while let Some(entity) = marchers.next(&realm.marchers) {
            let goal = if realm.minions.contains(entity) {
                minion::decide(realm, turn, combat, entity, stride)
            } else {
                monster::decide(realm, turn, combat, entity, stride)
            };
            let Marcher { place, walker, .. } = realm.marchers[entity];
            let agent = Agent::new(place, turn.codex[realm.units[entity].kind].radius_m);
            let length_m = || turn.codex.pace(realm, entity) * turn.step.dt() * ticks;
            self.crowd.add(
                entity,
                goal.map_or(agent, |goal| agent.towards(goal, length_m())),
                walker,
            );
        }
        let barriers = realm.barriers(turn.now);
        for moved in
            self.crowd.advance(turn.arena.mesh(), &barriers.filter(), Tick(stride.number as u32))
        {
            let glide = (moved.place.position - realm.bodies[moved.key].at) / ticks;
            realm.marchers[moved.key] = Marcher { place: moved.place, walker: moved.walker, glide };
        }
    }
}
