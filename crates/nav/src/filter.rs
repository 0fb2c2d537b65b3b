//! What a query may walk on.

use midlane_math::Fx;

use crate::mesh::Ground;
use crate::point::METRE;
use crate::{Gate, Gates, Obstacle};

/// What a query may walk on, and at what cost. It only borrows, so make one wherever it is needed.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    gates: &'a Gates,
    pub(crate) obstacles: &'a [Obstacle],
    costs: &'a [Fx],
    include: u16,
    exclude: u16,
}

impl<'a> Filter<'a> {
    /// The highest cost of an area.
    pub const MAX_COST: Fx = Fx::from_int(1024);

    /// Every gate is open, nothing is in the way, and all ground costs the same.
    pub const fn new() -> Self {
        Self { gates: &Gates::OPEN, obstacles: &[], costs: &[], include: u16::MAX, exclude: 0 }
    }

    /// Keeps out of the gates that are closed.
    #[must_use]
    pub const fn gates(self, gates: &'a Gates) -> Self {
        Self { gates, ..self }
    }

    /// Keeps out of these obstacles. Empty ones cost next to nothing.
    #[must_use]
    pub const fn obstacles(self, obstacles: &'a [Obstacle]) -> Self {
        Self { obstacles, ..self }
    }

    /// Sets what a metre costs in each area, from 1 to [`Filter::MAX_COST`]. Areas past the end of
    /// the list cost 1.
    #[must_use]
    pub const fn costs(self, costs: &'a [Fx]) -> Self {
        Self { costs, ..self }
    }

    /// Admits only polygons and links that have one of these flags.
    #[must_use]
    pub const fn include(self, flags: u16) -> Self {
        Self { include: flags, ..self }
    }

    /// Refuses polygons and links that have any of these flags.
    #[must_use]
    pub const fn exclude(self, flags: u16) -> Self {
        Self { exclude: flags, ..self }
    }

    pub(crate) fn admits(&self, ground: Ground) -> bool {
        (ground.flags & self.include != 0)
            & (ground.flags & self.exclude == 0)
            & !self.shuts(ground)
    }

    pub(crate) fn shuts(&self, ground: Ground) -> bool {
        self.gates.is_closed(Gate(ground.gate))
    }

    /// The one rule for going from ground to ground, over an edge on `side` of a gate.
    ///
    /// Refused ground cannot be entered. A unit that is caught on it may move about there and walk
    /// off it, but out of a closed gate only on the side that it `came_by`.
    pub(crate) fn lets(&self, from: Ground, to: Ground, side: u32, came_by: u32) -> bool {
        from == to || (self.admits(to) && (side == came_by || !self.shuts(from)))
    }

    pub(crate) fn has_costs(&self) -> bool {
        !self.costs.is_empty()
    }

    /// What `length` costs in `area`.
    pub(crate) fn cost(&self, area: u8, length: i64) -> i64 {
        self.costs.get(usize::from(area)).map_or(length, |cost| {
            length * i64::from(cost.raw().clamp(METRE, Self::MAX_COST.raw())) / i64::from(METRE)
        })
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::new()
    }
}
