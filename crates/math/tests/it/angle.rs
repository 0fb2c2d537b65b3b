use std::f64::consts::TAU;

use midlane_math::{Angle, Fx, Vec2, fx};

use crate::{STEP, any_fx, assert_near, cases};

fn every_angle() -> impl Iterator<Item = Angle> {
    (0..=u16::MAX).map(Angle::from_raw)
}

#[test]
fn sine_and_cosine_of_every_angle_are_within_their_bound() {
    for angle in every_angle() {
        let radians = f64::from(angle.raw()) * STEP * TAU;
        assert_near(angle.sin(), radians.sin(), 0.51, angle);
        assert_near(angle.cos(), radians.cos(), 0.51, angle);
        assert_eq!((angle + Angle::HALF_TURN).direction(), -angle.direction());
    }
    assert_eq!([Angle::ZERO.direction(), Angle::QUARTER_TURN.direction()], [Vec2::X, Vec2::Y]);
}

#[test]
fn atan2_is_within_its_bound_at_every_scale() {
    for mut rng in cases(200_000) {
        let (y, x) = (any_fx(&mut rng), any_fx(&mut rng));
        let turns = f64::from(Angle::atan2(y, x).raw()) * STEP - y.to_f64().atan2(x.to_f64()) / TAU;
        assert_near(Fx::ZERO, turns - turns.round(), 0.51, (y, x));
    }
}

#[test]
fn every_angle_survives_a_trip_through_its_other_forms() {
    for angle in every_angle() {
        assert_eq!(angle.direction().angle(), angle);
        assert_eq!(Angle::from_degrees(angle.degrees() - fx!(720)), angle);
        assert_eq!(Angle::from_radians_f32(-angle.to_radians_f32()), -angle);
    }
}

#[test]
fn turning_goes_the_short_way_across_zero() {
    let [from, to, step] = [fx!(315), fx!(45), fx!(67.5)].map(Angle::from_degrees);
    assert_eq!(from.lerp(to, Fx::HALF), Angle::ZERO);
    assert_eq!(to.lerp(from, Fx::ONE), from);
    assert_eq!(from.separation(to), Angle::QUARTER_TURN);
    assert_eq!(from.turn_towards(to, step).degrees(), fx!(22.5));
    assert_eq!(to.turn_towards(from, step).degrees(), fx!(337.5));
    assert_eq!(from.turn_towards(to, Angle::HALF_TURN), to);
}
