//! A column or a singleton with its type erased: how the engine works on any game's world.

use core::slice;

use crate::{
    Column, State,
    entity::Rows,
    state::{bytes_of, bytes_of_mut},
};

/// A column, or a singleton as a table of one row, to read.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub(crate) rows: Option<&'a Rows>,
    pub(crate) bytes: &'a [u8],
    stride: usize,
}

impl<'a> Table<'a> {
    /// Erases a column.
    #[inline]
    pub fn column<T: State>(column: &'a Column<T>) -> Self {
        Self { rows: Some(&column.rows), bytes: bytes_of(&column.values), stride: size_of::<T>() }
    }

    /// Erases a singleton.
    #[inline]
    pub fn singleton<T: State>(value: &'a T) -> Self {
        Self { rows: None, bytes: bytes_of(slice::from_ref(value)), stride: size_of::<T>() }
    }

    /// How many slots a column covers; none for a singleton.
    #[inline]
    pub(crate) fn capacity(self) -> usize {
        self.rows.map_or(0, |rows| rows.generations.len())
    }

    /// The component of the entity in `slot`, if this is a column that has one.
    #[inline]
    pub(crate) fn row(self, slot: usize) -> Option<&'a [u8]> {
        self.rows?.present.contains(slot).then(|| &self.bytes[slot * self.stride..][..self.stride])
    }
}

/// A column, or a singleton as a table of one row, to change.
///
/// Its bytes never leave this crate, which writes only zeros, copies from the same table of another
/// world, and values that `Leaf::write` has checked.
pub struct TableMut<'a> {
    pub(crate) rows: Option<&'a mut Rows>,
    pub(crate) bytes: &'a mut [u8],
    stride: usize,
}

impl<'a> TableMut<'a> {
    /// Erases a column.
    #[inline]
    pub fn column<T: State>(column: &'a mut Column<T>) -> Self {
        // SAFETY: see the type's documentation.
        let bytes = unsafe { bytes_of_mut(&mut column.values) };
        Self { rows: Some(&mut column.rows), bytes, stride: size_of::<T>() }
    }

    /// Erases a singleton.
    #[inline]
    pub fn singleton<T: State>(value: &'a mut T) -> Self {
        // SAFETY: see the type's documentation.
        let bytes = unsafe { bytes_of_mut(slice::from_mut(value)) };
        Self { rows: None, bytes, stride: size_of::<T>() }
    }

    /// The component of the entity in `slot`, if this is a column that has one.
    #[inline]
    pub(crate) fn row(self, slot: usize) -> Option<&'a mut [u8]> {
        let present = self.rows?.present.contains(slot);
        present.then(|| &mut self.bytes[slot * self.stride..][..self.stride])
    }

    /// Gives the entity in `slot` of this column a component: the one that it has, or zeros.
    #[inline]
    pub(crate) fn occupy(self, slot: usize, generation: u16) -> &'a mut [u8] {
        self.rows.expect("only a column has slots").set(slot, true, generation);
        &mut self.bytes[slot * self.stride..][..self.stride]
    }

    /// Removes the component of the entity in `slot`, if this is a column that has one.
    #[inline]
    pub(crate) fn vacate(&mut self, slot: usize) {
        if let Some(rows) = self.rows.as_mut().filter(|rows| rows.present.contains(slot)) {
            rows.set(slot, false, 0);
            self.bytes[slot * self.stride..][..self.stride].fill(0);
        }
    }
}
