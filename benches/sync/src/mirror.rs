//! Journey's replicated fields as Bevy components, at the same precision and with the same audiences.
//!
//! bevy_replicon sends a changed component whole, so fields that change apart are components apart.
//! It is spared what only prediction needs (the own hero's exact position, his course and his casts,
//! raised walls and carriers), last hits, and events.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_replicon::prelude::*;
use journey_rules::Journey;
use midlane::combat::{self, Mark, Slot};
use midlane::world::{self, Game, Owner, Seat, Simulation, Team, Tick, Timer};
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
    Kind(u8),
    Marks(u16),
    Facing(u8),
    Pose([u8; 2]),
    Vitals((u16, u8)),
    Shield(u16),
    Heading(u8),
    Items([u8; 6]),
    Returns([u32; 2]),
    Score([u16; 2]),
    Line([u8; 4]),
    Purse([u16; 2]),
    Mana(u16),
    Cooldowns([u32; 5]),
    Statuses(Vec<(u8, u32)>),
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
    type Scope = (Purse, Mana, Cooldowns, Statuses);

    fn is_visible(&self, _: Entity, viewer: Option<&Viewer>) -> bool {
        viewer.is_some_and(|viewer| self.0 == Owner::Seat(Seat(viewer.seat)))
    }
}

/// Keeps a Bevy world equal to a realm, touching only what has changed.
pub(crate) struct Mirror {
    by_slot: Vec<Option<(world::Entity, Entity)>>,
    score: Entity,
    lines: Vec<Entity>,
}

impl Mirror {
    pub(crate) fn new(bevy: &mut World) -> Self {
        Self { by_slot: Vec::new(), score: public(bevy), lines: Vec::new() }
    }

    pub(crate) fn follow(&mut self, bevy: &mut World, simulation: &Simulation<Journey>) {
        let (journey, realm) = (simulation.game(), simulation.world());
        set(&mut bevy.entity_mut(self.score), Score(realm.score.kills));
        self.lines.resize_with(realm.seats().into(), || public(bevy));
        for (seat, &twin) in (0..).map(Seat).zip(&self.lines) {
            let line = realm.line(seat);
            set(
                &mut bevy.entity_mut(twin),
                Line([line.level, line.kills, line.deaths, line.assists]),
            );
        }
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
            copy(simulation, entity, &mut twin);
        }
    }
}

/// An entity that everyone sees.
fn public(bevy: &mut World) -> Entity {
    bevy.spawn((Replicated, SeenBy([true; 2]))).id()
}

fn copy(simulation: &Simulation<Journey>, entity: world::Entity, twin: &mut EntityWorldMut) {
    let (codex, realm) = (simulation.game().codex(), simulation.world());
    let number = |kind: combat::Kind| {
        Kind(codex.kinds().position(|it| it.name == codex[kind].name).unwrap_or(0) as u8)
    };
    let at = realm.bodies[entity].at;
    set(twin, Position([at.x, at.y].map(|metres| (metres.raw() >> 12) as i16)));
    if let Some(unit) = realm.units.get(entity) {
        use Mark::*;
        let marks = [
            Slowed, Stunned, Shielded, Burning, Displaced, Rooted, Silenced, Frozen, Stealthed,
            Immune, Guarded,
        ];
        set(twin, Health(unit.health >> 2));
        set(
            twin,
            Marks(marks.map(|mark| u16::from(unit.marks.has(mark)) << mark as u16).iter().sum()),
        );
        set(twin, number(unit.kind));
    }
    if let Some(thing) = realm.things.get(entity) {
        set(twin, number(thing.kind));
        set(twin, Heading((thing.heading.angle().raw() >> 8) as u8));
    }
    if realm.actors.contains(entity) {
        copy_hero(simulation, entity, twin);
    }
}

fn copy_hero(simulation: &Simulation<Journey>, hero: world::Entity, twin: &mut EntityWorldMut) {
    let (journey, realm, now) = (simulation.game(), simulation.world(), simulation.tick());
    let (actor, vitals, career) = (realm.actors[hero], realm.vitals[hero], realm.careers[hero]);
    let end = |timer: Timer| timer.ticks_left(Tick(0));
    let number =
        |item| journey.shop().items().position(|(it, _)| it == item).map_or(0, |it| it as u8 + 1);
    set(twin, Facing((actor.facing.raw() >> 10) as u8));
    set(twin, Pose([actor.pose as u8, actor.slot as u8]));
    set(twin, Vitals((vitals.full_health, vitals.level)));
    set(twin, Shield(vitals.shield >> 4));
    set(twin, Items(career.items.map(number)));
    set(twin, Returns([realm.returns[hero].respawn, realm.returns[hero].recall].map(end)));
    set(twin, Purse([career.gold, career.experience]));
    set(twin, Mana(realm.casters[hero].mana));
    let statuses = realm.conditions[hero].statuses().iter();
    set(twin, Statuses(statuses.map(|status| (status.stacks, end(status.ends))).collect()));

    // Like a `Timer`, each holds the tick at which it ends, and does not change when it does.
    let (tick_ms, mut ends) =
        (simulation.setup().tick_ms(), twin.get::<Cooldowns>().map_or([0; 5], |it| it.0));
    for (slot, end) in [Slot::Attack].into_iter().chain(Slot::ABILITIES).zip(&mut ends) {
        let wait_ms = journey.codex().readiness(realm, hero, slot, now, tick_ms).wait_ms;
        if wait_ms > 0 {
            *end = now.0 + wait_ms / tick_ms;
        }
    }
    set(twin, Cooldowns(ends));
}

fn set<C: Component<Mutability = Mutable> + PartialEq>(entity: &mut EntityWorldMut, value: C) {
    match entity.get_mut::<C>() {
        Some(mut old) => _ = old.set_if_neq(value),
        None => _ = entity.insert(value),
    }
}
