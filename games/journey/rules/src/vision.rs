//! What each team sees, which is all that its players are sent.

use midlane::{
    math::{Circle, Fx, Vec2, fx},
    world::{Entity, State},
};

use crate::{
    Realm,
    index::{Group, Groups, Index},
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

/// Working memory.
pub(crate) struct Vision {
    eyes: Vec<(Circle, Groups)>,
    seen: Vec<Entity>,
}

impl Vision {
    pub(crate) fn new(slots: usize) -> Self {
        Self { eyes: Vec::with_capacity(slots), seen: Vec::with_capacity(slots) }
    }

    pub(crate) fn update(&mut self, realm: &mut Realm, turn: &Turn, index: &mut Index) {
        if !turn.every(INTERVAL_MS) {
            return;
        }
        let Self { eyes, seen } = self;
        let viewers = realm.units.iter().filter(|&(viewer, _)| realm.is_standing(viewer));
        eyes.clear();
        eyes.extend(viewers.map(|(viewer, unit)| {
            let enemy = enemy_of(realm.team(viewer));
            let sight = Circle::new(realm.bodies[viewer].at, turn.tuning.sight_m(unit.kind));
            (sight, Group::Heroes.of(enemy) | Group::Minions.of(enemy) | Group::Inert.of(enemy))
        }));
        seen.clear();
        seen.extend(index.seen_by(eyes, |eye, entity| is_in_view(realm, turn, eye, entity)));

        realm.sights.iter_mut().for_each(|(_, sight)| *sight = Sight::HIDDEN);
        seen.iter().for_each(|&entity| realm.sights[entity].is_hidden = false);
    }
}

/// Walls hide anything. Brush hides a hero from those outside it, until he gives himself away.
fn is_in_view(realm: &Realm, turn: &Turn, eye: Vec2, entity: Entity) -> bool {
    let at = realm.bodies[entity].at;
    let lies_low = realm.duelists.get(entity).is_some_and(|it| !it.revealed.is_running(turn.now));
    let is_concealed = lies_low
        && !eye.within(at, TOUCH_M)
        && turn.arena.map().brush.iter().any(|brush| brush.contains(at) && !brush.contains(eye));
    !is_concealed && turn.arena.is_clear(eye, at)
}
