//! A glTF file's triangles, welded into one mesh for each texture.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Material};

use super::file::{File, Result, bad, get};
use crate::mesh::Vertex;
use crate::{Color, Mesh, Texture};

/// Even an empty primitive costs as much as this many numbers.
const PRIMITIVE_COST: usize = 256;

/// What moves a primitive's vertices.
pub(super) enum Attachment {
    /// Nothing: they are put here once.
    Fixed(Affine3A),
    Joint(u8),
    /// The joint for each number that a vertex gives.
    Skin(Vec<u8>),
}

/// All that differs between draw calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    image: Option<Index<Image>>,
    cut_out: bool,
    two_sided: bool,
}

#[derive(Default)]
pub(super) struct Parts(BTreeMap<Look, (Vec<Vertex>, Vec<u32>)>);

impl Parts {
    pub(super) fn add(
        &mut self,
        file: &mut File<'_>,
        primitive: &Primitive,
        attachment: &Attachment,
    ) -> Result<()> {
        file.spend(PRIMITIVE_COST)?;
        let (root, plain) = (file.root.clone(), Material::default());
        let material = primitive.material.map_or(Ok(&plain), |index| get(&root, index))?;
        let texture = material.pbr_metallic_roughness.base_color_texture.as_ref();
        let look = Look {
            image: texture.map(|info| get(&root, info.index)).transpose()?.map(|it| it.source),
            cut_out: material.alpha_mode != Valid(AlphaMode::Opaque),
            two_sided: material.double_sided,
        };
        let mut vertices = read_vertices(file, primitive, material, attachment)?;
        let mut triangles = read_triangles(file, primitive, vertices.len())?;
        // A strip or a fan makes three indices of each.
        file.spend(triangles.len() * 2)?;
        if matches!(attachment, Attachment::Fixed(place) if place.matrix3.determinant() < 0.0) {
            triangles.iter_mut().for_each(|triangle| triangle.reverse());
        }
        if !primitive.attributes.contains_key(&Valid(Semantic::Normals)) {
            file.spend(triangles.len() * 3 * size_of::<Vertex>() / 4)?;
            vertices = flat_shaded(&vertices, &mut triangles);
        }
        let (all_vertices, all_indices) = self.0.entry(look).or_default();
        let first = all_vertices.len() as u32;
        all_indices.extend(triangles.as_flattened().iter().map(|index| first + index));
        all_vertices.extend(vertices);
        Ok(())
    }

    pub(super) fn finish(self, file: &mut File<'_>) -> Result<Vec<Mesh>> {
        let root = file.root.clone();
        let mesh = |(look, (vertices, indices)): (Look, _)| {
            let mut mesh = Mesh::of(vertices, indices);
            if let Some(index) = look.image {
                let mut image = file.image(get(&root, index)?)?;
                mesh = if look.cut_out {
                    mesh.cut_out(&Texture::new(image).mipmapped())
                } else {
                    image.pixels.iter_mut().for_each(|pixel| *pixel = pixel.opaque());
                    mesh.textured(&Texture::premultiplied(image).mipmapped())
                };
            }
            Ok(Mesh { two_sided: look.two_sided, ..mesh })
        };
        self.0.into_iter().map(mesh).collect()
    }
}

fn read_vertices(
    file: &mut File<'_>,
    primitive: &Primitive,
    material: &Material,
    attachment: &Attachment,
) -> Result<Vec<Vertex>> {
    let surface = &material.pbr_metallic_roughness;
    let uv_set = surface.base_color_texture.as_ref().map_or(0, |texture| texture.tex_coord);
    let mut read = |semantic, pad| {
        let index = primitive.attributes.get(&Valid(semantic));
        index.map_or(Ok(Vec::new()), |&index| file.read::<4>(index, pad))
    };
    let (positions, normals) = (read(Semantic::Positions, 0.0)?, read(Semantic::Normals, 0.0)?);
    let (uvs, colors) = (read(Semantic::TexCoords(uv_set), 0.0)?, read(Semantic::Colors(0), 1.0)?);
    let (joints, weights) = (read(Semantic::Joints(0), 0.0)?, read(Semantic::Weights(0), 0.0)?);

    let place = if let Attachment::Fixed(place) = attachment { *place } else { Affine3A::IDENTITY };
    let turn_normal = place.matrix3.inverse().transpose();
    let vertex = |index: usize| {
        let at = |list: &[[f32; 4]], default| list.get(index).map_or(default, |&it| Vec4::from(it));
        // The file's colours are linear, and the renderer takes a square root for sRGB.
        let color =
            (at(&colors, Vec4::ONE) * Vec4::from(surface.base_color_factor.0)).map(f32::sqrt);
        let (joints, weights) = match attachment {
            Attachment::Fixed(_) => ([0; 4], Vertex::RIGID),
            Attachment::Joint(joint) => ([*joint; 4], Vertex::RIGID),
            Attachment::Skin(skin) => {
                let joint = |number: f32| skin.get(number as usize).copied();
                let [Some(a), Some(b), Some(c), Some(d)] =
                    at(&joints, Vec4::ZERO).to_array().map(joint)
                else {
                    return Err(bad("a vertex names a joint that its skin lacks"));
                };
                ([a, b, c, d], shares(at(&weights, Vec4::X)))
            }
        };
        Ok(Vertex {
            position: place.transform_point3(at(&positions, Vec4::ZERO).truncate()),
            normal: Vertex::pack_normal(turn_normal * at(&normals, Vec4::Y).truncate(), 0.0),
            color: Color::from_unit(color).opaque().to_bytes(),
            uv: at(&uvs, Vec4::ZERO).truncate().truncate(),
            joints,
            weights,
        })
    };
    (0..positions.len()).map(vertex).collect()
}

/// Weights as bytes that add up to exactly one, or the vertex would be pulled to the origin.
fn shares(weights: Vec4) -> [u8; 4] {
    let weights = weights.max(Vec4::ZERO);
    let mut bytes = (weights / weights.element_sum() * 255.0).to_array().map(|share| share as u8);
    let rest = bytes.iter().fold(u8::MAX, |rest, &byte| rest.saturating_sub(byte));
    bytes[weights.max_position()] += rest;
    bytes
}

/// Points and lines give none.
fn read_triangles(
    file: &mut File<'_>,
    primitive: &Primitive,
    vertices: usize,
) -> Result<Vec<[u32; 3]>> {
    let indices: Vec<u32> = match primitive.indices {
        Some(index) => file.read(index, 0.0)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    if indices.iter().any(|&index| index as usize >= vertices) {
        return Err(bad("a triangle names a vertex that its mesh lacks"));
    }
    let runs = indices.windows(3);
    Ok(match primitive.mode {
        Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => {
            runs.enumerate().map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
        _ => Vec::new(),
    })
}

/// Gives each triangle vertices of its own, with its normal.
fn flat_shaded(shared: &[Vertex], triangles: &mut [[u32; 3]]) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for triangle in triangles {
        let corners = triangle.map(|index| shared[index as usize]);
        let [a, b, c]: [Vec3; 3] = corners.map(|corner| corner.position);
        let normal = Vertex::pack_normal((b - a).cross(c - a), 0.0);
        *triangle = [0, 1, 2].map(|corner| vertices.len() as u32 + corner);
        vertices.extend(corners.map(|corner| Vertex { normal, ..corner }));
    }
    vertices
}
