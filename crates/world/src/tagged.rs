//! Enums with data, as state.

use core::fmt;

use crate::{State, shape::Shape};

/// An enum whose variants hold [`State`]. Derive it, and store the enum as a [`Tagged`]. It is
/// not meant to be implemented by hand.
pub trait Variants: Copy + 'static {
    #[doc(hidden)]
    type Flat: State;
    #[doc(hidden)]
    fn to_flat(self) -> Self::Flat;
    #[doc(hidden)]
    fn from_flat(flat: Self::Flat) -> Self;
}

/// An enum with data, stored so that equal values have equal bytes.
///
/// It takes one byte, and the bytes of the fields of all its variants, with no alignment. Zero is
/// the first variant.
///
/// ```
/// # extern crate midlane_world as midlane;
/// # use midlane_math::Vec2;
/// # use midlane_world::{Entity, Tagged, Variants};
/// #[derive(Clone, Copy, Variants)]
/// enum Order {
///     Wait,
///     Move(Vec2),
///     Attack { target: Entity },
/// }
///
/// let mut order = Tagged::new(Order::Wait);
/// order.set(Order::Move(Vec2::from_ints(3, 4)));
/// assert!(matches!(order.get(), Order::Move(goal) if goal == Vec2::from_ints(3, 4)));
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Tagged<E: Variants>(E::Flat);

impl<E: Variants> Tagged<E> {
    /// Stores `value`.
    pub fn new(value: E) -> Self {
        Self(value.to_flat())
    }

    /// The value.
    pub fn get(self) -> E {
        E::from_flat(self.0)
    }

    /// Replaces the value.
    pub fn set(&mut self, value: E) {
        *self = Self::new(value);
    }
}

// SAFETY: it is laid out as its one field, which is state.
unsafe impl<E: Variants> State for Tagged<E> {
    const SHAPE: &'static Shape = E::Flat::SHAPE;
}

impl<E: Variants> Default for Tagged<E> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<E: Variants + PartialEq> PartialEq for Tagged<E> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<E: Variants + Eq> Eq for Tagged<E> {}

impl<E: Variants + fmt::Debug> fmt::Debug for Tagged<E> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(f)
    }
}
