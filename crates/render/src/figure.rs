use core::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, vec2};

use crate::Color;

/// Which distance function `sprites.wgsl` fills a quad with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Box = 0,
    Arrow = 1,
    Glyph = 2,
    Image = 3,
}

/// One quad, as `sprites.wgsl` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub(crate) centre: Vec3,
    pub(crate) kind: f32,
    pub(crate) along: Vec3,
    pub(crate) half_length: f32,
    pub(crate) across: Vec3,
    pub(crate) half_width: f32,
    /// Corner radius, stroke, blur and glow; for a glyph, its em and weight.
    pub(crate) style: [f32; 4],
    /// Half the arc's sweep; for a glyph or an image, its corner and size in its texture.
    pub(crate) detail: [f32; 4],
    /// Top and bottom.
    pub(crate) colors: [Color; 2],
}

impl Quad {
    /// No part of it is further from its centre.
    pub(crate) fn reach(&self) -> f32 {
        self.half_length + self.half_width + 2.0 * self.style[2]
    }
}

/// A flat shape with smooth edges at any size. The same figure can lie on the ground, in metres, or
/// on the screen, in points. It is white until painted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    kind: Kind,
    centre: Vec2,
    half_size: Vec2,
    direction: Vec2,
    corner_radius: f32,
    stroke: f32,
    blur: f32,
    glow: f32,
    sweep: f32,
    colors: [Color; 2],
}

impl Figure {
    /// A rectangle around `centre`.
    pub fn rect(centre: Vec2, size: Vec2) -> Self {
        Self {
            kind: Kind::Box,
            centre,
            half_size: size / 2.0,
            direction: Vec2::X,
            corner_radius: 0.0,
            stroke: 0.0,
            blur: 0.0,
            glow: 0.0,
            sweep: TAU,
            colors: [Color::WHITE; 2],
        }
    }

    /// A disc.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::rect(centre, Vec2::splat(2.0 * radius)).rounded(radius)
    }

    /// A line with round ends.
    pub fn line(from: Vec2, to: Vec2, width: f32) -> Self {
        let size = vec2(from.distance(to) + width, width);
        Self::rect(from.midpoint(to), size).rounded(width / 2.0).facing(to - from)
    }

    /// A triangle whose base, `width` wide, is centred on `base`.
    pub fn arrow(base: Vec2, tip: Vec2, width: f32) -> Self {
        let bounds = Self::rect(base.midpoint(tip), vec2(base.distance(tip), width));
        Self { kind: Kind::Arrow, ..bounds.facing(tip - base) }
    }

    /// Turns its x axis to point along `direction`.
    #[must_use]
    pub fn facing(self, direction: Vec2) -> Self {
        Self { direction: direction.normalize_or(Vec2::X), ..self }
    }

    /// Rounds a rectangle's corners.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        Self { corner_radius: radius.min(self.half_size.min_element()), ..self }
    }

    /// Keeps only a band of this width inside its edge.
    #[must_use]
    pub fn stroke(self, width: f32) -> Self {
        Self { stroke: width, ..self }
    }

    /// Keeps only a sector of a circle, in radians clockwise from +x.
    #[must_use]
    pub fn arc(self, start: f32, sweep: f32) -> Self {
        Self { sweep: sweep.abs(), direction: Vec2::from_angle(start + sweep / 2.0), ..self }
    }

    /// Fades its edge out over this distance to either side.
    #[must_use]
    pub fn blurred(self, distance: f32) -> Self {
        Self { blur: distance, ..self }
    }

    /// Makes it add light, from 0 (it covers what is behind) to 1 (it only brightens).
    #[must_use]
    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Paints it.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        self.gradient(color, color)
    }

    /// Paints it from top to bottom.
    #[must_use]
    pub fn gradient(self, top: Color, bottom: Color) -> Self {
        Self { colors: [top, bottom], ..self }
    }

    /// Lays it in the plane through `origin` that has these x and y axes.
    pub(crate) fn quad(&self, origin: Vec3, [x, y]: [Vec3; 2]) -> Quad {
        let lay = |flat: Vec2| x * flat.x + y * flat.y;
        Quad {
            centre: origin + lay(self.centre),
            kind: f32::from(self.kind as u8),
            along: lay(self.direction),
            half_length: self.half_size.x,
            across: lay(self.direction.perp()),
            half_width: self.half_size.y,
            style: [self.corner_radius, self.stroke, self.blur, self.glow],
            detail: [self.sweep / 2.0, 0.0, 0.0, 0.0],
            colors: self.colors,
        }
    }
}
