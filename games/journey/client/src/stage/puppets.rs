//! Draws each unit: its model in its stance, and what ails or guards it.

use core::f32::consts::{FRAC_PI_2, TAU};

use midlane::combat::{Class, KindDef, Mark, Pose};
use midlane::render::glam::{Vec2, Vec3};
use midlane::render::{Burst, Color, Figure, Scene};
use midlane::world::Entity;

use super::effects::Effects;
use super::motion::{FALL_S, stance};
use super::{Actor, Role};
use crate::models::{Bestiary, Buildings, DECK_M, Props};
use crate::moment::Moment;
use crate::palette::{FIRE, FLAME, GOLD, ICE, PAPER, SAND, SLATE};
use crate::space::{raised, standing};

pub(super) struct Puppets {
    bestiary: Bestiary,
    buildings: Buildings,
    pub(super) props: Props,
}

impl Puppets {
    pub(super) fn new() -> Self {
        Self { bestiary: Bestiary::default(), buildings: Buildings::new(), props: Props::new() }
    }

    /// Returns how tall it is.
    pub(super) fn draw(
        &mut self,
        scene: &mut Scene,
        moment: &Moment<'_>,
        entity: Entity,
        actor: &Actor,
    ) -> f32 {
        let (def, time_s) = (&moment.journey.codex()[actor.kind], moment.time_s);
        let rides = moment.realm.things.get(entity).is_some_and(|thing| !thing.carrier.is_none());
        let floor_m = if rides { DECK_M } else { 0.0 };
        let (mesh, height_m) = match (actor.role, def.look.as_str()) {
            (Role::Tower | Role::Base, _) => return self.draw_structure(scene, actor, time_s),
            (Role::Summon, "cart") => (&self.props.cart, 1.2),
            (Role::Summon, "turret") => (&self.props.turret, 1.7),
            (Role::Summon, "lantern") => (&self.props.ward, 1.6),
            (Role::Summon, "decoy") => {
                let master = moment.seat_of(entity).map_or(def, |seat| moment.hero(seat));
                return self.draw_creature(scene, master, actor, time_s);
            }
            _ => return self.draw_creature(scene, def, actor, time_s),
        };
        let recoil = actor.facing() * -0.2 * (1.0 - actor.strike_s / 0.2).max(0.0);
        let place = standing(raised(actor.at + recoil, floor_m), actor.heading, 1.0);
        scene.mesh(mesh, place).tint(actor.color).flash(flash(actor));
        floor_m + height_m
    }

    pub(super) fn draw_creature(
        &mut self,
        scene: &mut Scene,
        def: &KindDef,
        actor: &Actor,
        time_s: f32,
    ) -> f32 {
        let creature = self.bestiary.get(&def.name, def.class);
        if actor.pose != Pose::Dead || actor.pose_s < FALL_S {
            let mut stance = stance(actor, creature.manner(), time_s);
            stance.on_cloud = actor.pose == Pose::Dashing && def.class == Class::Hero;
            scene
                .mesh(
                    &creature.mesh,
                    standing(raised(actor.at, 0.0), actor.heading, creature.scale()),
                )
                .pose(&creature.pose(&stance))
                .tint(actor.color)
                .flash(flash(actor));
        }
        creature.height_m()
    }

    fn draw_structure(&self, scene: &mut Scene, actor: &Actor, time_s: f32) -> f32 {
        let (mesh, size) = match actor.role {
            Role::Base => (&self.buildings.base, 1.6),
            _ => (&self.buildings.tower, 1.0),
        };
        let place = standing(raised(actor.at, 0.0), FRAC_PI_2, 1.0);
        scene.mesh(mesh, place).tint(actor.color).flash(flash(actor));

        let orb = actor.chest() + Vec3::Y * 0.1 * (time_s * 2.0).sin();
        let light = actor.color.mix(PAPER, 0.3);
        scene.mesh(&self.buildings.orb, standing(orb, time_s, size)).tint(light);
        scene.billboard(orb, glow(0.5 * size, light.alpha(0.55)));
        actor.chest().y
    }

    /// Each status has a sign of its own, so that it can be read without a label.
    pub(super) fn draw_marks(
        &self,
        scene: &mut Scene,
        actor: &Actor,
        effects: &mut Effects,
        time_s: f32,
    ) {
        let (has, height_m) = (|mark| actor.marks.has(mark), actor.height_m);
        let (feet, size) = (raised(actor.at, 0.0), height_m / 2.3);
        if has(Mark::Frozen) {
            scene.mesh(&self.props.shards, standing(feet, 0.0, 1.25 * size)).tint(ICE);
        } else if has(Mark::Stunned) {
            for star in [0.0, 1.0, 2.0] {
                let orbit = Vec2::from_angle(time_s * 7.0 + star * TAU / 3.0) * 0.6 * size;
                let star = Figure::rect(Vec2::ZERO, Vec2::splat(0.2)).facing(orbit).color(GOLD);
                scene.billboard(raised(actor.at + orbit, height_m + 0.2), star);
            }
        }
        if has(Mark::Rooted) {
            scene.mesh(&self.props.shards, standing(feet, 0.0, 0.65 * size)).tint(SAND);
        }
        if has(Mark::Slowed) {
            scene.decal(Figure::circle(actor.at, size).blurred(0.25).color(ICE.alpha(0.7)));
        }
        if has(Mark::Silenced) {
            let band = Figure::circle(Vec2::ZERO, 0.62 + 0.06 * (time_s * 14.0).sin()).stroke(0.12);
            scene.billboard(raised(actor.at, height_m * 0.85), band.color(GOLD).glowing(0.3));
        }
        if has(Mark::Shielded) || has(Mark::Immune) {
            let color = if has(Mark::Immune) { GOLD } else { PAPER };
            let bubble = Figure::circle(Vec2::ZERO, 1.35 * size).color(color.alpha(0.5));
            let front = actor.chest() + Vec3::new(0.0, 0.7, 0.55);
            scene.billboard(front, bubble.stroke(0.16).blurred(0.07).glowing(0.5));
            scene.billboard(front, bubble.color(color.alpha(0.14)).glowing(0.7));
        }
        if has(Mark::Burning) {
            for color in [FIRE, FLAME] {
                effects.stream(
                    actor.chest(),
                    14.0,
                    Burst::sparks(1, color).speed(2.5).lift(9.0).radius(0.22),
                );
            }
        }
        if matches!(actor.pose, Pose::Dashing | Pose::KnockedBack | Pose::Pulled) {
            let color = if actor.pose == Pose::Dashing { PAPER } else { SAND };
            let dust = Burst::smoke(1, color.alpha(0.7)).radius(0.35).speed(1.6).life(0.4);
            effects.stream(raised(actor.at, 0.3), 60.0, dust);
        }
    }
}

/// A soft light, for a billboard.
pub(super) fn glow(radius_m: f32, color: Color) -> Figure {
    Figure::circle(Vec2::ZERO, radius_m).blurred(0.8 * radius_m).color(color).glowing(0.8)
}

fn flash(actor: &Actor) -> Color {
    let hurt = (1.0 - actor.hurt_s / 0.14).max(0.0);
    if hurt > 0.0 {
        Color::WHITE.alpha(hurt * if actor.role.is_structure() { 0.2 } else { 0.5 })
    } else if actor.marks.has(Mark::Frozen) {
        ICE.alpha(0.55)
    } else if actor.marks.has(Mark::Stealthed) {
        SLATE.alpha(0.6)
    } else {
        Color::CLEAR
    }
}
