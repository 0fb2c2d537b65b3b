//! Outlines from the fonts that are installed. They are listed when the first is needed.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, GlyphId};
use fontdb::{Database, ID, Style};
use glam::vec2;

use super::outline::{Outline, em_per_unit};

/// No more fonts than this are held in memory.
const MAX_LOADED: usize = 8;

static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(|| Mutex::new(Fonts::list()));

#[derive(Clone)]
struct Face {
    bytes: Arc<Vec<u8>>,
    index: u32,
}

struct Fonts {
    database: Database,
    /// The plainest first.
    order: Vec<ID>,
    /// These are asked first, so that a name stays in one font.
    loaded: Vec<Face>,
}

pub(super) fn outline(piece: &str) -> Option<Outline> {
    let Face { bytes, index } = FONTS.lock().unwrap_or_else(PoisonError::into_inner).find(piece)?;
    let font = FontRef::try_from_slice_and_index(&bytes, index).ok()?;
    let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = bytes.clone();
    let shaping = harfrust::Font::new(harfrust::font::Blob::from(shared), index)?;
    let mut buffer = harfrust::Buffer::new();
    buffer.push_str(piece);
    buffer.guess_segment_properties();
    harfrust::shape(
        &harfrust::ShaperFont::new(&shaping),
        &mut buffer,
        harfrust::ShapeOptions::new(),
    )
    .ok()?;

    let (mut outline, scale) = (Outline::default(), em_per_unit(&font));
    for (glyph, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
        let offset = vec2(place.x_offset as f32, -place.y_offset as f32) * scale;
        let pen = offset + vec2(outline.advance, 0.0);
        outline.add_glyph(&font, GlyphId(glyph.glyph_id as u16), pen);
        outline.advance += place.x_advance as f32 * scale;
    }
    Some(outline)
}

impl Fonts {
    fn list() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        if cfg!(target_os = "android") {
            database.load_fonts_dir("/system/fonts");
        }
        let mut faces: Vec<_> = database.faces().collect();
        faces.sort_by_key(|face| {
            let name = &face.post_script_name;
            let fancy = [face.style != Style::Normal, face.monospaced, name.contains("Serif")];
            (fancy, face.weight.0.abs_diff(400), name.len(), name)
        });
        let order = faces.into_iter().map(|face| face.id).collect();
        Self { database, order, loaded: Vec::new() }
    }

    /// A font that has an outline for the piece's first character. A font of pictures has none.
    fn find(&mut self, piece: &str) -> Option<Face> {
        let character = piece.chars().next()?;
        let has = |bytes: &[u8], index| {
            FontRef::try_from_slice_and_index(bytes, index).is_ok_and(|font| {
                let glyph = font.glyph_id(character);
                glyph != GlyphId(0) && (character.is_whitespace() || font.outline(glyph).is_some())
            })
        };
        if let Some(face) = self.loaded.iter().find(|face| has(&face.bytes, face.index)) {
            return Some(face.clone());
        }
        let load = |bytes: &[u8], index| {
            has(bytes, index).then(|| Face { bytes: Arc::new(bytes.to_vec()), index })
        };
        let face = self.order.iter().find_map(|&id| self.database.with_face_data(id, load)?)?;
        self.loaded.truncate(MAX_LOADED - 1);
        self.loaded.push(face.clone());
        Some(face)
    }
}
