//! Panels, buttons and the other small widgets.

use midlane_render::glam::{Vec2, vec2};
use midlane_render::{Align, Color, Figure, Rect};

use super::{Response, Role, Ui};
use crate::window::controls::flat;
use crate::window::{Key, Pad};

/// The share of a slider that its label takes.
const SLIDER_LABEL: f32 = 0.4;
const KNOB_PT: f32 = 11.0;
/// The light modules around a QR code, which a camera needs to find it.
const QUIET_MODULES: f32 = 3.0;

impl Ui<'_> {
    /// A background for other widgets. Touches do not go through it.
    pub fn panel(&mut self, rect: Rect) {
        self.cover(rect);
        let (theme, scene) = (&self.memory.theme, &mut *self.scene);
        let shape = rect.figure().rounded(theme.corner_pt * 1.4);
        let shadow = rect.moved(vec2(0.0, 4.0)).figure().rounded(theme.corner_pt * 1.4);
        scene.figure(shadow.blurred(12.0).color(Color::BLACK.alpha(0.35)));
        scene.figure(shape.gradient(theme.panel.shade(1.2), theme.panel));
        scene.figure(shape.stroke(1.0).color(theme.border));
    }

    /// Returns whether it was tapped.
    pub fn button(&mut self, rect: Rect, label: &str) -> bool {
        self.colored_button(rect, label, self.theme().control, self.theme().text)
    }

    /// A button in the accent: the one that the player most likely wants.
    pub fn primary_button(&mut self, rect: Rect, label: &str) -> bool {
        self.colored_button(rect, label, self.theme().accent, self.theme().text_on_accent)
    }

    /// A button that cannot be pressed.
    pub fn disabled_button(&mut self, rect: Rect, label: &str) {
        self.cover(rect);
        self.face(rect, self.theme().control.alpha(0.45), Response::default());
        self.write(rect.shrunk(6.0), label, Align::Centre, self.theme().muted, true);
    }

    /// A label with a switch. Returns whether it changed.
    pub fn toggle(&mut self, mut rect: Rect, label: &str, on: &mut bool) -> bool {
        let response = self.sense(rect, label);
        *on ^= response.tapped;
        let track = Rect::around(rect.cut_right(48.0).centre(), vec2(48.0, 28.0));
        self.label(rect, label, Align::Left);
        let (theme, scene) = (&self.memory.theme, &mut *self.scene);
        let (fill, side) = if *on { (theme.accent, 10.0) } else { (theme.control, -10.0) };
        scene.figure(track.figure().rounded(14.0).color(lit(fill, response)));
        scene.figure(track.figure().rounded(14.0).stroke(1.0).color(theme.border));
        self.knob(track.centre() + vec2(side, 0.0));
        response.tapped
    }

    /// A label, if it is not empty, and a value from 0 to 1. Returns whether it changed.
    pub fn slider(&mut self, mut rect: Rect, label: &str, value: &mut f32) -> bool {
        if !label.is_empty() {
            let name = rect.cut_left(rect.width() * SLIDER_LABEL);
            self.label(name, label, Align::Left);
        }
        let (id, before) = (self.claim(rect, label, Role::Drag), *value);
        let track = Rect::around(rect.centre(), vec2(rect.width() - 2.0 * KNOB_PT, 6.0));
        if let Some(hold) = self.hold(id) {
            *value = (flat(hold.at).x - track.min().x) / track.width().max(1.0);
        } else if self.memory.chosen == Some(id) {
            let step = |pad| if self.is_typed(Key::Pad(pad)) { 0.1 } else { 0.0 };
            *value += step(Pad::Right) - step(Pad::Left);
        }
        *value = value.clamp(0.0, 1.0);
        self.progress(track, *value);
        self.knob(track.place(vec2(*value, 0.5), Vec2::ZERO).centre());
        *value != before
    }

    /// Options side by side, of which one is chosen. Returns whether that changed.
    pub fn choice(&mut self, rect: Rect, options: &[&str], chosen: &mut usize) -> bool {
        let before = *chosen;
        self.face(rect, self.theme().control.shade(0.75), Response::default());
        for (index, (part, option)) in rect.columns(options.len(), 0.0).zip(options).enumerate() {
            let response = self.sense(part, option);
            let mut ink = if response.hovered { self.theme().accent } else { self.theme().text };
            if index == before {
                self.face(part.shrunk(2.0), self.theme().accent, response);
                ink = self.theme().text_on_accent;
            }
            self.write(part.shrunk(5.0), option, Align::Centre, ink, index == before);
            *chosen = if response.tapped { index } else { *chosen };
        }
        *chosen != before
    }

    /// A bar that is filled for `share` of its length, from 0 to 1.
    pub fn progress(&mut self, rect: Rect, share: f32) {
        let (theme, scene) = (&self.memory.theme, &mut *self.scene);
        scene.figure(rect.figure().rounded(theme.corner_pt).color(theme.control));
        if share > 0.0 {
            let done = Rect::at(rect.min(), rect.size() * vec2(share.min(1.0), 1.0));
            scene.figure(done.figure().rounded(theme.corner_pt).color(theme.accent));
        }
    }

    /// `text` as a QR code, black on white. Of a text beyond about 2,300 bytes nothing is drawn.
    pub fn qr_code(&mut self, rect: Rect, text: &str) {
        if self.memory.qr.0 != text {
            let modules =
                qrcode::QrCode::new(text).map(qrcode::QrCode::into_colors).unwrap_or_default();
            let dark = modules.into_iter().map(|module| module == qrcode::Color::Dark);
            self.memory.qr = (text.into(), dark.collect());
        }
        let (dark, scene) = (&self.memory.qr.1, &mut *self.scene);
        let Some(side) = Some(dark.len().isqrt()).filter(|&side| side > 0) else { return };
        let card = Rect::around(rect.centre(), Vec2::splat(rect.size().min_element()));
        let module = card.width() / (side as f32 + 2.0 * QUIET_MODULES);
        scene.figure(card.figure().rounded(module).color(Color::WHITE));
        for (y, row) in dark.chunks(side).enumerate() {
            let mut at = card.min() + (vec2(0.0, y as f32) + QUIET_MODULES) * module;
            for run in row.chunk_by(bool::eq) {
                let bar = Rect::at(at, vec2(run.len() as f32, 1.0) * module);
                at.x = bar.max().x;
                if run[0] {
                    // Bars overlap a little, or their smooth edges would leave pale seams.
                    scene.figure(bar.shrunk(-0.05 * module).figure().color(Color::BLACK));
                }
            }
        }
    }

    /// A control's background.
    pub(super) fn face(&mut self, rect: Rect, color: Color, response: Response) {
        let (theme, scene) = (&self.memory.theme, &mut *self.scene);
        let (shape, color) = (rect.figure().rounded(theme.corner_pt), lit(color, response));
        scene.figure(shape.gradient(color.shade(1.08), color.shade(0.86)));
        scene.figure(shape.stroke(1.0).color(theme.border));
    }

    fn colored_button(&mut self, rect: Rect, label: &str, color: Color, ink: Color) -> bool {
        let response = self.sense(rect, label);
        let rect = rect.shrunk(if response.held.is_some() { 1.5 } else { 0.0 });
        self.face(rect, color, response);
        self.write(rect.shrunk(6.0), label, Align::Centre, ink, true);
        response.tapped
    }

    fn knob(&mut self, at: Vec2) {
        let shadow = Figure::circle(at + Vec2::Y, KNOB_PT).blurred(2.0);
        self.scene.figure(shadow.color(Color::BLACK.alpha(0.45)));
        self.scene.figure(Figure::circle(at, KNOB_PT).color(Color::WHITE));
    }
}

fn lit(color: Color, response: Response) -> Color {
    match response {
        Response { held: Some(_), .. } => color.shade(0.8),
        Response { hovered: true, .. } => color.shade(1.15),
        _ => color,
    }
}
