//! Gamepads: the browser's on a page, and natively those of gilrs, with the `gamepad` feature.

use midlane_render::glam::Vec2;

/// A stick reads zero within this share of its travel.
const DEAD_ZONE: f32 = 0.2;

/// A button of a gamepad, known by its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Pad {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
}

impl Pad {
    /// In the order of the web's standard gamepad, with their labels.
    pub(super) const ALL: [(Self, &str); 16] = [
        (Self::South, "A"),
        (Self::East, "B"),
        (Self::West, "X"),
        (Self::North, "Y"),
        (Self::LeftBumper, "LB"),
        (Self::RightBumper, "RB"),
        (Self::LeftTrigger, "LT"),
        (Self::RightTrigger, "RT"),
        (Self::Select, "Select"),
        (Self::Start, "Start"),
        (Self::LeftStick, "L3"),
        (Self::RightStick, "R3"),
        (Self::Up, "Up"),
        (Self::Down, "Down"),
        (Self::Left, "Left"),
        (Self::Right, "Right"),
    ];
}

/// All gamepads as one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PadState {
    /// Left and right, with y pointing down.
    pub(super) sticks: [Vec2; 2],
    pub(super) down: [bool; Pad::ALL.len()],
}

impl PadState {
    #[allow(dead_code, reason = "a native build without the feature has no gamepad to add")]
    pub(super) fn add(mut self, sticks: [Vec2; 2], is_down: impl Fn(usize) -> bool) -> Self {
        for (sum, stick) in self.sticks.iter_mut().zip(sticks) {
            let strength = (stick.length() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE);
            *sum = (*sum + stick.normalize_or_zero() * strength).clamp_length_max(1.0);
        }
        self.down.iter_mut().enumerate().for_each(|(button, down)| *down |= is_down(button));
        self
    }
}

pub(super) struct Gamepads {
    #[cfg(all(feature = "gamepad", not(target_arch = "wasm32")))]
    gilrs: Option<gilrs::Gilrs>,
}

impl Gamepads {
    pub(super) fn open() -> Self {
        Self {
            #[cfg(all(feature = "gamepad", not(target_arch = "wasm32")))]
            gilrs: gilrs::Gilrs::new().ok(),
        }
    }

    /// Gives the state after each event, so that a press shorter than a frame is not lost.
    #[cfg(all(feature = "gamepad", not(target_arch = "wasm32")))]
    pub(super) fn poll(&mut self, mut handle: impl FnMut(PadState)) {
        use gilrs::Axis::{LeftStickX, LeftStickY, RightStickX, RightStickY};
        use gilrs::Button::*;
        #[rustfmt::skip]
        const BUTTONS: [gilrs::Button; Pad::ALL.len()] = [
            South, East, West, North, LeftTrigger, RightTrigger, LeftTrigger2, RightTrigger2,
            Select, Start, LeftThumb, RightThumb, DPadUp, DPadDown, DPadLeft, DPadRight,
        ];
        let Some(gilrs) = &mut self.gilrs else { return };
        while gilrs.next_event().is_some() {
            handle(gilrs.gamepads().fold(PadState::default(), |state, (_, pad)| {
                let sticks = [(LeftStickX, LeftStickY), (RightStickX, RightStickY)];
                let sticks = sticks.map(|(x, y)| Vec2::new(pad.value(x), -pad.value(y)));
                state.add(sticks, |button| pad.is_pressed(BUTTONS[button]))
            }));
        }
    }

    /// Some browsers keep gamepads from a plain-HTTP page.
    #[cfg(target_arch = "wasm32")]
    pub(super) fn poll(&mut self, mut handle: impl FnMut(PadState)) {
        use wasm_bindgen::JsCast;
        use web_sys::{Gamepad, GamepadButton};
        let pads = web_sys::window().and_then(|window| window.navigator().get_gamepads().ok());
        let pads = pads.iter().flat_map(|pads| pads.iter()).filter(|pad| pad.is_object());
        handle(pads.map(Gamepad::unchecked_from_js).fold(PadState::default(), |state, pad| {
            let (axes, buttons) = (pad.axes(), pad.buttons());
            let axis = |index| axes.get(index).as_f64().unwrap_or_default() as f32;
            state.add([0, 2].map(|x| Vec2::new(axis(x), axis(x + 1))), |button| {
                let button = buttons.get(button as u32);
                button.is_object() && button.unchecked_ref::<GamepadButton>().pressed()
            })
        }));
    }

    #[cfg(not(any(feature = "gamepad", target_arch = "wasm32")))]
    pub(super) fn poll(&mut self, _: impl FnMut(PadState)) {}
}
