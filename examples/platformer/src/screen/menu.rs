//! The first screen: host a game, or join one that is found on this network.

use midlane::client::{Frame, Join, LanGames, Online, Settings};
use midlane::render::glam::vec2;
use midlane::render::{Align, Rect, Text};
use midlane::sync::Model;
use midlane::world::Game;

use super::GOLD;
use crate::rules::CrownGame;

const ROW_PT: f32 = 48.0;

pub(super) struct Menu {
    settings: Settings,
    name: String,
    games: LanGames,
}

impl Menu {
    pub(super) fn open() -> Self {
        let settings = Settings::open(CrownGame::NAME);
        Self { name: settings.get("name").unwrap_or_default(), settings, games: LanGames::start() }
    }

    pub(super) fn draw(&mut self, frame: &mut Frame<CrownGame>) {
        let panel = frame.safe_area().place(vec2(0.5, 0.5), vec2(360.0, 350.0));
        frame.panel(panel);
        let mut page = panel.shrunk(12.0);
        frame.text(Text::new("Crown", page.cut_top(56.0).centre(), 40.0).bold().color(GOLD));
        frame.text_entry(page.cut_top(ROW_PT).shrunk(4.0), "Your name", &mut self.name, 12);

        let mut buttons = page.cut_top(ROW_PT);
        let host =
            frame.primary_button(buttons.cut_left(page.width() / 2.0).shrunk(4.0), "Host a game");
        let practise = frame.button(buttons.shrunk(4.0), "Play bots");
        let chosen = self.draw_games(page, frame);
        let chosen = chosen.or(host.then(|| Join::lan().host(Model::Rollback)));
        if let Some(join) = chosen.or(practise.then(|| Join::lan().bots())) {
            if let Err(error) = self.settings.set("name", &self.name) {
                eprintln!("warning: {error}");
            }
            frame.start(Online::new(CrownGame.into(), join.name(&self.name)));
        }
    }

    /// Lists the games on this network, and gives the one that was tapped.
    fn draw_games(&mut self, mut area: Rect, frame: &mut Frame<CrownGame>) -> Option<Join> {
        if let Some(error) = self.games.error() {
            frame.paragraph(area.shrunk(12.0), error, Align::Centre);
            return None;
        }
        let all = self.games.poll().iter();
        let games: Vec<_> =
            all.filter(|it| it.game() == CrownGame::NAME && !it.needs_code()).collect();
        let heading = if games.is_empty() { "Looking for games nearby…" } else { "Games nearby" };
        frame.label(area.cut_top(36.0), heading, Align::Centre);
        let mut chosen = None;
        frame.list(area, "games", games.len(), ROW_PT, |ui, index, row| {
            let game = games[index];
            let host = if game.name().is_empty() { game.id() } else { game.name() };
            let label = format!("Join {host}, {} of {}", game.players(), game.seats());
            if ui.button(row.shrunk(4.0), &label) {
                chosen = Some(Join::lan().lan_game(game));
            }
        });
        chosen
    }
}
