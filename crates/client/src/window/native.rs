//! What a native window does differently from a page. `page/mod.rs` has the same functions.

use core::time::Duration;
use std::sync::LazyLock;
use std::time::Instant;

use midlane_touch::{Phase, Touch};
use midlane_world::Game;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::error::OsError;
use winit::event::{Ime, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Fullscreen, Window};

use super::event_loop::Shell;
use super::player::Player;
use super::ui::{Focus, Typing};
use super::{Controls, WindowError};

pub(super) const DISPLAY_ADVICE: &str = "run this on a desktop (on Linux, set DISPLAY to an X11 or XWayland server), or play in a browser";

const IS_PHONE: bool = cfg!(any(target_os = "android", target_os = "ios"));

/// On a desktop a covered window goes on running, and so keeps its seat.
pub(super) const FREEZES_WHEN_HIDDEN: bool = IS_PHONE;

pub(super) fn run<G: Game>(mut shell: Shell<G>) -> Result<(), WindowError> {
    // winit loads this library as it starts, and panics if it cannot.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
    {
        return Err(WindowError::MissingLibrary("libxkbcommon-x11"));
    }
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "android")]
    winit::platform::android::EventLoopBuilderExtAndroid::with_android_app(
        &mut builder,
        crate::android::app().expect("android_main calls client::android::init first"),
    );
    let ran = builder.build().and_then(|event_loop| event_loop.run_app(&mut shell));
    ran.map_err(|error| WindowError::NoDisplay(error.to_string()))?;
    shell.failure.take().map_or(Ok(()), Err)
}

pub(super) fn open<G: Game>(
    event_loop: &ActiveEventLoop,
    title: &str,
    _: &Player<G>,
) -> Result<Window, OsError> {
    let mut attributes = Window::default_attributes().with_title(title);
    if !IS_PHONE {
        attributes = attributes
            .with_inner_size(LogicalSize::new(1280, 720))
            .with_min_inner_size(LogicalSize::new(480, 270));
    }
    #[cfg(target_os = "ios")]
    {
        use winit::platform::ios::{ScreenEdge, WindowAttributesExtIOS};
        // A thumb that slides off the stick would otherwise leave the app.
        attributes = attributes
            .with_prefers_status_bar_hidden(true)
            .with_preferred_screen_edges_deferring_system_gestures(ScreenEdge::ALL);
    }
    event_loop.create_window(attributes)
}

pub(super) fn stop(event_loop: &ActiveEventLoop, _: &WindowError) {
    event_loop.exit();
}

/// On iOS the inner size is the safe area's.
pub(super) fn size_px(window: &Window) -> [f32; 2] {
    if cfg!(target_os = "ios") { window.outer_size() } else { window.inner_size() }.into()
}

/// From the top, right, bottom and left. Android keeps an app clear of the notch by itself.
pub(super) fn safe_area_px(window: &Window) -> [f32; 4] {
    if !cfg!(target_os = "ios") {
        return [0.0; 4];
    }
    let [left, top]: [f32; 2] = window.inner_position().unwrap_or_default().into();
    let [[width, height], [inner_width, inner_height]] =
        [size_px(window), window.inner_size().into()];
    [top, width - inner_width - left, height - inner_height - top, left]
}

pub(super) fn can_draw() -> bool {
    true
}

pub(super) fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub(super) fn is_fullscreen(window: &Window) -> bool {
    IS_PHONE || window.fullscreen().is_some()
}

pub(super) fn set_fullscreen(window: &Window, fullscreen: bool) {
    window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
}

/// An input method puts its candidates beside the entry, and a phone brings up its keyboard.
pub(super) fn set_keyboard(window: &Window, was: Option<&Focus>, is: Option<&Focus>, density: f32) {
    if was.is_some() != is.is_some() {
        window.set_ime_allowed(is.is_some());
    }
    if let Some(Focus { rect, .. }) = is {
        let (corner, size) = (rect.min() * density, rect.size() * density);
        let corner = PhysicalPosition::new(corner.x, corner.y);
        window.set_ime_cursor_area(corner, PhysicalSize::new(size.x, size.y));
    }
}

pub(super) fn complete(task: impl Future<Output = ()>) {
    pollster::block_on(task);
}

pub(super) fn now() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub(super) fn log(line: &str) {
    eprintln!("{line}");
}

pub(super) fn launch_option(name: &str) -> Option<String> {
    std::env::var(format!("MIDLANE_{}", name.to_uppercase())).ok()
}

pub(super) fn prefers_touch() -> bool {
    IS_PHONE
}

pub(super) fn resolution(_density: f32, _software: bool) -> f32 {
    1.0
}

pub(super) fn handle_event(controls: &mut Controls, event: &WindowEvent) {
    let typing = match event {
        WindowEvent::Touch(touch) => {
            let phase = match touch.phase {
                TouchPhase::Started => Phase::Down,
                TouchPhase::Moved => Phase::Move,
                TouchPhase::Ended => Phase::Up,
                TouchPhase::Cancelled => Phase::Cancel,
            };
            let at_px = <[f32; 2]>::from(touch.location);
            return controls.handle_touch(Touch::new(touch.id, phase, at_px, now()));
        }
        WindowEvent::Ime(Ime::Preedit(text, _)) => Typing::Compose(text.clone()),
        WindowEvent::Ime(Ime::Commit(text)) => Typing::Insert(text.clone()),
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.state.is_pressed() =>
        {
            match (&event.logical_key, &event.text) {
                (Key::Named(NamedKey::Backspace), _) => Typing::Backspace,
                (Key::Named(NamedKey::Delete), _) => Typing::Delete,
                (Key::Named(NamedKey::ArrowLeft), _) => Typing::Left,
                (Key::Named(NamedKey::ArrowRight), _) => Typing::Right,
                (Key::Named(NamedKey::Home), _) => Typing::Home,
                (Key::Named(NamedKey::End), _) => Typing::End,
                (Key::Named(NamedKey::Enter), _) => Typing::Submit,
                (Key::Named(NamedKey::Escape | NamedKey::BrowserBack), _) => Typing::Leave,
                // iOS sends its return key as a character.
                (Key::Character(text), _) if text == "\n" => Typing::Submit,
                _ if controls.is_shortcut() => return,
                // Android gives no text beside the key.
                (_, Some(text)) | (Key::Character(text), _) => Typing::Insert(text.to_string()),
                (Key::Named(NamedKey::Space), _) => Typing::Insert(" ".into()),
                _ => return,
            }
        }
        _ => return,
    };
    controls.handle_typing(typing);
}
