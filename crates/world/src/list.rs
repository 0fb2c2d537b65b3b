//! A vector of bounded length that lives inside its owner.

use core::{
    fmt,
    mem::offset_of,
    ops::{Deref, DerefMut},
};

use crate::{
    State,
    shape::{Field, Shape},
};

/// Up to `N` values, in order. It reads as a slice.
///
/// Unused places are kept zero, so equal lists have equal bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<T, const N: usize> {
    items: [T; N],
    len: u32,
}

/// A [`List`] had no room for one more value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the list already holds its {capacity} values")]
pub struct ListFull {
    capacity: usize,
}

impl<T: State, const N: usize> List<T, N> {
    /// Appends `value`, unless the list is full.
    pub fn push(&mut self, value: T) -> Result<(), ListFull> {
        *self.items.get_mut(self.len as usize).ok_or(ListFull { capacity: N })? = value;
        self.len += 1;
        Ok(())
    }

    /// Takes the last value off.
    pub fn pop(&mut self) -> Option<T> {
        self.len().checked_sub(1).map(|last| self.remove(last))
    }

    /// Takes the value at `index` out and closes the gap. Panics if there is none.
    pub fn remove(&mut self, index: usize) -> T {
        let value = self[index];
        self.copy_within(index + 1.., index);
        self.truncate(self.len() - 1);
        value
    }

    /// Keeps, in order, the values for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&mut self.items[index]) {
                self.items[kept] = self.items[index];
                kept += 1;
            }
        }
        self.truncate(kept);
    }

    /// Removes every value.
    pub fn clear(&mut self) {
        self.truncate(0);
    }

    fn truncate(&mut self, len: usize) {
        self[len..].fill(T::zeroed());
        self.len = len as u32;
    }
}

// SAFETY: the assertion rules padding out, and zero is the empty list.
unsafe impl<T: State, const N: usize> State for List<T, N> {
    const SHAPE: &'static Shape = {
        assert!(
            size_of::<Self>() == size_of::<[T; N]>() + 4,
            "this `List` would have padding: its values must be aligned to at most 4 bytes, and \
             take a multiple of 4 bytes together"
        );
        &Shape::Struct(&[
            Field::plain("len", offset_of!(Self, len), &Shape::Count { most: N as u32 }),
            Field::plain("", 0, <[T; N]>::SHAPE),
        ])
    };
}

impl<T: State, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.len as usize]
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len as usize]
    }
}

impl<T: PartialEq, const N: usize> PartialEq for List<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq, const N: usize> Eq for List<T, N> {}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
