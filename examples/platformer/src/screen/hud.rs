//! The scores, the countdown and the result.

use midlane::client::Frame;
use midlane::render::glam::vec2;
use midlane::render::{Align, Color, Figure, Rect, Text};
use midlane::world::{Outcome, Seat};

use super::{GOLD, INK, SEATS, color_of};
use crate::rules::{CrownGame, REIGN_TO_WIN_MS, Yard};

pub(super) fn draw(yard: &Yard, frame: &mut Frame<CrownGame>) {
    let area = frame.safe_area().shrunk(8.0);
    let row = area.place(vec2(0.5, 0.0), vec2((area.width() - 160.0).min(560.0), 32.0));
    for (seat, card) in (0..).map(Seat).zip(row.columns(SEATS.len(), 6.0)) {
        draw_score(yard, seat, card, frame);
    }
    let left = frame.tick_length() * yard.countdown.ticks_left(frame.tick());
    if !left.is_zero() {
        draw_countdown(left.as_secs_f32(), frame);
    }
}

fn draw_countdown(left_s: f32, frame: &mut Frame<CrownGame>) {
    let mut card = Rect::around(frame.screen().centre(), vec2(380.0, 130.0));
    frame.figure(card.figure().rounded(12.0).color(INK.alpha(0.85)));
    // Whole ticks may come to a little over three seconds.
    let count = left_s.ceil().min(3.0).to_string();
    frame.text(Text::new(&count, card.cut_top(68.0).centre(), 52.0).bold().color(GOLD));
    let keys = if frame.is_touch() {
        "Hold the button to jump high"
    } else {
        "Arrows run, Space jumps, Down drops"
    };
    for line in ["Wear the crown. Land on heads to knock it off.", keys] {
        frame.text(Text::new(line, card.cut_top(24.0).centre(), 16.0));
    }
}

fn draw_score(yard: &Yard, seat: Seat, card: Rect, frame: &mut Frame<CrownGame>) {
    let entity = yard.entities.avatar(seat);
    let Some(hopper) = yard.hoppers.get(entity) else { return };
    let (color, name) = (color_of(seat), name_of(seat, frame));
    let share = (hopper.reign_ms as f32 / REIGN_TO_WIN_MS as f32).min(1.0);
    let mut inside = card.shrunk(4.0);
    let mut bar = inside.cut_bottom(6.0);
    frame.figure(card.figure().rounded(8.0).color(INK.alpha(0.85)));
    frame.figure(bar.figure().rounded(3.0).color(Color::WHITE.alpha(0.15)));
    frame
        .figure(bar.cut_left(6.0 + (bar.width() - 6.0) * share).figure().rounded(3.0).color(color));
    if entity == yard.wearer {
        frame.figure(card.figure().rounded(8.0).stroke(2.0).color(GOLD));
    }
    let dot = inside.cut_left(18.0).centre();
    frame.figure(Figure::circle(dot, 5.0).color(color));
    frame.label(inside, &name, Align::Left);
}

pub(super) fn draw_result(frame: &mut Frame<CrownGame>) {
    let Some(Outcome::Won(team)) = frame.outcome() else { return };
    // Each seat is a team of its own.
    let winner = Seat(team.0);
    let verb = if Some(winner) == frame.seat() { "win" } else { "wins" };
    let line = format!("{} {verb}!", name_of(winner, frame));
    let screen = frame.screen();
    frame.figure(screen.shrunk(-2.0).figure().color(INK.alpha(0.6)));
    let text = Text::new(&line, screen.centre() - vec2(0.0, 40.0), 52.0);
    frame.text(text.bold().color(color_of(winner)).outline(INK));
    frame.draw_play_again("Play again", screen.centre() + vec2(0.0, 40.0));
}

fn name_of(seat: Seat, frame: &Frame<CrownGame>) -> String {
    let given = frame.online().and_then(|online| online.name(seat));
    match given.filter(|name| !name.is_empty()) {
        _ if Some(seat) == frame.seat() => "You".into(),
        Some(name) => name.into(),
        None => SEATS[usize::from(seat.0) % SEATS.len()].1.into(),
    }
}

pub(super) fn draw_leave(frame: &mut Frame<CrownGame>) {
    let corner = frame.safe_area().shrunk(8.0).place(vec2(1.0, 0.0), vec2(70.0, 32.0));
    if frame.button(corner, "Leave") {
        frame.leave();
    }
}
