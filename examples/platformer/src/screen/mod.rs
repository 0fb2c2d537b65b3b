//! The controls and the picture.

#![allow(clippy::disallowed_types, reason = "drawing is done in floats")]

mod effects;
mod hud;
mod menu;
mod stage;

use midlane::client::{Bindings, Controls, Frame, Key, Pad, View};
use midlane::math::fx;
use midlane::render::Color;
use midlane::touch::{Button, Corner, Layout, Stick};
use midlane::world::Seat;

use self::effects::Effects;
use self::menu::Menu;
use crate::rules::{CrownGame, Input, Yard};

const JUMP: usize = 0;
const INK: Color = Color::hex(0x23233c);
const GOLD: Color = Color::hex(0xffc83d);
/// Each seat's colour, and the name of a player who has given none.
const SEATS: [(Color, &str); 4] = [
    (Color::hex(0xf2594b), "Red"),
    (Color::hex(0x3d8bf2), "Blue"),
    (Color::hex(0xa866e8), "Violet"),
    (Color::hex(0xff9a3c), "Orange"),
];

/// What a player sees and touches: the menu, and then the match.
#[derive(Default)]
pub struct Screen {
    /// None during a match, so that it stops looking for games.
    menu: Option<Menu>,
    effects: Effects,
}

impl View<CrownGame> for Screen {
    fn bindings(&self) -> Bindings {
        let layout = Layout::new()
            .stick(Stick::fixed(Corner::BottomLeft, [90.0, 90.0], 48.0).floating([320.0, 260.0]))
            .button(Button::round(Corner::BottomRight, [80.0, 80.0], 48.0));
        let keys = [Key::Space, Key::Up, Key::Char('W'), Key::Pad(Pad::South)];
        keys.into_iter().fold(Bindings::new(layout), |bindings, key| bindings.key(key, JUMP))
    }

    fn input(&mut self, _: &Yard, _: Seat, controls: &mut Controls) -> Input {
        let stick = controls.stick();
        Input {
            run: i8::from(stick.x > fx!(0.3)) - i8::from(stick.x < fx!(-0.3)),
            down: stick.y < fx!(-0.7),
            jump: controls.poll_press().is_some(),
            holds_jump: controls.held(JUMP).is_some(),
        }
    }

    fn draw(&mut self, yard: &Yard, frame: &mut Frame<CrownGame>) {
        stage::draw_level(frame);
        stage::draw_cast(yard, frame);
        self.effects.draw(yard, frame);
    }

    fn draw_overlay(&mut self, yard: Option<&Yard>, frame: &mut Frame<CrownGame>) {
        match yard {
            Some(yard) => hud::draw(yard, frame),
            None => stage::draw_level(frame),
        }
        if frame.online().is_none() {
            return self.menu.get_or_insert_with(Menu::open).draw(frame);
        }
        self.menu = None;
        if frame.is_touch() {
            frame.draw_stick();
            frame.draw_buttons();
        }
        frame.draw_connection();
        hud::draw_result(frame);
        hud::draw_leave(frame);
    }
}

fn color_of(seat: Seat) -> Color {
    SEATS[usize::from(seat.0) % SEATS.len()].0
}
