//! Reads values of one layout into types of another, by the names of their fields.
//!
//! A field that is gone is dropped, and a new one is zero. An integer may change its width and
//! sign, and saturates. An enum may gain, lose and reorder variants: a lost one becomes the first.

use core::{marker::PhantomData, slice};
use std::collections::BTreeMap;

use super::{
    layout::{Layout, RowLayout, Scalar, ScalarKind},
    still::{Still, StillTable},
};
use crate::{
    State, Team, World,
    mask::Mask,
    schema::{Kind, Leaf},
    shape::{Audience, Traits},
    state::bytes_of_mut,
    world::vacate,
};

/// Turns stills into worlds.
pub struct Translation<W> {
    /// For each table of the world, the table of the layout with its name, if there is one.
    tables: Vec<Option<(usize, Row)>>,
    of: PhantomData<fn(W)>,
}

/// Turns rows into inputs or events.
pub struct ValueTranslation<T>(Row, PhantomData<fn(T)>);

struct Row {
    stride: usize,
    pairs: Vec<(Scalar, Leaf)>,
}

impl<W: World> Translation<W> {
    /// For stills of `layout`.
    pub fn new(layout: &Layout) -> Self {
        let tables = W::TABLES.iter().map(|shape| {
            let mut tables = layout.tables.iter().enumerate();
            let (index, table) = tables.find(|(_, table)| {
                table.name == shape.name && table.capacity.is_some() == shape.is_column
            })?;
            Some((index, Row::new(&table.row, Leaf::all(shape.shape, shape.traits))))
        });
        Self { tables: tables.collect(), of: PhantomData }
    }

    /// Makes `world`, which has the layout's slots, show `still`. Under a `fog` it gets only what
    /// that team would: the slots in the mask, and of other teams only the public fields.
    pub fn develop(&self, still: &Still, fog: Option<(Team, &Mask)>, world: &mut W) {
        let slots = world.entities().slots();
        for (slot, &generation) in still.generations.iter().enumerate() {
            vacate(world, slot, generation);
            let is_seen = fog.is_none_or(|(_, seen)| seen.contains(slot));
            if !(is_seen && still.alive.contains(slot)) {
                continue;
            }
            world.entities_mut().rows.set(slot, true, generation);
            let is_stranger = fog.is_some_and(|(team, _)| slots.side(slot) != Some(team));
            let audience = if is_stranger { Audience::All } else { Audience::Server };
            for (index, from, row) in self.sources(still) {
                let fits = slot < world.table(index).capacity();
                if fits
                    && from.present.contains(slot)
                    && W::TABLES[index].traits.audience <= audience
                {
                    let to = world.table_mut(index).occupy(slot, generation);
                    row.copy(&from.bytes[slot * row.stride..], to, audience);
                }
            }
        }
        for (index, from, row) in self.sources(still) {
            if !W::TABLES[index].is_column {
                row.copy(&from.bytes, world.table_mut(index).bytes, Audience::Server);
            }
        }
    }

    fn sources<'a>(
        &'a self,
        still: &'a Still,
    ) -> impl Iterator<Item = (usize, &'a StillTable, &'a Row)> {
        self.tables.iter().enumerate().filter_map(|(index, source)| {
            source.as_ref().map(|(from, row)| (index, &still.tables[*from], row))
        })
    }
}

impl<T: State> ValueTranslation<T> {
    /// For rows of `layout`.
    pub fn new(layout: &RowLayout) -> Self {
        Self(Row::new(layout, Leaf::all(T::SHAPE, Traits::DEFAULT)), PhantomData)
    }

    /// The value that `row` stands for.
    pub fn read(&self, row: &[u8]) -> T {
        let mut value = T::zeroed();
        // SAFETY: it is written only through the leaves of `T`, which keep choices in range.
        self.0.copy(row, unsafe { bytes_of_mut(slice::from_mut(&mut value)) }, Audience::Server);
        value
    }
}

impl Row {
    fn new(layout: &RowLayout, leaves: Vec<Leaf>) -> Self {
        let by_path: BTreeMap<_, _> = layout.scalars.iter().map(|s| (s.path.as_str(), s)).collect();
        let pair = |leaf: Leaf| Some(((*by_path.get(leaf.path.as_str())?).clone(), leaf));
        Self { stride: layout.stride, pairs: leaves.into_iter().filter_map(pair).collect() }
    }

    fn copy(&self, from: &[u8], to: &mut [u8], audience: Audience) {
        for (scalar, leaf) in self.pairs.iter().filter(|(_, leaf)| leaf.traits.audience <= audience)
        {
            leaf.write(to, convert(scalar, scalar.read(from), leaf));
        }
    }
}

/// The `bits` of `from` as a value of `to`; zero if the two have nothing in common.
fn convert(from: &Scalar, bits: u32, to: &Leaf) -> u32 {
    let whole = match (&from.kind, to.kind) {
        (ScalarKind::Fixed, Kind::Fixed)
        | (ScalarKind::Angle, Kind::Angle)
        | (ScalarKind::Entity, Kind::Entity) => return bits,
        (ScalarKind::Choice(old), Kind::Choice { names, .. }) => {
            let name = old.get(bits as usize).map(String::as_str);
            return names.iter().position(|&each| Some(each) == name).unwrap_or(0) as u32;
        }
        (ScalarKind::Unsigned, _) => i64::from(bits),
        (ScalarKind::Signed, _) => from.signed(bits).into(),
        (ScalarKind::Fixed, _) => (bits as i32 >> 16).into(),
        _ => return 0,
    };
    let values = 1i64 << (8 * to.bytes);
    match to.kind {
        Kind::Int { signed: true } => whole.clamp(-values / 2, values / 2 - 1) as u32,
        Kind::Int { .. } | Kind::Choice { names: [], .. } => whole.clamp(0, values - 1) as u32,
        Kind::Fixed => (whole << 16).clamp(i32::MIN.into(), i32::MAX.into()) as u32,
        _ => 0,
    }
}
