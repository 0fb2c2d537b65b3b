//! glTF 2.0: the triangles of the default scene, where its nodes put them.

use std::io;

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::accessor::{Accessor, DataType, Dimensions};
use gltf::buffer::{Source, View};
use gltf::mesh::Mode;
use gltf::{Gltf, Primitive, Semantic};

use super::{Level, checked, gate_name};
use crate::error::{Result, ensure};
use crate::{Error, ErrorKind};

pub(super) fn read(
    bytes: &[u8],
    mut open: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Level> {
    if let Some(&[b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d]) = bytes.first_chunk() {
        let (size, promised) = (bytes.len(), u32::from_le_bytes([a, b, c, d]) as usize);
        ensure!(
            (20..=size).contains(&promised),
            Truncated,
            "the file is truncated: it has {size} of {promised} bytes"
        );
    }
    let Gltf { document, mut blob } =
        Gltf::from_slice_without_validation(bytes).map_err(invalid)?;
    let mut root = document.into_json();
    // Extensions that change only how a level looks are no obstacle to baking it.
    root.extensions_required
        .retain(|name| ["compression", "quantization"].iter().any(|it| name.contains(it)));
    if let Some(name) = root.extensions_required.first() {
        return Err(ErrorKind::Foreign
            .because(format!("the glTF needs {name:?}; export it without compression")));
    }
    (root.textures, root.images, root.materials) = Default::default();
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.material = None;
        let is_known = primitive.attributes.values().all(|it| it.value() < root.accessors.len());
        ensure!(
            is_known,
            Malformed,
            "the glTF is not valid: a mesh names an accessor that is not there"
        );
    }
    let document = gltf::Document::from_json(root).map_err(invalid)?;
    let buffers = document.buffers().map(|buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or_else(|| invalid("its binary part is missing")),
        Source::Uri(uri) => load(uri, &mut open),
    });
    let buffers = buffers.collect::<Result<Vec<_>>>()?;

    let mut level = Level::default();
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let roots = scene.iter().flat_map(|scene| scene.nodes());
    let mut stack: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY, (0, ""))).collect();
    let mut is_seen = vec![false; document.nodes().len()];
    while let Some((node, parent, mut object)) = stack.pop() {
        let number = node.index();
        ensure!(
            !std::mem::replace(&mut is_seen[number], true),
            Malformed,
            "the glTF is not valid: node {number} has two parents"
        );
        if gate_name(object.1).is_none() {
            object = (number, node.name().unwrap_or(""));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            for mut triangle in triangles(&primitive, &buffers)? {
                for corner in &mut triangle {
                    *corner = checked(
                        transform.transform_point3(*corner),
                        format_args!("node {number}"),
                    )?;
                }
                if transform.determinant() < 0.0 {
                    triangle.reverse();
                }
                level.add(object, triangle)?;
            }
        }
        stack.extend(node.children().map(|child| (child, transform, object)));
    }
    Ok(level)
}

fn invalid(cause: impl core::fmt::Display) -> Error {
    ErrorKind::Malformed.because(format!("the glTF is not valid: {cause}"))
}

fn load(uri: &str, open: &mut impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,")) {
        return base64::engine::general_purpose::STANDARD.decode(data).map_err(invalid);
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    open(&path).map_err(|error| {
        ErrorKind::Truncated.because(format!("cannot read its buffer {path:?}: {error}"))
    })
}

fn triangles(primitive: &Primitive<'_>, buffers: &[Vec<u8>]) -> Result<Vec<[Vec3; 3]>> {
    let Some(positions) = primitive.get(&Semantic::Positions) else { return Ok(Vec::new()) };
    let buffered_bytes = buffers.iter().map(Vec::len).sum();
    check(&positions, Dimensions::Vec3, &[DataType::F32], buffered_bytes)?;
    let whole_numbers = [DataType::U8, DataType::U16, DataType::U32];
    primitive.indices().map_or(Ok(()), |indices| {
        check(&indices, Dimensions::Scalar, &whole_numbers, buffered_bytes)
    })?;

    let short = || {
        ErrorKind::Truncated
            .because("the glTF is truncated: a mesh runs past the end of its buffer")
    };
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let vertices: Vec<Vec3> = reader.read_positions().ok_or_else(short)?.map(Vec3::from).collect();
    let corners = if primitive.indices().is_some() {
        let indices = reader.read_indices().ok_or_else(short)?.into_u32();
        let corners =
            indices.map(|index| vertices.get(index as usize).copied()).collect::<Option<_>>();
        corners.ok_or_else(|| invalid("an index is past the last vertex"))?
    } else {
        vertices
    };
    let runs = corners.array_windows().copied();
    Ok(match primitive.mode() {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => runs
            .enumerate()
            .map(|(i, [a, b, c])| if i % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
        Mode::TriangleFan => runs.map(|[_, b, c]| [corners[0], b, c]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

/// The reader takes an accessor's type, and the sizes and offsets of all its parts, on trust.
fn check(
    accessor: &Accessor<'_>,
    dimensions: Dimensions,
    types: &[DataType],
    buffered_bytes: usize,
) -> Result<()> {
    let is_readable = |view: View<'_>, offset: usize, item_bytes: usize| {
        let extents = [offset, view.offset(), view.length()];
        view.stride().unwrap_or(item_bytes) >= item_bytes
            && extents.into_iter().all(|bytes| u32::try_from(bytes).is_ok())
    };
    let is_sound = accessor.dimensions() == dimensions
        && types.contains(&accessor.data_type())
        && (1..=3 * Level::MAX_TRIANGLES).contains(&accessor.count())
        && match accessor.view() {
            Some(view) => is_readable(view, accessor.offset(), accessor.size()),
            // It is filled with zeros, of which a tiny file could otherwise ask for gigabytes.
            None => accessor.count() <= buffered_bytes,
        }
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            (1..=accessor.count()).contains(&sparse.count())
                && is_readable(indices.view(), indices.offset(), indices.index_type().size())
                && is_readable(values.view(), values.offset(), accessor.size())
        });
    ensure!(
        is_sound,
        Malformed,
        "the glTF is not valid: accessor {} has a wrong type or size",
        accessor.index()
    );
    Ok(())
}
