//! What heroes build and throw, and what bars the way.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Mesh, Solid};

use super::heroes::staff;
use super::shapes::*;
use crate::palette::{BOOT, FIRE, FLAME, GOLD, ICE, LACQUER, PAPER, SAND, STEEL, WOOD};

/// How high the fire cart's deck is: what rides it stands there.
pub(crate) const DECK_M: f32 = 0.75;

pub(crate) struct Props {
    pub(crate) cart: Mesh,
    pub(crate) turret: Mesh,
    pub(crate) ward: Mesh,
    /// A metre of raised wall.
    pub(crate) dune: Mesh,
    /// A metre of gate, along x.
    pub(crate) bars: Mesh,
    /// A clump of crystals in the instance's tint: ice, or rock thrown up.
    pub(crate) shards: Mesh,
    /// Along x, 2.5 m long, around the origin.
    pub(crate) staff: Mesh,
    /// Along x, a metre long, in the instance's tint.
    pub(crate) dart: Mesh,
}

impl Props {
    pub(crate) fn new() -> Self {
        let shard = spike([0.45, -0.1, 0.0], [0.8, 1.1, 0.0], 0.32, Color::WHITE);
        let peak = spike([0.0, -0.1, 0.0], [0.0, 1.7, 0.0], 0.45, Color::WHITE);
        let layer = |profile: &[[f32; 2]], light| Solid::lathe(profile, 5).color(SAND.shade(light));
        let bar = |x| {
            [
                rod([x, 0.0, 0.0], [x, 2.0, 0.0], 0.13, LACQUER),
                spike([x, 2.0, 0.0], [x, 2.5, 0.0], 0.17, GOLD),
            ]
        };
        let rails = [0.5, 1.5].map(|height| block([1.0, 0.2, 0.34], [0.0, height, 0.0], BOOT));
        Self {
            cart: Mesh::new(cart()),
            turret: Mesh::new(turret()),
            ward: Mesh::new(ward()),
            dune: Mesh::new([
                layer(&[[0.95, 0.0], [0.72, 0.7]], 0.85),
                layer(&[[0.72, 0.7], [0.66, 1.3]], 1.08),
                layer(&[[0.66, 1.3], [0.42, 1.9], [0.0, 2.2]], 0.96),
            ]),
            bars: Mesh::new([bar(-0.25), bar(0.25), rails].concat()),
            shards: Mesh::new(around(5, shard).chain([peak]).map(|ice| ice.tinted().glowing(0.35)))
                .without_shadow(),
            staff: Mesh::new(staff()).without_shadow(),
            dart: Mesh::new([
                spike([0.2, 0.0, 0.0], [0.5, 0.0, 0.0], 0.1, Color::WHITE).tinted().glowing(0.7),
                spike([0.2, 0.0, 0.0], [-0.5, 0.0, 0.0], 0.1, ICE).tinted().glowing(0.7),
            ])
            .without_shadow(),
        }
    }
}

fn cart() -> Vec<Solid> {
    let wheel = |x| {
        let upright = move |solid: Solid| solid.turned(Vec3::X, 90.0).at([x, 0.45, 0.8]);
        [hoop(0.38, 0.09, FIRE).glowing(0.9), Solid::cylinder(0.3, 0.06, 6).color(GOLD)]
            .map(upright)
    };
    let middle = [
        block([1.9, 0.35, 1.4], [0.0, DECK_M - 0.2, 0.0], LACQUER),
        block([1.6, 0.06, 1.1], [0.0, DECK_M - 0.02, 0.0], Color::WHITE).tinted(),
        egg([0.4, 0.3, 0.36], [1.05, 0.7, 0.0], GOLD),
        spike([1.3, 0.65, 0.0], [1.9, 0.7, 0.0], 0.18, FLAME).glowing(1.0),
    ];
    let side = [
        block([1.95, 0.12, 0.1], [0.0, DECK_M + 0.03, 0.68], GOLD),
        spike([1.0, 0.9, 0.2], [0.8, 1.35, 0.4], 0.08, PAPER),
    ];
    body(middle, [side, wheel(-0.55), wheel(0.55)].concat())
}

/// A bronze censer with a dragon's mouth.
fn turret() -> Vec<Solid> {
    let foot = rod([0.5, 0.0, 0.0], [0.25, 0.5, 0.0], 0.08, BOOT);
    let pot = [
        vase(&[[0.0, 0.35], [0.4, 0.45], [0.5, 0.8], [0.36, 1.05]], GOLD.shade(0.8)),
        vase(&[[0.52, 1.02], [0.2, 1.3], [0.0, 1.3]], Color::WHITE).tinted(),
        spike([0.0, 1.25, 0.0], [0.0, 1.8, 0.0], 0.2, FIRE).glowing(1.0),
        Solid::rod([0.3, 0.8, 0.0], [0.95, 0.88, 0.0], [0.15, 0.22]).color(STEEL.shade(0.5)),
        ball(0.16, [0.93, 0.88, 0.0], FLAME).glowing(1.0),
    ];
    around(3, foot).chain(pot).collect()
}

/// A paper lantern on a stick.
fn ward() -> [Solid; 4] {
    [
        rod([0.0; 3], [0.0, 0.9, 0.0], 0.05, WOOD),
        egg([0.3, 0.32, 0.3], [0.0, 1.1, 0.0], FLAME).glowing(1.0),
        vase(&[[0.42, 1.3], [0.0, 1.62]], Color::WHITE).tinted(),
        hoop(0.2, 0.05, LACQUER).at([0.0, 0.82, 0.0]),
    ]
}
