//! Where the camera looks.

use midlane::combat::{CombatWorld, Pose};
use midlane::render::glam::Vec2;
use midlane::render::{Camera, Scene};

use super::Actors;
use crate::moment::Moment;
use crate::space::{easing, flat, raised};

const DISTANCE_M: f32 = 25.5;

#[derive(Default)]
pub(crate) struct Director {
    /// None before a match's first frame.
    focus: Option<Vec2>,
    /// Where a finger on the minimap wants to look.
    pub(crate) glance: Option<Vec2>,
    shake_m: f32,
}

impl Director {
    pub(crate) fn focus(&self) -> Vec2 {
        self.focus.unwrap_or_default()
    }

    /// Shakes the picture, if `at` is in it.
    pub(super) fn shake(&mut self, at: Vec2, by_m: f32) {
        if self.focus().distance(at) < DISTANCE_M / 2.0 {
            self.shake_m = self.shake_m.max(by_m);
        }
    }

    /// Follows the own hero; while he is dead, the nearest friend; at the end, the base that fell.
    pub(super) fn aim(&mut self, scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
        let (realm, here) = (moment.realm, self.focus());
        let mut bases = moment.arena().sites().iter().filter(|site| site.is_base);
        let fallen = realm.score.winner().and_then(|winner| bases.find(|base| base.team != winner));
        let watching =
            actors.get(moment.me()).is_none_or(|me| me.pose == Pose::Dead && me.pose_s > 1.5);
        let friend = (realm.actors.iter())
            .filter(|&(hero, _)| moment.is_friend(hero) && realm.is_standing(hero))
            .filter_map(|(hero, _)| moment.position(hero))
            .min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
        let (goal, rate_per_s) = match (self.glance, fallen, friend) {
            (Some(glance), ..) => (glance, 20.0),
            (_, Some(base), _) => (flat(base.at), 3.0),
            (.., Some(friend)) if watching => (friend, 3.0),
            _ => (moment.position(moment.me()).unwrap_or(here), 12.0),
        };
        let share = if self.focus.is_some() { easing(rate_per_s, moment.elapsed_s) } else { 1.0 };
        let focus = *self.focus.insert(here.lerp(goal, share));

        self.shake_m *= 1.0 - easing(9.0, moment.elapsed_s);
        let shake = Vec2::from_angle(moment.time_s * 70.0) * self.shake_m;
        // Lanes run across the screen, so an upright phone needs to stand further back.
        let distance_m = DISTANCE_M * if scene.size().x < scene.size().y { 1.25 } else { 1.0 };
        scene.set_camera(Camera::above(raised(focus + shake, 0.8), distance_m));
    }
}
