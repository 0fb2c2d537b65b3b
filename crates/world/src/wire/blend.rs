//! Moves the `#[state(blend)]` fields of an entity, for the picture.

use core::marker::PhantomData;

use midlane_math::Fx;

use crate::{
    World,
    schema::{Kind, Leaf},
    world::vacate,
};

/// Treats the blended fields of an entity as one vector. An *offset* is a difference between two
/// such vectors, in a slice of [`width`](Self::width) raw values.
pub struct Blender<W> {
    fields: Vec<(usize, Leaf)>,
    of: PhantomData<fn(W)>,
}

impl<W: World> Default for Blender<W> {
    fn default() -> Self {
        let tables = Leaf::of_world::<W>().into_iter().enumerate();
        let fields = tables
            .flat_map(|(index, leaves)| leaves.into_iter().map(move |leaf| (index, leaf)))
            .filter(|(_, leaf)| {
                leaf.traits.blend && matches!(leaf.kind, Kind::Fixed | Kind::Angle)
            });
        Self { fields: fields.collect(), of: PhantomData }
    }
}

impl<W: World> Blender<W> {
    /// The length of an offset.
    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// Makes `offset` the way from `slot` of `from` to `slot` of `to`, and returns its length. If
    /// they are not the same entity there is no way: `offset` is zero, and so is the answer.
    pub fn measure(&self, from: &W, to: &W, slot: usize, offset: &mut [i32]) -> Fx {
        let same = from.entities().at(slot) == to.entities().at(slot);
        for ((index, leaf), offset) in self.fields.iter().zip(&mut *offset) {
            *offset = match (from.table(*index).row(slot), to.table(*index).row(slot)) {
                (Some(from), Some(to)) if same => leaf.difference(leaf.read(from), leaf.read(to)),
                _ => 0,
            };
        }
        self.length(offset)
    }

    /// Adds `offset` to `sum`. An angle stays the shorter way round.
    pub fn add(&self, sum: &mut [i32], offset: &[i32]) {
        for (((_, leaf), sum), offset) in self.fields.iter().zip(sum).zip(offset) {
            *sum = leaf.difference(0, sum.wrapping_add(*offset) as u32);
        }
    }

    /// The length of `offset` in metres. Angles do not count.
    pub fn length(&self, offset: &[i32]) -> Fx {
        let distances =
            self.fields.iter().zip(offset).filter(|((_, leaf), _)| leaf.kind == Kind::Fixed);
        let squares = distances.map(|(_, &raw)| u64::from(raw.unsigned_abs()).pow(2));
        Fx::from_raw(squares.fold(0, u64::saturating_add).isqrt().min(i32::MAX as u64) as i32)
    }

    /// Moves `slot` of `world` by `share` times `offset`.
    pub fn shift(&self, world: &mut W, slot: usize, offset: &[i32], share: Fx) {
        for ((index, leaf), &offset) in self.fields.iter().zip(offset) {
            if let Some(row) = world.table_mut(*index).row(slot) {
                let by = (Fx::from_raw(offset) * share).raw();
                leaf.write(row, leaf.read(row).wrapping_add_signed(by));
            }
        }
    }
}

/// Makes `slot` of `to` hold what `slot` of `from` holds, or nothing.
pub fn copy_entity<W: World>(from: &W, to: &mut W, slot: usize) {
    let generation = from.entities().rows.generations[slot];
    let Some(entity) = from.entities().at(slot) else { return vacate(to, slot, generation) };
    to.entities_mut().rows.set(slot, true, entity.generation());
    for index in 0..W::TABLES.len() {
        match from.table(index).row(slot) {
            Some(row) => to.table_mut(index).occupy(slot, generation).copy_from_slice(row),
            None => to.table_mut(index).vacate(slot),
        }
    }
}

/// Empties `slot`, and leaves whatever is attached to its entity.
pub fn remove_entity<W: World>(world: &mut W, slot: usize) {
    vacate(world, slot, 0);
}
