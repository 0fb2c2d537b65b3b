//! The bars above, beside and below the map.

use egui::{ComboBox, Key, RichText, Ui};
use midlane_math::{Fx, fx};
use midlane_world::{Game, Outcome};

use super::{Layer, Probe, Studio, Tool, WARNING};
use crate::edit::Symmetry;

pub(super) const TOOLS: [(Tool, &str, Key); 9] = [
    (Tool::Select, "Select", Key::V),
    (Tool::Draw(Layer::Wall), "Wall", Key::W),
    (Tool::Draw(Layer::Brush), "Brush", Key::B),
    (Tool::Draw(Layer::Gate), "Gate", Key::G),
    (Tool::Draw(Layer::Lane), "Lane", Key::L),
    (Tool::Draw(Layer::Boundary), "Boundary", Key::O),
    (Tool::Probe(Probe::Path), "Path", Key::P),
    (Tool::Probe(Probe::Ray), "Ray", Key::R),
    (Tool::Probe(Probe::Sight), "Field of view", Key::F),
];
const GRIDS_M: [Fx; 5] = [Fx::ZERO, fx!(0.25), fx!(0.5), fx!(1), fx!(2)];

impl<G: Game> Studio<G> {
    pub(super) fn menu(&mut self, ui: &mut Ui) {
        let editor = &mut self.editor;
        let save = if editor.document.is_saved() { "Saved" } else { "Save *" };
        if ui.button(save).on_hover_text("Ctrl+S").clicked() {
            editor.save();
        }
        if ui.button("Undo").on_hover_text("Ctrl+Z").clicked() {
            editor.undo();
        }
        if ui.button("Redo").on_hover_text("Ctrl+Y").clicked() {
            editor.redo();
        }
        ui.separator();
        let grid =
            |step_m: Fx| if step_m == Fx::ZERO { "off".into() } else { format!("{step_m} m") };
        choose(ui, "Snap", &mut editor.snap_m, &GRIDS_M.map(|step_m| (step_m, grid(step_m))));
        let symmetries = Symmetry::ALL.map(|(symmetry, name)| (Some(symmetry), name.to_owned()));
        let symmetries = [&[(None, "off".into())], &symmetries[..]].concat();
        choose(ui, "Mirror", &mut editor.symmetry, &symmetries);
        if let Some(symmetry) = editor.symmetry
            && ui.button("Mirror all").on_hover_text("Gives a twin to all that has none").clicked()
        {
            editor.mirror_all(symmetry);
        }
        ui.separator();
        ui.checkbox(&mut self.shows_mesh, "Navmesh");
        ui.checkbox(&mut self.are_gates_closed, "Gates closed");
        ui.separator();
        let modes = self.game.modes();
        let slots = (0..).zip(&self.editor.legend.maps).map(|(slot, (path, id))| {
            let mode = modes.iter().find(|mode| mode.id() == *id);
            (slot, mode.map_or(&**path, |mode| mode.name()).to_owned())
        });
        choose(ui, "Mode", &mut self.slot, &slots.collect::<Vec<_>>());
        if ui.button(if self.trial.is_some() { "Stop (F5)" } else { "Bots play (F5)" }).clicked() {
            self.toggle_trial();
        }
        if ui.button("Play it myself").on_hover_text("Shift+F5").clicked() {
            self.play_in_person();
        }
    }

    pub(super) fn tools(&mut self, ui: &mut Ui) {
        let offer = |studio: &mut Self, ui: &mut Ui, tool: Tool, label: String| {
            if ui.selectable_label(studio.tool == tool, label).clicked() {
                studio.take_up(tool);
            }
        };
        for (tool, name, key) in TOOLS {
            match tool {
                Tool::Draw(Layer::Wall) => heading(ui, "Draw"),
                Tool::Probe(Probe::Path) => heading(ui, "Probe"),
                _ => {}
            }
            offer(self, ui, tool, format!("{name} ({})", key.name()));
        }
        heading(ui, "Place");
        for kind in self.editor.legend.kinds.clone() {
            offer(self, ui, Tool::Place(kind.name.clone()), kind.name);
        }
        ui.horizontal(|ui| {
            ui.label("for team");
            (0..2).for_each(|team| _ = ui.selectable_value(&mut self.team, team, team.to_string()));
        });
    }

    pub(super) fn status(&mut self, ui: &mut Ui) {
        if let Some(trial) = &self.trial {
            let seconds = trial.elapsed().as_secs();
            let result = match trial.simulation.outcome() {
                Some(Outcome::Won(team)) => format!("team {} won", team.0),
                Some(_) => "a draw".into(),
                None => "bots are playing".into(),
            };
            for speed in [1, 4, 16, 64] {
                ui.selectable_value(&mut self.speed, speed, format!("{speed}×"));
            }
            ui.label(format!("{}:{:02}, {result}", seconds / 60, seconds % 60));
            ui.separator();
        }
        ui.label(match (self.editor.message(), &self.tool) {
            ("", Tool::Select) => "Drag a piece or a corner. Double-click an edge to add a corner, or a corner to remove it. Right-drag pans; the wheel zooms.".into(),
            ("", Tool::Draw(_)) => "Click each corner, then press Enter or click the last again. Esc starts over.".into(),
            ("", Tool::Place(kind)) => format!("Click to place a {kind}.").into(),
            ("", Tool::Probe(_)) => "Click where it starts, and move the pointer.".into(),
            (message, _) => RichText::new(message).color(WARNING),
        });
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.separator();
    ui.strong(text);
}

fn choose<T: PartialEq + Copy>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, String)]) {
    let Some((_, shown)) = choices.iter().find(|(choice, _)| choice == value) else { return };
    ui.label(label);
    ComboBox::from_id_salt(label).width(64.0).selected_text(shown).show_ui(ui, |ui| {
        choices.iter().for_each(|(choice, name)| _ = ui.selectable_value(value, *choice, name));
    });
}
