//! The shape of a piece of text: from the built-in font, or else from the platform's.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use epaint_default_fonts::UBUNTU_LIGHT;
use glam::{Vec2, vec2};

use super::fallback;

/// With this many of the platform's outlines kept, they are all forgotten.
const MAX_KEPT: usize = 4096;

/// The built-in font's file, which the inspector shares. No promise of stability covers it.
///
/// It is a static because each crate that names the constant gets a copy, for a page to download.
#[doc(hidden)]
pub static FONT_FILE: [u8; UBUNTU_LIGHT.len()] = *UBUNTU_LIGHT.first_chunk().unwrap();
static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(&FONT_FILE).expect("the built-in font is valid"));
static KEPT: LazyLock<Mutex<HashMap<Box<str>, Arc<Outline>>>> = LazyLock::new(Mutex::default);

/// Straight edges in ems, from a pen on the baseline, with y pointing down.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub(super) edges: Vec<[Vec2; 2]>,
    pub(super) advance: f32,
}

/// How far a piece moves the pen, in ems.
pub(super) fn advance(piece: &str) -> f32 {
    match built_in(piece) {
        Some(glyph) => FONT.h_advance_unscaled(glyph) * em_per_unit(&FONT),
        None => outline(piece).advance,
    }
}

/// What no font has is the built-in font's empty box.
pub(super) fn outline(piece: &str) -> Arc<Outline> {
    if let Some(glyph) = built_in(piece) {
        return Arc::new(Outline::built_in(glyph));
    }
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !kept.contains_key(piece) {
        if kept.len() == MAX_KEPT {
            kept.clear();
        }
        let outline = fallback::outline(piece).unwrap_or_else(|| Outline::built_in(GlyphId(0)));
        kept.insert(piece.into(), Arc::new(outline));
    }
    Arc::clone(&kept[piece])
}

/// Whether the built-in font has it, which is lighter than any platform's.
pub(super) fn is_built_in(piece: &str) -> bool {
    built_in(piece).is_some()
}

fn built_in(piece: &str) -> Option<GlyphId> {
    let character = piece.parse::<char>().ok()?;
    let glyph = FONT.glyph_id(if character.is_control() { ' ' } else { character });
    (glyph != GlyphId(0)).then_some(glyph)
}

pub(super) fn em_per_unit(font: &FontRef<'_>) -> f32 {
    font.units_per_em().unwrap_or(1000.0).recip()
}

impl Outline {
    fn built_in(glyph: GlyphId) -> Self {
        let advance = FONT.h_advance_unscaled(glyph) * em_per_unit(&FONT);
        let mut outline = Self { edges: Vec::new(), advance };
        outline.add_glyph(&FONT, glyph, Vec2::ZERO);
        outline
    }

    pub(super) fn add_glyph(&mut self, font: &FontRef<'_>, glyph: GlyphId, pen: Vec2) {
        const STEPS: u8 = 4;
        let scale = em_per_unit(font);
        let em = |point: ab_glyph::Point| pen + vec2(point.x, -point.y) * scale;
        for curve in font.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
            let [a, b, c, d] = match curve {
                OutlineCurve::Line(a, b) => {
                    self.edges.push([em(a), em(b)]);
                    continue;
                }
                OutlineCurve::Quad(a, b, c) => {
                    [em(a), em(a).lerp(em(b), 2.0 / 3.0), em(c).lerp(em(b), 2.0 / 3.0), em(c)]
                }
                OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d].map(em),
            };
            let at = |step: u8| {
                let t = f32::from(step) / f32::from(STEPS);
                let middle = b.lerp(c, t);
                a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
            };
            self.edges.extend((0..STEPS).map(|step| [at(step), at(step + 1)]));
        }
    }
}
