//! A direction in an input.

use midlane_math::{Fx, Vec2};

use crate::State;

/// The tilt of a stick, in two bytes. No value of it is longer than 1, so a forged one gains nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Stick {
    x: i8,
    y: i8,
}

impl Stick {
    /// A stick at rest.
    pub const CENTRE: Self = Self { x: 0, y: 0 };
    const STEPS: i32 = 127;

    /// The nearest tilt to `direction`, which is first shortened to a length of 1 if it is longer.
    pub fn new(direction: Vec2) -> Self {
        let direction = direction.clamp_length(Fx::ONE);
        let steps = |axis: Fx| ((axis.raw() * Self::STEPS + (1 << 15)) >> 16) as i8;
        Self { x: steps(direction.x), y: steps(direction.y) }
    }

    /// The tilt, of length 0 to 1.
    pub fn vector(self) -> Vec2 {
        let axis = |steps: i8| Fx::from_raw((i32::from(steps) << 16) / Self::STEPS);
        Vec2 { x: axis(self.x), y: axis(self.y) }.clamp_length(Fx::ONE)
    }
}
