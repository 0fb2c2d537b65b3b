//! The editor's window.

mod canvas;
mod drawing;
mod properties;
mod toolbar;

use std::io;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use egui::{CentralPanel, Color32, Key, Modifiers, Panel, RichText, ScrollArea, Ui};
use midlane_math::Vec2;
use midlane_world::Game;

use self::canvas::Canvas;
use super::probe::Probe;
use super::survey::Warning;
use super::{Editor, Layer, Trial};
use crate::content::Source;

const WARNING: Color32 = Color32::from_rgb(255, 190, 80);

/// What a click on the map does.
#[derive(Clone, PartialEq)]
enum Tool {
    Select,
    Draw(Layer),
    Place(String),
    Probe(Probe),
}

pub(super) struct Studio<G: Game> {
    game: Arc<G>,
    editor: Editor,
    canvas: Canvas,
    tool: Tool,
    /// The corners that are drawn so far, or the start of a probe.
    sketch: Vec<Vec2>,
    /// The team that new things get.
    team: u8,
    are_gates_closed: bool,
    shows_mesh: bool,
    /// Which of the game's maps this one stands in for.
    slot: usize,
    /// What the game itself finds wrong, and the slot and the hash of the map that it was shown.
    objections: (Vec<Warning>, Option<(usize, u64)>),
    trial: Option<Trial<G>>,
    speed: u32,
}

impl<G: Game> Studio<G> {
    pub(super) fn new(game: Arc<G>, editor: Editor, slot: usize) -> Self {
        Self {
            game,
            editor,
            canvas: Canvas::default(),
            tool: Tool::Select,
            sketch: Vec::new(),
            team: 0,
            are_gates_closed: true,
            shows_mesh: true,
            slot,
            objections: (Vec::new(), None),
            trial: None,
            speed: 4,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        self.keys(ui);
        if let Some(trial) = &mut self.trial {
            trial.play(
                Duration::from_secs_f32(ui.input(|input| input.unstable_dt).min(0.25)) * self.speed,
            );
        }
        Panel::top("menu").show(ui, |ui| ui.horizontal_wrapped(|ui| self.menu(ui)));
        Panel::bottom("status").show(ui, |ui| ui.horizontal(|ui| self.status(ui)));
        Panel::left("tools").resizable(false).exact_size(140.0).show(ui, |ui| {
            ScrollArea::vertical()
                .show(ui, |ui| ui.vertical_centered_justified(|ui| self.tools(ui)))
        });
        Panel::right("properties").resizable(false).exact_size(250.0).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                properties::show(ui, &mut self.editor);
                self.warnings(ui);
            })
        });
        CentralPanel::no_frame().show(ui, |ui| self.work_on_canvas(ui));
        if !ui.input(|input| input.pointer.any_down()) && !ui.egui_wants_keyboard_input() {
            self.editor.release();
            self.ask_game();
        }
    }

    fn keys(&mut self, ui: &Ui) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let (plain, command) = (Modifiers::NONE, Modifiers::COMMAND);
        if pressed(command, Key::S) {
            self.editor.save();
        } else if pressed(Modifiers::SHIFT, Key::F5) {
            self.play_in_person();
        } else if pressed(plain, Key::F5) {
            self.toggle_trial();
        } else if ui.egui_wants_keyboard_input() {
        } else if pressed(command | Modifiers::SHIFT, Key::Z) || pressed(command, Key::Y) {
            self.editor.redo();
        } else if pressed(command, Key::Z) {
            _ = self.sketch.pop().is_some() || self.editor.undo();
        } else if pressed(plain, Key::Delete) || pressed(plain, Key::Backspace) {
            self.editor.delete();
        } else if pressed(plain, Key::Enter) {
            self.finish_sketch();
        } else if pressed(plain, Key::Home) {
            self.canvas = Canvas::default();
        } else if pressed(plain, Key::Escape) {
            let tool = if self.sketch.is_empty() { Tool::Select } else { self.tool.clone() };
            self.take_up(tool);
        } else if let Some((tool, ..)) =
            toolbar::TOOLS.iter().find(|(_, _, key)| pressed(plain, *key))
        {
            self.take_up(tool.clone());
        }
    }

    fn take_up(&mut self, tool: Tool) {
        self.tool = tool;
        self.sketch.clear();
    }

    /// A sketch that is refused stays, to be mended.
    fn finish_sketch(&mut self) {
        if let Tool::Draw(layer) = self.tool {
            self.editor.draw(layer, &self.sketch);
            if self.editor.message().is_empty() {
                self.sketch.clear();
            }
        }
    }

    fn warnings(&mut self, ui: &mut Ui) {
        ui.separator();
        ui.heading("Warnings");
        let all = [&self.editor.survey.warnings[..], &self.objections.0].concat();
        if all.is_empty() {
            ui.label("None: the map can be played.");
        }
        for Warning { text, piece } in all {
            let button = egui::Button::new(RichText::new(text).color(WARNING)).frame(false).wrap();
            if ui.add(button).clicked() && piece.is_some() {
                self.editor.release();
                self.editor.selected = piece;
            }
        }
    }

    /// The game with this map, and the mode that is played on it.
    fn edited_game(&self) -> Result<(G, u8), Vec<String>> {
        let none = || vec!["this game plays no map from a file; see `Game::legend`".to_owned()];
        let (path, mode) = self.editor.legend.maps.get(self.slot).ok_or_else(none)?;
        let game = self.editor.put_into(&*self.game, path).map_err(|errors| {
            let tell = |error: &midlane_content::Error| match error.file() == Some(path) {
                true => error.cause().to_owned(),
                false => error.to_string(),
            };
            errors.iter().map(tell).collect::<Vec<_>>()
        })?;
        Ok((game, *mode))
    }

    /// Loading a game is too slow for each move of a drag, so this waits for whole edits.
    fn ask_game(&mut self) {
        let asked = Some((self.slot, self.editor.map().hash()));
        if self.objections.1 != asked {
            let faults = self.edited_game().err().unwrap_or_default();
            let warnings = faults.into_iter().map(|text| Warning { text, piece: None });
            (self.objections, self.trial) = ((warnings.collect(), asked), None);
        }
    }

    fn playable(&mut self) -> Option<(G, u8)> {
        self.editor.release();
        self.ask_game();
        let refused = |faults: Vec<_>| format!("The map cannot be played: {}", faults.join("; "));
        self.edited_game().map_err(|faults| self.editor.message = refused(faults)).ok()
    }

    fn toggle_trial(&mut self) {
        if self.trial.take().is_none() {
            let seed = u64::from_le_bytes(midlane_net::internal::random_bytes());
            self.trial = self.playable().map(|(game, mode)| Trial::start(game, mode, seed));
        }
    }

    /// Starts this program again, as `play --window` on the edited content.
    fn play_in_person(&mut self) {
        let Some((game, mode)) = self.playable() else { return };
        let name = game.modes().iter().find(|it| it.id() == mode).map(|it| it.name().to_owned());
        let launch = || {
            let file = tempfile::NamedTempFile::new()?;
            std::fs::write(&file, Source::pack_for_now(&game)?.as_bytes())?;
            let mut child = Command::new(std::env::current_exe()?)
                .args(["play", "--window", "--port", "0", "--content"])
                .arg(file.path())
                .args(name.iter().flat_map(|name| ["--mode", name]))
                .stdout(Stdio::null())
                .spawn()?;
            std::thread::spawn(move || (child.wait(), file));
            io::Result::Ok(())
        };
        self.editor.message = match launch() {
            Ok(()) => "The game is opening in a window of its own.".into(),
            Err(error) => format!("The game did not start: {error}"),
        };
    }
}
