//! Plain data that can be copied, hashed and sent as bytes.

use core::{mem::offset_of, slice};

use midlane_math::{Angle, Fx, Vec2, Vec3};

use crate::shape::{Field, Shape};

/// Plain data that can be part of a world, an input or an event. Derive it:
///
/// ```
/// # extern crate midlane_world as midlane;
/// # use midlane_math::{Angle, Vec2};
/// # use midlane_world::State;
/// #[derive(Clone, Copy, State)]
/// #[repr(C)]
/// struct Body {
///     #[state(blend, precision = 0.05)]
///     at: Vec2,
///     #[state(blend, precision = 3)]
///     facing: Angle,
///     #[state(team)]
///     mana: u16,
/// }
/// ```
///
/// A struct is `#[repr(C)]`, has no padding, and holds only other state: integers of a fixed
/// width, `bool`, `Fx`, `Vec2`, `Vec3`, `Angle`, [`Entity`](crate::Entity), arrays,
/// [`List`](crate::List)s, `#[repr(u8)]` enums, and enums with data in a
/// [`Tagged`](crate::Tagged). Anything else is a compile error.
///
/// | `#[state(...)]` | the field, and all inside it |
/// | --- | --- |
/// | `team`, `owner`, `server` | is sent only to the owner's team, the owning seat, or no one; the rest read zero |
/// | `precision = N` | is rounded down, for those who do not predict it, to a power of two at most N (metres, degrees or units) |
/// | `blend` | moves smoothly in the picture if it is an `Fx` or an `Angle`; other fields snap |
/// | `unpredicted` | is changed only by the authority, as health is, so a change is no misprediction |
/// | `press` | is, in an input, true of one tick only, and is never repeated for a missing input |
/// | `parent` | names the entity that this one is attached to, and is despawned with |
///
/// # Safety
///
/// The type has no padding, all-zero bytes are a value of it, and `SHAPE` describes it truly. The
/// derive checks all three; the trait is not meant to be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a game's state",
    label = "not plain, deterministic data",
    note = "for a type of your own, add `#[derive(Clone, Copy, State)]`",
    note = "use `Fx` for a float, `u32` for a `usize`, `List<T, N>` for a `Vec`, a `Column<T>` for a map and an `Entity` for a pointer"
)]
pub unsafe trait State: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const SHAPE: &'static Shape;

    /// The value whose bytes are all zero: 0, `false`, no entity, an empty list, the first variant.
    fn zeroed() -> Self {
        // SAFETY: the trait promises that zero bytes are a value.
        unsafe { core::mem::zeroed() }
    }
}

pub(crate) fn bytes_of<T: State>(values: &[T]) -> &[u8] {
    // SAFETY: state has no padding, so every byte is initialised.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// # Safety
///
/// Each `bool` and enum must be left with a value of its type: zero, a copy of the same field of
/// another `T`, or a number checked against `T::SHAPE`.
pub(crate) unsafe fn bytes_of_mut<T: State>(values: &mut [T]) -> &mut [u8] {
    // SAFETY: every byte is initialised, and the caller keeps the values valid.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

/// `N` unused bytes that round a struct's size up, where the compiler would leave padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Pad<const N: usize>([u8; N]);

impl<const N: usize> Default for Pad<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

// SAFETY: bytes, which are always zero and so need no description.
unsafe impl<const N: usize> State for Pad<N> {
    const SHAPE: &'static Shape = &Shape::Struct(&[]);
}

// SAFETY: an array adds no padding to its items.
unsafe impl<T: State, const N: usize> State for [T; N] {
    const SHAPE: &'static Shape = &Shape::Array { item: T::SHAPE, stride: size_of::<T>(), len: N };
}

macro_rules! plain {
    ($($ty:ty: $bytes:literal => $shape:expr;)*) => {$(
        // SAFETY: integers, or structs of them whose size is asserted to leave no padding.
        unsafe impl State for $ty {
            const SHAPE: &'static Shape = {
                assert!(size_of::<$ty>() == $bytes);
                &$shape
            };
        }
    )*};
}

plain! {
    (): 0 => Shape::Struct(&[]);
    bool: 1 => Shape::Bool;
    u8: 1 => Shape::Int { bytes: 1, signed: false };
    i8: 1 => Shape::Int { bytes: 1, signed: true };
    u16: 2 => Shape::Int { bytes: 2, signed: false };
    i16: 2 => Shape::Int { bytes: 2, signed: true };
    u32: 4 => Shape::Int { bytes: 4, signed: false };
    i32: 4 => Shape::Int { bytes: 4, signed: true };
    u64: 8 => Shape::Struct(&[Field::plain("low", 0, u32::SHAPE), Field::high(u32::SHAPE)]);
    i64: 8 => Shape::Struct(&[Field::plain("low", 0, u32::SHAPE), Field::high(i32::SHAPE)]);
    Fx: 4 => Shape::Fixed;
    Angle: 2 => Shape::Angle;
    Vec2: 8 => Shape::Struct(&[
        Field::plain("x", offset_of!(Vec2, x), Fx::SHAPE),
        Field::plain("y", offset_of!(Vec2, y), Fx::SHAPE),
    ]);
    Vec3: 12 => Shape::Struct(&[
        Field::plain("x", offset_of!(Vec3, x), Fx::SHAPE),
        Field::plain("y", offset_of!(Vec3, y), Fx::SHAPE),
        Field::plain("z", offset_of!(Vec3, z), Fx::SHAPE),
    ]);
    crate::Entity: 4 => Shape::Entity;
}
