//! All that changes in a match.

use crate::{
    Column, Entities, Entity, Owner, Slots, State,
    shape::TableShape,
    snapshot,
    table::{Table, TableMut},
};

/// All that changes in a match. Derive it for a struct of one [`Entities`], a [`Column`] for each
/// type of component, and any other [`State`] as singletons.
///
/// Everything in it is saved, restored, hashed and replicated; there is nothing to register. A field
/// takes the `#[state(...)]` options of [`State`], and a column also these:
///
/// | `#[state(...)]` | the column |
/// | --- | --- |
/// | `avatars` | has room only for each seat's first entity, which keeps a large component cheap |
/// | `capacity = N` | has room only for the lowest N slots |
/// | `predicted` | marks its entities as predicted by everyone who sees them: carts, gates |
///
/// # Safety
///
/// `TABLES` describes the tables that `table` and `table_mut` return. The derive sees to that; the
/// trait is not meant to be implemented by hand.
pub unsafe trait World: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const TABLES: &'static [TableShape];
    #[doc(hidden)]
    fn table(&self, index: usize) -> Table<'_>;
    #[doc(hidden)]
    fn table_mut(&mut self, index: usize) -> TableMut<'_>;
    #[doc(hidden)]
    fn entities_mut(&mut self) -> &mut Entities;
    /// As `new`, but each column covers at most as many slots as `most_rows` gives for its index.
    #[doc(hidden)]
    fn cut(slots: Slots, most_rows: &dyn Fn(usize) -> usize) -> Self;

    /// An empty world with zeroed singletons. This is the only time that a world allocates.
    fn new(slots: Slots) -> Self {
        Self::cut(slots, &|_| usize::MAX)
    }

    /// The living entities.
    fn entities(&self) -> &Entities;

    /// Makes an entity of a tuple of components, in the lowest free slot of `owner`'s range. On an
    /// error nothing has changed.
    fn spawn<B: Bundle<Self>>(
        &mut self,
        owner: impl Into<Owner>,
        components: B,
    ) -> Result<Entity, WorldError> {
        let owner = owner.into();
        let entity = self.entities().next_id(owner).ok_or(WorldError::Full(owner))?;
        B::check(self, entity)?;
        self.entities_mut().rows.set(entity.slot(), true, entity.generation());
        components.put(self, entity);
        Ok(entity)
    }

    /// Gives `entity` a component, in place of the one of that type that it has.
    fn insert<T: State>(&mut self, entity: Entity, component: T) -> Result<(), WorldError>
    where
        Self: Holds<T>,
    {
        if !self.entities().contains(entity) {
            return Err(WorldError::Gone(entity));
        }
        <(T,)>::check(self, entity)?;
        (component,).put(self, entity);
        Ok(())
    }

    /// Removes `entity`, its children and theirs. False if it was already gone.
    fn despawn(&mut self, entity: Entity) -> bool {
        if !self.entities().contains(entity) {
            return false;
        }
        vacate(self, entity.slot(), entity.generation());
        if self.children(entity).next().is_some() {
            despawn_orphans(self);
        }
        true
    }

    /// The living entity that `child` names in a `#[state(parent)]` field.
    fn parent(&self, child: Entity) -> Option<Entity> {
        let parent = attachments(self).find(|&(each, _)| each == child)?.1;
        self.entities().contains(parent).then_some(parent)
    }

    /// The entities that name `parent` in a `#[state(parent)]` field.
    fn children(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        attachments(self).filter(move |&(_, each)| each == parent).map(|(child, _)| child)
    }

    /// A copy of this world. To save without allocating, [`copy_from`](Self::copy_from) into an old one.
    fn snapshot(&self) -> Self {
        let mut copy = Self::new(self.entities().slots());
        copy.copy_from(self);
        copy
    }

    /// Becomes equal to `other`, which has the same [`Slots`]: both saving and restoring are this.
    fn copy_from(&mut self, other: &Self) {
        snapshot::copy(other, self);
    }

    /// A hash of everything in the world, the same on every machine.
    fn hash(&self) -> u64 {
        snapshot::hash(self, |_, _, _| {})
    }

    /// Makes `saved` equal to this world, and returns their [`hash`](Self::hash). For a large world
    /// this is faster than the two apart, since it reads the world once.
    fn save_into(&self, saved: &mut Self) -> u64 {
        snapshot::save(self, saved)
    }
}

/// Why an entity or a component could not be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// Every slot of this owner is in use.
    #[error("{0} has no free slot; give it more in `Game::slots`")]
    Full(Owner),
    /// The entity has been despawned.
    #[error("entity {0:?} is not alive")]
    Gone(Entity),
    /// The column of this name is declared too short for the entity's slot.
    #[error("column `{0}` has no room for entity {1:?}; raise its `capacity`")]
    BeyondColumn(&'static str, Entity),
}

/// Empties `slot`, and leaves it with `generation` for its next entity to count on from.
#[inline]
pub(crate) fn vacate<W: World>(world: &mut W, slot: usize, generation: u16) {
    world.entities_mut().rows.set(slot, false, generation);
    for index in 0..W::TABLES.len() {
        world.table_mut(index).vacate(slot);
    }
}

/// Every (child, parent) pair.
fn attachments<W: World>(world: &W) -> impl Iterator<Item = (Entity, Entity)> {
    let tables = W::TABLES.iter().enumerate();
    let attaching = tables.filter_map(|(index, shape)| Some((index, shape.parent_offset?)));
    attaching.flat_map(move |(index, offset)| {
        let table = world.table(index);
        let rows = table.rows.expect("only a column has a parent offset");
        rows.present.iter().filter_map(move |slot| {
            let bits = u32::from_le_bytes(*table.row(slot)?[offset..].first_chunk()?);
            Some((rows.entity(slot), Entity::from_bits(bits))).filter(|_| bits != 0)
        })
    })
}

/// A loop, not a recursion, so that neither a long chain nor a cycle is a danger.
fn despawn_orphans<W: World>(world: &mut W) {
    loop {
        let orphan = attachments(world).find(|&(_, parent)| !world.entities().contains(parent));
        let Some((orphan, _)) = orphan else { return };
        vacate(world, orphan.slot(), orphan.generation());
    }
}

/// A world that has a column of `T`. The derive implements it.
#[diagnostic::on_unimplemented(message = "`{Self}` has no field of type `Column<{T}>`")]
pub trait Holds<T> {
    /// The column's field.
    #[doc(hidden)]
    const NAME: &'static str;
    /// The column.
    fn column_mut(&mut self) -> &mut Column<T>;
}

/// A tuple of up to eight components, each with a column in `W`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of components of `{W}`",
    note = "a single component needs its comma: `(component,)`"
)]
pub trait Bundle<W>: sealed::Tuple {
    #[doc(hidden)]
    fn check(world: &mut W, entity: Entity) -> Result<(), WorldError>;
    #[doc(hidden)]
    fn put(self, world: &mut W, entity: Entity);
}

mod sealed {
    pub trait Tuple {}
}

macro_rules! bundles {
    ($(($($component:ident $index:tt),*))*) => {$(
        impl<$($component),*> sealed::Tuple for ($($component,)*) {}

        impl<W: $(Holds<$component> +)*, $($component: State),*> Bundle<W> for ($($component,)*) {
            #[inline]
            fn check(world: &mut W, entity: Entity) -> Result<(), WorldError> {
                $(if entity.slot() >= <W as Holds<$component>>::column_mut(world).values.len() {
                    return Err(WorldError::BeyondColumn(<W as Holds<$component>>::NAME, entity));
                })*
                Ok(())
            }

            #[inline]
            fn put(self, world: &mut W, entity: Entity) {
                $(<W as Holds<$component>>::column_mut(world).put(entity, self.$index);)*
            }
        }
    )*};
}

bundles! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
