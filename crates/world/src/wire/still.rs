//! A copy of a world that needs no type, only a [`Layout`].

use core::marker::PhantomData;

use super::layout::{Detail, Layout};
use crate::{World, mask::Mask};

/// A world as plain bytes. What its layout does not keep is zero, as are absent rows, so two stills
/// are equal if they show the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Still {
    /// The slots in which an entity lives.
    pub alive: Mask,
    /// The generation of each slot.
    pub generations: Vec<u16>,
    /// One for each table of the layout.
    pub tables: Vec<StillTable>,
}

/// One column, or a singleton as a column with the one row 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StillTable {
    /// The slots that have a row.
    pub present: Mask,
    /// Every row.
    pub bytes: Vec<u8>,
}

impl Still {
    /// A still of nothing.
    pub fn new(layout: &Layout) -> Self {
        let slots = layout.slots.len();
        let tables = layout.tables.iter().map(|table| {
            let rows = table.capacity.unwrap_or(1);
            StillTable { present: Mask::new(rows), bytes: vec![0; rows * table.row.stride] }
        });
        Self { alive: Mask::new(slots), generations: vec![0; slots], tables: tables.collect() }
    }

    /// Becomes equal to `other`, which has the same layout.
    pub fn copy_from(&mut self, other: &Self) {
        self.alive.combine(&other.alive, |_, alive| alive);
        self.generations.copy_from_slice(&other.generations);
        for (to, from) in self.tables.iter_mut().zip(&other.tables) {
            to.present.combine(&from.present, |_, present| present);
            to.bytes.copy_from_slice(&from.bytes);
        }
    }

    /// Makes it a still of nothing again.
    pub fn clear(&mut self) {
        self.alive.clear();
        self.generations.fill(0);
        for table in &mut self.tables {
            table.present.clear();
            table.bytes.fill(0);
        }
    }
}

/// Takes stills of the worlds of one match.
pub struct Plate<W> {
    /// The index in the world of each table of the layout, and the bits of a row that are kept.
    tables: Vec<(usize, Vec<u8>)>,
    of: PhantomData<fn(W)>,
}

impl<W: World> Plate<W> {
    /// For stills of `layout`, which is [that of](Layout::of) a `W`.
    pub fn new(layout: &Layout) -> Self {
        let bits = layout.tables.iter().map(|table| table.row.kept_bits());
        Self { tables: Detail::Shown.tables::<W>().zip(bits).collect(), of: PhantomData }
    }

    /// Makes `still` show `world`.
    pub fn expose(&self, world: &W, still: &mut Still) {
        let entities = &world.entities().rows;
        still.alive.combine(&entities.present, |_, alive| alive);
        still.generations.copy_from_slice(&entities.generations);
        for ((index, bits), to) in self.tables.iter().zip(&mut still.tables) {
            let from = world.table(*index);
            match from.rows {
                Some(rows) => to.present.combine(&rows.present, |_, present| present),
                None => to.present.set(0, true),
            }
            to.bytes.copy_from_slice(from.bytes);
            if bits.iter().all(|&byte| byte == u8::MAX) {
                continue;
            }
            for slot in to.present.iter() {
                let row = &mut to.bytes[slot * bits.len()..][..bits.len()];
                row.iter_mut().zip(bits).for_each(|(byte, kept)| *byte &= kept);
            }
        }
    }
}
