//! Between the menu and the match: the queue, a room, loading, and what went wrong.

use core::f32::consts::TAU;

use journey_rules::Journey;
use midlane::client::{Connection, Frame, Ui};
use midlane::render::glam::vec2;
use midlane::render::{Align, Figure, Rect};

use midlane::sync::mesh::Attendee;

use super::{Menu, draw_way_back};
use crate::icons::{portraits, signs};
use crate::moment::clock;
use crate::palette::{GOLD, MUTED, PAPER, SELF, SLATE};
use crate::theme::{
    GAP_PT, again_or_menu, dialog, fitted, fitting_size, from_left, left, medallion, panel,
    section, small_print,
};
use crate::words;

const TIPS: [&str; 5] = [
    "Tap a skill and it aims itself. Drag it to aim, or far away to cancel.",
    "Tall grass hides you from anyone who is not in it.",
    "Towers shoot minions first. Walk in behind yours.",
    "Recall to your fountain to heal and to shop.",
    "Hold a finger on the minimap to look there.",
];

impl Menu {
    pub(super) fn draw_waiting(&mut self, frame: &mut Frame<'_, Journey>, connection: &Connection) {
        if matches!(connection, Connection::Failed(_)) {
            return self.draw_failure(frame);
        }
        let since_s = *self.waiting_since_s.get_or_insert(frame.time_s());
        let (waited_s, mut room) = (frame.time_s() - since_s, frame.safe_area().shrunk(14.0));
        let side = room.cut_right((room.width() * 0.52).min(440.0));
        let [title, detail] = self.contest.map_or(["Journey", ""], words::mode);
        if draw_way_back(frame, title, detail) {
            frame.leave();
        }
        if *connection == Connection::Gathering {
            room.cut_right(GAP_PT);
            self.draw_pick(frame, room.cut_bottom(58.0));
            return self.draw_room(frame, side);
        }

        let rect = side.place(vec2(0.5, 0.5), vec2(side.width().min(380.0), 236.0));
        panel(frame, rect);
        let mut room = rect.shrunk(20.0);
        let (head, button) = (room.cut_top(56.0), room.cut_bottom(42.0));
        let ring = Figure::circle(from_left(head, [24.0, 0.0]), 22.0).stroke(4.0);
        frame.figure(ring.color(SLATE));
        frame.figure(ring.arc(waited_s * TAU * 0.8, 1.8).color(GOLD));
        frame.text(
            left(&connection.to_string(), from_left(head, [62.0, -9.0]), 19.0).bold().color(GOLD),
        );
        frame.text(left(&clock(waited_s), from_left(head, [62.0, 14.0]), 14.0).color(MUTED));
        room.cut_top(12.0);
        // The steps are the queue, the link, and the first snapshot.
        let steps = if *connection == Connection::Queueing { 1.0 } else { 2.0 };
        frame.progress(room.cut_top(8.0), steps / 3.0);
        room.cut_top(16.0);
        small_print(frame, room, TIPS[(since_s + waited_s / 6.0) as usize % TIPS.len()]);
        if frame.button(button, "Cancel") {
            frame.leave();
        }
    }

    /// Says why the match cannot go on, or cannot begin.
    pub(crate) fn draw_failure(&mut self, frame: &mut Frame<'_, Journey>) {
        let Some(Connection::Failed(error)) = frame.connection() else { return };
        self.waiting_since_s = None;
        let (mut room, is_closed) = dialog(frame, "Cannot play", vec2(440.0, 210.0));
        let buttons = room.cut_bottom(42.0);
        frame.paragraph(room.shrunk(4.0), &words::sentence(&error), Align::Left);
        again_or_menu(frame, buttons, "Try again");
        if is_closed {
            frame.leave();
        }
    }

    /// Whoever came without passing through the menu has picked no hero, and gets the one on show.
    fn draw_pick(&mut self, frame: &mut Frame<'_, Journey>, row: Rect) {
        let is_new = self.choose_hero(frame, row);
        let Some(online) = frame.online_mut() else { return };
        let is_unpicked = |member: &Attendee| member.is_me() && member.pick() == 0;
        if is_new || online.room().is_some_and(|room| room.members().iter().any(is_unpicked)) {
            online.set_pick(self.journey.pick_of(self.hero()));
        }
    }

    fn draw_room(&self, frame: &mut Frame<'_, Journey>, side: Rect) {
        let Some(view) = frame.online().and_then(|online| online.room()) else { return };
        let members = view.members().to_vec();
        let (code, url, may_start) =
            (view.code().to_string(), view.url().map(str::to_owned), view.may_start());

        let rect = side.place(vec2(0.5, 0.5), vec2(side.width(), side.height().min(400.0)));
        panel(frame, rect);
        let mut room = rect.shrunk(18.0);
        let button = room.cut_bottom(44.0);
        room.cut_bottom(GAP_PT);
        if let Some(url) = url {
            let mut column = room.cut_right(156.0);
            room.cut_right(14.0);
            frame.qr_code(column.cut_top(156.0), &url);
            column.cut_top(GAP_PT);
            small_print(frame, column, "Scan it to join in a phone's browser.");
        }
        section(frame, &mut room, "Room code");
        let line = room.cut_top(34.0);
        let size_pt = fitting_size(&code, 26.0, line.width());
        frame.text(left(&code, from_left(line, [0.0, -4.0]), size_pt).bold().color(GOLD));
        frame.sense(line, &format!("Room {code}"));
        section(frame, &mut room, &format!("Players: {}", members.len()));
        frame.list(room, "Players", members.len(), 34.0, |ui, index, row| {
            self.draw_member(ui, row, &members[index]);
        });
        if !may_start {
            frame.disabled_button(button, "Waiting for the host");
        } else if frame.primary_button(button, "Start")
            && let Some(online) = frame.online_mut()
        {
            online.start();
        }
    }

    fn draw_member(&self, ui: &mut Ui, row: Rect, member: &Attendee) {
        let hero = self.journey.picked(member.pick()).map(|hero| &self.journey.codex()[hero].name);
        let face = hero.map_or((SLATE, signs::STAR), |name| portraits::of(name));
        medallion(ui, face, from_left(row, [16.0, 0.0]), 14.0, GOLD);
        let name = if member.name().is_empty() { words::NAMELESS } else { member.name() };
        let name = fitted(name, 14.0, row.width() - 44.0);
        let color = if member.is_me() { SELF } else { PAPER };
        ui.text(left(&name, from_left(row, [38.0, 0.0]), 14.0).bold().color(color));
    }
}
