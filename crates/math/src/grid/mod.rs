//! A spatial index whose queries test eight bodies at a time.

mod index;
mod kernel;

use core::fmt;

use index::{Index, Lanes, Probe};
use kernel::{Kernel, LIST_STEP, Query};

use crate::{Circle, Fx, Vec2};

/// Finds the bodies that a circle touches, and who sees whom.
///
/// ```
/// use midlane_math::{Body, Circle, Eye, Grid, Vec2, fx};
///
/// const BLUE: u32 = 1;
/// const RED: u32 = 2;
/// let at = |x, y, radius| Circle::new(Vec2::from_ints(x, y), radius);
/// let mut grid = Grid::new(Vec2::from_ints(-64, -64), Vec2::from_ints(64, 64), fx!(4), 256);
/// grid.rebuild([Body::new(7, at(0, 0, fx!(0.5)), BLUE), Body::new(9, at(5, 0, fx!(0.5)), RED)])?;
///
/// assert_eq!(grid.within(at(0, 0, fx!(4.5)), RED), [9]);
/// assert_eq!(grid.nearest(at(3, 0, fx!(8)), BLUE | RED), Some(9));
/// let eyes = [Eye::new(at(0, 0, fx!(10)), BLUE), Eye::new(at(5, 0, fx!(3)), RED)];
/// assert!(grid.vision(eyes).eq([(7, BLUE), (9, BLUE | RED)]));
/// # Ok::<(), midlane_math::GridFull>(())
/// ```
///
/// It is scratch memory, not state: rebuild it from the world on each tick. Only [`new`](Self::new)
/// allocates. Answers are exactly those of [`Circle::overlaps`], on AVX2, NEON, wasm SIMD or none
/// of them, with centres and radii first limited to the world's ±16,384 m.
#[derive(Clone)]
pub struct Grid {
    index: Index,
    kernel: Kernel,
    block_list: Vec<u32>,
    /// What a query found, with room for a kernel to write whole lanes past the end.
    found: Vec<u32>,
    /// For each slot of the index, the teams that see it.
    seen_by: Vec<Lanes>,
}

/// Something that queries can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    id: u32,
    circle: Circle,
    groups: u32,
}

impl Body {
    /// `id` is what queries return. `groups` is a set of bits, such as one for each team: a query
    /// finds the body if it asks for any of them.
    #[inline]
    pub const fn new(id: u32, circle: Circle, groups: u32) -> Self {
        Self { id, circle, groups }
    }
}

/// A source of vision: a unit, a tower, a ward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Eye {
    sight: Circle,
    teams: u32,
    groups: u32,
}

impl Eye {
    /// Reveals every body that `sight` touches to `teams`, a set of bits.
    #[inline]
    pub const fn new(sight: Circle, teams: u32) -> Self {
        Self { sight, teams, groups: u32::MAX }
    }

    /// Sees only bodies in one of `groups`. With a group for the open ground, one for each patch of
    /// brush and one for stealth, this is concealment.
    #[inline]
    #[must_use]
    pub const fn seeing(self, groups: u32) -> Self {
        Self { groups, ..self }
    }
}

/// A [`Grid`] was given more bodies than it has room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridFull {
    capacity: usize,
}

impl fmt::Display for GridFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the grid holds {} bodies; give `Grid::new` a larger capacity", self.capacity)
    }
}

impl core::error::Error for GridFull {}

impl Grid {
    /// An empty grid for `capacity` bodies, with cells over the box from `low` to `high`.
    ///
    /// Bodies outside the box are still found, more slowly. A good `cell` is about the radius of a
    /// typical query. It is a hint: sizes are powers of two, with at most 512 cells a side.
    pub fn new(low: Vec2, high: Vec2, cell: Fx, capacity: usize) -> Self {
        let index = Index::new(low.min(high), low.max(high), cell, capacity);
        let found = vec![0; capacity + index::WIDTH];
        let seen_by = vec![Lanes::default(); index.ids.len()];
        let block_list = vec![0; index.ids.len() + LIST_STEP];
        Self { index, kernel: Kernel::fastest(), block_list, found, seen_by }
    }

    /// The same grid without vector instructions, as on a machine that has none.
    #[must_use]
    #[doc(hidden)]
    pub fn scalar(self) -> Self {
        Self { kernel: Kernel::scalar::<false>(), ..self }
    }

    /// The same grid with a branch for each body: a baseline for benchmarks.
    #[doc(hidden)]
    #[must_use]
    pub fn plain(self) -> Self {
        Self { kernel: Kernel::scalar::<true>(), ..self }
    }

    /// What its queries run on: `avx2`, `neon`, `simd128` or `scalar`.
    #[doc(hidden)]
    pub fn instruction_set(&self) -> &'static str {
        self.kernel.name()
    }

    /// Replaces the contents. If there are too many bodies, it holds the first of them.
    pub fn rebuild(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<(), GridFull> {
        let mut bodies = bodies.into_iter();
        let capacity = self.index.capacity;
        self.index.rebuild(bodies.by_ref().take(capacity));
        if self.index.len() == capacity && bodies.next().is_some() {
            Err(GridFull { capacity })
        } else {
            Ok(())
        }
    }

    /// The ids of the bodies in any of `groups` that `area` touches.
    ///
    /// They come by cell, then in the order they were given. So two bodies keep their order whatever
    /// else is in the grid, as a client that sees only part of the world needs.
    #[inline]
    pub fn within(&mut self, area: Circle, groups: u32) -> &[u32] {
        let (index, probe) = (&self.index, Probe::new(area, groups));
        let query = Query { index, probe, block_list: &mut self.block_list };
        let count = self.kernel.select(query, &index.ids, &mut self.found);
        &self.found[..count]
    }

    /// Of what [`within`](Self::within) finds, the one whose centre is nearest to `area`'s; in a
    /// tie, the lowest id.
    pub fn nearest(&mut self, area: Circle, groups: u32) -> Option<u32> {
        let (index, probe) = (&self.index, Probe::new(area, groups));
        let query = Query { index, probe, block_list: &mut self.block_list };
        let count = self.kernel.select(query, &index.slot_numbers, &mut self.found);
        let rank =
            |&slot: &u32| (probe.distance_squared(index, slot as usize), index.id(slot as usize));
        self.found[..count].iter().map(rank).min().map(|(_, id)| id)
    }

    /// Every body's id, in the order they were given, with the teams of all the eyes that see it.
    pub fn vision(
        &mut self,
        eyes: impl IntoIterator<Item = Eye>,
    ) -> impl Iterator<Item = (u32, u32)> {
        let index = &self.index;
        self.seen_by[..index.blocks_in_use()].fill(Lanes::default());
        for eye in eyes {
            let probe = Probe::new(eye.sight, eye.groups);
            let query = Query { index, probe, block_list: &mut self.block_list };
            self.kernel.mark(query, eye.teams, &mut self.seen_by);
        }
        self.sightings()
    }

    /// As [`vision`](Self::vision), where `is_clear(eye's index, body's id)` must also hold: that no
    /// wall is between them, say. It is asked only about bodies in sight that are still unseen.
    pub fn vision_where(
        &mut self,
        eyes: impl IntoIterator<Item = Eye>,
        mut is_clear: impl FnMut(usize, u32) -> bool,
    ) -> impl Iterator<Item = (u32, u32)> {
        let index = &self.index;
        let seen_by = index::flat_mut(&mut self.seen_by[..index.blocks_in_use()]);
        seen_by.fill(0);
        for (number, eye) in eyes.into_iter().enumerate() {
            let probe = Probe::new(eye.sight, eye.groups);
            let query = Query { index, probe, block_list: &mut self.block_list };
            let count = self.kernel.select(query, &index.slot_numbers, &mut self.found);
            for slot in self.found[..count].iter().map(|&slot| slot as usize) {
                if eye.teams & !seen_by[slot] != 0 && is_clear(number, index.id(slot)) {
                    seen_by[slot] |= eye.teams;
                }
            }
        }
        self.sightings()
    }

    fn sightings(&self) -> impl Iterator<Item = (u32, u32)> {
        let seen_by = index::flat(&self.seen_by);
        self.index.ids_and_slots().map(|(id, slot)| (id, seen_by[slot]))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid").field("bodies", &self.index.len()).finish_non_exhaustive()
    }
}
