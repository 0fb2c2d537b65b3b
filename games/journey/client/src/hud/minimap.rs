//! The whole map, small. A finger on it looks there.

use midlane::client::Ui;
use midlane::combat::Pose;
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Image, Rect, Sprite, Texture};

use crate::icons::portraits;
use crate::moment::Moment;
use crate::palette::{BRUSH, INK, PAPER, SELF, WATER, WILD};
use crate::space::flat;
use crate::stage::survey::{Survey, bounds};
use crate::stage::{Actors, Role};
use crate::theme::{medallion, plate};

const ROOM_PT: Vec2 = vec2(168.0, 98.0);
const PADDING_PT: f32 = 6.0;
const TEXELS_PER_PT: f32 = 1.5;

pub(super) struct Minimap {
    low: Vec2,
    points_per_m: f32,
    size: Vec2,
    ground: Texture,
}

impl Minimap {
    pub(super) fn new(moment: &Moment<'_>) -> Self {
        let [low, high] = bounds(&moment.arena().map().boundary);
        let survey = Survey::of(moment.journey, moment.realm.score.contest, [low, high]);
        let points_per_m = (ROOM_PT / (high - low)).min_element();
        let size = (high - low) * points_per_m;
        let texels = (size * TEXELS_PER_PT).ceil().as_uvec2();
        let ground = Image::from_fn(texels.x, texels.y, |x, y| {
            let share = (vec2(x as f32, y as f32) + 0.5) / texels.as_vec2();
            color_at(&survey, low + (high - low) * share)
        });
        Self { low, points_per_m, size, ground: Texture::new(ground) }
    }

    /// Its width and height with its frame.
    pub(super) fn outer_size(&self) -> Vec2 {
        self.size + 2.0 * PADDING_PT
    }

    /// Returns the place on the ground that is being pointed at.
    pub(super) fn draw(
        &self,
        ui: &mut Ui,
        moment: &Moment<'_>,
        actors: &Actors,
        corner: Vec2,
    ) -> Option<Vec2> {
        let frame = Rect::at(corner, self.outer_size());
        let map = frame.shrunk(PADDING_PT);
        plate(ui, frame, 8.0);
        ui.figure(Sprite::new(&self.ground, map.figure()));

        let place = |ground: Vec2| {
            map.min() + ((ground - self.low) * self.points_per_m).clamp(Vec2::ZERO, self.size)
        };
        let [top_left, top_right, bottom_right, bottom_left] = ui.camera().footprint();
        let low = place(vec2(top_left.midpoint(bottom_left).x, top_left.y));
        let high = place(vec2(top_right.midpoint(bottom_right).x, bottom_right.y));
        ui.figure(Rect::new(low, high).figure().rounded(2.0).stroke(1.0).color(PAPER.alpha(0.5)));
        for camp in moment.arena().camps() {
            let lair = Figure::circle(place(flat(camp.at)), if camp.is_boss { 4.0 } else { 2.2 });
            ui.figure(lair.stroke(0.9).color(WILD.alpha(0.8)));
        }

        let standing = || actors.iter(moment).filter(|(_, actor)| actor.pose != Pose::Dead);
        for (_, actor) in standing() {
            let at = place(actor.at);
            let diamond = |size| Figure::rect(at, Vec2::splat(size)).facing(Vec2::ONE);
            let mark = match actor.role {
                Role::Hero => continue,
                Role::Boss => Figure::circle(at, 3.2),
                Role::Tower => diamond(5.5),
                Role::Base => diamond(8.5),
                _ => Figure::circle(at, 1.3),
            };
            ui.figure(mark.color(actor.color));
            if actor.role.is_structure() {
                ui.figure(mark.stroke(0.8).color(PAPER));
            }
        }
        let me = standing().filter(|&(hero, _)| hero == moment.me());
        for (hero, actor) in standing().filter(|(_, actor)| actor.role == Role::Hero).chain(me) {
            let face = portraits::of(&moment.journey.codex()[actor.kind].name).1;
            let color = if hero == moment.me() { SELF } else { actor.color };
            medallion(ui, (color, face), place(actor.at), 6.5, color);
        }

        let finger = ui.sense(frame, "Minimap").held?;
        Some(self.low + (finger - map.min()).clamp(Vec2::ZERO, self.size) / self.points_per_m)
    }
}

fn color_at(survey: &Survey<'_>, at: Vec2) -> Color {
    let color = if !survey.is_open(at) {
        return INK;
    } else if survey.is_brush(at) {
        BRUSH
    } else if survey.lane_distance(at) < 0.0 || survey.courtyard_distance(at) < 0.0 {
        survey.climate.road
    } else if survey.river_distance(at) < 0.0 {
        WATER
    } else {
        survey.climate.meadow[0]
    };
    color.mix(INK, 0.35)
}
