//! A map as seen from above.

use std::collections::HashMap;
use std::io::ErrorKind;

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Stroke};
use midlane_content::{Files, Thing};
use midlane_math::{Fx, Vec2, Vec3};
use midlane_nav::{Level, Outline, Polygon};
use midlane_world::{Owner, World, internal::Inspector};

use super::WARNING;
use super::canvas::View;
use crate::edit::probe::{Probe, Reading};
use crate::edit::{Editor, Layer, Piece, Shape};

const VOID: Color32 = Color32::from_rgb(18, 20, 24);
const TEAMS: [Color32; 2] = [Color32::from_rgb(80, 160, 255), Color32::from_rgb(255, 100, 90)];
const NEUTRAL: Color32 = Color32::from_rgb(225, 205, 130);
const WALKABLE: Color32 = Color32::from_rgba_unmultiplied_const(110, 190, 210, 34);
const CLEAR: Color32 = Color32::from_rgb(130, 255, 170);
/// The most triangles of one prop that are drawn, and the most shapes that are kept.
const MOST_TRIANGLES: usize = 4000;
const MOST_KEPT: usize = 4096;

/// What is too slow to work out for each picture.
#[derive(Default)]
pub(super) struct Shapes {
    /// The convex parts of each outline.
    fills: HashMap<Vec<Vec2>, Vec<Vec<Vec2>>>,
    /// The triangles of each model, lowest first.
    models: HashMap<String, Vec<[Vec3; 3]>>,
}

impl Shapes {
    fn fill(&mut self, outline: &[Vec2]) -> &[Vec<Vec2>] {
        if self.fills.len() > MOST_KEPT {
            self.fills.clear();
        }
        self.fills.entry(outline.into()).or_insert_with(|| {
            let mesh = Outline::new(outline).bake(Fx::ZERO);
            mesh.iter().flat_map(|mesh| mesh.polygons()).map(flat).collect()
        })
    }

    fn model(&mut self, files: &Files, path: &str) -> &[[Vec3; 3]] {
        self.models.entry(path.into()).or_insert_with(|| {
            let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            let open = |name: &str| {
                let bytes = files.bytes(&format!("{folder}{name}"));
                bytes.map(Vec::from).map_err(|_| ErrorKind::NotFound.into())
            };
            let level = files.bytes(path).ok().and_then(|bytes| Level::read(bytes, open).ok());
            let triangles = level.iter().flat_map(Level::triangles);
            let mut triangles: Vec<_> = triangles.map(|it| it.map(Vec3::from_f32)).collect();
            triangles.sort_by_key(|corners| corners.iter().map(|corner| corner.y).max());
            triangles.split_off(triangles.len().saturating_sub(MOST_TRIANGLES))
        })
    }
}

fn flat(polygon: &Polygon) -> Vec<Vec2> {
    polygon.corners().iter().map(|corner| corner.xz()).collect()
}

fn color_of(layer: Layer) -> Color32 {
    match layer {
        Layer::Boundary => Color32::from_rgb(44, 50, 48),
        Layer::Wall => Color32::from_rgb(112, 108, 116),
        Layer::Brush => Color32::from_rgba_unmultiplied(60, 170, 80, 150),
        Layer::Gate => Color32::from_rgb(205, 130, 60),
        Layer::Lane => Color32::from_rgb(205, 190, 150),
    }
}

pub(super) struct Drawing<'a> {
    pub(super) painter: &'a Painter,
    pub(super) view: View,
}

impl Drawing<'_> {
    pub(super) fn map(
        &self,
        editor: &Editor,
        shapes: &mut Shapes,
        shows_mesh: bool,
        is_shut: bool,
    ) {
        self.painter.rect_filled(self.painter.clip_rect(), 0, VOID);
        let pieces = editor.shown().draft.pieces();
        let mut layered: Vec<_> = pieces.iter().filter_map(Piece::shape).collect();
        layered.sort_by_key(|shape| shape.layer);
        for shape in layered {
            let is_open = shape.layer == Layer::Gate && !is_shut;
            self.shape(
                shape,
                shapes,
                color_of(shape.layer).gamma_multiply(if is_open { 0.3 } else { 1.0 }),
            );
            if shape.layer == Layer::Boundary {
                self.grid();
                for polygon in
                    editor.survey.mesh.iter().filter(|_| shows_mesh).flat_map(|it| it.polygons())
                {
                    self.convex(&flat(polygon), WALKABLE);
                    self.line(&flat(polygon), true, Stroke::new(1.0, WALKABLE));
                }
            }
        }
        pieces.iter().filter_map(Piece::thing).for_each(|thing| self.thing(thing, editor, shapes));
        for warning in &editor.survey.warnings {
            warning.piece.into_iter().for_each(|index| self.outline(&pieces[index], WARNING));
        }
        if let Some(piece) = editor.selection() {
            self.outline(piece, Color32::WHITE);
            piece.shape().into_iter().for_each(|shape| self.handles(&shape.points));
        }
    }

    pub(super) fn units<W: World>(&self, world: &W) {
        let (inspector, entities) = (Inspector::default(), world.entities());
        for entity in entities.iter() {
            let Some(at) = inspector.position(world, entity) else { continue };
            let (team, radius) = match entities.owner(entity) {
                Owner::Seat(seat) if entities.avatar(seat) == entity => {
                    (Some(entities.slots().team_of(seat)), 6.0)
                }
                Owner::Seat(seat) => (Some(entities.slots().team_of(seat)), 2.0),
                Owner::Team(team) => (Some(team), 3.0),
                Owner::Neutral => (None, 3.0),
            };
            let rim = Stroke::new(1.0, if radius > 3.0 { Color32::WHITE } else { Color32::BLACK });
            self.painter.circle(
                self.view.to_screen(at),
                radius,
                team_color(team.map(|it| it.0)),
                rim,
            );
        }
    }

    pub(super) fn sketch(&self, corners: &[Vec2], next: Option<Vec2>) {
        let corners = Vec::from_iter(corners.iter().copied().chain(next));
        self.line(&corners, false, Stroke::new(1.5, Color32::WHITE));
        self.handles(&corners);
        next.into_iter().for_each(|at| self.label(at, -10.0, &format!("{}, {}", at.x, at.y)));
    }

    pub(super) fn reading(&self, probe: Probe, reading: &Reading, [from, to]: [Vec2; 2]) {
        let color = if reading.is_clear { CLEAR } else { TEAMS[1] };
        if probe == Probe::Sight {
            let fan = [&[from], &reading.points[..], &reading.points[..1]].concat();
            self.convex(&fan, color.gamma_multiply(0.25));
        }
        self.line(&reading.points, probe == Probe::Sight, Stroke::new(2.0, color));
        self.handles(&[from, to]);
        self.label(to, -10.0, &reading.text);
    }

    fn grid(&self) {
        let (rect, stroke) =
            (self.painter.clip_rect(), Stroke::new(1.0, Color32::from_white_alpha(9)));
        let step = self.view.pt_per_m * 5f32.powf((12.0 / self.view.pt_per_m).log(5.0).ceil());
        let origin = self.view.to_screen(Vec2::ZERO);
        let marks = |from: f32, to: f32, zero: f32| {
            (((from - zero) / step) as i32..=((to - zero) / step) as i32)
                .map(move |n| zero + n as f32 * step)
        };
        for x in marks(rect.left(), rect.right(), origin.x).chain([origin.x; 3]) {
            self.painter.vline(x, rect.y_range(), stroke);
        }
        for y in marks(rect.top(), rect.bottom(), origin.y).chain([origin.y; 3]) {
            self.painter.hline(rect.x_range(), y, stroke);
        }
    }

    fn shape(&self, shape: &Shape, shapes: &mut Shapes, color: Color32) {
        if shape.layer.is_area() {
            shapes.fill(&shape.points).iter().for_each(|part| self.convex(part, color));
        }
        self.line(&shape.points, shape.layer.is_area(), Stroke::new(1.5, color.to_opaque()));
        if shape.layer.is_named() {
            let middle = shape.points.len() / 2;
            self.label((shape.points[middle - 1] + shape.points[middle]) / 2, -4.0, &shape.name);
        }
    }

    fn thing(&self, thing: &Thing, editor: &Editor, shapes: &mut Shapes) {
        let (at, color) = (self.view.to_screen(thing.at), team_color(thing.team));
        let scale = thing.number("scale").unwrap_or(Fx::ONE);
        let model = thing.text("model").map_or(&[][..], |path| shapes.model(&editor.files, path));
        for (corners, height) in model.iter().zip(0..) {
            let corners =
                corners.map(|corner| thing.at + (corner.xz() * scale).rotate(thing.facing));
            self.convex(&corners, Color32::from_gray((90 + height * 130 / model.len()) as u8));
        }
        let solid_m = editor.legend.find(&thing.kind).map_or(0.0, |kind| kind.solid_m.to_f32());
        let radius = (solid_m * self.view.pt_per_m).max(5.0);
        self.painter.circle(at, radius, color.gamma_multiply(0.45), Stroke::new(1.5, color));
        let facing = egui::Vec2::from(thing.facing.direction().to_f32());
        self.painter.line_segment([at, at + facing * radius], Stroke::new(1.5, color));
        self.label(thing.at, -radius, &thing.kind);
    }

    fn outline(&self, piece: &Piece, color: Color32) {
        let stroke = Stroke::new(2.0, color);
        match piece {
            Piece::Shape(shape) => self.line(&shape.points, shape.layer.is_area(), stroke),
            Piece::Thing(thing) => {
                _ = self.painter.circle_stroke(self.view.to_screen(thing.at), 13.0, stroke)
            }
        }
    }

    fn handles(&self, corners: &[Vec2]) {
        for at in self.on_screen(corners) {
            self.painter.rect_filled(
                Rect::from_center_size(at, egui::Vec2::splat(7.0)),
                1,
                Color32::WHITE,
            );
        }
    }

    /// A fan from the first corner, with hard edges so that neighbours leave no seam.
    fn convex(&self, corners: &[Vec2], color: Color32) {
        let mut mesh = Mesh::default();
        self.on_screen(corners).for_each(|at| mesh.colored_vertex(at, color));
        (2..corners.len() as u32).for_each(|last| mesh.add_triangle(0, last - 1, last));
        self.painter.add(mesh);
    }

    /// Segment by segment, since a joined line grows spikes at sharp corners.
    fn line(&self, corners: &[Vec2], is_closed: bool, stroke: Stroke) {
        let ends =
            self.on_screen(corners).skip(1).chain(self.on_screen(corners).take(is_closed.into()));
        self.on_screen(corners)
            .zip(ends)
            .for_each(|(from, to)| _ = self.painter.line_segment([from, to], stroke));
    }

    fn label(&self, at: Vec2, lift: f32, text: &str) {
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, Color32::from_gray(235))] {
            let at = self.view.to_screen(at) + egui::vec2(shift, lift + shift);
            self.painter.text(at, Align2::CENTER_BOTTOM, text, FontId::proportional(12.0), color);
        }
    }

    fn on_screen(&self, points: &[Vec2]) -> impl Iterator<Item = Pos2> {
        points.iter().map(|&point| self.view.to_screen(point))
    }
}

fn team_color(team: Option<u8>) -> Color32 {
    team.map_or(NEUTRAL, |team| TEAMS[usize::from(team % 2)])
}
