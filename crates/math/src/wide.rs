//! Exact products.

use core::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use crate::Fx;
use crate::fx::{operator, shift_rounded};

/// A Q32.32 number: the exact product of two [`Fx`], such as a squared distance or a cross product.
///
/// The square of 182 m is already too much for an `Fx`. Sums saturate, which they never need to for
/// points within ±16,384 m.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide(i64);

impl Wide {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// The greatest value: where a search for the nearest of something starts.
    pub const MAX: Self = Self(i64::MAX);

    /// The number that is `raw` / 2³².
    #[inline]
    pub const fn from_raw(raw: i64) -> Self {
        Self(raw)
    }

    /// This number times 2³².
    #[inline]
    pub const fn raw(self) -> i64 {
        self.0
    }

    /// The same number, widened.
    #[inline]
    pub const fn from_fx(value: Fx) -> Self {
        Self((value.raw() as i64) << 16)
    }

    /// The nearest [`Fx`].
    #[inline]
    pub const fn to_fx(self) -> Fx {
        Fx::saturate(shift_rounded(self.0, 16))
    }

    /// The distance from zero.
    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The square root, to the nearest step; 0 for a negative number.
    #[inline]
    pub const fn sqrt(self) -> Fx {
        if self.0 <= 0 { Fx::ZERO } else { Fx::saturate(nearest_root(self.0 as u64) as i64) }
    }

    /// `self / whole`, to the nearest step. Dividing by zero is as for [`Fx`].
    #[inline]
    pub const fn ratio(self, whole: Self) -> Fx {
        self.share_of(Fx::ONE, whole)
    }

    /// `value * self / whole`, rounded once.
    #[inline]
    pub(crate) const fn share_of(self, value: Fx, whole: Self) -> Fx {
        let product = self.0 as i128 * value.raw() as i128;
        let (top, bottom) = (product.unsigned_abs(), whole.0.unsigned_abs() as u128);
        let size = match (top + bottom / 2).checked_div(bottom) {
            Some(size) if size <= i64::MAX as u128 => size as i64,
            _ if top == 0 => 0,
            _ => i64::MAX,
        };
        Fx::saturate(if (product < 0) != (whole.0 < 0) { -size } else { size })
    }
}

/// The whole number nearest to the square root.
#[inline]
pub(crate) const fn nearest_root(square: u64) -> u64 {
    let root = square.isqrt();
    root + (square - root * root > root) as u64
}

operator!(Add add, AddAssign add_assign, |a: Wide, b: Wide| Wide(a.0.saturating_add(b.0)));
operator!(Sub sub, SubAssign sub_assign, |a: Wide, b: Wide| Wide(a.0.saturating_sub(b.0)));

impl Neg for Wide {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}
