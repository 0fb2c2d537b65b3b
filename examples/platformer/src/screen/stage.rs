//! The level and those in it: flat figures, hung before a camera that looks at them from the side.

use midlane::client::Frame;
use midlane::render::glam::{Vec2, vec2, vec3};
use midlane::render::{Camera, Color, Figure, Scene};
use midlane::world::{Owner, Tick, join};

use super::{GOLD, INK, color_of};
use crate::rules::level::{HALF_WIDTH, LEDGES, SPRINGS};
use crate::rules::{Body, CrownGame, Hopper, SIZE, Yard};

const GRASS: Color = Color::hex(0x6cc551);
const EARTH: Color = Color::hex(0x8a5a3c);

pub(super) fn draw_level(scene: &mut Scene) {
    scene.set_camera(Camera::side_on(vec2(0.0, 6.5), vec2(25.0, 16.0)));
    draw_landscape(scene);
    for ledge in &LEDGES[1..] {
        let (left, right) = (ledge.left.to_f32(), ledge.right.to_f32());
        let top = vec2(left.midpoint(right), ledge.top.to_f32());
        let slab = |height: f32| Figure::rect(vec2(0.0, height / 2.0), vec2(right - left, height));
        hang(
            scene,
            top,
            [slab(0.55).rounded(0.2).color(EARTH), slab(0.24).rounded(0.12).color(GRASS)],
        );
    }
    for x in SPRINGS {
        let coil = |y| Figure::line(vec2(-0.25, y), vec2(0.25, y - 0.05), 0.07).color(INK);
        let plate =
            Figure::line(vec2(-0.5, -0.36), vec2(0.5, -0.36), 0.18).color(Color::hex(0xff5d8f));
        hang(scene, vec2(x.to_f32(), 0.0), [coil(-0.04), coil(-0.18), plate]);
    }
}

/// It reaches far past the level, to fill a screen of any shape.
fn draw_landscape(scene: &mut Scene) {
    let (zenith, horizon) = (Color::hex(0x6fb7f0), Color::hex(0xe3f4fb));
    scene.light_mut().backdrop = zenith;
    let band =
        |top: f32, height: f32| Figure::rect(vec2(0.0, top + height / 2.0), vec2(120.0, height));
    hang(scene, Vec2::ZERO, [band(-15.0, 16.0).gradient(zenith, horizon)]);
    for (x, y) in [(-8.5, 11.0), (6.5, 12.0), (1.0, 7.6), (-15.5, 8.0), (15.0, 9.5)] {
        let puff = |x, y, radius| Figure::circle(vec2(x, y), radius).color(Color::hex(0xf2f9ff));
        hang(
            scene,
            vec2(x, y),
            [puff(-0.8, 0.15, 0.5), puff(0.0, -0.1, 0.75), puff(0.85, 0.1, 0.55)],
        );
    }
    for (x, radius, color) in
        [(-6.0, 10.0, 0xc2e4d6), (9.0, 8.5, 0xc2e4d6), (-14.0, 7.0, 0xaad9b8), (2.0, 6.0, 0xaad9b8)]
    {
        let hill = Figure::circle(vec2(0.0, radius * 0.6), radius);
        hang(scene, vec2(x, 0.0), [hill.color(Color::hex(color))]);
    }
    // A tree trunk for each wall.
    for side in [-1.0, 1.0] {
        let trunk = Figure::rect(vec2(0.0, -30.0), vec2(0.8, 61.0)).color(EARTH.shade(0.8));
        hang(scene, vec2(side * (HALF_WIDTH.to_f32() + 0.4), 0.0), [trunk]);
    }
    hang(scene, Vec2::ZERO, [band(0.0, 60.0).color(EARTH), band(0.0, 0.35).color(GRASS)]);
}

/// Draws the hoppers and the crown.
pub(super) fn draw_cast(yard: &Yard, frame: &mut Frame<CrownGame>) {
    let (now, time_s) = (frame.tick(), frame.time_s());
    for (entity, body, hopper) in join((&yard.bodies, &yard.hoppers)) {
        let Owner::Seat(seat) = yard.entities.owner(entity) else { continue };
        let head = draw_hopper(frame, body, hopper, color_of(seat), now, time_s);
        // On the head as it is drawn: a guest predicts its hopper, but not the crown.
        let is_crowned = entity == yard.wearer;
        if is_crowned {
            draw_crown(frame, head);
        }
        if Some(seat) == frame.seat() {
            let tip = head + vec2(0.0, if is_crowned { 0.8 } else { 0.25 });
            hang(frame, tip, [Figure::arrow(vec2(0.0, -0.3), Vec2::ZERO, 0.45).color(INK)]);
        }
    }
    if let Some(crown) = yard.bodies.get(yard.crown).filter(|_| yard.wearer.is_none()) {
        draw_crown(
            frame,
            Vec2::from(crown.at.to_f32()) + vec2(0.0, 0.15 + 0.1 * (time_s * 4.0).sin()),
        );
    }
}

/// Returns the top of its head.
fn draw_hopper(
    scene: &mut Scene,
    body: &Body,
    hopper: &Hopper,
    color: Color,
    now: Tick,
    time_s: f32,
) -> Vec2 {
    let (feet, velocity) = (Vec2::from(body.at.to_f32()), Vec2::from(body.velocity.to_f32()));
    let is_dazed = hopper.daze.is_running(now);
    let stretch = if is_dazed { 0.6 } else { 1.0 + (velocity.y.abs() / 70.0).min(0.25) };
    let size = SIZE.to_f32() * vec2(1.0 / stretch.sqrt(), stretch);
    let blinks = hopper.guard.is_running(now) && !is_dazed && (time_s * 6.0).fract() < 0.5;
    let color = if blinks { color.mix(Color::WHITE, 0.5) } else { color };

    let stride = if hopper.is_standing { (feet.x * 4.0).sin() * velocity.x / 60.0 } else { 0.0 };
    let foot = |x: f32| Figure::line(vec2(x - 0.08, -0.08), vec2(x + 0.08, -0.08), 0.18).color(INK);
    let torso = Figure::rect(vec2(0.0, -size.y / 2.0 - 0.04), size).rounded(0.3);
    let skin = torso.gradient(color.shade(1.15), color.shade(0.85));
    hang(
        scene,
        feet,
        [skin, torso.stroke(0.06).color(INK), foot(stride - 0.2), foot(0.2 - stride)],
    );

    let ahead = if hopper.faces_left { -1.0 } else { 1.0 };
    for x in [-0.08, 0.22] {
        let eye = feet + vec2(x * ahead, size.y * 0.66);
        if is_dazed {
            hang(scene, eye, [Figure::line(vec2(-0.07, 0.0), vec2(0.07, 0.0), 0.06).color(INK)]);
        } else {
            let pupil = Figure::circle(vec2(0.04 * ahead, -velocity.y / 400.0), 0.07).color(INK);
            hang(scene, eye, [Figure::circle(Vec2::ZERO, 0.14), pupil]);
        }
    }
    feet + vec2(0.0, size.y)
}

fn draw_crown(scene: &mut Scene, base: Vec2) {
    let halo = Figure::circle(vec2(0.0, -0.3), 0.7).blurred(0.35).color(Color::WHITE.alpha(0.7));
    hang(scene, base, [halo]);
    // The same shape twice, the first a little larger, for an outline.
    for (rim, color) in [(0.06, INK), (0.0, GOLD)] {
        let point = |x: f32| {
            Figure::arrow(vec2(x, -0.2), vec2(x * 1.5, -0.62 - 3.0 * rim), 0.28 + 2.5 * rim)
        };
        let band = Figure::rect(vec2(0.0, -0.14), vec2(0.72, 0.24) + 2.0 * rim).rounded(0.05);
        hang(scene, base, [point(-0.22), point(0.0), point(0.22), band].map(|it| it.color(color)));
    }
    hang(scene, base, [Figure::circle(vec2(0.0, -0.15), 0.08).color(Color::hex(0xd7263d))]);
}

/// Draws figures with their zero at a point of the level. Their own y points down.
fn hang<const N: usize>(scene: &mut Scene, at: Vec2, figures: [Figure; N]) {
    for figure in figures {
        scene.billboard(vec3(at.x, at.y, 0.0), figure);
    }
}
