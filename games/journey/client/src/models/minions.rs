//! The foot soldiers of Heaven's army, in the team's colour.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Solid};

use super::rig::{Build, Creature, Manner, Parts};
use super::shapes::*;
use crate::palette::{BOOT, GOLD, INK, PAPER, SAND, SKIN, STEEL, WOOD};

pub(super) fn soldier() -> Creature {
    let shield =
        |solid: Solid| solid.turned(Vec3::Z, -80.0).turned(Vec3::Y, 25.0).at([0.28, 0.5, -0.24]);
    let helmet = [
        Solid::lathe(&[[0.0, 0.08], [0.31, 0.08], [0.24, 0.25], [0.0, 0.36]], 7).color(STEEL),
        Solid::cone(0.11, 0.3, 4).at([0.0, 0.3, 0.0]).tinted(),
    ];
    let shield = [
        shield(Solid::cylinder(0.27, 0.05, 7).color(STEEL)),
        shield(Solid::cone(0.21, 0.14, 7).at([0.0, 0.04, 0.0]).tinted()),
    ];
    let spear = vec![
        rod([-0.35, 0.0, 0.0], [0.7, 0.0, 0.0], 0.03, WOOD),
        spike([0.7, 0.0, 0.0], [1.0, 0.0, 0.0], 0.08, PAPER).glowing(0.4),
    ];
    minion(helmet, shield, spear, Manner::Thrust)
}

pub(super) fn archer() -> Creature {
    let hat = [
        Solid::cone(0.42, 0.26, 8).at([0.0, 0.11, 0.0]).color(SAND.shade(1.1)),
        Solid::cone(0.24, 0.17, 8).at([0.0, 0.24, 0.0]).tinted(),
    ];
    let bow = [[-0.45, 0.14, 0.0], [-0.18, -0.06, 0.0], [0.18, -0.06, 0.0], [0.45, 0.14, 0.0]];
    let quiver = rod([-0.3, 0.35, -0.1], [-0.32, 0.85, 0.15], 0.08, WOOD);
    minion(hat, [quiver], curve(&bow, [0.035; 2], WOOD), Manner::Conjure)
}

fn minion(
    hat: impl IntoIterator<Item = Solid>,
    gear: impl IntoIterator<Item = Solid>,
    weapon: Vec<Solid>,
    manner: Manner,
) -> Creature {
    let coat = [[0.0, 0.2], [0.35, 0.2], [0.27, 0.45], [0.31, 0.62], [0.12, 0.76]];
    let torso = [
        Solid::lathe(&coat, 7).tinted(),
        Solid::lathe(&[[0.31, 0.38], [0.29, 0.47]], 7).color(GOLD),
    ];
    let head = [Solid::ball(0.24, 6).color(SKIN).glowing(0.2)];
    let parts = Parts {
        torso: torso.into_iter().chain(gear).collect(),
        head: body(head.into_iter().chain(hat), [block([0.04, 0.08, 0.05], [0.2, 0.0, 0.08], INK)]),
        arm: vec![rod([0.0; 3], [0.0, -0.26, 0.0], 0.07, Color::WHITE).tinted()],
        leg: vec![block([0.22, 0.26, 0.14], [0.03, -0.17, 0.0], BOOT)],
        weapon,
        tail: Vec::new(),
    };
    let (head, shoulder, hip) = ([0.02, 0.87, 0.0], [0.0, 0.62, 0.32], [0.0, 0.3, 0.14]);
    Creature::new(Build { head, shoulder, hip, arm_m: 0.26, scale: 1.1, manner }, parts)
}
