//! Journey's replicated fields as Bevy components, at the same precision and with the same audiences.
//!
//! bevy_replicon sends a changed component whole, so fields that change apart are components apart.
//! It is spared what only prediction needs (the own hero's exact position and its course) and events.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_replicon::prelude::*;
use journey_rules::{Journey, Realm};
use midlane::world::{self, Game, Owner, Team, Tick, Timer};
use serde::{Deserialize, Serialize};

macro_rules! components {
    ($($name:ident($ty:ty),)*) => {
        $(#[derive(Component, PartialEq, Serialize, Deserialize)]
        pub(crate) struct $name($ty);)*

        pub(crate) fn replicate(app: &mut App) {
            $(app.replicate::<$name>();)*
        }
    };
}

components! {
    Position([i16; 2]),
    Health(u16),
    Kind((u8, bool)),
    Facing(u8),
    Pose(u8),
    Career([u8; 3]),
    HookAim(u8),
    Score([u16; 2]),
    Experience(u16),
    Cooldowns([u32; 3]),
    Statuses([u32; 2]),
}

/// On a client's entity.
#[derive(Component)]
#[component(immutable)]
pub(crate) struct Viewer {
    pub(crate) seat: u8,
}

#[derive(Component, PartialEq)]
#[component(immutable)]
pub(crate) struct SeenBy([bool; 2]);

impl VisibilityFilter for SeenBy {
    type ClientComponent = Viewer;
    type Scope = Entity;

    fn is_visible(&self, _: Entity, viewer: Option<&Viewer>) -> bool {
        viewer.is_some_and(|viewer| self.0[usize::from(viewer.seat % 2)])
    }
}

#[derive(Component)]
#[component(immutable)]
pub(crate) struct OwnedBy(Owner);

impl VisibilityFilter for OwnedBy {
    type ClientComponent = Viewer;
    type Scope = (Experience, Cooldowns, Statuses);

    fn is_visible(&self, _: Entity, viewer: Option<&Viewer>) -> bool {
        viewer.is_some_and(|viewer| self.0 == Owner::Seat(world::Seat(viewer.seat)))
    }
}

/// Keeps a Bevy world equal to a realm, touching only what has changed.
pub(crate) struct Mirror {
    by_slot: Vec<Option<(world::Entity, Entity)>>,
    score: Entity,
}

impl Mirror {
    pub(crate) fn new(bevy: &mut World) -> Self {
        Self { by_slot: Vec::new(), score: bevy.spawn((Replicated, SeenBy([true; 2]))).id() }
    }

    pub(crate) fn follow(&mut self, bevy: &mut World, journey: &Journey, realm: &Realm) {
        set(&mut bevy.entity_mut(self.score), Score(realm.score.kills));
        self.by_slot.resize(realm.entities.slots().len(), None);
        for (slot, pair) in self.by_slot.iter_mut().enumerate() {
            let alive = realm.entities.at(slot);
            if let Some((_, gone)) = pair.take_if(|(mirrored, _)| Some(*mirrored) != alive) {
                bevy.despawn(gone);
            }
            let Some(entity) = alive else { continue };
            let spawn =
                || (entity, bevy.spawn((Replicated, OwnedBy(realm.entities.owner(entity)))).id());
            let (_, twin) = *pair.get_or_insert_with(spawn);
            let mut twin = bevy.entity_mut(twin);
            let sees = |team| {
                realm.entities.team(entity) == Some(team) || journey.sees(realm, team, entity)
            };
            let seen_by = SeenBy([Team(0), Team(1)].map(sees));
            if twin.get() != Some(&seen_by) {
                twin.insert(seen_by);
            }
            copy(realm, entity, &mut twin);
        }
    }
}

fn copy(realm: &Realm, entity: world::Entity, twin: &mut EntityWorldMut) {
    let at = realm.bodies[entity].at;
    set(twin, Position([at.x, at.y].map(|metres| (metres.raw() >> 12) as i16)));
    if let Some(unit) = realm.units.get(entity) {
        set(twin, Health(unit.health >> 2));
        set(twin, Kind((unit.kind as u8, unit.shielded)));
    }
    if let Some(hook) = realm.hooks.get(entity) {
        set(twin, HookAim((hook.aim.angle().raw() >> 8) as u8));
    }
    if let Some(hero) = realm.heroes.get(entity) {
        let end = |timer: Timer| timer.ticks_left(Tick(0));
        let (career, cooldowns, status) =
            (realm.careers[entity], realm.cooldowns[entity], realm.statuses[entity]);
        set(twin, Facing((hero.facing.raw() >> 10) as u8));
        set(twin, Pose(hero.pose as u8));
        set(twin, Career([career.level, career.kills, career.deaths]));
        set(twin, Experience(career.experience));
        set(twin, Cooldowns([cooldowns.attack, cooldowns.dash, cooldowns.hook].map(end)));
        set(twin, Statuses([status.stun, status.respawn].map(end)));
    }
}

fn set<C: Component<Mutability = Mutable> + PartialEq>(entity: &mut EntityWorldMut, value: C) {
    match entity.get_mut::<C>() {
        Some(mut old) => _ = old.set_if_neq(value),
        None => _ = entity.insert(value),
    }
}
