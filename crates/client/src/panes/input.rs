//! A window's events, as egui's.

use egui::{
    Context, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2,
    TouchPhase, Vec2,
};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::Key as Logical;

/// The most events that wait for a frame, such as while the window is hidden.
const MOST_EVENTS: usize = 1024;

pub(crate) struct Input {
    context: Context,
    events: Vec<Event>,
    modifiers: Modifiers,
    pointer: Pos2,
    size_px: Vec2,
    density: f32,
}

impl Input {
    pub(super) fn new(context: Context) -> Self {
        let (events, modifiers, pointer) = (Vec::new(), Modifiers::NONE, Pos2::ZERO);
        Self { context, events, modifiers, pointer, size_px: Vec2::splat(1.0), density: 1.0 }
    }

    pub(crate) fn set_screen(&mut self, size_px: [f32; 2], density: f32) {
        (self.size_px, self.density) = (Vec2::from(size_px).max(Vec2::splat(1.0)), density);
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.point([position.x as f32, position.y as f32])
            }
            WindowEvent::CursorLeft { .. } => self.push(Event::PointerGone),
            WindowEvent::Focused(is_focused) => self.push(Event::WindowFocused(*is_focused)),
            WindowEvent::ModifiersChanged(held) => {
                let held = held.state();
                let mac_cmd = cfg!(target_os = "macos") && held.super_key();
                let (alt, ctrl, shift) = (held.alt_key(), held.control_key(), held.shift_key());
                self.modifiers = Modifiers { alt, ctrl, shift, mac_cmd, command: ctrl || mac_cmd };
                self.push(Event::ModifiersChanged(self.modifiers));
            }
            WindowEvent::MouseInput { button, state, .. } => {
                let button = match button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    _ => PointerButton::Middle,
                };
                self.press(button, state.is_pressed());
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let (unit, delta) = match *delta {
                    MouseScrollDelta::LineDelta(x, y) => (MouseWheelUnit::Line, Vec2::new(x, y)),
                    MouseScrollDelta::PixelDelta(by) => {
                        (MouseWheelUnit::Point, Vec2::new(by.x as f32, by.y as f32) / self.density)
                    }
                };
                let (phase, source, modifiers) =
                    (TouchPhase::Move, MouseWheelSource::Unknown, self.modifiers);
                self.push(Event::MouseWheel { unit, delta, phase, source, modifiers });
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.key(event);
            }
            _ => {}
        }
    }

    /// Moves the pointer.
    pub(crate) fn point(&mut self, at_px: [f32; 2]) {
        self.pointer = Pos2::from(at_px) / (self.density * self.context.zoom_factor());
        self.push(Event::PointerMoved(self.pointer));
    }

    pub(crate) fn press(&mut self, button: PointerButton, pressed: bool) {
        let (pos, modifiers) = (self.pointer, self.modifiers);
        self.push(Event::PointerButton { pos, button, pressed, modifiers });
    }

    /// The screen's size in points, and its pixels to a point.
    pub(super) fn screen(&self) -> (Vec2, f32) {
        (self.size_px / self.density, self.density)
    }

    pub(super) fn take(&mut self) -> Vec<Event> {
        core::mem::take(&mut self.events)
    }

    fn key(&mut self, event: &KeyEvent) {
        let (pressed, modifiers) = (event.state.is_pressed(), self.modifiers);
        let key = match &event.logical_key {
            Logical::Character(letter) => Key::from_name(letter),
            // Both libraries name keys as the web does.
            Logical::Named(named) => Key::from_name(&format!("{named:?}")),
            _ => None,
        };
        if let Some(key) = key {
            self.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
        // AltGr, which types letters, counts as Ctrl and Alt on Windows.
        let is_typing = pressed && (!modifiers.command || modifiers.alt);
        if let Some(text) =
            event.text.as_ref().filter(|text| is_typing && !text.contains(char::is_control))
        {
            self.push(Event::Text(text.to_string()));
        }
    }

    fn push(&mut self, event: Event) {
        if self.events.len() == MOST_EVENTS {
            self.events.remove(0);
        }
        self.events.push(event);
    }
}
