use midlane_render::Color;

use crate::Sound;

/// How widgets look and sound. Start from the default, and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Behind a group of widgets.
    pub panel: Color,
    /// The rim of panels and controls.
    pub border: Color,
    /// The face of a button, a track or a text field.
    pub control: Color,
    /// What is chosen, switched on, or the thing to press.
    pub accent: Color,
    /// Labels.
    pub text: Color,
    /// Labels on the accent.
    pub text_on_accent: Color,
    /// Hints, and what cannot be pressed.
    pub muted: Color,
    /// The radius of corners.
    pub corner_pt: f32,
    /// The size of labels. One that does not fit is made smaller, and then cut.
    pub text_pt: f32,
    /// Played for every tap on a widget.
    pub click: Option<Sound>,
}

impl Default for Theme {
    /// Dark blue and gold.
    fn default() -> Self {
        Self {
            panel: Color::hex(0x141b28).alpha(0.94),
            border: Color::WHITE.alpha(0.16),
            control: Color::hex(0x2b3750),
            accent: Color::hex(0xf2c14e),
            text: Color::hex(0xf4f1e8),
            text_on_accent: Color::hex(0x10151f),
            muted: Color::hex(0x8792a8),
            corner_pt: 10.0,
            text_pt: 17.0,
            click: None,
        }
    }
}
