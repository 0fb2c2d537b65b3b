use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Solid;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: Vec3,
    /// The fourth is the glow.
    normal: [i8; 4],
    /// The fourth is how much of the instance's tint applies.
    color: [u8; 4],
}

#[derive(Debug, Default)]
pub(crate) struct Geometry {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
}

/// A model, cheap to clone. All its instances in a frame are one draw call.
///
/// Any thread may make one, with no renderer at hand. It is uploaded when first drawn, and freed
/// once its last clone is gone. A scene holds a clone, so that is always after its last use.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) casts_shadow: bool,
}

impl Mesh {
    /// Welds solids into one model.
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Self {
        let mut geometry = Geometry::default();
        solids.into_iter().for_each(|solid| geometry.add(&solid));

        let positions = || geometry.vertices.iter().map(|vertex| vertex.position);
        let low = positions().reduce(Vec3::min).unwrap_or_default();
        let centre = low.midpoint(positions().fold(low, Vec3::max));
        let radius = positions().map(|position| position.distance(centre)).fold(0.0, f32::max);
        Self { geometry: Arc::new(Geometry { centre, radius, ..geometry }), casts_shadow: true }
    }

    /// Leaves it out of the shadow pass: for the ground, and for things made of light.
    #[must_use]
    pub fn without_shadow(self) -> Self {
        Self { casts_shadow: false, ..self }
    }

    /// Tells geometries apart for as long as a strong or a weak reference holds the allocation.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.geometry).addr()
    }
}

impl Geometry {
    fn add(&mut self, solid: &Solid) {
        let mirrored = solid.transform.matrix3.determinant() < 0.0;
        let order = if mirrored { [3, 2, 1, 0] } else { [0, 1, 2, 3] };
        for face in &solid.faces {
            let corners = order.map(|corner| solid.transform.transform_point3(face[corner]));
            let [a, b, c, d] = corners;
            let normal = (c - a).cross(d - b).normalize_or_zero().extend(solid.glow) * 127.0;
            let first = self.vertices.len() as u32;
            self.vertices.extend(corners.into_iter().zip(order).map(|(position, corner)| {
                let [red, green, blue, _] = solid.colors[corner].to_bytes();
                Vertex {
                    position,
                    normal: normal.round().to_array().map(|part| part as i8),
                    color: [red, green, blue, if solid.tinted { u8::MAX } else { 0 }],
                }
            }));
            if a != b && b != c {
                self.indices.extend([first, first + 1, first + 2]);
            }
            if c != d && d != a {
                self.indices.extend([first, first + 2, first + 3]);
            }
        }
    }
}
