//! Icons as lists of strokes, so that they are sharp at any size and cost no texture.

pub(crate) mod abilities;
pub(crate) mod items;
pub(crate) mod portraits;
pub(crate) mod signs;

use midlane::render::glam::Vec2;
use midlane::render::{Color, Figure, Scene};

/// A point within the unit circle, with y down.
type At = [f32; 2];

#[derive(Clone, Copy)]
pub(crate) enum Stroke {
    /// Centre and radius.
    Disc(At, f32, Color),
    /// Two ends and a width.
    Line(At, At, f32, Color),
    /// The middle of a triangle's base, its tip, and its width.
    Tip(At, At, f32, Color),
    /// Centre, size and corner radius.
    Slab(At, At, f32, Color),
    /// Centre, outer radius, width, and start and sweep in degrees clockwise from the right.
    Arc(At, f32, f32, [f32; 2], Color),
    /// Another icon, with its centre and scale.
    Inset(Icon, At, f32),
    /// Strokes and their mirror image.
    Both(Icon),
    /// Strokes repeated so many times around the centre.
    Around(u8, Icon),
}

pub(crate) type Icon = &'static [Stroke];

const RING: [f32; 2] = [0.0, 360.0];

pub(crate) fn draw(scene: &mut Scene, icon: Icon, centre: Vec2, radius: f32) {
    Pen { centre, right: Vec2::X * radius, is_mirrored: false }.draw(scene, icon);
}

/// An icon on a disc of its colour.
pub(crate) fn draw_badge(scene: &mut Scene, (color, icon): (Color, Icon), at: Vec2, radius: f32) {
    scene.figure(Figure::circle(at, radius).gradient(color, color.shade(0.45)));
    draw(scene, icon, at, radius);
}

#[derive(Clone, Copy)]
struct Pen {
    centre: Vec2,
    /// Where the icon's (1, 0) lies from its centre.
    right: Vec2,
    is_mirrored: bool,
}

impl Pen {
    fn direction(self, [x, y]: At) -> Vec2 {
        self.right.rotate(Vec2::new(if self.is_mirrored { -x } else { x }, y))
    }

    fn draw(self, scene: &mut Scene, icon: Icon) {
        let (place, unit) = (|at| self.centre + self.direction(at), self.right.length());
        for &stroke in icon {
            match stroke {
                Stroke::Disc(at, radius, color) => {
                    scene.figure(Figure::circle(place(at), radius * unit).color(color));
                }
                Stroke::Line(from, to, width, color) => {
                    scene.figure(Figure::line(place(from), place(to), width * unit).color(color));
                }
                Stroke::Tip(base, tip, width, color) => {
                    scene.figure(Figure::arrow(place(base), place(tip), width * unit).color(color));
                }
                Stroke::Slab(at, size, corner, color) => {
                    let slab = Figure::rect(place(at), Vec2::from(size) * unit);
                    scene.figure(slab.rounded(corner * unit).facing(self.right).color(color));
                }
                Stroke::Arc(at, radius, width, [start, sweep], color) => {
                    let middle = Vec2::from_angle((start + sweep / 2.0).to_radians());
                    let (middle, sweep) = (self.direction(middle.into()), sweep.to_radians());
                    let ring = Figure::circle(place(at), radius * unit).stroke(width * unit);
                    scene.figure(ring.arc(middle.to_angle() - sweep / 2.0, sweep).color(color));
                }
                Stroke::Inset(icon, at, scale) => {
                    Self { centre: place(at), right: self.right * scale, ..self }.draw(scene, icon);
                }
                Stroke::Both(icon) => {
                    self.draw(scene, icon);
                    Self { is_mirrored: !self.is_mirrored, ..self }.draw(scene, icon);
                }
                Stroke::Around(count, icon) => {
                    for index in 0..count {
                        let turn = core::f32::consts::TAU * f32::from(index) / f32::from(count);
                        let right = self.right.rotate(Vec2::from_angle(turn));
                        Self { right, ..self }.draw(scene, icon);
                    }
                }
            }
        }
    }
}
