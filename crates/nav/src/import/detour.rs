//! Detour's tile data, version 7, and the tile set that RecastDemo wraps it in.

use midlane_math::{Fx, Vec3};

use super::fixed;
use crate::error::{Result, ensure};
use crate::reader::Reader;
use crate::{ErrorKind, Link, Polygon};

pub(super) const SET_MAGIC: &[u8; 4] = b"TESM";
pub(super) const TILE_MAGIC: &[u8; 4] = b"VAND";

/// Marks an edge on the tile's border. The low bits say which border.
const PORTAL: u16 = 0x8000;

pub(super) struct Tile {
    /// Its column and row. Tiles that are layers of one place share them.
    pub(super) at: [i32; 2],
    pub(super) climb: Fx,
    pub(super) polygons: Vec<(Polygon, Vec<Beyond>)>,
    pub(super) links: Vec<Link>,
}

/// What is on the other side of an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Beyond {
    Wall,
    /// By its number within the tile.
    Polygon(u32),
    /// The next tile towards +x, +z, -x or -z, in that order.
    Tile(u8),
}

struct RawPolygon {
    vertices: Vec<u16>,
    neighbours: Vec<u16>,
    flags: u16,
    area: u8,
    is_connection: bool,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Tile>> {
    if bytes.starts_with(TILE_MAGIC) {
        return Ok(vec![tile(bytes, 0)?]);
    }
    let mut file = Reader::new(bytes);
    let (_, version, count) = (file.u32()?, file.u32()?, file.u32()?);
    ensure!(
        version == 1,
        Foreign,
        "this Detour tile set has version {version}; only 1 can be read"
    );
    file.take(28)?;
    file.part = "tiles";
    // The file does not say how wide a reference is, but a wide one moves the first tile's data.
    let is_wide = file.rest().get(16..20) == Some(TILE_MAGIC);
    let mut number = 0..;
    file.list(count, |file| {
        file.take(if is_wide { 8 } else { 4 })?;
        let size = file.u32()?;
        file.take(if is_wide { 4 } else { 0 })?;
        tile(file.take(size as usize)?, number.next().unwrap_or(0))
    })
}

fn tile(bytes: &[u8], number: u32) -> Result<Tile> {
    let mut file = Reader::new(bytes);
    ensure!(file.array()? == *TILE_MAGIC, Malformed, "tile {number} is not Detour tile data");
    let version = file.u32()?;
    ensure!(
        version == 7,
        Foreign,
        "tile {number} has Detour's version {version}; only 7 can be read"
    );
    let at = [file.u32()? as i32, file.u32()? as i32];
    file.take(8)?;
    let mut counts = [0; 8];
    for count in &mut counts {
        *count = file.u32()?;
    }
    let [polygons, vertices, links, meshes, detail_vertices, triangles, nodes, connections] =
        counts;
    file.take(12)?;
    let climb = Fx::from_f32(float(&mut file)?);
    file.take(28)?;

    let point = |file: &mut Reader<'_>| {
        let point = [float(file)?, float(file)?, float(file)?].map(f64::from);
        fixed(point, format_args!("a vertex of tile {number}"))
    };
    file.part = "vertices";
    let vertices = file.list(vertices, point)?;
    file.part = "polygons";
    let polygons = file.list(polygons, |file| raw_polygon(file, number))?;
    // A stored link is 12 bytes, or 16 with wide references. Only the size of the rest tells which.
    let sizes =
        [(meshes, 12), (detail_vertices, 12), (triangles, 4), (nodes, 16), (connections, 36)];
    let rest: u64 = sizes.iter().map(|&(count, size)| u64::from(count) * size).sum();
    let is_wide = file.rest().len() as u64 == rest + 16 * u64::from(links);
    file.part = "links";
    file.take((links as usize).saturating_mul(if is_wide { 16 } else { 12 }))?;
    file.part = "detail meshes";
    let meshes = file.list(meshes, |file| Ok((file.u32()?, file.u32()?, file.array::<4>()?[1])))?;
    let detail_vertices = file.list(detail_vertices, point)?;
    let triangles = file.list(triangles, Reader::array::<4>)?;
    file.part = "bounding volumes";
    file.take((nodes as usize).saturating_mul(16))?;

    let missing = |index: usize, what: &str| {
        ErrorKind::Malformed
            .because(format!("polygon {index} of tile {number} names {what} that is not there"))
    };
    let mut tile = Tile { at, climb, polygons: Vec::new(), links: Vec::new() };
    for (index, raw) in polygons.iter().enumerate().take_while(|(_, raw)| !raw.is_connection) {
        let corners = raw.vertices.iter().map(|&vertex| vertices.get(usize::from(vertex)).copied());
        let corners: Vec<Vec3> =
            corners.collect::<Option<_>>().ok_or_else(|| missing(index, "a vertex"))?;
        let (first_vertex, first_triangle, count) = meshes.get(index).copied().unwrap_or((0, 0, 0));
        let vertex = |index: u8| {
            let extra = detail_vertices.get(first_vertex as usize..).unwrap_or(&[]);
            corners.iter().chain(extra).nth(index.into()).copied()
        };
        let detail = (0..usize::from(count)).map(|offset| {
            let &[a, b, c, _] = triangles.get(first_triangle as usize..)?.get(offset)?;
            Some([vertex(a)?, vertex(b)?, vertex(c)?])
        });
        let detail: Vec<_> =
            detail.collect::<Option<_>>().ok_or_else(|| missing(index, "detail"))?;
        let beyond = raw.neighbours.iter().map(|&neighbour| match neighbour {
            0 => Beyond::Wall,
            PORTAL.. => Beyond::Tile((neighbour & 7) as u8 / 2),
            _ => Beyond::Polygon(u32::from(neighbour) - 1),
        });
        let polygon = Polygon::new(corners).with_flags(raw.flags).with_area(raw.area);
        tile.polygons.push((polygon.with_detail(detail), beyond.collect()));
    }
    file.part = "off-mesh connections";
    tile.links = file.list(connections, |file| {
        let (from, to, reach) = (point(file)?, point(file)?, Fx::from_f32(float(file)?));
        let (index, [flags, ..]) = (usize::from(file.u16()?), file.array::<6>()?);
        let raw = polygons.get(index).ok_or_else(|| missing(index, "a connection"))?;
        let link = if flags & 1 == 0 { Link::one_way(from, to) } else { Link::two_way(from, to) };
        Ok(link.with_reach(reach).with_flags(raw.flags).with_area(raw.area))
    })?;
    Ok(tile)
}

fn raw_polygon(file: &mut Reader<'_>, tile: u32) -> Result<RawPolygon> {
    file.u32()?;
    let (mut vertices, mut neighbours) = (file.list(6, Reader::u16)?, file.list(6, Reader::u16)?);
    let (flags, count, kind) = (file.u16()?, usize::from(file.u8()?), file.u8()?);
    ensure!(
        count <= 6,
        Malformed,
        "a polygon of tile {tile} has {count} vertices; Detour's have 6 at most"
    );
    vertices.truncate(count);
    neighbours.truncate(count);
    Ok(RawPolygon { vertices, neighbours, flags, area: kind & 0x3f, is_connection: kind >> 6 == 1 })
}

fn float(file: &mut Reader<'_>) -> Result<f32> {
    file.array().map(f32::from_le_bytes)
}
