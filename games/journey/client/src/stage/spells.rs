//! What an ability looks and sounds like. Its shape in the content decides, so that a new ability
//! is seen at once; those known by name get a flourish of their own.

use core::f32::consts::TAU;

use midlane::combat::{Ability, Aiming, Hint, Pose, Shape, Slot};
use midlane::render::glam::Vec2;
use midlane::render::{Burst, Color, Figure, Scene};

use super::Actor;
use super::effects::{Effect, Effects, sector};
use super::markers::draw_shape;
use crate::palette::{FIRE, FLAME, GOLD, ICE, JADE, PAPER, ROCK, SAND, WATER, color_for};
use crate::sounds::Cue;
use crate::space::raised;

/// A basic attack that reaches further than this is a shot, not a swing.
const SWING_M: f32 = 4.5;

/// The colour and the sound of a hero's magic.
pub(super) fn element(hero: &str) -> (Color, Cue) {
    match hero {
        "wukong" => (GOLD, Cue::Dash),
        "bajie" => (Color::hex(0xffb27a), Cue::Dash),
        "wujing" => (Color::hex(0xf2d27c), Cue::Sand),
        "sanzang" => (FLAME, Cue::Chime),
        "aolie" => (ICE, Cue::Ice),
        "honghaier" => (FIRE, Cue::Fire),
        other => (color_for(other).mix(PAPER, 0.35), Cue::Chime),
    }
}

/// How far from its caster, or from its point, a circle reaches.
pub(super) fn extent_m(ability: &Ability) -> f32 {
    let radius_m = ability.radius_m.to_f32();
    if radius_m > 0.0 { radius_m } else { ability.range_m.to_f32() }
}

/// As the ability goes off. A shot flies to `target`, or else as far as it can.
pub(super) fn cast(
    effects: &mut Effects,
    hero: &str,
    ability: &Ability,
    slot: Slot,
    actor: &Actor,
    target: Option<Vec2>,
) {
    let ((color, mut cue), at) = (element(hero), actor.at);
    let (range_m, radius_m) = (ability.range_m.to_f32(), extent_m(ability));
    let (reach, half_arc) = (actor.facing() * range_m, ability.half_arc.to_radians_f32());
    match (ability.name.as_str(), ability.shape) {
        _ if slot == Slot::Attack && range_m > SWING_M => {
            let (from, to) = (actor.chest(), raised(target.unwrap_or(at + reach), 1.0));
            effects.play(Effect::Bolt { from, to, color });
            cue = Cue::Shot;
        }
        _ if slot == Slot::Attack => {
            effects.play(Effect::Slash { at, reach, half_arc: half_arc.max(0.6), color });
            cue = Cue::Swing;
        }
        ("staff_strike", _) => {
            effects.play(Effect::Staff { at, reach });
            effects.play(Effect::Beam { at, reach, color });
        }
        ("havoc" | "belly_slam", _) => {
            effects.play(Effect::Quake { at, radius_m, color: SAND.mix(ROCK, 0.5) });
            effects.play(Effect::Shockwave { at, radius_m, color });
            effects.burst(raised(at, 0.3), Burst::smoke(16, SAND).speed(3.0 * radius_m));
            cue = Cue::Slam;
        }
        ("plucked_hairs" | "mist_step", _) => {
            effects.burst(actor.chest(), Burst::smoke(16, PAPER.mix(color, 0.3)).speed(5.0));
        }
        ("tide", _) => {
            effects.play(Effect::Wave { at, reach, half_arc, color: WATER });
            effects.burst(raised(at + reach * 0.6, 0.4), Burst::sparks(24, ICE).radius(0.18));
        }
        (_, Shape::Cone) if ability.channel_ms == 0 => {
            effects.play(Effect::Wave { at, reach, half_arc, color });
        }
        (_, Shape::Line | Shape::None) if ability.aim == Aiming::Direction => {
            let share = if ability.shape == Shape::Line { 1.0 } else { 0.25 };
            effects.play(Effect::Beam { at, reach: reach * share, color });
            effects.burst(actor.chest(), Burst::sparks(8, color));
        }
        (_, Shape::Path) => effects.play(Effect::Shockwave { at, radius_m: 1.8, color: PAPER }),
        (_, Shape::Circle) if ability.aim == Aiming::None => {
            effects.play(Effect::Shockwave { at, radius_m, color });
        }
        _ => {
            effects.play(Effect::Shockwave { at, radius_m: 1.6, color });
            effects.burst(actor.chest(), Burst::sparks(12, color).speed(4.0).lift(6.0));
        }
    }
    effects.sound(cue, at);
}

/// Each frame of a wind-up, which warns of where it will land, and of a channel.
pub(super) fn sustain(
    scene: &mut Scene,
    hero: &str,
    ability: &Ability,
    actor: &Actor,
    time_s: f32,
) {
    let (color, at) = (element(hero).0, actor.at);
    let reach = actor.facing() * ability.range_m.to_f32();
    match (actor.pose, ability.shape) {
        (Pose::WindingUp, _) if actor.slot == Slot::Attack => {}
        (Pose::WindingUp, Shape::Line | Shape::Cone | Shape::Path) => {
            draw_shape(scene, ability, at, reach, actor.color.alpha(0.45));
        }
        (Pose::WindingUp, Shape::Circle) if ability.aim == Aiming::None => {
            draw_shape(scene, ability, at, Vec2::ZERO, actor.color.alpha(0.6));
        }
        (Pose::Channelling, Shape::Cone) => {
            draw_breath(scene, at, reach, ability.half_arc.to_radians_f32(), color, time_s);
        }
        (Pose::Channelling, _) => {
            let color = if ability.hint == Hint::Heal { color.mix(JADE, 0.25) } else { color };
            draw_mandala(scene, at, extent_m(ability).max(1.5), color, time_s);
        }
        _ => {}
    }
}

fn draw_breath(scene: &mut Scene, at: Vec2, reach: Vec2, half_arc: f32, color: Color, time_s: f32) {
    scene.decal(sector(at, reach, half_arc).blurred(0.4).color(color.alpha(0.35)).glowing(0.4));
    for index in (0..44u8).map(f32::from) {
        let flown = (time_s * 2.2 + index / 44.0).fract();
        let aside = ((index * 0.618).fract() * 2.0 - 1.0) * half_arc * 0.85;
        let place = at + Vec2::from_angle(aside).rotate(reach) * (0.1 + 0.85 * flown);
        let heat = FLAME.mix(color, flown * 1.6).alpha((3.0 * (1.0 - flown)).min(0.9));
        let tongue = Figure::circle(Vec2::ZERO, 0.15 + 0.55 * flown).blurred(0.14).glowing(0.3);
        scene.billboard(raised(place, 1.3 - 0.4 * flown), tongue.color(heat));
    }
}

/// Rings that turn against each other, with motes that rise from them.
pub(super) fn draw_mandala(scene: &mut Scene, at: Vec2, radius_m: f32, color: Color, time_s: f32) {
    let disc = Figure::circle(at, radius_m).glowing(0.4);
    scene.decal(disc.color(color.alpha(0.16)));
    scene.decal(disc.stroke(0.1).color(color));
    for turn in (0..8u8).map(|petal| f32::from(petal) * TAU / 8.0) {
        let ring = Figure::circle(at, radius_m * 0.88).stroke(0.16).glowing(0.4);
        scene.decal(ring.arc(turn - time_s, 0.5).color(color.alpha(0.8)));
        let out = Vec2::from_angle(turn + time_s * 0.6) * radius_m;
        let petal = Figure::circle(at + out * 0.42, radius_m * 0.3).stroke(0.06).glowing(0.4);
        scene.decal(petal.color(color.alpha(0.7)));
        let risen = (time_s * 0.9 + turn * 2.3).fract();
        let mote = Figure::circle(Vec2::ZERO, 0.035 * radius_m)
            .color(color.alpha(1.0 - risen))
            .glowing(0.6);
        scene.billboard(raised(at + out * 0.7, risen * 2.5), mote);
    }
}
