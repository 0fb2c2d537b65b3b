use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};
use glam::Vec2;

use crate::Color;

pub(crate) static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is valid")
});

/// Ems to one of the font's units.
pub(crate) fn em_per_unit() -> f32 {
    FONT.units_per_em().unwrap_or(1000.0).recip()
}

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
    /// Each glyph with its advance in ems.
    pub(crate) fn glyphs(&self, line: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let (scale, tracking) = (em_per_unit(), 2.0 * self.weight);
        let ids = line.chars().map(|character| FONT.glyph_id(character));
        ids.map(move |id| (id, FONT.h_advance_unscaled(id) * scale + tracking))
    }

    pub(crate) fn width(&self, line: &str) -> f32 {
        self.glyphs(line).map(|(_, advance)| advance).sum::<f32>() * self.size
    }
}

/// One line of Latin, Greek or Cyrillic text on the screen; white and centred unless told otherwise.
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
