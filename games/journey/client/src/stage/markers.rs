//! What is painted on the ground to inform the player.

use journey_rules::{Cast, Kind, Pose};
use midlane::client::{Aim, Controls};
use midlane::render::glam::Vec2;
use midlane::render::{Color, Figure, Scene};

use super::Actors;
use crate::hands::{self, ATTACK};
use crate::moment::Moment;
use crate::palette::{FOE, PAPER, SELF};
use crate::space::{flat, ramp};

const AIM: Color = Color::hex(0x5fe0ff);

/// A ring under each hero, and the reach of each enemy structure as the own hero nears it.
pub(super) fn draw_rings(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
    let me = actors.get(moment.me()).filter(|me| me.pose != Pose::Dead);
    for (entity, actor) in actors.iter(moment) {
        if actor.kind == Kind::Hero && actor.pose != Pose::Dead {
            let color = if entity == moment.me() { SELF } else { actor.color };
            let ring = Figure::circle(actor.at, 0.85);
            scene.decal(ring.color(color.alpha(0.22)));
            scene.decal(ring.stroke(0.1).color(color));
        } else if actor.kind.is_structure()
            && !moment.is_friend(entity)
            && let (Some(me), Some(fighter)) = (me, moment.journey.tuning().fighter(actor.kind))
        {
            let reach_m = fighter.range_m.to_f32();
            let danger = ramp(reach_m + 4.0, reach_m, me.at.distance(actor.at));
            if danger > 0.0 {
                let reach = Figure::circle(actor.at, reach_m);
                scene.decal(reach.color(FOE.alpha(0.1 * danger)));
                scene.decal(reach.stroke(0.12).color(FOE.alpha(0.8 * danger)));
            }
        }
    }
}

/// Where each held button would strike, and where the mouse aims.
pub(crate) fn draw_aim(scene: &mut Scene, moment: &Moment<'_>, controls: &Controls) {
    let (realm, me, tuning) = (moment.realm, moment.me(), moment.journey.tuning());
    let Some(body) = realm.bodies.get(me).filter(|_| realm.is_standing(me)) else { return };
    let at = flat(body.at);
    if let Some(direction) = controls.pointer().direction(body.at).map(flat) {
        scene.decal(Figure::arrow(at + direction * 1.05, at + direction * 1.5, 0.55).color(SELF));
    }
    if controls.held(ATTACK) == Some(Aim::Auto) {
        scene.decal(
            Figure::circle(at, tuning.attack.range_m.to_f32()).stroke(0.06).color(PAPER.alpha(0.6)),
        );
    }
    for (index, button) in
        controls.surface().buttons().enumerate().filter(|(_, button)| button.held)
    {
        let (Some(cast), Some(aim)) = (hands::skill(index), controls.held(index)) else { continue };
        let (range_m, radius_m) = match cast {
            Cast::Dash => (tuning.dash.range_m, tuning.dash.radius_m),
            _ => (tuning.hook.range_m, tuning.hook.radius_m),
        };
        let direction =
            flat(hands::aim_skill(moment.journey, realm, me, cast, aim, controls.stick()));
        let color = if button.cancelling { FOE } else { AIM };
        draw_path(scene, at, direction * range_m.to_f32(), 2.0 * radius_m.to_f32(), color);
    }
}

fn draw_path(scene: &mut Scene, from: Vec2, reach: Vec2, width_m: f32, color: Color) {
    let (direction, range_m) = reach.normalize_and_length();
    let shaft =
        Figure::rect(from + direction * (range_m - 0.2) / 2.0, Vec2::new(range_m - 2.0, width_m))
            .facing(direction);
    scene.decal(Figure::circle(from, range_m).stroke(0.07).color(color.alpha(0.6)));
    scene.decal(shaft.color(color.alpha(0.4)));
    scene.decal(shaft.stroke(0.07).color(color));
    scene.decal(
        Figure::arrow(from + reach - direction * 1.1, from + reach, width_m + 0.8).color(color),
    );
}
