//! What the inspector draws on the ground: where each world has each entity, and the navmesh.

use egui::{Color32, Pos2, RichText, Stroke, Ui};
use midlane_math::{Fx, Vec3};
use midlane_world::World as _;
use midlane_world::{Entity, Game, Owner, internal::Inspector};

use super::{Sight, WORLDS};

const MESH: Color32 = Color32::from_rgba_unmultiplied_const(255, 255, 255, 90);
/// The most entities that get ghosts.
const MOST_GHOSTS: usize = 512;

pub(super) struct Ghosts {
    worlds: [bool; 3],
    /// Whether they are for every entity, and not only the players' and the selected one.
    are_for_all: bool,
    shows_mesh: bool,
}

impl Default for Ghosts {
    fn default() -> Self {
        Self { worlds: [true; 3], are_for_all: false, shows_mesh: false }
    }
}

impl Ghosts {
    pub(super) fn show(&mut self, ui: &mut Ui, is_live: bool, has_mesh: bool) {
        ui.horizontal_wrapped(|ui| {
            let each = self.worlds.iter_mut().zip(WORLDS).skip(if is_live { 0 } else { 2 });
            each.for_each(|(is_on, (name, color))| {
                _ = ui.checkbox(is_on, RichText::new(name).color(color))
            });
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.are_for_all, "of every entity");
            ui.add_enabled(has_mesh, egui::Checkbox::new(&mut self.shows_mesh, "navmesh"));
        });
    }

    pub(super) fn paint<G: Game>(
        &self,
        ui: &Ui,
        sight: &Sight<G>,
        schema: &Inspector<G::World>,
        worlds: [Option<&G::World>; 3],
        selected: Option<Entity>,
    ) {
        let (painter, scale) = (ui.painter(), ui.max_rect().width() / sight.width_pt);
        let project = |at: Vec3| {
            let on_screen = sight.camera.project(at.to_f32().into())? * scale;
            Some(Pos2::new(on_screen.x, on_screen.y))
        };
        for polygon in sight.mesh.iter().filter(|_| self.shows_mesh).flat_map(|it| it.polygons()) {
            let corners = polygon.corners();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if let Some(ends) = project(from).zip(project(to)) {
                    painter.line_segment(ends.into(), Stroke::new(1.0, MESH));
                }
            }
        }
        // Each ring is smaller than the one before, so that all show when they agree.
        for (index, (_, color)) in WORLDS.into_iter().enumerate().filter(|(it, _)| self.worlds[*it])
        {
            let Some(world) = worlds[index] else { continue };
            let is_a_players = |entity| matches!(world.entities().owner(entity), Owner::Seat(_));
            let is_wanted =
                |&it: &Entity| self.are_for_all || is_a_players(it) || selected == Some(it);
            for entity in world.entities().iter().filter(is_wanted).take(MOST_GHOSTS) {
                if let Some(at) =
                    schema.position(world, entity).and_then(|at| project(at.at_height(Fx::ZERO)))
                {
                    let width = if selected == Some(entity) { 4.0 } else { 2.0 };
                    painter.circle_stroke(at, 17.0 - 5.0 * index as f32, Stroke::new(width, color));
                }
            }
        }
    }
}
