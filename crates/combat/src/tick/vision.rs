//! What each team sees, which is all that its players are sent.

use midlane_math::{Circle, Eye, Fx, fx};
use midlane_world::{Entity, Team};

use super::{index::Index, turn::Turn};
use crate::{
    Class, Mark,
    state::{Sight, View, ViewMut},
};

const INTERVAL_MS: u32 = 100;
/// Neither brush nor stealth hides a hero from an enemy who is this near.
const TOUCH_M: Fx = fx!(2);

#[derive(Clone, Copy)]
struct Watcher {
    sight: Circle,
    team: Team,
    has_true_sight: bool,
}

#[derive(Default)]
pub(super) struct Vision {
    watchers: Vec<Watcher>,
    seen: Vec<(u32, u32)>,
}

impl Vision {
    pub(super) fn update(&mut self, world: &mut ViewMut, turn: &Turn, index: &mut Index) {
        let Self { watchers, seen } = self;
        let view = &world.read();
        watchers.clear();
        seen.clear();
        watchers.reserve(view.entities.slots().len());
        seen.reserve(view.entities.slots().len());
        let Some(grid) = index.0.as_mut().filter(|_| turn.every(INTERVAL_MS)) else { return };

        watchers.extend(view.units.iter().filter_map(|(entity, unit)| {
            let team = view.entities.team(entity).filter(|_| view.is_standing(entity))?;
            let kind = &turn.codex[unit.kind];
            let sight = Circle::new(view.bodies.get(entity)?.at, kind.sight_m);
            Some(Watcher { sight, team, has_true_sight: kind.has_true_sight })
        }));
        let eyes = watchers.iter().map(|&Watcher { sight, team, .. }| {
            let [heroes, creatures, effects] =
                [Class::Hero, Class::Creature, Class::Effect].map(|class| class.not_of(Some(team)));
            Eye::new(sight, 1 << team.0).seeing((heroes | creatures | effects).0)
        });
        seen.extend(grid.vision_where(eyes, |eye, bits| {
            is_in_view(view, turn, &watchers[eye], Entity::from_bits(bits))
        }));
        for &(bits, teams) in &*seen {
            if let Some(sight) = world.sights.get_mut(Entity::from_bits(bits)) {
                *sight = Sight(teams as u8);
            }
        }
    }
}

/// Walls and closed gates hide anything. Brush hides a hero from those outside it, until he gives
/// himself away. Stealth hides from all but true sight.
fn is_in_view(view: &View, turn: &Turn, watcher: &Watcher, entity: Entity) -> bool {
    let (eye, at) = (watcher.sight.centre(), view.bodies[entity].at);
    let is_stealthed = view.marks(entity).has(Mark::Stealthed) && !watcher.has_true_sight;
    let is_hidden = match view.pasts.get(entity) {
        Some(_) if eye.within(at, TOUCH_M) => false,
        Some(past) if !past.revealed.is_running(turn.now) => {
            is_stealthed || turn.terrain.conceals(at, eye)
        }
        _ => is_stealthed,
    };
    !is_hidden && turn.terrain.is_clear(eye, at, view.gates)
}
