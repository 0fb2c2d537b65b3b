use core::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::{Color, Figure, Scene};

/// Past this many live particles, new ones are not made.
const MAX_PARTICLES: usize = 2048;
/// The share of its speed that a particle loses in a second, as an exponent.
const DRAG_PER_S: f32 = 3.0;

/// A puff of particles that fly apart, shrink and fade.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    count: u32,
    color: Color,
    radius_m: f32,
    speed_m_per_s: f32,
    lift_m_per_s2: f32,
    life_s: f32,
    glow: f32,
}

impl Burst {
    /// Small, quick and bright, and pulled down.
    pub const fn sparks(count: u32, color: Color) -> Self {
        Self {
            count,
            color,
            radius_m: 0.11,
            speed_m_per_s: 7.0,
            lift_m_per_s2: -12.0,
            life_s: 0.45,
            glow: 0.5,
        }
    }

    /// Large, slow and opaque, and drifting up.
    pub const fn smoke(count: u32, color: Color) -> Self {
        Self {
            count,
            color,
            radius_m: 0.45,
            speed_m_per_s: 2.2,
            lift_m_per_s2: 2.0,
            life_s: 0.7,
            glow: 0.0,
        }
    }

    /// Sets the largest radius.
    #[must_use]
    pub const fn radius(self, radius_m: f32) -> Self {
        Self { radius_m, ..self }
    }

    /// Sets the greatest speed at birth.
    #[must_use]
    pub const fn speed(self, speed_m_per_s: f32) -> Self {
        Self { speed_m_per_s, ..self }
    }

    /// Sets the upward acceleration.
    #[must_use]
    pub const fn lift(self, lift_m_per_s2: f32) -> Self {
        Self { lift_m_per_s2, ..self }
    }

    /// Sets the longest life.
    #[must_use]
    pub const fn life(self, life_s: f32) -> Self {
        Self { life_s, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    age_s: f32,
    look: Burst,
}

/// The live particles. They have their own dice, so they cannot disturb the game's.
#[derive(Clone, Debug, Default)]
pub struct Particles {
    live: Vec<Particle>,
    dice: u32,
}

impl Particles {
    /// Sets off a burst.
    pub fn emit(&mut self, at: Vec3, burst: Burst) {
        for _ in 0..(burst.count as usize).min(MAX_PARTICLES - self.live.len()) {
            let flat = Vec2::from_angle(self.between(0.0, TAU));
            let direction = Vec3::new(flat.x, self.between(-0.3, 1.2), flat.y).normalize();
            let velocity = direction * burst.speed_m_per_s * self.between(0.4, 1.0);
            let look = burst
                .radius(burst.radius_m * self.between(0.6, 1.0))
                .life(burst.life_s * self.between(0.6, 1.0));
            self.live.push(Particle { position: at, velocity, age_s: 0.0, look });
        }
    }

    /// Draws them, then moves them on by `elapsed_s`: however slow the frame, each is seen once.
    pub fn draw(&mut self, scene: &mut Scene, elapsed_s: f32) {
        let drag = (-DRAG_PER_S * elapsed_s).exp();
        self.live.retain_mut(|particle| {
            let Burst { color, radius_m, lift_m_per_s2, life_s, glow, .. } = particle.look;
            let left = 1.0 - (particle.age_s / life_s).powi(2);
            let disc = Figure::circle(Vec2::ZERO, radius_m * left).blurred(radius_m * 0.2);
            scene.billboard(particle.position, disc.color(color.alpha(left)).glowing(glow));

            particle.velocity = particle.velocity * drag + Vec3::Y * lift_m_per_s2 * elapsed_s;
            particle.position += particle.velocity * elapsed_s;
            particle.age_s += elapsed_s;
            particle.age_s < life_s
        });
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        low + (high - low) * (self.dice >> 8) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn particles_past_2048_are_not_made() {
        let (mut particles, mut scene) = (Particles::default(), Scene::new([64, 64], 1.0));
        particles.emit(Vec3::ZERO, Burst::sparks(2000, Color::WHITE));
        particles.emit(Vec3::Y, Burst::sparks(100, Color::WHITE));
        particles.draw(&mut scene, 0.0);
        let later = scene.billboards.iter().filter(|(at, _)| *at == Vec3::Y).count();
        assert_eq!((scene.billboards.len(), later), (2048, 48));
    }
}
