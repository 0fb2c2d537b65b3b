//! The controls as a game reads them. `events.rs` is how they come to be so.

mod events;
#[cfg(test)]
mod tests;

use core::time::Duration;
use std::collections::VecDeque;

use midlane_math::{Fx, Vec2, fx};
use midlane_render::{Camera, glam};
use midlane_touch::{Hold, Point, Surface};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::ui::Typing;
use super::{Bindings, Key, Pad};

/// Whoever is this close to their goal has reached it.
const ARRIVAL_M: Fx = fx!(0.3);
const WALKING_KEYS: [([KeyCode; 2], glam::Vec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], glam::Vec2::NEG_Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], glam::Vec2::NEG_X),
    ([KeyCode::KeyS, KeyCode::ArrowDown], glam::Vec2::Y),
    ([KeyCode::KeyD, KeyCode::ArrowRight], glam::Vec2::X),
];

/// Where the player wants something to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// They left it to the game.
    Auto,
    /// A finger or a gamepad's stick pulled this way along the ground; a length of one is full range.
    Drag(Vec2),
    /// The mouse was over this point of the ground.
    Point(Vec2),
}

impl Aim {
    /// The unit direction for a caster who stands at `from`, unless it is left to the game.
    pub fn direction(self, from: Vec2) -> Option<Vec2> {
        let offset = match self {
            Self::Auto => Vec2::ZERO,
            Self::Drag(drag) => drag,
            Self::Point(point) => point - from,
        };
        (offset != Vec2::ZERO).then(|| offset.normalize())
    }
}

/// A button that fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Press {
    /// Its number in the layout.
    pub button: usize,
    /// Where it was aimed.
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(Pad),
}

impl Switch {
    fn key(self) -> Option<Key> {
        match self {
            Self::Key(code) => Key::from_code(code),
            Self::Mouse(button) => Key::from_mouse(button),
            Self::Pad(button) => Some(Key::Pad(button)),
        }
    }
}

/// What the player used last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Device {
    Fingers,
    Desk,
    Gamepad,
}

/// What has happened since the frame before, for widgets.
#[derive(Debug, Default)]
pub(super) struct News {
    pub(super) releases: Vec<Hold>,
    pub(super) keys: Vec<Key>,
    pub(super) typing: Vec<Typing>,
    pub(super) wheel_pt: f32,
    pub(super) tapped_ground: bool,
}

/// Fingers, keyboard, mouse and gamepad as one stick and a few buttons, in the ground's coordinates.
#[derive(Debug)]
pub struct Controls {
    bindings: Bindings,
    surface: Surface,
    camera: Camera,
    enabled: bool,
    device: Device,
    /// Each with when it last fired.
    down: Vec<(Switch, Duration)>,
    /// In points. None until a mouse moves, and again once a finger lands.
    cursor: Option<Point>,
    /// The stamp of the last touch that the mouse made.
    clicked_at: Duration,
    pad_sticks: [glam::Vec2; 2],
    presses: VecDeque<Press>,
    goal: Option<Vec2>,
    /// The zones that are text entries.
    entries: Vec<u64>,
    /// While an entry has the focus, keys write and do nothing else.
    is_typing: bool,
    pub(super) news: News,
}

impl Controls {
    /// The stick's push along the ground, at most one long.
    pub fn stick(&self) -> Vec2 {
        let is_down = |&code: &KeyCode| {
            let switch = Switch::Key(code);
            !self.is_typing && self.is_switch_down(switch) && self.button_for(switch).is_none()
        };
        let keys = WALKING_KEYS.iter().filter(|(codes, _)| codes.iter().any(is_down));
        let keys: glam::Vec2 = keys.map(|(_, direction)| direction).sum();
        let thumb = self.surface.stick().map_or(Point::ZERO, |stick| stick.value);
        self.along_ground((keys + flat(thumb) + self.pad_sticks[0]).clamp_length_max(1.0))
    }

    /// The [stick](Self::stick) or, while that rests, the unit direction from `from` straight to the
    /// [goal](Self::goal). Arriving, or pushing the stick, gives the goal up.
    pub fn walk(&mut self, from: Vec2) -> Vec2 {
        let stick = self.stick();
        self.goal.take_if(|goal| stick != Vec2::ZERO || goal.within(from, ARRIVAL_M));
        self.goal.map_or(stick, |goal| (goal - from).normalize())
    }

    /// The ground that was last tapped or is held, with a layout that has no stick; or that a right
    /// click was on, unless that is bound to a button.
    pub fn goal(&self) -> Option<Vec2> {
        self.goal
    }

    /// Gives the goal up, as when the hero dies.
    pub fn clear_goal(&mut self) {
        self.goal = None;
    }

    /// The oldest press not yet read. Presses wait here, so one between two ticks is not lost.
    pub fn poll_press(&mut self) -> Option<Press> {
        self.presses.pop_front()
    }

    /// Where a button is aimed, while a finger or a key holds it.
    pub fn held(&self, button: usize) -> Option<Aim> {
        let by_finger = self.surface.buttons().nth(button).filter(|state| state.held);
        let by_key = self.down.iter().any(|down| self.button_for(down.0) == Some(button));
        by_finger.map(|state| self.dragged(state.drag)).or_else(|| by_key.then(|| self.pointer()))
    }

    /// Whether `key` is down.
    pub fn is_down(&self, key: Key) -> bool {
        self.down.iter().any(|down| down.0.key() == Some(key))
    }

    /// Where the mouse or the gamepad's right stick points; [`Aim::Auto`] if neither does.
    pub fn pointer(&self) -> Aim {
        match self.pad_sticks[1] {
            glam::Vec2::ZERO => self.cursor.map_or(Aim::Auto, |at| Aim::Point(self.ground_at(at))),
            push => Aim::Drag(self.along_ground(push)),
        }
    }

    /// Whether the player uses fingers, going by the last thing that they did.
    pub fn is_touch(&self) -> bool {
        self.device == Device::Fingers
    }

    /// Whether they use a gamepad, likewise.
    pub fn is_gamepad(&self) -> bool {
        self.device == Device::Gamepad
    }

    /// The first key that is bound to a button, of the keyboard or of the gamepad, whichever is in
    /// use: for its label.
    pub fn key_for(&self, button: usize) -> Option<Key> {
        let keys = self.bindings.keys.iter().filter(|bound| bound.1 == button);
        keys.map(|bound| bound.0).find(|key| matches!(key, Key::Pad(_)) == self.is_gamepad())
    }

    /// The touch surface: for drawing the stick and the buttons, and for the safe area.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    pub(super) fn is_bound(&self, key: Key) -> bool {
        self.enabled && self.bindings.button_for(key).is_some()
    }

    /// The zone under the mouse.
    pub(super) fn hovered(&self) -> Option<u64> {
        self.surface.zone_at(self.cursor?)
    }

    fn is_switch_down(&self, switch: Switch) -> bool {
        self.down.iter().any(|down| down.0 == switch)
    }

    fn button_for(&self, switch: Switch) -> Option<usize> {
        self.bindings.button_for(switch.key()?).filter(|_| self.enabled && !self.writes(switch))
    }

    fn writes(&self, switch: Switch) -> bool {
        self.is_typing && matches!(switch, Switch::Key(_))
    }

    fn dragged(&self, drag: Option<Point>) -> Aim {
        drag.map_or(Aim::Auto, |drag| Aim::Drag(self.along_ground(flat(drag))))
    }

    fn along_ground(&self, push: glam::Vec2) -> Vec2 {
        Vec2::from_f32(self.camera.along_ground(push).into())
    }

    fn ground_at(&self, at: Point) -> Vec2 {
        Vec2::from_f32(self.camera.ground_at(flat(at)).into())
    }
}

pub(super) fn flat(point: Point) -> glam::Vec2 {
    glam::vec2(point.x, point.y)
}
