//! Things that stand on the mesh for a while, with no rebake.

use midlane_math::{Fx, Vec2};
use midlane_world::State;

use crate::mesh::Spot;
use crate::point::{Bounds, Line, METRE, Point, Ratio, nudge_left, ring};
use crate::ray::{Ray, Wall};
use crate::{Filter, Mesh};

/// Thinner than this, rounding could bend the outline out of shape.
const MIN_RADIUS: i32 = METRE / 64;

/// Something that steps, rays and paths keep out of while it is in their [`Filter`]: a wall raised
/// by a skill, or a building. The default value is no obstacle at all.
///
/// It is the octagon drawn round a circle, or round a capsule, and it blocks every floor. A unit
/// that it appears on can move along it or out of it, but never deeper in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Obstacle {
    from: Vec2,
    to: Vec2,
    radius: Fx,
}

impl Obstacle {
    /// A pillar. The radius is how far units' centres stay from `centre`, so include their own.
    pub fn round(centre: Vec2, radius: Fx) -> Self {
        Self::wall(centre, centre, radius)
    }

    /// A wall whose middle line runs between two points.
    pub fn wall(from: Vec2, to: Vec2, radius: Fx) -> Self {
        Self { from, to, radius }
    }

    /// The ends of its middle line.
    pub fn ends(&self) -> [Vec2; 2] {
        [self.from, self.to]
    }

    /// How far it reaches from its middle line.
    pub fn radius(&self) -> Fx {
        self.radius
    }

    /// Whether `position` is inside it, and not merely on its outline.
    pub fn contains(&self, position: Vec2) -> bool {
        self.covers(position.into())
    }

    pub(crate) fn covers(&self, point: Point) -> bool {
        self.is_near(Bounds::of([point])) && ring(&self.outline(0)).all(|edge| edge.side(point) > 0)
    }

    pub(crate) fn is_present(&self) -> bool {
        self.radius > Fx::ZERO
    }

    /// A quick test that is true of all that it overlaps.
    pub(crate) fn is_near(&self, bounds: Bounds) -> bool {
        self.is_present() && {
            let reach = self.raw_radius() + self.raw_radius() / 4;
            let own = Bounds::of([self.from.into(), self.to.into()]);
            own.grown(Point::new(reach, reach)).overlaps(bounds)
        }
    }

    fn raw_radius(&self) -> i32 {
        self.radius.raw().clamp(MIN_RADIUS, 4096 * METRE)
    }

    /// The corners of its octagon, with the inside on the left, `margin` farther out.
    pub(crate) fn outline(&self, margin: i32) -> [Point; 8] {
        let (from, to) = (Point::from(self.from), Point::from(self.to));
        let radius = self.raw_radius() + margin;
        let ahead =
            if from == to { Point::new(radius, 0) } else { (to - from).with_length(radius.into()) };
        // The tangent of a sixteenth of a turn.
        let short = ahead.scaled(Ratio::new(408, 985));
        let (side, short_side) = (ahead.left(), short.left());
        let cap = [short - side, ahead - short_side, ahead + short_side, short + side];
        core::array::from_fn(|i| if i < 4 { to.moved(cap[i]) } else { from.moved(-cap[i - 4]) })
    }

    /// The nearest point that is `margin` outside, for a point inside.
    pub(crate) fn push_out(&self, point: Point, margin: i32) -> Point {
        nearest_face(&self.outline(margin), point).closest(point)
    }

    /// Where `line` first goes deeper in, and the wall that it meets there.
    pub(crate) fn stops(&self, line: Line) -> Option<(Ratio, Wall)> {
        if !self.is_near(Bounds::of([line.from, line.to])) {
            return None;
        }
        let outline = self.outline(0);
        if ring(&outline).all(|edge| edge.side(line.from) > 0) {
            let along = nearest_face(&outline, line.from).along();
            let wall = Wall { origin: line.from, along: -along };
            return (along.cross(line.along()) > 0).then_some((Ratio::ZERO, wall));
        }
        let sides = outline.map(|corner| line.side(corner));
        if sides.iter().all(|&side| side >= 0) || sides.iter().all(|&side| side <= 0) {
            return None;
        }
        let (_, face) =
            ring(&outline).enumerate().find(|&(i, _)| sides[i] >= 0 && sides[(i + 1) % 8] < 0)?;
        let enters = face.side(line.from) <= 0 && face.side(line.to) > 0;
        enters.then(|| (line.meets(face.reversed()), face.reversed().into()))
    }
}

fn nearest_face(outline: &[Point; 8], inside: Point) -> Line {
    let depth = |face: &Line| face.side(inside) / face.along().length().max(1);
    ring(outline).min_by_key(depth).unwrap_or_default()
}

pub(crate) fn blocks(obstacles: &[Obstacle], line: Line) -> bool {
    obstacles.iter().any(|obstacle| obstacle.stops(line).is_some())
}

/// Shortens a ray that was cast over the bare ground to the first obstacle on its way.
pub(crate) fn cut(mesh: &Mesh, from: Spot, to: Point, ray: Ray, filter: &Filter<'_>) -> Ray {
    let line = Line::new(from.at, to);
    let hits = filter.obstacles.iter().filter_map(|obstacle| obstacle.stops(line));
    let mut ray = match hits.min_by_key(|hit| hit.0) {
        Some((travelled, wall)) if travelled <= ray.travelled => {
            let contact = nudge_left(line.at(travelled), wall.origin, wall.along);
            let spot = mesh.cast_on_ground(from, contact, filter).spot;
            Ray { spot, travelled, wall: Some(wall) }
        }
        _ => ray,
    };
    // Where two walls meet, rounding away from one can be rounding into the other. Step after step,
    // that would let a unit creep through.
    if ray.is_hit() && blocks(filter.obstacles, Line::new(from.at, ray.spot.at)) {
        let back = Ratio::new(from.at.distance(ray.spot.at) - 64, line.along().length());
        let spot = mesh.cast_on_ground(from, line.at(back), filter).spot;
        ray.spot = if blocks(filter.obstacles, Line::new(from.at, spot.at)) { from } else { spot };
    }
    ray
}
