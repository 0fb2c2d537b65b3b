//! What animation remembers about each unit from one frame to the next.

use core::f32::consts::{PI, TAU};
use std::collections::HashMap;

use journey_rules::{Kind, Pose};
use midlane::render::glam::Vec2;
use midlane::render::{Burst, Color};
use midlane::world::Entity;

use super::effects::{Effect, Effects};
use crate::moment::Moment;
use crate::palette::PAPER;
use crate::space::{easing, raised};

/// Slower than this, a unit counts as standing.
const WALKING_M_PER_S: f32 = 0.8;

#[derive(Clone, Copy)]
pub(crate) struct Actor {
    pub(crate) kind: Kind,
    pub(crate) color: Color,
    pub(crate) at: Vec2,
    pub(crate) heading: f32,
    /// From 0 standing to 1 running, and where its legs are in their cycle.
    pub(crate) pace: f32,
    pub(crate) stride: f32,
    pub(crate) pose: Pose,
    pub(crate) pose_s: f32,
    /// Heroes swing from the left and from the right in turn.
    pub(crate) backhand: bool,
    /// Since a minion last struck, and since anyone was last hurt.
    pub(crate) strike_s: f32,
    pub(crate) hurt_s: f32,
    /// Its share of health, and one that trails it, to show on the bar what was just lost.
    pub(crate) health: f32,
    pub(crate) trailing_health: f32,
    /// Who last hooked it.
    pub(crate) puller: Entity,
}

impl Actor {
    pub(crate) fn new(kind: Kind, color: Color, at: Vec2, health: f32) -> Self {
        Self {
            kind,
            color,
            at,
            heading: (-at).to_angle(),
            pace: 0.0,
            stride: at.y,
            pose: Pose::Free,
            pose_s: f32::MAX,
            backhand: false,
            strike_s: f32::MAX,
            hurt_s: f32::MAX,
            health,
            trailing_health: health,
            puller: Entity::NONE,
        }
    }

    pub(crate) fn flash(&self) -> Color {
        let strength = if self.kind.is_structure() { 0.2 } else { 0.55 };
        Color::WHITE.alpha(strength * (1.0 - self.hurt_s / 0.16).max(0.0))
    }

    fn turn_towards(&mut self, heading: f32, share: f32) {
        self.heading += ((heading - self.heading + PI).rem_euclid(TAU) - PI) * share;
    }

    fn update(&mut self, entity: Entity, at: Vec2, moment: &Moment<'_>, effects: &mut Effects) {
        let elapsed_s = moment.elapsed_s;
        let step = at - core::mem::replace(&mut self.at, at);
        let walking = step.length() > WALKING_M_PER_S * elapsed_s;
        self.pace += (f32::from(walking) - self.pace) * easing(14.0, elapsed_s);
        self.stride = (self.stride + step.length() * 2.9) % TAU;
        self.pose_s += elapsed_s;
        self.strike_s += elapsed_s;
        self.hurt_s += elapsed_s;

        let health = moment.health_share(entity);
        if health < self.health - 0.004 {
            self.hurt_s = 0.0;
        }
        self.health = health;
        let catching_up = if self.hurt_s > 0.35 { elapsed_s * 0.8 } else { 0.0 };
        self.trailing_health = (self.trailing_health - catching_up).max(health);

        if let Some(hero) = moment.realm.heroes.get(entity) {
            self.turn_towards(hero.facing.to_radians_f32(), easing(28.0, elapsed_s));
            if core::mem::replace(&mut self.pose, hero.pose) != hero.pose {
                self.pose_s = 0.0;
                self.backhand ^= hero.pose == Pose::Swinging;
            }
        } else if walking {
            self.turn_towards(step.to_angle(), easing(10.0, elapsed_s));
        } else if self.kind.is_minion() {
            self.fight(entity, moment, effects);
        }
    }

    /// Minions' blows are not sent, to save traffic. One that stands with an enemy in reach is
    /// fighting, so it is shown to.
    fn fight(&mut self, entity: Entity, moment: &Moment<'_>, effects: &mut Effects) {
        let (realm, tuning) = (moment.realm, moment.journey.tuning());
        let Some(fighter) = tuning.fighter(self.kind) else { return };
        let enemies = realm.units.iter().filter(|&(other, _)| {
            moment.is_friend(other) != moment.is_friend(entity) && realm.is_standing(other)
        });
        let gaps = enemies.filter_map(|(other, unit)| {
            let at = moment.position(other)?;
            Some((at.distance(self.at) - tuning.radius_m(unit.kind).to_f32(), at))
        });
        let reach_m = fighter.range_m.to_f32() + 0.3;
        let nearest = gaps.filter(|(gap, _)| *gap <= reach_m).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, target)) = nearest else { return };

        self.turn_towards((target - self.at).to_angle(), easing(12.0, moment.elapsed_s));
        if self.strike_s * 1000.0 >= fighter.cooldown_ms as f32 {
            self.strike_s = 0.0;
            if self.kind == Kind::Archer {
                effects.play(Effect::Arrow { from: raised(self.at, 0.7), to: raised(target, 0.7) });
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
            // An unhurt minion that vanishes has only walked into the fog.
            if !remains && actor.kind.is_minion() && actor.health < 0.8 {
                effects.burst(
                    raised(actor.at, 0.5),
                    Burst::smoke(7, PAPER.mix(actor.color, 0.25)).radius(0.35),
                );
            }
            remains
        });
        for (entity, unit) in moment.realm.units.iter() {
            let Some(at) = moment.position(entity) else { continue };
            let new =
                || Actor::new(unit.kind, moment.color(entity), at, moment.health_share(entity));
            self.0.entry(entity).or_insert_with(new).update(entity, at, moment, effects);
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
