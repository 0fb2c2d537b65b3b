//! Inputs and events: state that travels on its own.

use core::{marker::PhantomData, slice};

use super::{
    bits::{BitReader, BitWriter, Malformed},
    fields::Style,
};
use crate::{
    Entity, Slots, State,
    schema::{Kind, Leaf},
    shape::{Audience, Traits},
    state::{bytes_of, bytes_of_mut},
};

/// The schema of a `T`, and what the sync models do with it. A record always travels exactly.
pub struct Record<T> {
    leaves: Vec<Leaf>,
    style: Style,
    of: PhantomData<fn(T)>,
}

impl<T: State> Record<T> {
    /// For a match with these `slots`, which bound the references in a `T`.
    pub fn new(slots: Slots) -> Self {
        let leaves = Leaf::all(T::SHAPE, Traits::DEFAULT);
        Self { leaves, style: Style::new(slots, true), of: PhantomData }
    }

    /// Writes what turns `old` into `new`. Their references are within the match's slots.
    pub fn write(&self, out: &mut BitWriter, old: &T, new: &T) {
        self.style.write(out, &self.leaves, bytes(old), bytes(new));
    }

    /// Reads the `new` that was written against `old`.
    pub fn read(&self, input: &mut BitReader, mut old: T) -> Result<T, Malformed> {
        self.style.read(input, &self.leaves, bytes_mut(&mut old))?;
        Ok(old)
    }

    /// Writes an id.
    pub fn write_entity(&self, out: &mut BitWriter, entity: Entity) {
        self.style.write_entity(out, entity);
    }

    /// Reads an id.
    pub fn read_entity(&self, input: &mut BitReader) -> Result<Entity, Malformed> {
        self.style.read_entity(input)
    }

    /// Whether two values are equal, as their owner is told them, but for their measurements, which
    /// a correction may shift.
    pub fn alike(&self, a: &T, b: &T) -> bool {
        let [a, b] = &[*a, *b].map(|value| self.conceal(value, Audience::Owner));
        let measures = |leaf: &Leaf| matches!(leaf.kind, Kind::Fixed | Kind::Angle);
        self.leaves.iter().all(|leaf| measures(leaf) || leaf.read(bytes(a)) == leaf.read(bytes(b)))
    }

    /// Whether two values are equal in every bit.
    pub fn same(&self, a: &T, b: &T) -> bool {
        bytes(a) == bytes(b)
    }

    /// Whether any `#[state(press)]` field is set.
    pub fn has_press(&self, value: &T) -> bool {
        self.leaves.iter().any(|leaf| leaf.traits.press && leaf.read(bytes(value)) != 0)
    }

    /// `held`, with the `#[state(press)]` fields of `pressed`.
    pub fn with_presses(&self, held: T, pressed: &T) -> T {
        self.map(held, |leaf, own| if leaf.traits.press { leaf.read(bytes(pressed)) } else { own })
    }

    /// `value`, with none for each reference that is not `known`.
    pub fn forget(&self, value: T, known: impl Fn(Entity) -> bool) -> T {
        self.map(value, |leaf, own| match leaf.kind {
            Kind::Entity if !known(Entity::from_bits(own)) => 0,
            _ => own,
        })
    }

    /// `value` as `audience` may know it: rounded to its precision, and without what is kept from it.
    pub fn conceal(&self, value: T, audience: Audience) -> T {
        self.map(value, |leaf, own| match leaf.traits.audience <= audience {
            true => own >> leaf.shift << leaf.shift,
            false => 0,
        })
    }

    fn map(&self, mut value: T, change: impl Fn(&Leaf, u32) -> u32) -> T {
        let row = bytes_mut(&mut value);
        for leaf in &self.leaves {
            leaf.write(row, change(leaf, leaf.read(row)));
        }
        value
    }
}

fn bytes<T: State>(value: &T) -> &[u8] {
    bytes_of(slice::from_ref(value))
}

fn bytes_mut<T: State>(value: &mut T) -> &mut [u8] {
    // SAFETY: this module writes only through the leaves of `T`, which keep choices in range.
    unsafe { bytes_of_mut(slice::from_mut(value)) }
}
