//! The settings, from the menu and during a match.

use journey_rules::Journey;
use midlane::client::Frame;
use midlane::render::Rect;
use midlane::render::glam::vec2;

use super::Menu;
use crate::preferences::QUALITIES;
use crate::theme::{dialog, section};

const MAX_NAME_CHARS: usize = 16;
const MAX_ADDRESS_CHARS: usize = 200;

fn row(column: &mut Rect) -> Rect {
    let row = column.cut_top(38.0);
    column.cut_top(7.0);
    row
}

impl Menu {
    /// Returns whether they were closed.
    pub(crate) fn draw_settings(&mut self, frame: &mut Frame<'_, Journey>) -> bool {
        let (mut room, is_closed) = dialog(frame, "Settings", vec2(640.0, 286.0));
        let (mut first, chosen) = (room.cut_left(room.width() / 2.0 - 12.0), &mut self.preferences);
        room.cut_left(24.0);

        section(frame, &mut first, "Sound");
        frame.slider(row(&mut first), "Volume", &mut chosen.volume);
        frame.slider(row(&mut first), "Music", &mut chosen.music);
        if frame.connection().is_some() {
            section(frame, &mut first, "Match");
            if frame.button(row(&mut first), "Leave the match") {
                frame.leave();
            }
        } else {
            section(frame, &mut first, "Player");
            frame.text_entry(row(&mut first), "Your name", &mut chosen.name, MAX_NAME_CHARS);
            if self.given.lobby().is_none() {
                let hint = "Server, as http://host:7777";
                frame.text_entry(row(&mut first), hint, &mut chosen.server, MAX_ADDRESS_CHARS);
            }
        }

        section(frame, &mut room, "Controls");
        let mut scheme = usize::from(chosen.taps_to_move);
        frame.choice(row(&mut room), &["Stick", "Tap to move"], &mut scheme);
        chosen.taps_to_move = scheme == 1;
        frame.toggle(row(&mut room), "Left-handed", &mut chosen.is_left_handed);
        section(frame, &mut room, "Picture");
        frame.choice(row(&mut room), &QUALITIES.map(|(name, _)| name), &mut chosen.quality);
        let mut is_fullscreen = frame.is_fullscreen();
        if frame.toggle(row(&mut room), "Full screen", &mut is_fullscreen) {
            frame.set_fullscreen(is_fullscreen);
        }
        is_closed
    }
}
