//! One component of every entity that has it.

use core::{
    fmt,
    ops::{Index, IndexMut},
};

use crate::{Entity, Game, State, Step, entity::Rows, join};

/// The values of one component, by slot.
///
/// Components are added by [`World::spawn`](crate::World::spawn) and
/// [`World::insert`](crate::World::insert). Indexing with an entity that lacks the component
/// panics; [`get`](Self::get) does not.
pub struct Column<T> {
    pub(crate) rows: Rows,
    /// Zero wherever there is no row, so that equal columns have equal bytes.
    pub(crate) values: Box<[T]>,
}

impl<T: State> Column<T> {
    #[doc(hidden)]
    pub fn new(capacity: usize) -> Self {
        Self { rows: Rows::new(capacity), values: vec![T::zeroed(); capacity].into() }
    }

    /// Whether `entity` has this component.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.rows.contains(entity)
    }

    /// The component of `entity`; none for a stale id.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.contains(entity).then(|| &self.values[entity.slot()])
    }

    /// The component of `entity`, to change.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.contains(entity).then(|| &mut self.values[entity.slot()])
    }

    /// Takes the component from `entity`, which lives on.
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        let value = core::mem::replace(self.get_mut(entity)?, T::zeroed());
        self.rows.set(entity.slot(), false, 0);
        Some(value)
    }

    /// Every entity with this component, in slot order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &T)> {
        join((self,))
    }

    /// As [`iter`](Self::iter), to change.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        join((self,))
    }

    /// As [`iter_mut`](Self::iter_mut), but only the entities that this step
    /// [simulates](Step::simulates). It is the loop that most systems want.
    #[inline]
    pub fn simulated_mut<G: Game>(
        &mut self,
        step: &Step<G>,
    ) -> impl Iterator<Item = (Entity, &mut T)> {
        join((self,)).simulated(step)
    }

    /// How many entities have this component.
    pub fn len(&self) -> usize {
        self.rows.present.len()
    }

    /// Whether no entity has this component.
    pub fn is_empty(&self) -> bool {
        self.rows.present.is_empty()
    }

    /// The caller has checked that `entity` is alive and within the column.
    pub(crate) fn put(&mut self, entity: Entity, value: T) {
        self.rows.set(entity.slot(), true, entity.generation());
        self.values[entity.slot()] = value;
    }
}

impl<T: State> Index<Entity> for Column<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, entity: Entity) -> &T {
        match self.get(entity) {
            Some(value) => value,
            None => missing::<T>(entity),
        }
    }
}

impl<T: State> IndexMut<Entity> for Column<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, entity: Entity) -> &mut T {
        match self.get_mut(entity) {
            Some(value) => value,
            None => missing::<T>(entity),
        }
    }
}

#[cold]
#[track_caller]
fn missing<T>(entity: Entity) -> ! {
    panic!("entity {entity:?} has no {}", core::any::type_name::<T>())
}

impl<T: State + fmt::Debug> fmt::Debug for Column<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Walks a column without borrowing it, so that the loop may spawn and despawn.
///
/// ```text
/// let mut cursor = Cursor::new();
/// while let Some(bomb) = cursor.next(&world.bombs) {
///     world.despawn(bomb);
/// }
/// ```
///
/// It goes in slot order and sees the column as it is at each call: an entity despawned ahead of it
/// is skipped, and one spawned ahead of it is visited.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    next_slot: usize,
}

impl Cursor {
    /// A cursor before the first slot.
    pub fn new() -> Self {
        Self::default()
    }

    /// The next entity that has the component.
    #[inline]
    pub fn next<T: State>(&mut self, column: &Column<T>) -> Option<Entity> {
        let slot = column.rows.present.find(self.next_slot, true)?;
        self.next_slot = slot + 1;
        Some(column.rows.entity(slot))
    }
}
