//! A frame's three passes: the sun's view, what is revealed, and the picture.

use core::ops::Range;

use glam::{UVec2, uvec2};
use wgpu::{
    BindingResource, BufferUsages, CommandEncoder, LoadOp, Operations, RenderPass, StoreOp,
    TextureUsages, TextureView,
};

use super::batches::{Batches, SPRITE_CORNERS};
use super::globals::{FOG_TEXELS, Globals};
use super::pipelines::{DEPTH_FORMAT, MASK_FORMAT, Pipelines, SHADOW_FORMAT};
use super::resources::{MeshStore, Stream, texture};
use crate::glyphs::{ATLAS_TEXELS, Atlas, CELL_TEXELS};
use crate::{Color, FrameStats, Scene};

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
    samples: u32,
    common: wgpu::BindGroup,
    lighting: wgpu::BindGroup,
    shadow_map: TextureView,
    fog_map: TextureView,
    glyph_map: TextureView,
    targets: Option<Targets>,
    globals: Stream,
    instances: Stream,
    sprites: Stream,
    meshes: MeshStore,
    atlas: Atlas,
    batches: Batches,
    stats: FrameStats,
}

impl Painter {
    pub(super) fn new(
        device: wgpu::Device,
        queue: wgpu::Queue,
        format: wgpu::TextureFormat,
        fine: bool,
    ) -> Self {
        let (samples, shadow_texels) = if fine { (4, 2048) } else { (1, 1024) };
        let pipelines = Pipelines::new(&device, format, samples, fine);
        let map = |texels, format, usage| {
            let usage = TextureUsages::TEXTURE_BINDING | usage;
            texture(&device, UVec2::splat(texels), format, 1, usage)
                .create_view(&Default::default())
        };
        let shadow_map = map(shadow_texels, SHADOW_FORMAT, TextureUsages::RENDER_ATTACHMENT);
        let fog_map = map(FOG_TEXELS, MASK_FORMAT, TextureUsages::RENDER_ATTACHMENT);
        let glyph_map = map(ATLAS_TEXELS, MASK_FORMAT, TextureUsages::COPY_DST);
        let globals = Stream::new(&device, BufferUsages::UNIFORM, size_of::<Globals>() as u64);

        let [smooth, comparing] = [None, Some(wgpu::CompareFunction::LessEqual)].map(|compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                compare,
                ..Default::default()
            })
        });
        let group = |layout, resources: [BindingResource<'_>; 3]| {
            let entries = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            let entries = &entries.collect::<Vec<_>>();
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        };
        let (view, sampler) = (BindingResource::TextureView, BindingResource::Sampler);
        Self {
            common: group(
                &pipelines.common,
                [globals.0.as_entire_binding(), view(&glyph_map), sampler(&smooth)],
            ),
            lighting: group(
                &pipelines.lighting,
                [view(&shadow_map), sampler(&comparing), view(&fog_map)],
            ),
            instances: Stream::new(&device, BufferUsages::VERTEX, 1 << 16),
            sprites: Stream::new(&device, BufferUsages::VERTEX, 1 << 16),
            targets: None,
            meshes: MeshStore::default(),
            atlas: Atlas::default(),
            batches: Batches::default(),
            stats: FrameStats::default(),
            device,
            queue,
            pipelines,
            samples,
            shadow_map,
            fog_map,
            glyph_map,
            globals,
        }
    }

    pub(super) fn paint(&mut self, scene: &Scene, target: &wgpu::Texture) -> FrameStats {
        self.upload(scene);
        let mut encoder = self.device.create_command_encoder(&Default::default());

        let mut pass = self.begin(&mut encoder, None, Some((&self.shadow_map, StoreOp::Store)));
        pass.set_pipeline(&self.pipelines.shadow);
        self.draw_meshes(&mut pass, scene, true);
        drop(pass);

        let mut pass =
            self.begin(&mut encoder, Some(cleared(&self.fog_map, None, Color::BLACK)), None);
        pass.set_pipeline(&self.pipelines.sight);
        self.draw_sprites(&mut pass, self.batches.sights.clone());
        drop(pass);

        let targets = self.take_targets(target);
        let frame = target.create_view(&Default::default());
        let color = match &targets.multisampled {
            Some(multisampled) => cleared(multisampled, Some(&frame), scene.light.backdrop),
            None => cleared(&frame, None, scene.light.backdrop),
        };
        let mut pass =
            self.begin(&mut encoder, Some(color), Some((&targets.depth, StoreOp::Discard)));
        pass.set_bind_group(1, &self.lighting, &[]);
        pass.set_pipeline(&self.pipelines.lit);
        self.draw_meshes(&mut pass, scene, false);
        pass.set_pipeline(&self.pipelines.in_world);
        self.draw_sprites(&mut pass, self.batches.in_world.clone());
        pass.set_pipeline(&self.pipelines.on_screen);
        self.draw_sprites(&mut pass, self.batches.on_screen.clone());
        drop(pass);

        self.queue.submit([encoder.finish()]);
        self.targets = Some(targets);
        self.meshes.free_dropped();
        core::mem::take(&mut self.stats)
    }

    fn upload(&mut self, scene: &Scene) {
        let (device, queue) = (&self.device, &self.queue);
        self.batches.fill(scene, &mut self.atlas);
        let globals = Globals::of(scene, self.shadow_map.texture().width());
        self.globals.write(device, queue, bytemuck::bytes_of(&globals));
        self.instances.write(device, queue, bytemuck::cast_slice(&self.batches.instances));
        self.sprites.write(device, queue, bytemuck::cast_slice(&self.batches.corners));
        for (texel, field) in self.atlas.uploads.drain(..) {
            let origin = wgpu::Origin3d { x: texel.x, y: texel.y, z: 0 };
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..self.glyph_map.texture().as_image_copy() },
                &field,
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(CELL_TEXELS),
                    ..Default::default()
                },
                wgpu::Extent3d {
                    width: CELL_TEXELS,
                    height: CELL_TEXELS,
                    depth_or_array_layers: 1,
                },
            );
        }
    }

    fn take_targets(&mut self, frame: &wgpu::Texture) -> Targets {
        let size = uvec2(frame.width(), frame.height());
        let attachment = |format| {
            texture(&self.device, size, format, self.samples, TextureUsages::RENDER_ATTACHMENT)
                .create_view(&Default::default())
        };
        self.targets.take().filter(|targets| targets.size == size).unwrap_or_else(|| Targets {
            size,
            depth: attachment(DEPTH_FORMAT),
            multisampled: (self.samples > 1).then(|| attachment(frame.format())),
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
        pass.set_bind_group(0, &self.common, &[]);
        pass
    }

    fn draw_meshes(&mut self, pass: &mut RenderPass<'_>, scene: &Scene, for_sun: bool) {
        pass.set_vertex_buffer(1, self.instances.0.slice(..));
        for (mesh, instances) in
            self.batches.draws(scene).filter(|(mesh, _)| mesh.casts_shadow || !for_sun)
        {
            let indices = mesh.geometry.indices.len() as u32;
            self.stats.draw_calls += 1;
            if !for_sun {
                self.stats.triangles += indices / 3 * instances.len() as u32;
            }
            self.meshes.bind(&self.device, pass, mesh);
            pass.draw_indexed(0..indices, 0, instances);
        }
    }

    fn draw_sprites(&mut self, pass: &mut RenderPass<'_>, sprites: Range<u32>) {
        if !sprites.is_empty() {
            self.stats.draw_calls += 1;
            pass.set_vertex_buffer(0, self.sprites.0.slice(..));
            pass.draw(sprites.start * SPRITE_CORNERS..sprites.end * SPRITE_CORNERS, 0..1);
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
