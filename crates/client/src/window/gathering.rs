//! The standard screen of a room whose match has not started.

use midlane_render::Align;
use midlane_render::glam::vec2;
use midlane_world::Game;

use super::{Frame, Key};

const LINE_PT: f32 = 28.0;
const BUTTON_PT: f32 = 48.0;

impl<G: Game> Frame<'_, G> {
    /// Draws the room's code, a QR code for browsers, who is there, and a button to start.
    pub(super) fn draw_gathering(&mut self) {
        let Some(room) = self.online().and_then(|online| online.room()) else { return };
        let (title, url) = (format!("Room {}", room.code()), room.url().map(str::to_owned));
        let count = format!("{} here, {} seats", room.members().len(), room.setup().seats());
        let names: Vec<_> = room.members().iter().map(|each| each.name().to_owned()).collect();
        let may_start = room.may_start();

        let width = if url.is_some() { 560.0 } else { 320.0 };
        let size = vec2(width, 300.0).min(self.safe_area().size() - 24.0);
        let panel = self.safe_area().place(vec2(0.5, 0.5), size);
        self.panel(panel);
        let mut rest = panel.shrunk(16.0);
        if let Some(url) = url {
            let side = rest.height().min(rest.width() / 2.0);
            self.qr_code(rest.cut_right(side).place(vec2(0.5, 0.5), vec2(side, side)), &url);
            rest.cut_right(16.0);
        }
        let button = rest.cut_bottom(BUTTON_PT);
        let lines =
            [title, count].into_iter().chain(names.into_iter().filter(|name| !name.is_empty()));
        for line in lines.take((rest.height() / LINE_PT) as usize) {
            self.label(rest.cut_top(LINE_PT), &line, Align::Centre);
        }
        if !may_start {
            self.label(button, "Waiting for the host", Align::Centre);
        } else if self.primary_button(button, "Start") || self.is_typed(Key::Enter) {
            self.online_mut().into_iter().for_each(|online| online.start());
        }
    }
}
