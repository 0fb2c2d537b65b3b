//! The pilgrims and their foe the Red Boy. Each wears the team's colour at the neck and the back.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Solid};

use super::rig::{Build, Creature, Manner, Parts};
use super::shapes::*;
use crate::palette::{
    BOOT, FIRE, FLAME, FUR, GOLD, ICE, INK, JADE, LACQUER, PAPER, PIG, RIVER_SKIN, SAND, SKIN,
    STEEL, WOOD,
};

const WHITE: Color = Color::WHITE;

fn scarf(radius: f32, height: f32) -> Solid {
    hoop(radius, 0.1, WHITE).at([0.0, height, 0.0]).tinted()
}

/// Golden mail, a tiger-skin kilt, the headband, the pheasant plumes, and the staff.
pub(super) fn wukong() -> Creature {
    let stripe = Solid::cuboid([0.04, 0.24, 0.07]).turned(Vec3::Z, 22.0).at([0.345, 0.6, 0.0]);
    let torso = [
        vase(&[[0.0, 0.45], [0.42, 0.45], [0.29, 0.78]], Color::hex(0xf08a1d)),
        hoop(0.29, 0.06, LACQUER).at([0.0, 0.8, 0.0]),
        vase(&[[0.28, 0.8], [0.37, 1.15], [0.2, 1.36]], GOLD),
        ball(0.11, [0.32, 1.08, 0.0], LACQUER),
        scarf(0.27, 1.34),
    ];
    let head = [
        ball(0.43, [0.0; 3], FUR),
        egg([0.2, 0.15, 0.25], [0.3, -0.16, 0.0], SKIN).glowing(0.25),
        hoop(0.36, 0.055, GOLD).at([0.0, 0.23, 0.0]).glowing(0.4),
        spike([0.0, 0.36, 0.0], [-0.05, 0.64, 0.0], 0.15, FUR),
    ];
    let face = [
        egg([0.14, 0.21, 0.19], [0.29, 0.02, 0.13], SKIN).glowing(0.25),
        eye([0.42, 0.05, 0.14]),
        egg([0.08, 0.16, 0.16], [0.0, 0.0, 0.47], SKIN),
        ball(0.07, [0.38, 0.29, 0.07], GOLD).glowing(0.5),
    ];
    let plume = [[0.25, 0.3, 0.06], [0.2, 0.6, 0.16], [-0.05, 0.8, 0.3], [-0.42, 0.82, 0.42]];
    let plume = curve(&plume, [0.065, 0.02], LACQUER.shade(1.25));
    let tail = [[-0.25, 0.6, 0.0], [-0.75, 0.48, 0.0], [-1.1, 0.8, 0.0], [-0.94, 1.2, 0.0]];
    let parts = Parts {
        torso: body(
            torso.into_iter().chain(around(8, stripe.color(BOOT))),
            [egg([0.2, 0.14, 0.2], [0.0, 1.26, 0.4], GOLD)],
        ),
        head: body(head, face.into_iter().chain(plume)),
        arm: arm(0.54, 0.13, [LACQUER, GOLD, SKIN]),
        leg: leg(0.6, 0.16, [LACQUER, BOOT]),
        weapon: staff().map(|solid| solid.at([0.25, 0.0, 0.0])).into(),
        tail: [curve(&tail, [0.075, 0.05], FUR), vec![cape(0.72, 0.62, [0.28, 1.35])]].concat(),
    };
    Creature::new(Build::PERSON, parts)
}

/// Along x, 2.5 m long, around the origin.
pub(super) fn staff() -> [Solid; 3] {
    [
        rod([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 0.06, LACQUER.shade(1.2)),
        rod([0.9, 0.0, 0.0], [1.25, 0.0, 0.0], 0.085, GOLD).glowing(0.6),
        rod([-0.9, 0.0, 0.0], [-1.25, 0.0, 0.0], 0.085, GOLD).glowing(0.6),
    ]
}

/// A belly that no robe closes over, a cap too small, and the nine-toothed rake.
pub(super) fn bajie() -> Creature {
    const ROBE: Color = Color::hex(0x4a4468);
    let torso = [
        egg([0.55, 0.56, 0.62], [-0.06, 0.9, 0.0], ROBE),
        egg([0.46, 0.44, 0.44], [0.2, 0.86, 0.0], PIG).glowing(0.15),
        ball(0.04, [0.65, 0.82, 0.0], PIG.shade(0.6)),
        hoop(0.52, 0.08, GOLD).at([0.02, 0.56, 0.0]),
        scarf(0.36, 1.36),
    ];
    let head = [
        egg([0.45, 0.41, 0.48], [0.0; 3], PIG).glowing(0.15),
        rod([0.3, -0.07, 0.0], [0.6, -0.05, 0.0], 0.19, PIG.mix(LACQUER, 0.2)).glowing(0.2),
        vase(&[[0.27, 0.3], [0.3, 0.46], [0.0, 0.58]], BOOT).at([-0.06, 0.0, 0.0]),
        ball(0.07, [0.22, 0.4, 0.0], JADE).glowing(0.4),
    ];
    let face = [
        eye([0.37, 0.17, 0.2]),
        ball(0.05, [0.6, -0.04, 0.07], LACQUER.shade(0.5)),
        spike([0.33, -0.22, 0.2], [0.47, 0.03, 0.32], 0.055, PAPER),
        egg([0.2, 0.07, 0.34], [0.0; 3], PIG.shade(0.92))
            .turned(Vec3::X, 28.0)
            .turned(Vec3::Z, -35.0)
            .at([0.0, 0.12, 0.62]),
    ];
    let tooth = |index: i8| {
        let z = f32::from(index) * 0.125;
        spike([1.45, 0.0, z], [1.52, -0.42, z], 0.05, PAPER).glowing(0.3)
    };
    let rake = [
        rod([-0.7, 0.0, 0.0], [1.45, 0.0, 0.0], 0.055, WOOD),
        block([0.2, 0.16, 1.16], [1.45, 0.0, 0.0], STEEL),
        ball(0.13, [1.45, 0.05, 0.0], GOLD),
    ];
    let parts = Parts {
        torso: body(torso, []),
        head: body(head, face),
        arm: arm(0.55, 0.18, [ROBE, PAPER, PIG]),
        leg: leg(0.5, 0.2, [SAND, BOOT]),
        weapon: rake.into_iter().chain((-4..=4).map(tooth)).collect(),
        tail: vec![cape(0.7, 0.75, [0.45, 1.4])],
    };
    let (shoulder, hip) = ([0.0, 1.2, 0.6], [0.0, 0.5, 0.26]);
    let manner = Manner::Smash;
    Creature::new(Build { shoulder, hip, scale: 1.12, manner, ..Build::PERSON }, parts)
}

/// The river's colour in his skin, a red beard, nine great beads, and the crescent spade.
pub(super) fn wujing() -> Creature {
    const BEARD: Color = Color::hex(0xc8452a);
    const ROBE: Color = Color::hex(0xd9a441);
    let bead = ball(0.135, [0.44, 0.0, 0.0], PAPER).glowing(0.2);
    let beads = around(9, bead).map(|bead| bead.turned(Vec3::Z, -32.0).at([0.1, 1.3, 0.0]));
    let torso = [
        vase(&[[0.0, 0.45], [0.46, 0.45], [0.33, 0.85]], ROBE),
        vase(&[[0.31, 0.85], [0.46, 1.32], [0.2, 1.54]], RIVER_SKIN).scaled([0.85, 1.0, 1.1]),
        hoop(0.33, 0.1, WHITE).at([0.0, 0.86, 0.0]).tinted(),
    ];
    let head = [
        ball(0.39, [0.0; 3], RIVER_SKIN).glowing(0.15),
        egg([0.24, 0.26, 0.33], [0.2, -0.27, 0.0], BEARD),
        egg([0.22, 0.3, 0.42], [-0.22, -0.12, 0.0], BEARD),
        hoop(0.34, 0.04, GOLD).at([0.0, 0.2, 0.0]).glowing(0.3),
        ball(0.07, [0.39, -0.03, 0.0], RIVER_SKIN.shade(0.85)),
    ];
    let face = [
        eye([0.35, 0.04, 0.15]),
        spike([0.37, 0.12, 0.05], [0.3, 0.2, 0.32], 0.05, BEARD),
        spike([0.0, -0.05, 0.3], [-0.1, 0.08, 0.62], 0.16, BEARD),
        spike([0.36, 0.22, 0.0], [0.36, 0.42, 0.13], 0.05, GOLD).glowing(0.4),
    ];
    let horn = [[1.3, 0.0, 0.0], [1.38, 0.0, 0.24], [1.6, 0.0, 0.4], [1.9, 0.0, 0.38]];
    let spade = [
        rod([-0.8, 0.0, 0.0], [1.3, 0.0, 0.0], 0.055, BOOT.shade(1.4)),
        block([0.4, 0.05, 0.36], [-0.9, 0.0, 0.0], STEEL),
        ball(0.11, [1.25, 0.0, 0.0], GOLD),
    ];
    let parts = Parts {
        torso: body(torso.into_iter().chain(beads), [ball(0.21, [0.0, 1.36, 0.48], RIVER_SKIN)]),
        head: body(head, face),
        arm: arm(0.62, 0.15, [RIVER_SKIN, GOLD, RIVER_SKIN]),
        leg: leg(0.62, 0.17, [ROBE.shade(0.7), BOOT]),
        weapon: body(spade, curve(&horn, [0.11, 0.01], STEEL.shade(1.1))),
        tail: vec![cape(0.9, 0.7, [0.33, 1.48])],
    };
    let (head, shoulder) = ([0.05, 1.88, 0.0], [0.0, 1.34, 0.52]);
    Creature::new(Build { head, shoulder, arm_m: 0.62, scale: 1.08, ..Build::PERSON }, parts)
}

/// The brocade cassock, the five-leaved crown, a halo, and the staff with its rings.
pub(super) fn sanzang() -> Creature {
    let band = |radius, height| hoop(radius, 0.03, GOLD).at([0.0, height, 0.0]);
    let seam = rod([0.45, 0.42, 0.0], [0.29, 1.2, 0.0], 0.025, GOLD).turned(Vec3::Y, 22.0);
    let torso = [
        vase(&[[0.0, 0.12], [0.5, 0.12], [0.42, 0.45]], PAPER),
        vase(&[[0.0, 0.4], [0.47, 0.4], [0.31, 1.2], [0.16, 1.38]], LACQUER.shade(1.2)),
        band(0.47, 0.41),
        band(0.39, 0.8),
        scarf(0.24, 1.33),
    ];
    let leaf = |index: i8| {
        let leaf = Solid::lathe(&[[0.1, 0.0], [0.2, 0.25], [0.0, 0.5]], 4).scaled([0.25, 1.0, 1.0]);
        let turn = |solid: Solid| {
            solid.turned(Vec3::Z, -12.0).at([0.33, 0.17, 0.0]).turned(Vec3::Y, 42.0 * index as f32)
        };
        [leaf.color(GOLD).glowing(0.35), ball(0.055, [0.04, 0.24, 0.0], LACQUER)].map(turn)
    };
    let head = [
        ball(0.4, [0.0; 3], SKIN).glowing(0.3),
        vase(&[[0.36, 0.16], [0.32, 0.42], [0.0, 0.54]], LACQUER),
        ball(0.03, [0.39, 0.1, 0.0], LACQUER),
        hoop(0.62, 0.03, FLAME).turned(Vec3::Z, 70.0).at([-0.42, 0.15, 0.0]).glowing(1.0),
    ];
    let face = [
        block([0.04, 0.035, 0.13], [0.36, 0.0, 0.15], INK),
        block([0.14, 0.7, 0.03], [0.0, -0.16, 0.42], PAPER),
    ];
    let ring = |radius, at: At| hoop(radius, 0.03, GOLD).at(at).glowing(0.5);
    let staff = [
        rod([-0.85, 0.0, 0.0], [1.3, 0.0, 0.0], 0.04, GOLD.shade(0.8)),
        ring(0.26, [1.45, 0.0, 0.0]),
        ball(0.1, [1.45, 0.0, 0.0], JADE).glowing(1.0),
        spike([1.7, 0.0, 0.0], [1.95, 0.0, 0.0], 0.06, GOLD),
    ];
    let parts = Parts {
        torso: body(torso.into_iter().chain(around(8, seam)), []),
        head: body(head.into_iter().chain((-2..=2).flat_map(leaf)), face),
        arm: arm(0.52, 0.15, [PAPER, PAPER, SKIN]),
        leg: leg(0.6, 0.12, [PAPER, SAND]),
        weapon: body(staff, [ring(0.1, [1.2, 0.0, 0.24]), ring(0.1, [1.38, 0.0, 0.35])]),
        tail: vec![cape(0.95, 0.55, [0.22, 1.35])],
    };
    Creature::new(Build { manner: Manner::Conjure, ..Build::PERSON }, parts)
}

/// A white dragon's head and tail on a prince's shoulders, and a blade of ice.
pub(super) fn aolie() -> Creature {
    const SCALE: Color = Color::hex(0xf0f7ff);
    const MANE: Color = Color::hex(0x35b6d9);
    let torso = [
        vase(&[[0.0, 0.35], [0.44, 0.35], [0.26, 0.82]], SCALE),
        hoop(0.43, 0.04, MANE).at([0.0, 0.37, 0.0]),
        hoop(0.26, 0.06, GOLD).at([0.0, 0.82, 0.0]),
        vase(&[[0.25, 0.82], [0.34, 1.18], [0.18, 1.38]], MANE.shade(0.75)),
        ball(0.1, [0.3, 1.08, 0.0], PAPER).glowing(1.0),
        scarf(0.25, 1.34),
    ];
    let head = [
        egg([0.4, 0.36, 0.37], [0.0; 3], SCALE).glowing(0.3),
        egg([0.32, 0.16, 0.22], [0.38, -0.1, 0.0], SCALE).glowing(0.3),
        spike([0.35, -0.2, 0.0], [0.35, -0.5, 0.0], 0.09, MANE),
        spike([0.0, 0.25, 0.0], [-0.35, 0.58, 0.0], 0.16, MANE),
        spike([-0.2, 0.1, 0.0], [-0.75, 0.2, 0.0], 0.2, MANE),
    ];
    let face = [
        eye([0.32, 0.12, 0.19]),
        ball(0.035, [0.64, -0.01, 0.08], MANE.shade(0.5)),
        spike([-0.05, -0.05, 0.25], [-0.4, 0.05, 0.62], 0.16, MANE),
        spike([-0.02, 0.55, 0.26], [0.2, 0.76, 0.34], 0.045, GOLD),
    ];
    let antler = [[0.08, 0.25, 0.16], [-0.02, 0.55, 0.26], [-0.28, 0.88, 0.38]];
    let whisker = [[0.55, -0.08, 0.16], [0.56, -0.04, 0.42], [0.42, -0.3, 0.56]];
    let curves = [curve(&antler, [0.07, 0.025], GOLD), curve(&whisker, [0.025, 0.015], GOLD)];
    let tail = [[-0.2, 0.6, 0.0], [-0.75, 0.3, 0.1], [-1.25, 0.4, -0.1], [-1.5, 0.75, 0.0]];
    let fins =
        tail[1..].iter().map(|&[x, y, z]| spike([x, y, z], [x - 0.2, y + 0.42, z], 0.11, MANE));
    let parts = Parts {
        torso: body(torso, [spike([0.0, 1.2, 0.3], [-0.05, 1.5, 0.68], 0.16, ICE).glowing(0.5)]),
        head: body(head, face.into_iter().chain(curves.concat())),
        arm: arm(0.54, 0.125, [SCALE, MANE, SCALE]),
        leg: leg(0.6, 0.14, [SCALE, MANE.shade(0.6)]),
        weapon: vec![
            rod([-0.25, 0.0, 0.0], [0.2, 0.0, 0.0], 0.05, MANE.shade(0.6)),
            block([0.08, 0.1, 0.4], [0.2, 0.0, 0.0], GOLD),
            spike([0.22, 0.0, 0.0], [1.7, 0.0, 0.0], 0.14, ICE).glowing(0.7),
        ],
        tail: curve(&tail, [0.2, 0.07], SCALE)
            .into_iter()
            .chain(fins)
            .chain([cape(0.55, 0.55, [0.26, 1.35])])
            .collect(),
    };
    Creature::new(Build { manner: Manner::Conjure, ..Build::PERSON }, parts)
}

/// A child in a red bib, with his father's horns, hair of flame, and the fire-tipped spear.
pub(super) fn honghaier() -> Creature {
    let red = LACQUER.shade(1.3);
    let torso = [
        egg([0.29, 0.36, 0.31], [0.0, 0.8, 0.0], SKIN),
        egg([0.2, 0.3, 0.27], [0.14, 0.78, 0.0], red).glowing(0.2),
        vase(&[[0.0, 0.36], [0.4, 0.36], [0.28, 0.62]], red),
        hoop(0.29, 0.045, GOLD).at([0.0, 0.62, 0.0]),
        scarf(0.22, 1.08),
    ];
    let head = [
        ball(0.44, [0.0; 3], SKIN).glowing(0.3),
        egg([0.42, 0.34, 0.46], [-0.09, 0.16, 0.0], red),
        spike([0.0, 0.35, 0.0], [-0.18, 1.0, 0.0], 0.25, FIRE).glowing(0.8),
        spike([0.16, 0.35, 0.0], [0.1, 0.78, 0.0], 0.14, FLAME).glowing(1.0),
        egg([0.03, 0.07, 0.04], [0.42, 0.14, 0.0], red),
    ];
    let face = [
        eye([0.39, -0.02, 0.17]),
        egg([0.04, 0.05, 0.08], [0.33, -0.16, 0.25], PIG),
        ball(0.18, [-0.08, 0.36, 0.36], red),
        spike([-0.08, 0.45, 0.4], [-0.2, 0.8, 0.55], 0.11, FIRE).glowing(0.8),
        spike([0.27, 0.28, 0.2], [0.42, 0.52, 0.28], 0.065, PAPER),
    ];
    let sash = [[0.1, 0.75, 0.5], [-0.3, 1.1, 0.66], [-0.52, 1.6, 0.45], [-0.58, 1.8, 0.0]];
    let parts = Parts {
        torso: body(torso, []),
        head: body(head, face),
        arm: arm(0.42, 0.11, [SKIN, GOLD, SKIN]),
        leg: leg(0.45, 0.13, [red, GOLD]),
        weapon: vec![
            rod([-0.6, 0.0, 0.0], [1.3, 0.0, 0.0], 0.045, GOLD),
            ball(0.15, [1.25, 0.0, 0.0], red),
            spike([1.3, 0.0, 0.0], [2.0, 0.0, 0.0], 0.15, FIRE).glowing(1.0),
        ],
        tail: body([], curve(&sash, [0.05, 0.09], WHITE).into_iter().map(Solid::tinted)),
    };
    let (head, shoulder, hip) = ([0.03, 1.48, 0.0], [0.0, 0.98, 0.33], [0.0, 0.45, 0.15]);
    let manner = Manner::Thrust;
    Creature::new(Build { head, shoulder, hip, arm_m: 0.42, scale: 1.05, manner }, parts)
}

/// A swordsman under a straw hat: how a hero looks until someone models him.
pub(super) fn wanderer(robe: Color) -> Creature {
    let torso = [
        vase(&[[0.0, 0.4], [0.43, 0.4], [0.28, 0.82], [0.35, 1.18], [0.18, 1.38]], robe),
        hoop(0.28, 0.06, GOLD).at([0.0, 0.82, 0.0]),
        scarf(0.26, 1.34),
    ];
    let head = [
        ball(0.4, [0.0; 3], SKIN).glowing(0.25),
        Solid::cone(0.7, 0.34, 10).at([0.0, 0.22, 0.0]).color(SAND.shade(1.1)),
        Solid::cone(0.26, 0.15, 10).at([0.0, 0.44, 0.0]).color(robe),
    ];
    let parts = Parts {
        torso: body(torso, []),
        head: body(head, [eye([0.37, 0.0, 0.15])]),
        arm: arm(0.54, 0.13, [robe, PAPER, SKIN]),
        leg: leg(0.6, 0.15, [robe.shade(0.6), BOOT]),
        weapon: vec![
            block([0.08, 0.1, 0.36], [0.15, 0.0, 0.0], GOLD),
            spike([-0.2, 0.0, 0.0], [1.6, 0.0, 0.0], 0.09, STEEL).glowing(0.4),
        ],
        tail: vec![cape(0.85, 0.62, [0.28, 1.35])],
    };
    Creature::new(Build::PERSON, parts)
}
