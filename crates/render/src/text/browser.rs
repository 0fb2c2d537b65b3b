//! Outlines from the browser's own fonts, traced from a canvas. Nothing is downloaded.

use glam::{Vec2, vec2};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::outline::Outline;

const PIXELS_PER_EM: f32 = 96.0;
/// Where the pen is, with room for what reaches above it and to its left.
const PEN_PX: Vec2 = vec2(24.0, 120.0);
const HEIGHT_PX: usize = 168;
const MAX_WIDTH_PX: f32 = 2048.0;

pub(super) fn outline(piece: &str) -> Option<Outline> {
    let canvas = web_sys::window()?.document()?.create_element("canvas").ok()?;
    let canvas: HtmlCanvasElement = canvas.unchecked_into();
    canvas.set_width(MAX_WIDTH_PX as u32);
    canvas.set_height(HEIGHT_PX as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_font(&format!("{PIXELS_PER_EM}px system-ui, sans-serif"));
    context.fill_text(piece, PEN_PX.x.into(), PEN_PX.y.into()).ok()?;

    let advance_px = context.measure_text(piece).ok()?.width() as f32;
    let width = (advance_px + 2.0 * PEN_PX.x).min(MAX_WIDTH_PX) as usize;
    let pixels = context.get_image_data(0.0, 0.0, width as f64, HEIGHT_PX as f64).ok()?.data();
    // The rim counts as empty, which closes every contour.
    let depth = |x: usize, y: usize| {
        let inside = (1..width - 1).contains(&x) && (1..HEIGHT_PX - 1).contains(&y);
        f32::from(if inside { pixels[4 * (y * width + x) + 3] } else { 0 }) - 127.5
    };

    // Where two neighbours differ, a pixel's length of edge lies between them.
    let mut edges = Vec::new();
    for (x, y) in (0..HEIGHT_PX - 1).flat_map(|y| (0..width - 1).map(move |x| (x, y))) {
        let here = depth(x, y);
        for (step, next) in [(Vec2::X, depth(x + 1, y)), (Vec2::Y, depth(x, y + 1))] {
            if (here > 0.0) != (next > 0.0) {
                let crossing = vec2(x as f32, y as f32) + 0.5 + step * here / (here - next);
                let half = step.perp() * 0.5_f32.copysign(here);
                edges.push([-half, half].map(|end| (crossing + end - PEN_PX) / PIXELS_PER_EM));
            }
        }
    }
    Some(Outline { edges, advance: advance_px / PIXELS_PER_EM })
}
