//! What lives in the jungle and in the caves.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Solid};

use super::rig::{Build, Creature, Manner, Parts};
use super::shapes::*;
use crate::palette::{BOOT, FIRE, FLAME, GOLD, ICE, INK, LACQUER, PAPER, SPIRIT, STEEL, WOOD};

const HUNCHED: Build = Build {
    head: [0.28, 1.55, 0.0],
    shoulder: [0.05, 1.25, 0.6],
    hip: [0.0, 0.5, 0.26],
    arm_m: 0.72,
    scale: 1.1,
    manner: Manner::Smash,
};

fn glare(at: At, color: Color) -> Solid {
    egg([0.05, 0.055, 0.08], at, color).glowing(1.0)
}

fn hulk(hide: Color, belly: Color) -> [Solid; 3] {
    [
        egg([0.52, 0.58, 0.62], [0.0, 1.0, 0.0], hide),
        egg([0.3, 0.4, 0.4], [0.28, 0.92, 0.0], belly),
        vase(&[[0.0, 0.35], [0.52, 0.35], [0.44, 0.68]], WOOD),
    ]
}

fn club() -> Vec<Solid> {
    let stud = spike([0.0; 3], [0.34, 0.0, 0.0], 0.1, STEEL);
    let studs = around(5, stud).map(|stud| stud.turned(Vec3::Z, 90.0).at([0.95, 0.0, 0.0]));
    studs.chain([Solid::rod([-0.2, 0.0, 0.0], [1.2, 0.0, 0.0], [0.06, 0.22]).color(WOOD)]).collect()
}

/// All head and horn, with a fork.
pub(super) fn imp(hide: Color) -> Creature {
    let head = [
        egg([0.33, 0.3, 0.37], [0.0; 3], hide),
        spike([0.08, 0.22, 0.0], [0.16, 0.62, 0.0], 0.1, PAPER),
    ];
    let face = [
        glare([0.29, 0.04, 0.14], FLAME),
        spike([0.0, 0.0, 0.3], [-0.1, 0.2, 0.68], 0.12, hide),
        spike([0.28, -0.16, 0.1], [0.35, -0.02, 0.11], 0.035, PAPER),
    ];
    let fork = [
        rod([-0.3, 0.0, 0.0], [0.7, 0.0, 0.0], 0.03, WOOD),
        block([0.06, 0.06, 0.3], [0.7, 0.0, 0.0], STEEL),
    ];
    let parts = Parts {
        torso: vec![
            egg([0.24, 0.3, 0.26], [0.0, 0.55, 0.0], hide),
            vase(&[[0.3, 0.25], [0.23, 0.48]], GOLD.shade(0.8)),
        ],
        head: body(head, face),
        arm: vec![rod([0.0; 3], [0.0, -0.32, 0.0], 0.07, hide)],
        leg: leg(0.33, 0.1, [hide, hide.shade(0.6)]),
        weapon: body(fork, [spike([0.7, 0.0, 0.12], [1.05, 0.0, 0.13], 0.045, STEEL)]),
        tail: curve(&[[-0.2, 0.4, 0.0], [-0.55, 0.35, 0.0], [-0.7, 0.7, 0.0]], [0.05, 0.02], hide),
    };
    let (head, shoulder, hip) = ([0.05, 1.02, 0.0], [0.0, 0.72, 0.29], [0.0, 0.33, 0.13]);
    let manner = Manner::Thrust;
    Creature::new(Build { head, shoulder, hip, arm_m: 0.32, scale: 1.1, manner }, parts)
}

/// A wolf or a bear that has learnt to walk upright: the coat tells which.
pub(super) fn beast(coat: Color, stripes: Color, scale: f32) -> Creature {
    let stripe = |height: f32, radius| {
        hoop(radius, 0.05, stripes).scaled([0.85, 1.0, 1.05]).at([-0.05, height, 0.0])
    };
    let head = [
        egg([0.4, 0.36, 0.44], [0.0; 3], coat),
        egg([0.24, 0.17, 0.24], [0.32, -0.12, 0.0], PAPER),
        ball(0.07, [0.54, -0.03, 0.0], INK),
        block([0.3, 0.05, 0.07], [0.1, 0.33, 0.0], stripes),
    ];
    let face = [
        glare([0.33, 0.12, 0.18], FLAME),
        spike([-0.05, 0.22, 0.26], [-0.08, 0.58, 0.38], 0.15, stripes),
        spike([0.0, -0.1, 0.35], [-0.05, -0.18, 0.62], 0.14, PAPER),
        spike([0.45, -0.2, 0.11], [0.47, -0.42, 0.11], 0.04, PAPER),
    ];
    let tail = [[-0.4, 0.6, 0.0], [-0.9, 0.5, 0.0], [-1.15, 0.95, 0.0]];
    let parts = Parts {
        torso: body(
            hulk(coat, PAPER).into_iter().chain([stripe(1.0, 0.57), stripe(1.28, 0.5)]),
            [],
        ),
        head: body(head, face),
        arm: arm(0.72, 0.2, [coat, stripes, coat]),
        leg: leg(0.5, 0.22, [coat, stripes]),
        weapon: club(),
        tail: curve(&tail, [0.1, 0.07], coat),
    };
    Creature::new(Build { scale, ..HUNCHED }, parts)
}

/// The old turtle of the river, with a scholar's beard and a cane.
pub(super) fn turtle() -> Creature {
    const HIDE: Color = Color::hex(0x8fc27a);
    const SHELL: Color = Color::hex(0x3d6b5c);
    let on_back = |solid: Solid| solid.turned(Vec3::Z, 62.0).at([-0.15, 0.95, 0.0]);
    let dome = vase(&[[0.0, 0.0], [0.85, 0.0], [0.68, 0.38], [0.3, 0.58], [0.0, 0.6]], SHELL);
    let knobs = around(6, spike([0.45, 0.4, 0.0], [0.6, 0.78, 0.0], 0.14, GOLD));
    let shell = [dome, hoop(0.85, 0.07, GOLD.shade(0.8))].into_iter().chain(knobs).map(on_back);
    let head = [
        egg([0.4, 0.29, 0.31], [0.1, 0.0, 0.0], HIDE),
        spike([0.35, -0.15, 0.0], [0.45, -0.65, 0.0], 0.12, PAPER),
    ];
    let face = [eye([0.38, 0.1, 0.19]), spike([0.36, 0.2, 0.12], [0.3, 0.1, 0.5], 0.06, PAPER)];
    let parts = Parts {
        torso: hulk(HIDE, FLAME).into_iter().chain(shell).collect(),
        head: body(head, face),
        arm: arm(0.72, 0.17, [HIDE; 3]),
        leg: leg(0.5, 0.22, [HIDE; 2]),
        weapon: vec![
            rod([-0.6, 0.0, 0.0], [0.9, 0.0, 0.0], 0.06, WOOD),
            ball(0.18, [1.0, 0.0, 0.0], ICE).glowing(0.8),
        ],
        tail: Vec::new(),
    };
    Creature::new(HUNCHED, parts)
}

pub(super) fn skeleton() -> Creature {
    Creature::new(Build { scale: 0.85, ..Build::PERSON }, bones())
}

/// The White Bone Spirit: a skeleton in a lady's gown, with long hair and a crown of ribs.
pub(super) fn white_bone() -> Creature {
    let mut parts = bones();
    let gown = vase(&[[0.0, 0.05], [0.72, 0.05], [0.4, 0.45], [0.2, 0.86]], SPIRIT.shade(0.6));
    let rib = spike([0.25, 0.2, 0.0], [0.48, 0.75, 0.0], 0.07, PAPER).glowing(0.5);
    parts.torso.extend([gown, hoop(0.7, 0.05, PAPER).at([0.0, 0.08, 0.0])]);
    parts.head.extend(around(7, rib).chain([egg([0.3, 0.55, 0.44], [-0.2, -0.15, 0.0], INK)]));
    parts.tail.push(cape(1.3, 0.9, [0.2, 1.4]).color(PAPER));
    Creature::new(Build { scale: 1.8, manner: Manner::Conjure, ..Build::PERSON }, parts)
}

fn bones() -> Parts {
    let rib = |height, radius| hoop(radius, 0.04, PAPER).at([0.0, height, 0.0]);
    let torso = [
        rod([0.0, 0.6, 0.0], [0.0, 1.45, 0.0], 0.06, PAPER),
        vase(&[[0.4, 0.35], [0.2, 0.75], [0.0, 0.75]], SPIRIT.shade(0.55)),
        ball(0.13, [0.0, 1.08, 0.0], SPIRIT).glowing(1.0),
        rib(0.92, 0.2),
        rib(1.07, 0.26),
        rib(1.22, 0.29),
    ];
    let skull = [ball(0.38, [0.0; 3], PAPER), block([0.3, 0.2, 0.36], [0.17, -0.32, 0.0], PAPER)];
    let sockets =
        [egg([0.07, 0.12, 0.11], [0.31, 0.0, 0.15], INK), glare([0.36, 0.0, 0.15], SPIRIT)];
    Parts {
        torso: body(torso, []),
        head: body(skull, sockets),
        arm: arm(0.54, 0.07, [PAPER; 3]),
        leg: leg(0.6, 0.08, [PAPER; 2]),
        weapon: vec![
            rod([-0.6, 0.0, 0.0], [0.9, 0.0, 0.0], 0.04, BOOT),
            ball(0.17, [1.0, 0.0, 0.0], SPIRIT).glowing(1.0),
        ],
        tail: Vec::new(),
    }
}

/// The Bull Demon King: horns a lane wide, a ring in his nose, and an axe.
pub(super) fn bull_king() -> Creature {
    const HIDE: Color = Color::hex(0x5b4550);
    let armour = [
        hoop(0.5, 0.08, GOLD).at([0.0, 0.68, 0.0]),
        ball(0.14, [0.55, 0.7, 0.0], FIRE).glowing(0.9),
    ];
    let pauldron = [
        egg([0.32, 0.2, 0.3], [0.0, 1.42, 0.58], GOLD),
        spike([0.0, 1.5, 0.62], [0.0, 1.8, 0.85], 0.1, STEEL),
    ];
    let head = [
        egg([0.38, 0.35, 0.36], [0.0; 3], HIDE),
        egg([0.24, 0.19, 0.27], [0.32, -0.14, 0.0], Color::hex(0xc49a8a)),
        hoop(0.11, 0.025, GOLD).turned(Vec3::Z, 70.0).at([0.56, -0.24, 0.0]).glowing(0.6),
        spike([0.0, 0.25, 0.0], [-0.2, 0.62, 0.0], 0.2, LACQUER),
    ];
    let horn = [[0.0, 0.18, 0.26], [0.02, 0.24, 0.62], [0.14, 0.52, 0.8], [0.3, 0.84, 0.68]];
    let face = [glare([0.3, 0.12, 0.18], FIRE), ball(0.04, [0.53, -0.08, 0.1], INK)];
    let blade = |side: f32| {
        let blade = Solid::lathe(&[[0.1, 0.0], [0.5, 0.5], [0.0, 0.6]], 4).scaled([1.0, 1.0, 0.14]);
        blade.scaled([1.0, side, 1.0]).at([1.2, 0.0, 0.0]).color(STEEL)
    };
    let parts = Parts {
        torso: body(hulk(HIDE, LACQUER).into_iter().chain(armour), pauldron),
        head: body(head, face.into_iter().chain(curve(&horn, [0.13, 0.01], PAPER))),
        arm: arm(0.72, 0.21, [HIDE, GOLD, HIDE]),
        leg: leg(0.5, 0.23, [HIDE, INK.shade(1.6)]),
        weapon: vec![
            rod([-0.5, 0.0, 0.0], [1.55, 0.0, 0.0], 0.06, LACQUER),
            blade(1.0),
            blade(-1.0),
        ],
        tail: vec![cape(1.1, 0.95, [0.42, 1.5]).color(LACQUER)],
    };
    Creature::new(Build { head: [0.25, 1.68, 0.0], scale: 2.0, ..HUNCHED }, parts)
}
