//! Health bars: over each unit's head, and the own hero's at the foot of the screen.

use core::f32::consts::{FRAC_PI_2, TAU};

use midlane::combat::{Mark, Pose, Stat};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene, Text};
use midlane::world::Entity;

use crate::icons::portraits;
use crate::moment::Moment;
use crate::palette::{GOLD, INK, MANA, PAPER, SELF, SLATE, STONE};
use crate::space::raised;
use crate::stage::{Actor, Actors, Role};
use crate::theme::{fitted, medallion};

/// A hero's bar has a notch for each so much health.
const NOTCH: f32 = 200.0;
const AILMENTS: [(Mark, &str); 5] = [
    (Mark::Frozen, "Frozen"),
    (Mark::Stunned, "Stunned"),
    (Mark::Rooted, "Rooted"),
    (Mark::Silenced, "Silenced"),
    (Mark::Stealthed, "Hidden"),
];

pub(super) fn draw_overhead(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
    let heroes = actors.iter(moment).filter(|(_, actor)| actor.role == Role::Hero);
    let others = actors.iter(moment).filter(|(_, actor)| actor.role != Role::Hero);
    for (entity, actor) in others.chain(heroes).filter(|(_, actor)| actor.pose != Pose::Dead) {
        let size = match actor.role {
            Role::Minion | Role::Monster | Role::Summon if actor.health >= 1.0 => continue,
            Role::Minion | Role::Summon => vec2(22.0, 2.6),
            Role::Monster => vec2(38.0, 4.0),
            Role::Hero => vec2(52.0, 6.0),
            Role::Tower => vec2(60.0, 5.0),
            Role::Base | Role::Boss => vec2(96.0, 7.0),
        };
        let above_m = actor.height_m + if actor.role == Role::Minion { 0.35 } else { 1.1 };
        let Some(at) = scene.camera().project(raised(actor.at, above_m)) else { continue };
        let color = match actor.marks.has(Mark::Guarded) {
            true => actor.color.mix(STONE, 0.7),
            false if entity == moment.me() => SELF,
            false => actor.color,
        };
        draw_health(scene, moment, entity, actor, [at, size], color);
        if let Some(vitals) = moment.realm.vitals.get(entity) {
            draw_level(scene, at - vec2(size.x / 2.0 + 6.0, 0.0), 7.5, vitals.level, color);
        }
        let player = moment.seat_of(entity).and_then(|seat| moment.player(seat));
        let ailment = AILMENTS.iter().find(|(mark, _)| actor.marks.has(*mark));
        let (caption, color) = match (actor.role, ailment, player) {
            (Role::Hero, Some(&(_, ailment)), _) => (ailment, GOLD),
            (Role::Hero, _, Some(name)) => (name, PAPER),
            (Role::Boss, ..) => (moment.journey.codex()[actor.kind].title.as_str(), GOLD),
            _ => continue,
        };
        let caption = fitted(caption, 10.0, 110.0);
        let caption = Text::new(&caption, at - vec2(0.0, 11.0), 10.0).bold().color(color);
        scene.text(caption.outline(INK.alpha(0.8)));
    }
}

/// Face, level, health and mana, and over them the progress of a channel or a recall.
pub(super) fn draw_own(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors, centre: Vec2) {
    let (realm, me, codex) = (moment.realm, moment.me(), moment.journey.codex());
    let (Some(actor), Some(vitals)) = (actors.get(me), realm.vitals.get(me)) else { return };
    let size = vec2(150.0, 12.0);
    draw_health(scene, moment, me, actor, [centre, size], SELF.shade(0.85));
    let health = format!("{} / {}", realm.units[me].health, vitals.full_health);
    scene.text(Text::new(&health, centre, 10.0).bold().outline(INK));
    if let Some(caster) = realm.casters.get(me) {
        let share = f32::from(caster.mana) / codex.stat(realm, me, Stat::Mana).to_f32().max(1.0);
        draw_meter(scene, [centre + vec2(0.0, 12.0), vec2(size.x, 6.0)], share, MANA);
    }

    let face = centre - vec2(size.x / 2.0 + 21.0, -1.0);
    medallion(scene, portraits::of(&codex[actor.kind].name), face, 20.0, SLATE);
    let experience = realm.careers.get(me).map_or(0, |career| career.experience);
    let needed = moment.journey.tuning().levels.needed(vitals.level).max(1);
    let sweep = TAU * (f32::from(experience) / f32::from(needed)).clamp(0.01, 1.0);
    scene.figure(Figure::circle(face, 21.0).stroke(2.5).arc(-FRAC_PI_2, sweep).color(GOLD));
    draw_level(scene, face + vec2(-16.0, 13.0), 8.5, vitals.level, GOLD);

    let recall_s = realm.returns.get(me).map_or(0.0, |it| moment.seconds_left(it.recall));
    let cast = codex.cast_progress(realm, me, moment.tick, moment.setup.tick_ms());
    let (label, share) = match (cast, moment.ability(me, actor.slot)) {
        _ if recall_s > 0.0 => (
            "Recall",
            1.0 - recall_s * 1000.0 / moment.journey.tuning().hero.recall_ms.get() as f32,
        ),
        (Some(share), Some(ability)) if actor.pose == Pose::Channelling => {
            (ability.title.as_str(), share.to_f32())
        }
        _ => return,
    };
    draw_meter(scene, [centre - vec2(0.0, 44.0), vec2(120.0, 6.0)], share, GOLD);
    scene.text(Text::new(label, centre - vec2(0.0, 57.0), 12.0).bold().outline(INK));
}

/// The part of a bar between two shares of its length.
fn part([centre, size]: [Vec2; 2], from: f32, to: f32) -> Figure {
    let middle = centre + vec2((from.midpoint(to) - 0.5) * size.x, 0.0);
    Figure::rect(middle, vec2((to - from) * size.x, size.y)).rounded(size.y * 0.25)
}

fn draw_meter(scene: &mut Scene, bar @ [centre, size]: [Vec2; 2], share: f32, color: Color) {
    let back = Figure::rect(centre, size + 2.4).rounded(size.y * 0.25 + 1.2);
    scene.figure(back.color(INK.alpha(0.85)));
    if share > 0.0 {
        let filled = part(bar, 0.0, share.min(1.0));
        scene.figure(filled.gradient(color.mix(Color::WHITE, 0.25), color.shade(0.85)));
    }
}

fn draw_health(
    scene: &mut Scene,
    moment: &Moment<'_>,
    entity: Entity,
    actor: &Actor,
    bar: [Vec2; 2],
    color: Color,
) {
    draw_meter(scene, bar, actor.health, color);
    if actor.trailing_health > actor.health {
        scene.figure(part(bar, actor.health, actor.trailing_health).color(GOLD.mix(PAPER, 0.6)));
    }
    let Some(vitals) = moment.realm.vitals.get(entity) else { return };
    let full = moment.full_health(entity);
    if vitals.shield > 0 {
        let shield = (f32::from(vitals.shield) / full).min(1.0);
        let start = actor.health.min(1.0 - shield);
        scene.figure(part(bar, start, start + shield).color(Color::WHITE));
    }
    let notches = (1..=16u8).map(|notch| f32::from(notch) * NOTCH / full);
    for share in notches.take_while(|&share| share < actor.health) {
        scene.figure(part(bar, share, share + 0.7 / bar[1].x).color(INK.alpha(0.5)));
    }
}

pub(super) fn draw_level(scene: &mut Scene, centre: Vec2, radius: f32, level: u8, rim: Color) {
    scene.figure(Figure::circle(centre, radius).color(INK));
    scene.figure(Figure::circle(centre, radius).stroke(radius / 6.0).color(rim));
    scene.text(Text::new(&level.to_string(), centre, radius * 1.15).bold().color(PAPER));
}
