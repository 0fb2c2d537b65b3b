//! Tells whether a point is on a navmesh, with none of the mesh's own queries.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{Mesh, Polygon};

/// A client is told where others are only so exactly.
const ROUNDING_M: Fx = fx!(0.125);

type Point = [i128; 2];

/// Whether `point` is within an eighth of a metre of the ground of `mesh`, seen from above. It tries
/// every polygon, and so is for an [`Invariant`](crate::Invariant), not for rules.
pub fn is_on_mesh(mesh: &Mesh, point: Vec2) -> bool {
    let is_inside = |polygon| edges(polygon, point).filter(crosses_ray).count() % 2 == 1;
    mesh.polygons().iter().any(is_inside)
        || mesh.polygons().iter().flat_map(|polygon| edges(polygon, point)).any(is_near)
}

/// With `origin` at zero.
fn edges(polygon: &Polygon, origin: Vec2) -> impl Iterator<Item = [Point; 2]> {
    let corners = polygon.corners();
    let offset = |of: Fx, origin: Fx| i128::from(of.raw()) - i128::from(origin.raw());
    let pairs = corners.iter().zip(corners[1..].iter().chain(corners.first()));
    pairs.map(move |(a, b)| [a, b].map(|it| [offset(it.x, origin.x), offset(it.z, origin.y)]))
}

/// Whether an edge crosses the positive x axis.
fn crosses_ray(&[[ax, ay], [bx, by]]: &[Point; 2]) -> bool {
    (ay > 0) != (by > 0) && (ax * by - ay * bx > 0) == (by > 0)
}

fn is_near([[ax, ay], [bx, by]]: [Point; 2]) -> bool {
    let (dx, dy) = (bx - ax, by - ay);
    let whole = (dx * dx + dy * dy).max(1);
    let part = (-ax * dx - ay * dy).clamp(0, whole);
    let (x, y) = (ax + dx * part / whole, ay + dy * part / whole);
    x * x + y * y <= i128::from(ROUNDING_M.raw()).pow(2)
}

#[cfg(test)]
mod tests {
    use midlane_nav::Outline;

    use super::*;

    #[test]
    fn ground_ends_at_walls_and_at_the_boundary() {
        let at = Vec2::from_ints;
        let outline = Outline::new(&[at(0, 0), at(9, 0), at(9, 9), at(0, 9)]);
        let mesh = outline.wall(&[at(3, 3), at(6, 3), at(6, 6), at(3, 6)]).bake(fx!(0)).unwrap();
        let along = |x: Fx| is_on_mesh(&mesh, Vec2::new(x, fx!(4)));
        assert!([fx!(-0.1), fx!(1), fx!(3.1), fx!(8)].into_iter().all(along));
        assert!(![fx!(-0.2), fx!(3.2), fx!(5), fx!(20)].into_iter().any(along));
    }
}
