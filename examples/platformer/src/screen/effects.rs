//! The dust, the sparks and the sound of each event.

use std::f32::consts::TAU;

use midlane::client::{Frame, Sound};
use midlane::render::glam::Vec2;
use midlane::render::{Burst, Color, Particles};

use super::GOLD;
use crate::rules::level::HALF_WIDTH;
use crate::rules::{CrownGame, Event, Yard};

const DUST: Burst = Burst::smoke(5, Color::WHITE).radius(0.18).speed(2.0).life(0.35);

pub(super) struct Effects {
    particles: Particles,
    rising: Sound,
    falling: Sound,
}

impl Default for Effects {
    fn default() -> Self {
        let chirp = |from_hz: f32, hz_per_s: f32| {
            Sound::synthesise(0.18, |t| {
                ((from_hz + hz_per_s * t / 2.0) * t * TAU).sin() * (-18.0 * t).exp()
            })
        };
        Self {
            particles: Particles::default(),
            rising: chirp(300.0, 2500.0),
            falling: chirp(260.0, -1100.0),
        }
    }
}

impl Effects {
    pub(super) fn draw(&mut self, yard: &Yard, frame: &mut Frame<CrownGame>) {
        for notice in frame.events().iter().filter(|notice| notice.fate.is_first()) {
            let Some(body) = yard.bodies.get(notice.source) else { continue };
            let (burst, sound) = match notice.event {
                Event::Jumped => (DUST, self.rising.volume(0.3)),
                Event::Landed => (DUST, self.falling.volume(0.15).pitch(0.6)),
                Event::Sprang => (DUST.speed(5.0), self.rising.volume(0.5).pitch(0.5)),
                Event::Stomped => (Burst::sparks(18, Color::WHITE), self.falling.volume(0.8)),
                Event::Crowned => (Burst::sparks(24, GOLD), self.rising.volume(0.6).pitch(2.0)),
            };
            self.particles.emit(Vec2::from(body.at.to_f32()).extend(0.0), burst);
            frame.speaker().play(&sound.pan((body.at.x / HALF_WIDTH).to_f32() * 0.6));
        }
        let elapsed_s = frame.elapsed_s();
        self.particles.draw(frame, elapsed_s);
    }
}
