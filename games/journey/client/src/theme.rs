//! Journey's look for menus and panels: night-blue lacquer with gold corners.

use journey_rules::Journey;
use midlane::client::{Frame, Theme, Ui};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Align, Color, Figure, Rect, Scene, Text};

use crate::icons::{self, Icon};
use crate::palette::{GOLD, INK, MUTED, NIGHT, PAPER, SLATE};
use crate::sounds::Cue;

/// Every screen is laid out to fit in this many points.
const LEAST_SIZE_PT: Vec2 = vec2(780.0, 360.0);
const HEADER_PT: f32 = 44.0;
pub(crate) const GAP_PT: f32 = 8.0;

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    (theme.panel, theme.border, theme.control) = (NIGHT.alpha(0.94), GOLD.alpha(0.45), SLATE);
    (theme.accent, theme.text_on_accent) = (GOLD, INK);
    (theme.text, theme.muted) = (PAPER, MUTED);
    (theme.corner_pt, theme.text_pt) = (8.0, 15.0);
    theme.click = Some(Cue::Click.synthesise());
    theme
}

/// A small screen shrinks everything to fit. A large one enlarges it, but less, to show more.
pub(crate) fn zoom(size_pt: Vec2) -> f32 {
    let fit = (size_pt / LEAST_SIZE_PT).min_element();
    fit.min(1.0).max(0.85 * fit)
}

/// On an upright phone everything has shrunk to half its size, which leaves room to say so.
pub(crate) fn suggest_turning(ui: &mut Ui) {
    let size = ui.size();
    if ui.is_touch() && size.y > 1.5 * size.x {
        let line = Text::new("Turn your phone sideways", size * vec2(0.5, 0.2), 36.0).bold();
        plate(ui, Rect::around(size * vec2(0.5, 0.2), vec2(line.width() + 72.0, 84.0)), 42.0);
        ui.text(line.color(GOLD));
    }
}

/// A line of text in the paper's colour, from `at` to the right.
pub(crate) fn left(line: &str, at: Vec2, size_pt: f32) -> Text<'_> {
    Text::new(line, at, size_pt).align(Align::Left).color(PAPER)
}

/// As much of `line` as fits in `width_pt`, when bold.
pub(crate) fn fitted(line: &str, size_pt: f32, width_pt: f32) -> String {
    let fits = |line: &str| Text::new(line, Vec2::ZERO, size_pt).bold().width() <= width_pt;
    if fits(line) {
        return line.to_owned();
    }
    let mut shorter = line.char_indices().rev().map(|(end, _)| format!("{}…", &line[..end]));
    shorter.find(|line| fits(line)).unwrap_or_default()
}

/// The size, up to `most_pt`, at which all of `line` fits in `width_pt`, when bold.
pub(crate) fn fitting_size(line: &str, most_pt: f32, width_pt: f32) -> f32 {
    most_pt.min(width_pt / Text::new(line, Vec2::ZERO, 1.0).bold().width().max(1.0))
}

/// The middle of a rectangle's left side, moved by `offset`.
pub(crate) fn from_left(rect: Rect, offset: [f32; 2]) -> Vec2 {
    vec2(rect.min().x, rect.centre().y) + Vec2::from(offset)
}

/// A dark backing for what is read over the world.
pub(crate) fn plate(scene: &mut Scene, rect: Rect, corner_pt: f32) {
    let plate = rect.figure().rounded(corner_pt);
    scene.figure(plate.gradient(NIGHT.alpha(0.86), INK.alpha(0.86)));
    scene.figure(plate.stroke(1.0).color(GOLD.alpha(0.4)));
}

/// A panel with brass fittings, like a travelling chest.
pub(crate) fn panel(ui: &mut Ui, rect: Rect) {
    let face = rect.figure().rounded(8.0);
    ui.cover(rect);
    ui.figure(face.blurred(10.0).color(INK.alpha(0.5)));
    ui.figure(face.gradient(NIGHT.shade(1.15).alpha(0.95), INK.alpha(0.95)));
    ui.figure(face.stroke(1.0).color(GOLD.alpha(0.45)));
    for side in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
        let corner = rect.centre() + side * (rect.size() / 2.0 - 4.5);
        for arm in [Vec2::X, Vec2::Y] {
            ui.figure(Figure::line(corner, corner - arm * side * 11.0, 1.8).color(GOLD));
        }
    }
}

/// A panel over everything, with a title and a way to close it. Returns the room left inside,
/// and whether it was closed.
pub(crate) fn dialog(ui: &mut Ui, title: &str, size: Vec2) -> (Rect, bool) {
    let (screen, room) = (ui.screen(), ui.safe_area().shrunk(GAP_PT));
    ui.figure(screen.figure().color(INK.alpha(0.5)));
    let is_dismissed = ui.sense(screen, "Outside").tapped;
    let mut rect = Rect::around(room.centre(), size.min(room.size()));
    panel(ui, rect);
    let mut header = rect.cut_top(HEADER_PT);
    let is_closed = ui.sense(header.cut_right(HEADER_PT + 6.0), "Close").tapped;
    icons::draw(
        ui,
        icons::signs::CLOSE,
        vec2(header.max().x + 22.0, header.centre().y + 2.0),
        17.0,
    );
    ui.text(left(title, from_left(header, [20.0, 3.0]), 19.0).bold().color(GOLD));
    (
        Rect::new(rect.min() + vec2(16.0, 2.0), rect.max() - vec2(16.0, 14.0)),
        is_closed || is_dismissed,
    )
}

pub(crate) fn round_button(ui: &mut Ui, at: Vec2, icon: Icon, label: &str) -> bool {
    let response = ui.sense(Rect::around(at, Vec2::splat(42.0)), label);
    let radius = if response.held.is_some() { 16.0 } else { 17.5 };
    plate(ui, Rect::around(at, Vec2::splat(2.0 * radius)), radius);
    if response.hovered {
        ui.figure(Figure::circle(at, radius).stroke(1.5).color(GOLD));
    }
    icons::draw(ui, icon, at, radius * 0.88);
    response.tapped
}

/// One of several things to choose from. Returns whether it was tapped.
pub(crate) fn card(ui: &mut Ui, rect: Rect, label: &str, is_chosen: bool) -> bool {
    let response = ui.sense(rect, label);
    let light = if response.held.is_some() { 0.8 } else { 1.0 + 0.2 * f32::from(response.hovered) };
    let face = rect.figure().rounded(7.0);
    ui.figure(face.gradient(SLATE.shade(light), SLATE.shade(0.75 * light)));
    if is_chosen {
        ui.figure(face.stroke(1.8).color(GOLD));
    }
    response.tapped
}

/// A face or an icon in a ring.
pub(crate) fn medallion(
    scene: &mut Scene,
    badge: (Color, Icon),
    at: Vec2,
    radius: f32,
    rim: Color,
) {
    icons::draw_badge(scene, badge, at, radius);
    scene.figure(Figure::circle(at, radius + 0.6).stroke(0.9 + radius / 16.0).color(rim));
}

/// Large letters over a rule that tapers from a diamond.
pub(crate) fn heading(scene: &mut Scene, line: &str, centre: Vec2, size_pt: f32, color: Color) {
    let heading = Text::new(line, centre, size_pt).bold().color(color).outline(INK);
    let rule = centre + vec2(0.0, size_pt * 0.66);
    scene.text(heading);
    for side in [-1.0, 1.0] {
        let (near, far) = (vec2(11.0 * side, 0.0), vec2(heading.width() / 2.0 * side, 0.0));
        scene.figure(Figure::arrow(rule + near, rule + far, 3.2).color(color));
    }
    scene.figure(Figure::rect(rule, Vec2::splat(7.0)).facing(Vec2::ONE).color(color));
}

/// Wrapped text, smaller and dimmer than the theme's.
pub(crate) fn small_print(ui: &mut Ui, rect: Rect, text: &str) {
    let usual = (ui.theme().text_pt, ui.theme().text);
    (ui.theme_mut().text_pt, ui.theme_mut().text) = (12.5, MUTED.mix(PAPER, 0.4));
    ui.paragraph(rect, text, Align::Left);
    (ui.theme_mut().text_pt, ui.theme_mut().text) = usual;
}

/// Takes a small title off the top of `room`.
pub(crate) fn section(scene: &mut Scene, room: &mut Rect, title: &str) {
    let at = from_left(room.cut_top(22.0), [2.0, -2.0]);
    scene.text(left(&title.to_uppercase(), at, 10.5).bold().color(MUTED));
}

/// The two ways on from a match that has ended, well or badly.
pub(crate) fn again_or_menu(frame: &mut Frame<'_, Journey>, mut row: Rect, again: &str) {
    if frame.button(row.cut_left(row.width() / 2.0 - 6.0), "Menu") {
        frame.leave();
    }
    row.cut_left(12.0);
    if frame.primary_button(row, again) {
        frame.play_again();
    }
}
