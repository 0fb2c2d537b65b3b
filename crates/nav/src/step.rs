//! Moving a unit: by the stick, by force and by magic.

use midlane_math::Vec2;

use crate::mesh::{Cell, Spot};
use crate::point::{LIMIT, Line, Point, Ratio, nudge_left};
use crate::{Filter, Mesh, Place, Search};

/// The most walls that one step meets. It ends at the last.
const SLIDES: usize = 6;

/// A blink that cannot end near its target tries this many points on the way back.
const BLINK_TRIES: i64 = 8;

impl Mesh {
    /// Moves by `delta`, sliding along whatever is in the way.
    ///
    /// The unit walks every bit of the way, so no length or angle takes it through a wall, a closed
    /// gate or an obstacle, and it goes no farther than `delta` is long.
    pub fn step(&self, from: Place, delta: Vec2, filter: &Filter<'_>) -> Place {
        self.slide(self.spot(from, filter), raw(delta), filter).into()
    }

    /// Where a push by `delta` ends: at the first thing that it hits, with no sliding.
    /// [`Mesh::raycast`] also tells whether, and at what angle, it hit.
    pub fn knock_back(&self, from: Place, delta: Vec2, filter: &Filter<'_>) -> Place {
        let from = self.spot(from, filter);
        self.cast(from, from.at.moved(raw(delta)), filter).spot.into()
    }

    /// Where a blink to `to` ends.
    ///
    /// It passes over walls and obstacles, but lands only on ground that the unit could have walked
    /// to: never on an island, nor behind a closed gate that has no way round. Of that ground it
    /// takes the point nearest to `to`, so a blink into a thick wall ends on the nearer face. It
    /// gains no range: if that point is farther away than `to`, or in an obstacle, the blink is
    /// shortened until it is not.
    pub fn blink(&self, from: Place, to: Vec2, filter: &Filter<'_>, search: &mut Search) -> Place {
        let from = self.spot(from, filter);
        let line = Line::new(from.at, to.into());
        search.reach.flood(self, from, filter);
        let is_open = |cell: &Cell| search.reach.includes(cell) && filter.admits(cell.ground);
        let height = self.height_in(self.cell(from.cell), from.at);
        let is_allowed = |spot: &Spot| {
            spot.at.distance(from.at) <= line.along().length()
                && !filter.obstacles.iter().any(|obstacle| obstacle.covers(spot.at))
        };
        (1..=BLINK_TRIES)
            .rev()
            .map(|share| line.at(Ratio::new(share, BLINK_TRIES)))
            .filter_map(|target| self.nearest_anywhere(target, Some(height), is_open))
            .find(is_allowed)
            .unwrap_or_else(|| self.cast(from, line.to, filter).spot)
            .into()
    }

    #[inline]
    pub(crate) fn slide(&self, mut spot: Spot, delta: Point, filter: &Filter<'_>) -> Spot {
        let wanted = spot.at.moved(delta);
        let mut target = wanted;
        for _ in 0..SLIDES {
            let ray = self.cast(spot, target, filter);
            spot = ray.spot;
            let Some(wall) = ray.wall else { break };
            // What is left of the move goes along the wall, but only as far as that brings the unit
            // closer to where it wanted to be. So it comes to rest in a corner, and does not shake.
            let (left, useful) =
                (wall.along.dot(target - spot.at), wall.along.dot(wanted - spot.at));
            if left.signum() * useful.signum() <= 0 {
                break;
            }
            let length_squared = wall.along.dot(wall.along);
            let along = if left > 0 { wall.along } else { -wall.along };
            let amount = left.abs().min(useful.abs());
            let glide = if amount <= length_squared {
                along.scaled(Ratio::new(amount, length_squared))
            } else {
                along.with_length((amount / along.length()).min(LIMIT.into()))
            };
            target = nudge_left(spot.at.moved(glide), wall.origin, wall.along);
        }
        spot
    }
}

fn raw(delta: Vec2) -> Point {
    Point::new(delta.x.raw(), delta.y.raw())
}
