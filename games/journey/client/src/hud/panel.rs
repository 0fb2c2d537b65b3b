//! The three buttons, with their icons and cooldowns.

use core::f32::consts::{FRAC_PI_2, TAU};

use midlane::client::Controls;
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene, Text};
use midlane::touch::Outline;

use crate::hands::{ATTACK, DASH};
use crate::moment::Moment;
use crate::palette::{FOE, GOLD, INK, LACQUER, PAPER};

pub(super) fn draw(scene: &mut Scene, moment: &Moment<'_>, controls: &Controls) {
    let (tuning, me) = (moment.journey.tuning(), moment.me());
    let Some(cooldowns) = moment.realm.cooldowns.get(me) else { return };
    for (index, button) in controls.surface().buttons().enumerate() {
        let Outline::Round { radius } = button.outline else { continue };
        let (timer, full_ms, color, icon): (_, _, _, fn(&mut Scene, Vec2, f32)) = match index {
            ATTACK => {
                (cooldowns.attack, tuning.attack.cooldown_ms, Color::hex(0xc9722a), draw_staff)
            }
            DASH => (cooldowns.dash, tuning.dash.cooldown_ms, Color::hex(0x2f8fd0), draw_cloud),
            _ => (cooldowns.hook, tuning.hook.cooldown_ms, Color::hex(0x7a55c8), draw_reach),
        };
        let centre = vec2(button.centre.x, button.centre.y);
        let radius = radius * if controls.held(index).is_some() { 0.92 } else { 1.0 };
        let (disc, left_s) = (Figure::circle(centre, radius), moment.seconds_left(timer));
        let color = if button.cancelling { FOE } else { color };

        scene.figure(
            Figure::circle(centre + vec2(0.0, 2.0), radius + 2.0)
                .blurred(4.0)
                .color(INK.alpha(0.5)),
        );
        scene.figure(disc.gradient(color, color.shade(0.45)));
        icon(scene, centre, radius);
        if !moment.realm.is_standing(me) {
            scene.figure(disc.color(INK.alpha(0.65)));
        } else if left_s > 0.0 {
            let share = (left_s * 1000.0 / full_ms as f32).min(1.0);
            scene.figure(disc.arc(-FRAC_PI_2, -TAU * share).color(INK.alpha(0.6)));
        }
        let cooling = left_s > 0.0 && index != ATTACK;
        if cooling {
            let seconds =
                if left_s < 1.0 { format!("{left_s:.1}") } else { left_s.ceil().to_string() };
            scene.figure(disc.color(INK.alpha(0.35)));
            scene.text(Text::new(&seconds, centre, 26.0).bold().outline(INK));
        }
        scene.figure(disc.stroke(2.5).color(if cooling { INK.shade(4.0) } else { GOLD }));

        if let Some(drag) = button.drag {
            let knob = centre + vec2(drag.x, drag.y) * 60.0;
            scene.figure(Figure::circle(centre, 76.0).stroke(2.0).color(PAPER.alpha(0.5)));
            scene.figure(Figure::circle(knob, 16.0).color(PAPER.alpha(0.85)));
        }
        if button.cancelling {
            let label = Text::new("Release to cancel", scene.size() * vec2(0.5, 0.3), 18.0);
            scene.text(label.bold().outline(FOE.shade(0.6)));
        }
        if let Some(key) = controls.key_for(index).filter(|_| !controls.is_touch()) {
            draw_key(scene, centre + vec2(0.0, radius), &key.to_string());
        }
    }
}

fn draw_key(scene: &mut Scene, centre: Vec2, name: &str) {
    let label = Text::new(name, centre, 12.0).bold().color(PAPER);
    let cap = Figure::rect(centre, vec2(label.width() + 13.0, 19.0)).rounded(5.0);
    scene.figure(cap.color(INK));
    scene.figure(cap.stroke(1.0).color(GOLD.alpha(0.7)));
    scene.text(label);
}

fn draw_staff(scene: &mut Scene, centre: Vec2, radius: f32) {
    let tip = vec2(0.46, -0.46) * radius;
    scene.figure(
        Figure::circle(centre, radius * 0.66)
            .stroke(radius * 0.09)
            .arc(-2.9, 1.7)
            .color(PAPER.alpha(0.8)),
    );
    scene.figure(
        Figure::circle(centre, radius * 0.66)
            .stroke(radius * 0.09)
            .arc(0.25, 1.7)
            .color(PAPER.alpha(0.8)),
    );
    scene.figure(Figure::line(centre - tip, centre + tip, radius * 0.26).color(INK.alpha(0.55)));
    scene.figure(Figure::line(centre - tip, centre + tip, radius * 0.14).color(LACQUER.shade(1.3)));
    for end in [tip, -tip] {
        scene.figure(Figure::line(centre + end * 0.68, centre + end, radius * 0.19).color(GOLD));
    }
}

fn draw_cloud(scene: &mut Scene, centre: Vec2, radius: f32) {
    let at = |x, y| centre + vec2(x, y) * radius;
    for (puff, size) in [(at(0.12, -0.12), 0.3), (at(0.44, 0.08), 0.22), (at(-0.18, 0.06), 0.22)] {
        scene.figure(Figure::circle(puff, size * radius).color(PAPER));
    }
    for (from, to, y, width) in
        [(-0.5, 0.42, 0.2, 0.2), (-0.66, -0.48, -0.04, 0.08), (-0.5, -0.28, -0.28, 0.08)]
    {
        scene.figure(Figure::line(at(from, y), at(to, y), width * radius).color(PAPER));
    }
}

fn draw_reach(scene: &mut Scene, centre: Vec2, radius: f32) {
    let along = |share: f32| centre + vec2(0.707, -0.707) * radius * share;
    scene.figure(Figure::line(along(-0.62), along(0.3), radius * 0.15).color(PAPER));
    scene.figure(Figure::line(along(-0.62), along(-0.42), radius * 0.21).color(GOLD));
    scene.figure(Figure::arrow(along(0.22), along(0.78), radius * 0.58).color(GOLD));
}
