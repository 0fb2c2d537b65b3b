//! Glyphs as signed distance fields: one small image of each serves every size, weight and outline.

use std::collections::HashMap;

use ab_glyph::{Font, GlyphId, OutlineCurve};
use glam::{UVec2, Vec2, Vec3, uvec2, vec2};

use crate::figure::{Kind, Sprite};
use crate::text::{FONT, TextStyle, em_per_unit};
use crate::{Align, Color};

pub(crate) const ATLAS_TEXELS: u32 = 1024;
pub(crate) const CELL_TEXELS: u32 = 64;
const CELLS_PER_ROW: u32 = ATLAS_TEXELS / CELL_TEXELS;
const TEXELS_PER_EM: f32 = 44.0;
/// How far from the outline the field reaches. `sprites.wgsl` has the same number.
const SPREAD_EM: f32 = 0.16;
const OUTLINE_EM: f32 = 0.085;
const CAP_HEIGHT_EM: f32 = 0.7;

/// A glyph's cell, and the part of the em square that it shows, with y pointing down.
#[derive(Clone, Copy, Debug)]
struct Cell {
    texel: UVec2,
    corner_em: Vec2,
    size_em: Vec2,
}

/// The glyphs in the atlas, and the cells that are still to be uploaded.
#[derive(Debug, Default)]
pub(crate) struct Atlas {
    /// `None` for a glyph with nothing to draw.
    cells: HashMap<GlyphId, Option<Cell>>,
    pub(crate) uploads: Vec<(UVec2, Vec<u8>)>,
}

impl Atlas {
    /// Starts afresh if the atlas is full. Called between frames, when no sprite refers to a cell.
    pub(crate) fn make_room(&mut self) {
        if self.is_full() {
            self.cells.clear();
        }
    }

    pub(crate) fn lay_out(&mut self, line: &str, style: &TextStyle, sprites: &mut Vec<Sprite>) {
        let before = match style.align {
            Align::Left => 0.0,
            Align::Centre => style.width(line) / 2.0,
            Align::Right => style.width(line),
        };
        let start =
            style.at + vec2(style.weight * style.size - before, CAP_HEIGHT_EM / 2.0 * style.size);
        // All outlines go under all fills, or each would bite into the letter before it.
        for (color, weight) in
            [(style.outline, style.weight + OUTLINE_EM), (style.color, style.weight)]
        {
            if color == Color::CLEAR {
                continue;
            }
            let mut pen = start;
            for (glyph, advance) in style.glyphs(line) {
                sprites.extend(
                    self.cell(glyph).map(|cell| cell.sprite(pen, style.size, weight, color)),
                );
                pen.x += advance * style.size;
            }
        }
    }

    fn is_full(&self) -> bool {
        self.cells.len() as u32 == CELLS_PER_ROW * CELLS_PER_ROW
    }

    fn cell(&mut self, glyph: GlyphId) -> Option<Cell> {
        if !self.cells.contains_key(&glyph) && !self.is_full() {
            let index = self.cells.len() as u32;
            let texel = uvec2(index % CELLS_PER_ROW, index / CELLS_PER_ROW) * CELL_TEXELS;
            let cell = self.draw(glyph, texel);
            self.cells.insert(glyph, cell);
        }
        *self.cells.get(&glyph)?
    }

    fn draw(&mut self, glyph: GlyphId, texel: UVec2) -> Option<Cell> {
        let edges = edges_of(glyph);
        let ends = || edges.iter().map(|edge| edge[0]);
        let corner_em = ends().reduce(Vec2::min)? - SPREAD_EM;
        let size_em = (ends().reduce(Vec2::max)? + SPREAD_EM - corner_em)
            .min(Vec2::splat(CELL_TEXELS as f32 / TEXELS_PER_EM));
        let field = (0..CELL_TEXELS * CELL_TEXELS).map(|index| {
            let offset =
                (uvec2(index % CELL_TEXELS, index / CELL_TEXELS).as_vec2() + 0.5) / TEXELS_PER_EM;
            let within = offset.cmplt(size_em).all();
            let depth = if within { depth_inside(&edges, corner_em + offset) } else { -SPREAD_EM };
            (127.5 + depth / SPREAD_EM * 127.5).round() as u8
        });
        self.uploads.push((texel, field.collect()));
        Some(Cell { texel, corner_em, size_em })
    }
}

impl Cell {
    fn sprite(&self, pen: Vec2, size: f32, weight: f32, color: Color) -> Sprite {
        let half = self.size_em * size / 2.0;
        let corner = self.texel.as_vec2() / ATLAS_TEXELS as f32;
        let extent = self.size_em * TEXELS_PER_EM / ATLAS_TEXELS as f32;
        Sprite {
            centre: (pen + self.corner_em * size + half).extend(0.0),
            kind: f32::from(Kind::Glyph as u8),
            along: Vec3::X,
            half_length: half.x,
            across: Vec3::Y,
            half_width: half.y,
            style: [size, weight, 0.0, 0.0],
            detail: [corner.x, corner.y, extent.x, extent.y],
            colors: [color; 2],
        }
    }
}

/// A glyph's outline as straight edges, in ems with y pointing down.
fn edges_of(glyph: GlyphId) -> Vec<[Vec2; 2]> {
    const STEPS: u8 = 4;
    let scale = em_per_unit();
    let em = |point: ab_glyph::Point| vec2(point.x, -point.y) * scale;
    let mut edges = Vec::new();
    for curve in FONT.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
        let [a, b, c, d] = match curve {
            OutlineCurve::Line(a, b) => {
                edges.push([em(a), em(b)]);
                continue;
            }
            OutlineCurve::Quad(a, b, c) => {
                [em(a), em(a).lerp(em(b), 2.0 / 3.0), em(c).lerp(em(b), 2.0 / 3.0), em(c)]
            }
            OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d].map(em),
        };
        let at = |step: u8| {
            let t = f32::from(step) / f32::from(STEPS);
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        };
        edges.extend((0..STEPS).map(|step| [at(step), at(step + 1)]));
    }
    edges
}

/// The distance to the nearest edge: positive inside the outline, negative outside.
fn depth_inside(edges: &[[Vec2; 2]], point: Vec2) -> f32 {
    let (mut nearest_squared, mut winding) = (f32::MAX, 0);
    for &[from, to] in edges {
        let (edge, offset) = (to - from, point - from);
        let share = (offset.dot(edge) / edge.length_squared().max(1e-12)).clamp(0.0, 1.0);
        nearest_squared = nearest_squared.min(offset.distance_squared(edge * share));
        let downward = to.y > from.y;
        if (from.y <= point.y) != (to.y <= point.y) && (edge.perp_dot(offset) > 0.0) == downward {
            winding += if downward { 1 } else { -1 };
        }
    }
    if winding == 0 { -nearest_squared.sqrt() } else { nearest_squared.sqrt() }
}
