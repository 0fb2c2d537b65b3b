//! A level, seen from above.

use midlane_math::Vec2;
use twox_hash::XxHash3_64;

use crate::{Error, Polygon, Thing, parse};

/// The ground of a match and what stands on it, in metres. It prints as the text of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// What players call it.
    pub name: String,
    /// The edge of the ground.
    pub boundary: Polygon,
    /// What no one walks or sees through.
    pub walls: Vec<Polygon>,
    /// What hides those who stand in it.
    pub brush: Vec<Polygon>,
    /// Ground that the rules can close.
    pub gates: Vec<Gate>,
    /// Routes between the teams.
    pub lanes: Vec<Lane>,
    /// Towers, spawns, props: whatever kinds the game knows.
    pub things: Vec<Thing>,
}

impl Map {
    /// The version of the format that this release writes, and the newest that it reads.
    pub const FORMAT: u32 = 1;

    /// Bare ground.
    pub fn new(name: impl Into<String>, boundary: Polygon) -> Self {
        Self {
            name: name.into(),
            boundary,
            walls: Vec::new(),
            brush: Vec::new(),
            gates: Vec::new(),
            lanes: Vec::new(),
            things: Vec::new(),
        }
    }

    /// Reads the text of a map's file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::map(text)
    }

    /// Names the map, however its file was laid out.
    pub fn hash(&self) -> u64 {
        XxHash3_64::oneshot(self.to_string().as_bytes())
    }
}

/// Ground that the rules can close.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gate {
    /// What the rules call it. No other gate of the map has this name.
    pub name: String,
    /// The ground that it covers.
    pub area: Polygon,
}

impl Gate {
    /// A gate over `area`.
    pub fn new(name: impl Into<String>, area: Polygon) -> Self {
        Self { name: name.into(), area }
    }
}

/// A route between the teams.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lane {
    /// What things call it. No other lane of the map has this name.
    pub name: String,
    /// At least two, from the end of team 0.
    pub points: Vec<Vec2>,
}

impl Lane {
    /// A lane through `points`.
    pub fn new(name: impl Into<String>, points: Vec<Vec2>) -> Self {
        Self { name: name.into(), points }
    }
}
