//! Every hero's record: on demand during a match, and at its end.

use midlane::render::glam::vec2;
use midlane::render::{Align, Rect, Scene, Text};
use midlane::world::{Seat, Team};

use super::bars::draw_level;
use super::shop::draw_item;
use crate::icons::portraits;
use crate::moment::Moment;
use crate::palette::{GOLD, INK, MUTED, PAPER, SELF};
use crate::theme::{GAP_PT, fitted, from_left, left, medallion};

const HEADER_PT: f32 = 22.0;
const ROW_PT: f32 = 42.0;

/// The seats of each team that has any, the own team first.
fn teams(moment: &Moment<'_>) -> Vec<(Team, Vec<Seat>)> {
    let seats = (0..moment.setup.seats()).map(Seat);
    let of = |team| (team, seats.clone().filter(|&seat| moment.team_of(seat) == team).collect());
    let both: [(Team, Vec<Seat>); 2] = [moment.team(), Team(moment.team().0 ^ 1)].map(of);
    both.into_iter().filter(|(_, seats)| !seats.is_empty()).collect()
}

pub(super) fn height(moment: &Moment<'_>) -> f32 {
    let rows = teams(moment).iter().map(|(_, seats)| seats.len()).max().unwrap_or(0);
    HEADER_PT + ROW_PT * rows as f32
}

pub(super) fn draw(scene: &mut Scene, moment: &Moment<'_>, room: Rect) {
    let (teams, squeeze) = (teams(moment), (room.height() / height(moment)).min(1.0));
    for (mut column, (team, seats)) in room.columns(teams.len(), GAP_PT).zip(&teams) {
        let (header, color) = (column.cut_top(HEADER_PT * squeeze), moment.team_color(*team));
        let title = match (moment.seat, *team == moment.team()) {
            (Some(_), true) => "Your team",
            (Some(_), false) => "Enemies",
            (None, true) => "Blue",
            (None, false) => "Red",
        };
        scene.text(left(title, from_left(header, [6.0, -2.0]), 12.0).bold().color(color));
        let legend = from_left(header, [header.width() - 8.0, -2.0]);
        scene.text(Text::new("K / D / A", legend, 10.0).align(Align::Right).color(MUTED));
        for &seat in seats {
            let mut row = column.cut_top(ROW_PT * squeeze);
            row.cut_bottom(3.0);
            draw_row(scene, moment, seat, row);
        }
    }
}

fn draw_row(scene: &mut Scene, moment: &Moment<'_>, seat: Seat, row: Rect) {
    let (realm, color) = (moment.realm, moment.team_color(moment.team_of(seat)));
    let (line, hero, is_me) =
        (realm.line(seat), realm.entities.avatar(seat), moment.seat == Some(seat));
    let back = row.figure().rounded(6.0);
    scene.figure(back.color(color.mix(INK, if is_me { 0.55 } else { 0.78 })));
    if is_me {
        scene.figure(back.stroke(1.2).color(GOLD));
    }
    let face = from_left(row, [21.0, 0.0]);
    medallion(scene, portraits::of(&moment.hero(seat).name), face, 15.0, color);
    draw_level(scene, face + vec2(13.0, 9.0), 7.0, line.level, color);
    let name =
        fitted(moment.player(seat).unwrap_or(&moment.hero(seat).title), 12.5, row.width() - 232.0);
    let name = left(&name, from_left(row, [47.0, 0.0]), 12.5).bold();
    scene.text(name.color(if is_me { SELF } else { PAPER }));

    // A hero in the fog keeps his bag to himself.
    let bag = realm.careers.get(hero).map(|career| career.items).unwrap_or_default();
    for (index, item) in bag.into_iter().enumerate() {
        let at = from_left(row, [row.width() - 174.0 + 19.0 * index as f32, 0.0]);
        draw_item(scene, moment, item, at, 8.5);
    }
    let record = format!("{}/{}/{}", line.kills, line.deaths, line.assists);
    let at = from_left(row, [row.width() - 8.0, 0.0]);
    scene.text(Text::new(&record, at, 13.0).align(Align::Right).bold().color(PAPER));
}
