//! Recast's steps, from triangles to polygons.

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};
use midlane_math::Fx;
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, ConvexVolume, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh, TriMesh,
};

use super::{BakeSettings, Level};
use crate::error::{Result, ensure};
use crate::import::fixed;
use crate::mesh::NONE;
use crate::{Error, ErrorKind, Mesh, MeshBuilder, Polygon};

/// Recast numbers its spans with 24 bits.
const MAX_COLUMNS: f32 = 16e6;
const MAX_CELLS_A_SIDE: f32 = 60_000.0;

// The finer settings are RecastDemo's.
const MIN_REGION_CELLS: u16 = 8 * 8;
const MERGED_REGION_CELLS: u16 = 20 * 20;
const MAX_EDGE_M: f32 = 12.0;
const EDGE_ERROR_CELLS: f32 = 1.3;
const DETAIL_SPACING_CELLS: f32 = 6.0;
const CORNERS: u16 = 6;

pub(super) fn bake(level: &Level, settings: &BakeSettings) -> Result<Mesh> {
    let &BakeSettings { radius_m, height_m, climb_m, slope_degrees, cell_m, cell_height_m } =
        settings;
    let vertices = level.triangles.as_flattened();
    let min = vertices.iter().copied().fold(Vec3::MAX, Vec3::min);
    let max = vertices.iter().copied().fold(Vec3::MIN, Vec3::max);
    let cells = (max - min) / Vec3::new(cell_m, cell_height_m, cell_m);
    ensure!(
        cells.x * cells.z <= MAX_COLUMNS && cells.max_element() <= MAX_CELLS_A_SIDE,
        Limit,
        "the level is {:.0} by {:.0} by {:.0} cells, over the limit of {MAX_COLUMNS} on the ground or {MAX_CELLS_A_SIDE} a side; \
         check that it is in metres, or use larger cells",
        cells.x,
        cells.y,
        cells.z
    );
    let no_ground = || {
        let hint = "check that y is up, that floors face up, and that the level is in metres";
        ErrorKind::Empty
            .because(format!("no ground is left for a unit of radius {radius_m} m; {hint}"))
    };
    if cells.x.min(cells.z) < 1.0 {
        return Err(no_ground());
    }

    let mut triangles = TriMesh {
        vertices: vertices.iter().map(|&vertex| vertex.into()).collect(),
        indices: (0..level.triangles.len() as u32).map(|it| UVec3::new(0, 1, 2) + 3 * it).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; level.triangles.len()],
    };
    triangles.mark_walkable_triangles(slope_degrees.to_radians());
    let (headroom, climb) =
        ((height_m / cell_height_m).ceil() as u16, (climb_m / cell_height_m) as u16);
    let aabb = Aabb3d { min, max: max + Vec3::Y * cell_height_m };
    let field = HeightfieldBuilder { aabb, cell_size: cell_m, cell_height: cell_height_m };
    let mut field = field.build().map_err(failed)?;
    field.populate_from_trimesh(triangles, headroom, climb).map_err(failed)?;

    let mut field = field.into_compact(headroom, climb).map_err(failed)?;
    field.erode_walkable_area((radius_m / cell_m).ceil() as u16);
    for (area, volumes) in (1..).zip(level.gates.values()) {
        for points in volumes.values() {
            field.mark_convex_poly_area(&volume(points, AreaType(area), settings));
        }
    }
    field.build_distance_field();
    field.build_regions(0, MIN_REGION_CELLS, MERGED_REGION_CELLS).map_err(failed)?;
    let max_edge = (MAX_EDGE_M / cell_m) as u16;
    let contours = field.build_contours(EDGE_ERROR_CELLS, max_edge, BuildContoursFlags::default());
    let polygons = contours.into_polygon_mesh(CORNERS).map_err(failed)?;
    if polygons.polygon_count() == 0 {
        return Err(no_ground());
    }
    let detail =
        DetailNavmesh::new(&polygons, &field, DETAIL_SPACING_CELLS * cell_m, cell_height_m);

    let (mut builder, areas) = convert(&polygons, &detail.map_err(failed)?)?;
    builder.climb(Fx::from_f32(climb_m));
    for (area, name) in (1..).zip(level.gates.keys()) {
        let members = Vec::from_iter((0..).zip(&areas).filter(|it| *it.1 == area).map(|it| it.0));
        ensure!(
            !members.is_empty(),
            Empty,
            "gate {name:?} covers no ground; make it reach the floor"
        );
        builder.gate(name, &members)?;
    }
    builder.build()
}

fn failed(cause: impl core::fmt::Display) -> Error {
    ErrorKind::Malformed.because(format!("Recast could not bake the level: {cause}"))
}

/// The convex hull of `points`, grown by the unit's radius. It is grown by a cell at least, so that
/// even a gate that is drawn as a sheet takes a whole row of them.
fn volume(points: &[Vec3], area: AreaType, settings: &BakeSettings) -> ConvexVolume {
    let reach = settings.radius_m.max(settings.cell_m);
    let around = |point: &Vec3| {
        let centre = point.xz();
        (0..8u8).map(move |eighth| {
            centre + Vec2::from_angle(f32::from(eighth) * core::f32::consts::FRAC_PI_4) * reach
        })
    };
    let mut grown: Vec<Vec2> = points.iter().flat_map(around).collect();
    grown.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut vertices = Vec::new();
    for _lower_then_upper in 0..2 {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in &grown {
            while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        vertices.extend(&chain[1..]);
        grown.reverse();
    }
    let heights = points.iter().map(|point| point.y);
    let min_y = heights.clone().fold(f32::MAX, f32::min) - settings.climb_m;
    let max_y = heights.fold(f32::MIN, f32::max) + 2.0 * settings.cell_height_m;
    ConvexVolume { vertices, min_y, max_y, area }
}

/// Recast's polygons, and the area of each.
fn convert(mesh: &PolygonNavmesh, detail: &DetailNavmesh) -> Result<(MeshBuilder, Vec<u8>)> {
    let point = |vertex: Vec3| fixed(vertex.to_array().map(f64::from), "the baked mesh");
    let scale = Vec3::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let rings =
        mesh.polygons.chunks(CORNERS.into()).zip(mesh.polygon_neighbors.chunks(CORNERS.into()));
    let mut builder = MeshBuilder::new();
    for ((indices, neighbours), part) in rings.zip(&detail.meshes) {
        let corners = (indices.iter().take_while(|&&index| index != PolygonNavmesh::NO_INDEX)).map(
            |&index| point(mesh.aabb.min + mesh.vertices[usize::from(index)].as_vec3() * scale),
        );
        let vertices = &detail.vertices[part.base_vertex_index as usize..];
        let triangles = detail.triangles[part.base_triangle_index as usize..]
            .iter()
            .take(part.triangle_count as usize);
        let triangles = triangles.map(|triangle| {
            let [a, b, c] = triangle.map(|index| point(vertices[usize::from(index)]));
            Ok([a?, b?, c?])
        });
        let mut polygon = Polygon::new(corners.collect::<Result<Vec<_>>>()?)
            .with_detail(triangles.collect::<Result<Vec<_>>>()?);
        let neighbours = neighbours[..polygon.corners.len()].iter();
        polygon.neighbours =
            neighbours.map(|&it| if it & 0x8000 == 0 { it.into() } else { NONE }).collect();
        builder.polygon(polygon);
    }
    Ok((builder, mesh.areas.iter().take(detail.meshes.len()).map(|area| area.0).collect()))
}
