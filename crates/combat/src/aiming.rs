//! From a target to an intent, for a tap on a button and for bots. It reads only what the hero's
//! team sees.

use midlane_math::{Fx, Vec2, fx};
use midlane_world::Entity;

use crate::{
    Ability, Aiming, Class, Codex, CombatWorld, Hint, Intent, Shape, Slot, Terrain, state::View,
};

/// An enemy this far out of reach still turns an attack towards it.
const NEARLY_M: Fx = fx!(2);

impl Codex {
    /// The intent that uses `slot` of `hero` on `point`. Its stick is at rest.
    pub fn aim_towards(
        &self,
        world: &impl CombatWorld,
        hero: Entity,
        slot: Slot,
        point: Vec2,
    ) -> Intent {
        self.intent(&world.view(), hero, slot, point).unwrap_or_default()
    }

    /// The intent that uses `slot` of `hero` on `target`. Its stick is at rest.
    pub fn aim_at(
        &self,
        world: &impl CombatWorld,
        hero: Entity,
        slot: Slot,
        target: Entity,
    ) -> Intent {
        self.intent_at(&world.view(), hero, slot, target).unwrap_or_default()
    }

    /// What a tap on the button of `slot` does; none if there is nothing to aim it at.
    ///
    /// The attack takes, of those in reach, a hero before a structure before a creature, and the
    /// weakest first. An ability for an ally takes the one who is hurt most. An escape goes the way
    /// that the hero faces. Any other takes the nearest enemy hero, or else creature.
    pub fn auto_aim(
        &self,
        world: &impl CombatWorld,
        terrain: &Terrain,
        hero: Entity,
        slot: Slot,
    ) -> Option<Intent> {
        let view = &world.view();
        let ability = self.ability_of(view, hero, slot)?;
        let target = match ability.aim {
            _ if slot == Slot::Attack => self.weakest_prey(view, hero, ability)?,
            Aiming::Ally => self.neediest_ally(view, hero, ability)?,
            _ if ability.aim == Aiming::None
                || matches!(ability.hint, Hint::Escape | Hint::Scout) =>
            {
                let ahead =
                    view.actors.get(hero)?.facing.direction() * ability.range_m.max(Fx::ONE);
                return self.intent(view, hero, slot, view.bodies.get(hero)?.at + ahead);
            }
            _ => self.nearest_prey(view, terrain, hero, ability)?,
        };
        self.intent_at(view, hero, slot, target)
    }

    fn intent(&self, view: &View, hero: Entity, slot: Slot, point: Vec2) -> Option<Intent> {
        let (ability, way) =
            (self.ability_of(view, hero, slot)?, point - view.bodies.get(hero)?.at);
        let aim = if way == Vec2::ZERO { view.actors.get(hero)?.facing.into() } else { way.into() };
        if slot == Slot::Attack {
            return Some(Intent { attack: true, attack_aim: aim, ..Intent::default() });
        }
        let cast_reach = match ability.aim {
            Aiming::Point => ((way.length() / ability.range_m).min(Fx::ONE) * 255).round_to_int(),
            _ => 0,
        };
        Some(Intent {
            cast: slot,
            cast_aim: aim,
            cast_reach: cast_reach as u8,
            ..Intent::default()
        })
    }

    fn intent_at(&self, view: &View, hero: Entity, slot: Slot, target: Entity) -> Option<Intent> {
        let intent = self.intent(view, hero, slot, view.bodies.get(target)?.at)?;
        let is_named = slot == Slot::Attack || self.ability_of(view, hero, slot)?.aim.is_at_unit();
        Some(if is_named { Intent { target, ..intent } } else { intent })
    }

    fn weakest_prey(&self, view: &View, hero: Entity, attack: &Ability) -> Option<Entity> {
        let prey = self.near(view, hero, attack.range_m + NEARLY_M);
        let prey = prey.filter(|&(unit, ..)| view.is_prey_of(view.entities.team(hero), unit));
        let best = prey.min_by_key(|&(unit, class, gap_m)| {
            let short_m = (gap_m - attack.range_m).max(Fx::ZERO);
            (short_m, class != Class::Hero, class != Class::Structure, view.units[unit].health)
        });
        Some(best?.0)
    }

    fn nearest_prey(
        &self,
        view: &View,
        terrain: &Terrain,
        hero: Entity,
        ability: &Ability,
    ) -> Option<Entity> {
        let spread_m = if ability.shape == Shape::Circle { ability.radius_m } else { Fx::ZERO };
        let open = self.near(view, hero, ability.range_m + spread_m).filter(|&(unit, class, _)| {
            class != Class::Structure
                && view.is_prey_of(view.entities.team(hero), unit)
                && terrain.is_clear(view.bodies[hero].at, view.bodies[unit].at, view.gates)
        });
        Some(open.min_by_key(|&(_, class, gap_m)| (class != Class::Hero, gap_m))?.0)
    }

    fn neediest_ally(&self, view: &View, hero: Entity, ability: &Ability) -> Option<Entity> {
        let allies = self.near(view, hero, ability.range_m).filter(|&(unit, class, _)| {
            class == Class::Hero && view.entities.team(unit) == view.entities.team(hero)
        });
        let neediest = allies.min_by_key(|&(ally, _, gap_m)| {
            let full = u32::from(self.full_health_in(view, ally)).max(1);
            (u32::from(view.units[ally].health) * 100 / full, gap_m)
        });
        Some(neediest?.0)
    }

    /// The standing units whose edge is within `range_m` of `hero`, with the distance to that edge.
    fn near<'a>(
        &'a self,
        view: &'a View,
        hero: Entity,
        range_m: Fx,
    ) -> impl Iterator<Item = (Entity, Class, Fx)> + 'a {
        let centre = view.bodies.get(hero).map(|body| body.at);
        view.units.iter().filter_map(move |(entity, unit)| {
            let (centre, at, kind) = (centre?, view.bodies.get(entity)?.at, &self[unit.kind]);
            let is_near = centre.within(at, range_m + kind.radius_m) && view.is_standing(entity);
            is_near.then(|| (entity, kind.class, centre.distance(at) - kind.radius_m))
        })
    }
}
