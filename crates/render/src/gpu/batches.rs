//! A scene, culled and sorted into as few draws as it takes.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

use super::globals::SHADOW_REACH_M;
use crate::figure::Sprite;
use crate::glyphs::Atlas;
use crate::scene::Overlay;
use crate::{Color, Mesh, Placed, Scene};

pub(super) const SPRITE_CORNERS: u32 = 6;
/// Decals float this high, clear of the ground's depth.
const DECAL_LIFT: Vec3 = Vec3::new(0.0, 0.04, 0.0);

/// One instance, as `meshes.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    rows: [[f32; 4]; 3],
    tint: Color,
    flash: Color,
}

impl Instance {
    fn of(placed: &Placed) -> Self {
        let [x, y, z, _] = Mat4::from(placed.transform).transpose().to_cols_array_2d();
        Self { rows: [x, y, z], tint: placed.tint, flash: placed.flash }
    }
}

/// Refilled each frame, with no allocation once it has grown.
#[derive(Default)]
pub(super) struct Batches {
    /// Indices into the scene's meshes, in the order of `instances`.
    visible: Vec<usize>,
    pub(super) instances: Vec<Instance>,
    sprites: Vec<Sprite>,
    /// Each sprite once for each of its corners. Instances this small leave a GPU's lanes idle, and
    /// Chromium's software rasteriser makes a draw call of every one.
    pub(super) corners: Vec<[Sprite; SPRITE_CORNERS as usize]>,
    pub(super) sights: Range<u32>,
    pub(super) in_world: Range<u32>,
    pub(super) on_screen: Range<u32>,
}

impl Batches {
    pub(super) fn fill(&mut self, scene: &Scene, atlas: &mut Atlas) {
        self.fill_instances(scene);

        const GROUND: [Vec3; 2] = [Vec3::X, Vec3::Z];
        let [right, up, _] = scene.camera.axes();
        let sprites = &mut self.sprites;
        sprites.clear();
        sprites.extend(scene.sights.iter().map(|figure| figure.sprite(Vec3::ZERO, GROUND)));
        self.sights = 0..sprites.len() as u32;
        sprites.extend(scene.decals.iter().map(|figure| figure.sprite(DECAL_LIFT, GROUND)));
        sprites
            .extend(scene.billboards.iter().map(|(at, figure)| figure.sprite(*at, [right, -up])));
        self.in_world = self.sights.end..sprites.len() as u32;

        atlas.make_room();
        for item in &scene.overlay {
            match item {
                Overlay::Figure(figure) => {
                    sprites.push(figure.sprite(Vec3::ZERO, [Vec3::X, Vec3::Y]))
                }
                Overlay::Text(range, style) => {
                    atlas.lay_out(&scene.strings[range.clone()], style, sprites)
                }
            }
        }
        self.on_screen = self.in_world.end..sprites.len() as u32;
        self.corners.clear();
        self.corners.extend(sprites.iter().map(|&sprite| [sprite; SPRITE_CORNERS as usize]));
    }

    /// Each mesh with the range of its instances.
    pub(super) fn draws<'a>(
        &'a self,
        scene: &'a Scene,
    ) -> impl Iterator<Item = (&'a Mesh, Range<u32>)> {
        let runs = self.visible.chunk_by(|&a, &b| batch_key(scene, a) == batch_key(scene, b));
        runs.scan(0, |end, run| {
            let start = core::mem::replace(end, *end + run.len() as u32);
            Some((&scene.meshes[run[0]].mesh, start..*end))
        })
    }

    fn fill_instances(&mut self, scene: &Scene) {
        let in_view = scene.camera.sphere_test();
        self.visible.clear();
        self.visible.extend((0..scene.meshes.len()).filter(|&index| {
            let Placed { mesh, transform, .. } = &scene.meshes[index];
            let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
            let stretch = axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max);
            let reach = if mesh.casts_shadow { SHADOW_REACH_M } else { 0.0 };
            let centre = transform.transform_point3(mesh.geometry.centre);
            !mesh.geometry.indices.is_empty()
                && in_view(centre, mesh.geometry.radius * stretch + reach)
        }));
        self.visible.sort_unstable_by_key(|&index| (batch_key(scene, index), index));
        self.instances.clear();
        self.instances.extend(self.visible.iter().map(|&index| Instance::of(&scene.meshes[index])));
    }
}

/// What casts no shadow is mostly ground, and goes last so that its hidden pixels are never shaded.
fn batch_key(scene: &Scene, index: usize) -> (bool, usize) {
    let mesh = &scene.meshes[index].mesh;
    (!mesh.casts_shadow, mesh.id())
}
