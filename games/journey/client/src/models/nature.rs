//! What grows and lies around the Mountain of Flowers and Fruit.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Solid};

use crate::palette::WOOD;

pub(crate) fn pine(color: Color) -> Vec<Solid> {
    let tier = |radius, height, floor, light| {
        Solid::lathe(&[[radius, 0.0], [0.0, height]], 6)
            .at([0.0, floor, 0.0])
            .color(color.shade(light))
    };
    vec![
        Solid::lathe(&[[0.18, -0.3], [0.14, 0.7]], 3).color(WOOD),
        tier(1.15, 1.3, 0.5, 0.8),
        tier(0.9, 1.2, 1.2, 0.9).turned(Vec3::Y, 30.0),
        tier(0.6, 1.1, 1.9, 1.0),
    ]
}

pub(crate) fn peach(color: Color) -> Vec<Solid> {
    let crown = |radius, sides, at: [f32; 3]| {
        Solid::ball(radius, sides).scaled([1.0, 0.8, 1.0]).at(at).color(color).glowing(0.15)
    };
    vec![
        Solid::lathe(&[[0.2, -0.3], [0.12, 1.4]], 4).color(WOOD),
        crown(0.95, 6, [0.1, 1.9, 0.0]),
        crown(0.7, 5, [0.8, 1.5, 0.3]),
        crown(0.65, 5, [-0.6, 1.5, -0.4]),
    ]
}

pub(crate) fn boulder(color: Color) -> Vec<Solid> {
    let lump = Solid::lathe(&[[0.85, -0.3], [1.0, 0.35], [0.6, 0.9], [0.0, 1.0]], 5);
    vec![lump.scaled([1.0, 1.0, 0.8]).turned(Vec3::X, 10.0).color(color)]
}

pub(crate) fn reeds(color: Color) -> Vec<Solid> {
    let blade = |index: u8| {
        let lean = if index == 0 { 0.0 } else { 22.0 };
        let blade = Solid::lathe(&[[0.16, 0.0], [0.0, 1.35 - 0.1 * f32::from(index)]], 3);
        let leaning = blade.turned(Vec3::Z, -lean).at([lean / 150.0, 0.0, 0.0]);
        leaning.turned(Vec3::Y, 90.0 * f32::from(index)).color(color)
    };
    (0..5).map(blade).collect()
}

pub(crate) fn stalagmite(color: Color) -> Vec<Solid> {
    let spire = |radius: f32, height: f32, at: [f32; 3]| {
        let profile = [[radius, -0.3], [radius * 0.55, height * 0.5], [0.0, height]];
        Solid::lathe(&profile, 5).at(at).color(color)
    };
    vec![spire(0.8, 2.8, [0.0; 3]), spire(0.5, 1.5, [0.7, 0.0, 0.3])]
}

pub(crate) fn crystals(color: Color) -> Vec<Solid> {
    let prism = |index: u8| {
        let height = 1.7 - 0.3 * f32::from(index);
        let prism = Solid::lathe(&[[0.16, -0.2], [0.28, height * 0.7], [0.0, height]], 5);
        let leaning = prism.turned(Vec3::Z, if index == 0 { 5.0 } else { 35.0 });
        leaning.turned(Vec3::Y, 120.0 * f32::from(index)).color(color).glowing(0.6)
    };
    (0..4).map(prism).collect()
}
