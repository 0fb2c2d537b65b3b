//! The end of a match.

use journey_rules::Journey;
use midlane::client::Frame;
use midlane::render::glam::vec2;
use midlane::render::{Figure, Rect, Text};

use super::scoreboard;
use crate::moment::{Moment, clock};
use crate::palette::{FOE, GOLD, INK, MUTED, PAPER};
use crate::space::ramp;
use crate::theme::{GAP_PT, again_or_menu, heading};
use crate::words;

/// The fallen base has the screen to itself for this long.
const DELAY_S: f32 = 1.4;

/// `over_s` is how long ago the match ended.
pub(crate) fn draw(frame: &mut Frame<'_, Journey>, moment: &Moment<'_>, over_s: f32) {
    let (screen, safe) = (frame.screen(), frame.safe_area().shrunk(GAP_PT));
    frame.figure(screen.figure().color(INK.alpha(0.82 * ramp(DELAY_S - 0.5, DELAY_S, over_s))));
    if over_s < DELAY_S {
        return;
    }
    let (verdict, color) = match frame.has_won() {
        Some(true) => ("VICTORY", GOLD),
        Some(false) => ("DEFEAT", FOE),
        None => ("MATCH OVER", PAPER),
    };
    let size = vec2(700.0, scoreboard::height(moment) + 132.0);
    let mut room = Rect::around(safe.centre(), size.min(safe.size()));
    let head = room.cut_top(76.0).centre() - vec2(0.0, 16.0);
    let halo = Figure::rect(head, vec2(260.0, 30.0)).rounded(15.0).blurred(45.0).glowing(0.7);
    frame.figure(halo.color(color.alpha(0.4)));
    let swell = ramp(DELAY_S + 0.25, DELAY_S, over_s);
    heading(frame, verdict, head, 36.0 + 30.0 * swell, color);
    let [mode, _] = words::mode(moment.realm.score.contest);
    let summary =
        format!("{mode} · {} · {}", moment.arena().map().name, clock(moment.seconds_played()));
    let summary = Text::new(&summary, head + vec2(0.0, 42.0), 12.0);
    frame.text(summary.color(MUTED.alpha(1.0 - swell)));

    let buttons = room.cut_bottom(52.0).place(vec2(0.5, 1.0), vec2(340.0, 42.0));
    scoreboard::draw(frame, moment, room);
    again_or_menu(frame, buttons, "Play again");
}
