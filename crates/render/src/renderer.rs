use core::fmt::Debug;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

#[cfg(not(target_arch = "wasm32"))]
use crate::Image;
use crate::gpu::Gpu;
#[cfg(not(target_arch = "wasm32"))]
use crate::thread::RenderThread;
use crate::{Scene, Span};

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
    /// The meshes and textures that the GPU holds after it.
    pub resources: u32,
}

enum Backend {
    #[cfg(not(target_arch = "wasm32"))]
    Thread(Box<RenderThread>),
    Inline(Box<Gpu>),
}

/// Draws scenes into a window.
///
/// It holds nothing that the game cannot do without: to survive a suspend or a lost GPU, drop it
/// and make another.
pub struct Renderer {
    backend: Backend,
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
        Self::on(Gpu::for_window(window, quality).await?, true)
    }

    /// A renderer that does all of the CPU's work and needs no GPU: for counting draw calls, and
    /// for benchmarks. Without `render_thread` it draws within [`draw`](Self::draw), as on the web.
    ///
    /// # Errors
    /// If the thread cannot be started.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn dry_run(render_thread: bool) -> Result<Self, RenderError> {
        Self::on(pollster::block_on(Gpu::dry())?, render_thread)
    }

    /// Whether the CPU stands in for a GPU, so that every pixel counts.
    pub fn is_software(&self) -> bool {
        self.software
    }

    /// Waits at most `timeout` for the frame before, and tells whether [`draw`](Self::draw) would
    /// now return at once. A game can thus keep its network going behind a slow GPU.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(&mut self, timeout: core::time::Duration) -> bool {
        let _span = Span::enter("wait for render");
        match &mut self.backend {
            Backend::Thread(thread) => thread.wait(timeout),
            Backend::Inline(_) => true,
        }
    }

    /// Draws `scene` at the size it was made for. [Reset](Scene::reset) it before using it again.
    ///
    /// Natively this waits for the frame before, which is the one point where the two threads meet,
    /// and swaps `scene` for that frame's. The game is thus never more than a frame ahead.
    ///
    /// # Errors
    /// Once it has failed, this renderer draws nothing more.
    pub fn draw(&mut self, scene: &mut Scene) -> Result<FrameStats, RenderError> {
        let _span = Span::enter("wait for render");
        match &mut self.backend {
            #[cfg(not(target_arch = "wasm32"))]
            Backend::Thread(thread) => thread.present(scene),
            Backend::Inline(gpu) => gpu.present(scene),
        }
    }

    /// Draws one scene without a window and reads it back: for tests and thumbnails.
    ///
    /// # Errors
    /// [`RenderError::NoGpu`] if there is no GPU.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn capture(scene: &Scene, quality: Quality) -> Result<(Image, FrameStats), RenderError> {
        pollster::block_on(Gpu::offscreen(quality))?.capture(scene)
    }

    #[cfg_attr(target_arch = "wasm32", expect(unused_variables, reason = "a page has one thread"))]
    fn on(gpu: Gpu, render_thread: bool) -> Result<Self, RenderError> {
        let software = gpu.is_software();
        #[cfg(not(target_arch = "wasm32"))]
        if render_thread {
            let thread = RenderThread::start(gpu, Gpu::present)?;
            return Ok(Self { backend: Backend::Thread(Box::new(thread)), software });
        }
        Ok(Self { backend: Backend::Inline(Box::new(gpu)), software })
    }
}
