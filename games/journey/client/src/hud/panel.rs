//! The stick, and the buttons with their icons and cooldowns.

use core::f32::consts::{FRAC_PI_2, TAU};

use midlane::client::Ui;
use midlane::combat::{Ability, CombatWorld, Mark, Readiness, Slot};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene, Text};
use midlane::touch::{Outline, StickState, Surface};

use super::bars::draw_level;
use crate::hands::SLOTS;
use crate::icons::{self, abilities, signs};
use crate::moment::Moment;
use crate::palette::{FOE, GOLD, INK, JADE, MANA, PAPER, SLATE};

pub(super) fn draw(ui: &mut Ui, moment: &Moment<'_>, surface: &Surface) {
    let (controls, scene): (_, &mut Scene) = (ui.controls(), ui);
    if let Some(stick) = surface.stick().filter(|_| controls.is_touch()) {
        draw_stick(scene, &stick);
    }
    let (realm, me, codex) = (moment.realm, moment.me(), moment.journey.codex());
    let Some(unit) = realm.units.get(me) else { return };
    let is_helpless = !realm.is_standing(me) || unit.marks.has(Mark::Stunned);
    for (index, button) in surface.buttons().enumerate() {
        let Outline::Round { radius } = button.outline else { continue };
        let centre = vec2(button.centre.x, button.centre.y);
        let radius = radius * if controls.held(index).is_some() { 0.92 } else { 1.0 };
        let skill = SLOTS.get(index).and_then(|&slot| Some((slot, moment.ability(me, slot)?)));
        let (color, icon) = match skill {
            Some((Slot::Attack, _)) => (Color::hex(0xb5532a), signs::SWORDS),
            Some((_, ability)) => abilities::of(ability),
            None if index < SLOTS.len() => continue,
            None => (SLATE.shade(1.4), signs::PAGODA),
        };
        let disc = Figure::circle(centre, radius);
        let shadow = Figure::circle(centre + vec2(0.0, 2.0), radius + 2.0).blurred(4.0);
        scene.figure(shadow.color(INK.alpha(0.5)));
        icons::draw_badge(
            scene,
            (if button.cancelling { FOE } else { color }, icon),
            centre,
            radius,
        );

        let mut is_lit = !is_helpless;
        if let Some((slot, ability)) = skill.filter(|&(slot, _)| slot != Slot::Attack) {
            let readiness = codex.readiness(realm, me, slot, moment.tick, moment.setup.tick_ms());
            is_lit &= readiness.is_ready && !unit.marks.has(Mark::Silenced);
            scene.figure(disc.color(INK.alpha(if is_lit { 0.0 } else { 0.5 })));
            scene.figure(disc.stroke(2.2).color(if is_lit { GOLD } else { SLATE.shade(1.5) }));
            draw_readiness(scene, centre, radius, ability, &readiness);
        } else {
            scene.figure(disc.color(INK.alpha(if is_lit { 0.0 } else { 0.5 })));
            scene.figure(disc.stroke(2.2).color(GOLD.alpha(0.8)));
        }
        if let Some(key) = controls.key_for(index).filter(|_| !controls.is_touch()) {
            draw_key(scene, centre + vec2(0.0, radius), &key.to_string());
        }
    }
    for button in surface.buttons() {
        let centre = vec2(button.centre.x, button.centre.y);
        if let Some(drag) = button.drag {
            let ring = Figure::circle(centre, 76.0);
            scene.figure(ring.color(if button.cancelling { FOE } else { MANA }.alpha(0.2)));
            scene.figure(ring.stroke(2.0).color(PAPER.alpha(0.5)));
            let knob = Figure::circle(centre + vec2(drag.x, drag.y) * 60.0, 16.0);
            scene.figure(knob.color(PAPER.alpha(0.85)));
        }
        if button.cancelling {
            let label = Text::new("Release to cancel", scene.size() * vec2(0.5, 0.3), 18.0);
            scene.text(label.bold().outline(FOE.shade(0.6)));
        }
    }
}

fn draw_stick(scene: &mut Scene, stick: &StickState) {
    let (centre, strength) =
        (vec2(stick.centre.x, stick.centre.y), if stick.held { 1.0 } else { 0.65 });
    let base = Figure::circle(centre, stick.radius);
    scene.figure(base.color(INK.alpha(0.4 * strength)));
    scene.figure(base.stroke(1.5).color(GOLD.alpha(0.7 * strength)));
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| way * stick.radius) {
        let mark = Figure::arrow(centre + way * 0.74, centre + way * 0.88, 11.0);
        scene.figure(mark.color(PAPER.alpha(0.7 * strength)));
    }
    let knob = Figure::circle(vec2(stick.knob.x, stick.knob.y), stick.radius * 0.42);
    scene.figure(
        knob.gradient(JADE.mix(PAPER, 0.6).alpha(strength), JADE.shade(0.6).alpha(strength)),
    );
    scene.figure(knob.stroke(1.5).color(GOLD.alpha(strength)));
}

fn draw_readiness(scene: &mut Scene, at: Vec2, radius: f32, ability: &Ability, state: &Readiness) {
    let (disc, wait_s) = (Figure::circle(at, radius - 2.0), state.wait_ms as f32 / 1000.0);
    let sweep = -TAU * (state.wait_ms as f32 / state.cooldown_ms.max(1) as f32).min(1.0);
    if !state.is_unlocked {
        icons::draw(scene, signs::LOCK, at - vec2(0.0, 6.0), radius * 0.6);
        let label = format!("Level {}", ability.level);
        return scene.text(Text::new(&label, at + vec2(0.0, 12.0), 10.0).bold().outline(INK));
    }
    if state.charges == 0 && wait_s > 0.0 {
        let seconds = if wait_s < 1.0 { format!("{wait_s:.1}") } else { wait_s.ceil().to_string() };
        scene.figure(disc.arc(-FRAC_PI_2, sweep).color(INK.alpha(0.55)));
        scene.text(Text::new(&seconds, at, 22.0).bold().outline(INK));
    } else if !state.is_affordable {
        scene.figure(disc.color(MANA.shade(0.6).alpha(0.5)));
        scene.text(Text::new("No mana", at, 10.0).bold().outline(INK));
    }
    if ability.charges > 1 {
        draw_level(scene, at + vec2(0.72, -0.72) * radius, 8.5, state.charges, GOLD);
    }
}

fn draw_key(scene: &mut Scene, centre: Vec2, name: &str) {
    let label = Text::new(name, centre, 10.0).bold().color(PAPER);
    let cap = Figure::rect(centre, vec2(label.width() + 10.0, 15.0)).rounded(4.0);
    scene.figure(cap.color(INK));
    scene.figure(cap.stroke(1.0).color(GOLD.alpha(0.7)));
    scene.text(label);
}
