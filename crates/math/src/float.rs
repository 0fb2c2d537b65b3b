//! The border with floats, for importing, baking and drawing. Rules have no business here.
//!
//! Conversions from floats round to the nearest step, saturate, and turn NaN into zero.

#![allow(clippy::disallowed_types, clippy::float_arithmetic, reason = "this is the border")]

use core::f32::consts::TAU;

use crate::{Angle, Fx, Vec2, Vec3};

/// Steps in 1 for [`Fx`], and in a turn for [`Angle`].
const STEPS: f64 = 65_536.0;

impl Fx {
    /// The nearest value to a float.
    #[inline]
    pub fn from_f32(value: f32) -> Self {
        Self::from_f64(value.into())
    }

    /// The nearest value to a float.
    #[inline]
    pub fn from_f64(value: f64) -> Self {
        Self::from_raw((value * STEPS).round() as i32)
    }

    /// The nearest `f32`; exact within ±256.
    #[inline]
    pub const fn to_f32(self) -> f32 {
        self.raw() as f32 / STEPS as f32
    }

    /// The same number, exactly.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        self.raw() as f64 / STEPS
    }
}

impl Vec2 {
    /// The nearest vector to `[x, y]`.
    #[inline]
    pub fn from_f32(parts: [f32; 2]) -> Self {
        bytemuck::cast(parts.map(Fx::from_f32))
    }

    /// `[x, y]`.
    #[inline]
    pub const fn to_f32(self) -> [f32; 2] {
        [self.x.to_f32(), self.y.to_f32()]
    }
}

impl Vec3 {
    /// The nearest vector to `[x, y, z]`.
    #[inline]
    pub fn from_f32(parts: [f32; 3]) -> Self {
        bytemuck::cast(parts.map(Fx::from_f32))
    }

    /// `[x, y, z]`.
    #[inline]
    pub const fn to_f32(self) -> [f32; 3] {
        [self.x.to_f32(), self.y.to_f32(), self.z.to_f32()]
    }
}

impl Angle {
    /// The nearest angle to so many radians, of either sign.
    #[inline]
    pub fn from_radians_f32(radians: f32) -> Self {
        Self::from_raw((f64::from(radians / TAU).fract() * STEPS).round() as i32 as u16)
    }

    /// The angle in radians, from 0 to just under 2π.
    #[inline]
    pub const fn to_radians_f32(self) -> f32 {
        self.raw() as f32 * (TAU / STEPS as f32)
    }
}
