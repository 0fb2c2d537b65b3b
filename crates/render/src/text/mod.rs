//! Text, in any script that the built-in font or the platform's fonts have.

mod atlas;
mod clusters;
#[cfg_attr(not(target_arch = "wasm32"), path = "system.rs")]
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
mod fallback;
mod outline;

pub(crate) use atlas::{ATLAS_TEXELS, Atlas};
use glam::Vec2;
pub use outline::FONT_FILE;

use crate::Color;

/// Which part of a line of text is at its position. Its capitals are always centred in height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TextStyle {
    pub(crate) at: Vec2,
    pub(crate) size: f32,
    pub(crate) align: Align,
    /// How much the strokes are thickened on each side, in ems.
    pub(crate) weight: f32,
    pub(crate) color: Color,
    pub(crate) outline: Color,
}

impl TextStyle {
    /// The ems between two pieces.
    fn tracking(&self) -> f32 {
        2.0 * self.weight
    }

    fn width(&self, line: &str) -> f32 {
        let advances = clusters::clusters(line).map(outline::advance);
        advances.map(|advance| advance + self.tracking()).sum::<f32>() * self.size
    }
}

/// One line of text on the screen; white and centred unless told otherwise.
///
/// Latin, Greek and Cyrillic are built in. Other scripts come from the system's fonts, or from the
/// browser's.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub(crate) line: &'a str,
    pub(crate) style: TextStyle,
}

impl<'a> Text<'a> {
    /// `line` at a point of the screen, with an em of `size_pt`.
    pub fn new(line: &'a str, at: Vec2, size_pt: f32) -> Self {
        let (color, outline) = (Color::WHITE, Color::CLEAR);
        let style =
            TextStyle { at, size: size_pt, align: Align::Centre, weight: 0.014, color, outline };
        Self { line, style }
    }

    /// Sets which part of it is at its position.
    #[must_use]
    pub fn align(mut self, align: Align) -> Self {
        self.style.align = align;
        self
    }

    /// Thickens it.
    #[must_use]
    pub fn bold(mut self) -> Self {
        self.style.weight = 0.036;
        self
    }

    /// Paints it.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.style.color = color;
        self
    }

    /// Rims it, so that it reads on any background.
    #[must_use]
    pub fn outline(mut self, color: Color) -> Self {
        self.style.outline = color;
        self
    }

    /// Its width in points.
    pub fn width(&self) -> f32 {
        self.style.width(self.line)
    }
}
