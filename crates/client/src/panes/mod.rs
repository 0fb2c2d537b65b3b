//! egui, for tools: fed with a window's events and painted into its scene.

mod input;

use core::time::Duration;
use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::{ImageData, ImageDelta, Primitive};
use egui::{Context, FontData, FontDefinitions, FontFamily, Pos2, RawInput, TextureId, Ui};
use midlane_render::glam::Vec2;
use midlane_render::{Color, Image, Rect, Scene, Texture, Vertex2d};

use self::input::Input;

pub(crate) struct Panes {
    context: Context,
    pub(crate) input: Input,
    textures: HashMap<TextureId, Texture>,
    vertices: Vec<Vertex2d>,
}

impl Panes {
    pub(crate) fn new() -> Self {
        let context = Context::default();
        // The renderer's own font, so that a page downloads no other.
        let font = Arc::new(FontData::from_static(&midlane_render::FONT_FILE));
        let mut fonts = FontDefinitions::empty();
        fonts.font_data.insert("text".into(), font);
        for family in [FontFamily::Proportional, FontFamily::Monospace] {
            fonts.families.insert(family, vec!["text".into()]);
        }
        context.set_fonts(fonts);
        context.set_theme(egui::Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.override_text_color = Some(egui::Color32::from_gray(225));
        });
        let input = Input::new(context.clone());
        Self { context, input, textures: HashMap::new(), vertices: Vec::new() }
    }

    /// Runs `show` on the input since the last call, and draws the result over all of `scene`.
    pub(crate) fn show(&mut self, scene: &mut Scene, now: Duration, show: impl FnMut(&mut Ui)) {
        let (screen, density) = self.input.screen();
        let mut input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, screen)),
            time: Some(now.as_secs_f64()),
            events: self.input.take(),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(density);
        let mut output = self.context.run_ui(input, show);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.upload(id, delta));
        }

        let scale = scene.size().x / screen.x * self.context.zoom_factor();
        let point = |at: Pos2| Vec2::new(at.x, at.y) * scale;
        for part in self.context.tessellate(output.shapes, output.pixels_per_point) {
            let Primitive::Mesh(mesh) = part.primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            self.vertices.clear();
            self.vertices.extend(mesh.vertices.iter().map(|vertex| {
                let color = Color::from_bytes(vertex.color.to_array());
                Vertex2d::new(point(vertex.pos), Vec2::new(vertex.uv.x, vertex.uv.y), color)
            }));
            scene.set_clip(Some(Rect::new(point(part.clip_rect.min), point(part.clip_rect.max))));
            scene.triangles(texture, &self.vertices, &mesh.indices);
        }
        scene.set_clip(None);
        for id in output.textures_delta.free.drain() {
            self.textures.remove(&id);
        }
    }

    fn upload(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(image) = &delta.image;
        let pixels = image.as_raw().as_chunks().0.iter().copied().map(Color::from_bytes);
        let image = Image::new(image.width() as u32, image.height() as u32, pixels.collect());
        match (delta.pos, self.textures.get_mut(&id)) {
            (Some(at), Some(texture)) => texture.update(at.map(|axis| axis as u32), &image),
            _ => _ = self.textures.insert(id, Texture::premultiplied(image)),
        }
    }
}
