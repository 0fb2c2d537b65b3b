//! Buffers and textures, and when they are freed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use glam::{UVec2, uvec2};
use wgpu::{BufferUsages, Device};

use super::bindings::Bindings;
use super::pipelines::COLOR_FORMAT;
use crate::mesh::Geometry;
use crate::texture::Texels;
use crate::{Image, Texture};

pub(super) fn texture(
    device: &Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        sample_count,
        ..descriptor(size, format, usage)
    })
}

fn descriptor(
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

/// A buffer that is rewritten each frame, and grows to fit.
pub(super) struct Stream(pub(super) wgpu::Buffer);

impl Stream {
    pub(super) fn new(device: &Device, usage: BufferUsages, size: u64) -> Self {
        let usage = usage | BufferUsages::COPY_DST;
        Self(device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    pub(super) fn write(&mut self, device: &Device, queue: &wgpu::Queue, bytes: &[u8]) {
        let size = bytes.len() as u64;
        if size > self.0.size() {
            *self = Self::new(device, self.0.usage(), size.next_power_of_two());
        }
        if size > 0 {
            queue.write_buffer(&self.0, 0, bytes);
        }
    }
}

struct Buffers {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

/// The GPU's copies of the meshes and textures that have been drawn and still exist.
pub(super) struct Store {
    device: Device,
    queue: wgpu::Queue,
    meshes: HashMap<u64, Buffers>,
    /// Bound for sprites, and for meshes.
    textures: HashMap<u64, [wgpu::BindGroup; 2]>,
    destroy: Sender<u64>,
    destroyed: Receiver<u64>,
}

impl Store {
    pub(super) fn new(device: Device, queue: wgpu::Queue) -> Self {
        let (destroy, destroyed) = channel();
        Self { device, queue, meshes: HashMap::new(), textures: HashMap::new(), destroy, destroyed }
    }

    pub(super) fn bind_mesh(&mut self, pass: &mut wgpu::RenderPass<'_>, geometry: &Geometry) {
        // wgpu's `create_buffer_init` would panic if the device has just been lost.
        let upload = |bytes: &[u8], usage| {
            let mut buffer = Stream::new(&self.device, usage, bytes.len() as u64);
            buffer.write(&self.device, &self.queue, bytes);
            buffer.0
        };
        let buffers = self.meshes.entry(geometry.lease.id).or_insert_with(|| {
            geometry.lease.add_holder(self.destroy.clone());
            Buffers {
                vertices: upload(bytemuck::cast_slice(&geometry.vertices), BufferUsages::VERTEX),
                indices: upload(bytemuck::cast_slice(&geometry.indices), BufferUsages::INDEX),
            }
        });
        pass.set_vertex_buffer(0, buffers.vertices.slice(..));
        pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
    }

    /// On a mesh a texture repeats; on a sprite its edge goes on.
    pub(super) fn image(
        &mut self,
        bindings: &Bindings,
        texture: &Texture,
        repeats: bool,
    ) -> &wgpu::BindGroup {
        let groups = self.textures.entry(texture.id()).or_insert_with(|| {
            texture.texels.lease.add_holder(self.destroy.clone());
            bindings.image_groups(&self.device, &upload(&self.device, &self.queue, &texture.texels))
        });
        &groups[usize::from(repeats)]
    }

    /// Carries out the commands of the resources that have been dropped, and counts the rest.
    pub(super) fn destroy_dropped(&mut self) -> u32 {
        for id in self.destroyed.try_iter() {
            self.meshes.remove(&id);
            self.textures.remove(&id);
        }
        (self.meshes.len() + self.textures.len()) as u32
    }
}

/// An image that is too large for the GPU is halved until it fits.
fn upload(device: &Device, queue: &wgpu::Queue, texels: &Texels) -> wgpu::TextureView {
    let most = device.limits().max_texture_dimension_2d;
    let fits = |image: &Image| image.width().max(image.height()) <= most;
    let mut levels = vec![Cow::Borrowed(&texels.image)];
    while let Some(last) = levels.last().filter(|last| texels.mipmapped || !fits(last))
        && let Some(half) = last.halved()
    {
        levels.push(Cow::Owned(half));
    }
    levels.retain(|level| fits(level));

    let size = |image: &Image| uvec2(image.width(), image.height());
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..descriptor(size(&levels[0]), COLOR_FORMAT, usage)
    });
    for (level, image) in (0..).zip(&levels) {
        write_texels(queue, &texture, level, [UVec2::ZERO, size(image)], image.as_bytes());
    }
    texture.create_view(&Default::default())
}

pub(super) fn write_texels(
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
    mip_level: u32,
    [at, size]: [UVec2; 2],
    bytes: &[u8],
) {
    let origin = wgpu::Origin3d { x: at.x, y: at.y, z: 0 };
    let bytes_per_row = Some(bytes.len() as u32 / size.y);
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, mip_level, ..texture.as_image_copy() },
        bytes,
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
        extent(size),
    );
}
