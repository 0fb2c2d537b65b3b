//! What a page does differently from a native window. `native.rs` has the same functions.

mod keyboard;

use core::cell::{Cell, RefCell};
use core::fmt::Display;
use core::time::Duration;
use std::rc::Rc;

use midlane_touch::{Phase, Touch};
use midlane_world::Game;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::{Array, Reflect};
use web_sys::{Event, EventTarget, HtmlElement, TouchEvent, TouchList, UrlSearchParams};
use winit::error::OsError;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::Window;

use super::event_loop::Shell;
use super::player::Player;
use super::ui::Focus;
use super::{Controls, WindowError};

pub(super) const DISPLAY_ADVICE: &str = "start the game from a page, not from a worker";

pub(super) const FREEZES_WHEN_HIDDEN: bool = true;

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
    static IS_CONTEXT_LOST: Cell<bool> = const { Cell::new(false) };
}

fn browser() -> web_sys::Window {
    web_sys::window().expect("a window's event loop runs on a page")
}

pub(super) fn run<G: Game>(shell: Shell<G>) -> Result<(), WindowError> {
    std::panic::set_hook(Box::new(|panic| show_error(panic)));
    let event_loop = EventLoop::new().map_err(|error| WindowError::NoDisplay(error.to_string()));
    event_loop.inspect_err(|error| show_error(error))?.spawn_app(shell);
    Ok(())
}

pub(super) fn open<G: Game>(
    event_loop: &ActiveEventLoop,
    title: &str,
    player: &Player<G>,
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
        let controls = Rc::clone(&player.controls);
        listen(&canvas, name, move |event| handle_touches(&controls, phase, event.unchecked_ref()));
    }
    for name in ["touchend", "pointerup", "keydown"] {
        listen(&canvas, name, |_| crate::sound::output::unlock());
    }
    keyboard::install(&player.controls);
    publish_widgets(player);
    // Unless the loss is handled, the browser never restores the context. A reload rejoins the match.
    listen(&canvas, "webglcontextlost", |event| {
        event.prevent_default();
        IS_CONTEXT_LOST.set(true);
    });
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

/// Not while the WebGL context is lost: wgpu does not notice, and panics on what it then fails to make.
pub(super) fn can_draw() -> bool {
    !IS_CONTEXT_LOST.get()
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

pub(super) fn log(line: &str) {
    web_sys::console::log_1(&line.into());
}

pub(super) fn launch_option(name: &str) -> Option<String> {
    let query = web_sys::window()?.location().search().ok()?;
    UrlSearchParams::new_with_str(&query).ok()?.get(name)
}

pub(super) fn is_fullscreen(_: &Window) -> bool {
    browser().document().is_some_and(|document| document.fullscreen_element().is_some())
}

/// The whole page goes, and not only the canvas, so that the text input shows too.
pub(super) fn set_fullscreen(window: &Window, fullscreen: bool) {
    let Some(document) = browser().document().filter(|_| fullscreen != is_fullscreen(window))
    else {
        return;
    };
    if !fullscreen {
        document.exit_fullscreen();
    } else if let Some(page) = document.document_element().filter(|_| document.fullscreen_enabled())
    {
        drop(page.request_fullscreen());
    }
}

pub(super) fn set_keyboard(window: &Window, was: Option<&Focus>, is: Option<&Focus>, density: f32) {
    if let Some(canvas) = window.canvas() {
        keyboard::follow(&canvas, was, is, density / window.scale_factor() as f32);
    }
}

pub(super) fn prefers_touch() -> bool {
    matches!(browser().match_media("(pointer: coarse)"), Ok(Some(media)) if media.matches())
}

pub(super) fn safe_area_px(window: &Window) -> [f32; 4] {
    SAFE_AREA.get().map(|inset| inset * window.scale_factor() as f32)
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

/// A canvas tells a browser's tests nothing, so `midlaneWidgets()` gives each widget that can be
/// tapped as `[label, x, y]`, in CSS pixels.
fn publish_widgets<G: Game>(player: &Player<G>) {
    let (memory, controls) = (Rc::clone(&player.memory), Rc::clone(&player.controls));
    let list = Closure::<dyn Fn() -> Array>::new(move || {
        let (memory, controls) = (memory.borrow(), controls.borrow());
        let scale = controls.surface().screen().density() / browser().device_pixel_ratio() as f32;
        let widgets = memory.reachable(&controls).map(|(label, rect)| {
            let [x, y] = (rect.centre() * scale).to_array().map(JsValue::from);
            Array::of3(&label.into(), &x, &y)
        });
        widgets.collect()
    });
    drop(Reflect::set(&browser(), &"midlaneWidgets".into(), &list.into_js_value()));
}

fn handle_touches(controls: &RefCell<Controls>, phase: Phase, event: &TouchEvent) {
    // Otherwise the browser would follow up with mouse events.
    event.prevent_default();
    let each = |list: TouchList| (0..list.length()).filter_map(move |index| list.get(index));
    let id = |touch: &web_sys::Touch| u64::from(touch.identifier().cast_unsigned());
    let (time, density) = (from_millis(event.time_stamp()), browser().device_pixel_ratio() as f32);
    let mut controls = controls.borrow_mut();
    for touch in each(event.changed_touches()) {
        let at_px = [touch.client_x(), touch.client_y()].map(|css| css as f32 * density);
        controls.handle_touch(Touch::new(id(&touch), phase, at_px, time));
    }
    let live: Vec<u64> = each(event.touches()).map(|touch| id(&touch)).collect();
    controls.handle_live_touches(&live, time);
    let taps_entry = phase == Phase::Up && controls.has_tapped_entry(time);
    // Moving the focus calls listeners that want the controls.
    drop(controls);
    if taps_entry {
        keyboard::raise();
    }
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
