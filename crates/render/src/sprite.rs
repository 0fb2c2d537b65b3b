use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::figure::{Kind, Quad};
use crate::{Color, Figure, Rect, Texture};

/// A [`Figure`] that is filled with a texture. It keeps the figure's corners, rim and blur, and is
/// multiplied by its colour. It goes wherever a figure does.
///
/// Each change of texture from one sprite to the next is a draw call, so put many on one sheet.
#[derive(Clone, Debug)]
pub struct Sprite {
    figure: Figure,
    /// With the part of it that shows, in texels.
    fill: Option<(Texture, Rect)>,
}

impl Sprite {
    /// Stretches all of `texture` over a rectangle or a circle.
    pub fn new(texture: &Texture, figure: Figure) -> Self {
        Self { figure, fill: Some((texture.clone(), Rect::at(Vec2::ZERO, texture.size()))) }
    }

    /// Shows only this part of the texture, in texels.
    #[must_use]
    pub fn part(self, texels: Rect) -> Self {
        Self { fill: self.fill.map(|(texture, _)| (texture, texels)), ..self }
    }

    pub(crate) fn texture(&self) -> Option<&Texture> {
        self.fill.as_ref().map(|(texture, _)| texture)
    }

    pub(crate) fn quad(&self, origin: Vec3, axes: [Vec3; 2]) -> Quad {
        let quad = self.figure.quad(origin, axes);
        let Some((texture, part)) = &self.fill else { return quad };
        let (corner, size) = (part.min() / texture.size(), part.size() / texture.size());
        let detail = [corner.x, corner.y, size.x, size.y];
        Quad { kind: f32::from(Kind::Image as u8), detail, ..quad }
    }
}

impl From<Figure> for Sprite {
    fn from(figure: Figure) -> Self {
        Self { figure, fill: None }
    }
}

/// A corner of a triangle on the screen: see [`Scene::triangles`](crate::Scene::triangles).
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex2d {
    at: Vec2,
    uv: Vec2,
    color: Color,
}

impl Vertex2d {
    /// `at` is in points and `uv` runs from 0 to 1. `color` multiplies the texture, and is itself
    /// already multiplied by its opacity.
    pub fn new(at: Vec2, uv: Vec2, color: Color) -> Self {
        Self { at, uv, color }
    }
}
