//! Every documented bound, checked against `f64` or exact integers on seeded inputs.

#![allow(clippy::disallowed_types, reason = "floats are the reference")]

mod angle;
mod decimal;
mod grid;
mod rng;
mod scalar;
mod shape;
mod vector;

use midlane_math::{Fx, Rng, Vec2};

const STEP: f64 = 1.0 / 65_536.0;

/// A generator for each of `count` cases.
fn cases(count: u32) -> impl Iterator<Item = Rng> {
    (0..count).map(|case| Rng::new(0, case, 0, 0))
}

/// Any number, with every magnitude as likely as the next, and the limits often.
fn any_fx(rng: &mut Rng) -> Fx {
    match rng.below(16) {
        0 => *rng.pick(&[Fx::MIN, Fx::MAX, Fx::ZERO, Fx::ONE, -Fx::ONE]).unwrap(),
        _ => Fx::from_raw(rng.next_u32() as i32 >> rng.below(32)),
    }
}

/// Any point within the world's ±16,384 m.
fn any_point(rng: &mut Rng) -> Vec2 {
    let limit = Fx::MAX / 2 - Fx::EPSILON;
    let mut coordinate = || (any_fx(rng) / 2).clamp(-limit, limit);
    Vec2::new(coordinate(), coordinate())
}

/// Asserts that `actual` is within so many steps of `exact`, or of the limit that `exact` is past.
#[track_caller]
fn assert_near(actual: Fx, exact: f64, steps: f64, inputs: impl std::fmt::Debug) {
    let exact = exact.clamp(Fx::MIN.to_f64(), Fx::MAX.to_f64());
    let error = (actual.to_f64() - exact).abs() / STEP;
    assert!(error <= steps + 1e-6, "{inputs:?} gave {actual}, {error} steps from {exact}");
}
