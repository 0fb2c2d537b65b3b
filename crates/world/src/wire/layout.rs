//! A schema as plain data, which can outlive the types that it was taken from.

use core::slice;

use crate::{
    Slots, State, World,
    schema::{Kind, Leaf},
    shape::{Audience, Shape, Traits},
    state::bytes_of,
};

/// How much of a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Every bit, to simulate from.
    Exact,
    /// What some client may know, at its precision on the wire: all that a picture needs.
    Shown,
}

/// The tables of a world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// How the slots are shared out.
    pub slots: Slots,
    /// The columns and singletons.
    pub tables: Vec<TableLayout>,
}

/// One column or singleton.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableLayout {
    /// The world's field.
    pub name: String,
    /// How many slots a column covers; none for a singleton.
    pub capacity: Option<usize>,
    /// One value.
    pub row: RowLayout,
}

/// The scalars of one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowLayout {
    /// The size of the value.
    pub stride: usize,
    /// Each lies within the stride.
    pub scalars: Vec<Scalar>,
}

/// One scalar field, however deeply nested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scalar {
    /// As in `cooldowns[2]` or `place.at.x`.
    pub path: String,
    /// What its bits mean.
    pub kind: ScalarKind,
    /// Where it starts in its row.
    pub offset: usize,
    /// Its size: 1, 2 or 4.
    pub bytes: u8,
    /// How many of its low bits are always zero. Less than its width.
    pub shift: u8,
}

/// What the bits of a [`Scalar`] mean.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the type of that name")]
pub enum ScalarKind {
    Unsigned,
    Signed,
    Fixed,
    Angle,
    Entity,
    /// A `bool` or an enum, with the name of each value.
    Choice(Vec<String>),
}

impl Layout {
    /// What is [shown](Detail::Shown) of `world`, and of every other world of its match.
    pub fn of<W: World>(world: &W) -> Self {
        let detail = Detail::Shown;
        let table = |index: usize| {
            let shape = &W::TABLES[index];
            TableLayout {
                name: shape.name.into(),
                capacity: shape.is_column.then(|| world.table(index).capacity()),
                row: RowLayout::new(shape.shape, shape.traits, shape.stride, detail),
            }
        };
        Self { slots: world.entities().slots(), tables: detail.tables::<W>().map(table).collect() }
    }
}

impl Detail {
    /// The indices of the tables of `W` that it keeps.
    pub(super) fn tables<W: World>(self) -> impl Iterator<Item = usize> {
        (0..W::TABLES.len()).filter(move |&index| self.keeps(W::TABLES[index].traits))
    }

    fn keeps(self, traits: Traits) -> bool {
        self == Self::Exact || traits.audience != Audience::Server
    }
}

impl RowLayout {
    /// The layout of the [bytes](value_bytes) of an input or an event.
    pub fn of<T: State>(detail: Detail) -> Self {
        Self::new(T::SHAPE, Traits::DEFAULT, size_of::<T>(), detail)
    }

    fn new(shape: &Shape, traits: Traits, stride: usize, detail: Detail) -> Self {
        let kept = Leaf::all(shape, traits).into_iter().filter(|leaf| detail.keeps(leaf.traits));
        let scalar = |Leaf { path, kind, offset, bytes, shift, .. }| {
            let shift = if detail == Detail::Exact { 0 } else { shift };
            Scalar { path, kind: kind.into(), offset, bytes, shift }
        };
        Self { stride, scalars: kept.map(scalar).collect() }
    }

    /// A row in which the bits that this layout keeps are set.
    pub fn kept_bits(&self) -> Vec<u8> {
        let mut row = vec![0; self.stride];
        self.scalars.iter().for_each(|scalar| scalar.write(&mut row, u32::MAX << scalar.shift));
        row
    }
}

impl Scalar {
    /// Its bits in `row`, extended with zeros.
    #[inline]
    pub fn read(&self, row: &[u8]) -> u32 {
        let bytes = &row[self.offset..][..self.bytes.into()];
        bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
    }

    /// Stores the low bits of `value` in `row`.
    #[inline]
    pub fn write(&self, row: &mut [u8], value: u32) {
        let bytes = &mut row[self.offset..][..self.bytes.into()];
        bytes.iter_mut().zip(value.to_le_bytes()).for_each(|(to, from)| *to = from);
    }

    /// `bits` as a signed number of its own width.
    #[inline]
    pub fn signed(&self, bits: u32) -> i32 {
        let unused = 32 - 8 * self.bytes;
        (bits as i32) << unused >> unused
    }
}

impl From<Kind> for ScalarKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Int { signed: false } | Kind::Choice { names: [], .. } => Self::Unsigned,
            Kind::Int { signed: true } => Self::Signed,
            Kind::Fixed => Self::Fixed,
            Kind::Angle => Self::Angle,
            Kind::Entity => Self::Entity,
            Kind::Choice { names, .. } => Self::Choice(names.iter().map(|&n| n.into()).collect()),
        }
    }
}

/// The bytes of an input or an event.
pub fn value_bytes<T: State>(value: &T) -> &[u8] {
    bytes_of(slice::from_ref(value))
}
