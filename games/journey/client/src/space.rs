//! From the rules' numbers to the renderer's.

use midlane::math;
use midlane::render::glam::{Affine3A, Quat, Vec2, Vec3, vec3};

pub(crate) fn flat(point: math::Vec2) -> Vec2 {
    point.to_f32().into()
}

pub(crate) fn raised(ground: Vec2, height: f32) -> Vec3 {
    vec3(ground.x, height, ground.y)
}

/// Puts a model that faces +x at `at`, facing `heading` radians from +x towards +z.
pub(crate) fn standing(at: Vec3, heading: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(scale),
        Quat::from_rotation_y(-heading),
        at,
    )
}

/// 0 before `from`, 1 after `to`, and smooth between.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// How much of the way to go in this frame, to close a gap at `rate_per_s` at any frame rate.
pub(crate) fn easing(rate_per_s: f32, elapsed_s: f32) -> f32 {
    1.0 - (-rate_per_s * elapsed_s).exp()
}
