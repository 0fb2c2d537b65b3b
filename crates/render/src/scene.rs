use core::ops::Range;
use std::sync::LazyLock;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, vec3};

use crate::text::TextStyle;
use crate::{Camera, Color, Figure, Mesh, Model, Rect, Solid, Sprite, Text, Texture, Vertex2d};

static BLOCK: LazyLock<Mesh> = LazyLock::new(|| Mesh::new([Solid::cuboid(Vec3::ONE).tinted()]));
static BALL: LazyLock<Mesh> = LazyLock::new(|| Mesh::new([Solid::ball(1.0, 14).tinted()]));

/// The sun, the sky, and what shows where nothing is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Towards the sun.
    pub direction: Vec3,
    /// The sun's light, which shadows block.
    pub sun: Color,
    /// The light from above, which reaches into shadows.
    pub sky: Color,
    /// The colour behind everything.
    pub backdrop: Color,
}

impl Default for Light {
    /// A warm afternoon with cool shadows.
    fn default() -> Self {
        Self {
            direction: vec3(-0.5, 0.85, 0.3),
            sun: Color::hex(0xe0d2b4),
            sky: Color::hex(0xa3b0cc),
            backdrop: Color::hex(0x141c2b),
        }
    }
}

/// One instance of a mesh in a scene.
#[derive(Clone, Debug)]
pub struct Placed {
    pub(crate) mesh: Mesh,
    pub(crate) transform: Affine3A,
    pub(crate) tint: Color,
    pub(crate) flash: Color,
    /// None, or one for each of the mesh's joints.
    pub(crate) joints: Vec<Affine3A>,
}

impl Placed {
    /// Bends it: matrix n moves what belongs to [joint](Solid::joint) n, within the mesh's own
    /// space. A joint without one stays, and a zero scale hides it. A [`Pose`](crate::Pose) makes
    /// them from a skeleton.
    pub fn pose(&mut self, joints: &[Affine3A]) -> &mut Self {
        let padded = joints.iter().chain(core::iter::repeat(&Affine3A::IDENTITY));
        self.joints.clear();
        self.joints.extend(padded.take(self.mesh.geometry.joint_bounds.len()));
        self
    }

    /// Colours the mesh's [`tinted`](Solid::tinted) solids, or all of a [`Model`].
    pub fn tint(&mut self, color: Color) -> &mut Self {
        self.tint = color;
        self
    }

    /// Washes all of it with a colour, as far as that is opaque: for hit feedback.
    pub fn flash(&mut self, color: Color) -> &mut Self {
        self.flash = color;
        self
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Overlay {
    Sprite(Sprite),
    /// The range is in [`Scene::strings`].
    Text(Range<usize>, TextStyle),
    /// The range is in [`Scene::indices`].
    Triangles(Texture, Range<u32>),
    Clip(Option<Rect>),
}

/// Everything in one frame, as plain data.
///
/// Whatever order they are added in, meshes are drawn first, then decals, billboards and the
/// overlay. Within the last three, later covers earlier.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) size_px: UVec2,
    pub(crate) density: f32,
    pub(crate) camera: Camera,
    pub(crate) light: Light,
    pub(crate) meshes: Vec<Placed>,
    pub(crate) decals: Vec<Sprite>,
    pub(crate) billboards: Vec<(Vec3, Sprite)>,
    pub(crate) sights: Vec<Figure>,
    pub(crate) fog: Color,
    pub(crate) overlay: Vec<Overlay>,
    pub(crate) strings: String,
    pub(crate) vertices: Vec<Vertex2d>,
    pub(crate) indices: Vec<u32>,
    clip: Option<Rect>,
    /// The buffers of earlier frames' poses.
    spare_joints: Vec<Vec<Affine3A>>,
}

impl Scene {
    /// An empty scene for a screen of `size_px` pixels, with `density` of them to a point.
    pub fn new(size_px: [u32; 2], density: f32) -> Self {
        let mut scene = Self {
            size_px: UVec2::ONE,
            density: 1.0,
            camera: Camera::default(),
            light: Light::default(),
            meshes: Vec::new(),
            decals: Vec::new(),
            billboards: Vec::new(),
            sights: Vec::new(),
            fog: Color::CLEAR,
            overlay: Vec::new(),
            strings: String::new(),
            vertices: Vec::new(),
            indices: Vec::new(),
            clip: None,
            spare_joints: Vec::new(),
        };
        scene.reset(size_px, density);
        scene
    }

    /// Makes it like a [new](Self::new) one, but keeps its buffers.
    pub fn reset(&mut self, size_px: [u32; 2], density: f32) {
        self.size_px = UVec2::from(size_px).max(UVec2::ONE);
        self.density = density;
        self.set_camera(Camera::default());
        self.light = Light::default();
        self.fog = Color::CLEAR;
        self.clip = None;
        for Placed { mesh, mut joints, .. } in self.meshes.drain(..) {
            joints.clear();
            self.spare_joints.extend(mesh.has_joints().then_some(joints));
        }
        self.vertices.clear();
        self.indices.clear();
        self.decals.clear();
        self.billboards.clear();
        self.sights.clear();
        self.overlay.clear();
        self.strings.clear();
    }

    /// The screen's width and height in points.
    pub fn size(&self) -> Vec2 {
        self.size_px.as_vec2() / self.density
    }

    /// The camera, fitted to this screen.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Sets the point of view.
    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = camera.with_viewport(self.size());
    }

    /// The lighting, to be changed.
    pub fn light_mut(&mut self) -> &mut Light {
        &mut self.light
    }

    /// Adds an instance of a mesh. The transform must not mirror it.
    pub fn mesh(&mut self, mesh: &Mesh, transform: Affine3A) -> &mut Placed {
        let joints = if mesh.has_joints() { self.spare_joints.pop() } else { None };
        self.meshes.push_mut(Placed {
            joints: joints.unwrap_or_default(),
            mesh: mesh.clone(),
            transform,
            tint: Color::WHITE,
            flash: Color::CLEAR,
        })
    }

    /// Adds an instance of each of a model's meshes, all in one [pose](crate::Pose::matrices).
    pub fn model(
        &mut self,
        model: &Model,
        transform: Affine3A,
        pose: &[Affine3A],
    ) -> &mut [Placed] {
        let first = self.meshes.len();
        for mesh in model.meshes() {
            let placed = self.mesh(mesh, transform);
            if !pose.is_empty() {
                placed.pose(pose);
            }
        }
        &mut self.meshes[first..]
    }

    /// Adds a plain box.
    pub fn block(
        &mut self,
        centre: impl Into<Vec3>,
        size: impl Into<Vec3>,
        color: Color,
    ) -> &mut Placed {
        let transform =
            Affine3A::from_scale_rotation_translation(size.into(), Quat::IDENTITY, centre.into());
        self.mesh(&BLOCK, transform).tint(color)
    }

    /// Adds a plain ball.
    pub fn ball(&mut self, centre: impl Into<Vec3>, radius_m: f32, color: Color) -> &mut Placed {
        let scale = Affine3A::from_scale(Vec3::splat(radius_m));
        self.mesh(&BALL, Affine3A::from_translation(centre.into()) * scale).tint(color)
    }

    /// Lays a figure on the ground (y = 0), under whatever stands there.
    pub fn decal(&mut self, figure: impl Into<Sprite>) {
        self.decals.push(figure.into());
    }

    /// Hangs a figure in the world, facing the camera, with its zero at `at`. It is in metres, and
    /// its y points down the screen.
    pub fn billboard(&mut self, at: Vec3, figure: impl Into<Sprite>) {
        self.billboards.push((at, figure.into()));
    }

    /// Turns fog of war on: meshes are multiplied by `shade` wherever nothing is
    /// [revealed](Self::reveal).
    pub fn set_fog(&mut self, shade: Color) {
        self.fog = shade;
    }

    /// Lifts the fog from a part of the ground. A [blurred](Figure::blurred) figure has a soft edge.
    pub fn reveal(&mut self, area: Figure) {
        self.sights.push(area);
    }

    /// Draws a figure on the screen.
    pub fn figure(&mut self, figure: impl Into<Sprite>) {
        self.overlay.push(Overlay::Sprite(figure.into()));
    }

    /// Draws a line of text on the screen.
    pub fn text(&mut self, text: Text<'_>) {
        let start = self.strings.len();
        self.strings.push_str(text.line);
        self.overlay.push(Overlay::Text(start..self.strings.len(), text.style));
    }

    /// Draws textured triangles on the screen, three indices each: for a GUI library's output. A
    /// triangle that names a missing vertex is left out.
    pub fn triangles(&mut self, texture: &Texture, vertices: &[Vertex2d], indices: &[u32]) {
        let (first, start) = (self.vertices.len() as u32, self.indices.len() as u32);
        let is_whole =
            |corners: &&[u32; 3]| corners.iter().all(|&at| (at as usize) < vertices.len());
        let triangles = indices.as_chunks().0.iter().filter(is_whole);
        self.indices.extend(triangles.flatten().map(|index| first + index));
        self.vertices.extend_from_slice(vertices);
        self.overlay.push(Overlay::Triangles(texture.clone(), start..self.indices.len() as u32));
    }

    /// The part of the screen that drawing is confined to, if any.
    pub fn clip(&self) -> Option<Rect> {
        self.clip
    }

    /// Confines what is drawn on the screen from now on. Each change is a draw call.
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        self.clip = clip;
        self.overlay.push(Overlay::Clip(clip));
    }
}
