//! Drawing without a window. This is the only code that reads from the GPU.

use core::fmt::Display;

use super::resources::texture;
use super::{Gpu, instance, no_gpu};
use crate::{FrameStats, Image, Quality, RenderError, Scene};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn failed(cause: impl Display) -> RenderError {
    RenderError::Failed(cause.to_string())
}

impl Gpu {
    pub(crate) async fn offscreen(quality: Quality) -> Result<Self, RenderError> {
        let instance = instance(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = instance.request_adapter(&Default::default()).await.map_err(no_gpu)?;
        Self::open(&adapter, FORMAT, quality).await
    }

    pub(crate) fn capture(&mut self, scene: &Scene) -> Result<(Image, FrameStats), RenderError> {
        let size = self.fit(scene.size_px);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = texture(&self.painter.device, size, FORMAT, 1, usage);
        let stats = self.painter.paint(scene, &target);

        let (device, queue) = (&self.painter.device, &self.painter.queue);
        let row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        queue.submit([encoder.finish()]);

        // A failed mapping shows below, when the range cannot be had.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        self.check()?;
        let bytes = buffer.get_mapped_range(..).map_err(failed)?;
        let rows = bytes.chunks(row_bytes as usize);
        let pixels = rows.flat_map(|row| &row.as_chunks().0[..size.x as usize]).copied().collect();
        Ok((Image { width: size.x, pixels }, stats))
    }
}
