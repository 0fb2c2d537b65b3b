//! A whole world as bytes, exactly: what one peer hands another that is to simulate it too.
//!
//! Each table holds only its present rows, a byte of every row at a time. Like bytes then stand
//! together, which is what a compressor needs.

use super::Malformed;
use crate::{World, mask::Mask, schema::Leaf, state::bytes_of};

/// Appends all of `world` to `out`, its secrets too.
pub fn write_image<W: World>(world: &W, out: &mut Vec<u8>) {
    let entities = &world.entities().rows;
    out.extend(world.hash().to_le_bytes());
    out.extend(bytes_of(&entities.present.words));
    out.extend(bytes_of(&entities.generations));
    for (index, shape) in W::TABLES.iter().enumerate() {
        let table = world.table(index);
        let Some(rows) = table.rows else {
            out.extend(table.bytes);
            continue;
        };
        out.extend(bytes_of(&rows.present.words));
        for offset in 0..shape.stride {
            out.extend(rows.present.iter().map(|slot| table.bytes[slot * shape.stride + offset]));
        }
    }
}

/// The most bytes in the image of a world with the slots of `world`.
pub fn most_image_bytes<W: World>(world: &W) -> usize {
    let entities = &world.entities().rows;
    let mask_bytes = size_of_val(&*entities.present.words);
    let tables = (0..W::TABLES.len()).map(|index| mask_bytes + world.table(index).bytes.len());
    size_of::<u64>() + mask_bytes + size_of_val(&*entities.generations) + tables.sum::<usize>()
}

/// Makes `world`, which has the slots of the writer's, equal to it. No bytes make an invalid world,
/// but after an error it is of no use.
pub fn read_image<W: World>(mut bytes: &[u8], world: &mut W) -> Result<(), Malformed> {
    let (input, slots) = (&mut bytes, world.entities().slots());
    *world = W::new(slots);
    let hash = u64::from_le_bytes(take(input, 8)?.try_into().map_err(|_| Malformed)?);
    let alive = read_mask(input, slots.len())?;
    let generations = take(input, 2 * slots.len())?.as_chunks().0;
    let generation = |slot: usize| u16::from_le_bytes(generations[slot]);
    if alive.iter().any(|slot| generation(slot) == 0) {
        return Err(Malformed);
    }
    for slot in 0..slots.len() {
        world.entities_mut().rows.set(slot, alive.contains(slot), generation(slot));
    }
    for (index, leaves) in Leaf::of_world::<W>().iter().enumerate() {
        let shape = &W::TABLES[index];
        let copy = |from: &[u8], to: &mut [u8]| {
            leaves.iter().for_each(|leaf| leaf.write(to, leaf.read(from)));
        };
        if !shape.is_column {
            copy(take(input, shape.stride)?, world.table_mut(index).bytes);
            continue;
        }
        let present = read_mask(input, world.table(index).capacity())?;
        if present.without(&alive).next().is_some() {
            return Err(Malformed);
        }
        let (count, mut row) = (present.len(), vec![0; shape.stride]);
        let planes = take(input, count * shape.stride)?;
        for (nth, slot) in present.iter().enumerate() {
            row.iter_mut()
                .zip(planes[nth.min(planes.len())..].iter().step_by(count))
                .for_each(|(to, from)| *to = *from);
            copy(&row, world.table_mut(index).occupy(slot, generation(slot)));
        }
    }
    (input.is_empty() && world.hash() == hash).then_some(()).ok_or(Malformed)
}

fn take<'a>(input: &mut &'a [u8], len: usize) -> Result<&'a [u8], Malformed> {
    input.split_off(..len).ok_or(Malformed)
}

fn read_mask(input: &mut &[u8], slots: usize) -> Result<Mask, Malformed> {
    let words = take(input, 8 * slots.div_ceil(64))?.as_chunks().0;
    let mask = Mask { words: words.iter().copied().map(u64::from_le_bytes).collect() };
    let is_within = mask.iter().all(|slot| slot < slots);
    is_within.then_some(mask).ok_or(Malformed)
}
