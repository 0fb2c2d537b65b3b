//! Painted solids in one call each, so that a model reads as a list.

use midlane::render::glam::Vec3;
use midlane::render::{Color, Solid};

use crate::palette::INK;

pub(super) type At = [f32; 3];

/// Small things get few facets.
fn sides_for(radius: f32) -> u32 {
    (5.0 + radius * 11.0).min(9.0) as u32
}

pub(super) fn ball(radius: f32, at: At, color: Color) -> Solid {
    egg([radius; 3], at, color)
}

pub(super) fn egg(radii: At, at: At, color: Color) -> Solid {
    Solid::ball(1.0, sides_for(Vec3::from(radii).max_element())).scaled(radii).at(at).color(color)
}

pub(super) fn block(size: At, at: At, color: Color) -> Solid {
    Solid::cuboid(size).at(at).color(color)
}

pub(super) fn rod(from: At, to: At, radius: f32, color: Color) -> Solid {
    Solid::rod(from, to, [radius; 2]).color(color)
}

pub(super) fn spike(base: At, tip: At, radius: f32, color: Color) -> Solid {
    Solid::rod(base, tip, [radius, 0.0]).color(color)
}

/// A profile of radii and heights, from the bottom up.
pub(super) fn vase(profile: &[[f32; 2]], color: Color) -> Solid {
    Solid::lathe(profile, 8).color(color)
}

/// A ring around the y axis.
pub(super) fn hoop(radius: f32, thickness: f32, color: Color) -> Solid {
    let (inner, outer) = (radius - thickness, radius + thickness);
    let section =
        [[inner, 0.0], [radius, -thickness], [outer, 0.0], [radius, thickness], [inner, 0.0]];
    Solid::lathe(&section, if radius > 0.3 { 10 } else { 7 }).color(color)
}

/// A solid and its mirror image: one for each side of a body.
pub(super) fn pair(right: Solid) -> [Solid; 2] {
    [right.clone().scaled([1.0, 1.0, -1.0]), right]
}

/// What lies along the middle of a body, and what is on its right side and so on its left.
pub(super) fn body(
    middle: impl IntoIterator<Item = Solid>,
    right: impl IntoIterator<Item = Solid>,
) -> Vec<Solid> {
    middle.into_iter().chain(right.into_iter().flat_map(pair)).collect()
}

/// Rods from each point to the next, tapering from the first radius to the second.
pub(super) fn curve(points: &[At], [thick, thin]: [f32; 2], color: Color) -> Vec<Solid> {
    let radius = |index: usize| thick + (thin - thick) * index as f32 / (points.len() - 1) as f32;
    let link = |(index, ends): (usize, &[At])| {
        Solid::rod(ends[0], ends[1], [radius(index), radius(index + 1)]).color(color)
    };
    points.windows(2).enumerate().map(link).collect()
}

/// `count` copies, turned evenly around the y axis.
pub(super) fn around(count: u8, solid: Solid) -> impl Iterator<Item = Solid> {
    let step = 360.0 / f32::from(count);
    (0..count).map(move |index| solid.clone().turned(Vec3::Y, step * f32::from(index)))
}

pub(super) fn eye(at: At) -> Solid {
    egg([0.04, 0.08, 0.06], at, INK)
}

/// A cloak in the team's colour that hangs from the neck at `height`.
pub(super) fn cape(length: f32, width: f32, [back, height]: [f32; 2]) -> Solid {
    Solid::lathe(&[[0.0, -length], [width, -length], [width / 2.0, 0.0], [0.0, 0.0]], 4)
        .scaled([0.08, 1.0, 1.0])
        .turned(Vec3::Z, -28.0)
        .at([-back, height, 0.0])
        .tinted()
}

/// A sleeve, a cuff and a hand, hanging `length` from the origin.
pub(super) fn arm(length: f32, girth: f32, [sleeve, cuff, hand]: [Color; 3]) -> Vec<Solid> {
    let down = |share: f32| [0.0, -length * share, 0.0];
    vec![
        Solid::rod(down(0.0), down(0.66), [girth * 0.85, girth * 1.1]).color(sleeve),
        rod(down(0.62), down(0.84), girth * 0.85, cuff),
        ball(girth * 0.95, down(1.0), hand),
    ]
}

/// A trouser leg and a shoe, hanging `length` from the origin.
pub(super) fn leg(length: f32, girth: f32, [cloth, shoe]: [Color; 2]) -> Vec<Solid> {
    vec![
        Solid::rod(Vec3::ZERO, [0.0, -length * 0.75, 0.0], [girth, girth * 0.7]).color(cloth),
        block([girth * 2.1, length * 0.3, girth * 1.3], [girth * 0.4, -length * 0.85, 0.0], shoe),
    ]
}
