//! The view of the map, and what the pointer does in it.

use egui::{PointerButton, Pos2, Rect, Response, Sense, Ui, vec2};
use midlane_content::Map;
use midlane_math::{Fx, Vec2};
use midlane_world::Game;

use super::drawing::{Drawing, Shapes};
use super::{Studio, Tool};

/// How near the pointer must come to a corner or an edge.
const REACH_PT: f32 = 7.0;

#[derive(Default)]
pub(super) struct Canvas {
    /// None until the map has been fitted into the window.
    view: Option<View>,
    shapes: Shapes,
}

/// The map's `y` runs down the screen, as it does in a game seen from above.
#[derive(Clone, Copy)]
pub(super) struct View {
    origin: Pos2,
    pub(super) pt_per_m: f32,
}

impl View {
    fn fitting(map: &Map, rect: Rect) -> Self {
        let (low, high) = map.boundary.bounds();
        let bounds = Rect::from_min_max(low.to_f32().into(), high.to_f32().into());
        let pt_per_m = (rect.size() / bounds.size()).min_elem().max(0.01) * 0.94;
        Self { origin: rect.center() - bounds.center().to_vec2() * pt_per_m, pt_per_m }
    }

    pub(super) fn to_screen(self, at: Vec2) -> Pos2 {
        self.origin + egui::Vec2::from(at.to_f32()) * self.pt_per_m
    }

    pub(super) fn to_map(self, at: Pos2) -> Vec2 {
        let most = vec2(16_000.0, 16_000.0);
        Vec2::from_f32(((at - self.origin) / self.pt_per_m).clamp(-most, most).into())
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        if response.dragged() && !response.dragged_by(PointerButton::Primary) {
            self.origin += response.drag_delta();
        }
        if let Some(pointer) = response.hover_pos() {
            let turn =
                ui.input(|input| (input.smooth_scroll_delta.y / 200.0).exp() * input.zoom_delta());
            let pt_per_m = (self.pt_per_m * turn).clamp(0.02, 400.0);
            self.origin = pointer + (self.origin - pointer) * (pt_per_m / self.pt_per_m);
            self.pt_per_m = pt_per_m;
        }
    }
}

impl<G: Game> Studio<G> {
    pub(super) fn work_on_canvas(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let view =
            self.canvas.view.get_or_insert_with(|| View::fitting(self.editor.map(), response.rect));
        view.steer(ui, &response);
        let view = *view;
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).map(|at| view.to_map(at));
        if let Some(at) = pointer {
            self.use_tool(ui, &response, view, at);
        }

        let drawing = Drawing { painter: &painter, view };
        drawing.map(&self.editor, &mut self.canvas.shapes, self.shows_mesh, self.are_gates_closed);
        if let Some(trial) = &self.trial {
            drawing.units(trial.simulation.world());
        }
        match (&self.tool, &self.editor.survey.mesh, self.sketch.first().zip(pointer)) {
            (Tool::Probe(probe), Some(mesh), Some((&from, to))) => {
                let reading =
                    probe.read(self.editor.map(), mesh, self.are_gates_closed, [from, to]);
                drawing.reading(*probe, &reading, [from, to]);
            }
            (Tool::Draw(_) | Tool::Place(_), ..) => {
                drawing.sketch(&self.sketch, pointer.map(|at| self.editor.snap(at)));
            }
            _ => {}
        }
    }

    fn use_tool(&mut self, ui: &Ui, response: &Response, view: View, at: Vec2) {
        let reach_m = Fx::from_f32(REACH_PT / view.pt_per_m);
        match &self.tool {
            Tool::Select if response.double_clicked() => self.editor.toggle_corner(at, reach_m),
            Tool::Select if response.clicked() => self.editor.select_next(at, reach_m),
            Tool::Select if response.dragged_by(PointerButton::Primary) => {
                if let Some(origin) =
                    ui.input(|it| it.pointer.press_origin()).filter(|_| response.drag_started())
                {
                    self.editor.press(view.to_map(origin), reach_m);
                }
                self.editor.drag(at);
            }
            _ if !response.clicked() => {}
            Tool::Draw(_) => {
                let corner = self.editor.snap(at);
                let is_near = |end: &Vec2| *end == corner || end.within(at, reach_m);
                match self.sketch.first().is_some_and(is_near)
                    || self.sketch.last().is_some_and(is_near)
                {
                    true => self.finish_sketch(),
                    false => self.sketch.push(corner),
                }
            }
            Tool::Place(kind) => self.editor.place(kind, self.team, at),
            Tool::Probe(_) => self.sketch = vec![at],
            Tool::Select => {}
        }
    }
}
