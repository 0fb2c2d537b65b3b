//! Baking a mesh from flat outlines, in integers, so that every machine gets the same one.

mod merge;
mod offset;
mod snap;
mod triangulate;

use std::collections::{BTreeMap, BTreeSet};

use midlane_math::{Fx, Vec2};

use self::triangulate::Triangles;
use crate::error::{Result, ensure};
use crate::mesh::check_range;
use crate::point::Point;
use crate::{Mesh, MeshBuilder, Polygon};

/// The bake works on a grid of two to this power raw units, about a millimetre.
const GRID_BITS: u32 = 6;

/// A flat level as a designer draws it: a boundary, with walls, gates and areas inside.
///
/// Shapes are lists of corners, going round either way. They may overlap each other and stick out
/// of the boundary, but not cross themselves. A wall or a gate may also be a line of two points, or
/// a single point.
///
/// [Baking](Outline::bake) is exact and takes milliseconds, so each peer can do it at load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Shape {
    kind: Kind,
    corners: Vec<Vec2>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Boundary,
    Wall,
    Gate(String),
    Area(u8),
}

/// What a triangle is, by the shapes that cover it. Where those overlap, the last one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Paint<'a> {
    gate: Option<&'a str>,
    area: u8,
}

impl Outline {
    /// The most corners of all shapes together.
    pub const MAX_CORNERS: usize = 10_000;

    /// The largest radius of a unit.
    pub const MAX_RADIUS: Fx = Fx::from_int(256);

    /// Open ground inside `boundary`.
    pub fn new(boundary: &[Vec2]) -> Self {
        Self { shapes: Vec::new() }.with(Kind::Boundary, boundary)
    }

    /// Adds ground that no one can walk on.
    #[must_use]
    pub fn wall(self, corners: &[Vec2]) -> Self {
        self.with(Kind::Wall, corners)
    }

    /// Adds ground that is a wall while its [`Gate`](crate::Gate) is closed. Shapes with the same
    /// name open and close together.
    #[must_use]
    pub fn gate(self, name: &str, corners: &[Vec2]) -> Self {
        self.with(Kind::Gate(name.to_owned()), corners)
    }

    /// Marks ground with an area, which a [`Filter`](crate::Filter) can give a cost.
    #[must_use]
    pub fn area(self, area: u8, corners: &[Vec2]) -> Self {
        self.with(Kind::Area(area), corners)
    }

    fn with(mut self, kind: Kind, corners: &[Vec2]) -> Self {
        self.shapes.push(Shape { kind, corners: corners.to_vec() });
        self
    }

    /// Makes the mesh of where the centre of a unit of `radius` can be: that far from the boundary,
    /// from walls and from closed gates. The ground is at height zero.
    pub fn bake(&self, radius: Fx) -> Result<Mesh> {
        let most = Self::MAX_RADIUS;
        ensure!((Fx::ZERO..=most).contains(&radius), Range, "radius {radius} m is not 0 to {most}");
        let count: usize = self.shapes.iter().map(|shape| shape.corners.len()).sum();
        let most = Self::MAX_CORNERS;
        ensure!(count <= most, Limit, "the outline has {count} corners; the limit is {most}");

        let rings = (0..self.shapes.len()).map(|index| self.ring(index, radius));
        let arrangement = snap::arrange(&rings.collect::<Result<Vec<_>>>()?)?;
        let triangles = Triangles::new(&arrangement.points, arrangement.borders.keys().copied());
        let ground = self.paint(&triangles, &arrangement.borders);
        ensure!(!ground.is_empty(), Empty, "no ground is left for a unit of radius {radius} m");

        let mut builder = MeshBuilder::new();
        for shape in &self.shapes {
            if let Kind::Gate(name) = &shape.kind {
                builder.gate(name, &[])?;
            }
        }
        for (ring, paint) in merge::into_convex(&arrangement.points, ground) {
            let corner = |&index: &u32| {
                let Point { x, y } = arrangement.points[index as usize];
                let point = Point::clamped(i64::from(x) << GRID_BITS, i64::from(y) << GRID_BITS);
                Vec2::from(point).at_height(Fx::ZERO)
            };
            let corners: Vec<_> = ring.iter().map(corner).collect();
            let polygon = builder.polygon(Polygon::new(corners).with_area(paint.area));
            if let Some(name) = paint.gate {
                builder.gate(name, &[polygon])?;
            }
        }
        builder.build()
    }

    /// The ring on the grid that winds round what a shape covers, once it is grown by the radius.
    /// The boundary's runs the other way: it covers what is outside it.
    fn ring(&self, index: usize, radius: Fx) -> Result<Vec<Point>> {
        let Shape { kind, corners } = &self.shapes[index];
        let same_kind = self.shapes[..=index].iter().filter(|shape| shape.kind == *kind).count();
        let name = match kind {
            Kind::Boundary => "the boundary".to_owned(),
            Kind::Wall => format!("wall {same_kind}"),
            Kind::Gate(name) => format!("gate {name:?}"),
            Kind::Area(area) => format!("area {area}"),
        };
        for corner in corners {
            check_range(corner.at_height(Fx::ZERO), format_args!("{name}"))?;
        }
        let to_grid = |value: Fx| (value.raw() + (1 << (GRID_BITS - 1))) >> GRID_BITS;
        let points = corners.iter().map(|it| Point::new(to_grid(it.x), to_grid(it.y))).collect();
        let radius = if matches!(kind, Kind::Area(_)) { 0 } else { to_grid(radius) };
        let needs_area = radius == 0 || *kind == Kind::Boundary;
        let mut ring = offset::tidy(points, needs_area, &name)?;
        if *kind == Kind::Boundary {
            ring.reverse();
        }
        Ok(offset::grow(&ring, radius))
    }

    /// Floods the triangles from outside, counting how often each shape winds round each one, and
    /// keeps those that can be walked on.
    fn paint(
        &self,
        triangles: &Triangles<'_>,
        borders: &snap::Borders,
    ) -> Vec<([u32; 3], Paint<'_>)> {
        let mut ground = Vec::new();
        let mut seen = BTreeSet::new();
        let outside = BTreeMap::from([(0, 1)]);
        let mut stack = Vec::from_iter(triangles.hull_edge().map(|edge| (edge, outside)));
        while let Some(((a, b), mut windings)) = stack.pop() {
            let Some(c) = triangles.apex(a, b).filter(|_| !seen.contains(&(a, b))) else {
                continue;
            };
            seen.extend([(a, b), (b, c), (c, a)]);
            for &(shape, turns) in borders.get(&(a.min(b), a.max(b))).into_iter().flatten() {
                *windings.entry(shape).or_insert(0) += if a < b { turns } else { -turns };
            }
            windings.retain(|_, turns| *turns != 0);
            let mut paint = Some(Paint { gate: None, area: 0 });
            for (&shape, _) in windings.iter().filter(|(_, turns)| **turns > 0) {
                paint = paint.and_then(|paint| match &self.shapes[shape].kind {
                    Kind::Boundary | Kind::Wall => None,
                    Kind::Gate(name) => Some(Paint { gate: Some(name), ..paint }),
                    &Kind::Area(area) => Some(Paint { area, ..paint }),
                });
            }
            ground.extend(paint.map(|paint| ([a, b, c], paint)));
            stack.extend([((c, b), windings.clone()), ((a, c), windings)]);
        }
        ground
    }
}
