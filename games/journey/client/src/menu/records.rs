//! The leaderboard, and the player's past matches with their replays.

use journey_rules::{Contest, Journey};
use midlane::client::protocol::{MatchRecord, MatchState, Profile, Verdict};
use midlane::client::{Join, Lobby, Ui};
use midlane::render::glam::vec2;
use midlane::render::{Align, Rect, Text};

use super::account::{Account, Answer};
use crate::icons::{portraits, signs};
use crate::moment::clock;
use crate::palette::{FOE, GOLD, MUTED, PAPER, SELF, SLATE};
use crate::theme::{dialog, fitted, from_left, left, medallion};
use crate::words;

/// The rows that were asked for. Where there are none, it says why in their place.
fn rows<'a, T>(ui: &mut Ui, room: Rect, answer: &'a Answer<Vec<T>>, if_empty: &str) -> &'a [T] {
    let rows = answer.given().map_or(&[][..], Vec::as_slice);
    if rows.is_empty() {
        let room = room.place(vec2(0.5, 0.4), vec2(room.width() * 0.8, 44.0));
        ui.paragraph(room, answer.excuse().as_deref().unwrap_or(if_empty), Align::Centre);
    }
    rows
}

fn draw_strip(ui: &mut Ui, row: &mut Rect) {
    row.cut_bottom(4.0);
    ui.figure(row.figure().rounded(6.0).color(SLATE.alpha(0.55)));
}

pub(super) struct Ranks(Answer<Vec<Profile>>);

impl Ranks {
    pub(super) fn ask(server: &Join) -> Self {
        Self(server.lobby().map_or(Answer::Unasked, |lobby| Answer::Awaited(lobby.leaderboard())))
    }

    /// Returns whether it was closed.
    pub(super) fn draw(&mut self, ui: &mut Ui, account: Option<&Account>) -> bool {
        self.0.poll();
        let (room, is_closed) = dialog(ui, "Ranks", vec2(500.0, 400.0));
        let me = account.and_then(|account| account.profile.as_ref());
        let players = rows(ui, room, &self.0, "No one has finished a rated match yet.");
        ui.list(room, "Players", players.len(), 38.0, |ui, index, mut row| {
            let player = &players[index];
            draw_strip(ui, &mut row);
            let place = (index + 1).to_string();
            let place = Text::new(&place, from_left(row, [22.0, 0.0]), 15.0).bold();
            ui.text(place.color(if index < 3 { GOLD } else { MUTED }));
            let color = if me.is_some_and(|me| me.id == player.id) { SELF } else { PAPER };
            let name = fitted(&player.name, 14.0, row.width() - 250.0);
            ui.text(left(&name, from_left(row, [48.0, 0.0]), 14.0).bold().color(color));
            let right = |by: f32| from_left(row, [row.width() - by, 0.0]);
            let record = format!("{} won · {} lost", player.wins, player.losses);
            ui.text(Text::new(&record, right(76.0), 12.0).align(Align::Right).color(MUTED));
            let rating = player.rating.to_string();
            ui.text(Text::new(&rating, right(14.0), 15.0).align(Align::Right).bold().color(GOLD));
        });
        is_closed
    }
}

pub(super) struct History {
    lobby: Option<Lobby>,
    player: Option<String>,
    matches: Answer<Vec<MatchRecord>>,
    /// A later answer on its way, and when it was asked for.
    update: (Answer<Vec<MatchRecord>>, f32),
    replay: Answer<Vec<u8>>,
}

impl History {
    pub(super) fn ask(account: Option<&Account>) -> Self {
        let lobby = account.and_then(Account::lobby);
        Self {
            matches: lobby.as_ref().map_or(Answer::Unasked, |it| Answer::Awaited(it.history(None))),
            player: account.and_then(|account| Some(account.profile.as_ref()?.id.clone())),
            lobby,
            update: (Answer::Unasked, 0.0),
            replay: Answer::Unasked,
        }
    }

    /// Asks again every second while a match is listed as running, as one is that has just ended.
    fn refresh(&mut self, time_s: f32) {
        let is_running = |record: &MatchRecord| record.state == MatchState::Running;
        let is_stale = self.matches.given().is_some_and(|matches| matches.iter().any(is_running));
        let (update, asked_s) = &mut self.update;
        if update.poll() && update.given().is_some() {
            self.matches = core::mem::take(update);
        } else if is_stale
            && time_s > *asked_s + 1.0
            && !matches!(update, Answer::Awaited(_))
            && let Some(lobby) = &self.lobby
        {
            self.update = (Answer::Awaited(lobby.history(None)), time_s);
        }
    }

    /// Returns whether it was closed, and a replay to watch.
    pub(super) fn draw(
        &mut self,
        ui: &mut Ui,
        journey: &Journey,
        server: &Join,
    ) -> (bool, Option<Join>) {
        self.matches.poll();
        self.refresh(ui.time_s());
        self.replay.poll();
        let (mut room, is_closed) = dialog(ui, "Replays", vec2(520.0, 400.0));
        if let Some(excuse) =
            self.replay.excuse().filter(|_| !matches!(self.replay, Answer::Unasked))
        {
            let excuse = fitted(&excuse, 12.0, room.width());
            ui.text(left(&excuse, from_left(room.cut_bottom(22.0), [2.0, 4.0]), 12.0).color(GOLD));
        }
        let matches =
            rows(ui, room, &self.matches, "Matches that you start with Play are kept here.");
        ui.list(room, "Matches", matches.len(), 52.0, |ui, index, mut row| {
            let record = &matches[index];
            draw_strip(ui, &mut row);
            draw_match(ui, journey, row, record, self.player.as_deref());
            if record.state != MatchState::Running
                && ui.button(row.cut_right(104.0).shrunk(6.0), "Watch")
                && let Some(lobby) = &self.lobby
            {
                self.replay = Answer::Awaited(lobby.replay(&record.id));
            }
        });
        (is_closed, self.replay.given().map(|bytes| server.clone().replay(bytes.clone())))
    }
}

fn draw_match(ui: &mut Ui, journey: &Journey, row: Rect, record: &MatchRecord, me: Option<&str>) {
    let seat = record.seats.iter().find(|seat| me.is_some() && seat.player.as_deref() == me);
    let hero = seat.and_then(|seat| journey.picked(seat.pick));
    let face = hero.map_or((SLATE, signs::SWORDS), |it| portraits::of(&journey.codex()[it].name));
    medallion(ui, face, from_left(row, [26.0, 0.0]), 18.0, GOLD);
    let (verdict, color) = match (record.state, seat.and_then(|seat| seat.verdict)) {
        (MatchState::Running, _) => ("Under way", PAPER),
        (_, Some(Verdict::Won)) => ("Victory", GOLD),
        (_, Some(Verdict::Lost)) => ("Defeat", FOE.mix(PAPER, 0.3)),
        _ => ("No winner", MUTED),
    };
    ui.text(left(verdict, from_left(row, [54.0, -9.0]), 15.0).bold().color(color));
    let contest = Contest::ALL.into_iter().find(|contest| contest.mode().name() == record.mode);
    let mode = contest.map_or(record.mode.as_str(), |contest| words::mode(contest)[0]);
    let mut line = format!("{mode} · {}", clock(record.length_ms as f32 / 1000.0));
    if let Some(seat) = seat.filter(|seat| seat.rating_change != 0) {
        line += &format!(" · rating {:+}", seat.rating_change);
    }
    ui.text(left(&line, from_left(row, [54.0, 10.0]), 12.0).color(MUTED));
}
