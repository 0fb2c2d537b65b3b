use core::fmt::Debug;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::gpu::Gpu;
#[cfg(not(target_arch = "wasm32"))]
use crate::thread::RenderThread;
use crate::{Color, Scene};

/// Why a frame cannot be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// There is nothing to draw with. The text is the graphics library's own account.
    #[error("no usable GPU was found: {ADVICE}")]
    NoGpu(String),
    /// The GPU was reset or unplugged. A new [`Renderer`] takes over with the same meshes.
    #[error("the GPU was lost")]
    Lost,
    /// The GPU refused a command, or the render thread ended.
    #[error("drawing failed: {0}")]
    Failed(String),
}

const ADVICE: &str = if cfg!(target_arch = "wasm32") {
    "turn on WebGL 2 or hardware acceleration in this browser, or try another"
} else {
    "install a Vulkan, Metal, DirectX 12 or OpenGL driver, or play in a browser"
};

/// How much the GPU is asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// `Low` on a software rasteriser, otherwise `High`.
    #[default]
    Auto,
    /// No multisampling, and coarse shadows.
    Low,
    /// Four samples a pixel, and fine, soft shadows.
    High,
}

/// What the last finished frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// In all passes.
    pub draw_calls: u32,
    /// Of the meshes that were not culled.
    pub triangles: u32,
}

/// A frame that was read back from the GPU.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) width: u32,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Image {
    /// The pixel `x` from the left and `y` from the top.
    ///
    /// # Panics
    /// If it is outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        assert!(x < self.width, "column {x} is outside an image {} wide", self.width);
        Color::from_bytes(self.pixels[(y * self.width + x) as usize])
    }

    /// Red, green, blue and opacity of each pixel, row by row.
    pub fn as_bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }
}

/// Draws scenes into a window.
///
/// It holds nothing that the game cannot do without: to survive a suspend or a lost GPU, drop it
/// and make another.
pub struct Renderer {
    #[cfg(not(target_arch = "wasm32"))]
    backend: RenderThread,
    #[cfg(target_arch = "wasm32")]
    backend: Gpu,
    software: bool,
}

impl Renderer {
    /// Finds a GPU that can draw into `window`. Call it on the window's thread.
    ///
    /// # Errors
    /// [`RenderError::NoGpu`] if there is none.
    pub async fn new<W>(window: Arc<W>, quality: Quality) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        let backend = Gpu::for_window(window, quality).await?;
        let software = backend.is_software();
        #[cfg(not(target_arch = "wasm32"))]
        let backend = RenderThread::start(backend, Gpu::present)?;
        Ok(Self { backend, software })
    }

    /// Whether the CPU stands in for a GPU, so that every pixel counts.
    pub fn is_software(&self) -> bool {
        self.software
    }

    /// Waits at most `timeout` for the frame before, and tells whether [`draw`](Self::draw) would
    /// now return at once. A game can thus keep its network going behind a slow GPU.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(&mut self, timeout: core::time::Duration) -> bool {
        self.backend.wait(timeout)
    }

    /// Draws `scene` at the size it was made for. [Reset](Scene::reset) it before using it again.
    ///
    /// Natively this waits for the frame before, which is the one point where the two threads meet,
    /// and swaps `scene` for that frame's. The game is thus never more than a frame ahead.
    ///
    /// # Errors
    /// Once it has failed, this renderer draws nothing more.
    pub fn draw(&mut self, scene: &mut Scene) -> Result<FrameStats, RenderError> {
        self.backend.present(scene)
    }

    /// Draws one scene without a window and reads it back: for tests and thumbnails.
    ///
    /// # Errors
    /// [`RenderError::NoGpu`] if there is no GPU.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn capture(scene: &Scene, quality: Quality) -> Result<(Image, FrameStats), RenderError> {
        pollster::block_on(Gpu::offscreen(quality))?.capture(scene)
    }
}
