//! The fixed-point scalar.

use core::iter::Sum;
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use bytemuck::{Pod, Zeroable};

use crate::Wide;

/// A Q16.16 number: -32,768 to just under 32,768, in steps of 1/65,536.
///
/// Results round to the nearest step, halves away from zero, and stop at [`MIN`](Self::MIN) and
/// [`MAX`](Self::MAX). Dividing by zero gives the limit with the dividend's sign, and `0 / 0` is 0.
/// Write constants with [`fx!`](crate::fx!).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fx(i32);

impl Fx {
    /// How many of the bits are the fraction.
    pub const FRACTION_BITS: u32 = 16;
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 0.5.
    pub const HALF: Self = Self(1 << 15);
    /// 1.
    pub const ONE: Self = Self(1 << 16);
    /// One step: 1/65,536.
    pub const EPSILON: Self = Self(1);
    /// -32,768.
    pub const MIN: Self = Self(i32::MIN);
    /// One step under 32,768.
    pub const MAX: Self = Self(i32::MAX);
    /// The nearest value to π.
    pub const PI: Self = crate::fx!(3.14159265);

    /// The number that is `raw` steps from zero.
    #[inline]
    pub const fn from_raw(raw: i32) -> Self {
        Self(raw)
    }

    /// How many steps from zero this is.
    #[inline]
    pub const fn raw(self) -> i32 {
        self.0
    }

    /// A whole number, saturated.
    #[inline]
    pub const fn from_int(whole: i32) -> Self {
        Self::saturate((whole as i64) << 16)
    }

    /// `numerator / denominator`, where either may be beyond the range of `Fx`.
    #[inline]
    pub const fn from_ratio(numerator: i32, denominator: i32) -> Self {
        Self::quotient((numerator as i64) << 16, denominator as i64)
    }

    /// The greatest whole number that is not above this.
    #[inline]
    pub const fn floor_to_int(self) -> i32 {
        self.0 >> 16
    }

    /// The least whole number that is not below this.
    #[inline]
    pub const fn ceil_to_int(self) -> i32 {
        ((self.0 as i64 + 0xffff) >> 16) as i32
    }

    /// The nearest whole number, halves away from zero.
    #[inline]
    pub const fn round_to_int(self) -> i32 {
        shift_rounded(self.0 as i64, 16) as i32
    }

    /// What is left above [`floor_to_int`](Self::floor_to_int): at least 0 and under 1.
    #[inline]
    pub const fn fract(self) -> Self {
        Self(self.0 & 0xffff)
    }

    /// The distance from zero.
    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// -1, 0 or 1.
    #[inline]
    pub const fn signum(self) -> Self {
        Self::from_int(self.0.signum())
    }

    /// The lesser of the two.
    #[inline]
    pub const fn min(self, other: Self) -> Self {
        if self.0 < other.0 { self } else { other }
    }

    /// The greater of the two.
    #[inline]
    pub const fn max(self, other: Self) -> Self {
        if self.0 > other.0 { self } else { other }
    }

    /// The nearest value from `low` to `high`. If they are crossed, `high` wins.
    #[inline]
    pub const fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    /// `self + other`, for constants.
    #[inline]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// `self - other`, for constants.
    #[inline]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// `self * other`, for constants.
    #[inline]
    pub const fn saturating_mul(self, other: Self) -> Self {
        Self::saturate(shift_rounded(self.0 as i64 * other.0 as i64, 16))
    }

    /// `self / other`, for constants.
    #[inline]
    pub const fn saturating_div(self, other: Self) -> Self {
        Self::from_ratio(self.0, other.0)
    }

    /// `self * numerator / denominator`, rounded once and with no overflow on the way.
    #[inline]
    pub const fn mul_div(self, numerator: Self, denominator: Self) -> Self {
        Self::quotient(self.0 as i64 * numerator.0 as i64, denominator.0 as i64)
    }

    /// The exact product.
    #[inline]
    pub const fn mul_wide(self, other: Self) -> Wide {
        Wide::from_raw(self.0 as i64 * other.0 as i64)
    }

    /// The exact square, to compare with a squared distance.
    #[inline]
    pub const fn squared(self) -> Wide {
        self.mul_wide(self)
    }

    /// The square root, to the nearest step; 0 for a negative number.
    #[inline]
    pub const fn sqrt(self) -> Self {
        Wide::from_fx(self).sqrt()
    }

    /// Exactly `self` when `t` is 0 and exactly `to` when it is 1; other values extrapolate.
    #[inline]
    pub const fn lerp(self, to: Self, t: Self) -> Self {
        let span = to.0 as i64 - self.0 as i64;
        Self::saturate(self.0 as i64 + shift_rounded(span * t.0 as i64, 16))
    }

    /// Goes at most `step` towards `target`, and never past it. A negative step stays put.
    #[inline]
    pub const fn move_towards(self, target: Self, step: Self) -> Self {
        let step = step.max(Self::ZERO);
        target.clamp(self.saturating_sub(step), self.saturating_add(step))
    }

    #[inline]
    pub(crate) const fn saturate(raw: i64) -> Self {
        if raw as i32 as i64 == raw {
            Self(raw as i32)
        } else if raw < 0 {
            Self::MIN
        } else {
            Self::MAX
        }
    }

    /// The number whose raw value is nearest to `dividend / divisor`.
    #[inline]
    pub(crate) const fn quotient(dividend: i64, divisor: i64) -> Self {
        const BEYOND_RANGE: u64 = 1 << 32;
        let (top, bottom) = (dividend.unsigned_abs(), divisor.unsigned_abs());
        let size = match (top + bottom / 2).checked_div(bottom) {
            Some(size) if size < BEYOND_RANGE => size,
            _ if top == 0 => 0,
            _ => BEYOND_RANGE,
        } as i64;
        Self::saturate(if (dividend < 0) != (divisor < 0) { -size } else { size })
    }
}

/// `value / 2^bits` to the nearest, halves away from zero.
#[inline]
pub(crate) const fn shift_rounded(value: i64, bits: u32) -> i64 {
    value.saturating_add((1 << (bits - 1)) + (value >> 63)) >> bits
}

/// Implements an operator and its assigning form.
macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, |$a:ident: $A:ty, $b:ident: $B:ty| $body:expr) => {
        impl $Op<$B> for $A {
            type Output = $A;
            #[inline]
            fn $op(self, $b: $B) -> $A {
                let $a = self;
                $body
            }
        }

        impl $Assign<$B> for $A {
            #[inline]
            fn $assign(&mut self, other: $B) {
                *self = $Op::$op(*self, other);
            }
        }
    };
}
pub(crate) use operator;

operator!(Add add, AddAssign add_assign, |a: Fx, b: Fx| a.saturating_add(b));
operator!(Sub sub, SubAssign sub_assign, |a: Fx, b: Fx| a.saturating_sub(b));
operator!(Mul mul, MulAssign mul_assign, |a: Fx, b: Fx| a.saturating_mul(b));
operator!(Div div, DivAssign div_assign, |a: Fx, b: Fx| a.saturating_div(b));
operator!(Rem rem, RemAssign rem_assign, |a: Fx, b: Fx| Fx(a.0.checked_rem(b.0).unwrap_or(0)));
operator!(Mul mul, MulAssign mul_assign, |a: Fx, n: i32| Fx(a.0.saturating_mul(n)));
operator!(Div div, DivAssign div_assign, |a: Fx, n: i32| Fx::quotient(a.0.into(), n.into()));

impl Neg for Fx {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for Fx {
    /// Saturates once, at the end, so the order of the terms does not matter.
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self::saturate(terms.fold(0, |sum, term| sum.saturating_add(term.0.into())))
    }
}

impl From<i16> for Fx {
    #[inline]
    fn from(whole: i16) -> Self {
        Self::from_int(whole.into())
    }
}
