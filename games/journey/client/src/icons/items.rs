//! An icon for each item, by its name in the content.

use midlane::render::Color;

use super::Stroke::*;
use super::abilities::STAFF;
use super::signs::{CLOUD, STAR, SWORD};
use super::{Icon, RING};
use crate::palette::*;

const MIGHT: Color = Color::hex(0x9a4a30);
const MAGIC: Color = Color::hex(0x5a4aa0);
const GUARD: Color = Color::hex(0x2f7566);
const HASTE: Color = Color::hex(0x35699e);

pub(crate) fn of(name: &str) -> (Color, Icon) {
    drawn_for(name).unwrap_or((color_for(name), STAR))
}

pub(crate) fn drawn_for(name: &str) -> Option<(Color, Icon)> {
    Some(match name {
        "iron_staff" => (MIGHT, STAFF),
        "star_sword" => (MIGHT, STAR_SWORD),
        "gold_bells" => (MIGHT, BELLS),
        "jade_beads" => (MAGIC, BEADS),
        "palm_fan" => (MAGIC, FAN),
        "jade_vase" => (MAGIC, VASE),
        "gold_gourd" => (MAGIC, GOURD),
        "tiger_kilt" => (GUARD, KILT),
        "chain_mail" => (GUARD, MAIL),
        "ginseng_fruit" => (GUARD, FRUIT),
        "straw_sandals" => (HASTE, SANDALS),
        "cloud_boots" => (HASTE, BOOTS),
        _ => return None,
    })
}

const STAR_SWORD: Icon = &[Inset(SWORD, [0.0; 2], 1.1), Inset(STAR, [-0.34, -0.38], 0.4)];
const BELL: Icon = &[
    Arc([0.0, -0.7], 0.3, 0.12, RING, FOE),
    Disc([0.0; 2], 0.62, GOLD),
    Line([0.0, 0.15], [0.0, 0.55], 0.16, WOOD),
];
const BELLS: Icon = &[Inset(BELL, [0.0, -0.26], 0.5), Both(&[Inset(BELL, [0.35, 0.3], 0.5)])];
const BEADS: Icon = &[Around(9, &[Disc([0.0, -0.46], 0.15, JADE)]), Disc([0.0, 0.52], 0.18, GOLD)];
const FAN: Icon = &[
    Line([-0.56, 0.56], [0.0, 0.0], 0.11, GOLD),
    Line([0.02, -0.02], [0.24, -0.24], 0.8, GRASS),
    Line([-0.3, 0.3], [0.44, -0.44], 0.06, FLAME),
    Line([0.0, 0.0], [-0.06, -0.38], 0.05, FLAME),
    Line([0.0, 0.0], [0.38, 0.06], 0.05, FLAME),
];
const VASE: Icon = &[
    Line([0.0, -0.4], [0.4, -0.66], 0.08, SELF),
    Disc([0.0, 0.24], 0.38, JADE),
    Slab([0.0, -0.2], [0.22, 0.5], 0.03, JADE),
    Line([-0.17, -0.42], [0.17, -0.42], 0.1, PAPER),
    Line([-0.2, 0.6], [0.2, 0.6], 0.1, PAPER),
];
const GOURD: Icon = &[
    Line([0.0, -0.66], [0.0, -0.4], 0.14, WOOD),
    Disc([0.0, -0.26], 0.27, GOLD),
    Disc([0.0, 0.27], 0.41, GOLD),
    Line([-0.2, -0.06], [0.2, -0.06], 0.11, FOE),
    Line([0.2, -0.06], [0.5, 0.1], 0.08, FOE),
];
const KILT: Icon = &[
    Both(&[Tip([0.3, 0.46], [0.3, -0.5], 0.6, WILD)]),
    Slab([0.0, 0.04], [0.72, 0.84], 0.0, WILD),
    Both(&[Tip([0.36, 0.46], [0.24, -0.12], 0.15, INK)]),
    Tip([0.0, 0.46], [0.0, -0.12], 0.15, INK),
    Line([-0.36, -0.38], [0.36, -0.38], 0.16, LACQUER),
];
const MAIL: Icon = &[
    Both(&[Line([0.2, -0.38], [0.52, -0.2], 0.3, GOLD)]),
    Slab([0.0, 0.05], [0.76, 1.0], 0.14, STEEL),
    Both(&[
        Arc([0.17, -0.1], 0.17, 0.05, [0.0, 180.0], SLATE),
        Arc([0.17, 0.18], 0.17, 0.05, [0.0, 180.0], SLATE),
    ]),
    Disc([0.0, -0.5], 0.17, GUARD),
];
const FRUIT: Icon = &[
    Both(&[Line([0.04, -0.46], [0.34, -0.58], 0.17, SELF)]),
    Disc([0.0, 0.08], 0.52, SKIN),
    Both(&[Arc([0.19, -0.02], 0.12, 0.05, [20.0, 140.0], WOOD), Disc([0.31, 0.22], 0.08, PIG)]),
    Disc([0.0, 0.3], 0.06, LACQUER),
];
const SANDALS: Icon = &[Both(&[
    Line([0.28, -0.34], [0.23, 0.36], 0.4, SAND),
    Line([0.28, -0.32], [0.11, 0.0], 0.08, LACQUER),
    Line([0.28, -0.32], [0.42, 0.02], 0.08, LACQUER),
])];
const BOOTS: Icon = &[
    Slab([-0.1, -0.2], [0.42, 0.76], 0.06, FOE),
    Line([-0.14, 0.08], [0.36, 0.1], 0.34, FOE),
    Line([-0.3, -0.55], [0.1, -0.55], 0.13, GOLD),
    Inset(CLOUD, [0.0, 0.42], 0.72),
];
