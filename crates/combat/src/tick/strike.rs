//! What attacks, abilities, dashes and things touch. Nothing changes here but the queues, so every
//! blow of a tick is decided on the same world.

use midlane_math::{Capsule, Circle, Fx, Sector, Vec2};
use midlane_world::{Cursor, Entity, Team};

use super::{
    Groups, Scratch,
    cast::{Release, reaches},
    deeds, things,
    turn::Turn,
};
use crate::{
    Ability, Class, Event, KindDef, Mark, Pose, Shape, Slot, Stat,
    codex::{Affects, Hits},
    effect::{Deed, Effect},
    script::Handler,
    state::{View, ViewMut},
    stats::share,
};

/// The purpose of the roll that orders two units which are touched at the same instant.
const LOT: u32 = 0xC0BA_0002;

/// A unit that something touches. They sort from the first touched to the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Touch {
    distance: Fx,
    lot: u32,
    unit: Entity,
}

#[derive(Clone, Copy)]
enum Area {
    Disc(Circle),
    Cone(Sector, Circle),
    Sweep { from: Vec2, to: Vec2, radius_m: Fx },
}

impl Area {
    /// A circle around all of it, and the point from which nothing must be behind a wall.
    fn bounds(self) -> Circle {
        match self {
            Self::Disc(circle) | Self::Cone(_, circle) => circle,
            Self::Sweep { from, to, radius_m } => Circle::new(from, from.distance(to) + radius_m),
        }
    }

    fn touches(self, body: Circle) -> bool {
        match self {
            Self::Disc(circle) => circle.overlaps(body),
            Self::Cone(sector, _) => sector.overlaps(body),
            Self::Sweep { from, to, radius_m } => Capsule::new(from, to, radius_m).overlaps(body),
        }
    }
}

/// What one blow looks for.
struct Probe {
    area: Area,
    groups: Groups,
    /// The hero in whose picture other heroes are taken; none takes them where they are.
    viewer: Entity,
}

pub(super) fn all(view: &mut ViewMut, turn: &Turn, scratch: &mut Scratch) {
    for index in 0..scratch.releases.len() {
        let release @ Release { hero, cast, .. } = scratch.releases[index];
        match turn.codex.ability(view.units[hero].kind, cast.slot) {
            Some(ability) if cast.slot == Slot::Attack => {
                attack(&view.read(), turn, scratch, ability, release);
            }
            Some(ability) => shape(&view.read(), turn, scratch, ability, release),
            None => {}
        }
    }
    let mut cursor = Cursor::new();
    while let Some(hero) = cursor.next(view.actors) {
        if view.actors[hero].pose == Pose::Dashing {
            dash(view, turn, scratch, hero);
        }
    }
    let mut cursor = Cursor::new();
    while let Some(entity) = cursor.next(view.things) {
        if thing(view, turn, scratch, entity) {
            scratch.afterwards.push((entity, Deed::Finish));
        }
    }
}

/// Lists in `scratch.touches` the units that `probe` finds, the nearest first.
fn feel(view: &View, turn: &Turn, scratch: &mut Scratch, Probe { area, groups, viewer }: Probe) {
    let (bounds, origin) = (area.bounds(), area.bounds().centre());
    // The index knows only where heroes are now.
    let heroes = view.actors.iter().filter(|&(hero, actor)| {
        actor.pose != Pose::Dead && Class::Hero.of(view.entities.team(hero)).meet(groups)
    });
    let others = scratch.index.within(bounds, groups.without_heroes());
    scratch.touches.clear();
    for unit in heroes.map(|(hero, _)| hero).chain(others) {
        let body = match viewer.is_none() {
            true => turn.body(view, unit),
            false => turn.body_as_seen(view, viewer, unit),
        };
        if area.touches(body)
            && !view.marks(unit).has(Mark::Guarded)
            && turn.terrain.is_clear(origin, body.centre(), view.gates)
        {
            let lot = turn.step.rng(unit, LOT).next_u32();
            scratch.touches.push(Touch { distance: origin.distance(body.centre()), lot, unit });
        }
    }
    scratch.touches.sort_unstable();
}

/// Abilities pass structures by.
fn groups(affects: Affects, side: Option<Team>) -> Groups {
    match affects {
        Affects::Enemies => Class::Hero.not_of(side) | Class::Creature.not_of(side),
        Affects::Allies => Class::Hero.of(side),
    }
}

/// A full blow to one enemy, and a share of it to the other creatures in the arc.
fn attack(view: &View, turn: &Turn, scratch: &mut Scratch, attack: &Ability, release: Release) {
    let Release { hero, cast, .. } = release;
    let (side, at) = (view.entities.team(hero), view.bodies[hero].at);
    let reach = Circle::new(at, attack.range_m);
    let area = Area::Cone(Sector::new(reach, cast.aim.angle(), attack.half_arc), reach);
    feel(view, turn, scratch, Probe { area, groups: Groups::enemies_of(side), viewer: hero });

    let named = Some(cast.target).filter(|&unit| {
        view.is_prey_of(side, unit) && reaches(view, turn, hero, unit, attack.range_m)
    });
    let swept = scratch.touches.iter().map(|touch| touch.unit);
    let nearest = || swept.clone().find(|&unit| view.is_prey_of(side, unit));
    let Some(target) = named.or_else(nearest) else { return };

    let damage = turn.amount(view, hero, Stat::Attack);
    let splash = share(damage, attack.splash_percent.into());
    for unit in swept.filter(|&unit| splash > 0 && unit != target) {
        if turn.codex[view.units[unit].kind].class == Class::Creature {
            scratch.blows.push(turn, hero, unit, Effect::Damage(splash));
        }
    }
    scratch.blows.push(turn, hero, target, Effect::Damage(damage));
    let amount = share(damage, turn.amount(view, hero, Stat::Lifesteal));
    if amount > 0 {
        scratch.blows.push(turn, hero, hero, Effect::Heal { amount, is_shown: false });
    }
    deeds::run_hit(view, turn, scratch, attack.handlers.hit.as_ref(), hero, target, at);
}

/// An ability's instant hit: on its shape, or else on the unit that it was aimed at.
fn shape(view: &View, turn: &Turn, scratch: &mut Scratch, ability: &Ability, release: Release) {
    let Release { hero, cast, point } = release;
    let (at, facing) = (view.bodies[hero].at, view.actors[hero].facing);
    let (handler, radius_m) = (ability.handlers.hit.as_ref(), ability.radius_m);
    let target = Some(cast.target).filter(|&it| ability.aim.is_at_unit() && view.is_standing(it));
    let reach = Circle::new(at, ability.range_m);
    let area = match (ability.shape, target) {
        (Shape::None, Some(target)) => {
            deeds::run_hit(view, turn, scratch, handler, hero, target, at);
            return;
        }
        (Shape::None | Shape::Path, _) => return,
        (Shape::Circle, Some(target)) => Area::Disc(Circle::new(view.bodies[target].at, radius_m)),
        (Shape::Circle, None) => Area::Disc(Circle::new(point, radius_m)),
        (Shape::Cone, _) => Area::Cone(Sector::new(reach, facing, ability.half_arc), reach),
        (Shape::Line, _) => Area::Sweep { from: at, to: point, radius_m },
    };
    let groups = groups(ability.affects, view.entities.team(hero));
    feel(view, turn, scratch, Probe { area, groups, viewer: hero });
    hit_each(view, turn, scratch, handler, hero, area);
}

fn dash(view: &mut ViewMut, turn: &Turn, scratch: &mut Scratch, hero: Entity) {
    let ability = turn.codex.ability(view.units[hero].kind, view.actors[hero].slot);
    let Some(ability) = ability.filter(|ability| ability.shape == Shape::Path) else { return };
    let (from, to) = (view.pasts[hero].trail.ago(1), view.bodies[hero].at);
    let area = Area::Sweep { from, to, radius_m: ability.radius_m };
    let groups = groups(ability.affects, view.entities.team(hero));
    feel(&view.read(), turn, scratch, Probe { area, groups, viewer: hero });
    scratch.touches.retain(|touch| view.struck[hero].admit(touch.unit));
    hit_each(&view.read(), turn, scratch, ability.handlers.hit.as_ref(), hero, area);
}

/// True if the thing's handler ended it.
fn thing(view: &mut ViewMut, turn: &Turn, scratch: &mut Scratch, entity: Entity) -> bool {
    let (thing, at) = (view.things[entity], view.bodies[entity].at);
    let def: &KindDef = &turn.codex[thing.kind];
    let (side, mut viewer) = (view.entities.team(entity), Entity::NONE);
    let (mut area, mut groups) =
        (Area::Disc(Circle::new(at, def.reach_m)), groups(def.affects, side));
    match def.hits {
        Hits::Nothing => return false,
        Hits::Once if def.flies() && thing.carrier.is_none() => {
            let from = at - things::stride(&thing, def, turn);
            area = Area::Sweep { from, to: at, radius_m: def.reach_m };
            viewer = view.read().master(entity);
        }
        Hits::Once => {}
        _ if !def.life.is_due(thing.ends.ticks_left(turn.now), turn.tick_ms) => return false,
        Hits::Nearest if def.affects == Affects::Enemies => groups = Groups::enemies_of(side),
        Hits::All | Hits::Nearest => {}
    }
    feel(&view.read(), turn, scratch, Probe { area, groups, viewer });
    match def.hits {
        Hits::Once => scratch.touches.retain(|touch| view.struck[entity].admit(touch.unit)),
        Hits::Nearest => {
            let is_seen = |unit| side.is_some_and(|team| view.read().is_seen_by(team, unit));
            scratch.touches.retain(|touch| is_seen(touch.unit));
            scratch.touches.truncate(1);
            if let Some(touch) = scratch.touches.first() {
                turn.step.emit(entity, Event::Shot { at: touch.unit });
            }
        }
        Hits::Nothing | Hits::All => {}
    }
    hit_each(&view.read(), turn, scratch, def.handlers.hit.as_ref(), entity, area)
}

/// Runs `handler` on each unit that was felt, until one run finishes the blow; true if one did.
fn hit_each(
    view: &View,
    turn: &Turn,
    scratch: &mut Scratch,
    handler: Option<&Handler>,
    source: Entity,
    area: Area,
) -> bool {
    (0..scratch.touches.len()).any(|index| {
        let unit = scratch.touches[index].unit;
        deeds::run_hit(view, turn, scratch, handler, source, unit, area.bounds().centre())
    })
}
