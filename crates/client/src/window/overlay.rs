//! The plain overlay that a game gets until it draws its own.

use core::f32::consts::FRAC_PI_2;

use midlane_render::glam::{Vec2, vec2};
use midlane_render::{Align, Color, Figure, Rect, Scene, Text};
use midlane_touch::{ButtonState, Outline};
use midlane_world::Game;

use super::controls::flat;
use super::{Frame, Key};
use crate::{Connection, Online};

const INK: Color = Color::hex(0x10151f);
const WARNING: Color = Color::hex(0xe5484d);

impl<G: Game> Frame<'_, G> {
    /// Why the designer's last edit was not taken up, for as long as it stands.
    pub(super) fn draw_content_error(&mut self) {
        let session = self.online().and_then(Online::session);
        let Some(error) = session.and_then(|session| session.content_error()) else { return };
        let lines: Vec<_> = error.lines().take(4).map(String::from).collect();
        let mut rect = self.safe_area().shrunk(48.0).cut_top(36.0 + 44.0 * lines.len() as f32);
        self.figure(rect.figure().rounded(6.0).color(Color::hex(0x8c1d18).alpha(0.92)));
        rect = rect.shrunk(8.0);
        self.label(rect.cut_top(22.0), "The edit was not taken up:", Align::Left);
        for line in lines {
            let height = self.paragraph(rect, &line, Align::Left);
            rect.cut_top(height);
        }
    }

    /// Draws the stick, if the player uses fingers.
    pub fn draw_stick(&mut self) {
        let Some(stick) = self.controls().surface().stick().filter(|_| self.controls().is_touch())
        else {
            return;
        };
        let strength = if stick.held { 1.0 } else { 0.6 };
        let base = Figure::circle(flat(stick.centre), stick.radius);
        self.figure(base.color(INK.alpha(0.35 * strength)));
        self.figure(base.stroke(2.0).color(Color::WHITE.alpha(0.55 * strength)));
        let knob = Figure::circle(flat(stick.knob), stick.radius * 0.42);
        self.figure(knob.color(Color::WHITE.alpha(0.8 * strength)));
    }

    /// Draws the layout's buttons, each with its key unless the player uses fingers.
    pub fn draw_buttons(&mut self) {
        let controls = self.controls();
        for (index, button) in controls.surface().buttons().enumerate() {
            draw_button(self, &button);
            if let Some(key) = controls.key_for(index).filter(|_| !controls.is_touch()) {
                self.text(Text::new(&key.to_string(), flat(button.centre), 16.0).bold());
            }
        }
    }

    /// Draws the state of the connection unless all is well: a line while joining or rejoining, the
    /// cause with a button if that failed, and a room's code, members and "Start" while it gathers.
    pub fn draw_connection(&mut self) {
        let Some(status) = self.connection() else { return };
        if matches!(status, Connection::Playing | Connection::Finished) {
            return;
        }
        let screen = self.screen();
        self.figure(screen.shrunk(-2.0).figure().color(INK.alpha(0.55)));
        if status == Connection::Gathering {
            return self.draw_gathering();
        }
        let width = (screen.width() - 60.0).min(560.0);
        let room = Rect::around(screen.centre(), vec2(width, 24.0));
        let height = self.paragraph(room, &status.to_string(), Align::Centre);
        let below = screen.centre() + vec2(0.0, height + 20.0);
        if matches!(status, Connection::Failed(_)) {
            self.draw_play_again("Try again", below + vec2(0.0, 16.0));
        } else {
            let spinner = Figure::circle(below, 14.0).stroke(3.0).color(self.theme().accent);
            let turn = self.time_s() * 5.0;
            self.figure(spinner.arc(turn, 4.2));
        }
    }

    /// Draws a button that, like the enter key, queues for a new match.
    pub fn draw_play_again(&mut self, label: &str, centre: Vec2) {
        let rect = Rect::around(centre, vec2(190.0, 48.0));
        if self.primary_button(rect, label) || self.is_typed(Key::Enter) {
            self.play_again();
        }
    }

    /// Draws the controls, the state of the connection, and the result.
    pub fn draw_standard_overlay(&mut self) {
        self.draw_stick();
        self.draw_buttons();
        self.draw_connection();
        if self.connection() == Some(Connection::Finished) {
            let (size, verdict) = (self.size(), self.has_won());
            let verdict =
                verdict.map_or("Match over", |won| if won { "Victory" } else { "Defeat" });
            self.figure(Figure::rect(size / 2.0, size + 2.0).color(INK.alpha(0.55)));
            self.text(Text::new(verdict, size / 2.0 - vec2(0.0, 40.0), 56.0).bold());
            self.draw_play_again("Play again", size / 2.0 + vec2(0.0, 40.0));
        }
    }
}

fn draw_button(scene: &mut Scene, button: &ButtonState) {
    let centre = flat(button.centre);
    let fill = match (button.cancelling, button.held) {
        (true, _) => WARNING.alpha(0.7),
        (false, true) => Color::WHITE.alpha(0.5),
        (false, false) => INK.alpha(0.45),
    };
    match button.outline {
        Outline::Round { radius } => {
            scene.figure(Figure::circle(centre, radius).color(fill));
            scene.figure(Figure::circle(centre, radius).stroke(2.0).color(Color::WHITE.alpha(0.6)));
            if let Some(drag) = button.drag {
                scene.figure(Figure::circle(centre + flat(drag) * radius, radius * 0.35));
            }
        }
        Outline::QuarterRing { inner, outer } => {
            let start = flat(button.inward).to_angle() - FRAC_PI_2 / 2.0;
            scene.figure(
                Figure::circle(centre, outer)
                    .stroke(outer - inner)
                    .arc(start, FRAC_PI_2)
                    .color(fill),
            );
        }
        _ => {}
    }
}
