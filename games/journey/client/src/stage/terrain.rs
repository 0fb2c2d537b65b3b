//! The land, built from any map in square chunks.

use journey_rules::{Contest, Journey};
use midlane::render::glam::{Affine3A, IVec2, Vec2, ivec2};
use midlane::render::{Figure, Scene};
use midlane::world::{Game, Team};

use super::chunk::{CHUNK_M, Chunk, dice_at};
use super::climate::Climate;
use super::scenery::Scenery;
use super::survey::{Survey, bounds};
use crate::palette::PAPER;

/// How far outside the view a chunk's trees and their shadows can still reach into it.
const OVERHANG_M: f32 = 2.5;

/// A chunk is built when it first comes into view, so the land has no edge and costs no wait.
#[derive(Default)]
pub(super) struct Terrain {
    /// The map, the viewer's team and the content's hash, which the chunks were built for.
    built_for: Option<(Contest, Team, u64)>,
    chunks: Vec<Chunk>,
    scenery: Scenery,
}

impl Terrain {
    pub(super) fn draw(
        &mut self,
        scene: &mut Scene,
        journey: &Journey,
        contest: Contest,
        team: Team,
        time_s: f32,
    ) {
        let wanted = Some((contest, team, journey.content_hash()));
        if core::mem::replace(&mut self.built_for, wanted) != wanted {
            self.chunks.clear();
            self.scenery = Scenery::of(journey, contest);
        }
        self.scenery.draw(scene);
        Climate::of(contest).shine(scene.light_mut());
        let view = scene.camera().footprint();
        let low = view.into_iter().fold(Vec2::MAX, Vec2::min) - OVERHANG_M;
        let high = view.into_iter().fold(Vec2::MIN, Vec2::max) + OVERHANG_M;
        for cell in cells([low, high]) {
            let index = self.find(cell).unwrap_or_else(|| {
                self.chunks.push(Chunk::new(journey, contest, team, cell));
                self.chunks.len() - 1
            });
            scene.mesh(&self.chunks[index].ground, Affine3A::IDENTITY);
            scene.mesh(&self.chunks[index].props, Affine3A::IDENTITY);
        }
        draw_ripples(scene, &Survey::of(journey, contest, [low, high]), time_s);
    }

    /// Builds one more chunk of the map, so that all are ready before the first fight.
    pub(super) fn build_ahead(&mut self, journey: &Journey) {
        let Some((contest, team, _)) = self.built_for else { return };
        let mut cells = cells(bounds(&journey.arena(contest).map().boundary));
        if let Some(cell) = cells.find(|&cell| self.find(cell).is_none()) {
            self.chunks.push(Chunk::new(journey, contest, team, cell));
        }
    }

    fn find(&self, cell: IVec2) -> Option<usize> {
        self.chunks.iter().position(|chunk| chunk.cell == cell)
    }
}

fn cells(corners: [Vec2; 2]) -> impl Iterator<Item = IVec2> {
    let [first, last] = corners.map(|corner| (corner / CHUNK_M as f32).floor().as_ivec2());
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| ivec2(x, z)))
}

fn draw_ripples(scene: &mut Scene, survey: &Survey<'_>, time_s: f32) {
    for (index, reach) in (0..).zip(&survey.river) {
        let (flow, length_m) = (reach.ends[1] - reach.ends[0]).normalize_and_length();
        for metre in 0..length_m as i32 {
            let mut dice = dice_at(ivec2(index, metre));
            let (aside, age) = (dice.between(-1.7, 1.7), (time_s * 0.4 + dice.unit()).fract());
            let at = reach.ends[0] + flow * (metre as f32 + age * 1.6) + flow.perp() * aside;
            if survey.lane_distance(at) > 0.7 {
                let ripple = Figure::line(at, at + flow * 0.6, 0.08);
                scene.decal(ripple.color(PAPER.alpha(1.6 * age * (1.0 - age))));
            }
        }
    }
}
