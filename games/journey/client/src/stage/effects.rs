//! What flashes, flies and fades, and what it sounds like.

use core::f32::consts::{PI, TAU};

use midlane::client::CosmeticRng;
use midlane::render::glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use midlane::render::{Burst, Color, Figure, Particles, Scene, Text};

use super::puppets::glow;
use crate::models::Props;
use crate::palette::{GOLD, INK, PAPER};
use crate::sounds::Cue;
use crate::space::{raised, ramp, standing};

/// Past these many at once, new effects are not shown and new sounds not heard.
const MAX_EFFECTS: usize = 256;
const MAX_SOUNDS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// A crescent that sweeps out to `reach`, to either side of it.
    Slash {
        at: Vec2,
        reach: Vec2,
        half_arc: f32,
        color: Color,
    },
    /// Crests that roll out to `reach`.
    Wave {
        at: Vec2,
        reach: Vec2,
        half_arc: f32,
        color: Color,
    },
    /// A ring that spreads over the ground.
    Shockwave {
        at: Vec2,
        radius_m: f32,
        color: Color,
    },
    /// Rocks that burst from the ground in a ring.
    Quake {
        at: Vec2,
        radius_m: f32,
        color: Color,
    },
    /// A streak along the ground.
    Beam {
        at: Vec2,
        reach: Vec2,
        color: Color,
    },
    /// The Monkey King's staff, grown as long as `reach`.
    Staff {
        at: Vec2,
        reach: Vec2,
    },
    /// A column of light.
    Pillar {
        at: Vec2,
        color: Color,
    },
    /// A tower's or a turret's shot.
    Bolt {
        from: Vec3,
        to: Vec3,
        color: Color,
    },
    Arrow {
        from: Vec3,
        to: Vec3,
        color: Color,
    },
    /// Damage, healing or gold, rising from whoever got it, and drifting to one side.
    Number {
        at: Vec3,
        sign: &'static str,
        amount: u16,
        color: Color,
        drift: f32,
    },
}

impl Effect {
    fn life_s(&self) -> f32 {
        match self {
            Self::Slash { .. } | Self::Bolt { .. } | Self::Arrow { .. } => 0.26,
            Self::Staff { .. } | Self::Beam { .. } => 0.36,
            Self::Shockwave { .. } | Self::Wave { .. } => 0.5,
            Self::Number { .. } | Self::Quake { .. } | Self::Pillar { .. } => 0.8,
        }
    }

    /// `age` runs from 0 to 1.
    fn draw(self, scene: &mut Scene, props: &Props, age: f32) {
        let (fading, grown) = (1.0 - age * age, age.sqrt());
        match self {
            Self::Slash { at, reach, half_arc, color } => {
                let sweep = sector(at, reach * (0.8 + 0.2 * grown), half_arc);
                let wake = sweep.stroke(1.1).blurred(0.25).glowing(0.4);
                scene.decal(wake.color(color.alpha(0.55 * fading)));
                scene.decal(sweep.stroke(0.16 * fading + 0.02).color(PAPER.alpha(fading)));
            }
            Self::Wave { at, reach, half_arc, color } => {
                scene.decal(sector(at, reach * grown, half_arc).color(color.alpha(0.55 * fading)));
                for crest in [1.0, 0.75, 0.5] {
                    let foam = sector(at, reach * grown * crest, half_arc).stroke(0.3 * crest);
                    scene.decal(foam.blurred(0.06).color(PAPER.alpha(fading * crest)));
                }
            }
            Self::Shockwave { at, radius_m, color } => {
                let ring = Figure::circle(at, radius_m * (0.2 + 0.8 * grown)).glowing(0.3);
                scene.decal(ring.stroke(0.9).blurred(0.25).color(color.alpha(0.4 * fading)));
                scene.decal(ring.stroke(0.16 * fading + 0.02).color(color.alpha(fading)));
            }
            Self::Quake { at, radius_m, color } => {
                let size = 0.7 * ramp(0.0, 0.12, age) * ramp(1.0, 0.6, age) + 0.01;
                let crater = Figure::circle(at, radius_m * 0.7).blurred(0.6);
                scene.decal(crater.color(INK.alpha(0.3 * fading)));
                for turn in (0..9u8).map(|rock| f32::from(rock) * TAU / 9.0) {
                    let foot = raised(at + Vec2::from_angle(turn) * radius_m * 0.8, 0.0);
                    scene.mesh(&props.shards, standing(foot, turn * 3.0, size)).tint(color);
                }
            }
            Self::Beam { at, reach, color } => {
                let streak = |width: f32| Figure::line(at, at + reach, width * fading + 0.02);
                scene.decal(streak(1.2).blurred(0.3).color(color.alpha(0.6 * fading)).glowing(0.4));
                scene.decal(streak(0.25).color(PAPER.alpha(fading)));
            }
            Self::Staff { at, reach } => {
                let reach = reach * (0.25 + 0.75 * ramp(-0.1, 0.15, age) * ramp(1.0, 0.7, age));
                let middle = standing(raised(at + reach / 2.0, 1.15), reach.to_angle(), 1.0);
                let stretch = Affine3A::from_scale(vec3(reach.length() / 2.5, 2.4, 2.4));
                scene.mesh(&props.staff, middle * stretch);
                scene.billboard(raised(at + reach, 1.15), glow(0.6, GOLD));
            }
            Self::Pillar { at, color } => {
                let shaft = Figure::line(Vec2::ZERO, vec2(0.0, -4.5 * grown), 1.3 * fading + 0.05);
                let shaft = shaft.blurred(0.35).color(color.alpha(0.7 * fading)).glowing(0.8);
                scene.billboard(raised(at, 0.8), shaft);
            }
            Self::Bolt { from, to, color } => {
                draw_comet(scene, from.lerp(to, age), (from - to) * age.min(0.25), 0.34, color);
            }
            Self::Arrow { from, to, color } => {
                let at = from.lerp(to, age) + Vec3::Y * 0.5 * (age * PI).sin();
                scene.mesh(&props.dart, standing(at, (to - from).xz().to_angle(), 0.8)).tint(color);
            }
            Self::Number { at, sign, amount, color, drift } => {
                let Some(at) = scene.camera().project(at) else { return };
                let at = at + vec2(drift * (14.0 + 22.0 * grown), -30.0 * grown);
                let size = 12.0 + f32::from(amount.min(300)) / 40.0 + 8.0 * (1.0 - age).powi(4);
                let (line, opacity) = (format!("{sign}{amount}"), (3.0 * (1.0 - age)).min(1.0));
                let number = Text::new(&line, at, size).bold().color(color.alpha(opacity));
                scene.text(number.outline(INK.alpha(opacity)));
            }
        }
    }
}

/// A slice of a disc, to either side of `reach`.
pub(super) fn sector(at: Vec2, reach: Vec2, half_arc: f32) -> Figure {
    Figure::circle(at, reach.length()).arc(reach.to_angle() - half_arc, 2.0 * half_arc)
}

/// A ball of light with a tail that ends `tail` from it.
pub(super) fn draw_comet(scene: &mut Scene, at: Vec3, tail: Vec3, radius_m: f32, color: Color) {
    for share in (0..7u8).rev().map(|bead| f32::from(bead) / 7.0) {
        let bead = Figure::circle(Vec2::ZERO, radius_m * (1.0 - 0.8 * share)).blurred(0.1);
        let heat = Color::WHITE.mix(color, 0.35 + 2.0 * share);
        scene.billboard(at + tail * share, bead.color(heat).glowing(0.25));
    }
}

pub(crate) struct Effects {
    /// Each with its age in seconds.
    playing: Vec<(Effect, f32)>,
    particles: Particles,
    /// What is to be heard, and from where.
    pub(crate) sounds: Vec<(Cue, Vec2)>,
    /// Where the own hero last struck, how far that reached, and how long ago.
    my_blow: (Vec2, f32, f32),
    elapsed_s: f32,
    dice: CosmeticRng,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            playing: Vec::new(),
            particles: Particles::default(),
            sounds: Vec::new(),
            my_blow: (Vec2::ZERO, 0.0, f32::MAX),
            elapsed_s: 0.0,
            dice: CosmeticRng::new(0),
        }
    }
}

impl Effects {
    pub(crate) fn play(&mut self, effect: Effect) {
        if self.playing.len() < MAX_EFFECTS {
            self.playing.push((effect, 0.0));
        }
    }

    pub(crate) fn number(&mut self, at: Vec3, sign: &'static str, amount: u16, color: Color) {
        let drift = self.dice.between(-1.0, 1.0);
        self.play(Effect::Number { at, sign, amount, color, drift });
    }

    pub(crate) fn sound(&mut self, cue: Cue, at: Vec2) {
        if self.sounds.len() < MAX_SOUNDS {
            self.sounds.push((cue, at));
        }
    }

    pub(crate) fn burst(&mut self, at: Vec3, burst: Burst) {
        self.particles.emit(at, burst);
    }

    /// Called each frame, it sets off `burst` so many times a second, at any frame rate.
    pub(crate) fn stream(&mut self, at: Vec3, per_s: f32, burst: Burst) {
        for _ in 0..(per_s * self.elapsed_s + self.dice.unit()) as u32 {
            self.burst(at, burst);
        }
    }

    pub(super) fn note_my_blow(&mut self, at: Vec2, range_m: f32) {
        self.my_blow = (at, range_m, 0.0);
    }

    pub(super) fn is_my_blow_near(&self, victim: Vec2) -> bool {
        let (at, range_m, age_s) = self.my_blow;
        age_s < 0.6 && at.distance(victim) < range_m + 1.5
    }

    pub(super) fn draw(&mut self, scene: &mut Scene, props: &Props, elapsed_s: f32) {
        self.elapsed_s = elapsed_s;
        self.my_blow.2 += elapsed_s;
        self.particles.draw(scene, elapsed_s);
        self.playing.retain_mut(|(effect, age_s)| {
            effect.draw(scene, props, *age_s / effect.life_s());
            *age_s += elapsed_s;
            *age_s < effect.life_s()
        });
    }
}
