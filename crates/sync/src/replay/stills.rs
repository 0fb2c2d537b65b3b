//! What turns one still of a world into another.

use midlane_world::internal::{Layout, Malformed, Mask, Still};

use super::{
    coder::{Chance, Coder, Sizes},
    rows::RowCoder,
};

/// Codes each still of a series against the one before it, and the first against nothing.
pub(super) struct StillCoder {
    /// The last one coded.
    pub(super) still: Still,
    alive: MaskCoder,
    generations: (MaskCoder, Sizes),
    tables: Vec<TableCoder>,
    /// Working memory: a set of slots.
    marked: Mask,
}

struct TableCoder {
    present: MaskCoder,
    /// By whether the row before it changed.
    changes: [Chance; 2],
    rows: RowCoder,
}

/// Codes a set of slots as those that joined or left it.
pub(super) struct MaskCoder {
    slots: usize,
    gaps: Sizes,
}

impl MaskCoder {
    pub(super) fn new(slots: usize) -> Self {
        Self { slots, gaps: Sizes::NEW }
    }

    pub(super) fn reset(&mut self) {
        self.gaps = Sizes::NEW;
    }

    /// Turns `mask` into the writer's `new`, and tells `flipped` of each slot that joins or leaves.
    pub(super) fn code<C: Coder>(
        &mut self,
        coder: &mut C,
        mask: &mut Mask,
        new: &Mask,
        mut flipped: impl FnMut(usize),
    ) -> Result<(), Malformed> {
        let mut start = 0;
        loop {
            let next = if C::WRITES { mask.first_difference(new, start) } else { None };
            let gap = coder.count(&mut self.gaps, next.map_or(0, |slot| (slot - start + 1) as u32));
            let Some(skipped) = gap.checked_sub(1) else { return Ok(()) };
            let slot = start.saturating_add(skipped as usize);
            if slot >= self.slots {
                return Err(Malformed);
            }
            mask.set(slot, !mask.contains(slot));
            flipped(slot);
            start = slot + 1;
        }
    }
}

impl StillCoder {
    pub(super) fn new(layout: &Layout) -> Self {
        let slots = layout.slots.len();
        let tables = layout.tables.iter().map(|table| TableCoder {
            present: MaskCoder::new(table.capacity.unwrap_or(1)),
            changes: [Chance::EVEN; 2],
            rows: RowCoder::new(&table.row),
        });
        Self {
            still: Still::new(layout),
            alive: MaskCoder::new(slots),
            generations: (MaskCoder::new(slots), Sizes::NEW),
            tables: tables.collect(),
            marked: Mask::new(slots),
        }
    }

    /// Starts a new series.
    pub(super) fn reset(&mut self) {
        self.still.clear();
        self.alive.reset();
        self.generations.0.reset();
        self.generations.1 = Sizes::NEW;
        for table in &mut self.tables {
            table.present.reset();
            table.changes = [Chance::EVEN; 2];
            table.rows.reset();
        }
    }

    /// Turns its still into the writer's `new`. A reader passes any still of the layout.
    pub(super) fn code<C: Coder>(&mut self, coder: &mut C, new: &Still) -> Result<(), Malformed> {
        self.alive.code(coder, &mut self.still.alive, &new.alive, |_| {})?;
        self.code_generations(coder, &new.generations)?;
        for ((table, old), new) in
            self.tables.iter_mut().zip(&mut self.still.tables).zip(&new.tables)
        {
            let stride = table.rows.stride;
            let empty = |slot: usize| old.bytes[slot * stride..][..stride].fill(0);
            table.present.code(coder, &mut old.present, &new.present, empty)?;
            let mut changed = false;
            for start in old.present.iter().map(|slot| slot * stride) {
                let (row, new) = (&mut old.bytes[start..][..stride], &new.bytes[start..][..stride]);
                changed =
                    coder.bit(&mut table.changes[usize::from(changed)], C::WRITES && row != new);
                if changed {
                    table.rows.code(coder, row, new);
                }
            }
        }
        Ok(())
    }

    fn code_generations<C: Coder>(&mut self, coder: &mut C, new: &[u16]) -> Result<(), Malformed> {
        let (old, (slots, steps)) = (&mut self.still.generations, &mut self.generations);
        let reborn = Mask::from_fn(old.len(), |slot| C::WRITES && old[slot] != new[slot]);
        self.marked.clear();
        slots.code(coder, &mut self.marked, &reborn, |_| {})?;
        for slot in self.marked.iter() {
            let step = coder.positive(steps, new[slot].wrapping_sub(old[slot]).into());
            old[slot] = old[slot].wrapping_add(step as u16);
        }
        Ok(())
    }
}
