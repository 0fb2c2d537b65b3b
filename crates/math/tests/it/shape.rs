use std::f64::consts::TAU;

use midlane_math::{Angle, Capsule, Circle, Fx, Rng, Sector, Segment, Vec2, fx};

use crate::{STEP, any_fx, any_point, assert_near, cases};

type Point = [f64; 2];

fn float(point: Vec2) -> Point {
    [point.x.to_f64(), point.y.to_f64()]
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn along(a: Point, b: Point, t: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * t)
}

/// Where on 0..=1 a convex function is least: a search, so that it shares no formula with ours.
fn least(function: impl Fn(f64) -> f64) -> f64 {
    let third = |(low, high): (f64, f64), _| {
        let (left, right) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        if function(left) < function(right) { (low, right) } else { (left, high) }
    };
    (0..70).fold((0.0, 1.0), third).0
}

fn gap_to_point(a: Point, b: Point, point: Point) -> f64 {
    distance(along(a, b, least(|t| distance(along(a, b, t), point))), point)
}

/// Whether shapes overlap, unless `gap` is too near `reach` for the reference to tell.
fn verdict(gap: f64, reach: Fx, doubt: f64) -> Option<bool> {
    ((gap - reach.to_f64()).abs() > doubt).then_some(gap < reach.to_f64())
}

fn near_point(rng: &mut Rng) -> Vec2 {
    rng.in_circle(fx!(8))
}

#[test]
fn a_shot_hits_what_it_passes_at_any_scale() {
    for mut rng in cases(20_000) {
        let inputs @ [start, end, centre] = [(); 3].map(|()| any_point(&mut rng));
        let (shot, body) =
            (Segment::new(start, end), Circle::new(centre, any_fx(&mut rng).abs() / 2));
        let [a, b, c] = inputs.map(float);
        let gap = gap_to_point(a, b, c);
        assert!((distance(float(shot.closest_point(centre)), c) - gap).abs() < STEP, "{inputs:?}");
        let Some(hits) = verdict(gap, body.radius(), 1e-7) else { continue };
        assert_eq!(
            (shot.overlaps(body), shot.first_touch(body).is_some()),
            (hits, hits),
            "{inputs:?}"
        );
        if let Some(fraction) = shot.first_touch(body).filter(|_| distance(a, b) > 0.01) {
            let deepest = least(|t| distance(along(a, b, t), c));
            let off_edge =
                |t| (distance(along(a, b, t * deepest), c) - body.radius().to_f64()).abs();
            let exact = if body.contains(start) { 0.0 } else { least(off_edge) * deepest };
            assert_near(fraction, exact, 1.0, (shot, body));
        }
    }
}

#[test]
fn grazing_is_decided_to_the_last_bit() {
    let beam =
        Capsule::new(Vec2::from_ints(-12_000, -9_000), Vec2::from_ints(12_000, 9_000), fx!(3));
    let body = |radius| Circle::new(Vec2::from_ints(-3, 4), radius);
    assert_eq!(beam.first_touch(body(fx!(2))), Some(Fx::HALF));
    assert!(beam.overlaps(body(fx!(2))) && !beam.overlaps(body(fx!(2) - Fx::EPSILON)));
    assert!(
        beam.contains(Vec2::from_ints(12_003, 9_000))
            && !beam.contains(Vec2::from_ints(12_003, 9_001))
    );
}

#[test]
fn segments_and_capsules_on_a_lattice_meet_when_nothing_separates_them() {
    for mut rng in cases(1500) {
        // Few places, so that shared ends, overlaps in line and mere points are common.
        let inputs @ [p, q, r, s] =
            [(); 4].map(|()| Vec2::from_ints(rng.range(0..4), rng.range(0..4)));
        let [a, b, c, d] = inputs.map(float);
        let gap_at = |t| gap_to_point(a, b, along(c, d, t));
        let gap = gap_at(least(gap_at));
        assert_eq!(Segment::new(p, q).intersects(Segment::new(r, s)), gap < 1e-6, "{inputs:?}");
        let radius = rng.unit();
        let overlaps = Capsule::new(p, q, radius).overlaps_capsule(Capsule::new(r, s, radius));
        assert!(
            verdict(gap, radius * 2, 1e-6).is_none_or(|it| it == overlaps),
            "{inputs:?} {radius}"
        );
    }
}

#[test]
fn a_sector_of_any_width_hits_bodies_that_reach_into_it() {
    for mut rng in cases(20_000) {
        let (area, facing) = (Circle::new(near_point(&mut rng), rng.unit() * 10), rng.angle());
        let half_width = Angle::from_raw(rng.below(36_000) as u16);
        let (sector, body) = (
            Sector::new(area, facing, half_width),
            Circle::new(near_point(&mut rng), rng.unit() * 3),
        );

        let radians = |angle: Angle| f64::from(angle.raw()) * STEP * TAU;
        let [x, y] = float(body.centre() - area.centre());
        let off_axis = (y.atan2(x) - radians(facing)).cos().acos();
        let past_edge = (off_axis - radians(half_width)).max(0.0);
        let centre = [past_edge.cos(), past_edge.sin()].map(|part| part * x.hypot(y));
        let gap = gap_to_point([0.0; 2], [area.radius().to_f64(), 0.0], centre);

        let doubt = 1e-4 * x.hypot(y) + STEP;
        assert!(
            verdict(gap, body.radius(), doubt).is_none_or(|it| it == sector.overlaps(body)),
            "{sector:?} {body:?}"
        );
        assert!(if sector.contains(body.centre()) {
            gap < doubt
        } else {
            gap > 1e-9 || radians(half_width) - off_axis < 1e-4
        });
    }
}
