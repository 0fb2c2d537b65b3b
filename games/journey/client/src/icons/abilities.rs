//! An icon for each ability, by its name in the content.

use midlane::combat::{Ability, Hint};
use midlane::render::Color;

use super::Stroke::*;
use super::signs::*;
use super::{Icon, RING, portraits};
use crate::palette::*;

const AMBER: Color = Color::hex(0xc9722a);
const SKY: Color = Color::hex(0x2f8fd0);
const PLUM: Color = Color::hex(0x7a55c8);
const EARTH: Color = Color::hex(0x9a7038);
const PINE: Color = Color::hex(0x2f9470);
const DEEP: Color = Color::hex(0x2b62b8);
const EMBER: Color = Color::hex(0x9c2424);

pub(crate) fn of(ability: &Ability) -> (Color, Icon) {
    drawn_for(&ability.name).unwrap_or(match ability.hint {
        Hint::Control => (PLUM, BAND),
        Hint::Engage | Hint::Escape => (SKY, CLOUD),
        Hint::Heal => (PINE, CROSS),
        Hint::Protect => (EARTH, SHIELD),
        Hint::Summon => (PLUM, FRIENDS),
        Hint::Scout => (PINE, EYE),
        _ => (AMBER, SWORD),
    })
}

pub(crate) fn drawn_for(name: &str) -> Option<(Color, Icon)> {
    Some(match name {
        "staff_strike" => (AMBER, STAFF),
        "cloud_somersault" => (SKY, CLOUD),
        "plucked_hairs" => (PLUM, HAIRS),
        "havoc" => (EMBER, HAVOC),
        "rake_hook" => (PLUM, RAKE),
        "iron_hide" => (EARTH, SHIELD),
        "belly_slam" => (AMBER, SLAM),
        "boar_charge" => (EMBER, CHARGE),
        "crescent" => (SKY, CRESCENT),
        "sand_wall" => (PINE, WALL),
        "quicksand" => (EARTH, QUICKSAND),
        "flowing_sands" => (DEEP, WHIRL),
        "sutra" => (PINE, LOTUS),
        "tightening_band" => (PLUM, BAND),
        "lantern" => (DEEP, LANTERN),
        "kasaya" => (AMBER, ROBE),
        "frost_bolt" => (DEEP, BOLT),
        "tide" => (SKY, WAVE),
        "mist_step" => (PLUM, MIST),
        "blizzard" => (DEEP, SNOWFLAKE),
        "fire_spear" => (EMBER, SPEAR),
        "fire_cart" => (EARTH, WHEEL),
        "brazier" => (PLUM, BRAZIER),
        "samadhi_fire" => (EMBER, THREE_FIRES),
        _ => return None,
    })
}

pub(super) const STAFF: Icon = &[
    Line([-0.48, 0.48], [0.48, -0.48], 0.26, INK.alpha(0.5)),
    Line([-0.48, 0.48], [0.48, -0.48], 0.15, FOE),
    Around(2, &[Line([0.33, -0.33], [0.5, -0.5], 0.21, GOLD)]),
    Around(2, &[Arc([0.0; 2], 0.68, 0.08, [5.0, 85.0], PAPER)]),
];
const HAIRS: Icon = &[
    Both(&[Inset(portraits::WUKONG, [0.42, -0.2], 0.44)]),
    Inset(portraits::WUKONG, [0.0, 0.2], 0.62),
];
const HAVOC: Icon = &[
    Around(8, &[Tip([0.0, -0.3], [0.0, -0.85], 0.3, FIRE)]),
    Disc([0.0; 2], 0.42, FLAME),
    Line([0.0, -0.6], [0.0, 0.3], 0.18, LACQUER),
    Line([0.0, 0.16], [0.0, 0.36], 0.26, PAPER),
];
const RAKE: Icon = &[
    Line([0.0, 0.7], [0.0, -0.05], 0.13, SAND),
    Both(&[
        Tip([0.46, -0.1], [0.5, -0.56], 0.17, PAPER),
        Tip([0.23, -0.1], [0.25, -0.62], 0.17, PAPER),
    ]),
    Tip([0.0, -0.1], [0.0, -0.66], 0.17, PAPER),
    Line([-0.5, -0.04], [0.5, -0.04], 0.2, GOLD),
];
const SLAM: Icon = &[
    Both(&[
        Line([0.46, 0.3], [0.68, 0.1], 0.09, PAPER),
        Line([0.16, -0.72], [0.16, -0.56], 0.07, PAPER),
    ]),
    Disc([0.0, 0.0], 0.43, PIG),
    Disc([0.0, 0.12], 0.06, LACQUER),
    Line([-0.55, 0.48], [0.55, 0.48], 0.14, PAPER),
];
const CHARGE: Icon = &[
    Line([-0.78, 0.0], [-0.5, 0.0], 0.09, PAPER),
    Line([-0.62, 0.3], [-0.3, 0.3], 0.09, PAPER),
    Line([-0.62, -0.3], [-0.4, -0.3], 0.09, PAPER),
    Inset(portraits::BAJIE, [0.16, 0.0], 0.74),
];
const CRESCENT: Icon = &[
    Line([-0.52, 0.52], [-0.1, 0.1], 0.13, GOLD),
    Arc([0.16, -0.16], 0.48, 0.18, [30.0, 210.0], PAPER),
    Tip([0.5, 0.035], [0.62, -0.3], 0.18, PAPER),
    Tip([-0.035, -0.5], [0.3, -0.62], 0.18, PAPER),
];
const WALL: Icon = &[
    Both(&[
        Slab([0.3, 0.34], [0.54, 0.28], 0.04, SAND),
        Slab([0.3, -0.34], [0.54, 0.28], 0.04, SAND),
    ]),
    Both(&[Slab([0.47, 0.0], [0.28, 0.28], 0.04, PAPER)]),
    Slab([0.0; 2], [0.54, 0.28], 0.04, PAPER),
];
const QUICKSAND: Icon = &[
    Tip([0.0, -0.56], [0.0, 0.12], 0.8, PAPER),
    Tip([0.0, 0.56], [0.0, -0.12], 0.8, FLAME),
    Around(2, &[Line([-0.42, 0.58], [0.42, 0.58], 0.13, GOLD)]),
];
const WHIRL: Icon = &[
    Around(3, &[Arc([0.25, 0.0], 0.46, 0.16, [170.0, 170.0], FLAME)]),
    Disc([0.0; 2], 0.12, PAPER),
];
const LOTUS: Icon = &[
    Both(&[Line([0.05, 0.34], [0.42, 0.2], 0.28, PIG), Tip([0.44, 0.19], [0.78, 0.06], 0.28, PIG)]),
    Both(&[
        Line([0.05, 0.3], [0.3, -0.06], 0.32, PAPER),
        Tip([0.32, -0.09], [0.54, -0.42], 0.3, PAPER),
    ]),
    Line([0.0, 0.25], [0.0, -0.15], 0.38, FLAME),
    Tip([0.0, -0.2], [0.0, -0.68], 0.37, FLAME),
];
const BAND: Icon = &[
    Arc([0.0, 0.05], 0.6, 0.16, [-65.0, 310.0], GOLD),
    Both(&[Arc([0.19, -0.5], 0.2, 0.12, RING, GOLD)]),
];
const LANTERN: Icon = &[
    Line([0.0, -0.72], [0.0, 0.72], 0.07, GOLD),
    Slab([0.0; 2], [0.46, 0.98], 0.05, GOLD),
    Slab([0.0; 2], [0.96, 0.76], 0.36, FOE),
    Slab([0.0; 2], [0.42, 0.72], 0.21, FLAME),
];
const ROBE: Icon = &[
    Both(&[Line([0.2, -0.36], [0.55, 0.0], 0.3, PAPER)]),
    Tip([0.0, 0.58], [0.0, -0.9], 1.04, LACQUER),
    Slab([0.0, -0.25], [0.56, 0.56], 0.1, LACQUER),
    Line([0.22, -0.48], [-0.3, 0.1], 0.08, GOLD),
    Line([-0.32, 0.14], [0.32, 0.14], 0.08, GOLD),
    Line([-0.48, 0.54], [0.48, 0.54], 0.08, GOLD),
];
const BOLT: Icon = &[
    Tip([0.16, -0.16], [0.62, -0.62], 0.42, PAPER),
    Tip([0.16, -0.16], [-0.6, 0.6], 0.42, ICE),
    Line([-0.56, 0.08], [-0.3, -0.18], 0.07, PAPER),
    Line([-0.08, 0.56], [0.18, 0.3], 0.07, PAPER),
];
const RIPPLE: Icon = &[
    Both(&[Arc([0.44, -0.1], 0.28, 0.12, [10.0, 150.0], PAPER)]),
    Arc([0.0, -0.1], 0.28, 0.12, [20.0, 140.0], PAPER),
];
const WAVE: Icon = &[
    Inset(RIPPLE, [0.0, -0.38], 0.85),
    Inset(RIPPLE, [0.0, -0.04], 1.0),
    Inset(RIPPLE, [0.0, 0.32], 0.85),
];
const SPARKLE: Icon = &[Around(4, &[Tip([0.0; 2], [0.0, -1.0], 0.5, PAPER)])];
const MIST: Icon = &[
    Inset(SPARKLE, [0.22, -0.18], 0.55),
    Inset(SPARKLE, [-0.42, 0.1], 0.26),
    Line([-0.35, 0.48], [0.35, 0.48], 0.1, ICE),
];
const SPEAR: Icon = &[
    Line([-0.56, 0.56], [0.1, -0.1], 0.12, GOLD),
    Tip([0.05, -0.05], [0.66, -0.66], 0.56, FIRE),
    Disc([0.05, -0.05], 0.26, FIRE),
    Tip([0.04, -0.04], [0.48, -0.48], 0.26, FLAME),
];
const WHEEL: Icon = &[
    Around(
        8,
        &[Tip([0.0, -0.45], [0.28, -0.8], 0.34, FIRE), Line([0.0; 2], [0.0, 0.42], 0.07, PAPER)],
    ),
    Arc([0.0; 2], 0.54, 0.14, RING, GOLD),
    Disc([0.0; 2], 0.14, GOLD),
];
const BRAZIER: Icon = &[
    Inset(FLAMES, [0.0, -0.26], 0.7),
    Both(&[Line([0.2, 0.35], [0.36, 0.62], 0.1, GOLD)]),
    Arc([0.0, 0.02], 0.48, 0.48, [0.0, 180.0], GOLD),
];
const THREE_FIRES: Icon =
    &[Both(&[Inset(FLAMES, [0.42, 0.2], 0.55)]), Inset(FLAMES, [0.0, -0.06], 0.95)];
