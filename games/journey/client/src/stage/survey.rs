//! A map as a landscape: its height and colour at any point.

use journey_rules::{Arena, Contest, Journey};
use midlane::content::Polygon;
use midlane::math;
use midlane::render::Color;
use midlane::render::glam::Vec2;

use super::climate::Climate;
use crate::palette::{BRUSH, SAND, STONE, WATER};
use crate::space::{flat, ramp};

pub(crate) const LANE_HALF_WIDTH_M: f32 = 3.0;
const COURTYARD_RADIUS_M: f32 = 9.0;
/// Nothing that is further away changes how a place looks.
const INFLUENCE_M: f32 = 4.5;

/// A straight piece of the river, with its half width at each end.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) ends: [Vec2; 2],
    half_widths: [f32; 2],
}

pub(crate) struct Survey<'a> {
    pub(crate) arena: &'a Arena,
    pub(crate) climate: &'static Climate,
    edges: Vec<[Vec2; 2]>,
    walls: Vec<&'a Polygon>,
    brush: Vec<&'a Polygon>,
    lanes: Vec<[Vec2; 2]>,
    pub(crate) river: Vec<Reach>,
    courtyards: Vec<Vec2>,
}

impl<'a> Survey<'a> {
    /// It is right between the corners `low` and `high`, and the quicker the closer they are.
    pub(crate) fn of(journey: &'a Journey, contest: Contest, [low, high]: [Vec2; 2]) -> Self {
        let arena = journey.arena(contest);
        let map = arena.map();
        let is_near = |&[a, b]: &[Vec2; 2]| {
            a.min(b).cmple(high + INFLUENCE_M).all() && a.max(b).cmpge(low - INFLUENCE_M).all()
        };
        let near =
            |shapes: &'a [Polygon]| shapes.iter().filter(|it| is_near(&bounds(it))).collect();
        let outlines = map.walls.iter().chain([&map.boundary]);
        let edges = outlines.flat_map(Polygon::edges).map(|(from, to)| [flat(from), flat(to)]);
        let legs = map.lanes.iter().flat_map(|lane| lane.points.windows(2));
        let courtyard = |(_, fountain)| flat(fountain) - flat(fountain).normalize_or_zero() * 4.0;
        Self {
            arena,
            climate: Climate::of(contest),
            edges: edges.filter(is_near).collect(),
            walls: near(&map.walls),
            brush: near(&map.brush),
            lanes: legs.map(|leg| [flat(leg[0]), flat(leg[1])]).filter(is_near).collect(),
            river: river(arena),
            courtyards: arena.fountains().map(courtyard).collect(),
        }
    }

    /// Where walking ends.
    pub(crate) fn edges(&self) -> &[[Vec2; 2]] {
        &self.edges
    }

    pub(crate) fn is_open(&self, at: Vec2) -> bool {
        let at = math::Vec2::from_f32(at.into());
        !self.walls.iter().any(|wall| wall.contains(at)) && self.arena.map().boundary.contains(at)
    }

    pub(crate) fn is_brush(&self, at: Vec2) -> bool {
        self.brush.iter().any(|brush| brush.contains(math::Vec2::from_f32(at.into())))
    }

    /// How far a point is from open ground.
    pub(crate) fn wildness(&self, at: Vec2) -> f32 {
        if self.is_open(at) { 0.0 } else { distance_to(&self.edges, at) }
    }

    /// How far a point is outside the nearest lane; negative on one.
    pub(crate) fn lane_distance(&self, at: Vec2) -> f32 {
        distance_to(&self.lanes, at) - LANE_HALF_WIDTH_M
    }

    /// How far a point is from the water's edge; negative in it. The river slows nobody.
    pub(crate) fn river_distance(&self, at: Vec2) -> f32 {
        let to_bank = |&Reach { ends, half_widths: [first, last] }: &Reach| {
            let share = share_along(ends, at);
            at.distance(ends[0].lerp(ends[1], share)) - first - (last - first) * share
        };
        self.river.iter().map(to_bank).fold(f32::MAX, f32::min)
    }

    /// Where lanes meet the river, and which way they run there.
    pub(crate) fn crossings(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.lanes.iter().filter_map(|&[from, to]| {
            self.river.iter().find_map(|&Reach { ends: [source, mouth], .. }| {
                let (lane, flow) = (to - from, mouth - source);
                let share_of = |other: Vec2| (source - from).perp_dot(other) / lane.perp_dot(flow);
                let meets = [flow, lane].iter().all(|&it| (-0.001..0.999).contains(&share_of(it)));
                meets.then(|| (from + lane * share_of(flow), lane))
            })
        })
    }

    /// How far a point is outside the paved court around a team's fountain and base.
    pub(crate) fn courtyard_distance(&self, at: Vec2) -> f32 {
        let distances = self.courtyards.iter().map(|centre| at.distance(*centre));
        distances.fold(f32::MAX, f32::min) - COURTYARD_RADIUS_M
    }

    /// Open ground is flat; the wilds rise from it, except where the river cuts through.
    pub(crate) fn height(&self, at: Vec2) -> f32 {
        let hills = ramp(0.5, 1.8, self.wildness(at)) * (0.9 + 0.35 * swell(at * 0.35));
        hills * ramp(0.0, 1.8, self.river_distance(at))
    }

    /// `steepness` is 0 on the level and 1 on a wall.
    pub(crate) fn color(&self, at: Vec2, steepness: f32) -> Color {
        let Climate { meadow: [lush, dry], road, wilds, rock, .. } = *self.climate;
        let (ragged, river) = (0.45 * swell(at * 0.9), self.river_distance(at));
        let water = WATER.mix(Color::hex(0x86dbd6), ramp(-1.8, 0.0, river));
        let lair = |camp: &journey_rules::Camp| {
            at.distance(flat(camp.at)) - if camp.is_boss { 4.5 } else { 2.4 }
        };
        let lairs = self.arena.camps().iter().map(lair).fold(f32::MAX, f32::min);
        lush.mix(dry, 0.5 + 0.5 * swell(at * 0.22))
            .mix(road.mix(rock, 0.3), 0.7 * ramp(0.6, -0.6, lairs + ragged))
            .mix(road, ramp(0.5, -0.5, self.lane_distance(at) + ragged))
            .mix(STONE.mix(road, 0.4), ramp(0.5, -0.5, self.courtyard_distance(at)))
            .mix(BRUSH, if self.is_brush(at) { 0.7 } else { 0.0 })
            .mix(wilds, ramp(0.0, 0.5, self.wildness(at)))
            .mix(rock, ramp(0.1, 0.25, steepness))
            .mix(SAND.shade(1.05), ramp(1.0, 0.4, river + ragged / 2.0))
            .mix(water, ramp(0.15, -0.15, river + ragged / 2.0))
    }
}

/// The low and high corners of a shape.
pub(crate) fn bounds(shape: &Polygon) -> [Vec2; 2] {
    <[_; 2]>::from(shape.bounds()).map(flat)
}

/// The map's river, run on out of sight at both ends.
fn river(arena: &Arena) -> Vec<Reach> {
    const BEYOND_M: f32 = 30.0;
    let reach = |pair: &[math::Circle]| Reach {
        ends: [flat(pair[0].centre()), flat(pair[1].centre())],
        half_widths: [pair[0].radius().to_f32(), pair[1].radius().to_f32()],
    };
    let mut reaches: Vec<_> = arena.river().windows(2).map(reach).collect();
    let onward = |reach: &Reach, end: usize| {
        let (from, outward) = (reach.ends[end], reach.ends[end] - reach.ends[1 - end]);
        let to = from + outward.normalize_or_zero() * BEYOND_M;
        let ends = if end == 0 { [to, from] } else { [from, to] };
        Reach { ends, half_widths: [reach.half_widths[end]; 2] }
    };
    let outer = [reaches.first().map(|it| onward(it, 0)), reaches.last().map(|it| onward(it, 1))];
    reaches.extend(outer.into_iter().flatten());
    reaches
}

/// Rolling noise from -1 to 1, with bumps about 6 apart.
pub(crate) fn swell(at: Vec2) -> f32 {
    ((at.x + 1.7 * (at.y * 0.8).sin()).sin() + (at.y * 1.1 + 1.3 * (at.x * 0.7).cos()).sin()) / 2.0
}

/// How far along a segment its nearest point to `at` is, from 0 to 1.
fn share_along([from, to]: [Vec2; 2], at: Vec2) -> f32 {
    ((at - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0)
}

fn distance_to(segments: &[[Vec2; 2]], at: Vec2) -> f32 {
    let squared =
        |&ends: &[Vec2; 2]| at.distance_squared(ends[0].lerp(ends[1], share_along(ends, at)));
    segments.iter().map(squared).fold(f32::MAX, f32::min).sqrt()
}
