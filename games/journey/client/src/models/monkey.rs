//! Sun Wukong: golden mail, a tiger-skin kilt, the headband, the pheasant plumes, and the staff.

use midlane::render::glam::{Vec3, vec3};
use midlane::render::{Color, Mesh, Solid};

use super::{curve, pair};
use crate::palette::{GOLD, INK, LACQUER, PAPER};

const FUR: Color = Color::hex(0xb5702e);
const SKIN: Color = Color::hex(0xffd9ae);
const TIGER: Color = Color::hex(0xf08a1d);

/// Where the right arm and the right leg hang from.
pub(crate) const SHOULDER: Vec3 = vec3(0.0, 1.2, 0.4);
pub(crate) const HIP: Vec3 = vec3(0.0, 0.6, 0.17);

pub(crate) struct Monkey {
    pub(crate) body: Mesh,
    /// Limbs hang down from the origin.
    pub(crate) arm: Mesh,
    pub(crate) leg: Mesh,
    /// With the cape; both trail from the spine.
    pub(crate) tail: Mesh,
    /// Along x, 2.5 m long, around the origin.
    pub(crate) staff: Mesh,
    pub(crate) cloud: Mesh,
}

impl Monkey {
    pub(crate) fn new() -> Self {
        Self {
            body: Mesh::new(torso().chain(head().map(|solid| solid.at([0.03, 1.72, 0.0])))),
            arm: Mesh::new([
                Solid::rod(Vec3::ZERO, [0.0, -0.36, 0.0], [0.11, 0.14]).tinted(),
                Solid::rod([0.0, -0.34, 0.0], [0.0, -0.46, 0.0], [0.11, 0.1]).color(GOLD),
                Solid::ball(0.12, 6).at([0.0, -0.54, 0.0]).color(SKIN),
            ]),
            leg: Mesh::new([
                Solid::rod(Vec3::ZERO, [0.0, -0.42, 0.0], [0.16, 0.11]).tinted(),
                Solid::cuboid([0.34, 0.2, 0.2]).at([0.06, -0.5, 0.0]).color(INK.shade(2.2)),
            ]),
            tail: Mesh::new(tail()),
            staff: Mesh::new([
                Solid::rod([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.06; 2]).color(LACQUER.shade(1.2)),
                Solid::rod([0.9, 0.0, 0.0], [1.25, 0.0, 0.0], [0.085; 2]).color(GOLD).glowing(0.6),
                Solid::rod([-0.9, 0.0, 0.0], [-1.25, 0.0, 0.0], [0.085; 2])
                    .color(GOLD)
                    .glowing(0.6),
            ]),
            cloud: Mesh::new(
                [
                    [0.0, 0.0, 0.55],
                    [0.5, 0.1, 0.4],
                    [-0.5, 0.25, 0.42],
                    [-0.3, -0.4, 0.4],
                    [-0.95, -0.1, 0.28],
                ]
                .map(|[x, z, radius]| {
                    Solid::ball(radius, 7)
                        .scaled([1.0, 0.6, 1.0])
                        .at([x, 0.0, z])
                        .color(PAPER)
                        .glowing(0.5)
                }),
            ),
        }
    }
}

fn torso() -> impl Iterator<Item = Solid> {
    let stripe = |degrees| {
        let stripe = Solid::cuboid([0.04, 0.24, 0.07]).turned(Vec3::Z, 22.0).at([0.345, 0.6, 0.0]);
        stripe.turned(Vec3::Y, degrees).color(INK.shade(2.0))
    };
    [
        Solid::lathe(&[[0.0, 0.45], [0.42, 0.45], [0.29, 0.78]], 8).color(TIGER),
        Solid::cylinder(0.32, 0.11, 8).at([0.0, 0.75, 0.0]).tinted(),
        Solid::lathe(&[[0.28, 0.8], [0.37, 1.15], [0.2, 1.36]], 8).color(GOLD),
        Solid::ball(0.11, 6).at([0.32, 1.08, 0.0]).color(LACQUER),
        Solid::lathe(&[[0.2, 1.26], [0.36, 1.32], [0.24, 1.45]], 8).tinted(),
    ]
    .into_iter()
    .chain(pair(
        Solid::ball(0.2, 6).scaled([1.0, 0.7, 1.0]).at(SHOULDER + Vec3::Y * 0.06).color(GOLD),
    ))
    .chain((0..8).map(move |side| stripe(45.0 * side as f32)))
}

/// Around its own centre.
fn head() -> impl Iterator<Item = Solid> {
    let plume = [
        [0.25, 0.3, 0.06],
        [0.2, 0.62, 0.16],
        [-0.05, 0.84, 0.3],
        [-0.42, 0.86, 0.42],
        [-0.72, 0.64, 0.5],
    ];
    let plume: Vec<_> = curve(&plume, [0.065, 0.025]).map(Solid::tinted).collect();
    let sides = [
        Solid::ball(0.2, 7)
            .scaled([0.7, 1.05, 0.95])
            .at([0.29, 0.02, 0.13])
            .color(SKIN)
            .glowing(0.25),
        Solid::ball(0.06, 5).scaled([0.7, 1.3, 1.0]).at([0.42, 0.05, 0.14]).color(INK),
        Solid::ball(0.16, 6).scaled([0.5, 1.0, 1.0]).at([0.0, 0.0, 0.47]).color(SKIN),
        Solid::ball(0.07, 5).at([0.38, 0.29, 0.07]).color(GOLD).glowing(0.5),
    ];
    [
        Solid::ball(0.43, 9).color(FUR),
        Solid::ball(0.21, 7)
            .scaled([0.95, 0.7, 1.2])
            .at([0.3, -0.16, 0.0])
            .color(SKIN)
            .glowing(0.25),
        Solid::lathe(&[[0.38, 0.17], [0.43, 0.2], [0.39, 0.29], [0.3, 0.29]], 9)
            .color(GOLD)
            .glowing(0.4),
        Solid::cone(0.15, 0.26, 5).at([0.0, 0.38, 0.0]).color(FUR),
    ]
    .into_iter()
    .chain(sides.into_iter().chain(plume).flat_map(pair))
}

fn tail() -> impl Iterator<Item = Solid> {
    const TAIL: [[f32; 3]; 6] = [
        [-0.25, 0.6, 0.0],
        [-0.7, 0.48, 0.0],
        [-1.02, 0.68, 0.0],
        [-1.1, 1.0, 0.0],
        [-0.94, 1.2, 0.0],
        [-0.8, 1.08, 0.0],
    ];
    let cape = Solid::lathe(&[[0.0, -0.72], [0.62, -0.72], [0.3, 0.0], [0.0, 0.0]], 4)
        .scaled([0.08, 1.0, 1.0])
        .turned(Vec3::Z, -30.0)
        .at([-0.28, 1.35, 0.0]);
    curve(&TAIL, [0.07, 0.055]).map(|solid| solid.color(FUR)).chain([cape.tinted()])
}
