//! The skeleton that every creature shares, so that one set of motions moves them all.

use midlane::render::glam::{Affine3A, Quat, Vec3, vec3};
use midlane::render::{Mesh, Solid};

use super::shapes::{At, egg};
use crate::palette::PAPER;

/// How a creature strikes with what it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    Sweep,
    Smash,
    Thrust,
    /// Holds it upright, and lets fly from it.
    Conjure,
}

/// A creature's pieces. The torso and the tail stand where they belong; the head is around its
/// own centre, limbs hang from the origin, and the weapon lies along x with its grip at the origin.
pub(super) struct Parts {
    pub(super) torso: Vec<Solid>,
    pub(super) head: Vec<Solid>,
    pub(super) arm: Vec<Solid>,
    pub(super) leg: Vec<Solid>,
    pub(super) weapon: Vec<Solid>,
    /// Whatever trails and sways.
    pub(super) tail: Vec<Solid>,
}

/// Where the pieces go. The shoulder and the hip are the right ones.
#[derive(Clone, Copy)]
pub(super) struct Build {
    pub(super) head: At,
    pub(super) shoulder: At,
    pub(super) hip: At,
    pub(super) arm_m: f32,
    pub(super) scale: f32,
    pub(super) manner: Manner,
}

impl Build {
    pub(super) const PERSON: Self = Self {
        head: [0.03, 1.72, 0.0],
        shoulder: [0.0, 1.2, 0.4],
        hip: [0.0, 0.6, 0.17],
        arm_m: 0.54,
        scale: 1.05,
        manner: Manner::Sweep,
    };
}

/// The joints' angles in radians. Forward is positive, and pairs are left, then right.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stance {
    pub(crate) lift: f32,
    pub(crate) lean: f32,
    pub(crate) twist: f32,
    pub(crate) nod: f32,
    pub(crate) sway: f32,
    pub(crate) arms: [f32; 2],
    pub(crate) legs: [f32; 2],
    /// How far the weapon points up, and how far it has slid forward through the hand.
    pub(crate) pitch: f32,
    pub(crate) reach: f32,
    pub(crate) on_cloud: bool,
}

pub(crate) struct Creature {
    pub(crate) mesh: Mesh,
    build: Build,
}

impl Creature {
    pub(super) fn new(build: Build, parts: Parts) -> Self {
        let Parts { torso, head, arm, leg, weapon, tail } = parts;
        let left = |limb: &[Solid]| -> Vec<Solid> {
            limb.iter().map(|solid| solid.clone().scaled([1.0, 1.0, -1.0])).collect()
        };
        let puff = |[x, z, size]: At| egg([size, size * 0.6, size], [x, -0.1, z], PAPER);
        let cloud = [[0.0, 0.0, 0.55], [0.5, 0.1, 0.4], [-0.5, 0.25, 0.42], [-0.4, -0.35, 0.4]];
        let cloud = cloud.map(|at| puff(at).glowing(0.5)).into();
        // In the order of `pose`.
        let joints = [torso, head, left(&arm), arm, left(&leg), leg, weapon, tail, cloud];
        let solids = (0..).zip(joints).flat_map(|(joint, solids)| {
            solids.into_iter().map(move |solid: Solid| solid.joint(joint))
        });
        Self { mesh: Mesh::new(solids), build }
    }

    pub(crate) fn scale(&self) -> f32 {
        self.build.scale
    }

    pub(crate) fn manner(&self) -> Manner {
        self.build.manner
    }

    /// To the top of its head.
    pub(crate) fn height_m(&self) -> f32 {
        (self.build.head[1] + 0.5) * self.build.scale
    }

    pub(crate) fn pose(&self, stance: &Stance) -> [Affine3A; 9] {
        let Build { head, shoulder, hip, arm_m, .. } = self.build;
        let hinge =
            |at: Vec3, angle| Affine3A::from_rotation_translation(Quat::from_rotation_z(angle), at);
        let left = |[x, y, z]: At| vec3(x, y, -z);
        let hips = hinge(Vec3::Y * stance.lift, -stance.lean);
        let chest = hips * Affine3A::from_rotation_y(stance.twist);
        let right_arm = hinge(shoulder.into(), stance.arms[1]);
        let grip = hinge(right_arm.transform_point3(vec3(0.0, -arm_m, 0.06)), stance.pitch);
        let cloud = Affine3A::from_scale(Vec3::splat(f32::from(stance.on_cloud)));
        [
            chest,
            // The camera is high, so chins are up.
            chest * hinge(head.into(), 0.2 + stance.lean * 0.6 - stance.nod),
            chest * hinge(left(shoulder), stance.arms[0]),
            chest * right_arm,
            hips * hinge(left(hip), stance.legs[0]),
            hips * hinge(hip.into(), stance.legs[1]),
            chest * grip * Affine3A::from_translation(Vec3::X * stance.reach),
            chest * Affine3A::from_rotation_y(stance.sway),
            Affine3A::from_translation(Vec3::Y * stance.lift) * cloud,
        ]
    }
}
