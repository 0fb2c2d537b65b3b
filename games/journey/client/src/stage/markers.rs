//! What is painted on the ground to inform the player.

use core::f32::consts::FRAC_PI_2;

use midlane::client::Controls;
use midlane::combat::{Ability, Aiming, CombatWorld, Pose, Shape, Slot};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene};

use super::effects::sector;
use super::spells::{draw_mandala, extent_m};
use super::{Actors, Role};
use crate::hands::{self, SLOTS};
use crate::moment::Moment;
use crate::palette::{FOE, MANA, PAPER, SELF};
use crate::space::{flat, ramp};

const AIM: Color = Color::hex(0x5fe0ff);

/// A ring under each hero, and the reach of each enemy structure as the own hero nears it.
pub(super) fn draw_rings(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
    let me = actors.get(moment.me()).filter(|me| me.pose != Pose::Dead);
    for (entity, actor) in actors.iter(moment) {
        if actor.role == Role::Hero && actor.pose != Pose::Dead {
            let color = if entity == moment.me() { SELF } else { actor.color };
            let ring = Figure::circle(actor.at, 0.9);
            scene.decal(ring.color(color.alpha(0.22)));
            scene.decal(ring.stroke(0.1).color(color));
            if moment.realm.returns.get(entity).is_some_and(|it| it.recall.is_running(moment.tick))
            {
                draw_mandala(scene, actor.at, 1.8, MANA.mix(PAPER, 0.4), moment.time_s * 2.0);
            }
        } else if actor.role.is_structure()
            && !moment.is_friend(entity)
            && let Some(me) = me
        {
            let reach_m = moment.journey.codex()[actor.kind].attack.range_m.to_f32();
            let danger = ramp(reach_m + 4.0, reach_m, me.at.distance(actor.at));
            if danger > 0.0 {
                let reach = Figure::circle(actor.at, reach_m);
                scene.decal(reach.color(FOE.alpha(0.1 * danger)));
                scene.decal(reach.stroke(0.12).color(FOE.alpha(0.8 * danger)));
            }
        }
    }
}

/// Where each held button would strike, where the mouse aims, and where a tap has sent the hero.
pub(crate) fn draw_aim(scene: &mut Scene, moment: &Moment<'_>, controls: &Controls) {
    let (realm, me) = (moment.realm, moment.me());
    let Some(body) = realm.bodies.get(me).filter(|_| realm.is_standing(me)) else { return };
    let at = flat(body.at);
    if let Some(direction) = controls.pointer().direction(body.at).map(flat) {
        scene.decal(Figure::arrow(at + direction * 1.05, at + direction * 1.5, 0.55).color(SELF));
    }
    if let Some(goal) = controls.goal() {
        let pulse = 0.45 + 0.08 * (moment.time_s * 9.0).sin();
        scene.decal(Figure::circle(flat(goal), pulse).stroke(0.1).color(SELF));
    }
    for ((index, slot), button) in SLOTS.into_iter().enumerate().zip(controls.surface().buttons()) {
        let (Some(aim), Some(ability)) = (controls.held(index), moment.ability(me, slot)) else {
            continue;
        };
        let intent = hands::aim(moment.journey, realm, me, slot, aim, controls.stick());
        let (range_m, color) =
            (ability.range_m.to_f32(), if button.cancelling { FOE } else { AIM });
        if ability.aim != Aiming::None {
            scene.decal(Figure::circle(at, range_m).stroke(0.07).color(color.alpha(0.55)));
        }
        let reach = flat(intent.cast_aim.angle().direction()) * range_m;
        match ability.aim {
            _ if slot == Slot::Attack => {}
            Aiming::None => draw_shape(scene, ability, at, Vec2::ZERO, color),
            Aiming::Point => {
                draw_shape(scene, ability, at, reach * f32::from(intent.cast_reach) / 255.0, color);
            }
            Aiming::Direction => draw_shape(scene, ability, at, reach, color),
            _ => {}
        }
        if let Some(target) = moment.position(intent.target) {
            for quarter in (0..4u8).map(|index| f32::from(index) * FRAC_PI_2) {
                let bracket = Figure::circle(target, 1.25).stroke(0.16).color(color);
                scene.decal(bracket.arc(quarter + moment.time_s * 2.0, 1.0));
            }
        }
    }
}

/// The ground that an ability covers, when cast from `from` at `reach`.
pub(super) fn draw_shape(
    scene: &mut Scene,
    ability: &Ability,
    from: Vec2,
    reach: Vec2,
    color: Color,
) {
    let (direction, range_m) = reach.normalize_and_length();
    let width_m = (2.0 * ability.radius_m.to_f32()).clamp(0.8, 3.0);
    let area = match (ability.shape, ability.aim) {
        (Shape::Cone, _) => sector(from, reach, ability.half_arc.to_radians_f32()),
        (Shape::Circle, _) => Figure::circle(from + reach, extent_m(ability)),
        _ if ability.name == "sand_wall" => {
            Figure::rect(from + reach, vec2(1.0, 6.0)).facing(direction)
        }
        (_, Aiming::Direction) => {
            let tip = Figure::arrow(from + reach - direction * 1.1, from + reach, width_m + 0.8);
            scene.decal(tip.color(color));
            let size = vec2((range_m - 2.0).max(0.1), width_m);
            Figure::rect(from + direction * (range_m - 0.2) / 2.0, size).facing(direction)
        }
        _ => Figure::circle(from + reach, ability.radius_m.to_f32().max(1.1)),
    };
    scene.decal(area.color(color.alpha(0.35)));
    scene.decal(area.stroke(0.08).color(color));
}
