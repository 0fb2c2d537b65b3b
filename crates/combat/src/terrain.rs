//! The ground, and what stands in the way on it.

use midlane_content::{Map, Polygon};
use midlane_math::{Capsule, Fx, Segment, Vec2};
use midlane_nav::{Filter, Gate, Gates, Mesh, Obstacle, Outline};
use midlane_world::{List, Tick};

use crate::state::View;

/// The most raised walls that block at once.
const MOST_WALLS: usize = 16;

/// A map, prepared for walking, shooting and seeing.
pub struct Terrain {
    map: Map,
    mesh: Mesh,
    /// The mesh's name for each of the map's gates.
    gates: Vec<Option<Gate>>,
}

impl Terrain {
    /// The boundary, walls and gates of `map`. Add whatever else is solid, and bake it.
    pub fn outline(map: &Map) -> Outline {
        let bare = Outline::new(map.boundary.points());
        let walled = map.walls.iter().fold(bare, |outline, wall| outline.wall(wall.points()));
        map.gates.iter().fold(walled, |outline, gate| outline.gate(&gate.name, gate.area.points()))
    }

    /// Joins a map and the mesh that was baked from it.
    pub fn new(map: Map, mesh: Mesh) -> Self {
        let gates = map.gates.iter().map(|gate| mesh.gate(&gate.name)).collect();
        Self { map, mesh, gates }
    }

    /// The ground, to draw.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where a unit's centre may be.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Whether neither a wall of the map nor a closed gate stands between two points.
    pub fn is_clear(&self, from: Vec2, to: Vec2, gates: &Gates) -> bool {
        let (line, low, high) = (Segment::new(from, to), from.min(to), from.max(to));
        let blocks = |area: &Polygon| {
            let (least, most) = area.bounds();
            (least.x <= high.x && low.x <= most.x && least.y <= high.y && low.y <= most.y)
                && area.edges().any(|(a, b)| line.intersects(Segment::new(a, b)))
        };
        let mut named = self.map.gates.iter().zip(&self.gates);
        !self.map.walls.iter().any(blocks)
            && !named
                .any(|(gate, id)| id.is_some_and(|id| gates.is_closed(id)) && blocks(&gate.area))
    }

    /// Whether `at` is in a patch of brush that `eye` is outside of.
    pub(crate) fn conceals(&self, at: Vec2, eye: Vec2) -> bool {
        self.map.brush.iter().any(|brush| brush.contains(at) && !brush.contains(eye))
    }
}

/// The gates that are closed and the walls that are raised, on one tick.
#[derive(Clone, Copy, Debug)]
pub struct Barriers {
    pub(crate) gates: Gates,
    walls: List<Obstacle, MOST_WALLS>,
}

impl Barriers {
    pub(crate) fn at(view: &View, now: Tick) -> Self {
        let mut walls = List::default();
        for (_, wall) in view.walls.iter().filter(|(_, wall)| wall.ends.is_running(now)) {
            _ = walls.push(wall.obstacle);
        }
        Self { gates: *view.gates, walls }
    }

    /// Keeps a query of the mesh out of them.
    pub fn filter(&self) -> Filter<'_> {
        Filter::new().gates(&self.gates).obstacles(&self.walls)
    }

    /// Whether a raised wall stops a missile between two points.
    pub(crate) fn stop_flight(&self, from: Vec2, to: Vec2) -> bool {
        self.walls.iter().any(|wall| {
            // The rest of its radius is the room that a walker's body takes.
            let ([start, end], core_m) = (wall.ends(), wall.radius() / 2);
            Capsule::new(start, end, core_m).overlaps_capsule(Capsule::new(from, to, Fx::ZERO))
        })
    }
}
