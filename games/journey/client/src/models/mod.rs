//! Every model, made in code. Each faces +x and stands on the origin; its right hand is at +z.

mod buildings;
mod minions;
mod monkey;
pub(crate) mod nature;

pub(crate) use buildings::{Buildings, ORB_HEIGHTS_M, bridge, fountain, plinth};
use midlane::render::Solid;
pub(crate) use minions::Minions;
pub(crate) use monkey::{HIP, Monkey, SHOULDER};

/// A solid and its mirror image: one for each side of a body.
fn pair(right: Solid) -> [Solid; 2] {
    [right.clone().scaled([1.0, 1.0, -1.0]), right]
}

/// Rods from each point to the next, tapering from the first radius to the second.
fn curve(points: &[[f32; 3]], [thick, thin]: [f32; 2]) -> impl Iterator<Item = Solid> {
    let radius =
        move |index: usize| thick + (thin - thick) * index as f32 / (points.len() - 1) as f32;
    let joints = points.windows(2).enumerate();
    joints
        .map(move |(index, ends)| Solid::rod(ends[0], ends[1], [radius(index), radius(index + 1)]))
}
