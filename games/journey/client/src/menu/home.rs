//! The first screen: the title, the modes, and the way to everything else.

use journey_rules::{Contest, Journey};
use midlane::client::{Frame, Ui};
use midlane::render::glam::vec2;
use midlane::render::{Color, Figure, Rect, Text};

use super::friends::Friends;
use super::records::{History, Ranks};
use super::{Dialog, Menu};
use crate::icons::{self, Icon, portraits, signs};
use crate::palette::{GOLD, INK, MUTED, PAPER};
use crate::theme::{GAP_PT, fitted, from_left, heading, left, medallion, plate, round_button};
use crate::words;

impl Menu {
    pub(super) fn draw_home(&mut self, frame: &mut Frame<'_, Journey>) {
        let mut room = frame.safe_area().shrunk(14.0);
        let mut side = room.cut_right((room.width() * 0.5).min(440.0));
        let title = vec2(frame.screen().width() * 0.26, room.min().y + 26.0);
        heading(frame, "JOURNEY", title, 44.0, GOLD);
        frame.text(
            Text::new("T O   T H E   W E S T", title + vec2(0.0, 45.0), 11.0).bold().outline(INK),
        );
        if self.draw_profile(frame, room.cut_bottom(44.0).place(vec2(0.0, 1.0), vec2(220.0, 44.0)))
        {
            self.dialog = Some(Dialog::Settings);
        }

        let mut bar = side.cut_top(40.0);
        let mut next = || bar.cut_right(46.0).centre();
        if round_button(frame, next(), signs::GEAR, "Settings") {
            self.dialog = Some(Dialog::Settings);
        }
        if round_button(frame, next(), signs::PLAY, "Replays") {
            self.dialog = Some(Dialog::History(History::ask(self.account.as_ref())));
        }
        if round_button(frame, next(), signs::TROPHY, "Ranks") {
            self.dialog = Some(Dialog::Ranks(Ranks::ask(&self.join)));
        }

        side.cut_top(GAP_PT);
        let mut side = side.place(vec2(0.5, 0.6), vec2(side.width(), side.height().min(350.0)));
        if frame.button(side.cut_bottom(42.0), "Join friends") {
            self.dialog = Some(Dialog::Friends(Friends::default()));
        }
        side.cut_bottom(10.0);
        let cells = side.rows(2, 10.0).flat_map(|row| row.columns(2, 10.0));
        for (cell, contest) in cells.zip(Contest::ALL) {
            if draw_mode(frame, cell, contest) {
                self.contest = Some(contest);
            }
        }
    }

    /// Returns whether it was tapped.
    fn draw_profile(&self, ui: &mut Ui, rect: Rect) -> bool {
        let profile = self.account.as_ref().and_then(|account| account.profile.as_ref());
        let record = profile.map_or("Not signed in".into(), |it| {
            format!("Rating {} · {} won · {} lost", it.rating, it.wins, it.losses)
        });
        let face = portraits::of(&self.journey.codex()[self.hero()].name);
        plate(ui, rect, 22.0);
        medallion(ui, face, from_left(rect, [22.0, 0.0]), 18.0, GOLD);
        ui.text(
            left(&fitted(self.name(), 14.0, 155.0), from_left(rect, [48.0, -8.0]), 14.0).bold(),
        );
        ui.text(left(&record, from_left(rect, [48.0, 10.0]), 10.5).color(MUTED));
        let label =
            profile.map_or("Not signed in".into(), |it| format!("Signed in as {}", it.name));
        ui.sense(rect, &label).tapped
    }
}

/// Returns whether it was tapped.
fn draw_mode(ui: &mut Ui, rect: Rect, contest: Contest) -> bool {
    let (color, icon): (u32, Icon) = match contest {
        Contest::ThreeLanes => (0xb3362a, signs::THREE_LANES),
        Contest::OneLane => (0x2a72b8, signs::SWORDS),
        Contest::Dungeon => (0x6a48a8, signs::SKULL),
        Contest::Raid => (0x2a8a6a, signs::PAGODA),
    };
    let [name, about] = words::mode(contest);
    let response = ui.sense(rect, name);
    let rect = rect.shrunk(if response.held.is_some() { 3.0 } else { 0.0 });
    let (face, color) = (rect.figure().rounded(10.0), Color::hex(color));
    let color = color.shade(if response.hovered { 1.15 } else { 1.0 });
    ui.figure(face.blurred(6.0).color(INK.alpha(0.55)));
    ui.figure(face.gradient(color, color.mix(INK, 0.68)));
    ui.figure(face.stroke(1.4).color(GOLD.alpha(0.85)));
    ui.figure(rect.shrunk(4.0).figure().rounded(7.0).stroke(0.7).color(GOLD.alpha(0.3)));

    let radius = (rect.height() * 0.29).min(rect.width() * 0.2);
    let emblem = vec2(rect.max().x - 14.0 - radius, rect.min().y + 13.0 + radius);
    ui.figure(Figure::circle(emblem, radius).color(INK.alpha(0.35)));
    icons::draw(ui, icon, emblem, radius);
    let foot = vec2(rect.min().x + 14.0, rect.max().y - 18.0);
    ui.text(left(name, foot - vec2(0.0, 23.0), 23.0).bold());
    ui.text(left(about, foot, 11.0).color(PAPER.alpha(0.85)));
    response.tapped
}
