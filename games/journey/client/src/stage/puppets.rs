//! Poses models from what their actors are doing. Every motion is a function of time.

use core::f32::consts::{FRAC_PI_2, PI, TAU};

use journey_rules::{Kind, Pose};
use midlane::render::glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use midlane::render::{Color, Figure, Scene};

use super::actors::Actor;
use crate::models::{Buildings, HIP, Minions, Monkey, ORB_HEIGHTS_M, SHOULDER};
use crate::palette::{GOLD, PAPER};
use crate::space::{raised, ramp, standing};

const HERO_SCALE: f32 = 1.05;
/// How high a hero holds his staff.
pub(crate) const STAFF_HEIGHT_M: f32 = 1.15;
/// From the shoulder to the middle of the hand.
const ARM_M: f32 = 0.54;

/// A hero's joints. Angles are in radians, and forward is positive.
struct Stance {
    lift: f32,
    lean: f32,
    twist: f32,
    /// Left, then right.
    arms: [f32; 2],
    legs: [f32; 2],
    /// How far the staff points up, and how far ahead of his hand its middle is.
    staff_pitch: f32,
    staff_reach: f32,
}

impl Stance {
    fn of(actor: &Actor, time_s: f32) -> Self {
        let swing = actor.stride.sin() * actor.pace;
        let breath = (time_s * 2.6).sin() * 0.025;
        let walk = Self {
            lift: swing.abs() * 0.13 + breath,
            lean: 0.2 * actor.pace,
            twist: swing * 0.16,
            arms: [-swing * 0.9, 0.9 - 1.4 * actor.pace + swing * 0.3],
            legs: [swing * 0.95, -swing * 0.95],
            staff_pitch: 1.4 + 1.45 * actor.pace,
            staff_reach: 0.4 * (1.0 - actor.pace),
        };
        let striking = Self { lean: 0.18, arms: [-0.6, FRAC_PI_2], staff_pitch: 0.1, ..walk };
        match actor.pose {
            Pose::Free => walk,
            Pose::Swinging => {
                let side = if actor.backhand { -1.0 } else { 1.0 };
                let twist = 0.3 + side * (2.6 * ramp(0.0, 0.17, actor.pose_s) - 1.3);
                Self { twist, staff_reach: 1.1, ..striking }
            }
            Pose::Throwing => Self { twist: 0.0, staff_reach: 0.6, ..striking },
            Pose::Dashing => Self {
                lift: 0.55,
                lean: 0.45,
                legs: [0.6, -0.6],
                staff_pitch: 0.45,
                staff_reach: 0.5,
                ..striking
            },
            Pose::KnockedBack | Pose::Pulled => {
                Self { lift: 0.5, lean: -0.6, arms: [2.4, 2.1], legs: [0.9, 0.5], ..walk }
            }
            Pose::Stunned => Self {
                lean: 0.3 + 0.1 * (time_s * 9.0).sin(),
                twist: 0.25 * (time_s * 7.0).cos(),
                ..walk
            },
            Pose::Dead => {
                let (fallen, sunk) = (ramp(0.0, 0.3, actor.pose_s), ramp(1.0, 1.8, actor.pose_s));
                Self {
                    lift: 0.3 * fallen - 1.2 * sunk,
                    lean: -FRAC_PI_2 * fallen,
                    arms: [2.8; 2],
                    ..walk
                }
            }
        }
    }
}

pub(crate) struct Puppets {
    monkey: Monkey,
    pub(crate) minions: Minions,
    buildings: Buildings,
}

impl Puppets {
    pub(crate) fn new() -> Self {
        Self { monkey: Monkey::new(), minions: Minions::new(), buildings: Buildings::new() }
    }

    /// `staff_tip` is where a hero's staff has stretched to, if it has.
    pub(crate) fn draw(
        &self,
        scene: &mut Scene,
        actor: &Actor,
        staff_tip: Option<Vec2>,
        time_s: f32,
    ) {
        match actor.kind {
            Kind::Hero => self.draw_hero(scene, actor, staff_tip, time_s),
            Kind::Soldier | Kind::Archer => self.draw_minion(scene, actor),
            Kind::Tower | Kind::Base => self.draw_structure(scene, actor, time_s),
        }
    }

    /// The staff, stretched between two points.
    pub(crate) fn draw_reach(&self, scene: &mut Scene, from: Vec2, tip: Vec2) {
        let middle =
            standing(raised(from.midpoint(tip), STAFF_HEIGHT_M), (tip - from).to_angle(), 1.0);
        let stretch = Affine3A::from_scale(vec3(from.distance(tip).max(1.0) / 2.5, 1.7, 1.7));
        scene.mesh(&self.monkey.staff, middle * stretch);
        let glint = Figure::circle(Vec2::ZERO, 0.4).blurred(0.3).color(GOLD).glowing(0.7);
        scene.billboard(raised(tip, STAFF_HEIGHT_M), glint);
    }

    fn draw_hero(&self, scene: &mut Scene, actor: &Actor, staff_tip: Option<Vec2>, time_s: f32) {
        if actor.pose == Pose::Dead && actor.pose_s > 1.8 {
            return;
        }
        let (monkey, stance) = (&self.monkey, Stance::of(actor, time_s));
        let feet = standing(raised(actor.at, stance.lift), actor.heading, HERO_SCALE);
        let hips = feet * Affine3A::from_rotation_z(-stance.lean);
        let chest = hips * Affine3A::from_rotation_y(stance.twist);
        let joint = |at: Vec3, side: usize, angle| {
            let at = if side == 0 { at * vec3(1.0, 1.0, -1.0) } else { at };
            Affine3A::from_rotation_translation(Quat::from_rotation_z(angle), at)
        };
        let mut part = |mesh, transform| {
            scene.mesh(mesh, transform).tint(actor.color).flash(actor.flash());
        };
        part(&monkey.body, chest);
        part(&monkey.tail, chest * Affine3A::from_rotation_y(0.22 * (time_s * 4.0).sin()));
        for side in 0..2 {
            part(&monkey.arm, chest * joint(SHOULDER, side, stance.arms[side]));
            part(&monkey.leg, hips * joint(HIP, side, stance.legs[side]));
        }
        if actor.pose == Pose::Dashing {
            part(&monkey.cloud, feet * Affine3A::from_translation(Vec3::Y * -0.15));
        }
        if let Some(tip) = staff_tip {
            self.draw_reach(scene, actor.at.move_towards(tip, 0.4), tip);
        } else {
            let hand = joint(SHOULDER, 1, stance.arms[1]).transform_point3(vec3(0.0, -ARM_M, 0.06));
            let grip = joint(hand, 1, stance.staff_pitch);
            part(
                &monkey.staff,
                chest * grip * Affine3A::from_translation(Vec3::X * stance.staff_reach),
            );
        }
        if actor.pose == Pose::Stunned {
            for star in 0..3 {
                let orbit = Vec2::from_angle(time_s * 7.0 + star as f32 * TAU / 3.0) * 0.6;
                let star = Figure::rect(Vec2::ZERO, Vec2::splat(0.2)).facing(orbit).color(GOLD);
                scene.billboard(raised(actor.at + orbit, 2.6), star);
            }
        }
    }

    fn draw_minion(&self, scene: &mut Scene, actor: &Actor) {
        let waddle = (actor.stride * 2.0).sin() * actor.pace;
        let thrust = (PI * (actor.strike_s / 0.3).min(1.0)).sin();
        let is_soldier = actor.kind == Kind::Soldier;
        let lean = if is_soldier { -0.35 } else { 0.2 } * thrust - 0.1 * actor.pace;
        let body = standing(raised(actor.at, waddle.abs() * 0.1), actor.heading, 1.1)
            * Affine3A::from_rotation_x(waddle * 0.12)
            * Affine3A::from_rotation_z(lean);
        let mesh = if is_soldier { &self.minions.soldier } else { &self.minions.archer };
        scene.mesh(mesh, body).tint(actor.color).flash(actor.flash());
        if is_soldier {
            let pitch = Quat::from_rotation_z(0.35 + 0.75 * actor.pace);
            let hand = vec3(0.12 + 0.45 * thrust, 0.55, 0.36);
            scene
                .mesh(&self.minions.spear, body * Affine3A::from_rotation_translation(pitch, hand));
        }
    }

    fn draw_structure(&self, scene: &mut Scene, actor: &Actor, time_s: f32) {
        let is_base = actor.kind == Kind::Base;
        let (mesh, size) =
            if is_base { (&self.buildings.base, 1.6) } else { (&self.buildings.tower, 1.0) };
        scene
            .mesh(mesh, standing(raised(actor.at, 0.0), FRAC_PI_2, 1.0))
            .tint(actor.color)
            .flash(actor.flash());

        let orb = orb(actor) + Vec3::Y * 0.1 * (time_s * 2.0).sin();
        scene
            .mesh(&self.buildings.orb, standing(orb, time_s, size))
            .tint(actor.color.mix(PAPER, 0.35));
        let halo = Figure::circle(Vec2::ZERO, 0.5 * size).blurred(0.45 * size);
        scene.billboard(
            orb,
            halo.color(actor.color.mix(Color::WHITE, 0.2).alpha(0.55)).glowing(1.0),
        );
    }
}

/// Where a structure shoots from.
pub(crate) fn orb(structure: &Actor) -> Vec3 {
    raised(structure.at, ORB_HEIGHTS_M[usize::from(structure.kind == Kind::Base)])
}
