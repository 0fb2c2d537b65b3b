//! The controls and the picture.

#![allow(clippy::disallowed_types, reason = "drawing is in floats")]

use army::{Army, EDGE, Field, Input, Order};
use midlane::client::{Aim, Bindings, Controls, Frame, Key, View};
use midlane::math::Vec2;
use midlane::render::glam::{self, vec2, vec3};
use midlane::render::{Camera, Color, Figure, Text};
use midlane::touch::Layout;
use midlane::world::{Seat, join};

const HELP: &str = "Drag: select    Right click: attack    M: move    WASD: look    Q, E: zoom";
const COLOURS: [u32; 2] = [0x2e86de, 0xe4572e];
const ATTACK: usize = 0;

pub(crate) struct Screen {
    /// The corners of the box that is being dragged.
    drag: Option<(Vec2, Vec2)>,
    focus: glam::Vec2,
    height_m: f32,
}

impl Screen {
    pub(crate) fn new() -> Self {
        Self { drag: None, focus: glam::Vec2::ZERO, height_m: 220.0 }
    }
}

impl View<Army> for Screen {
    fn bindings(&self) -> Bindings {
        Bindings::new(Layout::new()).key(Key::RightClick, ATTACK).key(Key::Char('M'), ATTACK + 1)
    }

    fn input(&mut self, _: &Field, _: Seat, controls: &mut Controls) -> Input {
        let Aim::Point(mouse) = controls.pointer() else { return Order::None.into() };
        if controls.is_down(Key::Click) {
            self.drag = Some((self.drag.map_or(mouse, |(start, _)| start), mouse));
        } else if let Some((start, end)) = self.drag.take() {
            return Order::Select(start, end).into();
        }
        let order =
            |button| if button == ATTACK { Order::Attack(mouse) } else { Order::Move(mouse) };
        controls.poll_press().map_or(Order::None, |press| order(press.button)).into()
    }

    fn draw(&mut self, field: &Field, frame: &mut Frame<Army>) {
        let (controls, edge, seconds) = (frame.controls(), EDGE.to_f32(), frame.elapsed_s());
        let [out, closer] = ['Q', 'E'].map(|key| f32::from(controls.is_down(Key::Char(key))));
        self.height_m = (self.height_m * (1.0 + (out - closer) * seconds)).clamp(30.0, 400.0);
        self.focus += flat(controls.stick()) * self.height_m * seconds / 2.0;
        self.focus = self.focus.clamp_length_max(edge);
        frame.set_camera(Camera::above(vec3(self.focus.x, 0.0, self.focus.y), self.height_m));
        frame.block([0.0, -0.5, 0.0], [2.0 * edge, 1.0, 2.0 * edge], Color::hex(0x6f9a5a));

        let mut counts = [0; 2];
        for (each, place, soldier) in join((&field.places, &field.soldiers)) {
            let team = field.entities.team(each).map_or(0, |team| usize::from(team.0));
            let is_mine = frame.seat().map(Into::into) == Some(field.entities.owner(each));
            let glow = if is_mine && soldier.is_selected { 0.55 } else { 0.0 };
            let (at, colour) = (flat(place.0), Color::hex(COLOURS[team]).mix(Color::WHITE, glow));
            frame.block([at.x, 0.5, at.y], [0.55, 1.0, 0.55], colour);
            counts[team] += 1;
        }
        if let Some((start, end)) = self.drag.map(|(start, end)| (flat(start), flat(end))) {
            let outline = Figure::rect(start.midpoint(end), (end - start).abs());
            frame.decal(outline.stroke(self.height_m / 400.0).color(Color::WHITE));
        }
        let (middle, score) =
            (frame.size().x / 2.0, format!("Blue {}    Red {}", counts[0], counts[1]));
        for (line, y, size_pt) in [(&*score, 28.0, 24.0), (HELP, 56.0, 15.0)] {
            frame.text(Text::new(line, vec2(middle, y), size_pt).outline(Color::BLACK));
        }
    }
}

fn flat(point: Vec2) -> glam::Vec2 {
    point.to_f32().into()
}
