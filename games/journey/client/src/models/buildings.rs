//! Pagodas and temples. Roofs take the team's colour.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Mesh, Solid};

use super::shapes::pair;
use crate::palette::{GOLD, INK, LACQUER, PAPER, SAND, STONE, WATER, WOOD};

/// How high the orb floats that shoots for a tower, and for a base.
pub(crate) const ORB_HEIGHTS_M: [f32; 2] = [4.7, 5.4];

pub(crate) struct Buildings {
    pub(crate) tower: Mesh,
    pub(crate) base: Mesh,
    pub(crate) orb: Mesh,
}

impl Buildings {
    pub(crate) fn new() -> Self {
        let tower =
            [storey(0.8, 0.3, 1.25, 6), storey(0.62, 1.85, 0.8, 6), storey(0.46, 2.9, 0.6, 6)];
        let base = [storey(1.8, 0.3, 1.7, 8), storey(1.15, 2.3, 1.3, 8)];
        let finial = |height| Solid::cone(0.2, 0.45, 6).at([0.0, height, 0.0]).color(GOLD);
        Self {
            tower: Mesh::new(tower.into_iter().flatten().chain([finial(3.7)])),
            base: Mesh::new(base.into_iter().flatten().chain([finial(4.3)])),
            orb: Mesh::new([Solid::lathe(&[[0.0, -0.45], [0.3, 0.0], [0.0, 0.45]], 5)
                .tinted()
                .glowing(0.6)])
            .without_shadow(),
        }
    }
}

/// White walls between red pillars, under a roof whose corners sweep up.
fn storey(radius: f32, floor: f32, height: f32, sides: u32) -> Vec<Solid> {
    let (eaves, top) = (radius + 0.42, floor + height);
    let roof =
        [[0.0, top], [eaves, top], [radius * 0.8, top + radius * 0.22], [0.0, top + radius * 0.72]];
    let mut solids = vec![
        Solid::cylinder(radius * 0.88, height, sides).at([0.0, floor, 0.0]).color(PAPER),
        Solid::lathe(&roof, sides).color(Color::WHITE.shade(0.8)).tinted(),
        Solid::lathe(
            &[[eaves, top - 0.09], [eaves + 0.03, top + 0.01], [eaves - 0.08, top + 0.05]],
            sides,
        )
        .color(GOLD),
    ];
    let (step, ridge) = (360.0 / sides as f32, |[x, y]: [f32; 2]| [x, y, 0.0]);
    for side in 0..sides {
        let wall = radius * 0.88 * (step / 2.0).to_radians().cos();
        let door = Solid::cuboid([0.05, height * 0.6, radius * 0.36]).at([
            wall,
            floor + height * 0.3,
            0.0,
        ]);
        solids.push(door.color(INK.shade(2.5)).turned(Vec3::Y, step * side as f32));
        let corner = [
            Solid::cylinder(0.06 + radius * 0.04, height, 4)
                .at([radius * 0.92, floor, 0.0])
                .color(LACQUER),
            Solid::rod(ridge(roof[1]), ridge(roof[2]), [0.05; 2])
                .color(PAPER)
                .tinted()
                .glowing(1.0),
            Solid::rod(ridge(roof[2]), ridge(roof[3]), [0.05; 2])
                .color(PAPER)
                .tinted()
                .glowing(1.0),
            Solid::cone(0.08, 0.36, 4)
                .turned(Vec3::Z, -50.0)
                .at([eaves - 0.06, top - 0.02, 0.0])
                .color(GOLD),
        ];
        solids.extend(corner.map(|solid| solid.turned(Vec3::Y, step * (side as f32 + 0.5))));
    }
    solids
}

/// What a structure of `radius` stands on. It outlasts the structure.
pub(crate) fn plinth(radius: f32) -> [Solid; 2] {
    [
        Solid::cylinder(radius + 0.55, 0.08, 8).color(STONE.shade(0.82)),
        Solid::cylinder(radius + 0.1, 0.35, 8).color(STONE),
    ]
}

/// Planks that carry a lane along x over the river, level with the ground.
pub(crate) fn bridge(length_m: f32, width_m: f32) -> impl Iterator<Item = Solid> {
    const PLANKS: u8 = 13;
    let pitch = length_m / f32::from(PLANKS);
    let planks = (0..PLANKS).map(move |index| {
        let (x, grain) =
            ((f32::from(index) + 0.5) * pitch - length_m / 2.0, f32::from(index * 7 % 5));
        let plank = Solid::cuboid([pitch - 0.05, 0.05, width_m + 0.06 * grain]).at([x, 0.0, 0.0]);
        plank.color(WOOD.mix(SAND, 0.52 + 0.035 * grain))
    });
    let beam = Solid::cuboid([length_m + 0.5, 0.14, 0.22])
        .at([0.0, 0.07, width_m / 2.0 - 0.2])
        .color(LACQUER);
    let posts = [-0.5, 0.0, 0.5].map(|x| {
        Solid::cylinder(0.17, 0.26, 6).at([x * length_m, 0.0, width_m / 2.0 - 0.2]).color(GOLD)
    });
    let joists = Solid::cuboid([length_m, 0.03, width_m - 0.2]).color(WOOD);
    planks.chain([joists]).chain(posts.into_iter().chain([beam]).flat_map(pair))
}

/// A shallow healing pool, flat enough to stand in.
pub(crate) fn fountain(team: Color) -> [Solid; 4] {
    [
        Solid::cylinder(3.0, 0.01, 12).color(team.mix(STONE, 0.45)),
        Solid::cylinder(2.7, 0.015, 12).color(STONE.shade(1.12)),
        Solid::cylinder(2.1, 0.02, 12).color(GOLD.mix(STONE, 0.3)),
        Solid::cylinder(1.95, 0.025, 12).color(WATER.mix(team, 0.2)).glowing(0.3),
    ]
}
