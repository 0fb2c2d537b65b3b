//! Copies and hashes whole worlds, a column at a time.

use crate::{World, hash::hash_bytes, state::bytes_of};

/// Columns are hashed in blocks that stay in the first-level cache while they are also copied.
const BLOCK_BYTES: usize = 16 << 10;

pub(crate) fn copy<W: World>(from: &W, to: &mut W) {
    copy_rows(from, to);
    for index in 0..W::TABLES.len() {
        to.table_mut(index).bytes.copy_from_slice(from.table(index).bytes);
    }
}

pub(crate) fn save<W: World>(from: &W, to: &mut W) -> u64 {
    copy_rows(from, to);
    hash(from, |index, start, block| {
        to.table_mut(index).bytes[start..][..block.len()].copy_from_slice(block);
    })
}

/// `visit` gets each block of values just after it was hashed, with its table and its offset.
pub(crate) fn hash<W: World>(world: &W, mut visit: impl FnMut(usize, usize, &[u8])) -> u64 {
    let entities = &world.entities().rows;
    let mut hash = chain(0, bytes_of(&entities.present.words));
    hash = chain(hash, bytes_of(&entities.generations));
    for index in 0..W::TABLES.len() {
        let table = world.table(index);
        // A column's generations follow from its presence bits and the entities' generations.
        if let Some(rows) = table.rows {
            hash = chain(hash, bytes_of(&rows.present.words));
        }
        for (count, block) in table.bytes.chunks(BLOCK_BYTES).enumerate() {
            hash = chain(hash, block);
            visit(index, count * BLOCK_BYTES, block);
        }
    }
    hash
}

/// Copies who is alive and who has what. Between most ticks that has not changed, and a column's
/// generations, which follow from the rest, then need not be touched.
fn copy_rows<W: World>(from: &W, to: &mut W) {
    assert_eq!(from.entities().slots(), to.entities().slots(), "the worlds' slots differ");
    let (entities, old) = (&from.entities().rows, &mut to.entities_mut().rows);
    let same_ids = entities.generations == old.generations;
    if !same_ids || entities.present != old.present {
        old.copy_from(entities);
    }
    for index in 0..W::TABLES.len() {
        if let (Some(rows), Some(old)) = (from.table(index).rows, to.table_mut(index).rows)
            && (!same_ids || rows.present != old.present)
        {
            old.copy_from(rows);
        }
    }
}

/// The hash of `bytes` coming after whatever hashed to `before`.
#[inline]
fn chain(before: u64, bytes: &[u8]) -> u64 {
    hash_bytes(&(u128::from(before) << 64 | u128::from(hash_bytes(bytes))).to_le_bytes())
}
