//! The side of the renderer that talks to wgpu.

mod batches;
mod bindings;
mod flats;
mod globals;
#[cfg(not(target_arch = "wasm32"))]
mod offscreen;
mod painter;
mod pipelines;
mod resources;

use core::fmt::{Debug, Display};
use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use wgpu::CurrentSurfaceTexture as Acquired;

use self::painter::Painter;
use self::pipelines::COLOR_FORMAT;
use crate::{FrameStats, Quality, RenderError, Scene, Span};

/// A device, and the window that it draws into, if any.
pub(crate) struct Gpu {
    painter: Painter,
    window: Option<Swapchain>,
    software: bool,
    /// What is drawn into where there is no window.
    target: Option<wgpu::Texture>,
    /// What wgpu reported through a callback: a loss, which explains any error, or else the first.
    failure: Arc<Mutex<Option<RenderError>>>,
}

struct Swapchain {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    stale: bool,
}

fn no_gpu(cause: impl Display) -> RenderError {
    RenderError::NoGpu(cause.to_string())
}

fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Validation layers are slow and rarely installed; `WGPU_VALIDATION=1` brings them back.
    let flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..descriptor }.with_env())
}

impl Gpu {
    pub(crate) async fn for_window<W>(window: Arc<W>, quality: Quality) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        let display = Box::new(Arc::clone(&window));
        let instance = instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(window).map_err(no_gpu)?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            // wgpu's default takes whichever GPU is listed first, and does not read `WGPU_POWER_PREF`.
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(no_gpu)?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| no_gpu("the adapter cannot draw into this window"))?;
        // The shaders write sRGB themselves, which saves WebGL a full-screen conversion.
        config.format = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm]
            .into_iter()
            .find(|format| surface.get_capabilities(&adapter).formats.contains(format))
            .ok_or_else(|| no_gpu("the window has no 8-bit format"))?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.desired_maximum_frame_latency = 1;

        let gpu = Self::open(&adapter, config.format, quality).await?;
        Ok(Self { window: Some(Swapchain { surface, config, stale: true }), ..gpu })
    }

    async fn open(
        adapter: &wgpu::Adapter,
        format: wgpu::TextureFormat,
        quality: Quality,
    ) -> Result<Self, RenderError> {
        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(no_gpu)?;

        let failure = Arc::new(Mutex::new(None));
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut failure = on_error.lock().unwrap_or_else(PoisonError::into_inner);
            failure.get_or_insert_with(|| RenderError::Failed(error.to_string()));
        }));
        device.set_device_lost_callback(move |_, _| {
            *on_loss.lock().unwrap_or_else(PoisonError::into_inner) = Some(RenderError::Lost);
        });

        // Windows does not always flag its software driver as one.
        let info = adapter.get_info();
        let software =
            info.device_type == wgpu::DeviceType::Cpu || info.name.contains("Basic Render");
        let fine = quality == Quality::High || (quality == Quality::Auto && !software);
        Ok(Self {
            painter: Painter::new(device, queue, format, fine),
            window: None,
            target: None,
            software,
            failure,
        })
    }

    pub(crate) fn is_software(&self) -> bool {
        self.software
    }

    pub(crate) fn present(&mut self, scene: &Scene) -> Result<FrameStats, RenderError> {
        self.check()?;
        let size = self.fit(scene.size_px);
        let Some(window) = &mut self.window else {
            let target = self.target(size);
            let stats = self.painter.paint(scene, &target);
            return self.check().map(|()| stats);
        };
        let _span = Span::enter("wait for screen");
        window.fit(&self.painter.device, size);
        // wgpu panics if it is asked for a frame of a surface that it could not configure.
        if self.failure.lock().is_ok_and(|failure| failure.is_some()) {
            return Err(RenderError::Lost);
        }
        let Some(frame) = window.acquire()? else {
            return Ok(FrameStats::default());
        };
        let stats = self.painter.paint(scene, &frame.texture);
        self.painter.queue.present(frame);
        self.check().map(|()| stats)
    }

    fn target(&mut self, size: UVec2) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        self.target.take_if(|target| [target.width(), target.height()] != size.to_array());
        let make = || resources::texture(&self.painter.device, size, COLOR_FORMAT, 1, usage);
        self.target.get_or_insert_with(make).clone()
    }

    /// A window larger than the GPU's textures is drawn smaller and stretched.
    fn fit(&self, size_px: UVec2) -> UVec2 {
        size_px.min(UVec2::splat(self.painter.device.limits().max_texture_dimension_2d))
    }

    fn check(&self) -> Result<(), RenderError> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone().map_or(Ok(()), Err)
    }
}

impl Swapchain {
    fn fit(&mut self, device: &wgpu::Device, size: UVec2) {
        if self.stale || [self.config.width, self.config.height] != size.to_array() {
            [self.config.width, self.config.height] = size.to_array();
            self.surface.configure(device, &self.config);
        }
    }

    /// `None` skips a frame: the window is hidden, or is changing size.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        let acquired = self.surface.get_current_texture();
        self.stale = matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated);
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => Ok(Some(frame)),
            Acquired::Lost => Err(RenderError::Lost),
            // A validation error has gone to the device's callback, which fails the next frame.
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated | Acquired::Validation => {
                Ok(None)
            }
        }
    }
}
