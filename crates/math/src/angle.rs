//! Directions, and trigonometry in integers.

use core::fmt;
use core::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use crate::fx::{operator, shift_rounded};
use crate::{Fx, Vec2};

/// A direction or a rotation, in 65,536ths of a turn. Sums wrap around.
///
/// Zero points along `+x`, and a quarter turn along [`Vec2`]'s `+y`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Angle(u16);

/// The series below are summed with this many fraction bits.
const BITS: u32 = 30;
const ONE: i64 = 1 << BITS;
const HALF_PI: i64 = 1_686_629_713;
const TAN_EIGHTH_PI: i64 = 444_758_426;
const QUARTER: i64 = 1 << 14;

impl Angle {
    /// No rotation; along `+x`.
    pub const ZERO: Self = Self(0);
    /// 90°; along `+y`.
    pub const QUARTER_TURN: Self = Self(1 << 14);
    /// 180°.
    pub const HALF_TURN: Self = Self(1 << 15);

    /// `raw` 65,536ths of a turn.
    #[inline]
    pub const fn from_raw(raw: u16) -> Self {
        Self(raw)
    }

    /// How many 65,536ths of a turn this is.
    #[inline]
    pub const fn raw(self) -> u16 {
        self.0
    }

    /// The nearest angle to so many degrees, of any sign or size.
    #[inline]
    pub const fn from_degrees(degrees: Fx) -> Self {
        Self(Fx::quotient(degrees.raw() as i64, 360).raw() as u16)
    }

    /// The angle in degrees, from 0 to just under 360. Exact.
    #[inline]
    pub const fn degrees(self) -> Fx {
        Fx::from_raw(self.0 as i32 * 360)
    }

    /// The sine, within 0.51 of a step. Exact at the quarter turns.
    #[inline]
    pub const fn sin(self) -> Fx {
        let in_half = (self.0 & 0x7fff) as i64;
        let from_axis = if in_half > QUARTER { 2 * QUARTER - in_half } else { in_half };
        let x = from_axis * HALF_PI / QUARTER;
        let series =
            alternating(x, &[ONE, ONE / 6, ONE / 120, ONE / 5040, ONE / 362_880, ONE / 39_916_800]);
        let size = shift_rounded(series, BITS - 16) as i32;
        Fx::from_raw(if self.0 < 0x8000 { size } else { -size })
    }

    /// The cosine, within 0.51 of a step. Exact at the quarter turns.
    #[inline]
    pub const fn cos(self) -> Fx {
        Self(self.0.wrapping_add(Self::QUARTER_TURN.0)).sin()
    }

    /// The vector of length 1 that points this way.
    #[inline]
    pub const fn direction(self) -> Vec2 {
        Vec2::new(self.cos(), self.sin())
    }

    /// The direction of `(x, y)`, within 0.51 of a 65,536th of a turn; zero for `(0, 0)`.
    pub const fn atan2(y: Fx, x: Fx) -> Self {
        let (across, up) = ((x.raw() as i64).abs(), (y.raw() as i64).abs());
        let in_quadrant =
            if up <= across { octant(up, across) } else { QUARTER - octant(across, up) };
        let in_half = if x.raw() < 0 { 2 * QUARTER - in_quadrant } else { in_quadrant };
        Self((if y.raw() < 0 { -in_half } else { in_half }) as u16)
    }

    /// The size of the shortest rotation between the two: at most a half turn.
    #[inline]
    pub const fn separation(self, other: Self) -> Self {
        Self(self.turn_to(other).unsigned_abs())
    }

    /// Turns the short way round: `self` when `t` is 0, `to` when it is 1.
    #[inline]
    pub const fn lerp(self, to: Self, t: Fx) -> Self {
        let turn = shift_rounded(self.turn_to(to) as i64 * t.raw() as i64, 16);
        Self(self.0.wrapping_add(turn as u16))
    }

    /// Turns the short way round by at most `step`, and never past `target`.
    #[inline]
    pub const fn turn_towards(self, target: Self, step: Self) -> Self {
        match self.turn_to(target) {
            turn if turn.unsigned_abs() <= step.0 => target,
            ..0 => Self(self.0.wrapping_sub(step.0)),
            _ => Self(self.0.wrapping_add(step.0)),
        }
    }

    const fn turn_to(self, other: Self) -> i16 {
        other.0.wrapping_sub(self.0) as i16
    }
}

/// `c[0]·x − c[1]·x³ + c[2]·x⁵ − …`, by Horner's rule.
#[inline]
const fn alternating(x: i64, mut coefficients: &[i64]) -> i64 {
    let square = (x * x) >> BITS;
    let mut sum = 0;
    while let [rest @ .., last] = coefficients {
        sum = *last - ((sum * square) >> BITS);
        coefficients = rest;
    }
    (sum * x) >> BITS
}

/// `atan(short / long)` in 65,536ths of a turn, for `0 <= short <= long`.
const fn octant(short: i64, long: i64) -> i64 {
    const fn atan(top: i64, bottom: i64) -> i64 {
        let coefficients = [ONE, ONE / 3, ONE / 5, ONE / 7, ONE / 9, ONE / 11, ONE / 13];
        (alternating((top << BITS) / bottom, &coefficients) * QUARTER + HALF_PI / 2) / HALF_PI
    }
    if short == 0 {
        0
    } else if short << BITS <= long * TAN_EIGHTH_PI {
        atan(short, long)
    } else {
        // The series converges slowly near the diagonal, so measure back from the diagonal.
        QUARTER / 2 - atan(long - short, long + short)
    }
}

operator!(Add add, AddAssign add_assign, |a: Angle, b: Angle| Angle(a.0.wrapping_add(b.0)));
operator!(Sub sub, SubAssign sub_assign, |a: Angle, b: Angle| Angle(a.0.wrapping_sub(b.0)));

impl Neg for Angle {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl fmt::Display for Angle {
    /// Writes degrees, by default with the three decimals that tell any two angles apart.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}°", f.precision().unwrap_or(3), self.degrees())
    }
}

impl fmt::Debug for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
