//! Any game's world as names and text, for tools.

use core::marker::PhantomData;

use midlane_math::{Fx, Vec2};

use crate::{
    Difference, Entity, World, diff,
    schema::{Kind, Leaf},
    shape::Audience,
};

/// Reads worlds of type `W` by their schema.
pub struct Inspector<W> {
    leaves: Vec<Vec<Leaf>>,
    of: PhantomData<fn(W)>,
}

/// A component or a singleton: its name in the world, and the path and value of each field.
type Shown<'a> = (&'static str, Vec<(&'a str, String)>);

impl<W: World> Default for Inspector<W> {
    fn default() -> Self {
        Self { leaves: Leaf::of_world::<W>(), of: PhantomData }
    }
}

impl<W: World> Inspector<W> {
    /// The name of each column and singleton, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<W> {
        W::TABLES.iter().map(|table| table.name)
    }

    /// The components of `entity`; or, if it is none, the singletons.
    pub fn show(&self, world: &W, entity: Entity) -> Vec<Shown<'_>> {
        let tables = W::TABLES.iter().zip(&self.leaves).enumerate();
        let shown = tables.filter_map(|(index, (shape, leaves))| {
            let row = match entity.is_none() {
                true => (!shape.is_column).then(|| world.table(index).bytes)?,
                false => Self::row(world, index, entity)?,
            };
            Some((shape.name, leaves.iter().map(|leaf| (&*leaf.path, leaf.show(row))).collect()))
        });
        shown.collect()
    }

    /// Where `entity` is on the ground: its first blended vector.
    pub fn position(&self, world: &W, entity: Entity) -> Option<Vec2> {
        self.leaves.iter().enumerate().find_map(|(index, leaves)| {
            let row = Self::row(world, index, entity)?;
            let is_blended = |leaf: &&Leaf| leaf.traits.blend && leaf.kind == Kind::Fixed;
            let x = leaves.iter().filter(is_blended).find(|leaf| leaf.path.ends_with('x'))?;
            let axis = |name| {
                leaves.iter().find(|leaf| leaf.path == x.path[..x.path.len() - 1].to_owned() + name)
            };
            let [x, y] =
                [x, axis("z").or(axis("y"))?].map(|leaf| Fx::from_raw(leaf.read(row) as i32));
            Some(Vec2::new(x, y))
        })
    }

    /// The fields of `entity` that its owner predicts, and that differ between the two worlds.
    pub fn mispredicted(&self, predicted: &W, actual: &W, entity: Entity) -> Vec<Difference> {
        let is_predicted = |difference: &Difference| {
            let index = self.names().position(|name| name == difference.component);
            let leaves = index.map_or(&[][..], |index| &self.leaves[index]);
            let leaf = leaves.iter().find(|leaf| leaf.path == difference.field);
            let traits =
                leaf.map(|leaf| leaf.traits).or(index.map(|index| W::TABLES[index].traits));
            traits.is_none_or(|traits| !traits.unpredicted && traits.audience != Audience::Server)
        };
        let own = diff(predicted, actual).into_iter().filter(|each| each.entity == entity);
        own.filter(is_predicted).collect()
    }

    fn row(world: &W, index: usize, entity: Entity) -> Option<&[u8]> {
        world.table(index).row(entity.slot()).filter(|_| world.entities().contains(entity))
    }
}
