use core::fmt;

use midlane_touch::{Button, Corner, Layout, Stick};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::Pad;

/// A key, or a button of a mouse or a gamepad. Keys are known by their place on a US keyboard,
/// whatever the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// A capital letter or a digit.
    Char(char),
    /// The space bar.
    Space,
    /// Either shift key.
    Shift,
    /// The enter key.
    Enter,
    /// The tab key.
    Tab,
    /// The escape key, or a phone's back button.
    Escape,
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// F1 to F12.
    Function(u8),
    /// A button of any gamepad.
    Pad(Pad),
    /// The left mouse button.
    Click,
    /// The right mouse button.
    RightClick,
}

impl Key {
    pub(super) fn from_code(code: KeyCode) -> Option<Self> {
        use KeyCode::*;
        const CODES: [KeyCode; 36] = [
            KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN,
            KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, Digit0, Digit1,
            Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
        ];
        const FUNCTIONS: [KeyCode; 12] = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];
        match code {
            Space => Some(Self::Space),
            ShiftLeft | ShiftRight => Some(Self::Shift),
            Enter | NumpadEnter => Some(Self::Enter),
            Tab => Some(Self::Tab),
            Escape | BrowserBack => Some(Self::Escape),
            ArrowUp => Some(Self::Up),
            ArrowDown => Some(Self::Down),
            ArrowLeft => Some(Self::Left),
            ArrowRight => Some(Self::Right),
            _ => {
                let named = CODES.into_iter().zip(('A'..='Z').chain('0'..='9').map(Self::Char));
                let mut all = named.chain(FUNCTIONS.into_iter().zip((1..).map(Self::Function)));
                all.find_map(|(known, key)| (known == code).then_some(key))
            }
        }
    }

    pub(super) fn from_mouse(button: MouseButton) -> Option<Self> {
        match button {
            MouseButton::Left => Some(Self::Click),
            MouseButton::Right => Some(Self::RightClick),
            _ => None,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(name) => name.fmt(f),
            Self::Space => f.pad("Space"),
            Self::Shift => f.pad("Shift"),
            Self::Enter => f.pad("Enter"),
            Self::Tab => f.pad("Tab"),
            Self::Escape => f.pad("Esc"),
            Self::Up => f.pad("Up"),
            Self::Down => f.pad("Down"),
            Self::Left => f.pad("Left"),
            Self::Right => f.pad("Right"),
            Self::Function(number) => f.pad(&format!("F{number}")),
            Self::Pad(button) => f.pad(Pad::ALL[*button as usize].1),
            Self::Click => f.pad("Click"),
            Self::RightClick => f.pad("Right click"),
        }
    }
}

/// A touch layout, and the keys that stand for its buttons. WASD, the arrows and a gamepad's left
/// stick are the stick; the mouse and the right stick aim.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings {
    pub(super) layout: Layout,
    pub(super) keys: Vec<(Key, usize)>,
}

impl Default for Bindings {
    /// A floating stick and one aimed button, which is also the space bar, the left click and a
    /// gamepad's lowest button.
    fn default() -> Self {
        let button = Button::round(Corner::BottomRight, [90.0, 90.0], 46.0).aimed();
        Self::new(Layout::new().stick(Stick::default()).button(button))
            .key(Key::Space, 0)
            .key(Key::Click, 0)
            .key(Key::Pad(Pad::South), 0)
    }
}

impl Bindings {
    /// `layout`, with no keys yet.
    pub fn new(layout: Layout) -> Self {
        Self { layout, keys: Vec::new() }
    }

    /// Lets `key` press the layout's button of that number. One of the stick's keys then no longer
    /// pushes the stick.
    #[must_use]
    pub fn key(mut self, key: Key, button: usize) -> Self {
        self.keys.push((key, button));
        self
    }

    pub(super) fn button_for(&self, key: Key) -> Option<usize> {
        self.keys.iter().find_map(|&(bound, button)| (bound == key).then_some(button))
    }
}
