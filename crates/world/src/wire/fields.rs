//! The bits that turn one value of a component into another.
//!
//! One bit says whether anything changed. Then fields go in groups of eight: which of them changed,
//! and the changes.
//! Numbers travel as differences, choices and references whole.

use super::bits::{BitReader, BitWriter, Malformed, unzigzag, zigzag};
use crate::{
    Entity, Slots,
    mask::slots_of,
    schema::{Kind, Leaf},
};

const GROUP: usize = 8;
const LOW_SLOT_BITS: u32 = 4;

/// What writer and reader must agree on, beside the leaves.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Whether to ignore each field's precision.
    pub(super) exact: bool,
    slot_bits: u32,
}

impl Style {
    pub(super) fn new(slots: Slots, exact: bool) -> Self {
        Self { exact, slot_bits: width_of(slots.len().saturating_sub(1) as u32) }
    }

    #[inline]
    fn shift(self, leaf: &Leaf) -> u32 {
        if self.exact { 0 } else { leaf.shift.into() }
    }

    /// Writes what turns `old` into `new`. They differ only in `leaves` and, unless the style is
    /// exact, are already rounded.
    #[inline]
    pub(super) fn write(self, out: &mut BitWriter, leaves: &[Leaf], old: &[u8], new: &[u8]) {
        if !leaves.is_empty() && out.flag(old != new) {
            self.write_changed(out, leaves, old, new);
        }
    }

    /// As [`write`](Self::write), for a reader that knows that they differ.
    #[inline]
    pub(super) fn write_changed(
        self,
        out: &mut BitWriter,
        leaves: &[Leaf],
        old: &[u8],
        new: &[u8],
    ) {
        for group in leaves.chunks(GROUP) {
            let (mut values, mut changed) = ([(0, 0); GROUP], 0);
            for (index, (leaf, pair)) in group.iter().zip(&mut values).enumerate() {
                *pair = (leaf.read(old), leaf.read(new));
                changed |= u64::from(pair.0 != pair.1) << index;
            }
            if leaves.len() > GROUP && !out.flag(changed != 0) {
                continue;
            }
            match group.len() {
                1 => {}
                // A position's two axes: usually both change, and never neither.
                2 if changed == 0b11 => out.bits(1, 1),
                2 => out.bits(changed & 0b10, 2),
                len => out.bits(changed, len as u32),
            }
            for (leaf, (old, new)) in group.iter().zip(values).filter(|(_, (old, new))| old != new)
            {
                self.write_change(out, leaf, old, new);
            }
        }
    }

    /// Turns `row` from the writer's `old` into its `new`.
    pub(super) fn read(
        self,
        input: &mut BitReader,
        leaves: &[Leaf],
        row: &mut [u8],
    ) -> Result<(), Malformed> {
        if !leaves.is_empty() && input.flag()? {
            self.read_changed(input, leaves, row)
        } else {
            Ok(())
        }
    }

    pub(super) fn read_changed(
        self,
        input: &mut BitReader,
        leaves: &[Leaf],
        row: &mut [u8],
    ) -> Result<(), Malformed> {
        for group in leaves.chunks(GROUP) {
            if leaves.len() > GROUP && !input.flag()? {
                continue;
            }
            let changed = match group.len() {
                1 => 1,
                2 if input.flag()? => 0b11,
                2 => 1 << input.bits(1)?,
                len => input.bits(len as u32)?,
            };
            for leaf in slots_of([changed.into()].into_iter()).map(|index| &group[index]) {
                let value = self.read_change(input, leaf, leaf.read(row))?;
                leaf.write(row, value);
            }
        }
        Ok(())
    }

    pub(super) fn write_entity(self, out: &mut BitWriter, entity: Entity) {
        if out.flag(!entity.is_none()) {
            // Most references are to avatars, which have the lowest slots.
            if out.flag(entity.slot() >> LOW_SLOT_BITS == 0) {
                out.bits(entity.slot() as u64, LOW_SLOT_BITS);
            } else {
                out.bits(entity.slot() as u64, self.slot_bits);
            }
            out.number(u32::from(entity.generation()) - 1, 0);
        }
    }

    pub(super) fn read_entity(self, input: &mut BitReader) -> Result<Entity, Malformed> {
        if !input.flag()? {
            return Ok(Entity::NONE);
        }
        let width = if input.flag()? { LOW_SLOT_BITS } else { self.slot_bits };
        let slot = input.bits(width)?;
        let generation = u16::try_from(input.number(0)?).ok().and_then(|less| less.checked_add(1));
        Ok(Entity::new(slot as usize, generation.ok_or(Malformed)?))
    }

    #[inline]
    fn write_change(self, out: &mut BitWriter, leaf: &Leaf, old: u32, new: u32) {
        match leaf.kind {
            // There is only one other value.
            Kind::Choice { most: 1, .. } => {}
            Kind::Choice { most, .. } => out.bits(new.into(), width_of(most)),
            Kind::Entity => self.write_entity(out, Entity::from_bits(new)),
            _ => {
                let shift = self.shift(leaf);
                // The difference is never zero, so no code is spent on that.
                out.number(zigzag(leaf.difference(old, new) >> shift) - 1, order(leaf, shift));
            }
        }
    }

    fn read_change(self, input: &mut BitReader, leaf: &Leaf, old: u32) -> Result<u32, Malformed> {
        match leaf.kind {
            Kind::Choice { most: 1, .. } => Ok(old ^ 1),
            Kind::Choice { most, .. } => {
                Some(input.bits(width_of(most))?).filter(|&value| value <= most).ok_or(Malformed)
            }
            Kind::Entity => Ok(self.read_entity(input)?.to_bits()),
            _ => {
                let shift = self.shift(leaf);
                let steps = unzigzag(input.number(order(leaf, shift))?.wrapping_add(1));
                Ok(old.wrapping_add((steps as u32) << shift))
            }
        }
    }
}

/// The bits of a usual change: a quarter of a metre, a thirty-second of a turn, a few units.
#[inline]
fn order(leaf: &Leaf, shift: u32) -> u32 {
    match leaf.kind {
        Kind::Fixed => 15u32.saturating_sub(shift),
        Kind::Angle => 12u32.saturating_sub(shift),
        _ => 3,
    }
}

/// The bits that hold every value up to `most`.
#[inline]
fn width_of(most: u32) -> u32 {
    u32::BITS - most.leading_zeros()
}
