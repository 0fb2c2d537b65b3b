//! What stands behind the menus: the chosen hero, on the road west.

use core::f32::consts::FRAC_PI_2;

use journey_rules::{Contest, Journey};
use midlane::combat::Kind;
use midlane::render::glam::{Vec2, Vec3, vec2, vec3};
use midlane::render::{Camera, Figure, Scene};
use midlane::world::Team;

use super::spells::{draw_mandala, element};
use super::{Actor, Role, Stage};
use crate::palette::{FRIEND, PIG};
use crate::space::raised;

const SPOT: Vec2 = vec2(-7.5, -2.0);
/// He shows off his blow this often.
const FLOURISH_S: f32 = 5.0;

impl Stage {
    /// `across` is where on the screen he stands, from -1 at its left to 1 at its right.
    pub(crate) fn draw_showcase(
        &mut self,
        scene: &mut Scene,
        journey: &Journey,
        hero: Kind,
        across: f32,
        time_s: f32,
    ) {
        let aspect = (scene.size().x / scene.size().y).max(1.0);
        let target = raised(SPOT, 1.35) - Vec3::X * across * aspect * 2.6;
        scene.set_camera(Camera::new(target + vec3(0.0, 4.2, 8.8), target));
        self.terrain.draw(scene, journey, Contest::OneLane, Team(0), time_s);

        scene.light_mut().direction = vec3(0.3, 0.75, 0.65);

        let def = &journey.codex()[hero];
        let mut actor = Actor::new(hero, Role::Hero, FRIEND, SPOT);
        actor.heading = FRAC_PI_2 + 0.2 * (time_s * 0.6).sin();
        actor.strike_s = (time_s + FLOURISH_S / 2.0) % FLOURISH_S;
        self.puppets.draw_creature(scene, def, &actor, time_s);
        draw_mandala(scene, SPOT, 1.5, element(&def.name).0.alpha(0.7), time_s * 0.4);

        for index in (0..24u8).map(f32::from) {
            let fallen = (time_s * 0.09 + index * 0.618).fract();
            let drift =
                vec3(index * 0.5 - 8.0 + 3.0 * fallen, 3.5 - 5.0 * fallen, index % 5.0 - 3.0);
            let petal = Figure::rect(Vec2::ZERO, vec2(0.12, 0.07)).rounded(0.04).color(PIG);
            scene.billboard(target + drift, petal.facing(Vec2::from_angle(time_s * 2.0 + index)));
        }
    }
}
