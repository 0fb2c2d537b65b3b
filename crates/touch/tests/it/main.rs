//! Fingers on a phone-sized surface.

#![allow(clippy::disallowed_types, reason = "screen positions are floats")]

mod gestures;
mod layouts;
mod limits;
mod ten_fingers;
mod zones;

use core::time::Duration;

use midlane_touch::{Action, Layout, Phase, Point, Screen, Surface, Touch};

const PHONE: [f32; 2] = [844.0, 390.0];

/// A surface with a clock that moves on a millisecond with each event.
struct Phone {
    surface: Surface,
    now: Duration,
}

impl Phone {
    fn new() -> Self {
        Self::with(Layout::moba(), Screen::new(PHONE, 1.0))
    }

    fn with(layout: Layout, screen: Screen) -> Self {
        Self { surface: Surface::new(layout, screen), now: Duration::ZERO }
    }

    fn touch(&mut self, finger: u64, phase: Phase, at: impl Into<Point>) -> Touch {
        self.now += Duration::from_millis(1);
        let touch = Touch::new(finger, phase, at, self.now);
        self.surface.handle_touch(touch);
        touch
    }

    fn drag(&mut self, finger: u64, from: Point, by: [f32; 2]) {
        self.touch(finger, Phase::Down, from);
        self.touch(finger, Phase::Move, from + by.into());
    }

    fn tap(&mut self, finger: u64, at: Point) {
        self.touch(finger, Phase::Down, at);
        self.touch(finger, Phase::Up, at);
    }

    fn button(&self, index: usize) -> Point {
        self.surface.buttons().nth(index).unwrap().centre
    }

    fn held_buttons(&self) -> Vec<usize> {
        let buttons = self.surface.buttons().enumerate();
        buttons.filter_map(|(index, button)| button.held.then_some(index)).collect()
    }

    fn stick(&self) -> Point {
        self.surface.stick().unwrap().value
    }

    fn actions(&mut self) -> Vec<Action> {
        core::iter::from_fn(|| self.surface.poll_action(self.now)).collect()
    }
}

fn tapped(button: usize) -> Action {
    Action::Cast { button, drag: None }
}
