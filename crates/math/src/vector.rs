//! Points and displacements.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use crate::fx::operator;
use crate::wide::nearest_root;
use crate::{Angle, Fx, Wide};

/// A point or displacement on the ground. Its `y` is [`Vec3`]'s `z`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vec2 {
    /// Along the world's `x`.
    pub x: Fx,
    /// Along the world's `z`.
    pub y: Fx,
}

/// A point or displacement in space, with `y` up.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Vec3 {
    /// Along the ground.
    pub x: Fx,
    /// Up.
    pub y: Fx,
    /// Along the ground.
    pub z: Fx,
}

/// Everything that is the same in two and three dimensions.
macro_rules! vector {
    ($V:ident: $($axis:ident),+) => {
        impl $V {
            /// The origin.
            pub const ZERO: Self = Self::splat(Fx::ZERO);

            /// A vector from its parts.
            #[inline]
            pub const fn new($($axis: Fx),+) -> Self {
                Self { $($axis),+ }
            }

            /// A vector from whole numbers.
            #[inline]
            pub const fn from_ints($($axis: i32),+) -> Self {
                Self { $($axis: Fx::from_int($axis)),+ }
            }

            /// A vector whose parts are all `value`.
            #[inline]
            pub const fn splat(value: Fx) -> Self {
                Self { $($axis: value),+ }
            }

            /// The lesser of each pair of parts.
            #[inline]
            pub const fn min(self, other: Self) -> Self {
                Self { $($axis: self.$axis.min(other.$axis)),+ }
            }

            /// The greater of each pair of parts.
            #[inline]
            pub const fn max(self, other: Self) -> Self {
                Self { $($axis: self.$axis.max(other.$axis)),+ }
            }

            /// The nearest point in the box from `low` to `high`.
            #[inline]
            pub const fn clamp(self, low: Self, high: Self) -> Self {
                self.max(low).min(high)
            }

            /// Each part's distance from zero.
            #[inline]
            pub const fn abs(self) -> Self {
                Self { $($axis: self.$axis.abs()),+ }
            }

            /// Exactly `self` when `t` is 0 and exactly `to` when it is 1.
            #[inline]
            pub const fn lerp(self, to: Self, t: Fx) -> Self {
                Self { $($axis: self.$axis.lerp(to.$axis, t)),+ }
            }

            /// The dot product, rounded once.
            #[inline]
            pub fn dot(self, other: Self) -> Fx {
                self.dot_wide(other).to_fx()
            }

            /// The exact dot product.
            #[inline]
            pub fn dot_wide(self, other: Self) -> Wide {
                Wide::ZERO $(+ self.$axis.mul_wide(other.$axis))+
            }

            /// The exact square of the length.
            #[inline]
            pub fn length_squared(self) -> Wide {
                self.dot_wide(self)
            }

            /// The length, to the nearest step.
            #[inline]
            pub fn length(self) -> Fx {
                self.length_squared().sqrt()
            }

            /// The exact square of the distance: the cheap way to find what is nearest.
            #[inline]
            pub fn distance_squared(self, other: Self) -> Wide {
                (other - self).length_squared()
            }

            /// The distance, to the nearest step.
            #[inline]
            pub fn distance(self, other: Self) -> Fx {
                (other - self).length()
            }

            /// Whether `other` is at most `range` away. Exact.
            #[inline]
            pub fn within(self, other: Self, range: Fx) -> bool {
                range >= Fx::ZERO && self.distance_squared(other) <= range.squared()
            }

            /// The same direction with length 1. Zero stays zero.
            #[inline]
            pub fn normalize(self) -> Self {
                self.with_length(Fx::ONE)
            }

            /// The same direction with another length. Zero stays zero.
            ///
            /// Each part is within a step of the truth for lengths to 4,096, however short `self` is.
            #[inline]
            pub fn with_length(self, length: Fx) -> Self {
                // Scaled up first, so that the root of a short vector has as many good bits as any.
                let shift = (0 $(| self.$axis.raw().unsigned_abs())+).leading_zeros().saturating_sub(1);
                $(let $axis = i64::from(self.$axis.raw()) << shift;)+
                let own = nearest_root(0 $(+ $axis.unsigned_abs().pow(2))+) as i64;
                Self { $($axis: Fx::quotient($axis * i64::from(length.raw()), own)),+ }
            }

            /// Shortens the vector to `max` if it is longer. A negative `max` gives zero.
            #[inline]
            pub fn clamp_length(self, max: Fx) -> Self {
                if Self::ZERO.within(self, max) { self } else { self.with_length(max.max(Fx::ZERO)) }
            }

            /// Goes `step` towards `target`, or exactly to it if it is that near.
            #[inline]
            pub fn move_towards(self, target: Self, step: Fx) -> Self {
                self + (target - self).clamp_length(step)
            }
        }

        operator!(Add add, AddAssign add_assign, |a: $V, b: $V| $V { $($axis: a.$axis + b.$axis),+ });
        operator!(Sub sub, SubAssign sub_assign, |a: $V, b: $V| $V { $($axis: a.$axis - b.$axis),+ });
        operator!(Mul mul, MulAssign mul_assign, |a: $V, b: Fx| $V { $($axis: a.$axis * b),+ });
        operator!(Div div, DivAssign div_assign, |a: $V, b: Fx| $V { $($axis: a.$axis / b),+ });
        operator!(Mul mul, MulAssign mul_assign, |a: $V, n: i32| $V { $($axis: a.$axis * n),+ });
        operator!(Div div, DivAssign div_assign, |a: $V, n: i32| $V { $($axis: a.$axis / n),+ });

        impl Neg for $V {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self { $($axis: -self.$axis),+ }
            }
        }

        impl Sum for $V {
            /// Saturates once, at the end, so the order of the terms does not matter.
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                $(let mut $axis = 0_i64;)+
                for term in terms {
                    $($axis = $axis.saturating_add(term.$axis.raw().into());)+
                }
                Self { $($axis: Fx::saturate($axis)),+ }
            }
        }

        impl fmt::Debug for $V {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&($(self.$axis),+), f)
            }
        }

        impl fmt::Display for $V {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self, f)
            }
        }
    };
}

vector!(Vec2: x, y);
vector!(Vec3: x, y, z);

impl Vec2 {
    /// One along `x`.
    pub const X: Self = Self::from_ints(1, 0);
    /// One along `y`.
    pub const Y: Self = Self::from_ints(0, 1);

    /// The cross product, rounded once. For its sign, use [`cross_wide`](Self::cross_wide).
    #[inline]
    pub fn cross(self, other: Self) -> Fx {
        self.cross_wide(other).to_fx()
    }

    /// The exact cross product: positive when `other` is less than a half turn on from `self`.
    #[inline]
    pub fn cross_wide(self, other: Self) -> Wide {
        self.x.mul_wide(other.y) - self.y.mul_wide(other.x)
    }

    /// Rotated by exactly a quarter turn.
    #[inline]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Rotated from `+x` towards `+y`.
    #[inline]
    pub fn rotate(self, angle: Angle) -> Self {
        let (cos, sin) = (angle.cos(), angle.sin());
        Self::new(self.dot(Self::new(cos, -sin)), self.dot(Self::new(sin, cos)))
    }

    /// The way this points; zero for the zero vector.
    #[inline]
    pub const fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// The point in space at `height` above this one.
    #[inline]
    pub const fn at_height(self, height: Fx) -> Vec3 {
        Vec3::new(self.x, height, self.y)
    }
}

impl Vec3 {
    /// One along `x`.
    pub const X: Self = Self::from_ints(1, 0, 0);
    /// One up.
    pub const Y: Self = Self::from_ints(0, 1, 0);
    /// One along `z`.
    pub const Z: Self = Self::from_ints(0, 0, 1);

    /// The cross product, each part rounded once.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            Vec2::new(self.y, self.z).cross(Vec2::new(other.y, other.z)),
            Vec2::new(self.z, self.x).cross(Vec2::new(other.z, other.x)),
            Vec2::new(self.x, self.y).cross(Vec2::new(other.x, other.y)),
        )
    }

    /// The point on the ground below this one.
    #[inline]
    pub const fn xz(self) -> Vec2 {
        Vec2::new(self.x, self.z)
    }
}
