//! Meshes to test on, and plain geometry to check answers with.

use midlane_math::{Fx, Rng, Vec2, fx};
use midlane_nav::{Gates, Mesh, MeshBuilder, Outline, Place, Polygon};

pub(crate) fn at(x: impl Into<f64>, z: impl Into<f64>) -> Vec2 {
    Vec2::new(Fx::from_f64(x.into()), Fx::from_f64(z.into()))
}

pub(crate) fn rectangle(low: Vec2, high: Vec2) -> [Vec2; 4] {
    [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
}

pub(crate) fn floor(low: Vec2, high: Vec2, height: i32) -> Polygon {
    Polygon::new(rectangle(low, high).map(|corner| corner.at_height(Fx::from_int(height))))
}

pub(crate) fn room(width: i32, depth: i32) -> Outline {
    Outline::new(&rectangle(at(0, 0), at(width, depth)))
}

/// Two rooms of 20 by 20 m, with the gates "near" (z from 2 to 5) and "far" (15 to 18) between.
pub(crate) fn two_doors() -> Mesh {
    let across = |from: i32, to: i32| rectangle(at(19.5, from), at(20.5, to));
    let walls = room(40, 20).wall(&across(0, 2)).wall(&across(5, 15)).wall(&across(18, 20));
    walls.gate("near", &across(2, 5)).gate("far", &across(15, 18)).bake(fx!(0.5)).unwrap()
}

pub(crate) fn closed(mesh: &Mesh, names: &[&str]) -> Gates {
    let mut gates = Gates::OPEN;
    names.iter().for_each(|name| gates.close(mesh.gate(name).unwrap()));
    gates
}

pub(crate) fn distance(a: Vec2, b: Vec2) -> f64 {
    (a.x.to_f64() - b.x.to_f64()).hypot(a.y.to_f64() - b.y.to_f64())
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec2, expected: Vec2) {
    assert!(distance(actual, expected) < 0.002, "{actual:?} is not {expected:?}");
}

/// How far `point` is to the left of the line from `a` to `b`, in metres.
pub(crate) fn left_of(a: Vec2, b: Vec2, point: Vec2) -> f64 {
    let from_a = |it: Vec2| {
        [(it.x, a.x), (it.y, a.y)].map(|(to, from)| i128::from(to.raw()) - i128::from(from.raw()))
    };
    let ([x, y], [px, py]) = (from_a(b), from_a(point));
    (x * py - y * px) as f64 / 65536.0 / 65536.0 / distance(a, b)
}

/// How far `place` is outside the polygon that the mesh says it is on.
pub(crate) fn stray(mesh: &Mesh, place: Place) -> f64 {
    let corners = mesh.polygons()[mesh.polygon_at(place) as usize].corners();
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.map(|(a, b)| -left_of(a.xz(), b.xz(), place.position)).fold(0.0, f64::max)
}

pub(crate) fn rng(seed: u64) -> Rng {
    Rng::new(seed, 0, 0, 0)
}

pub(crate) fn point_in(rng: &mut Rng, low: Vec2, high: Vec2) -> Vec2 {
    Vec2::new(rng.between(low.x, high.x), rng.between(low.y, high.y))
}

pub(crate) fn point_on(rng: &mut Rng, mesh: &Mesh) -> Vec2 {
    let [low, high] = mesh.bounds();
    point_in(rng, low.xz(), high.xz())
}

/// A square from a metre to the whole world across, anywhere in the coordinate range.
pub(crate) fn anywhere(rng: &mut Rng) -> (Vec2, Vec2) {
    let half = Fx::from_int(1 << rng.below(15)).min(fx!(16383.9));
    let room = Vec2::splat(fx!(16383.99) - half);
    let centre = point_in(rng, -room, room);
    (centre - Vec2::splat(half), centre + Vec2::splat(half))
}

/// A grid of triangles with holes, some of them in the gate "closed". With `is_regular`, vertices
/// line up exactly; otherwise they are anywhere, and some triangles are slivers.
pub(crate) fn patchwork(rng: &mut Rng, is_regular: bool) -> Mesh {
    const SIZE: i32 = 7;
    let (low, high) = anywhere(rng);
    let pitch = (high.x - low.x) / (SIZE + 1);
    let mut vertex = |column: i32, row: i32| {
        let corner = low + Vec2::new(pitch * column, pitch * row);
        let shift = match rng.below(3) {
            _ if is_regular => Vec2::ZERO,
            0 => Vec2::new(pitch - Fx::from_raw(rng.range(1..40)), Fx::ZERO),
            _ => Vec2::new(rng.between(Fx::ZERO, pitch), Fx::ZERO),
        };
        (corner + shift).at_height(Fx::ZERO)
    };
    let rows: Vec<Vec<_>> =
        (0..=SIZE).map(|row| (0..=SIZE).map(|column| vertex(column, row)).collect()).collect();
    let (mut builder, mut gate) = (MeshBuilder::new(), Vec::new());
    for pair in rows.windows(2) {
        for (near, far) in pair[0].windows(2).zip(pair[1].windows(2)) {
            for corners in [[near[0], near[1], far[0]], [near[1], far[1], far[0]]] {
                match rng.below(12) {
                    0 => {}
                    1 => gate.push(builder.polygon(Polygon::new(corners))),
                    _ => drop(builder.polygon(Polygon::new(corners))),
                }
            }
        }
    }
    builder.gate("closed", &gate).unwrap();
    builder.build().unwrap()
}

/// An outline with walls and the gate "closed" strewn over it, and the walls' triangles.
pub(crate) fn strewn(rng: &mut Rng, low: Vec2, high: Vec2) -> (Outline, Vec<[Vec2; 3]>) {
    let mut triangle = || {
        let (centre, reach) = (point_in(rng, low, high), (high - low) / 5);
        [(); 3].map(|()| (centre + point_in(rng, -reach, reach)).clamp(low, high))
    };
    let is_broad = |[a, b, c]: &[Vec2; 3]| left_of(*a, *b, *c).abs() > 0.01;
    let mut shapes: Vec<_> = (0..16).map(|_| triangle()).filter(is_broad).collect();
    let mut outline = Outline::new(&rectangle(low, high));
    for gate in shapes.drain(..3) {
        outline = outline.gate("closed", &gate);
    }
    (shapes.iter().fold(outline, |outline, wall| outline.wall(wall)), shapes)
}

/// One of each kind of random mesh in turn. All have the gate "closed".
pub(crate) fn random_mesh(seed: u64) -> Mesh {
    let mut rng = rng(seed);
    if seed % 3 < 2 {
        return patchwork(&mut rng, seed.is_multiple_of(3));
    }
    let (low, high) = anywhere(&mut rng);
    let radius = ((high.x - low.x) / 100).min(fx!(50)) * rng.range(0..2);
    strewn(&mut rng, low, high).0.bake(radius).unwrap()
}
