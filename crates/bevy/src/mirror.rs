//! A Bevy entity for each entity of the picture.

use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use midlane_world::{Entities, Entity as Original, Game, Owner, Seat, World as _};

use crate::Picture;
use crate::play::Visit;

/// Stands in Bevy for an entity of the game.
///
/// It is spawned when that entity enters the [`Picture`], and despawned, with its children, when the
/// entity dies or is hidden by fog, or the match is left. A mirror never passes to another entity.
/// Give it a mesh in an observer of `Add<Mirror>`, which finds the entity in the picture.
///
/// Its `Transform` is set each frame, and changing it moves nothing in the game. Animate a child.
#[derive(Component, Debug)]
#[component(immutable)]
pub struct Mirror(Original);

impl Mirror {
    /// The game's entity, by which to read its components in the [`Picture`].
    pub fn entity(&self) -> Original {
        self.0
    }
}

/// Marks the [`Mirror`]s of what the player's seat owns: its [`Avatar`], and all that it spawns.
#[derive(Component, Debug)]
#[component(immutable)]
#[non_exhaustive]
pub struct Own;

/// Marks the [`Mirror`] of each seat's first entity. The player's is also [`Own`].
#[derive(Component, Debug)]
#[component(immutable)]
pub struct Avatar(Seat);

impl Avatar {
    /// Whose it is.
    pub fn seat(&self) -> Seat {
        self.0
    }
}

/// Finds the [`Mirror`] of an entity of the game, such as the target that a component names.
#[derive(Resource, Debug, Default)]
pub struct Mirrors {
    visit: Option<Visit>,
    by_slot: Vec<Option<(Original, Entity)>>,
}

impl Mirrors {
    /// The Bevy entity that stands for `entity`, if one does.
    pub fn get(&self, entity: Original) -> Option<Entity> {
        let (original, mirror) = (*self.by_slot.get(entity.slot())?)?;
        (original == entity).then_some(mirror)
    }
}

type Place<W> = dyn Fn(&W, Original) -> Option<Transform> + Send + Sync;

#[derive(Resource)]
pub(crate) struct Placer<G: Game>(pub(crate) Arc<Place<G::World>>);

/// Leaves exactly one mirror for each entity that has a place, even if the app has despawned one.
pub(crate) fn reflect<G: Game>(
    picture: Option<Res<Picture<G>>>,
    placer: Res<Placer<G>>,
    mut mirrors: ResMut<Mirrors>,
    mut transforms: Query<&mut Transform, (With<Mirror>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let visit = picture.as_ref().map(|picture| picture.visit);
    if mirrors.visit != visit {
        mirrors.visit = visit;
        for (_, mirror) in mirrors.by_slot.drain(..).flatten() {
            despawn(&mut commands, mirror);
        }
    }
    let Some(picture) = picture else { return };
    let entities = picture.entities();
    mirrors.by_slot.resize(entities.slots().len(), None);

    for (slot, pair) in mirrors.by_slot.iter_mut().enumerate() {
        let placed = entities.at(slot).and_then(|it| Some((it, (placer.0)(&picture, it)?)));
        if let (Some((original, mirror)), Some((entity, place))) = (*pair, placed)
            && original == entity
            && let Ok(mut transform) = transforms.get_mut(mirror)
        {
            transform.set_if_neq(place);
            continue;
        }
        if let Some((_, mirror)) = *pair {
            despawn(&mut commands, mirror);
        }
        *pair = placed.map(|(entity, place)| {
            (entity, spawn(commands.spawn(place), entity, entities, picture.visit.seat))
        });
    }
}

/// [`Mirror`] goes on last, so that its observers find the rest.
fn spawn(
    mut mirror: EntityCommands,
    entity: Original,
    entities: &Entities,
    player: Option<Seat>,
) -> Entity {
    if let Owner::Seat(seat) = entities.owner(entity) {
        mirror.insert_if(Avatar(seat), || entities.avatar(seat) == entity);
        mirror.insert_if(Own, || player == Some(seat));
    }
    mirror.insert(Mirror(entity)).id()
}

/// The app may have despawned it first, or made it the child of another.
fn despawn(commands: &mut Commands, mirror: Entity) {
    commands.entity(mirror).try_despawn();
}
