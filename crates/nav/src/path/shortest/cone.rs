//! Cones of sight.

use crate::mesh::Corner;
use crate::point::{Line, Point, Ratio};

/// What a root sees through one edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub(super) root: u32,
    /// The root's length when the cone set out. If a better way to it is found, the cone is stale.
    pub(super) length: i64,
    pub(super) edge: u32,
    pub(super) arc: Arc,
}

/// The directions from `right` round to `left`, both included: less than half a turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    right: Point,
    left: Point,
}

impl Arc {
    /// `None` if it would have no width.
    pub(super) fn between(right: Point, left: Point) -> Option<Self> {
        (right.cross(left) > 0).then_some(Self { right, left })
    }

    /// What a corner hides from someone who comes to it in the direction `ahead`. `None` if
    /// no taut path turns there.
    pub(super) fn shadow(ahead: Point, Corner { first, last }: Corner) -> Option<Self> {
        let (to_first, to_last) = (ahead.cross(first), ahead.cross(last));
        if last.cross(first) < 0 {
            None
        } else if to_first >= 0 && to_last > 0 {
            Some(Self { right: ahead, left: last })
        } else if to_first < 0 && to_last <= 0 {
            Some(Self { right: first, left: ahead })
        } else {
            None
        }
    }

    pub(super) fn holds(self, direction: Point) -> bool {
        (self.right.cross(direction) >= 0) & (direction.cross(self.left) >= 0)
    }

    /// The directions that are in both.
    pub(super) fn within(self, other: Self) -> Option<Self> {
        let inner = |own: Point, others: Point| {
            if self.holds(others) { Some(others) } else { other.holds(own).then_some(own) }
        };
        Self::between(inner(self.right, other.right)?, inner(self.left, other.left)?)
    }

    /// The same as [`Arc::within`] the arc from `right` to `left`, but quicker, for when all four
    /// directions are known to lie within half a turn.
    pub(super) fn narrowed(self, right: Point, left: Point) -> Option<Self> {
        let right = if self.right.cross(right) > 0 { right } else { self.right };
        let left = if left.cross(self.left) > 0 { left } else { self.left };
        Self::between(right, left)
    }

    /// The part of `edge` that is in the arc as seen from `eye`, rounded.
    pub(super) fn clip(self, eye: Point, edge: Line) -> Line {
        let cut = |side: Point| {
            edge.at(Ratio::new(-side.cross(edge.from - eye), side.cross(edge.along())))
        };
        Line::new(cut(self.right), cut(self.left))
    }
}
