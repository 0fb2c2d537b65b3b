//! Before and after a match.

use journey_rules::Journey;
use midlane::client::Frame;
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene, Text};

use crate::moment::Moment;
use crate::palette::{FOE, GOLD, INK, PAPER};
use crate::space::ramp;

/// The fallen base has the screen to itself for this long.
const RESULT_DELAY_S: f32 = 1.2;

pub(crate) fn draw_title(scene: &mut Scene) {
    draw_heading(scene, "JOURNEY", scene.size() * vec2(0.5, 0.24), GOLD);
}

/// `shown_s` is how long ago the match ended.
pub(crate) fn draw_result(frame: &mut Frame<'_, Journey>, moment: &Moment<'_>, shown_s: f32) {
    let (size, realm) = (frame.size(), moment.realm);
    let centre = size / 2.0;
    let veil = ramp(RESULT_DELAY_S - 0.5, RESULT_DELAY_S, shown_s);
    frame.figure(Figure::rect(centre, size + 2.0).color(INK.alpha(0.75 * veil)));
    if shown_s < RESULT_DELAY_S {
        return;
    }
    let (verdict, color) = match frame.has_won() {
        Some(true) => ("VICTORY", GOLD),
        Some(false) => ("DEFEAT", FOE),
        None => ("MATCH OVER", PAPER),
    };
    draw_heading(frame, verdict, centre - vec2(0.0, 76.0), color);
    if let Some(career) = realm.careers.get(moment.me()) {
        let figures = [("Kills", career.kills), ("Deaths", career.deaths), ("Level", career.level)];
        for ((label, value), x) in figures.into_iter().zip([-90.0, 0.0, 90.0]) {
            frame.text(
                Text::new(&value.to_string(), centre + vec2(x, 2.0), 28.0).bold().color(PAPER),
            );
            frame.text(Text::new(label, centre + vec2(x, 28.0), 13.0).color(PAPER.alpha(0.8)));
        }
    }
    frame.draw_play_again("Play again", centre + vec2(0.0, 88.0));
}

fn draw_heading(scene: &mut Scene, line: &str, centre: Vec2, color: Color) {
    let heading = Text::new(line, centre, 56.0).bold().color(color).outline(INK);
    let rule = centre + vec2(0.0, 40.0);
    scene.text(heading);
    for side in [-1.0, 1.0] {
        let (near, far) = (vec2(12.0 * side, 0.0), vec2(heading.width() / 2.0 * side, 0.0));
        scene.figure(Figure::arrow(rule + near, rule + far, 3.5).color(color));
    }
    scene.figure(Figure::rect(rule, Vec2::splat(8.0)).facing(Vec2::ONE).color(color));
}
