//! A lane, as one team walks it.

use midlane::math::{Fx, Vec2, fx};

/// What is this near to the middle of a lane is in it.
const HALF_WIDTH_M: Fx = fx!(6);

/// A line from a team's base to the enemy's. Places on it go by their *progress*, in metres.
#[derive(Debug)]
pub(crate) struct Route {
    legs: Vec<Leg>,
}

#[derive(Debug)]
pub(crate) struct Leg {
    pub(crate) start: Vec2,
    pub(crate) end: Vec2,
    direction: Vec2,
    length_m: Fx,
    /// The progress at its start.
    from_m: Fx,
    /// The corners of a box around its stretch of the lane.
    low: Vec2,
    high: Vec2,
}

impl Leg {
    /// How far it is to the end, along the leg, from abreast of `point`.
    pub(crate) fn left_m(&self, point: Vec2) -> Fx {
        (self.end - point).dot(self.direction)
    }

    /// The progress abreast of `point`, and roughly how far off the leg that point is.
    fn locate(&self, point: Vec2) -> (Fx, Fx) {
        let offset = point - self.start;
        let along = offset.dot(self.direction);
        let on_leg = along.clamp(Fx::ZERO, self.length_m);
        (self.from_m + on_leg, offset.cross(self.direction).abs() + (along - on_leg).abs())
    }
}

impl Route {
    /// Through two or more `points`.
    pub(crate) fn new(points: impl Iterator<Item = Vec2> + Clone) -> Self {
        let legs = points.clone().zip(points.skip(1)).scan(Fx::ZERO, |so_far_m, (start, end)| {
            let (from_m, length_m) = (*so_far_m, start.distance(end));
            *so_far_m += length_m;
            let (direction, margin) = ((end - start).normalize(), Vec2::splat(HALF_WIDTH_M));
            let (low, high) = (start.min(end) - margin, start.max(end) + margin);
            Some(Leg { start, end, direction, length_m, from_m, low, high })
        });
        Self { legs: legs.collect() }
    }

    pub(crate) fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// The progress nearest to `point`, and roughly how far off the route that point is.
    pub(crate) fn locate(&self, point: Vec2) -> (Fx, Fx) {
        let places = self.legs.iter().map(|leg| leg.locate(point));
        places.min_by_key(|&(_, off_m)| off_m).unwrap_or_default()
    }

    /// The progress of `point`, if it is in the lane.
    #[inline]
    pub(crate) fn progress_in_lane(&self, point: Vec2) -> Option<Fx> {
        let near = self.legs.iter().filter(|leg| point.clamp(leg.low, leg.high) == point);
        let (progress_m, off_m) =
            near.map(|leg| leg.locate(point)).min_by_key(|&(_, off_m)| off_m)?;
        (off_m <= HALF_WIDTH_M).then_some(progress_m)
    }

    /// The point at `progress_m`, or the end that it is beyond.
    pub(crate) fn at(&self, progress_m: Fx) -> Vec2 {
        let leg = self.legs.iter().rfind(|leg| leg.from_m <= progress_m).unwrap_or(&self.legs[0]);
        leg.start + leg.direction * (progress_m - leg.from_m).clamp(Fx::ZERO, leg.length_m)
    }
}
