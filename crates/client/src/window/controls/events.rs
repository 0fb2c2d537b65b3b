//! What the platform reports, turned into the state of the controls.

use core::time::Duration;

use midlane_render::{Camera, glam};
use midlane_touch::{Action, Layout, Phase, Point, Screen, Surface, Touch, Trigger, Zone};
use winit::event::MouseButton;

use super::{Aim, Controls, Device, News, Press, Switch};
use crate::window::gamepad::PadState;
use crate::window::ui::Typing;
use crate::window::{Bindings, Key, Pad};

/// Beyond this many unread presses the oldest is dropped.
const MAX_PRESSES: usize = 8;
/// Of each kind of news, more than this between two frames is dropped.
const MAX_NEWS: usize = 256;
/// The mouse presses what is on the screen as this finger.
const MOUSE_FINGER: u64 = u64::MAX;

impl Controls {
    pub(in crate::window) fn new(bindings: Bindings, touch: bool) -> Self {
        Self {
            surface: Surface::new(Layout::new(), Screen::new([1.0; 2], 1.0)),
            bindings,
            camera: Camera::default(),
            enabled: false,
            device: if touch { Device::Fingers } else { Device::Desk },
            down: Vec::new(),
            cursor: None,
            clicked_at: Duration::ZERO,
            pad_sticks: Default::default(),
            presses: Default::default(),
            goal: None,
            entries: Vec::new(),
            is_typing: false,
            news: News::default(),
        }
    }

    pub(in crate::window) fn set_screen(&mut self, screen: Screen) {
        self.surface.set_screen(screen);
    }

    pub(in crate::window) fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
    }

    pub(in crate::window) fn set_bindings(&mut self, bindings: Bindings) {
        self.bindings = bindings;
        self.set_enabled(self.enabled);
    }

    /// Outside a match the stick and the buttons go, so that menus have the whole screen.
    pub(in crate::window) fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        if enabled {
            self.surface.set_layout(&self.bindings.layout);
        } else {
            self.surface.set_layout(&Layout::new());
            self.presses.clear();
            self.goal = None;
        }
    }

    /// Takes the zones of the frame's widgets, which have had their news.
    pub(in crate::window) fn end_frame(
        &mut self,
        zones: impl Iterator<Item = Zone>,
        entries: impl Iterator<Item = u64>,
        is_typing: bool,
    ) {
        self.surface.set_zones(zones);
        self.entries.clear();
        self.entries.extend(entries);
        (self.is_typing, self.news) = (is_typing, News::default());
    }

    pub(in crate::window) fn handle_touch(&mut self, touch: Touch) {
        (self.device, self.cursor) = (Device::Fingers, None);
        self.surface.handle_touch(touch);
    }

    #[cfg(target_arch = "wasm32")]
    pub(in crate::window) fn handle_live_touches(&mut self, fingers: &[u64], time: Duration) {
        self.surface.handle_live_touches(fingers, time);
    }

    /// Whether the next frame will give a text entry the focus.
    #[cfg(target_arch = "wasm32")]
    pub(in crate::window) fn has_tapped_entry(&mut self, now: Duration) -> bool {
        self.update(now);
        self.news
            .releases
            .last()
            .is_some_and(|hold| !hold.strayed && self.entries.contains(&hold.zone))
    }

    pub(in crate::window) fn handle_cursor(&mut self, at_px: Point, now: Duration) {
        self.cursor = Some(at_px * self.surface.screen().density().recip());
        if self.device == Device::Desk && self.surface.holds().next().is_some() {
            self.touch_with_mouse(Phase::Move, now);
        }
    }

    pub(in crate::window) fn handle_switch(
        &mut self,
        switch: Switch,
        pressed: bool,
        now: Duration,
    ) {
        self.device = if matches!(switch, Switch::Pad(_)) { Device::Gamepad } else { Device::Desk };
        if matches!(switch, Switch::Mouse(_)) && self.click(switch, pressed, now) {
            return;
        }
        if !pressed {
            self.down.retain(|down| down.0 != switch);
        } else if !self.is_switch_down(switch) {
            self.down.push((switch, now));
            if let Some(key) = switch.key().filter(|_| !self.writes(switch)) {
                note(&mut self.news.keys, key);
            }
            self.fire(switch);
        }
    }

    pub(in crate::window) fn handle_gamepad(&mut self, state: PadState, now: Duration) {
        self.pad_sticks = state.sticks;
        if state.sticks != [glam::Vec2::ZERO; 2] {
            self.device = Device::Gamepad;
        }
        for ((button, _), pressed) in Pad::ALL.into_iter().zip(state.down) {
            if pressed != self.is_switch_down(Switch::Pad(button)) {
                self.cursor = None;
                self.handle_switch(Switch::Pad(button), pressed, now);
            }
        }
        self.cursor.take_if(|_| state.sticks != [glam::Vec2::ZERO; 2]);
    }

    pub(in crate::window) fn handle_typing(&mut self, typing: Typing) {
        note(&mut self.news.typing, typing);
    }

    /// Whether a letter that is pressed now is a command, and no text.
    #[cfg(not(target_arch = "wasm32"))]
    pub(in crate::window) fn is_shortcut(&self) -> bool {
        use winit::keyboard::KeyCode::{
            AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight,
        };
        let is_down = |code| self.is_switch_down(Switch::Key(code));
        // Windows reports AltGr as a control key too.
        [ControlLeft, ControlRight, SuperLeft, SuperRight].into_iter().any(is_down)
            && !is_down(AltRight)
    }

    /// A gamepad is polled, and so goes on being heard.
    pub(in crate::window) fn handle_focus_lost(&mut self, now: Duration) {
        self.surface.handle_focus_lost(now);
        self.down.retain(|down| matches!(down.0, Switch::Pad(_)));
        self.goal = None;
    }

    /// Collects what the fingers have done, and repeats what is held.
    pub(in crate::window) fn update(&mut self, now: Duration) {
        let mut pointed = None;
        while let Some(action) = self.surface.poll_action(now) {
            match action {
                Action::Cast { button, drag } => self.queue(button, self.dragged(drag)),
                Action::Tap(at) => (pointed, self.news.tapped_ground) = (Some(at), true),
                Action::Release(hold) => note(&mut self.news.releases, hold),
                _ => {}
            }
        }
        let by_finger =
            self.surface.held_point().or(pointed).filter(|_| self.surface.stick().is_none());
        self.go_to(
            by_finger.or(self
                .cursor
                .filter(|_| self.is_down(Key::RightClick) && !self.is_bound(Key::RightClick))),
        );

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

    fn go_to(&mut self, at: Option<Point>) {
        self.goal = at.filter(|_| self.enabled).map(|at| self.ground_at(at)).or(self.goal);
    }

    /// Returns whether a widget or a button of the layout took the press.
    fn click(&mut self, switch: Switch, pressed: bool, now: Duration) -> bool {
        let Some(cursor) = self.cursor else { return false };
        let on_widget = self.surface.zone_at(cursor).is_some();
        if switch != Switch::Mouse(MouseButton::Left) {
            let walks = switch.key() == Some(Key::RightClick) && !self.is_bound(Key::RightClick);
            self.go_to(Some(cursor).filter(|_| pressed && walks && !on_widget));
            return pressed && on_widget;
        }
        let is_taken = on_widget || self.surface.button_at(cursor).is_some();
        if is_taken || !pressed {
            self.touch_with_mouse(if pressed { Phase::Down } else { Phase::Up }, now);
        }
        self.news.tapped_ground |= pressed && !is_taken;
        pressed && is_taken
    }

    /// A page's clock is coarse, and two events of one instant would look like a doubled one.
    fn touch_with_mouse(&mut self, phase: Phase, now: Duration) {
        let at_px = self.cursor.unwrap_or_default() * self.surface.screen().density();
        self.clicked_at = now.max(self.clicked_at + Duration::from_nanos(1));
        self.surface.handle_touch(Touch::new(MOUSE_FINGER, phase, at_px, self.clicked_at));
    }

    /// A key has the mouse or a stick to aim with, so even an aimed button fires as it goes down.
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
}

fn note<T>(news: &mut Vec<T>, item: T) {
    if news.len() < MAX_NEWS {
        news.push(item);
    }
}
