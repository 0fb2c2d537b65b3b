use midlane_math::{Fx, Wide, fx};

use crate::{STEP, any_fx, assert_near, cases};

#[test]
fn arithmetic_gives_the_nearest_step_or_the_limit() {
    for mut rng in cases(100_000) {
        let inputs @ [a, b, c] = [(); 3].map(|()| any_fx(&mut rng));
        let [x, y, z] = inputs.map(Fx::to_f64);
        let n = b.raw();
        assert_near(a + b, x + y, 0.0, inputs);
        assert_near(a - b, x - y, 0.0, inputs);
        assert_near(-a, -x, 0.0, inputs);
        assert_near(a * n, x * f64::from(n), 0.0, inputs);
        assert_near(a * b, x * y, 0.5, inputs);
        assert_near(a.sqrt(), x.max(0.0).sqrt(), 0.5, inputs);
        assert_near(a.lerp(b, c), x + (y - x) * z, 0.5, inputs);
        if b != Fx::ZERO {
            assert_near(a / b, x / y, 0.5, inputs);
            assert_near(a / n, x / f64::from(n), 0.5, inputs);
            assert_near(a % b, x % y, 0.0, inputs);
            assert_near(a.mul_div(c, b), x * z / y, 0.5, inputs);
            assert_near(a.mul_wide(c).ratio(b.squared()), x * z / (y * y), 0.5, inputs);
        }
        let whole = [a.floor_to_int(), a.ceil_to_int(), a.round_to_int()];
        assert_eq!(whole.map(f64::from), [x.floor(), x.ceil(), x.round()], "{a}");
    }
}

#[test]
fn rounding_favours_neither_side_of_a_mirrored_map() {
    for mut rng in cases(20_000) {
        let (a, b) = (rng.between(fx!(-100), fx!(100)), rng.between(fx!(0.01), fx!(4)));
        for b in [b, Fx::HALF, fx!(2)] {
            assert_eq!([-a * b, -a / b, (-a).lerp(-b, b)], [-(a * b), -(a / b), -a.lerp(b, b)]);
        }
    }
}

#[test]
fn dividing_by_zero_gives_a_limit_and_not_a_panic() {
    let quotients = [fx!(3), fx!(-3), Fx::ZERO]
        .map(|a| [a / Fx::ZERO, a / 0, a.mul_wide(Fx::ONE).ratio(Wide::ZERO)]);
    assert_eq!(quotients, [[Fx::MAX; 3], [Fx::MIN; 3], [Fx::ZERO; 3]]);
    assert_eq!(fx!(3) % Fx::ZERO, Fx::ZERO);
}

#[test]
fn a_sum_that_overflows_on_the_way_is_still_right() {
    assert_eq!([fx!(30_000), fx!(30_000), fx!(-29_000)].into_iter().sum::<Fx>(), fx!(31_000));
}

#[test]
fn moving_towards_a_target_never_passes_it() {
    let moved = [fx!(2), fx!(9), fx!(-1)].map(|step| fx!(1).move_towards(fx!(-4), step));
    assert_eq!(moved, [fx!(-1), fx!(-4), fx!(1)]);
}

#[test]
fn floats_round_and_saturate_and_nan_is_zero() {
    let converted = [0.6 * STEP, -1.5, 1e9, f64::NEG_INFINITY, f64::NAN].map(Fx::from_f64);
    assert_eq!(converted, [Fx::EPSILON, fx!(-1.5), Fx::MAX, Fx::MIN, Fx::ZERO]);
    assert_eq!(Fx::from_f32(fx!(-255.99998).to_f32()), fx!(-255.99998));
}
