//! The colours, plants and light of each map.

use journey_rules::Contest;
use midlane::render::{Color, Light, Solid};

use crate::models::nature::{crystals, peach, pine, stalagmite};
use crate::palette::{GRASS, ICE, ROCK, SAND, SPIRIT};

/// A model, and the two colours that its tint is chosen between.
pub(crate) type Plant = (fn(Color) -> Vec<Solid>, [Color; 2]);

pub(crate) struct Climate {
    /// Open ground shades from one to the other.
    pub(crate) meadow: [Color; 2],
    pub(crate) road: Color,
    /// The ground where no one walks.
    pub(crate) wilds: Color,
    pub(crate) rock: Color,
    pub(crate) tall: Plant,
    pub(crate) showy: Plant,
    sun: Color,
    sky: Color,
}

const SPRING: Climate = Climate {
    meadow: [GRASS, Color::hex(0x98c25a)],
    road: SAND,
    wilds: Color::hex(0x4a8a4c),
    rock: ROCK,
    tall: (pine, [Color::hex(0x2f7d55), Color::hex(0x5da654)]),
    showy: (peach, [Color::hex(0xf7a8c0), Color::hex(0xf8c4cb)]),
    sun: Color::hex(0xe0d2b4),
    sky: Color::hex(0xa3b0cc),
};

const AUTUMN: Climate = Climate {
    meadow: [Color::hex(0x6fa353), Color::hex(0x9db556)],
    wilds: Color::hex(0x5c7f45),
    rock: Color::hex(0x96837a),
    showy: (peach, [Color::hex(0xe2552f), Color::hex(0xf5b13c)]),
    sun: Color::hex(0xe6cea8),
    ..SPRING
};

const CAVE: Climate = Climate {
    meadow: [Color::hex(0x5f6480), Color::hex(0x727590)],
    road: Color::hex(0x8d8799),
    wilds: Color::hex(0x34354d),
    rock: Color::hex(0x565873),
    tall: (stalagmite, [Color::hex(0x44455f), Color::hex(0x666685)]),
    showy: (crystals, [SPIRIT, ICE]),
    sun: Color::hex(0xc8c0c8),
    sky: Color::hex(0xa8a8d8),
};

impl Climate {
    pub(crate) fn of(contest: Contest) -> &'static Self {
        match contest {
            Contest::ThreeLanes => &AUTUMN,
            Contest::Dungeon => &CAVE,
            _ => &SPRING,
        }
    }

    pub(super) fn shine(&self, light: &mut Light) {
        (light.sun, light.sky, light.backdrop) = (self.sun, self.sky, self.wilds);
    }
}
