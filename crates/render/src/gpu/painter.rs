//! A frame's three passes: the sun's view, what is revealed, and the picture.

use glam::{UVec2, Vec2, uvec2};
use wgpu::{
    BufferUsages, CommandEncoder, LoadOp, Operations, RenderPass, StoreOp, TextureUsages,
    TextureView,
};

use super::batches::{Batches, JOINTS_PER_ROW};
use super::bindings::Bindings;
use super::flats::{Flats, Layer};
use super::globals::Globals;
use super::pipelines::{DEPTH_FORMAT, Pipelines, Purpose};
use super::resources::{Store, Stream, texture, write_texels};
use crate::{Color, FrameStats, Mesh, Scene, Span};

/// The attachments that are as large as the window.
struct Targets {
    size: UVec2,
    depth: TextureView,
    multisampled: Option<TextureView>,
}

pub(super) struct Painter {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pipelines: Pipelines,
    bindings: Bindings,
    targets: Option<Targets>,
    instances: Stream,
    quads: Stream,
    vertices: Stream,
    indices: Stream,
    store: Store,
    batches: Batches,
    flats: Flats,
    stats: FrameStats,
}

impl Painter {
    pub(super) fn new(
        device: wgpu::Device,
        queue: wgpu::Queue,
        format: wgpu::TextureFormat,
        fine: bool,
    ) -> Self {
        let bindings = Bindings::new(&device, if fine { 2048 } else { 1024 });
        let stream = |usage| Stream::new(&device, usage, 1 << 16);
        Self {
            pipelines: Pipelines::new(&device, &bindings, format, fine),
            instances: stream(BufferUsages::VERTEX),
            quads: stream(BufferUsages::VERTEX),
            vertices: stream(BufferUsages::VERTEX),
            indices: stream(BufferUsages::INDEX),
            store: Store::new(device.clone(), queue.clone()),
            targets: None,
            batches: Batches::default(),
            flats: Flats::default(),
            stats: FrameStats::default(),
            bindings,
            device,
            queue,
        }
    }

    pub(super) fn paint(&mut self, scene: &Scene, target: &wgpu::Texture) -> FrameStats {
        let _span = Span::enter("render: commands");
        self.batch(scene);
        self.upload(scene);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let targets = self.take_targets(target);

        let shadows = (&self.bindings.shadow_map, StoreOp::Store);
        let mut pass = self.begin(&mut encoder, None, Some(shadows));
        self.draw_meshes(&mut pass, scene, true);
        drop(pass);

        let fog = cleared(&self.bindings.fog_map, None, Color::BLACK);
        let mut pass = self.begin(&mut encoder, Some(fog), None);
        self.draw_flats(&mut pass, scene, None);
        drop(pass);

        let frame = target.create_view(&Default::default());
        let color = match &targets.multisampled {
            Some(multisampled) => cleared(multisampled, Some(&frame), scene.light.backdrop),
            None => cleared(&frame, None, scene.light.backdrop),
        };
        let mut pass =
            self.begin(&mut encoder, Some(color), Some((&targets.depth, StoreOp::Discard)));
        pass.set_bind_group(2, &self.bindings.lighting, &[]);
        self.draw_meshes(&mut pass, scene, false);
        self.draw_flats(&mut pass, scene, Some(targets.size));
        drop(pass);

        self.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
        self.flats.runs.clear();
        FrameStats { resources: self.store.destroy_dropped(), ..core::mem::take(&mut self.stats) }
    }

    fn batch(&mut self, scene: &Scene) {
        let _span = Span::enter("render: batches");
        self.batches.fill(scene);
        self.flats.fill(scene);
    }

    fn upload(&mut self, scene: &Scene) {
        let Self { device, queue, bindings, batches, flats, .. } = self;
        let globals = Globals::of(scene, bindings.shadow_map.texture().width());
        queue.write_buffer(&bindings.globals, 0, bytemuck::bytes_of(&globals));
        self.instances.write(device, queue, bytemuck::cast_slice(&batches.instances));
        self.quads.write(device, queue, bytemuck::cast_slice(&flats.corners));
        self.vertices.write(device, queue, bytemuck::cast_slice(&scene.vertices));
        self.indices.write(device, queue, bytemuck::cast_slice(&scene.indices));
        if !batches.joints.is_empty() {
            let (map, rows) = (bindings.joint_map.texture(), batches.joints.len() / JOINTS_PER_ROW);
            let area = [UVec2::ZERO, uvec2(map.width(), rows as u32)];
            write_texels(queue, map, 0, area, bytemuck::cast_slice(&batches.joints));
        }
        for glyph in flats.atlas.uploads.drain(..) {
            let area = [glyph.texel, glyph.size];
            write_texels(queue, bindings.glyph_map.texture(), 0, area, &glyph.field);
        }
    }

    fn take_targets(&mut self, frame: &wgpu::Texture) -> Targets {
        let size = uvec2(frame.width(), frame.height());
        let attachment = |format| {
            texture(
                &self.device,
                size,
                format,
                self.pipelines.samples(),
                TextureUsages::RENDER_ATTACHMENT,
            )
            .create_view(&Default::default())
        };
        self.targets.take().filter(|targets| targets.size == size).unwrap_or_else(|| Targets {
            size,
            depth: attachment(DEPTH_FORMAT),
            multisampled: (self.pipelines.samples() > 1).then(|| attachment(frame.format())),
        })
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        color: Option<wgpu::RenderPassColorAttachment<'_>>,
        depth: Option<(&TextureView, StoreOp)>,
    ) -> RenderPass<'a> {
        let count = usize::from(color.is_some());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[color][..count],
            depth_stencil_attachment: depth.map(|(view, store)| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store }),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.bindings.common, &[]);
        pass.set_bind_group(1, &self.bindings.no_image, &[]);
        pass
    }

    fn draw_meshes(&mut self, pass: &mut RenderPass<'_>, scene: &Scene, for_sun: bool) {
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        for draw in self.batches.draws(scene) {
            let mesh = &draw.placed.mesh;
            if for_sun && !mesh.casts_shadow {
                continue;
            }
            let indices = mesh.geometry.indices.len() as u32;
            self.stats.draw_calls += 1;
            if !for_sun {
                self.stats.triangles += indices / 3 * draw.instances.len() as u32;
            }
            let Mesh { finish, two_sided, .. } = *mesh;
            let purpose = Purpose::Mesh { for_sun, posed: draw.posed, finish, two_sided };
            pass.set_pipeline(self.pipelines.get(purpose));
            if let Some(texture) = &mesh.texture {
                pass.set_bind_group(1, self.store.image(&self.bindings, texture, true), &[]);
            }
            self.store.bind_mesh(pass, &mesh.geometry);
            pass.draw_indexed(0..indices, 0, draw.instances);
        }
    }

    /// Into the picture, which has this size, or else into the fog's mask.
    fn draw_flats(&mut self, pass: &mut RenderPass<'_>, scene: &Scene, picture: Option<UVec2>) {
        for run in
            self.flats.runs.iter().filter(|run| (run.layer == Layer::Sight) == picture.is_none())
        {
            if let Some(size) = picture {
                let pixel =
                    |at: Vec2| (at / scene.size() * size.as_vec2()).round().as_uvec2().min(size);
                let [low, high] = run
                    .clip
                    .map_or([UVec2::ZERO, size], |clip| [clip.min(), clip.max()].map(pixel));
                let extent = high.saturating_sub(low);
                if extent.min_element() == 0 {
                    continue;
                }
                pass.set_scissor_rect(low.x, low.y, extent.x, extent.y);
            }
            self.stats.draw_calls += 1;
            pass.set_pipeline(self.pipelines.get(Purpose::Flat(run.layer)));
            if let Some(texture) = &run.texture {
                pass.set_bind_group(1, self.store.image(&self.bindings, texture, false), &[]);
            }
            if run.layer == Layer::Triangles {
                pass.set_vertex_buffer(0, self.vertices.0.slice(..));
                pass.set_index_buffer(self.indices.0.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(run.range.clone(), 0, 0..1);
            } else {
                pass.set_vertex_buffer(0, self.quads.0.slice(..));
                pass.draw(run.range.clone(), 0..1);
            }
        }
    }
}

fn cleared<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
    color: Color,
) -> wgpu::RenderPassColorAttachment<'a> {
    let [r, g, b, _] = color.to_unit().to_array().map(f64::from);
    // Samples that are resolved need never leave a tiled GPU's own memory.
    let store = if resolve_target.is_some() { StoreOp::Discard } else { StoreOp::Store };
    let ops = Operations { load: LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops }
}
