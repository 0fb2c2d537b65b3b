//! What a page does differently from a native window. `desktop.rs` has the same functions.

use core::cell::{Cell, RefCell};
use core::fmt::Display;
use core::time::Duration;
use std::rc::Rc;

use midlane_render::Quality;
use midlane_touch::{Phase, Touch};
use midlane_world::Game;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, EventTarget, HtmlElement, TouchEvent, TouchList, UrlSearchParams};
use winit::error::OsError;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::Window;

use super::event_loop::Shell;
use super::{Controls, WindowError};

pub(super) const DISPLAY_ADVICE: &str = "start the game from a page, not from a worker";

/// The canvas's padding would move the picture, so the insets are measured on its scroll margin.
const CANVAS_STYLE: &str = "position:fixed;left:0;top:0;width:100%;height:100%;outline:none;\
    touch-action:none;user-select:none;-webkit-user-select:none;\
    scroll-margin:env(safe-area-inset-top) env(safe-area-inset-right) \
    env(safe-area-inset-bottom) env(safe-area-inset-left)";
const ERROR_STYLE: &str = "position:fixed;inset:0;display:grid;place-items:center;padding:2em;\
    background:#141c2b;color:#f2ead8;font:18px/1.5 system-ui,sans-serif;text-align:center";

thread_local! {
    /// Measured on each resize, since reading a style makes the browser lay the page out.
    static SAFE_AREA: Cell<[f32; 4]> = const { Cell::new([0.0; 4]) };
}

fn browser() -> web_sys::Window {
    web_sys::window().expect("a window's event loop runs on a page")
}

pub(super) fn run<G: Game>(event_loop: EventLoop<()>, shell: Shell<G>) -> Result<(), WindowError> {
    event_loop.spawn_app(shell);
    Ok(())
}

pub(super) fn open(
    event_loop: &ActiveEventLoop,
    title: &str,
    controls: &Rc<RefCell<Controls>>,
) -> Result<Window, OsError> {
    let window = event_loop
        .create_window(Window::default_attributes().with_title(title).with_append(true))?;
    let canvas = window.canvas().expect("this is the page's own thread");
    canvas.style().set_css_text(CANVAS_STYLE);
    window.focus_window();

    let phases = [
        ("touchstart", Phase::Down),
        ("touchmove", Phase::Move),
        ("touchend", Phase::Up),
        ("touchcancel", Phase::Cancel),
    ];
    for (name, phase) in phases {
        let controls = Rc::clone(controls);
        listen(&canvas, name, move |event| {
            handle_touches(&mut controls.borrow_mut(), phase, event.unchecked_ref())
        });
    }
    // Unless the loss is handled, the browser never restores the context. A reload rejoins the match.
    listen(&canvas, "webglcontextlost", |event| event.prevent_default());
    listen(&canvas, "webglcontextrestored", |_| drop(browser().location().reload()));
    measure_safe_area(&canvas);
    listen(&browser(), "resize", move |_| measure_safe_area(&canvas));
    Ok(window)
}

/// The loop is left idle, since winit panics if a page's loop exits with a window open.
pub(super) fn stop(event_loop: &ActiveEventLoop, error: &WindowError) {
    show_error(error);
    event_loop.set_control_flow(ControlFlow::Wait);
}

/// winit's own figure leaves out the density when Chromium's tools emulate a phone.
pub(super) fn size_px(window: &Window) -> [f32; 2] {
    let css =
        window.canvas().map_or([1; 2], |canvas| [canvas.client_width(), canvas.client_height()]);
    css.map(|side| (f64::from(side) * window.scale_factor()) as f32)
}

pub(super) fn set_title(_: &Window, title: &str) {
    if let Some(document) = browser().document() {
        document.set_title(title);
    }
}

pub(super) fn complete(task: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(task);
}

/// The clock that stamps the page's events.
pub(super) fn now() -> Duration {
    from_millis(browser().performance().map_or(0.0, |performance| performance.now()))
}

pub(super) fn quality() -> Quality {
    let query =
        browser().location().search().and_then(|query| UrlSearchParams::new_with_str(&query));
    super::quality_named(query.ok().and_then(|query| query.get("quality")).as_deref())
}

pub(super) fn prefers_touch() -> bool {
    matches!(browser().match_media("(pointer: coarse)"), Ok(Some(media)) if media.matches())
}

pub(super) fn safe_area() -> [f32; 4] {
    SAFE_AREA.get()
}

/// The share of the screen's pixels to draw along each side. Beyond two to a point, more cost heat
/// and show nothing.
pub(super) fn resolution(density: f32, software: bool) -> f32 {
    let most: f32 = if software { 1.0 } else { 2.0 };
    (most / density).min(1.0)
}

/// Covers the page with a message, as text.
pub(super) fn show_error(error: &dyn Display) {
    let show = || {
        let document = web_sys::window()?.document()?;
        let message: HtmlElement = document.create_element("div").ok()?.unchecked_into();
        message.set_text_content(Some(&format!("The game cannot run: {error}.")));
        message.set_attribute("role", "alert").ok()?;
        message.style().set_css_text(ERROR_STYLE);
        document.body()?.append_child(&message).ok()
    };
    if show().is_none() {
        web_sys::console::error_1(&error.to_string().into());
    }
}

/// The listener lives as long as the page.
fn listen(target: &EventTarget, name: &str, handler: impl FnMut(Event) + 'static) {
    let handler = Closure::<dyn FnMut(Event)>::new(handler).into_js_value();
    target
        .add_event_listener_with_callback(name, handler.unchecked_ref())
        .expect("a function is a valid listener");
}

fn handle_touches(controls: &mut Controls, phase: Phase, event: &TouchEvent) {
    // Otherwise the browser would follow up with mouse events.
    event.prevent_default();
    let each = |list: TouchList| (0..list.length()).filter_map(move |index| list.get(index));
    let id = |touch: &web_sys::Touch| u64::from(touch.identifier().cast_unsigned());
    let (time, density) = (from_millis(event.time_stamp()), browser().device_pixel_ratio() as f32);
    for touch in each(event.changed_touches()) {
        let at_px = [touch.client_x(), touch.client_y()].map(|css| css as f32 * density);
        controls.handle_touch(Touch::new(id(&touch), phase, at_px, time));
    }
    let live: Vec<u64> = each(event.touches()).map(|touch| id(&touch)).collect();
    controls.handle_live_touches(&live, time);
}

fn measure_safe_area(canvas: &HtmlElement) {
    let Ok(Some(style)) = browser().get_computed_style(canvas) else { return };
    SAFE_AREA.set(["top", "right", "bottom", "left"].map(|side| {
        let inset = style.get_property_value(&format!("scroll-margin-{side}")).unwrap_or_default();
        inset.trim_end_matches("px").parse().unwrap_or(0.0)
    }));
}

fn from_millis(millis: f64) -> Duration {
    Duration::try_from_secs_f64(millis / 1000.0).unwrap_or_default()
}
