//! Text as signed distance fields: one small image of each piece serves every size, weight and
//! outline.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3, uvec2, vec2};

use super::clusters::clusters;
use super::outline::{is_built_in, outline};
use super::{Align, TextStyle};
use crate::Color;
use crate::figure::{Kind, Quad};

pub(crate) const ATLAS_TEXELS: u32 = 2048;
/// Pieces stand side by side on shelves of this height.
const SHELF_TEXELS: u32 = 80;
const TEXELS_PER_EM: f32 = 44.0;
/// How far from the outline the field reaches. `sprites.wgsl` has the same number.
const SPREAD_EM: f32 = 0.16;
const OUTLINE_EM: f32 = 0.085;
const CAP_HEIGHT_EM: f32 = 0.7;
/// The share of the built-in font's thickening that a platform's font gets. More would fill in
/// the gaps of a Chinese character.
const FALLBACK_WEIGHT: f32 = 0.35;

/// A piece's texels, and where they lie from the pen, in ems with y pointing down.
#[derive(Clone, Copy, Debug)]
struct Cell {
    texel: UVec2,
    size: UVec2,
    corner_em: Vec2,
    advance_em: f32,
    weight: f32,
}

/// A field that is still to be uploaded.
#[derive(Debug)]
pub(crate) struct Upload {
    pub(crate) texel: UVec2,
    pub(crate) size: UVec2,
    pub(crate) field: Vec<u8>,
}

#[derive(Debug, Default)]
pub(crate) struct Atlas {
    cells: HashMap<Box<str>, Cell>,
    /// Where the next piece goes.
    free: UVec2,
    pub(crate) uploads: Vec<Upload>,
}

impl Atlas {
    /// Starts afresh on the last shelf, so that the next frame's text is sure to fit. Called
    /// between frames, when no quad refers to a cell.
    pub(crate) fn make_room(&mut self) {
        if self.free.y + 2 * SHELF_TEXELS > ATLAS_TEXELS {
            self.cells.clear();
            self.free = UVec2::ZERO;
        }
    }

    pub(crate) fn lay_out(&mut self, line: &str, style: &TextStyle, quads: &mut Vec<Quad>) {
        // The cells know their advances, which saves asking the font.
        let advances = clusters(line).map(|piece| self.cell(piece).advance_em + style.tracking());
        let width = || advances.sum::<f32>() * style.size;
        let before = match style.align {
            Align::Left => 0.0,
            Align::Centre => width() / 2.0,
            Align::Right => width(),
        };
        let start =
            style.at + vec2(style.weight * style.size - before, CAP_HEIGHT_EM / 2.0 * style.size);
        // All outlines go under all fills, or each would bite into the letter before it.
        for (color, rim) in [(style.outline, OUTLINE_EM), (style.color, 0.0)] {
            if color == Color::CLEAR {
                continue;
            }
            let mut pen = start;
            for piece in clusters(line) {
                let cell = self.cell(piece);
                if cell.size != UVec2::ZERO {
                    quads.push(cell.quad(pen, style.size, style.weight * cell.weight + rim, color));
                }
                pen.x += (cell.advance_em + style.tracking()) * style.size;
            }
        }
    }

    /// A piece that is blank, or finds no room, has no size.
    fn cell(&mut self, piece: &str) -> Cell {
        if let Some(&cell) = self.cells.get(piece) {
            return cell;
        }
        let outline = outline(piece);
        let ends = || outline.edges.as_flattened().iter().copied();
        let corner_em = ends().reduce(Vec2::min).unwrap_or_default() - SPREAD_EM;
        let extent = ends().reduce(Vec2::max).map_or(Vec2::ZERO, |far| far + SPREAD_EM - corner_em);
        let mut size = (extent * TEXELS_PER_EM).ceil().as_uvec2();
        size = size.min(uvec2(ATLAS_TEXELS, SHELF_TEXELS));
        if self.free.x + size.x > ATLAS_TEXELS {
            self.free = uvec2(0, self.free.y + SHELF_TEXELS);
        }
        if self.free.y + SHELF_TEXELS > ATLAS_TEXELS {
            size = UVec2::ZERO;
        }
        let weight = if is_built_in(piece) { 1.0 } else { FALLBACK_WEIGHT };
        let cell = Cell { texel: self.free, size, corner_em, advance_em: outline.advance, weight };
        if size != UVec2::ZERO {
            let in_texels = |edge: &[Vec2; 2]| edge.map(|end| (end - corner_em) * TEXELS_PER_EM);
            let field = distance_field(outline.edges.iter().map(in_texels), size);
            self.uploads.push(Upload { texel: cell.texel, size, field });
        }
        self.free.x += size.x;
        self.cells.insert(piece.into(), cell);
        cell
    }
}

impl Cell {
    /// Half a texel is left off each side, where filtering would reach a neighbour.
    fn quad(&self, pen: Vec2, size: f32, weight: f32, color: Color) -> Quad {
        let texels = self.size.as_vec2();
        let half = (texels - 1.0) / TEXELS_PER_EM * size / 2.0;
        let corner = (self.texel.as_vec2() + 0.5) / ATLAS_TEXELS as f32;
        let extent = (texels - 1.0) / ATLAS_TEXELS as f32;
        Quad {
            centre: (pen + (self.corner_em + texels / TEXELS_PER_EM / 2.0) * size).extend(0.0),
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

/// Each texel's distance to the nearest edge: above 127.5 inside the outline, below it outside.
/// An edge visits only the texels within its reach.
fn distance_field(edges: impl Iterator<Item = [Vec2; 2]>, size: UVec2) -> Vec<u8> {
    const REACH: f32 = SPREAD_EM * TEXELS_PER_EM;
    // The squared distance, and the change in winding from the texel on the left.
    let mut texels = vec![(REACH * REACH, 0); size.element_product() as usize];
    for [from, to] in edges {
        let edge = to - from;
        let low = (from.min(to) - REACH).as_uvec2();
        let high = ((from.max(to) + REACH).as_uvec2() + 1).min(size);
        for y in low.y..high.y {
            let (row, level) =
                (&mut texels[(y * size.x) as usize..][..size.x as usize], y as f32 + 0.5);
            for x in low.x..high.x {
                let offset = vec2(x as f32 + 0.5, level) - from;
                let share = (offset.dot(edge) / edge.length_squared().max(1e-9)).clamp(0.0, 1.0);
                let nearest = &mut row[x as usize].0;
                *nearest = nearest.min(offset.distance_squared(edge * share));
            }
            let crossing = (from.x + edge.x * (level - from.y) / edge.y).round() as usize;
            if let Some(texel) =
                row.get_mut(crossing).filter(|_| (from.y <= level) != (to.y <= level))
            {
                texel.1 += if edge.y > 0.0 { 1 } else { -1 };
            }
        }
    }
    let rows = texels.chunks(size.x as usize).flat_map(|row| {
        row.iter().scan(0, |winding, &(nearest, change)| {
            *winding += change;
            let depth = nearest.sqrt() * if *winding == 0 { -1.0 } else { 1.0 };
            Some((127.5 + depth / REACH * 127.5).round() as u8)
        })
    });
    rows.collect()
}
