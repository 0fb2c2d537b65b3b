//! Opening a room, or finding one by its code or on the local network.

use journey_rules::Contest;
use midlane::client::{Join, LanGames, Ui};
use midlane::render::glam::vec2;
use midlane::render::{Align, Rect, Text};
use midlane::sync::Model;

use crate::palette::{FOE, MUTED, PAPER};
use crate::theme::{GAP_PT, card, dialog, fitted, from_left, left, section, small_print};

const MAX_CODE_CHARS: usize = 24;
/// A page can join a game on the local network, but can neither host nor look for one.
const HAS_LAN: bool = cfg!(not(target_arch = "wasm32"));

#[derive(Default)]
pub(super) struct Friends {
    code: String,
    error: String,
    nearby: Option<LanGames>,
}

impl Friends {
    /// It offers to host only once there is a mode. Returns whether it was closed, and what to join.
    pub(super) fn draw(
        &mut self,
        ui: &mut Ui,
        server: &Join,
        contest: Option<Contest>,
    ) -> (bool, Option<Join>) {
        let height = 160.0 + 78.0 * f32::from(contest.is_some()) + 104.0 * f32::from(HAS_LAN);
        let (mut room, is_closed) = dialog(ui, "Play with friends", vec2(480.0, height));
        let mut join = None;
        if contest.is_some() {
            section(ui, &mut room, "Host");
            let buttons = room.cut_top(42.0).columns(1 + usize::from(HAS_LAN), GAP_PT);
            let places = [
                ("Create a room", server.clone()),
                ("Host on this Wi-Fi", server.clone().nearby()),
            ];
            for (index, (button, (label, place))) in buttons.zip(places).enumerate() {
                if index == 0 && place.lobby().is_none() {
                    ui.disabled_button(button, label);
                } else if ui.button(button, label) {
                    join = Some(place.host(Model::Host));
                }
            }
            room.cut_top(12.0);
        }

        section(ui, &mut room, "Join by code");
        let mut row = room.cut_top(42.0);
        let is_tapped = ui.primary_button(row.cut_right(110.0), "Join");
        row.cut_right(GAP_PT);
        let edit = ui.text_entry(row, "Room code", &mut self.code, MAX_CODE_CHARS);
        if is_tapped || edit.submitted {
            join = self.with_code(server.clone());
        } else if edit.changed {
            self.error.clear();
        }
        let error = fitted(&self.error, 11.5, room.width());
        ui.text(
            left(&error, from_left(room.cut_top(24.0), [2.0, 0.0]), 11.5)
                .color(FOE.mix(PAPER, 0.4)),
        );
        if HAS_LAN {
            section(ui, &mut room, "On this Wi-Fi");
            join = self.draw_nearby(ui, room, server).or(join);
        }
        (is_closed, join)
    }

    fn with_code(&mut self, join: Join) -> Option<Join> {
        join.room(self.code.trim()).inspect_err(|error| self.error = error.to_string()).ok()
    }

    fn draw_nearby(&mut self, ui: &mut Ui, room: Rect, server: &Join) -> Option<Join> {
        // Only when asked: looking is heard by the whole network, and a phone asks leave for it.
        let Some(nearby) = &mut self.nearby else {
            let button = room.place(vec2(0.5, 0.0), vec2(room.width(), 42.0));
            self.nearby = ui.button(button, "Look for games").then(LanGames::start);
            return None;
        };
        let (games, mut tapped) = (nearby.poll(), None);
        if games.is_empty() {
            small_print(ui, room, "No one is hosting yet. A game shows here as soon as it opens.");
        }
        ui.list(room, "Games", games.len(), 42.0, |ui, index, mut row| {
            let game = &games[index];
            row.cut_bottom(4.0);
            if card(ui, row, game.name(), false) {
                tapped = Some(game.clone());
            }
            ui.text(
                left(&fitted(game.name(), 14.0, 300.0), from_left(row, [12.0, 0.0]), 14.0).bold(),
            );
            let (seats, at) = (
                format!("{} of {}", game.players(), game.seats()),
                from_left(row, [row.width() - 12.0, 0.0]),
            );
            ui.text(Text::new(&seats, at, 13.0).align(Align::Right).color(MUTED));
        });
        let game = tapped?;
        let join = server.clone().lan_game(&game);
        if game.needs_code() { self.with_code(join) } else { Some(join) }
    }
}
