//! Pictures that menus, abilities and items share.

use super::Stroke::*;
use super::{Icon, RING};
use crate::palette::*;

pub(crate) const SWORD: Icon = &[
    Line([-0.2, 0.2], [0.36, -0.36], 0.2, PAPER),
    Tip([0.36, -0.36], [0.62, -0.62], 0.2, PAPER),
    Line([-0.5, 0.5], [-0.25, 0.25], 0.13, WOOD),
    Line([-0.42, 0.06], [-0.06, 0.42], 0.12, GOLD),
    Disc([-0.52, 0.52], 0.1, GOLD),
];
pub(crate) const SWORDS: Icon = &[Both(SWORD)];
pub(crate) const SHIELD: Icon = &[
    Slab([0.0, -0.2], [0.96, 0.7], 0.1, GOLD),
    Tip([0.0, 0.08], [0.0, 0.66], 0.96, GOLD),
    Slab([0.0, -0.17], [0.72, 0.52], 0.05, STEEL),
    Tip([0.0, 0.05], [0.0, 0.48], 0.72, STEEL),
    Disc([0.0, -0.08], 0.15, LACQUER),
];
pub(crate) const FLAMES: Icon = &[
    Disc([0.0, 0.22], 0.42, FIRE),
    Tip([0.0, 0.1], [0.08, -0.72], 0.78, FIRE),
    Tip([-0.22, 0.2], [-0.45, -0.38], 0.38, FIRE),
    Disc([0.0, 0.33], 0.24, FLAME),
    Tip([0.0, 0.26], [0.04, -0.25], 0.45, FLAME),
];
pub(crate) const SNOWFLAKE: Icon = &[Around(
    6,
    &[
        Line([0.0, 0.0], [0.0, -0.64], 0.1, PAPER),
        Both(&[Line([0.0, -0.36], [0.17, -0.5], 0.08, ICE)]),
    ],
)];
pub(crate) const CLOUD: Icon = &[
    Disc([0.12, -0.12], 0.3, PAPER),
    Disc([0.44, 0.08], 0.22, PAPER),
    Disc([-0.18, 0.06], 0.22, PAPER),
    Line([-0.5, 0.2], [0.42, 0.2], 0.2, PAPER),
    Line([-0.66, -0.04], [-0.48, -0.04], 0.08, PAPER),
    Line([-0.5, -0.28], [-0.28, -0.28], 0.08, PAPER),
];
pub(crate) const STAR: Icon =
    &[Around(5, &[Tip([0.0, -0.12], [0.0, -0.72], 0.42, GOLD)]), Disc([0.0; 2], 0.26, GOLD)];
pub(crate) const CROSS: Icon = &[
    Around(2, &[Line([0.0, 0.0], [0.0, 0.45], 0.26, PAPER)]),
    Line([-0.45, 0.0], [0.45, 0.0], 0.26, PAPER),
];
pub(crate) const EYE: Icon = &[
    Both(&[Tip([0.15, 0.0], [0.72, 0.0], 0.6, PAPER)]),
    Disc([0.0; 2], 0.35, PAPER),
    Disc([0.0; 2], 0.2, INK),
];
pub(crate) const PAGODA: Icon = &[
    Slab([0.0, 0.3], [0.6, 0.6], 0.0, PAPER),
    Slab([0.0, 0.43], [0.2, 0.34], 0.04, INK),
    Tip([0.0, 0.14], [0.0, -0.36], 1.36, GOLD),
    Tip([0.0, -0.24], [0.0, -0.7], 0.92, GOLD),
];
pub(crate) const COIN: Icon = &[
    Disc([0.0; 2], 0.8, GOLD),
    Arc([0.0; 2], 0.64, 0.08, RING, FIRE),
    Slab([0.0; 2], [0.44, 0.44], 0.03, WOOD),
];
pub(crate) const SKULL: Icon = &[
    Disc([0.0, -0.12], 0.52, PAPER),
    Slab([0.0, 0.38], [0.56, 0.42], 0.1, PAPER),
    Both(&[Disc([0.22, -0.04], 0.15, INK), Line([0.09, 0.42], [0.09, 0.6], 0.05, INK)]),
];
pub(crate) const GEAR: Icon = &[
    Around(8, &[Slab([0.0, -0.5], [0.22, 0.26], 0.04, PAPER)]),
    Arc([0.0; 2], 0.46, 0.26, RING, PAPER),
];
pub(crate) const LIST: Icon = &[
    Line([-0.45, -0.35], [0.45, -0.35], 0.16, PAPER),
    Line([-0.45, 0.0], [0.45, 0.0], 0.16, PAPER),
    Line([-0.45, 0.35], [0.45, 0.35], 0.16, PAPER),
];
pub(crate) const CLOSE: Icon = &[Both(&[Line([-0.34, -0.34], [0.34, 0.34], 0.15, PAPER)])];
pub(crate) const BACK: Icon = &[
    Line([-0.22, 0.0], [0.14, -0.38], 0.17, PAPER),
    Line([-0.22, 0.0], [0.14, 0.38], 0.17, PAPER),
];
pub(crate) const LOCK: Icon = &[
    Arc([0.0, -0.12], 0.3, 0.11, [170.0, 200.0], STEEL),
    Slab([0.0, 0.16], [0.72, 0.52], 0.08, STEEL),
    Disc([0.0, 0.14], 0.09, INK),
];
pub(crate) const TROPHY: Icon = &[
    Both(&[Arc([0.4, -0.26], 0.26, 0.09, RING, GOLD)]),
    Slab([0.0, -0.38], [0.76, 0.4], 0.03, GOLD),
    Disc([0.0, -0.18], 0.38, GOLD),
    Line([0.0, 0.1], [0.0, 0.45], 0.16, GOLD),
    Slab([0.0, 0.52], [0.6, 0.16], 0.05, GOLD),
];
pub(crate) const PLAY: Icon =
    &[Arc([0.0; 2], 0.66, 0.11, RING, PAPER), Tip([-0.17, 0.0], [0.36, 0.0], 0.6, PAPER)];
pub(crate) const FRIENDS: Icon =
    &[Both(&[Disc([0.34, -0.24], 0.21, PAPER), Slab([0.34, 0.27], [0.58, 0.5], 0.2, PAPER)])];
pub(crate) const THREE_LANES: Icon = &[
    Arc([0.0; 2], 0.62, 0.13, RING, SAND),
    Line([-0.55, 0.0], [0.55, 0.0], 0.13, SAND),
    Disc([-0.56, 0.0], 0.2, FRIEND),
    Disc([0.56, 0.0], 0.2, FOE),
];
