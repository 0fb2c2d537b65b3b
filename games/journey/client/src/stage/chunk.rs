//! One square of the ground, and all that stands still on it.

use journey_rules::{Contest, Journey};
use midlane::client::CosmeticRng;
use midlane::render::glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use midlane::render::{Color, Mesh, Solid};
use midlane::world::Team;

use super::survey::{LANE_HALF_WIDTH_M, Survey, swell};
use crate::models::nature::{boulder, reeds};
use crate::models::{bridge, fountain, plinth};
use crate::palette::{BRUSH, FOE, FRIEND, GOLD, GRASS, PAPER, STONE};
use crate::space::{flat, raised};

/// Large enough that a screen holds about six: each costs three draw calls.
pub(super) const CHUNK_M: i32 = 24;

pub(super) struct Chunk {
    pub(super) cell: IVec2,
    pub(super) ground: Mesh,
    /// Trees, rocks and reeds, welded: a software rasteriser pays dearly for each instance.
    pub(super) props: Mesh,
}

impl Chunk {
    pub(super) fn new(journey: &Journey, contest: Contest, viewer: Team, cell: IVec2) -> Self {
        let corners = [cell, cell + 1].map(|corner| (corner * CHUNK_M).as_vec2());
        let survey = Survey::of(journey, contest, corners);
        let (solids, props) = Default::default();
        Builder { survey, cell, dice: dice_at(cell), solids, props }.build(journey, viewer)
    }
}

/// The same dice for the same place, so that chunks agree on the corners that they share.
pub(super) fn dice_at(point: IVec2) -> CosmeticRng {
    CosmeticRng::new(u64::from(point.x.cast_unsigned()) << 32 | u64::from(point.y.cast_unsigned()))
}

struct Builder<'a> {
    survey: Survey<'a>,
    cell: IVec2,
    dice: CosmeticRng,
    solids: Vec<Solid>,
    props: Vec<Solid>,
}

impl Builder<'_> {
    fn build(mut self, journey: &Journey, viewer: Team) -> Chunk {
        self.lay_ground();
        self.line_edges();
        self.scatter(2.0, Self::plant_wilds);
        self.scatter(0.8, Self::plant_brush);
        self.scatter(1.6, Self::dress_ground);
        let arena = self.survey.arena;
        for site in arena.sites() {
            self.place(flat(site.at), plinth(journey.codex()[site.kind].radius_m.to_f32()));
        }
        for (at, along) in self.survey.crossings().collect::<Vec<_>>() {
            let planks =
                bridge(2.6 - 2.0 * self.survey.river_distance(at), 2.0 * LANE_HALF_WIDTH_M);
            self.place(at, planks.map(|it| it.turned(Vec3::Y, -along.to_angle().to_degrees())));
        }
        for (team, at) in arena.fountains() {
            self.place(flat(at), fountain(if team == viewer { FRIEND } else { FOE }));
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
                    let tint = self.survey.climate.rock.shade(self.dice.between(1.0, 1.25));
                    self.stand(boulder, at, 0.0, [0.6, 1.0], tint);
                }
            }
        }
    }

    fn plant_wilds(&mut self, at: Vec2) {
        if self.survey.wildness(at) < 0.8 || self.survey.river_distance(at) < 1.2 {
            return;
        }
        let (climate, height) = (self.survey.climate, self.survey.height(at));
        let is_showy = swell(at * 0.3) + self.dice.between(-0.4, 0.4) > 0.4;
        let (model, [first, second]) = if is_showy { climate.showy } else { climate.tall };
        let tint = first.mix(second, self.dice.unit());
        // The camera looks north, so a tree just south of open ground would hide a fight.
        if self.survey.is_open(at - Vec2::Y * 2.6) {
            self.stand(climate.showy.0, at, height - 0.65, [0.6, 0.8], tint);
        } else {
            self.stand(model, at, height, [0.8, 1.2], tint);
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
        let in_river = self.survey.river_distance(at) < -0.3;
        let lane = self.survey.lane_distance(at);
        let (climate, blossom) = (self.survey.climate, self.survey.climate.showy.1[0]);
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
                let flower = Solid::ball(0.12, 4).at([0.1, 0.08, 0.0]).color(blossom);
                self.place(at, [slab(0.36, 7, GRASS.shade(0.9)), flower]);
            }
        } else if paved || (lane < -0.9 && roll < 0.3) {
            let color = climate.road.mix(STONE, if paved { 0.7 } else { 0.4 });
            let (radius, light) = (self.dice.between(0.42, 0.68), self.dice.between(0.94, 1.08));
            self.place(at, [slab(radius, 5, color.shade(light))]);
        } else if lane > 0.6 && roll < 0.3 {
            self.stand(reeds, at, 0.0, [0.22, 0.36], climate.meadow[0].shade(1.05));
        } else if lane > 0.6 && roll < 0.48 {
            let color = [PAPER, GOLD, blossom][self.dice.between(0.0, 3.0) as usize];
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
