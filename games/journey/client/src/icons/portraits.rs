//! Heroes' faces.

use midlane::render::Color;

use super::Stroke::*;
use super::{Icon, RING};
use crate::palette::*;

/// A hero's face, and the colour behind it.
pub(crate) fn of(hero: &str) -> (Color, Icon) {
    match hero {
        "wukong" => (Color::hex(0xc23a2a), WUKONG),
        "bajie" => (Color::hex(0x7565b0), BAJIE),
        "wujing" => (Color::hex(0xc9973a), WUJING),
        "sanzang" => (Color::hex(0x3a9c78), SANZANG),
        "aolie" => (Color::hex(0x2f6cc4), AOLIE),
        "honghaier" => (Color::hex(0x5c3050), HONGHAIER),
        other => (color_for(other), WANDERER),
    }
}

const BEARD: Color = Color::hex(0xc8452a);

pub(super) const WUKONG: Icon = &[
    Both(&[Disc([0.66, 0.1], 0.2, SKIN)]),
    Tip([0.0, -0.5], [0.06, -0.88], 0.4, FUR),
    Disc([0.0, 0.06], 0.66, FUR),
    Both(&[Disc([0.22, 0.06], 0.29, SKIN)]),
    Slab([0.0, 0.38], [0.66, 0.5], 0.25, SKIN),
    Both(&[Line([0.22, 0.02], [0.22, 0.12], 0.13, INK), Disc([0.05, 0.3], 0.025, WOOD)]),
    Arc([0.0, 0.3], 0.22, 0.05, [40.0, 100.0], WOOD),
    Line([-0.52, -0.3], [0.52, -0.3], 0.13, GOLD),
    Both(&[Arc([0.12, -0.4], 0.15, 0.09, RING, GOLD)]),
];
pub(super) const BAJIE: Icon = &[
    Both(&[Tip([0.46, -0.3], [0.95, 0.16], 0.56, PIG)]),
    Slab([0.0, -0.54], [0.66, 0.46], 0.18, INK),
    Slab([0.0, 0.16], [1.3, 1.16], 0.58, PIG),
    Disc([0.0, -0.56], 0.08, JADE),
    Both(&[Disc([0.28, -0.06], 0.075, INK), Tip([0.35, 0.52], [0.47, 0.16], 0.15, PAPER)]),
    Slab([0.0, 0.28], [0.58, 0.42], 0.21, Color::hex(0xe07f80)),
    Both(&[Line([0.11, 0.24], [0.11, 0.32], 0.1, LACQUER)]),
];
const WUJING: Icon = &[
    Both(&[Tip([0.4, 0.0], [0.88, -0.25], 0.5, BEARD)]),
    Disc([0.0, 0.2], 0.62, BEARD),
    Slab([0.0, -0.2], [1.0, 1.0], 0.48, RIVER_SKIN),
    Line([-0.44, -0.4], [0.44, -0.4], 0.09, GOLD),
    Both(&[Disc([0.2, -0.06], 0.07, INK), Line([0.09, -0.17], [0.35, -0.25], 0.09, BEARD)]),
    Both(&[Line([0.04, 0.2], [0.34, 0.28], 0.17, BEARD)]),
    Both(&[Disc([0.58, 0.54], 0.15, PAPER), Disc([0.31, 0.72], 0.15, PAPER)]),
    Disc([0.0, 0.79], 0.15, PAPER),
];
const SANZANG: Icon = &[
    Both(&[Line([0.56, -0.1], [0.6, 0.58], 0.16, PAPER)]),
    Disc([0.0, 0.22], 0.54, SKIN),
    Slab([0.0, -0.34], [0.96, 0.4], 0.15, LACQUER),
    Both(&[
        Tip([0.42, -0.16], [0.64, -0.64], 0.3, GOLD),
        Tip([0.22, -0.2], [0.33, -0.8], 0.32, GOLD),
    ]),
    Tip([0.0, -0.2], [0.0, -0.92], 0.38, FLAME),
    Line([-0.5, -0.17], [0.5, -0.17], 0.12, GOLD),
    Both(&[Arc([0.22, 0.14], 0.14, 0.05, [20.0, 140.0], INK)]),
    Disc([0.0, 0.03], 0.045, LACQUER),
    Arc([0.0, 0.36], 0.18, 0.045, [45.0, 90.0], LACQUER),
];
const AOLIE: Icon = &[
    Both(&[
        Line([0.22, -0.3], [0.4, -0.76], 0.11, GOLD),
        Line([0.32, -0.54], [0.58, -0.6], 0.08, GOLD),
    ]),
    Both(&[Tip([0.35, -0.08], [0.9, -0.22], 0.42, ICE), Tip([0.3, 0.15], [0.82, 0.3], 0.4, ICE)]),
    Tip([0.0, 0.55], [0.0, 0.92], 0.3, ICE),
    Disc([0.0, 0.0], 0.49, PAPER),
    Slab([0.0, 0.38], [0.58, 0.56], 0.24, PAPER),
    Tip([0.0, -0.46], [0.0, -0.1], 0.26, WATER),
    Both(&[Line([0.17, 0.04], [0.3, -0.04], 0.11, INK), Disc([0.1, 0.46], 0.04, WATER)]),
    Both(&[Arc([0.34, 0.68], 0.28, 0.05, [250.0, 110.0], GOLD)]),
];
const HONGHAIER: Icon = &[
    Both(&[Disc([0.5, -0.38], 0.23, FOE)]),
    Inset(super::signs::FLAMES, [0.0, -0.52], 0.6),
    Disc([0.0, 0.1], 0.6, FOE),
    Slab([0.0, 0.3], [1.08, 0.88], 0.44, SKIN),
    Both(&[Tip([0.28, -0.2], [0.38, -0.52], 0.15, PAPER), Disc([0.36, 0.42], 0.09, PIG)]),
    Both(&[
        Line([0.22, 0.2], [0.22, 0.28], 0.13, INK),
        Line([0.12, 0.1], [0.33, 0.02], 0.05, LACQUER),
    ]),
    Arc([0.0, 0.46], 0.15, 0.15, [0.0, 180.0], LACQUER),
];
const WANDERER: Icon = &[
    Disc([0.0, 0.2], 0.52, SKIN),
    Both(&[Line([0.2, 0.18], [0.2, 0.26], 0.12, INK)]),
    Tip([0.0, 0.02], [0.0, -0.72], 1.8, SAND),
];
