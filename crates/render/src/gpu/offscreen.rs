//! Drawing without a window. This is the only code that reads from the GPU.

use core::fmt::Display;

use super::pipelines::COLOR_FORMAT;
use super::{Gpu, instance, no_gpu};
use crate::{Color, FrameStats, Image, Quality, RenderError, Scene};

fn failed(cause: impl Display) -> RenderError {
    RenderError::Failed(cause.to_string())
}

impl Gpu {
    pub(crate) async fn offscreen(quality: Quality) -> Result<Self, RenderError> {
        let instance = instance(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = instance.request_adapter(&Default::default()).await.map_err(no_gpu)?;
        Self::open(&adapter, COLOR_FORMAT, quality).await
    }

    /// On wgpu's back end that checks every command and carries none out.
    pub(crate) async fn dry() -> Result<Self, RenderError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.flags) =
            (wgpu::Backends::NOOP, wgpu::InstanceFlags::empty());
        descriptor.backend_options.noop = wgpu::NoopBackendOptions::enabled();
        let adapter = wgpu::Instance::new(descriptor).request_adapter(&Default::default()).await;
        Self::open(&adapter.map_err(no_gpu)?, COLOR_FORMAT, Quality::High).await
    }

    pub(crate) fn capture(&mut self, scene: &Scene) -> Result<(Image, FrameStats), RenderError> {
        let size = self.fit(scene.size_px);
        let target = self.target(size);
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
        let pixels = rows.flat_map(|row| &row.as_chunks().0[..size.x as usize]).copied();
        Ok((Image::new(size.x, size.y, pixels.map(Color::from_bytes).collect()), stats))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_says_so_and_a_new_one_draws_the_same_scene() {
        let mut scene = Scene::new([64, 64], 1.0);
        scene.ball([0.0; 3], 1.0, Color::WHITE);
        let [mut lost, mut next] = [(); 2].map(|()| pollster::block_on(Gpu::dry()).unwrap());
        lost.present(&scene).unwrap();

        // A frame is under way before anyone is told, and has something to upload.
        lost.painter.device.destroy();
        scene.block([0.0; 3], [1.0; 3], Color::WHITE);
        scene.text(crate::Text::new("a", glam::Vec2::ZERO, 9.0));
        drop(lost.present(&scene));
        lost.painter.device.poll(wgpu::PollType::Poll).unwrap();
        let after = lost.present(&scene);
        assert!(matches!(after, Err(RenderError::Lost)), "{after:?}");
        assert_eq!(next.present(&scene).unwrap().draw_calls, 5);
    }
}
