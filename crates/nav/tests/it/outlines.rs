//! Baking from flat outlines.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{ErrorKind, Filter, Outline};

use crate::fixtures::*;

/// Zero inside the triangle.
fn distance_to(triangle: &[Vec2; 3], point: Vec2) -> f64 {
    let edges = [0, 1, 2].map(|index| (triangle[index], triangle[(index + 1) % 3]));
    let sides = edges.map(|(a, b)| left_of(a, b, point));
    if sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0) {
        return 0.0;
    }
    let to_edge = |(a, b): (Vec2, Vec2)| {
        let (near, far) = (
            distance(a, point).min(distance(b, point)),
            distance(a, point).max(distance(b, point)),
        );
        if far * far > near * near + distance(a, b).powi(2) {
            near
        } else {
            left_of(a, b, point).abs()
        }
    };
    edges.into_iter().map(to_edge).fold(f64::MAX, f64::min)
}

#[test]
fn the_mesh_is_the_ground_at_least_a_radius_from_every_wall() {
    for seed in 0..100 {
        let mut rng = rng(seed);
        let (low, high) = anywhere(&mut rng);
        let radius = ((high.x - low.x) / 60).min(fx!(200)) * rng.range(0..2);
        let (outline, walls) = strewn(&mut rng, low, high);
        let mesh = outline.bake(radius).unwrap();
        for _ in 0..300 {
            let point = point_in(&mut rng, low, high);
            let to_boundary = (point - low).min(high - point);
            let to_walls = walls.iter().map(|wall| distance_to(wall, point));
            let room = to_walls.fold(to_boundary.x.min(to_boundary.y).to_f64(), f64::min);
            if mesh.place(point, &Filter::new()).position == point {
                assert!(room > radius.to_f64() - 0.003, "seed {seed}: {point:?} has {room} m");
            } else {
                assert!(
                    room < radius.to_f64() * 1.09 + 0.003,
                    "seed {seed}: {point:?} has {room} m"
                );
            }
        }
    }
}

#[test]
fn shapes_that_crowd_a_few_grid_squares_still_bake() {
    let mut baked = 0;
    for seed in 0..300 {
        let mut rng = rng(seed);
        let mut outline = Outline::new(&rectangle(at(-1, -1), at(1, 1)));
        for _ in 0..8 {
            let corners = [(); 3].map(|()| point_in(&mut rng, at(0, 0), at(0.012, 0.012)));
            outline = if rng.chance(fx!(0.5)) {
                outline.wall(&corners)
            } else {
                outline.gate("g", &corners)
            };
        }
        let mesh = outline.bake(fx!(0.001)).unwrap();
        let area = |corners: &[midlane_math::Vec3]| {
            let fan =
                corners[1..].windows(2).map(|pair| [corners[0].xz(), pair[0].xz(), pair[1].xz()]);
            fan.map(|[a, b, c]| left_of(a, b, c) * distance(a, b) / 2.0).sum::<f64>()
        };
        let ground: f64 = mesh.polygons().iter().map(|polygon| area(polygon.corners())).sum();
        assert!((3.9918..3.9923).contains(&ground), "seed {seed}: {ground} square metres");
        baked += mesh.polygons().len();
    }
    assert!(baked > 3000);
}

#[test]
fn the_bake_gives_the_same_bytes_on_every_machine() {
    let bytes = strewn(&mut rng(7), at(-40, -30), at(40, 30)).0.bake(fx!(0.45)).unwrap().to_bytes();
    let checksum = u32::from_le_bytes(*bytes.last_chunk().unwrap());
    assert_eq!((bytes.len(), checksum), (6246, 2_872_721_156));
}

#[test]
fn winding_and_a_repeated_first_corner_make_no_difference() {
    let [a, b, c, d] = rectangle(at(0, 0), at(9, 7));
    let bake = |corners: &[Vec2]| Outline::new(corners).bake(fx!(0.5)).unwrap().to_bytes();
    assert_eq!(bake(&[a, b, c, d]), bake(&[a, d, c, c, b, a]));
}

#[test]
fn a_bad_outline_is_refused_with_its_cause() {
    let [a, b, c, d] = rectangle(at(1, 1), at(3, 3));
    let cases = [
        (room(9, 9).wall(&[a]).wall(&[a, c, b, d]), ErrorKind::Shape, "wall 2 crosses itself"),
        (room(9, 9).gate("door", &[]), ErrorKind::Shape, "gate \"door\" has no corners"),
        (Outline::new(&[a, b]), ErrorKind::Shape, "the boundary is degenerate"),
        (room(20_000, 9), ErrorKind::Range, "the boundary has the coordinate 20000"),
        (room(9, 1), ErrorKind::Empty, "no ground is left"),
        (room(9, 9).wall(&[a; 10_000]), ErrorKind::Limit, "10004 corners"),
    ];
    for (outline, kind, words) in cases {
        let error = outline.bake(fx!(0.6)).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
    assert_eq!(room(9, 9).bake(-Fx::ONE).unwrap_err().kind(), ErrorKind::Range);
}
