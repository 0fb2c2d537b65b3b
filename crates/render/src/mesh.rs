use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, vec2};

use crate::lease::Lease;
use crate::{Solid, Texture};

/// The texture's place at each corner of a face: upright for a face that starts at its bottom left.
const FACE_UVS: [Vec2; 4] = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    /// The fourth is the glow.
    pub(crate) normal: [i8; 4],
    /// The fourth is how much of the instance's tint applies.
    pub(crate) color: [u8; 4],
    pub(crate) uv: Vec2,
    pub(crate) joints: [u8; 4],
    pub(crate) weights: [u8; 4],
}

impl Vertex {
    pub(crate) const RIGID: [u8; 4] = [u8::MAX, 0, 0, 0];

    pub(crate) fn pack_normal(normal: Vec3, glow: f32) -> [i8; 4] {
        (normal.normalize_or_zero().extend(glow) * 127.0).round().to_array().map(|part| part as i8)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
}

impl Sphere {
    pub(crate) fn transformed(self, by: &Affine3A) -> Self {
        let stretch = by.x_axis.length().max(by.y_axis.length()).max(by.z_axis.length());
        Self { centre: by.transform_point3(self.centre), radius: self.radius * stretch }
    }

    fn around(points: &[Vec3]) -> Option<Self> {
        let low = points.iter().copied().reduce(Vec3::min)?;
        let centre = low.midpoint(points.iter().copied().fold(low, Vec3::max));
        let radius = points.iter().map(|point| point.distance(centre)).fold(0.0, f32::max);
        Some(Self { centre, radius })
    }
}

#[derive(Debug)]
pub(crate) struct Geometry {
    pub(crate) lease: Lease,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    /// Around all of it, unposed.
    pub(crate) bounds: Option<Sphere>,
    /// Around what each joint moves, up to the highest joint that a vertex names.
    pub(crate) joint_bounds: Vec<Option<Sphere>>,
}

/// What covers a mesh's faces, in the order that they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Finish {
    Plain,
    Textured,
    CutOut,
}

/// A model, cheap to clone. All its instances in a frame are one draw call, whatever their poses.
///
/// Any thread may make one, with no renderer at hand. It is uploaded when first drawn, and
/// destroyed once its last clone is gone. A scene holds a clone, so that is after its last use.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) texture: Option<Texture>,
    pub(crate) finish: Finish,
    pub(crate) two_sided: bool,
    pub(crate) casts_shadow: bool,
}

impl Mesh {
    /// Welds solids into one model.
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        solids.into_iter().for_each(|solid| weld(&solid, &mut vertices, &mut indices));
        Self::of(vertices, indices)
    }

    /// Leaves it out of the shadow pass: for the ground, and for things made of light.
    #[must_use]
    pub fn without_shadow(self) -> Self {
        Self { casts_shadow: false, ..self }
    }

    /// Multiplies its colours by a texture. Each face of a [`Solid`] shows all of it.
    #[must_use]
    pub fn textured(self, texture: &Texture) -> Self {
        Self { texture: Some(texture.clone()), finish: Finish::Textured, ..self }
    }

    /// As [`textured`](Self::textured), but seen from both sides, and with holes where the texture
    /// is less than half opaque: for leaves and fences. Cut-outs are drawn after all that is opaque.
    #[must_use]
    pub fn cut_out(self, texture: &Texture) -> Self {
        Self { finish: Finish::CutOut, two_sided: true, ..self.textured(texture) }
    }

    pub(crate) fn has_joints(&self) -> bool {
        self.geometry.joint_bounds.len() > 1
    }

    /// Every index must name a vertex.
    pub(crate) fn of(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let joints = vertices.iter().flat_map(|vertex| vertex.joints).max().unwrap_or(0);
        let mut moved = vec![Vec::new(); usize::from(joints) + 1];
        for vertex in &vertices {
            for (joint, weight) in vertex.joints.into_iter().zip(vertex.weights) {
                moved[usize::from(joint)].extend((weight > 0).then_some(vertex.position));
            }
        }
        let geometry = Geometry {
            lease: Lease::default(),
            bounds: Sphere::around(&moved.concat()),
            joint_bounds: moved.iter().map(|points| Sphere::around(points)).collect(),
            vertices,
            indices,
        };
        Self {
            geometry: Arc::new(geometry),
            texture: None,
            finish: Finish::Plain,
            two_sided: false,
            casts_shadow: true,
        }
    }
}

fn weld(solid: &Solid, vertices: &mut Vec<Vertex>, indices: &mut Vec<u32>) {
    let mirrored = solid.transform.matrix3.determinant() < 0.0;
    let order = if mirrored { [3, 2, 1, 0] } else { [0, 1, 2, 3] };
    for face in &solid.faces {
        let corners = order.map(|corner| solid.transform.transform_point3(face[corner]));
        let [a, b, c, d] = corners;
        let normal = Vertex::pack_normal((c - a).cross(d - b), solid.glow);
        let first = vertices.len() as u32;
        vertices.extend(corners.into_iter().zip(order).map(|(position, corner)| {
            let [red, green, blue, _] = solid.colors[corner].to_bytes();
            Vertex {
                position,
                normal,
                color: [red, green, blue, if solid.tinted { u8::MAX } else { 0 }],
                uv: FACE_UVS[corner],
                joints: [solid.joint; 4],
                weights: Vertex::RIGID,
            }
        }));
        if a != b && b != c {
            indices.extend([first, first + 1, first + 2]);
        }
        if c != d && d != a {
            indices.extend([first, first + 2, first + 3]);
        }
    }
}
