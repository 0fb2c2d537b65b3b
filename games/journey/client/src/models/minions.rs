//! The foot soldiers of Heaven's army.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Mesh, Solid};

use super::{curve, pair};
use crate::palette::{GOLD, INK, PAPER, SAND, WOOD};

const SKIN: Color = Color::hex(0xf5d3b0);
const STEEL: Color = Color::hex(0xd3dae3);

pub(crate) struct Minions {
    pub(crate) soldier: Mesh,
    pub(crate) archer: Mesh,
    /// Along x, held at the origin. Small, it is also an arrow.
    pub(crate) spear: Mesh,
}

impl Minions {
    pub(crate) fn new() -> Self {
        let shield = |solid: Solid| {
            solid.turned(Vec3::Z, -80.0).turned(Vec3::Y, 25.0).at([0.28, 0.5, -0.24])
        };
        let armour = [
            Solid::lathe(&[[0.0, 0.95], [0.33, 0.95], [0.25, 1.12], [0.0, 1.24]], 7).color(STEEL),
            Solid::cone(0.1, 0.3, 4).at([0.0, 1.18, 0.0]).tinted(),
            shield(Solid::cylinder(0.27, 0.05, 7).color(STEEL)),
            shield(Solid::cone(0.21, 0.14, 7).at([0.0, 0.04, 0.0]).tinted()),
        ];
        let bow = [[0.3, 0.2, 0.1], [0.48, 0.45, 0.05], [0.48, 0.75, -0.05], [0.3, 1.0, -0.1]];
        let hat = [
            Solid::cone(0.44, 0.26, 8).at([0.0, 0.98, 0.0]).color(SAND.shade(1.1)),
            Solid::cone(0.2, 0.14, 8).at([0.0, 1.14, 0.0]).tinted(),
            Solid::rod([-0.3, 0.35, -0.1], [-0.32, 0.85, 0.15], [0.08; 2]).color(WOOD),
        ];
        let bow = curve(&bow, [0.035; 2]).map(|solid| solid.color(WOOD));
        Self {
            soldier: Mesh::new(body().chain(armour)),
            archer: Mesh::new(body().chain(hat).chain(bow)),
            spear: Mesh::new([
                Solid::rod([-0.45, 0.0, 0.0], [0.6, 0.0, 0.0], [0.03; 2]).color(WOOD),
                Solid::rod([0.6, 0.0, 0.0], [0.9, 0.0, 0.0], [0.08, 0.0]).color(PAPER).glowing(0.4),
            ]),
        }
    }
}

fn body() -> impl Iterator<Item = Solid> {
    [
        Solid::lathe(&[[0.0, 0.16], [0.36, 0.16], [0.27, 0.45], [0.31, 0.62], [0.12, 0.76]], 7)
            .tinted(),
        Solid::lathe(&[[0.31, 0.38], [0.29, 0.47]], 7).color(GOLD),
        Solid::ball(0.24, 6).at([0.02, 0.87, 0.0]).color(SKIN),
    ]
    .into_iter()
    .chain(pair(Solid::cuboid([0.24, 0.18, 0.14]).at([0.04, 0.09, 0.14]).color(INK.shade(2.2))))
    .chain(pair(Solid::cuboid([0.04, 0.08, 0.05]).at([0.22, 0.87, 0.08]).color(INK)))
}
