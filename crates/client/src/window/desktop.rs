//! What a native window does differently from a page. `page.rs` has the same functions.

use core::cell::RefCell;
use core::time::Duration;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Instant;

use midlane_render::Quality;
use midlane_touch::{Phase, Touch};
use midlane_world::Game;
use winit::dpi::LogicalSize;
use winit::error::OsError;
use winit::event::TouchPhase;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::Window;

use super::event_loop::Shell;
use super::{Controls, WindowError};

pub(super) const DISPLAY_ADVICE: &str = "run this on a desktop (on Linux, set DISPLAY to an X11 or XWayland server), or play in a browser";

pub(super) fn run<G: Game>(
    event_loop: EventLoop<()>,
    mut shell: Shell<G>,
) -> Result<(), WindowError> {
    event_loop.run_app(&mut shell).map_err(|error| WindowError::NoDisplay(error.to_string()))?;
    shell.failure.take().map_or(Ok(()), Err)
}

pub(super) fn open(
    event_loop: &ActiveEventLoop,
    title: &str,
    _: &Rc<RefCell<Controls>>,
) -> Result<Window, OsError> {
    let attributes = Window::default_attributes()
        .with_title(title)
        .with_inner_size(LogicalSize::new(1280, 720))
        .with_min_inner_size(LogicalSize::new(480, 270));
    event_loop.create_window(attributes)
}

pub(super) fn stop(event_loop: &ActiveEventLoop, _: &WindowError) {
    event_loop.exit();
}

pub(super) fn size_px(window: &Window) -> [f32; 2] {
    window.inner_size().into()
}

pub(super) fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub(super) fn complete(task: impl Future<Output = ()>) {
    pollster::block_on(task);
}

pub(super) fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub(super) fn quality() -> Quality {
    super::quality_named(std::env::var("MIDLANE_QUALITY").ok().as_deref())
}

pub(super) fn prefers_touch() -> bool {
    false
}

pub(super) fn safe_area() -> [f32; 4] {
    [0.0; 4]
}

pub(super) fn resolution(_density: f32, _software: bool) -> f32 {
    1.0
}

pub(super) fn touch(touch: winit::event::Touch) -> Touch {
    let phase = match touch.phase {
        TouchPhase::Started => Phase::Down,
        TouchPhase::Moved => Phase::Move,
        TouchPhase::Ended => Phase::Up,
        TouchPhase::Cancelled => Phase::Cancel,
    };
    Touch::new(touch.id, phase, <[f32; 2]>::from(touch.location), now())
}
