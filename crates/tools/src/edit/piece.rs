//! One thing that can be selected on a map.

use midlane_content::{Polygon, Thing};
use midlane_math::{Fx, Segment, Vec2};

/// What a [`Shape`] is, in the order of a map's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "as in the map format")]
pub enum Layer {
    Boundary,
    Wall,
    Brush,
    Gate,
    Lane,
}

impl Layer {
    /// What the file calls it.
    pub fn name(self) -> &'static str {
        ["boundary", "wall", "brush", "gate", "lane"][self as usize]
    }

    pub(super) fn is_area(self) -> bool {
        self != Self::Lane
    }

    pub(super) fn is_named(self) -> bool {
        matches!(self, Self::Gate | Self::Lane)
    }
}

/// An area or a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// What it is.
    pub layer: Layer,
    /// That of a gate or a lane. The boundary has the map's.
    pub name: String,
    /// Its corners.
    pub points: Vec<Vec2>,
}

impl Shape {
    pub(super) fn edges(&self) -> impl Iterator<Item = Segment> {
        let ends =
            self.points.iter().skip(1).chain(self.points.first().filter(|_| self.layer.is_area()));
        self.points.iter().zip(ends).map(|(&from, &to)| Segment::new(from, to))
    }

    /// The edge nearest to `point`, with its distance.
    pub(super) fn nearest_edge(&self, point: Vec2) -> (Fx, usize) {
        let distances = self.edges().map(|edge| edge.closest_point(point).distance(point));
        distances.zip(0..).min().unwrap_or((Fx::MAX, 0))
    }
}

/// A shape or a thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is its type")]
pub enum Piece {
    Shape(Shape),
    Thing(Thing),
}

impl Piece {
    /// The name of its table in the file.
    pub(super) fn table(&self) -> &'static str {
        self.shape().map_or("thing", |shape| shape.layer.name())
    }

    /// What messages call it.
    pub(super) fn title(&self) -> String {
        match self {
            Self::Shape(shape) if shape.layer.is_named() => {
                format!("{} {:?}", self.table(), shape.name)
            }
            Self::Shape(_) => self.table().into(),
            Self::Thing(Thing { kind, team: Some(team), .. }) => format!("{kind} of team {team}"),
            Self::Thing(thing) => thing.kind.clone(),
        }
    }

    pub(super) fn shape(&self) -> Option<&Shape> {
        if let Self::Shape(shape) = self { Some(shape) } else { None }
    }

    pub(super) fn thing(&self) -> Option<&Thing> {
        if let Self::Thing(thing) = self { Some(thing) } else { None }
    }

    pub(super) fn is(&self, layer: Layer) -> bool {
        self.shape().is_some_and(|shape| shape.layer == layer)
    }

    pub(super) fn points(&self) -> &[Vec2] {
        match self {
            Self::Shape(shape) => &shape.points,
            Self::Thing(thing) => std::slice::from_ref(&thing.at),
        }
    }

    pub(super) fn points_mut(&mut self) -> &mut [Vec2] {
        match self {
            Self::Shape(shape) => &mut shape.points,
            Self::Thing(thing) => std::slice::from_mut(&mut thing.at),
        }
    }

    /// How strongly a press at `point` claims it, the strongest lowest; none if it misses. What is
    /// small wins over what is large, and the ground inside the boundary is nobody's.
    pub(super) fn claim(&self, point: Vec2, reach_m: Fx) -> Option<(u8, Fx)> {
        let Some(shape) = self.shape() else {
            let distance_m = self.points()[0].distance(point);
            return (distance_m <= reach_m * 2).then_some((0, distance_m));
        };
        let (distance_m, _) = shape.nearest_edge(point);
        let is_inside = !matches!(shape.layer, Layer::Boundary | Layer::Lane)
            && Polygon::new(shape.points.clone()).is_ok_and(|area| area.contains(point));
        (is_inside || distance_m <= reach_m).then_some((1, distance_m))
    }
}
