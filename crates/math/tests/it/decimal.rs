use midlane_math::{Angle, Fx, ParseFxError, Vec2, fx};

use crate::{STEP, any_fx, cases};

#[test]
fn literals_are_constants() {
    const LITERALS: [Fx; 6] = [fx!(1.5), fx!(-0.25), fx!(1_000), fx!(25e-2), fx!(0.1), fx!(-32768)];
    assert_eq!(LITERALS.map(Fx::raw), [98_304, -16_384, 65_536_000, 16_384, 6_554, i32::MIN]);
}

#[test]
fn what_is_printed_parses_back_the_same() {
    for mut rng in cases(50_000) {
        let value = any_fx(&mut rng);
        assert_eq!(value.to_string().parse(), Ok(value));
        assert_eq!(format!("{:e}", value.to_f64()).parse(), Ok(value));
        assert_eq!(format!("{value:.18}"), format!("{:.18}", value.to_f64()));
    }
}

#[test]
fn the_thirtieth_decimal_can_decide_the_rounding() {
    for mut rng in cases(10_000) {
        let below = Fx::from_raw(rng.range(0..i32::MAX));
        let half_way = format!("{:.17}", below.to_f64() + STEP / 2.0);
        let just_under = format!("{}49999999999999", half_way.strip_suffix('5').unwrap());
        assert_eq!(half_way.parse(), Ok(below + Fx::EPSILON));
        assert_eq!(just_under.parse(), Ok(below));
        assert_eq!(format!("-{just_under}").parse(), Ok(-below));
    }
}

#[test]
fn numbers_print_as_people_write_them() {
    assert_eq!(
        format!("{} {:?} {:+.2} {:>6}", fx!(0.1), fx!(-3), Fx::PI, fx!(-1.5)),
        "0.1 -3 +3.14   -1.5"
    );
    assert_eq!(
        format!("{} {}", Vec2::new(fx!(1), fx!(-0.3)), Angle::QUARTER_TURN),
        "(1, -0.3) 90.000°"
    );
}

#[test]
fn unusual_spellings_parse() {
    let long = format!("0.{}1e1001", "0".repeat(1000));
    for text in ["1.", "+1", "0001.000", ".1E+1", "1_0e-1", &long] {
        assert_eq!(text.parse(), Ok(Fx::ONE), "{text}");
    }
    assert_eq!("1e-99999999999999999999999".parse(), Ok(Fx::ZERO));
    assert_eq!("0e99999999999999999999999".parse(), Ok(Fx::ZERO));
}

#[test]
fn bad_text_is_refused_with_its_cause() {
    for text in
        ["", "-", ".", "1,5", "1.2.3", "1e", "e1", "--1", "_1", " 1", "0x10", "1f32", "NaN", "１"]
    {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::Malformed), "{text:?}");
    }
    for text in
        ["32768", "32767.999995", "-32768.00001", "1e5", "1e99999999999999999999", &"9".repeat(500)]
    {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::OutOfRange), "{text:?}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn content_files_hold_plain_numbers() {
    let read: (Fx, Vec2, Angle) = serde_json::from_str("[0.1, [3, -2.5], -90]").unwrap();
    assert_eq!(read, (fx!(0.1), Vec2::new(fx!(3), fx!(-2.5)), -Angle::QUARTER_TURN));
    assert_eq!(serde_json::to_string(&read).unwrap(), "[0.1,[3.0,-2.5],270.0]");
    let error = serde_json::from_str::<Fx>("40000").unwrap_err().to_string();
    assert!(
        error.starts_with("expected a number from -32768 to 32767.99998, not 40000"),
        "{error}"
    );
}
