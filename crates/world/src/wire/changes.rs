//! Finds the rows that differ between two columns, with vector instructions.

use wide::u8x32;

use crate::mask::Mask;

/// The slots that differ between two views.
pub struct Changes {
    pub(super) all: Mask,
    pub(super) beyond_moves: Mask,
}

impl Changes {
    /// No changes, in a world of `slots` slots.
    pub fn new(slots: usize) -> Self {
        Self { all: Mask::new(slots), beyond_moves: Mask::new(slots) }
    }

    /// Every slot that differs.
    pub fn slots(&self) -> &Mask {
        &self.all
    }

    /// Whether `slot` differs only in the world's first public column. That is usually the position,
    /// and most of a snapshot, so it has the shortest code and the fastest.
    #[inline]
    pub fn has_only_moved(&self, slot: usize) -> bool {
        self.all.contains(slot) && !self.beyond_moves.contains(slot)
    }
}

/// Adds to `changed` each row of `stride` bytes in which `a` and `b`, of equal length, differ.
pub(super) fn mark_changed_rows(a: &[u8], b: &[u8], stride: usize, changed: &mut Mask) {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let padded = |rest: &[u8]| {
        let mut chunk = [0; 32];
        chunk[..rest.len()].copy_from_slice(rest);
        chunk
    };
    let mut compare = |start: usize, a: [u8; 32], b: [u8; 32]| {
        let mut differing = !u8x32::from(a).simd_eq(u8x32::from(b)).to_bitmask();
        while differing != 0 {
            let row = (start as u32 + differing.trailing_zeros()) / stride as u32;
            changed.set(row as usize, true);
            // The rest of this row has nothing more to tell.
            differing &= u32::MAX.unbounded_shl((row + 1) * stride as u32 - start as u32);
        }
    };
    for (index, (a, b)) in a_chunks.iter().zip(b_chunks).enumerate() {
        compare(index * 32, *a, *b);
    }
    compare(a_chunks.len() * 32, padded(a_rest), padded(b_rest));
}

#[cfg(test)]
mod tests {
    use midlane_math::Rng;

    use super::*;

    #[test]
    fn the_rows_marked_are_those_that_a_plain_comparison_finds() {
        for seed in 0..400 {
            let mut rng = Rng::new(seed, 0, 0, 0);
            let (stride, rows) = (1 + rng.below(70) as usize, 1 + rng.below(130) as usize);
            let a = vec![7; stride * rows];
            let mut b = a.clone();
            (0..rng.below(20)).for_each(|_| b[rng.below(a.len() as u32) as usize] = 8);

            let mut changed = Mask::new(rows);
            mark_changed_rows(&a, &b, stride, &mut changed);
            let expected = Mask::from_fn(rows, |row| b[row * stride..][..stride].contains(&8));
            assert_eq!(changed, expected, "seed {seed}");
        }
    }
}
