//! The ground and all that stands still on it, built from the map in square chunks.

use journey_rules::Journey;
use midlane::client::CosmeticRng;
use midlane::render::glam::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use midlane::render::{Color, Figure, Mesh, Scene, Solid};
use midlane::world::Team;

use super::survey::{
    LANE_HALF_WIDTH_M, RIVER_HALF_WIDTH_M, Survey, river_distance, river_x, swell,
};
use crate::models::nature::{boulder, peach, pine, reeds};
use crate::models::{bridge, fountain, plinth};
use crate::palette::{BRUSH, FOE, FRIEND, GOLD, GRASS, PAPER, ROCK, SAND, STONE};
use crate::space::{flat, raised};

const CHUNK_M: i32 = 16;
/// How far outside the view a chunk's trees and their shadows can still reach into it.
const OVERHANG_M: f32 = 3.0;
const BLOSSOM: Color = Color::hex(0xf7a8c0);
const NEEDLES: [Color; 2] = [Color::hex(0x2f7d55), Color::hex(0x5da654)];

struct Chunk {
    cell: IVec2,
    ground: Mesh,
    /// Trees, rocks and reeds, welded: a software rasteriser pays dearly for each instance.
    props: Mesh,
}

/// A chunk is built when it first comes into view, so the land has no edge and costs no wait.
pub(crate) struct Terrain {
    /// The number of seats and the viewer's team, which the chunks were built for.
    built_for: (u8, Team),
    chunks: Vec<Chunk>,
}

impl Terrain {
    pub(crate) fn new() -> Self {
        Self { built_for: (0, Team(0)), chunks: Vec::new() }
    }

    pub(crate) fn draw(
        &mut self,
        scene: &mut Scene,
        journey: &Journey,
        seats: u8,
        team: Team,
        time_s: f32,
    ) {
        if core::mem::replace(&mut self.built_for, (seats, team)) != (seats, team) {
            self.chunks.clear();
        }
        let view = scene.camera().footprint();
        let low = view.into_iter().fold(Vec2::MAX, Vec2::min) - OVERHANG_M;
        let high = view.into_iter().fold(Vec2::MIN, Vec2::max) + OVERHANG_M;
        let [first, last] = [low, high].map(|corner| (corner / CHUNK_M as f32).floor().as_ivec2());
        for cell in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| ivec2(x, z))) {
            let index =
                self.chunks.iter().position(|chunk| chunk.cell == cell).unwrap_or_else(|| {
                    self.chunks.push(Builder::new(journey, seats, cell).build(journey, team));
                    self.chunks.len() - 1
                });
            let chunk = &self.chunks[index];
            scene.mesh(&chunk.ground, Affine3A::IDENTITY);
            scene.mesh(&chunk.props, Affine3A::IDENTITY);
        }
        if low.x < RIVER_HALF_WIDTH_M && high.x > -RIVER_HALF_WIDTH_M {
            draw_ripples(scene, &Survey::of(journey.arena(seats)), [low.y, high.y], time_s);
        }
    }
}

fn draw_ripples(scene: &mut Scene, survey: &Survey<'_>, [north, south]: [f32; 2], time_s: f32) {
    for row in north as i32..south as i32 {
        let mut dice = dice_at(ivec2(0, row));
        let (aside, age) = (dice.between(-1.6, 1.6), (time_s * 0.4 + dice.unit()).fract());
        let z = row as f32 + age * 1.6;
        let at = vec2(river_x(z) + aside, z);
        if survey.lane_distance(at) < LANE_HALF_WIDTH_M + 0.7 {
            continue;
        }
        let ripple = Figure::line(at, at + vec2(0.0, 0.6), 0.08);
        scene.decal(ripple.color(PAPER.alpha(1.6 * age * (1.0 - age))));
    }
}

/// The same dice for the same place, so that chunks agree on the corners that they share.
fn dice_at(point: IVec2) -> CosmeticRng {
    CosmeticRng::new(u64::from(point.x.cast_unsigned()) << 32 | u64::from(point.y.cast_unsigned()))
}

struct Builder<'a> {
    survey: Survey<'a>,

    cell: IVec2,
    dice: CosmeticRng,
    solids: Vec<Solid>,
    props: Vec<Solid>,
}

impl<'a> Builder<'a> {
    fn new(journey: &'a Journey, seats: u8, cell: IVec2) -> Self {
        let survey = Survey::of(journey.arena(seats));
        Self { survey, cell, dice: dice_at(cell), solids: Vec::new(), props: Vec::new() }
    }

    fn build(mut self, journey: &Journey, viewer: Team) -> Chunk {
        self.lay_ground();
        self.line_edges();
        self.scatter(2.0, Self::plant_wilds);
        self.scatter(0.8, Self::plant_brush);
        self.scatter(1.6, Self::dress_ground);
        let arena = self.survey.arena;
        for site in arena.sites() {
            self.place(flat(site.at), plinth(journey.tuning().radius_m(site.kind).to_f32()));
        }
        for crossing in self.survey.crossings() {
            self.place(crossing, bridge(2.0 * RIVER_HALF_WIDTH_M + 2.6, 2.0 * LANE_HALF_WIDTH_M));
        }
        for team in [Team(0), Team(1)] {
            self.place(
                flat(arena.fountain(team)),
                fountain(if team == viewer { FRIEND } else { FOE }),
            );
        }
        Chunk {
            cell: self.cell,
            ground: Mesh::new(self.solids).without_shadow(),
            props: Mesh::new(self.props),
        }
    }

    /// Two facets to a square metre, with the corners shaken so that no grid shows.
    fn lay_ground(&mut self) {
        const ROW: i32 = CHUNK_M + 1;
        let corner = |index: i32| {
            let point = self.cell * CHUNK_M + ivec2(index % ROW, index / ROW);
            let mut dice = dice_at(point);
            let at = point.as_vec2() + vec2(dice.between(-0.3, 0.3), dice.between(-0.3, 0.3));
            raised(at, self.survey.height(at))
        };
        let corners: Vec<Vec3> = (0..ROW * ROW).map(corner).collect();
        for square in (0..CHUNK_M * ROW).filter(|index| index % ROW < CHUNK_M) {
            let [a, b, c, d] = [0, ROW, ROW + 1, 1].map(|step| corners[(square + step) as usize]);
            let halves = if self.dice.unit() < 0.5 {
                [[a, b, c], [a, c, d]]
            } else {
                [[a, b, d], [b, c, d]]
            };
            for [a, b, c] in halves {
                let steepness = 1.0 - (b - a).cross(c - a).normalize().y;
                let (centre, shade) = ((a + b + c) / 3.0, self.dice.between(0.985, 1.015));
                let paint = |corner: Vec3| {
                    self.survey.color(corner.lerp(centre, 0.35).xz(), steepness).shade(shade)
                };
                let [at_a, at_b, at_c] = [a, b, c].map(paint);
                self.solids.push(Solid::face([a, b, c, c], [at_a, at_b, at_c, at_c]));
            }
        }
    }

    /// Boulders show exactly where walking ends.
    fn line_edges(&mut self) {
        for [from, to] in self.survey.edges().to_vec() {
            let steps = (from.distance(to) / 1.15).ceil();
            for on_edge in (0..steps as u32).map(|step| from.lerp(to, step as f32 / steps)) {
                let aside = (to - from).perp().normalize() * 0.55;
                let at = if self.survey.is_open(on_edge + aside) {
                    on_edge - aside
                } else {
                    on_edge + aside
                };
                if self.holds(at) {
                    let tint = ROCK.mix(STONE, self.dice.unit() * 0.6);
                    self.stand(boulder, at, 0.0, [0.6, 1.0], tint);
                }
            }
        }
    }

    fn plant_wilds(&mut self, at: Vec2) {
        if self.survey.wildness(at) < 0.8 || river_distance(at) < RIVER_HALF_WIDTH_M + 1.2 {
            return;
        }
        let height = self.survey.height(at);
        // The camera looks north, so a tree just south of open ground would hide a fight.
        if self.survey.is_open(at - Vec2::Y * 2.6) {
            let tint = if self.dice.unit() < 0.4 { BLOSSOM } else { NEEDLES[1] };
            self.stand(peach, at, height - 0.65, [0.6, 0.8], tint);
        } else if swell(at * 0.3) + self.dice.between(-0.4, 0.4) > 0.4 {
            let tint = BLOSSOM.mix(PAPER, self.dice.unit() * 0.35);
            self.stand(peach, at, height, [0.8, 1.15], tint);
        } else {
            let tint = NEEDLES[0].mix(NEEDLES[1], self.dice.unit());
            self.stand(pine, at, height, [0.8, 1.25], tint);
        }
    }

    fn plant_brush(&mut self, at: Vec2) {
        if self.survey.is_brush(at) {
            let tint = BRUSH.mix(GRASS, self.dice.unit() * 0.45).shade(1.15);
            self.stand(reeds, at, 0.0, [0.85, 1.15], tint);
        }
    }

    /// Flagstones, lotus leaves, tufts and flowers.
    fn dress_ground(&mut self, at: Vec2) {
        let (roll, turn) = (self.dice.unit(), self.dice.between(0.0, 360.0));
        let in_river = river_distance(at) < RIVER_HALF_WIDTH_M;
        let lane = self.survey.lane_distance(at) - LANE_HALF_WIDTH_M;
        if !in_river && !self.survey.is_open(at) {
            return;
        }
        let paved = self.survey.courtyard_distance(at) < -0.5;
        let slab = |radius, sides, color| {
            Solid::lathe(&[[radius, 0.004 + roll * 0.004], [0.0, 0.009]], sides)
                .turned(Vec3::Y, turn)
                .color(color)
        };
        if in_river {
            if roll < 0.3 && lane > 0.5 {
                let flower = Solid::ball(0.12, 4).at([0.1, 0.08, 0.0]).color(BLOSSOM);
                self.place(at, [slab(0.36, 7, NEEDLES[1]), flower]);
            }
        } else if paved || (lane < -0.9 && roll < 0.3) {
            let color = if paved { STONE } else { SAND.mix(STONE, 0.5) };
            let (radius, light) = (self.dice.between(0.42, 0.68), self.dice.between(0.94, 1.08));
            self.place(at, [slab(radius, 5, color.shade(light))]);
        } else if lane > 0.6 && roll < 0.3 {
            self.stand(reeds, at, 0.0, [0.22, 0.36], GRASS.shade(1.05));
        } else if lane > 0.6 && roll < 0.48 {
            let color = [PAPER, GOLD, BLOSSOM][self.dice.between(0.0, 3.0) as usize];
            let petals = [[0.0, 0.0], [0.3, 0.12], [0.08, 0.32]];
            self.place(at, petals.map(|[x, z]| slab(0.09, 5, color).at([x, 0.1, z])));
        }
    }

    /// Visits points about `spacing_m` apart, all over the chunk.
    fn scatter(&mut self, spacing_m: f32, visit: fn(&mut Self, Vec2)) {
        let across = (CHUNK_M as f32 / spacing_m).round() as i32;
        for index in 0..across * across {
            let shake = vec2(self.dice.between(0.15, 0.85), self.dice.between(0.15, 0.85));
            let within = (ivec2(index % across, index / across).as_vec2() + shake) * spacing_m;
            visit(self, (self.cell * CHUNK_M).as_vec2() + within);
        }
    }

    fn holds(&self, at: Vec2) -> bool {
        (at / CHUNK_M as f32).floor().as_ivec2() == self.cell
    }

    fn place(&mut self, at: Vec2, solids: impl IntoIterator<Item = Solid>) {
        if self.holds(at) {
            self.solids.extend(solids.into_iter().map(|solid| solid.at(raised(at, 0.0))));
        }
    }

    fn stand(
        &mut self,
        model: fn(Color) -> Vec<Solid>,
        at: Vec2,
        height: f32,
        [small, large]: [f32; 2],
        tint: Color,
    ) {
        let (turn, scale) = (self.dice.between(0.0, 360.0), self.dice.between(small, large));
        let put =
            |solid: Solid| solid.scaled([scale; 3]).turned(Vec3::Y, turn).at(raised(at, height));
        self.props.extend(model(tint).into_iter().map(put));
    }
}
