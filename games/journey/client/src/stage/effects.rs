//! What flashes, flies and fades.

use core::f32::consts::PI;

use midlane::render::glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use midlane::render::{Burst, Color, Figure, Mesh, Particles, Scene, Text};

use crate::palette::{GOLD, INK, PAPER};
use crate::space::standing;

/// Past this many at once, new effects are not shown.
const MAX_EFFECTS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// The sweep of a staff.
    Slash {
        at: Vec2,
        heading: f32,
        radius_m: f32,
        half_arc: f32,
    },
    /// A ring that spreads over the ground.
    Shockwave {
        at: Vec2,
        radius_m: f32,
        color: Color,
    },
    /// A structure's shot.
    Bolt {
        from: Vec3,
        to: Vec3,
        color: Color,
    },
    Arrow {
        from: Vec3,
        to: Vec3,
    },
    /// Damage, rising from whoever took it.
    Number {
        at: Vec3,
        amount: u16,
        color: Color,
    },
}

impl Effect {
    fn life_s(&self) -> f32 {
        match self {
            Self::Slash { .. } | Self::Bolt { .. } | Self::Arrow { .. } => 0.26,
            Self::Shockwave { .. } => 0.5,
            Self::Number { .. } => 0.8,
        }
    }

    /// `age` runs from 0 to 1.
    fn draw(self, scene: &mut Scene, arrow: &Mesh, age: f32) {
        let fading = 1.0 - age * age;
        match self {
            Self::Slash { at, heading, radius_m, half_arc } => {
                let radius = radius_m * (0.8 + 0.2 * age.sqrt());
                let sweep = Figure::circle(at, radius).arc(heading - half_arc, 2.0 * half_arc);
                scene.decal(
                    sweep.stroke(1.1).blurred(0.25).color(GOLD.alpha(0.55 * fading)).glowing(0.4),
                );
                scene.decal(sweep.stroke(0.2 * fading + 0.02).color(PAPER.alpha(fading)));
            }
            Self::Shockwave { at, radius_m, color } => {
                let ring = Figure::circle(at, radius_m * (0.2 + 0.8 * age.sqrt()))
                    .stroke(0.2 * fading + 0.02);
                scene.decal(ring.color(color.alpha(fading)).glowing(0.3));
            }
            Self::Bolt { from, to, color } => {
                for trail in (0..7u8).rev().map(f32::from) {
                    let at = from.lerp(to, (age - trail * 0.035).max(0.0));
                    let glow = Figure::circle(Vec2::ZERO, 0.36 - trail * 0.04).blurred(0.12);
                    scene.billboard(
                        at,
                        glow.color(Color::WHITE.mix(color, 0.3 + trail / 4.0)).glowing(0.3),
                    );
                }
            }
            Self::Arrow { from, to } => {
                let at = from.lerp(to, age) + Vec3::Y * 0.5 * (age * PI).sin();
                scene.mesh(arrow, standing(at, (to - from).xz().to_angle(), 0.6));
            }
            Self::Number { at, amount, color } => {
                let Some(at) = scene.camera().project(at) else { return };
                let (at, size) = (
                    at + vec2(26.0 + 14.0 * age, -34.0 * age.sqrt()),
                    15.0 + 9.0 * (1.0 - age).powi(4),
                );
                let (amount, opacity) = (amount.to_string(), (3.0 * (1.0 - age)).min(1.0));
                scene.text(
                    Text::new(&amount, at, size)
                        .bold()
                        .color(color.alpha(opacity))
                        .outline(INK.alpha(opacity)),
                );
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Effects {
    /// Each with its age in seconds.
    playing: Vec<(Effect, f32)>,
    particles: Particles,
}

impl Effects {
    pub(crate) fn play(&mut self, effect: Effect) {
        if self.playing.len() < MAX_EFFECTS {
            self.playing.push((effect, 0.0));
        }
    }

    pub(crate) fn burst(&mut self, at: Vec3, burst: Burst) {
        self.particles.emit(at, burst);
    }

    pub(crate) fn draw(&mut self, scene: &mut Scene, arrow: &Mesh, elapsed_s: f32) {
        self.particles.draw(scene, elapsed_s);
        self.playing.retain_mut(|(effect, age_s)| {
            effect.draw(scene, arrow, *age_s / effect.life_s());
            *age_s += elapsed_s;
            *age_s < effect.life_s()
        });
    }
}
