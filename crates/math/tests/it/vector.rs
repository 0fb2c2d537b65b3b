use std::f64::consts::TAU;

use midlane_math::{Fx, Vec2, Vec3, fx};

use crate::{STEP, any_fx, any_point, assert_near, cases};

#[test]
fn products_and_distances_are_rounded_once() {
    for mut rng in cases(100_000) {
        let inputs @ (a, b) = (any_point(&mut rng), any_point(&mut rng));
        let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(Fx::to_f64);
        assert_near(a.dot(b), ax * bx + ay * by, 0.5, inputs);
        assert_near(a.cross(b), ax * by - ay * bx, 0.5, inputs);
        assert_near(a.distance(b), (ax - bx).hypot(ay - by), 0.5, inputs);
        assert_near(a.at_height(b.x).length(), ax.hypot(ay).hypot(bx), 0.5, inputs);
    }
}

#[test]
fn the_shortest_and_longest_vectors_keep_their_direction() {
    for mut rng in cases(100_000) {
        let vector = Vec3::new(any_fx(&mut rng), any_fx(&mut rng), any_fx(&mut rng));
        let length = rng.between(fx!(-4096), fx!(4096));
        let parts = |v: Vec3| [v.x, v.y, v.z];
        let own = parts(vector).map(Fx::to_f64).into_iter().fold(0.0, f64::hypot).max(STEP);
        for (index, part) in parts(vector).into_iter().enumerate() {
            let share = part.to_f64() / own;
            assert_near(parts(vector.normalize())[index], share, 0.501, vector);
            assert_near(
                parts(vector.with_length(length))[index],
                share * length.to_f64(),
                1.0,
                vector,
            );
        }
    }
}

#[test]
fn rotation_errs_by_less_than_a_step_for_each_metre() {
    for mut rng in cases(50_000) {
        let (point, angle) = (any_point(&mut rng), rng.angle());
        let (x, y) = (point.x.to_f64(), point.y.to_f64());
        let (sin, cos) = (f64::from(angle.raw()) * STEP * TAU).sin_cos();
        let bound = 0.5 + 0.73 * x.hypot(y);
        assert_near(point.rotate(angle).x, x * cos - y * sin, bound, (point, angle));
        assert_near(point.rotate(angle).y, x * sin + y * cos, bound, (point, angle));
    }
}

#[test]
fn range_checks_are_exact_across_the_whole_world() {
    let (a, b) = (Vec2::from_ints(-9_000, -12_000), Vec2::from_ints(9_000, 12_000));
    assert!(a.within(b, fx!(30_000)));
    assert!(!a.within(b + Vec2::new(Fx::EPSILON, Fx::ZERO), fx!(30_000)));
    assert!(!a.within(a, fx!(-1)));
}

#[test]
fn a_walker_arrives_exactly_and_stays() {
    let target = Vec2::from_ints(3, -4);
    let after = |steps| (0..steps).fold(Vec2::ZERO, |at, _| at.move_towards(target, fx!(0.3)));
    assert_ne!(after(16), target);
    assert_eq!([after(17), after(18)], [target; 2]);
    assert_eq!(target.clamp_length(fx!(2.5)), Vec2::new(fx!(1.5), fx!(-2)));
    assert_eq!(target.clamp_length(fx!(-1)), Vec2::ZERO);
}

#[test]
fn space_is_right_handed_and_the_ground_is_x_and_z() {
    assert_eq!(
        [Vec3::X.cross(Vec3::Y), Vec3::Y.cross(Vec3::Z), Vec3::Z.cross(Vec3::X)],
        [Vec3::Z, Vec3::X, Vec3::Y]
    );
    assert_eq!(Vec3::Z.xz(), Vec2::X.perp());
}
