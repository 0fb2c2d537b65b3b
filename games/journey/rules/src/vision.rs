//! What each team sees, which is all that its players are sent.

use midlane::{
    math::{Circle, Fx, fx},
    world::{Entity, State},
};

use crate::{
    Kind, Realm,
    index::{Group, Index},
    realm::enemy_of,
    turn::Turn,
};

const INTERVAL_MS: u32 = 100;
/// Brush hides no one from an enemy who is this near.
const TOUCH_M: Fx = fx!(2);

/// Whether the other team sees an entity. Structures, which it always sees, have none.
#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Sight {
    pub(crate) is_hidden: bool,
}

impl Sight {
    pub(crate) const HIDDEN: Self = Self { is_hidden: true };
}

/// One batch finds what is within any enemy's sight. Only those `candidates` are then tested
/// against walls and brush.
pub(crate) fn update(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    candidates: &mut Vec<Entity>,
) {
    if !turn.every(INTERVAL_MS) {
        return;
    }
    realm.sights.iter_mut().for_each(|(_, sight)| *sight = Sight::HIDDEN);

    let viewers = realm.units.iter().filter(|&(viewer, _)| realm.is_standing(viewer));
    let eyes = viewers.map(|(viewer, _)| {
        let enemy = enemy_of(realm.team(viewer));
        let wanted = Group::Heroes.of(enemy) | Group::Minions.of(enemy) | Group::Inert.of(enemy);
        (sight_of(realm, turn, viewer), wanted)
    });
    candidates.clear();
    candidates.extend(index.reached_by(eyes).filter_map(|(entity, near)| near.then_some(entity)));

    let kinds = [Kind::Soldier, Kind::Archer, Kind::Hero, Kind::Tower, Kind::Base];
    let farthest_m =
        kinds.map(|kind| turn.tuning.sight_m(kind)).into_iter().fold(Fx::ZERO, Fx::max);
    for &entity in &*candidates {
        realm.sights[entity].is_hidden = !is_in_view(realm, turn, index, entity, farthest_m);
    }
}

fn sight_of(realm: &Realm, turn: &Turn, viewer: Entity) -> Circle {
    Circle::new(realm.bodies[viewer].at, turn.tuning.sight_m(realm.units[viewer].kind))
}

fn is_in_view(
    realm: &Realm,
    turn: &Turn,
    index: &mut Index,
    entity: Entity,
    farthest_m: Fx,
) -> bool {
    let at = realm.bodies[entity].at;
    // Brush hides only heroes.
    let can_hide = realm.duelists.get(entity).is_some_and(|it| !it.revealed.is_running(turn.now));
    let mut patches = turn.arena.map().brush.iter();
    let cover = can_hide.then(|| patches.find(|brush| brush.contains(at))).flatten();

    let enemies = Group::units_of(enemy_of(realm.team(entity)));
    index.within(Circle::new(at, farthest_m), enemies).any(|viewer| {
        let sight = sight_of(realm, turn, viewer);
        let eye = sight.centre();
        sight.contains(at)
            && cover.is_none_or(|brush| eye.within(at, TOUCH_M) || brush.contains(eye))
            && turn.arena.is_clear(eye, at)
    })
}
