use core::time::Duration;
use std::collections::VecDeque;

use midlane_math::Vec2;
use midlane_render::{Camera, glam};
use midlane_touch::{Action, Layout, Phase, Point, Screen, Surface, Touch, Trigger};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::{Bindings, Key};

/// Beyond this many unread presses the oldest is dropped.
const MAX_PRESSES: usize = 8;
/// The mouse presses the buttons on the screen as this finger.
const MOUSE_FINGER: u64 = u64::MAX;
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
    /// A finger dragged this way along the ground; a length of one is full range.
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
}

impl Switch {
    fn key(self) -> Option<Key> {
        match self {
            Self::Key(code) => Key::from_code(code),
            Self::Mouse(button) => Key::from_mouse(button),
        }
    }
}

/// Fingers, keyboard and mouse as one stick and a few buttons, in the ground's coordinates.
#[derive(Debug)]
pub struct Controls {
    bindings: Bindings,
    surface: Surface,
    camera: Camera,
    enabled: bool,
    /// Each with when it last fired.
    down: Vec<(Switch, Duration)>,
    /// In points. None until a mouse moves, and again once a finger lands.
    cursor: Option<Point>,
    touch: bool,
    presses: VecDeque<Press>,
    /// The last tap or click, and the last key, since the frame before.
    pub(super) tap: Option<Point>,
    pub(super) typed: Option<Key>,
}

impl Controls {
    /// The stick's push along the ground, at most one long.
    pub fn stick(&self) -> Vec2 {
        let is_down = |code: &KeyCode| self.down.iter().any(|down| down.0 == Switch::Key(*code));
        let keys = WALKING_KEYS.iter().filter(|(codes, _)| codes.iter().any(is_down));
        let keys: glam::Vec2 = keys.map(|(_, direction)| direction).sum();
        let thumb = self.surface.stick().map_or(Point::ZERO, |stick| stick.value);
        self.along_ground((keys + flat(thumb)).clamp_length_max(1.0))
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

    /// Where the mouse points; [`Aim::Auto`] if none is in use.
    pub fn pointer(&self) -> Aim {
        let ground = |cursor| Vec2::from_f32(self.camera.ground_at(flat(cursor)).into());
        self.cursor.map_or(Aim::Auto, |cursor| Aim::Point(ground(cursor)))
    }

    /// Whether the player uses fingers, going by the last thing that they did.
    pub fn is_touch(&self) -> bool {
        self.touch
    }

    /// The first key that is bound to a button: for its label.
    pub fn key_for(&self, button: usize) -> Option<Key> {
        self.bindings.keys.iter().find_map(|&(key, bound)| (bound == button).then_some(key))
    }

    /// The touch surface: for drawing the stick and the buttons, and for the safe area.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    pub(super) fn new(bindings: Bindings, touch: bool) -> Self {
        Self {
            surface: Surface::new(Layout::new(), Screen::new([1.0; 2], 1.0)),
            bindings,
            camera: Camera::default(),
            enabled: false,
            down: Vec::new(),
            cursor: None,
            touch,
            presses: VecDeque::new(),
            tap: None,
            typed: None,
        }
    }

    pub(super) fn cursor(&self) -> Option<glam::Vec2> {
        self.cursor.map(flat)
    }

    pub(super) fn set_screen(&mut self, screen: Screen) {
        self.surface.set_screen(screen);
    }

    pub(super) fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
    }

    /// Outside a match the stick and the buttons go, so that menus have the whole screen.
    pub(super) fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        if enabled {
            self.surface.set_layout(&self.bindings.layout);
        } else {
            self.surface.set_layout(&Layout::new());
            self.presses.clear();
        }
    }

    pub(super) fn handle_touch(&mut self, touch: Touch) {
        (self.touch, self.cursor) = (true, None);
        self.surface.handle_touch(touch);
    }

    #[cfg(target_arch = "wasm32")]
    pub(super) fn handle_live_touches(&mut self, fingers: &[u64], time: Duration) {
        self.surface.handle_live_touches(fingers, time);
    }

    pub(super) fn handle_cursor(&mut self, at_px: Point) {
        self.cursor = Some(at_px * self.surface.screen().density().recip());
    }

    pub(super) fn handle_switch(&mut self, switch: Switch, pressed: bool, now: Duration) {
        let was_down = self.down.iter().any(|down| down.0 == switch);
        self.touch = false;
        if switch == Switch::Mouse(MouseButton::Left) && self.click(pressed, now) && pressed {
            return;
        }
        if !pressed {
            self.down.retain(|down| down.0 != switch);
        } else if !was_down {
            self.down.push((switch, now));
            self.typed = switch.key();
            self.fire(switch);
        }
    }

    pub(super) fn handle_focus_lost(&mut self, now: Duration) {
        self.surface.handle_focus_lost(now);
        self.down.clear();
    }

    /// Collects what the fingers have done, and repeats what is held.
    pub(super) fn update(&mut self, now: Duration) {
        while let Some(action) = self.surface.poll_action(now) {
            match action {
                Action::Cast { button, drag } => self.queue(button, self.dragged(drag)),
                Action::Tap(at) => self.tap = Some(at),
                _ => {}
            }
        }
        for index in 0..self.down.len() {
            let (switch, fired) = self.down[index];
            let button =
                self.button_for(switch).and_then(|button| self.surface.buttons().nth(button));
            if let Some(Trigger::Repeat(interval)) = button.map(|button| button.trigger)
                && now.saturating_sub(fired) >= interval
            {
                self.down[index].1 = now;
                self.fire(switch);
            }
        }
    }

    /// Returns whether the click was on a button of the layout.
    fn click(&mut self, pressed: bool, now: Duration) -> bool {
        let Some(cursor) = self.cursor else { return false };
        let on_button = self.surface.button_at(cursor).is_some();
        if on_button || !pressed {
            let phase = if pressed { Phase::Down } else { Phase::Up };
            let at_px = cursor * self.surface.screen().density();
            self.surface.handle_touch(Touch::new(MOUSE_FINGER, phase, at_px, now));
        } else {
            self.tap = Some(cursor);
        }
        on_button
    }

    /// A key has the mouse to aim with, so even an aimed button fires as it goes down.
    fn fire(&mut self, switch: Switch) {
        if let Some(button) = self.button_for(switch) {
            self.queue(button, self.pointer());
        }
    }

    fn queue(&mut self, button: usize, aim: Aim) {
        if self.presses.len() == MAX_PRESSES {
            self.presses.pop_front();
        }
        self.presses.push_back(Press { button, aim });
    }

    fn button_for(&self, switch: Switch) -> Option<usize> {
        self.bindings.button_for(switch.key()?).filter(|_| self.enabled)
    }

    fn dragged(&self, drag: Option<Point>) -> Aim {
        drag.map_or(Aim::Auto, |drag| Aim::Drag(self.along_ground(flat(drag))))
    }

    fn along_ground(&self, push: glam::Vec2) -> Vec2 {
        Vec2::from_f32(self.camera.along_ground(push).into())
    }
}

pub(super) fn flat(point: Point) -> glam::Vec2 {
    glam::vec2(point.x, point.y)
}

#[cfg(test)]
mod tests {
    use midlane_render::Scene;

    use super::*;

    const NOW: Duration = Duration::from_secs(1);
    const LATER: Duration = Duration::from_secs(2);
    const CLICK: Switch = Switch::Mouse(MouseButton::Left);

    fn in_a_match() -> Controls {
        let mut controls = Controls::new(Bindings::default(), false);
        controls.set_screen(Screen::new([800.0, 400.0], 1.0));
        controls.set_camera(Scene::new([800, 400], 1.0).camera());
        controls.set_enabled(true);
        controls
    }

    #[test]
    fn a_thumb_and_a_key_give_the_same_stick() {
        let (mut thumb, mut key) = (in_a_match(), in_a_match());
        thumb.handle_touch(Touch::new(0, Phase::Down, [100.0, 300.0], NOW));
        thumb.handle_touch(Touch::new(0, Phase::Move, [100.0, 172.0], LATER));
        key.handle_switch(Switch::Key(KeyCode::KeyW), true, NOW);
        assert_eq!([thumb.stick(), key.stick()], [Vec2::from_ints(0, -1); 2]);
    }

    #[test]
    fn a_click_between_two_ticks_fires_once_towards_the_cursor() {
        let mut controls = in_a_match();
        controls.handle_cursor(Point::new(600.0, 200.0));
        controls.handle_switch(CLICK, true, NOW);
        controls.handle_switch(CLICK, false, NOW);
        controls.update(LATER);

        let aim = controls.poll_press().unwrap().aim;
        assert_eq!(aim.direction(Vec2::ZERO), Some(Vec2::from_ints(1, 0)));
        assert_eq!(controls.poll_press(), None);
    }

    #[test]
    fn a_click_on_a_button_presses_that_button_only() {
        let mut controls = in_a_match();
        controls.handle_cursor(Point::new(710.0, 310.0));
        controls.handle_switch(CLICK, true, NOW);
        controls.handle_switch(CLICK, false, LATER);
        controls.update(LATER);
        assert_eq!(controls.presses, [Press { button: 0, aim: Aim::Auto }]);
    }

    #[test]
    fn keys_let_go_when_the_window_loses_focus() {
        let mut controls = in_a_match();
        controls.handle_switch(Switch::Key(KeyCode::KeyD), true, NOW);
        controls.handle_switch(Switch::Key(KeyCode::Space), true, NOW);
        controls.handle_focus_lost(LATER);
        assert_eq!((controls.stick(), controls.held(0)), (Vec2::ZERO, None));
    }

    #[test]
    fn the_click_on_play_again_casts_nothing_in_the_next_match() {
        let mut controls = in_a_match();
        controls.set_enabled(false);
        controls.handle_cursor(Point::new(400.0, 250.0));
        controls.handle_switch(CLICK, true, NOW);
        controls.set_enabled(true);
        assert_eq!((controls.tap, controls.poll_press()), (Some(Point::new(400.0, 250.0)), None));
    }
}
