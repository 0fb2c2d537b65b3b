//! All that is flat in a scene, as quads and triangles in as few draws as their order allows.

use core::ops::Range;

use glam::Vec3;

use crate::figure::Quad;
use crate::scene::Overlay;
use crate::text::Atlas;
use crate::{Rect, Scene, Sprite, Texture};

const CORNERS: usize = 6;
const GROUND: [Vec3; 2] = [Vec3::X, Vec3::Z];
/// Decals float this high, clear of the ground's depth.
const DECAL_LIFT: Vec3 = Vec3::new(0.0, 0.04, 0.0);

/// What a run is drawn into, and with which pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layer {
    Sight,
    InWorld,
    OnScreen,
    Triangles,
}

/// One draw call.
pub(super) struct Run {
    pub(super) layer: Layer,
    /// In the corners of the quads, or in the scene's indices.
    pub(super) range: Range<u32>,
    pub(super) texture: Option<Texture>,
    pub(super) clip: Option<Rect>,
}

/// Refilled each frame, with no allocation once it has grown.
#[derive(Default)]
pub(super) struct Flats {
    pub(super) atlas: Atlas,
    quads: Vec<Quad>,
    /// Each quad once for each of its corners. Instances this small leave a GPU's lanes idle, and
    /// Chromium's software rasteriser makes a draw call of every one.
    pub(super) corners: Vec<[Quad; CORNERS]>,
    pub(super) runs: Vec<Run>,
    clip: Option<Rect>,
}

impl Flats {
    pub(super) fn fill(&mut self, scene: &Scene) {
        self.atlas.make_room();
        self.corners.clear();
        self.clip = None;

        let [right, up, _] = scene.camera.axes();
        let in_view = scene.camera.sphere_test();
        for &sight in &scene.sights {
            self.add_sprite(Layer::Sight, &sight.into(), sight.quad(Vec3::ZERO, GROUND));
        }
        let decals = scene.decals.iter().map(|decal| (decal, decal.quad(DECAL_LIFT, GROUND)));
        let billboards = scene.billboards.iter().map(|(at, it)| (it, it.quad(*at, [right, -up])));
        for (sprite, quad) in decals.chain(billboards) {
            if in_view(quad.centre, quad.reach()) {
                self.add_sprite(Layer::InWorld, sprite, quad);
            }
        }

        for item in &scene.overlay {
            match item {
                Overlay::Sprite(sprite) => {
                    let quad = sprite.quad(Vec3::ZERO, [Vec3::X, Vec3::Y]);
                    self.add_sprite(Layer::OnScreen, sprite, quad);
                }
                Overlay::Text(range, style) => {
                    self.atlas.lay_out(&scene.strings[range.clone()], style, &mut self.quads);
                    self.add_quads(Layer::OnScreen, None);
                }
                Overlay::Triangles(texture, indices) => {
                    self.add_run(Layer::Triangles, indices.clone(), Some(texture));
                }
                Overlay::Clip(clip) => self.clip = *clip,
            }
        }
    }

    fn add_sprite(&mut self, layer: Layer, sprite: &Sprite, quad: Quad) {
        self.quads.push(quad);
        self.add_quads(layer, sprite.texture());
    }

    fn add_quads(&mut self, layer: Layer, texture: Option<&Texture>) {
        let start = (self.corners.len() * CORNERS) as u32;
        self.corners.extend(self.quads.drain(..).map(|quad| [quad; CORNERS]));
        self.add_run(layer, start..(self.corners.len() * CORNERS) as u32, texture);
    }

    /// What has no texture can share a run with any.
    fn add_run(&mut self, layer: Layer, range: Range<u32>, texture: Option<&Texture>) {
        let takes_it = |run: &&mut Run| {
            let textures = run.texture.as_ref().zip(texture);
            (run.layer, run.clip, run.range.end) == (layer, self.clip, range.start)
                && textures.is_none_or(|(bound, wanted)| bound.id() == wanted.id())
        };
        if let Some(run) = self.runs.last_mut().filter(takes_it) {
            run.range.end = range.end;
            run.texture = run.texture.take().or_else(|| texture.cloned());
        } else if !range.is_empty() {
            self.runs.push(Run { layer, range, texture: texture.cloned(), clip: self.clip });
        }
    }
}
