//! What turns one value into another: which of its fields changed, and by how much.

use core::ops::Range;
use std::collections::BTreeMap;

use midlane_world::internal::{RowLayout, Scalar};

use super::coder::{Chance, Coder, Sizes};

/// Fields go in groups of this many, so that a large value that has changed little costs little.
const GROUP: usize = 8;

/// Codes the rows of one layout, and learns how each field tends to change.
pub(super) struct RowCoder {
    pub(super) stride: usize,
    /// The bytes that each group spans, and whether they change.
    groups: Vec<(Range<usize>, Chance)>,
    fields: Vec<Field>,
    /// The items of an array share one of these for each of their fields.
    sizes: Vec<Sizes>,
}

struct Field {
    scalar: Scalar,
    sizes: usize,
    /// By whether the field before it changed: the axes of a position mostly do together.
    changes: [Chance; 2],
    falls: Chance,
}

impl RowCoder {
    pub(super) fn new(layout: &RowLayout) -> Self {
        let mut families = BTreeMap::new();
        let field = |scalar: &Scalar| {
            let family = scalar.path.replace(|letter: char| letter.is_ascii_digit(), "");
            let next = families.len();
            Field {
                scalar: Scalar { path: String::new(), kind: scalar.kind.clone(), ..*scalar },
                sizes: *families.entry(family).or_insert(next),
                changes: [Chance::EVEN; 2],
                falls: Chance::EVEN,
            }
        };
        let fields = layout.scalars.iter().map(field).collect();
        let span = |group: &[Scalar]| {
            let start = group.iter().map(|scalar| scalar.offset).min();
            let end = group.iter().map(|scalar| scalar.offset + usize::from(scalar.bytes)).max();
            (start.unwrap_or(0)..end.unwrap_or(0), Chance::EVEN)
        };
        let groups = layout.scalars.chunks(GROUP).map(span).collect();
        Self { stride: layout.stride, groups, fields, sizes: vec![Sizes::NEW; families.len()] }
    }

    /// Forgets what it has learnt.
    pub(super) fn reset(&mut self) {
        self.groups.iter_mut().for_each(|(_, chance)| *chance = Chance::EVEN);
        for field in &mut self.fields {
            (field.changes, field.falls) = ([Chance::EVEN; 2], Chance::EVEN);
        }
        self.sizes.fill(Sizes::NEW);
    }

    /// Turns `row` into the writer's `new`, but for what the layout does not keep.
    #[inline]
    pub(super) fn code<C: Coder>(&mut self, coder: &mut C, row: &mut [u8], new: &[u8]) {
        for ((span, chance), fields) in self.groups.iter_mut().zip(self.fields.chunks_mut(GROUP)) {
            if !coder.bit(chance, C::WRITES && row[span.clone()] != new[span.clone()]) {
                continue;
            }
            let mut changed = false;
            for Field { scalar, sizes, changes, falls } in fields {
                let old = scalar.read(row) >> scalar.shift;
                let wanted = if C::WRITES { scalar.read(new) >> scalar.shift } else { old };
                changed = coder.bit(&mut changes[usize::from(changed)], wanted != old);
                if changed {
                    let way =
                        scalar.signed(wanted.wrapping_sub(old) << scalar.shift) >> scalar.shift;
                    let falls = coder.bit(falls, way < 0);
                    let steps = coder.positive(&mut self.sizes[*sizes], way.unsigned_abs());
                    let value =
                        if falls { old.wrapping_sub(steps) } else { old.wrapping_add(steps) };
                    scalar.write(row, value << scalar.shift);
                }
            }
        }
    }
}
