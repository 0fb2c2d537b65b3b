//! Where a tap on a button should aim. It reads only what the hero's team sees.

use midlane::{
    math::{Fx, fx},
    world::Entity,
};

use crate::{Aim, Cast, Journey, Kind, Realm, tuning::Tuning};

/// An enemy this far out of reach still turns a swing towards it.
const NEARLY_M: Fx = fx!(2);

impl Journey {
    /// Whom `hero` should attack, and which way: of those in reach a hero before a structure before
    /// a minion, and the weakest first; or else the nearest that is almost in reach.
    pub fn aim_attack(&self, realm: &Realm, hero: Entity) -> Option<(Entity, Aim)> {
        let at = realm.bodies.get(hero)?.at;
        let prey = prey(realm, self.tuning(), hero, self.tuning().attack.range_m + NEARLY_M);
        let (target, _) = prey.min_by_key(|&(unit, gap_m)| {
            let unit = realm.units[unit];
            let short_m = (gap_m - self.tuning().attack.range_m).max(Fx::ZERO);
            (short_m, unit.kind != Kind::Hero, unit.kind.is_minion(), unit.health)
        })?;
        Some((target, (realm.bodies[target].at - at).into()))
    }

    /// Which way `hero` should cast: at the nearest hero in range, or else minion.
    pub fn aim_cast(&self, realm: &Realm, hero: Entity, cast: Cast) -> Option<Aim> {
        let (tuning, arena) = (self.tuning(), self.arena(realm.seats()));
        let at = realm.bodies.get(hero)?.at;
        let range_m = match cast {
            Cast::None => return None,
            Cast::Dash => tuning.dash.range_m,
            Cast::Hook => tuning.hook.range_m,
        };
        let open = prey(realm, tuning, hero, range_m).filter(|&(unit, _)| {
            !realm.units[unit].kind.is_structure() && arena.is_clear(at, realm.bodies[unit].at)
        });
        let (target, _) =
            open.min_by_key(|&(unit, gap_m)| (!realm.heroes.contains(unit), gap_m))?;
        Some((realm.bodies[target].at - at).into())
    }
}

/// The prey of `hero` whose edge is within `range_m`, with the distance to that edge.
fn prey<'a>(
    realm: &'a Realm,
    tuning: &'a Tuning,
    hero: Entity,
    range_m: Fx,
) -> impl Iterator<Item = (Entity, Fx)> + 'a {
    let (team, at) = (realm.team(hero), realm.bodies[hero].at);
    realm.units.iter().filter_map(move |(entity, unit)| {
        let (there, radius_m) = (realm.bodies.get(entity)?.at, tuning.radius_m(unit.kind));
        let is_near = at.within(there, range_m + radius_m) && realm.is_prey_of(team, entity);
        is_near.then(|| (entity, at.distance(there) - radius_m))
    })
}
