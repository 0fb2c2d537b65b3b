use crate::Point;

/// A touch this close to a zone counts as on it, unless it is right on another.
const MARGIN_PT: f32 = 8.0;

/// A rectangle that belongs to a menu, a shop or a map. It takes a finger before the stick and the
/// buttons do, and keeps it until it lifts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    id: u64,
    min: Point,
    max: Point,
    is_backdrop: bool,
}

impl Zone {
    /// From its top left corner to its bottom right. `id` names it from one frame to the next.
    pub fn new(id: u64, min_pt: impl Into<Point>, max_pt: impl Into<Point>) -> Self {
        Self { id, min: min_pt.into(), max: max_pt.into(), is_backdrop: false }
    }

    /// Makes it a panel that others lie on: it has no margin, and gives way to theirs.
    #[must_use]
    pub fn backdrop(self) -> Self {
        Self { is_backdrop: true, ..self }
    }

    fn distance(&self, at: Point) -> f32 {
        let outside = |low: f32, at: f32, high: f32| (low - at).max(at - high).max(0.0);
        outside(self.min.x, at.x, self.max.x).hypot(outside(self.min.y, at.y, self.max.y))
    }
}

/// The zone that takes a finger at `at`, and whether the finger is on a zone or only near one.
pub(crate) fn pick(zones: &[Zone], at: Point) -> Option<(u64, bool)> {
    let under = zones.iter().rposition(|zone| zone.distance(at) == 0.0);
    let above = zones[under.unwrap_or(0)..].iter().filter(|zone| !zone.is_backdrop);
    let near = above.filter(|zone| zone.distance(at) <= MARGIN_PT);
    let nearest = near.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    nearest.or(under.map(|index| &zones[index])).map(|zone| (zone.id, under.is_some()))
}

/// A finger that landed on a [`Zone`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hold {
    /// The zone's id.
    pub zone: u64,
    /// Where it landed.
    pub landed: Point,
    /// Where it is, which may be anywhere.
    pub at: Point,
    /// Whether it has ever moved further than a tap wobbles.
    pub strayed: bool,
}
