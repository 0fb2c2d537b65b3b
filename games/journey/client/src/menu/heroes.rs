//! Choosing a hero, and whom to play with.

use journey_rules::{Contest, Journey};
use midlane::client::{Frame, Join, Ui};
use midlane::combat::{Kind, KindDef};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Align, Figure, Rect, Text};

use super::account::Account;
use super::defence::Defence;
use super::friends::Friends;
use super::{Dialog, Menu, draw_way_back};
use crate::icons::{abilities, portraits};
use crate::palette::{GOLD, MANA, MUTED, SLATE};
use crate::theme::{GAP_PT, from_left, left, medallion, panel, small_print};
use crate::words;

impl Menu {
    pub(super) fn draw_heroes(&mut self, frame: &mut Frame<'_, Journey>, contest: Contest) {
        let mut room = frame.safe_area().shrunk(14.0);
        let side = room.cut_right((room.width() * 0.46).min(400.0));
        let mut side = side.place(vec2(0.5, 0.5), vec2(side.width(), side.height().min(350.0)));
        if draw_way_back(frame, words::mode(contest)[0], &self.journey.arena(contest).map().name) {
            self.contest = None;
        }
        room.cut_right(GAP_PT);
        self.choose_hero(frame, room.cut_bottom(58.0));

        let mut buttons = side.cut_bottom(46.0);
        side.cut_bottom(10.0);
        draw_hero(frame, side, &self.journey.codex()[self.hero()], &mut self.ability);
        let play = buttons.cut_right(buttons.width() * 0.38);
        buttons.cut_right(GAP_PT);
        let mut others = buttons.columns(2, GAP_PT);
        let (Some(first), Some(second)) = (others.next(), others.next()) else { return };

        let (join, is_raid) = (self.join.clone(), contest == Contest::Raid);
        let server = self.account.as_ref();
        let has_server = server.is_some_and(|server| !server.is_without_lobby());
        if frame.button(first, "Practice") {
            // A server holds raids only against a stored team.
            let is_on_device = is_raid || server.is_some_and(Account::has_failed);
            return self.start(frame, if is_on_device { Join::lan() } else { join }.bots());
        }
        if is_raid && frame.button(second, "Defence") {
            self.dialog = Some(Dialog::Defence(Defence::ask(self.account.as_ref())));
        } else if !is_raid && frame.button(second, "Friends") {
            self.dialog = Some(Dialog::Friends(Friends::default()));
        }
        if !has_server {
            frame.disabled_button(play, "No server");
        } else if frame.primary_button(play, "Play") {
            self.start(frame, if is_raid { join.raid() } else { join.queue() });
        }
    }

    /// Returns whether another was chosen.
    pub(super) fn choose_hero(&mut self, ui: &mut Ui, row: Rect) -> bool {
        let Some(hero) = draw_roster(ui, &self.journey, row, Some(self.hero())) else {
            return false;
        };
        self.preferences.hero.clone_from(&self.journey.codex()[hero].name);
        true
    }
}

/// Every hero's face, in a row. Returns the one that was tapped.
pub(super) fn draw_roster(
    ui: &mut Ui,
    journey: &Journey,
    row: Rect,
    chosen: Option<Kind>,
) -> Option<Kind> {
    let (codex, mut tapped) = (journey.codex(), None);
    for (cell, &hero) in row.columns(codex.heroes().len(), 0.0).zip(codex.heroes()) {
        let response = ui.sense(cell, &codex[hero].title);
        let is_chosen = chosen == Some(hero);
        let radius = cell.size().min_element() * if is_chosen { 0.48 } else { 0.41 };
        if is_chosen {
            ui.figure(Figure::circle(cell.centre(), radius + 2.0).blurred(6.0).color(GOLD));
        }
        let rim = if is_chosen || response.hovered { GOLD } else { MUTED };
        medallion(ui, portraits::of(&codex[hero].name), cell.centre(), radius, rim);
        tapped = tapped.or(response.tapped.then_some(hero));
    }
    tapped
}

fn draw_hero(ui: &mut Ui, rect: Rect, hero: &KindDef, described: &mut usize) {
    panel(ui, rect);
    let mut room = rect.shrunk(18.0);
    ui.text(left(&hero.title, from_left(room.cut_top(26.0), [0.0; 2]), 24.0).bold().color(GOLD));
    let role = hero.role.to_uppercase();
    let role = Text::new(&role, rect.min() + vec2(rect.width() - 20.0, 32.0), 11.0);
    ui.text(role.align(Align::Right).bold().color(MUTED));
    room.cut_top(6.0);
    small_print(ui, room.cut_top(42.0), &hero.about);

    let cells = room.cut_top(66.0).columns(hero.abilities.len().max(1), 0.0);
    for (index, (cell, ability)) in cells.zip(&hero.abilities).enumerate() {
        let response = ui.sense(cell, &ability.title);
        if response.tapped || response.hovered {
            *described = index;
        }
        let (at, is_described) = (cell.centre() - Vec2::Y * 4.0, *described == index);
        medallion(ui, abilities::of(ability), at, 26.0, if is_described { GOLD } else { SLATE });
        if is_described {
            ui.figure(Figure::arrow(at + Vec2::Y * 30.0, at + Vec2::Y * 37.0, 13.0).color(GOLD));
        }
    }
    let Some(ability) = hero.abilities.get(*described) else { return };
    room.cut_top(GAP_PT);
    ui.text(left(&ability.title, from_left(room.cut_top(22.0), [0.0; 2]), 16.0).bold());
    let mut terms =
        format!("{} s cooldown · {} mana", ability.cooldown_ms as f32 / 1000.0, ability.cost);
    if ability.level > 1 {
        terms += &format!(" · from level {}", ability.level);
    }
    ui.text(left(&terms, from_left(room.cut_top(20.0), [0.0; 2]), 11.5).color(MANA));
    room.cut_top(4.0);
    small_print(ui, room, &ability.about);
}
