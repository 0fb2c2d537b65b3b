//! Loops over entities that have several components.

use core::slice;

use crate::{Column, Entity, Game, State, Step, entity::Rows, mask::Mask};

/// Every entity that is in all the `columns`, with its components, in slot order.
///
/// `columns` is a tuple of one to six of `&column`, `&mut column` and, after the first,
/// [`maybe`]`(column)`:
///
/// ```text
/// for (entity, body, health, shield) in
///     join((&mut world.bodies, &world.healths, maybe(&world.shields))).without(&world.stunned)
/// ```
#[inline]
pub fn join<Q: Query>(columns: Q) -> Join<Q::Readers, Everything> {
    Join { readers: columns.open(), filter: Everything, word: 0, next_word: 0 }
}

/// In a [`join`], gives `None` for an entity that lacks the component, instead of skipping it.
pub fn maybe<C: Part>(column: C) -> Maybe<C> {
    Maybe(column)
}

/// The iterator of a [`join`].
pub struct Join<R, F> {
    readers: R,
    filter: F,
    /// The slots not yet visited, of the 64 before `64 * next_word`.
    word: u64,
    next_word: usize,
}

impl<R, F> Join<R, F> {
    /// Skips the entities that have this component.
    #[inline]
    pub fn without<T: State>(self, column: &Column<T>) -> Join<R, Masked<'_, F>> {
        self.masked(&column.rows.present, !0)
    }

    /// Skips the entities that this step does not [simulate](Step::simulates).
    #[inline]
    pub fn simulated<'a, G: Game>(self, step: &'a Step<G>) -> Join<R, Masked<'a, F>> {
        self.masked(step.simulated, 0)
    }

    #[inline]
    fn masked(self, mask: &Mask, flip: u64) -> Join<R, Masked<'_, F>> {
        let Self { readers, filter, word, next_word } = self;
        let word = word & (mask.word(next_word.wrapping_sub(1)) ^ flip);
        Join { readers, filter: Masked { inner: filter, mask, flip }, word, next_word }
    }
}

impl<R: Readers, F: Filter> Iterator for Join<R, F> {
    type Item = R::Item;

    #[inline]
    fn next(&mut self) -> Option<R::Item> {
        while self.word == 0 {
            self.word = self.readers.word(self.next_word)? & self.filter.word(self.next_word);
            self.next_word += 1;
        }
        let slot = (self.next_word - 1) * 64 + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(self.readers.read(slot))
    }
}

// What follows is public only because `join` names it. It cannot be named outside the crate.

pub trait Filter {
    fn word(&self, index: usize) -> u64;
}

pub struct Everything;

impl Filter for Everything {
    #[inline]
    fn word(&self, _: usize) -> u64 {
        !0
    }
}

pub struct Masked<'a, F> {
    inner: F,
    mask: &'a Mask,
    flip: u64,
}

impl<F: Filter> Filter for Masked<'_, F> {
    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.inner.word(index) & (self.mask.word(index) ^ self.flip)
    }
}

/// One member of a join's tuple.
pub trait Part {
    type Reader: Reader;
    fn open(self) -> Self::Reader;
}

pub trait Reader {
    type Item;
    /// The slots that this part lets through.
    fn word(&self, index: usize) -> u64;
    /// Slots come in ascending order, and only those let through.
    fn read(&mut self, slot: usize) -> Self::Item;
}

/// Reads a column through a slice iterator, whose `nth` hands out `&mut` rows without `unsafe`.
pub struct Required<'a, I> {
    rows: &'a Rows,
    values: I,
    next_slot: usize,
}

impl<'a, T: State> Part for &'a Column<T> {
    type Reader = Required<'a, slice::Iter<'a, T>>;

    #[inline]
    fn open(self) -> Self::Reader {
        Required { rows: &self.rows, values: self.values.iter(), next_slot: 0 }
    }
}

impl<'a, T: State> Part for &'a mut Column<T> {
    type Reader = Required<'a, slice::IterMut<'a, T>>;

    #[inline]
    fn open(self) -> Self::Reader {
        Required { rows: &self.rows, values: self.values.iter_mut(), next_slot: 0 }
    }
}

impl<I: Iterator> Reader for Required<'_, I> {
    type Item = I::Item;

    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.rows.present.word(index)
    }

    #[inline]
    fn read(&mut self, slot: usize) -> I::Item {
        let skipped = slot - self.next_slot;
        self.next_slot = slot + 1;
        self.values.nth(skipped).expect("a present slot is within its column")
    }
}

pub struct Maybe<C>(C);

impl<C: Part> Part for Maybe<C> {
    type Reader = Maybe<C::Reader>;

    #[inline]
    fn open(self) -> Self::Reader {
        Maybe(self.0.open())
    }
}

impl<R: Reader> Reader for Maybe<R> {
    type Item = Option<R::Item>;

    #[inline]
    fn word(&self, _: usize) -> u64 {
        !0
    }

    #[inline]
    fn read(&mut self, slot: usize) -> Self::Item {
        (self.0.word(slot / 64) >> (slot % 64) & 1 == 1).then(|| self.0.read(slot))
    }
}

pub trait Query {
    type Readers;
    fn open(self) -> Self::Readers;
}

pub trait Readers {
    type Item;
    /// The slots that all let through; `None` past the end.
    fn word(&self, index: usize) -> Option<u64>;
    fn read(&mut self, slot: usize) -> Self::Item;
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<A: Part, $($part: Part),*> Query for (A, $($part),*) {
            type Readers = (A::Reader, $($part::Reader),*);

            #[inline]
            fn open(self) -> Self::Readers {
                (self.0.open(), $(self.$index.open()),*)
            }
        }

        impl<A: Iterator, $($part: Reader),*> Readers for (Required<'_, A>, $($part),*) {
            type Item = (Entity, A::Item, $($part::Item),*);

            #[inline]
            fn word(&self, index: usize) -> Option<u64> {
                Some(*self.0.rows.present.words.get(index)? $(& self.$index.word(index))*)
            }

            #[inline]
            fn read(&mut self, slot: usize) -> Self::Item {
                (self.0.rows.entity(slot), self.0.read(slot), $(self.$index.read(slot)),*)
            }
        }
    )*};
}

tuples! { () (B 1) (B 1, C 2) (B 1, C 2, D 3) (B 1, C 2, D 3, E 4) (B 1, C 2, D 3, E 4, F 5) }
