//! What heroes throw, lay down and raise, by its `look` in the content.

use core::f32::consts::TAU;

use midlane::combat::{Class, CombatWorld, Stat};
use midlane::render::glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use midlane::render::{Burst, Color, Figure, Scene};
use midlane::world::Entity;

use super::effects::{Effects, draw_comet};
use super::puppets::glow;
use super::spells::{draw_mandala, element};
use crate::models::Props;
use crate::moment::Moment;
use crate::palette::{FIRE, FLAME, GOLD, ICE, PAPER, SAND, STEEL, WATER, WOOD};
use crate::space::{flat, raised, ramp, standing};

const FLIGHT_M: f32 = 1.15;

pub(super) fn draw(scene: &mut Scene, moment: &Moment<'_>, props: &Props, effects: &mut Effects) {
    let (realm, time_s) = (moment.realm, moment.time_s);
    for (entity, thing) in realm.things.iter() {
        let Some(at) = moment.position(entity) else { continue };
        let def = &moment.journey.codex()[thing.kind];
        let color = moment.seat_of(entity).map_or(PAPER, |seat| element(&moment.hero(seat).name).0);
        let (ahead, radius_m) = (flat(thing.heading.angle().direction()), def.reach_m.to_f32());
        let is_area = def.class == Class::Effect
            && def.stats[Stat::Speed].to_f32() == 0.0
            && !realm.walls.contains(entity);
        let (head, behind) = (raised(at, FLIGHT_M), raised(-ahead, 0.0));
        match def.look.as_str() {
            _ if realm.walls.contains(entity) => draw_wall(scene, moment, props, entity),
            "cart" => {
                let flame = Burst::sparks(1, FIRE).radius(0.35).speed(2.0).lift(4.0).life(0.7);
                effects.stream(raised(at - ahead, 0.3), 40.0, flame);
            }
            "lantern" => scene.billboard(head, glow(0.6, FLAME.alpha(0.6))),
            _ if realm.units.contains(entity) => {}
            "rake" => {
                let hand = moment.position(realm.master(entity)).unwrap_or(at - ahead * 3.0);
                draw_rake(scene, props, hand, at, ahead);
            }
            "crescent" => {
                let blade = Figure::circle(Vec2::ZERO, 0.8).arc(time_s * 22.0, 4.0);
                scene.billboard(head, blade.stroke(0.42).blurred(0.12).color(color).glowing(0.3));
                scene.billboard(head, blade.stroke(0.14).color(PAPER));
                effects.stream(head, 50.0, Burst::sparks(1, SAND).speed(2.0));
            }
            "frost_bolt" | "fire_spear" => {
                scene.mesh(&props.dart, standing(head, ahead.to_angle(), 2.4)).tint(color);
                draw_comet(scene, head + behind * 0.8, behind * 2.2, 0.3, color);
                effects.stream(head, 50.0, Burst::sparks(1, color).speed(2.5).lift(0.0));
            }
            "quicksand" => draw_vortex(scene, at, radius_m, [WOOD, SAND], time_s * 1.5),
            "whirlpool" => {
                draw_vortex(scene, at, radius_m, [WATER.shade(0.6), FLAME], time_s * 7.0)
            }
            "blizzard" => draw_blizzard(scene, props, at, radius_m, time_s),
            _ if is_area => draw_mandala(scene, at, radius_m, color, time_s),
            _ => {
                draw_comet(scene, head, behind * 1.3, def.radius_m.to_f32().clamp(0.22, 0.6), color)
            }
        }
        if is_area {
            scene.decal(Figure::circle(at, radius_m).stroke(0.09).color(moment.color(entity)));
        }
    }
}

/// It sinks as its time runs out.
fn draw_wall(scene: &mut Scene, moment: &Moment<'_>, props: &Props, entity: Entity) {
    let wall = moment.realm.walls[entity];
    let [from, to] = wall.obstacle.ends().map(flat);
    let (count, sunk) = (from.distance(to).ceil(), ramp(0.3, 0.0, moment.seconds_left(wall.ends)));
    for index in (0..=count as u8).map(f32::from) {
        let foot = raised(from.lerp(to, index / count.max(1.0)), -2.0 * sunk);
        let height = Affine3A::from_scale(vec3(1.0, 1.0 + 0.15 * (index * 2.4).sin(), 1.0));
        scene.mesh(&props.dune, standing(foot, index * 1.7, 0.95) * height);
    }
}

fn draw_rake(scene: &mut Scene, props: &Props, hand: Vec2, at: Vec2, ahead: Vec2) {
    let links = (hand.distance(at) / 0.3) as u8;
    for link in 0..links {
        let place = raised(hand.lerp(at, f32::from(link) / f32::from(links)), FLIGHT_M);
        scene.billboard(place, Figure::circle(Vec2::ZERO, 0.17).stroke(0.08).color(GOLD));
    }
    for tooth in (-4..=4i8).map(f32::from) {
        let place = raised(at + ahead.perp() * tooth * 0.16, FLIGHT_M);
        scene.mesh(&props.dart, standing(place, ahead.to_angle() + tooth * 0.06, 1.0)).tint(STEEL);
    }
}

fn draw_vortex(scene: &mut Scene, at: Vec2, radius_m: f32, [deep, crest]: [Color; 2], turn: f32) {
    scene.decal(Figure::circle(at, radius_m).color(deep.mix(crest, 0.45).alpha(0.8)));
    scene.decal(Figure::circle(at, radius_m * 0.4).blurred(radius_m * 0.35).color(deep));
    for index in (0..12u8).map(f32::from) {
        let out = 1.0 - (turn * 0.12 + index / 12.0).fract();
        let swirl = Figure::circle(at, radius_m * out).stroke(0.1 + 0.15 * out);
        let opacity = (5.0 * (1.0 - out)).min(0.9);
        scene.decal(swirl.arc(turn + index * 2.4, 2.0).color(crest.alpha(opacity)));
    }
}

fn draw_blizzard(scene: &mut Scene, props: &Props, at: Vec2, radius_m: f32, time_s: f32) {
    scene.decal(Figure::circle(at, radius_m).color(ICE.alpha(0.5)));
    for index in (0..36u8).map(f32::from) {
        let fallen = (time_s * 1.3 + index * 0.37).fract();
        let offset = Vec2::from_angle(index * 2.4) * radius_m * (index / 36.0).sqrt();
        let flake = raised(at + Vec2::from_angle(fallen).rotate(offset), 4.0 * (1.0 - fallen));
        let streak = Figure::line(Vec2::ZERO, vec2(-0.12, -0.3), 0.1);
        scene.billboard(flake + Vec3::Y * 0.1, streak.color(Color::WHITE.alpha(0.4 + fallen)));
    }
    for turn in (0..7u8).map(|spike| f32::from(spike) * TAU / 7.0) {
        let foot = raised(at + Vec2::from_angle(turn) * radius_m * 0.85, 0.0);
        let size = 0.35 + 0.15 * (time_s * 5.0 + turn * 3.0).sin();
        scene.mesh(&props.shards, standing(foot, turn, size)).tint(ICE);
    }
}
