//! Sewing Detour's tiles into one mesh.
//!
//! Each tile was cut into polygons by itself, so along a border an edge may face several others,
//! or a part of one. Edges are split until each faces exactly one edge, or a wall.

use std::collections::{BTreeMap, BTreeSet};

use midlane_math::{Fx, Vec3, fx};

use super::detour::{Beyond, Tile};
use crate::error::{Result, ensure};
use crate::mesh::NONE;
use crate::{Mesh, MeshBuilder};

/// Two tiles work the same border vertex out from different origins, so it differs by rounding.
const WELD: Fx = fx!(0.004);

/// The most edges on one side of a border. Each is tried against all on the other side.
const MAX_PORTALS: usize = 1024;

/// An edge on a tile's border.
#[derive(Clone, Copy)]
struct Portal {
    polygon: usize,
    edge: usize,
}

/// The stretch of a portal that faces one polygon.
struct Share {
    ends: [Fx; 2],
    neighbour: u32,
}

pub(super) fn join(tiles: Vec<Tile>) -> Result<Mesh> {
    let mut builder = MeshBuilder::new();
    builder.climb(tiles.iter().map(|tile| tile.climb).max().unwrap_or(Fx::ZERO));
    // By the tile on the lower side and the axis that crosses: the lower and the upper portals.
    let mut borders: BTreeMap<([i32; 2], usize), [Vec<Portal>; 2]> = BTreeMap::new();
    let mut links = Vec::new();
    for tile in tiles {
        let first = builder.polygons.len() as u32;
        for (mut polygon, beyond) in tile.polygons {
            for (edge, beyond) in beyond.into_iter().enumerate() {
                polygon.neighbours.push(if let Beyond::Polygon(it) = beyond {
                    first + it
                } else {
                    NONE
                });
                if let Beyond::Tile(side) = beyond {
                    let (axis, is_upper) = (usize::from(side % 2), side / 2);
                    let mut lower = tile.at;
                    lower[axis] = lower[axis].wrapping_sub(is_upper.into());
                    let portal = Portal { polygon: builder.polygons.len(), edge };
                    borders.entry((lower, axis)).or_default()[usize::from(is_upper)].push(portal);
                }
            }
            builder.polygon(polygon);
        }
        links.extend(tile.links);
    }

    weld(&mut builder, borders.values().flatten().flatten());
    let mut shares = BTreeMap::new();
    for (&([x, z], axis), [lower, upper]) in &borders {
        ensure!(
            lower.len().max(upper.len()) <= MAX_PORTALS,
            Limit,
            "tile ({x}, {z}) has over {MAX_PORTALS} edges on one border; use smaller tiles"
        );
        for (&a, &b) in lower.iter().flat_map(|a| upper.iter().map(move |b| (a, b))) {
            if let Some(ends) = overlap(&builder, a, b, axis) {
                for (own, other) in [(a, b), (b, a)] {
                    let (_, list) = shares.entry((own.polygon, own.edge)).or_insert((axis, vec![]));
                    list.push(Share { ends, neighbour: other.polygon as u32 });
                }
            }
        }
    }
    // Backwards, so that splitting an edge does not move those that are still to be split.
    for ((polygon, edge), (axis, shares)) in shares.into_iter().rev() {
        split(&mut builder, Portal { polygon, edge }, axis, shares);
    }
    wall_off_one_sided_edges(&mut builder);

    // Detour keeps a connection whose end touches no ground, and never uses it.
    let mesh = builder.build()?;
    links.retain(|link| link.land(&mesh).is_some());
    if links.is_empty() { Ok(mesh) } else { MeshBuilder { links, ..mesh.source }.build() }
}

fn ends(builder: &MeshBuilder, portal: Portal) -> [Vec3; 2] {
    let corners = &builder.polygons[portal.polygon].corners;
    [corners[portal.edge], corners[(portal.edge + 1) % corners.len()]]
}

/// The coordinate that changes along a border which `axis` crosses.
fn along(point: Vec3, axis: usize) -> Fx {
    [point.z, point.x][axis]
}

fn height_at([from, to]: [Vec3; 2], position: Fx, axis: usize) -> Fx {
    from.y
        + (to.y - from.y).mul_div(position - along(from, axis), along(to, axis) - along(from, axis))
}

/// Gives the coordinates of portals' ends that differ only by rounding the same value.
fn weld<'a>(builder: &mut MeshBuilder, portals: impl Iterator<Item = &'a Portal>) {
    let mut values: [BTreeMap<Fx, Fx>; 2] = Default::default();
    for end in portals.flat_map(|&portal| ends(builder, portal)) {
        values[0].insert(end.x, end.x);
        values[1].insert(end.z, end.z);
    }
    for values in &mut values {
        let mut anchor = Fx::MIN;
        for value in values.values_mut() {
            anchor = if *value - anchor > WELD { *value } else { anchor };
            *value = anchor;
        }
    }
    for corner in builder.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
        corner.x = values[0].get(&corner.x).copied().unwrap_or(corner.x);
        corner.z = values[1].get(&corner.z).copied().unwrap_or(corner.z);
    }
}

/// The stretch that two portals have in common, if they are on the same floor there. As in Detour,
/// that is when they cross in height, or one end is within twice the climb.
fn overlap(builder: &MeshBuilder, a: Portal, b: Portal, axis: usize) -> Option<[Fx; 2]> {
    let [a, b] = [a, b].map(|portal| ends(builder, portal));
    let span = |[from, to]: [Vec3; 2]| {
        (along(from, axis).min(along(to, axis)), along(from, axis).max(along(to, axis)))
    };
    let ends = [span(a).0.max(span(b).0), span(a).1.min(span(b).1)];
    let [first, last] = ends.map(|end| height_at(a, end, axis) - height_at(b, end, axis));
    let is_level =
        first.signum() != last.signum() || first.abs().min(last.abs()) <= builder.climb * 2;
    (ends[0] < ends[1] && is_level).then_some(ends)
}

fn split(builder: &mut MeshBuilder, portal: Portal, axis: usize, shares: Vec<Share>) {
    let [from, to] = ends(builder, portal);
    let mut cuts: Vec<Fx> = shares.iter().flat_map(|share| share.ends).collect();
    cuts.extend([along(from, axis), along(to, axis)]);
    cuts.sort_by_key(|&cut| (cut - along(from, axis)).abs());
    cuts.dedup();
    let corners = cuts[..cuts.len() - 1].iter().map(|&cut| {
        let y = height_at([from, to], cut, axis);
        if axis == 0 { Vec3::new(from.x, y, cut) } else { Vec3::new(cut, y, from.z) }
    });
    let neighbours = cuts.windows(2).map(|pair| {
        let covers =
            |share: &&Share| pair.iter().all(|cut| (share.ends[0]..=share.ends[1]).contains(cut));
        shares.iter().find(covers).map_or(NONE, |share| share.neighbour)
    });
    let polygon = &mut builder.polygons[portal.polygon];
    polygon.corners.splice(portal.edge..=portal.edge, corners);
    polygon.neighbours.splice(portal.edge..=portal.edge, neighbours);
}

/// Where two floors both come within climbing height of one edge, it can join only one of them.
fn wall_off_one_sided_edges(builder: &mut MeshBuilder) {
    let key = |builder: &MeshBuilder, polygon: usize, edge: usize| {
        let [from, to] = ends(builder, Portal { polygon, edge }).map(|end| (end.x, end.z));
        (polygon as u32, builder.polygons[polygon].neighbours[edge], from, to)
    };
    let edges: Vec<(usize, usize)> = (builder.polygons.iter().enumerate())
        .flat_map(|(number, polygon)| (0..polygon.corners.len()).map(move |edge| (number, edge)))
        .collect();
    let known: BTreeSet<_> =
        edges.iter().map(|&(polygon, edge)| key(builder, polygon, edge)).collect();
    for (polygon, edge) in edges {
        let (own, other, from, to) = key(builder, polygon, edge);
        if !known.contains(&(other, own, to, from)) {
            builder.polygons[polygon].neighbours[edge] = NONE;
        }
    }
}
