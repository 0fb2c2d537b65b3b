//! From polygons, which rounding may have dented, to cells that are exactly convex.

use std::collections::BTreeMap;

use super::{Cell, Edge, Facet, NONE, Polygon};
use crate::ErrorKind;
use crate::error::{Result, ensure};
use crate::point::{Bounds, Line, METRE, Point, double_area, ring};

/// A dent up to this deep is taken for rounding: floats near 16 km are 1 mm apart.
const DENT: i64 = METRE as i64 / 256;

/// Bounds the edges' indices, which share a heap key with a cost.
const MAX_EDGES: usize = 6 << 20;

pub(super) fn check_edge_count(edges: usize) -> Result<()> {
    ensure!(edges <= MAX_EDGES, Limit, "the mesh has more than {MAX_EDGES} edges");
    Ok(())
}

/// Refuses a polygon that is not convex, and turns it so that its inside is on the left.
pub(super) fn orient(polygon: &mut Polygon, number: usize) -> Result<()> {
    let (count, most) = (polygon.corners.len(), Polygon::MAX_CORNERS);
    ensure!(count >= 3, Shape, "polygon {number} is degenerate: it has {count} corners");
    ensure!(count <= most, Limit, "polygon {number} has {count} corners; the limit is {most}");
    let area = double_area(&polygon.points());
    if area < 0 {
        polygon.corners.reverse();
        polygon.neighbours.reverse();
        if !polygon.neighbours.is_empty() {
            polygon.neighbours.rotate_left(1);
        }
    }
    let points = polygon.points();
    for (index, edge) in ring(&points).enumerate() {
        let corner = polygon.corners[index];
        let (x, z) = (corner.x, corner.z);
        let repeats = points[..index].contains(&edge.from);
        ensure!(!repeats, Shape, "polygon {number} is degenerate: it repeats corner ({x}, {z})");
        let chord = Line::new(points[(index + count - 1) % count], edge.to);
        ensure!(
            chord.side(edge.from) <= DENT * chord.along().length(),
            Shape,
            "polygon {number} is not convex at ({x}, {z}); split it there"
        );
        let crosses = ring(&points).any(|other| edge.crosses(other));
        ensure!(!crosses, Shape, "polygon {number} is not convex: it crosses itself");
    }
    ensure!(area != 0, Shape, "polygon {number} is degenerate: its corners are in one line");
    Ok(())
}

/// A ring of corners, each with the polygon beyond the edge that it starts.
type Piece = Vec<(Point, u32)>;

pub(super) fn cut(polygons: &[Polygon]) -> Result<(Vec<Cell>, Vec<Edge>, Vec<Facet>)> {
    let mut pieces: Vec<(u32, Piece)> = Vec::new();
    let mut facets = Vec::new();
    let mut surfaces = Vec::new();
    for (number, polygon) in (0..).zip(polygons) {
        let neighbours = polygon.neighbours.iter().copied();
        pieces.push((number, polygon.points().into_iter().zip(neighbours).collect()));
        let first = facets.len() as u32;
        let heights = Facet::cover(polygon, &mut facets);
        surfaces.push((first..facets.len() as u32, heights));
    }

    let (mut cells, mut edges) = (Vec::new(), Vec::new());
    while let Some((number, piece)) = pieces.get_mut(cells.len()) {
        let number = *number;
        if let Some(rest) = split_at_dent(piece, number)? {
            pieces.push((number, rest));
            continue;
        }
        let first = edges.len() as u32;
        for (index, &(from, neighbour)) in piece.iter().enumerate() {
            let line = Line::new(from, piece[(index + 1) % piece.len()].0);
            edges.push(Edge { line, neighbour, twin: NONE, side: 0, corner: NONE });
        }
        check_edge_count(edges.len())?;
        let (facets, [lowest, highest]) = surfaces[number as usize].clone();
        cells.push(Cell {
            edges: first..edges.len() as u32,
            ground: polygons[number as usize].ground,
            area: polygons[number as usize].area,
            region: NONE,
            pocket: NONE,
            polygon: number,
            bounds: Bounds::of(piece.iter().map(|corner| corner.0)),
            lowest,
            highest,
            facets,
            jumps: 0..0,
        });
    }
    pair_edges(&cells, &mut edges)?;
    Ok((cells, edges, facets))
}

/// If `piece` has a dent, cuts across from it, keeps one part and returns the other.
fn split_at_dent(piece: &mut Piece, number: u32) -> Result<Option<Piece>> {
    let count = piece.len();
    let at = |piece: &Piece, index: usize| piece[index % count].0;
    let is_dent = |&index: &usize| {
        let [before, corner, after] = [count - 1, 0, 1].map(|offset| at(piece, index + offset));
        let (turn, ahead) = (corner - before, after - corner);
        turn.cross(ahead) < 0 || (turn.cross(ahead) == 0 && turn.dot(ahead) < 0)
    };
    let Some(dent) = (0..count).find(is_dent) else { return Ok(None) };
    piece.rotate_left(dent);
    let points: Vec<Point> = piece.iter().map(|corner| corner.0).collect();
    let (into, out_of) = (Line::new(points[count - 1], points[0]), Line::new(points[0], points[1]));
    let across = (2..count - 1)
        .filter(|&index| {
            let cut = Line::new(points[0], points[index]);
            let is_inside = into.side(cut.to) > 0 || out_of.side(cut.to) > 0;
            let touches = |point: &Point| cut.holds(*point) && ![cut.from, cut.to].contains(point);
            is_inside && !points.iter().any(touches) && !ring(&points).any(|edge| edge.crosses(cut))
        })
        .max_by_key(|&index| into.side(points[index]).min(out_of.side(points[index])))
        .ok_or_else(|| {
            ErrorKind::Shape.because(format!("polygon {number} is degenerate: it folds on itself"))
        })?;
    let mut rest = piece.split_off(across);
    piece.push((points[across], number));
    rest.push((points[0], number));
    Ok(Some(rest))
}

/// Turns each edge's neighbour from a polygon into a cell, and finds its twin there.
fn pair_edges(cells: &[Cell], edges: &mut [Edge]) -> Result<()> {
    let mut by_ends = BTreeMap::new();
    for (number, cell) in (0..).zip(cells) {
        for index in cell.edges.clone() {
            let Edge { line, neighbour, .. } = edges[index as usize];
            if neighbour != NONE {
                by_ends.insert((cell.polygon, neighbour, line.from, line.to), (number, index));
            }
        }
    }
    for (&(polygon, neighbour, from, to), &(_, index)) in &by_ends {
        let &(cell, twin) = by_ends.get(&(neighbour, polygon, to, from)).ok_or_else(|| {
            ErrorKind::Malformed.because(format!(
                "polygon {polygon} names {neighbour} as a neighbour, but they do not share the edge"
            ))
        })?;
        edges[index as usize] = Edge { neighbour: cell, twin, ..edges[index as usize] };
    }
    Ok(())
}
