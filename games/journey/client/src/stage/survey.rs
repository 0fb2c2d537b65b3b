//! A map as a landscape: its height and colour at any point.

use journey_rules::Arena;
use midlane::content::Polygon;
use midlane::math;
use midlane::render::Color;
use midlane::render::glam::Vec2;
use midlane::world::Team;

use crate::palette::{BRUSH, GRASS, ROCK, SAND, STONE, WATER};
use crate::space::{flat, ramp};

pub(crate) const LANE_HALF_WIDTH_M: f32 = 3.2;
pub(crate) const RIVER_HALF_WIDTH_M: f32 = 2.3;
const COURTYARD_RADIUS_M: f32 = 9.5;
const FOREST_FLOOR: Color = Color::hex(0x4a8a4c);

pub(crate) struct Survey<'a> {
    pub(crate) arena: &'a Arena,
    edges: Vec<[Vec2; 2]>,
    lanes: Vec<[Vec2; 2]>,
}

impl<'a> Survey<'a> {
    pub(crate) fn of(arena: &'a Arena) -> Self {
        let map = arena.map();
        let outlines = map.walls.iter().chain([&map.boundary]);
        let edges = outlines.flat_map(Polygon::edges).map(|(from, to)| [flat(from), flat(to)]);
        let legs = map.lanes.iter().flat_map(|lane| lane.points.windows(2));
        Self {
            arena,
            edges: edges.collect(),
            lanes: legs.map(|leg| [flat(leg[0]), flat(leg[1])]).collect(),
        }
    }

    /// The low and high corners of the ground that can be walked.
    pub(crate) fn bounds(&self) -> [Vec2; 2] {
        <[_; 2]>::from(self.arena.map().boundary.bounds()).map(flat)
    }

    /// Where walking ends.
    pub(crate) fn edges(&self) -> &[[Vec2; 2]] {
        &self.edges
    }

    pub(crate) fn is_open(&self, at: Vec2) -> bool {
        let (map, at) = (self.arena.map(), math::Vec2::from_f32(at.into()));
        map.boundary.contains(at) && !map.walls.iter().any(|wall| wall.contains(at))
    }

    pub(crate) fn is_brush(&self, at: Vec2) -> bool {
        self.arena.map().brush.iter().any(|brush| brush.contains(math::Vec2::from_f32(at.into())))
    }

    /// How far a point is from open ground.
    pub(crate) fn wildness(&self, at: Vec2) -> f32 {
        if self.is_open(at) { 0.0 } else { distance_to(&self.edges, at) }
    }

    pub(crate) fn lane_distance(&self, at: Vec2) -> f32 {
        distance_to(&self.lanes, at)
    }

    /// Where lanes meet the river.
    pub(crate) fn crossings(&self) -> Vec<Vec2> {
        let legs = self.lanes.iter().filter(|[from, to]| (from.x < 0.0) != (to.x < 0.0));
        let depths = legs.map(|[from, to]| from.lerp(*to, from.x / (from.x - to.x)).y);
        depths.map(|z| Vec2::new(river_x(z), z)).collect()
    }

    /// How far a point is outside the paved court around a team's fountain and base.
    pub(crate) fn courtyard_distance(&self, at: Vec2) -> f32 {
        let centre = |team| {
            let fountain = flat(self.arena.fountain(Team(team)));
            fountain - fountain.normalize_or_zero() * 4.0
        };
        at.distance(centre(0)).min(at.distance(centre(1))) - COURTYARD_RADIUS_M
    }

    /// Open ground is flat; the wilds rise from it, except where the river cuts through.
    pub(crate) fn height(&self, at: Vec2) -> f32 {
        let hills = ramp(0.5, 1.8, self.wildness(at)) * (0.9 + 0.35 * swell(at * 0.35));
        hills * ramp(RIVER_HALF_WIDTH_M, RIVER_HALF_WIDTH_M + 1.8, river_distance(at))
    }

    /// `steepness` is 0 on the level and 1 on a wall.
    pub(crate) fn color(&self, at: Vec2, steepness: f32) -> Color {
        let ragged = 0.45 * swell(at * 0.9);
        let meadow = GRASS.mix(Color::hex(0x98c25a), 0.5 + 0.5 * swell(at * 0.22));
        let lane =
            ramp(LANE_HALF_WIDTH_M + 0.5, LANE_HALF_WIDTH_M - 0.5, self.lane_distance(at) + ragged);
        let river = river_distance(at);
        let water = WATER.mix(Color::hex(0x86dbd6), ramp(0.6, RIVER_HALF_WIDTH_M, river));
        meadow
            .mix(SAND, lane)
            .mix(STONE.mix(SAND, 0.25), ramp(0.5, -0.5, self.courtyard_distance(at)))
            .mix(BRUSH, if self.is_brush(at) { 0.7 } else { 0.0 })
            .mix(FOREST_FLOOR, ramp(0.0, 0.5, self.wildness(at)))
            .mix(ROCK, ramp(0.1, 0.25, steepness))
            .mix(SAND.shade(1.05), ramp(RIVER_HALF_WIDTH_M + 1.0, RIVER_HALF_WIDTH_M + 0.4, river))
            .mix(water, ramp(RIVER_HALF_WIDTH_M + 0.15, RIVER_HALF_WIDTH_M - 0.15, river))
    }
}

/// The river is scenery: it winds between the two halves, and slows nobody.
pub(crate) fn river_x(z: f32) -> f32 {
    0.9 * (z * 0.3).sin()
}

pub(crate) fn river_distance(at: Vec2) -> f32 {
    (at.x - river_x(at.y)).abs()
}

/// Rolling noise from -1 to 1, with bumps about 6 apart.
pub(crate) fn swell(at: Vec2) -> f32 {
    ((at.x + 1.7 * (at.y * 0.8).sin()).sin() + (at.y * 1.1 + 1.3 * (at.x * 0.7).cos()).sin()) / 2.0
}

fn distance_to(segments: &[[Vec2; 2]], at: Vec2) -> f32 {
    let squared = segments.iter().map(|&[from, to]| {
        let share = (at - from).dot(to - from) / from.distance_squared(to).max(1e-6);
        at.distance_squared(from.lerp(to, share.clamp(0.0, 1.0)))
    });
    squared.fold(f32::MAX, f32::min).sqrt()
}
