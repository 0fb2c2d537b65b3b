//! The bits that turn one view of an entity into another.

use core::{cell::Cell, marker::PhantomData};

use super::{
    bits::{BitReader, BitWriter, Malformed},
    fields::Style,
};
use crate::{Slots, World, schema::Leaf, shape::Audience, world::vacate};

/// Writes and reads changes between views: worlds that a [`Lens`](super::Lens) has projected.
///
/// An entity's first bit says whether it has only *moved*: whether nothing changed but the world's
/// first public column, whose changes then follow. Otherwise a bit says whether it is the same one, with the same components, as
/// in the base. If not, it goes on with whether it is alive, its generation, and which components it
/// has. Then come the changes to each component, against the base's if it is the same entity.
pub struct Codec<W> {
    /// For each audience of clients, the tables that it may know of.
    tables: [Vec<Known>; 3],
    /// The table that a move changes.
    pub(super) first: Option<usize>,
    rounded: Style,
    exact: Style,
    zeros: Box<[u8]>,
    /// For each table, the bits that have been read of its fields.
    bits_read: Box<[Cell<u64>]>,
    of: PhantomData<fn(W)>,
}

/// The part of one table that one audience may know.
pub(super) struct Known {
    pub(super) index: usize,
    pub(super) leaves: Vec<Leaf>,
}

impl<W: World> Codec<W> {
    /// For worlds with these `slots`.
    pub fn new(slots: Slots) -> Self {
        let leaves = Leaf::of_world::<W>();
        let known_to = |audience| {
            let tables = W::TABLES.iter().zip(&leaves).enumerate();
            let known = tables.filter_map(|(index, (table, all))| {
                let allowed = all.iter().filter(|leaf| leaf.traits.audience <= audience);
                let leaves: Vec<_> = allowed.cloned().collect();
                // A component is secret altogether if each of its fields is. A marker has none.
                let is_known = table.traits.audience <= audience && all.is_empty();
                (is_known || !leaves.is_empty()).then_some(Known { index, leaves })
            });
            known.collect()
        };
        let widest = W::TABLES.iter().map(|table| table.stride).max().unwrap_or(0);
        let tables: [Vec<Known>; 3] =
            [Audience::All, Audience::Team, Audience::Owner].map(known_to);
        Self {
            first: tables[0]
                .iter()
                .map(|known| known.index)
                .find(|&index| W::TABLES[index].is_column),
            tables,
            rounded: Style::new(slots, false),
            exact: Style::new(slots, true),
            zeros: vec![0; widest].into(),
            bits_read: vec![Cell::new(0); W::TABLES.len()].into(),
            of: PhantomData,
        }
    }

    /// Whether everyone who sees the entity in `slot` predicts it.
    #[inline]
    pub fn is_shared(&self, view: &W, slot: usize) -> bool {
        (0..W::TABLES.len()).any(|i| W::TABLES[i].predicted && view.table(i).row(slot).is_some())
    }

    /// Writes a `slot` that [`Changes::has_only_moved`](super::Changes) between `base` and `view`.
    #[inline]
    pub fn write_move(
        &self,
        out: &mut BitWriter,
        base: &W,
        view: &W,
        slot: usize,
        audience: Audience,
    ) {
        let Known { index, leaves } = self.moving(audience).expect("a move is of a column");
        let [old, new] =
            [base, view].map(|world| world.table(*index).row(slot).expect("it has moved"));
        out.flag(true);
        self.style(view, slot, audience).write_changed(out, leaves, old, new);
    }

    /// Writes `slot` of `view` for a reader that holds `base`, or holds who knows what.
    pub fn write_entity(
        &self,
        out: &mut BitWriter,
        base: Option<&W>,
        view: &W,
        slot: usize,
        audience: Audience,
    ) {
        out.flag(false);
        let entity = view.entities().at(slot);
        let style = self.style(view, slot, audience);
        let base = base.filter(|base| {
            entity.is_some()
                && base.entities().at(slot) == entity
                && self.style(base, slot, audience).exact == style.exact
        });
        let has = |world: &W, known: &Known| world.table(known.index).row(slot).is_some();
        let same_components =
            |base| self.columns(audience).all(|known| has(base, known) == has(view, known));
        if out.flag(!base.is_some_and(same_components)) {
            let alive = out.flag(entity.is_some());
            if !alive || !out.flag(base.is_some()) {
                out.number(view.entities().rows.generations[slot].into(), 1);
            }
            if !alive {
                return;
            }
            for known in self.columns_over(view, slot, audience) {
                out.flag(has(view, known));
            }
        }
        for Known { index, leaves } in &self.tables[audience as usize] {
            if let Some(new) = view.table(*index).row(slot) {
                let old = base.and_then(|base| base.table(*index).row(slot));
                style.write(out, leaves, old.unwrap_or(&self.zeros[..new.len()]), new);
            }
        }
    }

    /// Turns `slot` of `world`, which is within it, from the writer's base into its view. After an
    /// error `world` is of no use, though safe.
    pub fn read_entity(
        &self,
        input: &mut BitReader,
        world: &mut W,
        slot: usize,
        audience: Audience,
    ) -> Result<(), Malformed> {
        if input.flag()? {
            let Known { index, leaves } = self.moving(audience).ok_or(Malformed)?;
            let style = self.style(world, slot, audience);
            let row = world.table_mut(*index).row(slot).ok_or(Malformed)?;
            return self.counted(*index, input, |input| style.read_changed(input, leaves, row));
        }
        if input.flag()? {
            let alive = input.flag()?;
            if !alive || !input.flag()? {
                let generation = u16::try_from(input.number(1)?).map_err(|_| Malformed)?;
                vacate(world, slot, generation);
                world.entities_mut().rows.set(slot, alive && generation != 0, generation);
            }
            if !alive {
                return Ok(());
            }
            let generation = world.entities().at(slot).ok_or(Malformed)?.generation();
            for known in self.columns(audience) {
                if slot >= world.table(known.index).capacity() {
                    continue;
                } else if input.flag()? {
                    world.table_mut(known.index).occupy(slot, generation);
                } else {
                    world.table_mut(known.index).vacate(slot);
                }
            }
        }
        let style = self.style(world, slot, audience);
        for Known { index, leaves } in &self.tables[audience as usize] {
            if let Some(row) = world.table_mut(*index).row(slot) {
                self.counted(*index, input, |input| style.read(input, leaves, row))?;
            }
        }
        Ok(())
    }

    /// Writes the singletons of `view`, for a reader that holds `base`.
    pub fn write_singletons(&self, out: &mut BitWriter, base: &W, view: &W) {
        for Known { index, leaves } in self.singletons() {
            self.rounded.write(out, leaves, base.table(*index).bytes, view.table(*index).bytes);
        }
    }

    /// Turns the singletons of `world` from the writer's base into its view.
    pub fn read_singletons(&self, input: &mut BitReader, world: &mut W) -> Result<(), Malformed> {
        self.singletons().try_for_each(|Known { index, leaves }| {
            let row = world.table_mut(*index).bytes;
            self.counted(*index, input, |input| self.rounded.read(input, leaves, row))
        })
    }

    /// The name of each table, with the bits that have been read of its fields.
    pub fn bits_read(&self) -> impl Iterator<Item = (&'static str, u64)> {
        W::TABLES.iter().zip(&self.bits_read).map(|(table, bits)| (table.name, bits.get()))
    }

    fn counted<T>(
        &self,
        table: usize,
        input: &mut BitReader,
        read: impl FnOnce(&mut BitReader) -> T,
    ) -> T {
        let (before, read) = (input.position(), read(input));
        self.bits_read[table].update(|bits| bits + (input.position() - before) as u64);
        read
    }

    /// A hash of all that the owner of `slot` is expected to predict of it.
    pub fn fingerprint(&self, world: &W, slot: usize) -> u64 {
        let mix = |hash: u64, value: u32| {
            (hash.rotate_left(23) ^ u64::from(value)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        let mut hash = mix(1, world.entities().at(slot).unwrap_or_default().to_bits());
        for Known { index, leaves } in self.columns(Audience::Owner) {
            let table = &W::TABLES[*index];
            let Some(row) = world.table(*index).row(slot).filter(|_| !table.traits.unpredicted)
            else {
                continue;
            };
            let predicted = leaves.iter().filter(|leaf| !leaf.traits.unpredicted);
            hash = predicted.map(|leaf| leaf.read(row)).fold(mix(hash, *index as u32), mix);
        }
        hash
    }

    pub(super) fn columns(&self, audience: Audience) -> impl Iterator<Item = &Known> {
        self.tables[audience as usize].iter().filter(|known| W::TABLES[known.index].is_column)
    }

    /// A singleton has no owner, so only its public fields are anyone's to know.
    pub(super) fn singletons(&self) -> impl Iterator<Item = &Known> {
        self.tables[Audience::All as usize].iter().filter(|known| !W::TABLES[known.index].is_column)
    }

    pub(super) fn columns_over(
        &self,
        world: &W,
        slot: usize,
        audience: Audience,
    ) -> impl Iterator<Item = &Known> {
        self.columns(audience).filter(move |known| slot < world.table(known.index).capacity())
    }

    #[inline]
    fn moving(&self, audience: Audience) -> Option<&Known> {
        self.tables[audience as usize].iter().find(|known| Some(known.index) == self.first)
    }

    /// Whoever predicts an entity needs every bit of it.
    #[inline]
    fn style(&self, view: &W, slot: usize, audience: Audience) -> Style {
        if audience == Audience::Owner || self.is_shared(view, slot) {
            self.exact
        } else {
            self.rounded
        }
    }
}
