//! Walking the mesh in a straight line.

use midlane_math::{Fx, Vec2};

use crate::fan::{Terrain, Turn, Wedge};
use crate::mesh::{Edge, Spot};
use crate::point::{Line, METRE, Point, Ratio};
use crate::{Filter, Mesh, Place, obstacle};

/// How far a straight line got.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub(crate) spot: Spot,
    pub(crate) travelled: Ratio,
    pub(crate) wall: Option<Wall>,
}

/// What stopped a ray: the line through `origin`, with the free side on the left of `along`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub(crate) origin: Point,
    pub(crate) along: Point,
}

impl From<Line> for Wall {
    fn from(line: Line) -> Self {
        Self { origin: line.from, along: line.along() }
    }
}

impl Ray {
    /// Whether a wall, a closed gate or an obstacle stopped the ray short of its end.
    pub fn is_hit(&self) -> bool {
        self.wall.is_some()
    }

    /// Where the ray stopped, or its end if nothing stopped it.
    pub fn place(&self) -> Place {
        self.spot.into()
    }

    /// The share of the way that was travelled, from 0 to 1.
    pub fn fraction(&self) -> Fx {
        self.travelled.to_fx()
    }

    /// The unit vector out of whatever stopped the ray.
    pub fn normal(&self) -> Option<Vec2> {
        self.wall.map(|wall| wall.along.left().with_length(METRE.into()).into())
    }
}

impl Mesh {
    /// Follows the ground in a straight line from `from` towards `to`.
    ///
    /// Touching is not hitting: a ray may run along a wall, graze a corner, or end on either.
    pub fn raycast(&self, from: Place, to: Vec2, filter: &Filter<'_>) -> Ray {
        self.cast(self.spot(from, filter), to.into(), filter)
    }

    #[inline]
    pub(crate) fn cast(&self, from: Spot, to: Point, filter: &Filter<'_>) -> Ray {
        let ray = self.cast_on_ground(from, to, filter);
        if filter.obstacles.is_empty() { ray } else { obstacle::cut(self, from, to, ray, filter) }
    }

    /// A ray that obstacles do not stop. Which cells it enters is decided by exact signs alone;
    /// only the point where it hits is rounded.
    pub(crate) fn cast_on_ground(&self, from: Spot, to: Point, filter: &Filter<'_>) -> Ray {
        let terrain = Terrain { mesh: self, filter, came_by: from.side };
        let line = Line::new(from.at, to);
        let mut spot = from;
        // A straight line enters no convex cell twice.
        for _ in 0..=self.cells.len() {
            let cell = self.cell(spot.cell);
            // The line leaves by the edge that runs from its right to its left.
            let mut exit = None;
            let edges = self.edges_of(cell);
            let mut start = line.side(edges[0].line.from);
            for (index, edge) in (cell.edges.start..).zip(edges) {
                let end = line.side(edge.line.to);
                if (start <= 0) & (end >= 0) & (start != end) {
                    exit = Some((index, edge, start, end));
                    break;
                }
                start = end;
            }
            let Some((index, edge, start, end)) = exit.filter(|exit| exit.1.line.side(to) < 0)
            else {
                return Ray { spot: Spot { at: to, ..spot }, travelled: Ratio::ONE, wall: None };
            };

            if start == 0 || end == 0 {
                let edge = if start == 0 { index } else { cell.after(index) };
                match pass_vertex(terrain, spot, Wedge { cell: spot.cell, edge }, line) {
                    Ok(beyond) => spot = beyond,
                    Err(ray) => return ray,
                }
            } else if terrain.beyond(cell, edge).is_some() {
                spot = self.cross(spot, edge);
            } else {
                let travelled = line.meets(edge.line);
                let stop = self.settle(cell, line.at(travelled)).map(|at| Spot { at, ..spot });
                return Ray { spot: stop.unwrap_or(from), travelled, wall: Some(edge.line.into()) };
            }
        }
        let wall = Wall { origin: from.at, along: line.along().left() };
        Ray { spot: from, travelled: Ratio::ZERO, wall: Some(wall) }
    }

    /// Goes over `edge`, and notes the side when that enters a gate.
    fn cross(&self, spot: Spot, edge: &Edge) -> Spot {
        let gate = |cell| self.cell(cell).ground.gate;
        let is_new = gate(spot.cell) != gate(edge.neighbour);
        let side = if is_new { self.edge(edge.twin).side } else { spot.side };
        Spot { at: spot.at, cell: edge.neighbour, side }
    }
}

/// Takes a line that runs exactly through a vertex into the cell beyond, turning round the vertex
/// either way. If walls bar both ways, it stops there, at the wall that is most in its direction.
#[cold]
fn pass_vertex(terrain: Terrain<'_>, spot: Spot, first: Wedge, line: Line) -> Result<Spot, Ray> {
    let (mesh, ahead) = (terrain.mesh, line.along());
    let at = mesh.edge(first.edge).line.from;
    let mut stop = (i64::MIN, Spot { at, ..spot }, mesh.edge(first.edge).line);
    for turn in [Turn::Left, Turn::Right] {
        let (mut spot, mut crossed) = (Spot { at, ..spot }, None);
        for wedge in terrain.fan(first, turn) {
            spot = crossed.map_or(spot, |edge| mesh.cross(spot, edge));
            let faces = |turn| terrain.flank(wedge, turn).line.along().cross(ahead) >= 0;
            if faces(Turn::Left) && faces(Turn::Right) {
                return Ok(spot);
            }
            crossed = Some(terrain.flank(wedge, turn));
        }
        if let Some(wall) = crossed {
            let away = if turn == Turn::Left { -wall.line.along() } else { wall.line.along() };
            let gain = away.dot(ahead) / away.length();
            if gain > stop.0 {
                stop = (gain, spot, wall.line);
            }
        }
    }
    let travelled = Ratio::new(ahead.dot(at - line.from), ahead.dot(ahead));
    Err(Ray { spot: stop.1, travelled, wall: Some(stop.2.into()) })
}
