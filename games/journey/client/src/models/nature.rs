//! What grows and lies around the Mountain of Flowers and Fruit.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Mesh, Solid};

use crate::palette::WOOD;

/// Each is coloured by its tint.
pub(crate) struct Nature {
    pub(crate) pine: Mesh,
    pub(crate) peach: Mesh,
    pub(crate) boulder: Mesh,
    pub(crate) reeds: Mesh,
}

impl Nature {
    pub(crate) fn new() -> Self {
        let tier = |radius, height, floor, light| {
            let cone = Solid::lathe(&[[radius, 0.0], [0.0, height]], 6).at([0.0, floor, 0.0]);
            cone.color(Color::WHITE.shade(light)).tinted()
        };
        let crown = |radius, at: [f32; 3]| {
            Solid::ball(radius, 6).scaled([1.0, 0.8, 1.0]).at(at).tinted().glowing(0.15)
        };
        let blade = |index: u8| {
            let lean = if index == 0 { 0.0 } else { 22.0 };
            let blade = Solid::lathe(&[[0.15, 0.0], [0.0, 1.35 - 0.08 * f32::from(index)]], 3);
            blade
                .turned(Vec3::Z, -lean)
                .at([lean / 150.0, 0.0, 0.0])
                .turned(Vec3::Y, 72.0 * f32::from(index))
                .tinted()
        };
        Self {
            pine: Mesh::new([
                Solid::lathe(&[[0.18, -0.3], [0.14, 0.7]], 4).color(WOOD),
                tier(1.15, 1.3, 0.5, 0.8),
                tier(0.9, 1.2, 1.2, 0.9).turned(Vec3::Y, 30.0),
                tier(0.6, 1.1, 1.9, 1.0),
            ]),
            peach: Mesh::new([
                Solid::rod([0.0, -0.3, 0.0], [0.15, 1.4, 0.0], [0.2, 0.12]).color(WOOD),
                crown(0.95, [0.1, 1.9, 0.0]),
                crown(0.65, [0.8, 1.5, 0.3]),
                crown(0.6, [-0.6, 1.5, -0.4]),
            ]),
            boulder: Mesh::new([Solid::lathe(
                &[[0.85, -0.3], [1.0, 0.35], [0.6, 0.9], [0.0, 1.0]],
                5,
            )
            .scaled([1.0, 1.0, 0.8])
            .turned(Vec3::X, 10.0)
            .tinted()]),
            reeds: Mesh::new((0..6).map(blade)),
        }
    }
}
