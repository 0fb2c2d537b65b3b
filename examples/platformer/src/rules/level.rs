//! The one level: ledges that hold from above only, between two walls.

use midlane::math::{Fx, Vec2, fx};

use super::SIZE;

/// From the middle to either wall.
pub const HALF_WIDTH: Fx = fx!(12);
/// Where the seats start.
pub const STARTS: [Vec2; 4] =
    [Vec2::from_ints(-7, 0), Vec2::from_ints(7, 0), Vec2::from_ints(-3, 0), Vec2::from_ints(3, 0)];
/// Where the crown starts.
pub const THRONE: Vec2 = Vec2::from_ints(0, 10);
/// Where along the floor the springs are.
pub const SPRINGS: [Fx; 2] = [fx!(-11), fx!(11)];

/// The floor, and then the rest from the bottom up. Each is within a jump of one below it.
pub const LEDGES: [Ledge; 9] = [
    Ledge::new(fx!(-12), fx!(12), fx!(0)),
    Ledge::new(fx!(-8.5), fx!(-4), fx!(2.5)),
    Ledge::new(fx!(4), fx!(8.5), fx!(2.5)),
    Ledge::new(fx!(-12), fx!(-9.5), fx!(5)),
    Ledge::new(fx!(-3), fx!(3), fx!(5)),
    Ledge::new(fx!(9.5), fx!(12), fx!(5)),
    Ledge::new(fx!(-8), fx!(-3.5), fx!(7.5)),
    Ledge::new(fx!(3.5), fx!(8), fx!(7.5)),
    Ledge::new(fx!(-2), fx!(2), fx!(10)),
];

/// Something to stand on.
#[derive(Clone, Copy)]
pub struct Ledge {
    /// Its left end.
    pub left: Fx,
    /// Its right end.
    pub right: Fx,
    /// The height of its surface.
    pub top: Fx,
}

impl Ledge {
    const fn new(left: Fx, right: Fx, top: Fx) -> Self {
        Self { left, right, top }
    }

    /// The point of it that is nearest to `x`.
    pub(super) fn nearest(self, x: Fx) -> Fx {
        x.clamp(self.left, self.right)
    }

    /// Whether any part of a body at `x` is over it.
    pub(super) fn is_under(self, x: Fx) -> bool {
        (self.nearest(x) - x).abs() < SIZE / 2
    }
}

/// The number of the highest ledge that is under a body at `at`, or that it stands on.
pub(super) fn ledge_below(at: Vec2) -> usize {
    LEDGES.iter().rposition(|ledge| ledge.top <= at.y && ledge.is_under(at.x)).unwrap_or(0)
}

/// The nearest `x` at which a body is clear of the walls.
pub(super) fn within_walls(x: Fx) -> Fx {
    let limit = HALF_WIDTH - SIZE / 2;
    x.clamp(-limit, limit)
}
