use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, vec4};

use crate::{Color, Scene};

pub(super) const FOG_TEXELS: u32 = 128;
/// How far beyond the view a thing can stand and still throw its shadow into it.
pub(super) const SHADOW_REACH_M: f32 = 3.0;

/// What every shader reads; `globals.wgsl` has the same fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Globals {
    world_to_clip: Mat4,
    world_to_shadow: Mat4,
    /// A ground point times zw, plus xy, is its place in the fog texture.
    fog_area: Vec4,
    fog_shade: Vec4,
    /// The fourth is a shadow texel's width in metres.
    to_sun: Vec4,
    sun: Vec4,
    sky: Vec4,
    /// The screen's size in points, and a shadow texel's width as a share of the map.
    screen: Vec4,
}

impl Globals {
    pub(super) fn of(scene: &Scene, shadow_texels: u32) -> Self {
        let linear = |color: Color| color.to_unit() * color.to_unit();
        let to_sun = scene.light.direction.normalize_or(Vec3::Y);
        let to_light = view::look_to_mat4(Vec3::ZERO, -to_sun, to_sun.any_orthonormal_vector());

        let ground = scene.camera.corners();
        let lit = ground.map(|corner| to_light.transform_point3(corner));
        let (low, width) = covering_square(lit.map(Vec3::xy), shadow_texels);
        let depth = -(lit[0].z + lit[2].z) / 2.0;
        let (high, near, far) = (low + width, depth - width, depth + width);
        let shadow = proj::directx::orthographic(low.x, high.x, low.y, high.y, near, far);

        let (fog_low, fog_width) = covering_square(ground.map(Vec3::xz), FOG_TEXELS);
        let fogged = scene.fog != Color::CLEAR;
        Self {
            world_to_clip: scene.camera.view_projection(),
            world_to_shadow: shadow * to_light,
            fog_area: vec4(-fog_low.x, -fog_low.y, 1.0, 1.0) / fog_width,
            fog_shade: if fogged { scene.fog.to_unit() } else { Vec4::ONE },
            to_sun: to_sun.extend(width / shadow_texels as f32),
            sun: linear(scene.light.sun),
            sky: linear(scene.light.sky),
            screen: scene.size().extend((shadow_texels as f32).recip()).extend(0.0),
        }
    }
}

/// The low corner and the width of a square around `points`. It moves in whole texels and grows in
/// whole steps, so that edges drawn into it do not shimmer as the camera glides.
fn covering_square(points: [Vec2; 4], texels: u32) -> (Vec2, f32) {
    const STEP_M: f32 = 4.0;
    let low = points.into_iter().fold(Vec2::MAX, Vec2::min);
    let high = points.into_iter().fold(Vec2::MIN, Vec2::max);
    let width = (((high - low).max_element() + 2.0 * SHADOW_REACH_M) / STEP_M).ceil() * STEP_M;
    let texel = width / texels as f32;
    (((low.midpoint(high) - width / 2.0) / texel).round() * texel, width)
}
