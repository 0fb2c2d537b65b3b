//! What animation remembers about each unit from one frame to the next.

use core::f32::consts::{PI, TAU};
use std::collections::HashMap;

use midlane::combat::{Class, CombatWorld, Kind, Marks, Pose, Slot};
use midlane::render::glam::{Vec2, Vec3};
use midlane::render::{Burst, Color};
use midlane::world::Entity;

use super::effects::{Effect, Effects};
use crate::models::ORB_HEIGHTS_M;
use crate::moment::Moment;
use crate::palette::{GOLD, PAPER};
use crate::sounds::Cue;
use crate::space::{easing, raised};

/// Slower than this, a unit counts as standing.
const WALKING_M_PER_S: f32 = 0.8;
/// A creature that reaches further than this shoots.
const ARMS_LENGTH_M: f32 = 3.0;

/// What a unit is to the player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Hero,
    Minion,
    Monster,
    Boss,
    Tower,
    Base,
    Summon,
}

impl Role {
    fn of(moment: &Moment<'_>, entity: Entity, kind: Kind) -> Self {
        let arena = moment.arena();
        let is_base = arena.sites().iter().any(|site| site.kind == kind && site.is_base);
        let is_boss = arena.camps().iter().any(|camp| camp.kind == kind && camp.is_boss);
        match moment.journey.codex()[kind].class {
            Class::Hero => Self::Hero,
            Class::Structure if is_base => Self::Base,
            Class::Structure => Self::Tower,
            Class::Creature if is_boss => Self::Boss,
            Class::Creature if moment.realm.entities.team(entity).is_none() => Self::Monster,
            Class::Creature => Self::Minion,
            _ => Self::Summon,
        }
    }

    pub(crate) fn is_structure(self) -> bool {
        matches!(self, Self::Tower | Self::Base)
    }

    fn is_creature(self) -> bool {
        matches!(self, Self::Minion | Self::Monster | Self::Boss)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Actor {
    pub(crate) kind: Kind,
    pub(crate) role: Role,
    pub(crate) color: Color,
    pub(crate) at: Vec2,
    pub(crate) heading: f32,
    /// How tall it was last drawn.
    pub(crate) height_m: f32,
    /// From 0 standing to 1 running, and where its legs are in their cycle.
    pub(crate) pace: f32,
    pub(crate) stride: f32,
    pub(crate) pose: Pose,
    pub(crate) pose_s: f32,
    /// What it is casting.
    pub(crate) slot: Slot,
    pub(crate) marks: Marks,
    /// Blows come from the left and from the right in turn.
    pub(crate) backhand: bool,
    /// Since it last struck, and since it was last hurt.
    pub(crate) strike_s: f32,
    pub(crate) hurt_s: f32,
    /// Its share of health, and one that trails it, to show on the bar what was just lost.
    pub(crate) health: f32,
    pub(crate) trailing_health: f32,
    hit_points: u16,
}

impl Actor {
    pub(crate) fn new(kind: Kind, role: Role, color: Color, at: Vec2) -> Self {
        Self {
            kind,
            role,
            color,
            at,
            heading: if role == Role::Minion { (-at).to_angle() } else { PI / 2.0 },
            height_m: 2.0,
            pace: 0.0,
            stride: at.y,
            pose: Pose::Free,
            pose_s: f32::MAX,
            slot: Slot::None,
            marks: Marks::default(),
            backhand: false,
            strike_s: f32::MAX,
            hurt_s: f32::MAX,
            health: 0.0,
            trailing_health: 0.0,
            hit_points: 0,
        }
    }

    pub(crate) fn facing(&self) -> Vec2 {
        Vec2::from_angle(self.heading)
    }

    /// Where it is hit, and where it shoots from.
    pub(crate) fn chest(&self) -> Vec3 {
        let orb_m = ORB_HEIGHTS_M[usize::from(self.role == Role::Base)];
        raised(self.at, if self.role.is_structure() { orb_m } else { self.height_m / 2.0 })
    }

    pub(crate) fn strike(&mut self) {
        (self.strike_s, self.backhand) = (0.0, !self.backhand);
    }

    fn turn_towards(&mut self, heading: f32, share: f32) {
        self.heading += ((heading - self.heading + PI).rem_euclid(TAU) - PI) * share;
    }

    fn update(&mut self, entity: Entity, at: Vec2, moment: &Moment<'_>, effects: &mut Effects) {
        let (elapsed_s, unit) = (moment.elapsed_s, moment.realm.units[entity]);
        let step = at - core::mem::replace(&mut self.at, at);
        let walking = step.length() > WALKING_M_PER_S * elapsed_s;
        self.pace += (f32::from(walking) - self.pace) * easing(14.0, elapsed_s);
        self.stride = (self.stride + step.length() * 6.5 / self.height_m) % TAU;
        self.pose_s += elapsed_s;
        self.strike_s += elapsed_s;
        self.hurt_s += elapsed_s;
        (self.kind, self.marks) = (unit.kind, unit.marks);

        let lost =
            core::mem::replace(&mut self.hit_points, unit.health).saturating_sub(unit.health);
        if lost > 0 {
            self.hurt_s = 0.0;
            self.guess_at_blow(entity, lost, moment, effects);
        }
        self.health = (f32::from(unit.health) / moment.full_health(entity)).min(1.0);
        let catching_up = if self.hurt_s > 0.35 { elapsed_s * 0.8 } else { 0.0 };
        self.trailing_health = (self.trailing_health - catching_up).max(self.health);

        if let Some(hero) = moment.realm.actors.get(entity) {
            self.turn_towards(hero.facing.to_radians_f32(), easing(28.0, elapsed_s));
            self.slot = hero.slot;
            if core::mem::replace(&mut self.pose, hero.pose) != hero.pose {
                self.pose_s = 0.0;
            }
        } else if walking && moment.realm.things.get(entity).is_none_or(|it| it.carrier.is_none()) {
            self.turn_towards(step.to_angle(), easing(10.0, elapsed_s));
        } else if self.role.is_creature() {
            self.fight(entity, moment, effects);
        }
    }

    /// Hits on creatures are not sent, to save traffic. What one loses just after the own hero has
    /// struck is shown as his doing.
    fn guess_at_blow(&self, entity: Entity, lost: u16, moment: &Moment<'_>, effects: &mut Effects) {
        if self.role.is_creature() && !moment.is_friend(entity) && effects.is_my_blow_near(self.at)
        {
            effects.burst(self.chest(), Burst::sparks(6, GOLD));
            effects.number(self.chest(), "", lost, PAPER);
            effects.sound(Cue::Hit, self.at);
        }
    }

    /// Nor are creatures' blows sent. One that stands with an enemy in reach is fighting, so it is
    /// shown to. A monster fights only once it is hurt or has a hero at arm's length.
    fn fight(&mut self, entity: Entity, moment: &Moment<'_>, effects: &mut Effects) {
        let (realm, codex) = (moment.realm, moment.journey.codex());
        let (attack, team) = (&codex[self.kind].attack, realm.entities.team(entity));
        let enemies = realm.units.iter().filter(|&(other, _)| {
            let their_team = realm.entities.team(other);
            their_team.is_some() && their_team != team && realm.is_standing(other)
        });
        let gaps = enemies.filter_map(|(other, unit)| {
            let at = moment.position(other)?;
            Some((at.distance(self.at) - codex[unit.kind].radius_m.to_f32(), at))
        });
        let range_m = attack.range_m.to_f32();
        let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, target)) = nearest.filter(|(gap, _)| *gap <= range_m + 0.3) else { return };

        self.turn_towards((target - self.at).to_angle(), easing(12.0, moment.elapsed_s));
        let is_roused = self.role == Role::Minion || self.health < 1.0;
        if is_roused && self.strike_s * 1000.0 >= attack.cooldown_ms as f32 {
            self.strike();
            if range_m > ARMS_LENGTH_M && self.role != Role::Boss {
                let color = self.color.mix(PAPER, 0.5);
                effects.play(Effect::Arrow { from: self.chest(), to: raised(target, 0.7), color });
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Actors(HashMap<Entity, Actor>);

impl Actors {
    pub(crate) fn update(&mut self, moment: &Moment<'_>, effects: &mut Effects) {
        self.0.retain(|&entity, actor| {
            let remains = moment.realm.units.contains(entity);
            // An unhurt creature that vanishes has only walked into the fog.
            let has_died = actor.role.is_creature() && actor.health < 0.8;
            if !remains && (has_died || actor.role == Role::Summon) {
                let smoke = Burst::smoke(8, PAPER.mix(actor.color, 0.25));
                effects.burst(actor.chest(), smoke.radius(0.22 * actor.height_m));
            }
            remains
        });
        for (entity, unit) in moment.realm.units.iter() {
            let Some(at) = moment.position(entity) else { continue };
            let role = || Role::of(moment, entity, unit.kind);
            let new = || Actor::new(unit.kind, role(), moment.color(entity), at);
            let actor = self.0.entry(entity).or_insert_with(new);
            actor.color = moment.color(entity);
            actor.update(entity, at, moment, effects);
        }
    }

    pub(crate) fn get(&self, entity: Entity) -> Option<&Actor> {
        self.0.get(&entity)
    }

    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut Actor> {
        self.0.get_mut(&entity)
    }

    /// In the world's order, so that what overlaps does not flicker.
    pub(crate) fn iter<'a>(
        &'a self,
        moment: &Moment<'a>,
    ) -> impl Iterator<Item = (Entity, &'a Actor)> + use<'a> {
        moment.realm.units.iter().filter_map(|(entity, _)| Some((entity, self.get(entity)?)))
    }
}
