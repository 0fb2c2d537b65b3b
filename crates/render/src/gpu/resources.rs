//! Buffers and textures, and when they are freed.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use glam::UVec2;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, Device};

use crate::Mesh;
use crate::mesh::Geometry;

pub(super) fn texture(
    device: &Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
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
        queue.write_buffer(&self.0, 0, bytes);
    }
}

struct Uploaded {
    /// Tells when the mesh is gone, and keeps its id from being used again until then.
    source: Weak<Geometry>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

/// The GPU's copies of the meshes that have been drawn and still exist.
#[derive(Default)]
pub(super) struct MeshStore(HashMap<usize, Uploaded>);

impl MeshStore {
    pub(super) fn bind(&mut self, device: &Device, pass: &mut wgpu::RenderPass<'_>, mesh: &Mesh) {
        let upload = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let uploaded = self.0.entry(mesh.id()).or_insert_with(|| Uploaded {
            source: Arc::downgrade(&mesh.geometry),
            vertices: upload(bytemuck::cast_slice(&mesh.geometry.vertices), BufferUsages::VERTEX),
            indices: upload(bytemuck::cast_slice(&mesh.geometry.indices), BufferUsages::INDEX),
        });
        pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
        pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
    }

    pub(super) fn free_dropped(&mut self) {
        self.0.retain(|_, uploaded| uploaded.source.strong_count() > 0);
    }
}
