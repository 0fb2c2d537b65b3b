//! Health bars: over each unit's head, and the own hero's at the foot of the screen.

use journey_rules::{Kind, Pose};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene, Text};

use crate::moment::Moment;
use crate::palette::{GOLD, INK, PAPER, SELF, STONE};
use crate::space::raised;
use crate::stage::{Actor, Actors};

pub(super) fn draw_overhead(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
    let heroes = actors.iter(moment).filter(|(_, actor)| actor.kind == Kind::Hero);
    let others = actors.iter(moment).filter(|(_, actor)| actor.kind != Kind::Hero);
    for (entity, actor) in others.chain(heroes).filter(|(_, actor)| actor.pose != Pose::Dead) {
        let (height_m, size) = match actor.kind {
            Kind::Soldier | Kind::Archer if actor.health >= 1.0 => continue,
            Kind::Soldier | Kind::Archer => (1.9, vec2(24.0, 3.0)),
            Kind::Hero => (3.5, vec2(54.0, 7.0)),
            Kind::Tower => (5.7, vec2(64.0, 6.0)),
            Kind::Base => (6.7, vec2(100.0, 8.0)),
        };
        let Some(at) = scene.camera().project(raised(actor.at, height_m)) else { continue };
        let color = match moment.realm.units[entity].shielded {
            true => actor.color.mix(STONE, 0.7),
            false if entity == moment.me() => SELF,
            false => actor.color,
        };
        draw_health(scene, at, size, actor, color);
        if let Some(career) = moment.realm.careers.get(entity) {
            draw_level(scene, at - vec2(size.x / 2.0 + 6.0, 0.0), 8.5, career.level, color);
        }
        if let Some(name) = moment.name(entity).filter(|_| entity != moment.me()) {
            scene.text(
                Text::new(name, at - vec2(0.0, 12.0), 11.0)
                    .bold()
                    .color(PAPER)
                    .outline(INK.alpha(0.8)),
            );
        }
    }
}

pub(super) fn draw_own(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors, centre: Vec2) {
    let (realm, me) = (moment.realm, moment.me());
    let (Some(actor), Some(career)) = (actors.get(me), realm.careers.get(me)) else { return };
    let size = vec2(190.0, 14.0);
    draw_health(scene, centre, size, actor, SELF.shade(0.85));
    let health = format!("{} / {}", realm.units[me].health, moment.journey.full_health(realm, me));
    scene.text(Text::new(&health, centre, 11.0).bold().outline(INK));

    let badge = centre - vec2(size.x / 2.0 + 14.0, 0.0);
    let needed = moment.journey.tuning().levels.experience_per_level.get();
    let progress = (f32::from(career.experience) / f32::from(needed)).min(1.0);
    draw_level(scene, badge, 18.0, career.level, INK.shade(3.0));
    if progress > 0.0 {
        let arc = Figure::circle(badge, 18.0).stroke(3.0).color(GOLD);
        scene.figure(arc.arc(-core::f32::consts::FRAC_PI_2, progress * core::f32::consts::TAU));
    }
}

fn draw_health(scene: &mut Scene, centre: Vec2, size: Vec2, actor: &Actor, color: Color) {
    let part = |share: f32| {
        let width = size.x * share;
        Figure::rect(centre - vec2((size.x - width) / 2.0, 0.0), vec2(width, size.y))
            .rounded(size.y * 0.3)
    };
    scene.figure(
        Figure::rect(centre, size + 2.6).rounded(size.y * 0.3 + 1.3).color(INK.alpha(0.85)),
    );
    if actor.trailing_health > actor.health {
        scene.figure(part(actor.trailing_health).color(PAPER));
    }
    if actor.health > 0.0 {
        scene.figure(part(actor.health).gradient(color.mix(Color::WHITE, 0.25), color.shade(0.85)));
    }
}

fn draw_level(scene: &mut Scene, centre: Vec2, radius: f32, level: u8, rim: Color) {
    scene.figure(Figure::circle(centre, radius).color(INK));
    scene.figure(Figure::circle(centre, radius).stroke(radius / 6.0).color(rim));
    scene.text(Text::new(&level.to_string(), centre, radius * 0.6 + 5.5).bold().color(PAPER));
}
