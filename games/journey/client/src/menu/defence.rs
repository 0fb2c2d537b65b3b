//! The team that bots play for a player when another raids him.

use journey_rules::{Contest, Journey};
use midlane::client::{Lobby, Ui, protocol};
use midlane::render::glam::vec2;

use super::account::{Account, Answer};
use super::heroes::draw_roster;
use crate::icons::{portraits, signs};
use crate::palette::{GOLD, SLATE};
use crate::theme::{GAP_PT, card, dialog, medallion, section, small_print};

pub(super) struct Defence {
    lobby: Option<Lobby>,
    stored: Answer<protocol::Defence>,
    picks: Vec<u32>,
    /// The post that the next hero tapped will take.
    post: usize,
}

impl Defence {
    pub(super) fn ask(account: Option<&Account>) -> Self {
        let (lobby, mode) = (account.and_then(Account::lobby), Contest::Raid.mode());
        let stored = lobby.as_ref().map(|lobby| Answer::Awaited(lobby.defence(mode.name())));
        let picks = vec![0; usize::from(mode.seats().end() / 2)];
        Self { lobby, stored: stored.unwrap_or_default(), picks, post: 0 }
    }

    /// Returns whether it was closed.
    pub(super) fn draw(&mut self, ui: &mut Ui, journey: &Journey) -> bool {
        // What he has chosen while the answer was on its way is not undone by it.
        if self.stored.poll()
            && self.picks.iter().all(|&pick| pick == 0)
            && let Some(stored) = self.stored.given()
        {
            self.picks.iter_mut().zip(&stored.picks).for_each(|(pick, stored)| *pick = *stored);
        }
        let (mut room, mut is_closed) = dialog(ui, "Your defence", vec2(460.0, 310.0));
        section(ui, &mut room, "On guard");
        for (post, cell) in room.cut_top(76.0).columns(self.picks.len(), GAP_PT).enumerate() {
            if card(ui, cell, &format!("Post {}", post + 1), post == self.post) {
                self.post = post;
            }
            let hero = journey.picked(self.picks[post]).map(|hero| &journey.codex()[hero].name);
            let face = hero.map_or((SLATE, signs::CROSS), |name| portraits::of(name));
            medallion(ui, face, cell.centre(), 29.0, GOLD);
        }
        room.cut_top(GAP_PT);
        section(ui, &mut room, "Heroes");
        if let Some(hero) = draw_roster(ui, journey, room.cut_top(58.0), None) {
            self.picks[self.post] = journey.pick_of(hero);
            self.post = (self.post + 1) % self.picks.len();
        }

        let mut foot = room.cut_bottom(44.0);
        let is_stored = self.stored.given().is_some_and(|stored| stored.picks == self.picks);
        let button = foot.cut_right(120.0);
        match &self.lobby {
            Some(lobby) if !is_stored => {
                if ui.primary_button(button, "Save") {
                    let mode = Contest::Raid.mode();
                    self.stored = Answer::Awaited(lobby.set_defence(mode.name(), &self.picks));
                }
            }
            Some(_) => is_closed |= ui.button(button, "Saved"),
            None => ui.disabled_button(button, "Save"),
        }
        foot.cut_right(GAP_PT);
        let note = self.stored.excuse();
        small_print(
            ui,
            foot,
            note.as_deref().unwrap_or("Bots play these heroes against whoever raids you."),
        );
        is_closed
    }
}
