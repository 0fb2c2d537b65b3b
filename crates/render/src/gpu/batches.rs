//! A scene's meshes, culled and sorted into as few draws as it takes.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3};

use super::globals::SHADOW_REACH_M;
use crate::mesh::Sphere;
use crate::{Color, Placed, Scene};

/// The joint texture has this many joints in a row, and as many rows. `meshes.wgsl` has the same
/// number. Instances that find it full are drawn unposed.
pub(super) const JOINTS_PER_ROW: usize = 256;

type Rows = [[f32; 4]; 3];

fn rows(transform: Affine3A) -> Rows {
    let [x, y, z, _] = Mat4::from(transform).transpose().to_cols_array_2d();
    [x, y, z]
}

/// One instance, as `meshes.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    rows: Rows,
    tint: Color,
    flash: Color,
    first_joint: u32,
}

/// Refilled each frame, with no allocation once it has grown.
#[derive(Default)]
pub(super) struct Batches {
    /// With indices into the scene's meshes, in the order of `instances`.
    visible: Vec<(Key, usize)>,
    pub(super) instances: Vec<Instance>,
    /// Whole rows of the joint texture.
    pub(super) joints: Vec<Rows>,
}

/// What one draw call's instances share, in the order that draws are made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    cut_out: bool,
    /// What casts no shadow is mostly ground, and goes last so that its hidden pixels are never
    /// shaded.
    shadowless: bool,
    posed: bool,
    two_sided: bool,
    texture: Option<u64>,
    geometry: u64,
}

pub(super) struct Draw<'a> {
    /// The first instance.
    pub(super) placed: &'a Placed,
    pub(super) posed: bool,
    pub(super) instances: Range<u32>,
}

impl Batches {
    pub(super) fn fill(&mut self, scene: &Scene) {
        let in_view = scene.camera.sphere_test();
        let mut joints_left = JOINTS_PER_ROW * JOINTS_PER_ROW;
        self.visible.clear();
        for (index, placed) in scene.meshes.iter().enumerate() {
            if is_visible(placed, &in_view) {
                let mesh = &placed.mesh;
                let posed = (1..=joints_left).contains(&placed.joints.len());
                joints_left -= if posed { placed.joints.len() } else { 0 };
                let key = Key {
                    cut_out: mesh.finish == crate::mesh::Finish::CutOut,
                    shadowless: !mesh.casts_shadow,
                    posed,
                    two_sided: mesh.two_sided,
                    texture: mesh.texture.as_ref().map(crate::Texture::id),
                    geometry: mesh.geometry.lease.id,
                };
                self.visible.push((key, index));
            }
        }
        self.visible.sort_unstable();

        self.instances.clear();
        self.joints.clear();
        for &(key, index) in &self.visible {
            let Placed { transform, tint, flash, ref joints, .. } = scene.meshes[index];
            let first_joint = self.joints.len() as u32;
            self.instances.push(Instance { rows: rows(transform), tint, flash, first_joint });
            if key.posed {
                self.joints.extend(joints.iter().map(|&joint| rows(transform * joint)));
            }
        }
        self.joints.resize(self.joints.len().next_multiple_of(JOINTS_PER_ROW), Rows::default());
    }

    pub(super) fn draws<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Draw<'a>> {
        self.visible.chunk_by(|a, b| a.0 == b.0).scan(0, |end, run| {
            let (start, (key, first)) = (core::mem::replace(end, *end + run.len() as u32), run[0]);
            Some(Draw { placed: &scene.meshes[first], posed: key.posed, instances: start..*end })
        })
    }
}

fn is_visible(placed: &Placed, in_view: impl Fn(Vec3, f32) -> bool) -> bool {
    let Placed { mesh, transform, joints, .. } = placed;
    let reach = if mesh.casts_shadow { SHADOW_REACH_M } else { 0.0 };
    let shows = |bounds: &Option<Sphere>, by: &Affine3A| {
        let bounds = bounds.map(|bounds| bounds.transformed(by));
        bounds.is_some_and(|bounds| in_view(bounds.centre, bounds.radius + reach))
    };
    let mut parts = mesh.geometry.joint_bounds.iter().zip(joints);
    match joints.len() {
        _ if mesh.geometry.indices.is_empty() => false,
        0 => shows(&mesh.geometry.bounds, transform),
        _ => parts.any(|(bounds, &joint)| shows(bounds, &(*transform * joint))),
    }
}
