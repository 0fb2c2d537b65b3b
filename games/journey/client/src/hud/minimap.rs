//! The whole map, small.

use journey_rules::{Kind, Pose};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene};

use crate::moment::Moment;
use crate::palette::{BRUSH, GOLD, GRASS, INK, PAPER, SAND, SELF, WATER};
use crate::stage::Actors;
use crate::stage::survey::{LANE_HALF_WIDTH_M, RIVER_HALF_WIDTH_M, Survey, river_distance};

const ROOM_PT: Vec2 = vec2(190.0, 104.0);
const PADDING_PT: f32 = 7.0;

pub(super) struct Minimap {
    low: Vec2,
    points_per_m: f32,
    size: Vec2,
    /// The ground as runs of one colour, a point high: where each starts, and its length.
    runs: Vec<(Vec2, f32, Color)>,
}

impl Minimap {
    pub(super) fn new(moment: &Moment<'_>) -> Self {
        let survey = Survey::of(moment.arena());
        let [low, high] = survey.bounds();
        let points_per_m = (ROOM_PT / (high - low)).min_element();
        let size = ((high - low) * points_per_m).ceil();
        let mut runs = Vec::new();
        for y in (0..size.y as u16).map(f32::from) {
            let ground = |x| color_at(&survey, low + (vec2(f32::from(x), y) + 0.5) / points_per_m);
            let row: Vec<_> = (0..size.x as u16).map(ground).collect();
            let mut x = 0.0;
            for run in row.chunk_by(|a, b| a == b) {
                runs.extend(
                    run[0].map(|color| (vec2(x, y), run.len() as f32, color.mix(INK, 0.42))),
                );
                x += run.len() as f32;
            }
        }
        Self { low, points_per_m, size, runs }
    }

    /// Its width and height with its frame.
    pub(super) fn outer_size(&self) -> Vec2 {
        self.size + 2.0 * PADDING_PT
    }

    pub(super) fn draw(
        &self,
        scene: &mut Scene,
        moment: &Moment<'_>,
        actors: &Actors,
        corner: Vec2,
    ) {
        let origin = corner + PADDING_PT;
        let frame = Figure::rect(origin + self.size / 2.0, self.outer_size()).rounded(10.0);
        scene.figure(frame.color(INK.alpha(0.82)));
        scene.figure(frame.stroke(1.2).color(GOLD.alpha(0.55)));
        for &(start, length, color) in &self.runs {
            let size = vec2(length, 1.0);
            scene.figure(Figure::rect(origin + start + size / 2.0, size + 0.9).color(color));
        }

        let place = |ground: Vec2| {
            origin + ((ground - self.low) * self.points_per_m).clamp(Vec2::ZERO, self.size)
        };
        let [top_left, top_right, bottom_right, bottom_left] = scene.camera().footprint();
        let low = place(vec2(top_left.midpoint(bottom_left).x, top_left.y));
        let high = place(vec2(top_right.midpoint(bottom_right).x, bottom_right.y));
        scene.figure(
            Figure::rect(low.midpoint(high), high - low)
                .rounded(2.0)
                .stroke(1.0)
                .color(PAPER.alpha(0.45)),
        );

        let others = actors.iter(moment).filter(|(_, actor)| actor.kind != Kind::Hero);
        let heroes = actors.iter(moment).filter(|(_, actor)| actor.kind == Kind::Hero);
        let me = actors.get(moment.me()).map(|actor| (moment.me(), actor));
        for (entity, actor) in
            others.chain(heroes).chain(me).filter(|(_, actor)| actor.pose != Pose::Dead)
        {
            let at = place(actor.at);
            let diamond = |size| Figure::rect(at, Vec2::splat(size)).facing(Vec2::ONE);
            let mark = match actor.kind {
                Kind::Soldier | Kind::Archer => Figure::circle(at, 1.4),
                Kind::Hero => Figure::circle(at, 4.2),
                Kind::Tower => diamond(6.5),
                Kind::Base => diamond(10.0),
            };
            scene.figure(mark.color(if entity == moment.me() { SELF } else { actor.color }));
            if !actor.kind.is_minion() {
                scene.figure(mark.stroke(1.0).color(PAPER));
            }
        }
    }
}

fn color_at(survey: &Survey<'_>, at: Vec2) -> Option<Color> {
    survey.is_open(at).then(|| {
        if survey.is_brush(at) {
            BRUSH
        } else if survey.lane_distance(at) < LANE_HALF_WIDTH_M
            || survey.courtyard_distance(at) < 0.0
        {
            SAND
        } else if river_distance(at) < RIVER_HALF_WIDTH_M {
            WATER
        } else {
            GRASS
        }
    })
}
