use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::Clip;

/// A joint's place in its parent's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
}

impl Local {
    pub(super) const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub(super) fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub(super) name: String,
    /// Always an earlier joint.
    pub(super) parent: Option<u8>,
    pub(super) rest: Local,
    /// From the mesh's space to the joint's own.
    pub(super) inverse_bind: Affine3A,
}

/// A tree of at most 256 joints, cheap to clone. They are numbered from 0 as they are added.
///
/// ```
/// # use midlane_render::glam::{Affine3A, Quat, vec3};
/// # use midlane_render::{Mesh, Pose, Scene, Skeleton, Solid};
/// let mut skeleton = Skeleton::new();
/// let body = skeleton.joint("body", None, [0.0, 0.0, 0.0]);
/// let arm = skeleton.joint("arm", Some(body), [0.4, 1.5, 0.0]);
/// let mesh = Mesh::new([
///     Solid::cylinder(0.3, 1.7, 8).joint(body),
///     Solid::rod([0.4, 1.5, 0.0], [0.4, 0.8, 0.0], [0.1, 0.1]).joint(arm),
/// ]);
///
/// let mut pose = Pose::new(&skeleton);
/// pose.turn(arm, Quat::from_rotation_z(2.5));
/// Scene::new([640, 360], 1.0).mesh(&mesh, Affine3A::IDENTITY).pose(pose.matrices());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    pub(super) joints: Arc<Vec<Joint>>,
}

impl Skeleton {
    /// A skeleton with no joints.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a joint that turns about `pivot`, a point of the mesh at rest, and returns its number.
    ///
    /// # Panics
    /// If `parent` has not been added, or the skeleton is full.
    pub fn joint(&mut self, name: &str, parent: Option<u8>, pivot: impl Into<Vec3>) -> u8 {
        let pivot = pivot.into();
        let to_parent = parent.map(|parent| self.joints[usize::from(parent)].inverse_bind);
        let translation = to_parent.unwrap_or_default().transform_point3(pivot);
        let rest = Local { translation, ..Local::IDENTITY };
        let inverse_bind = Affine3A::from_translation(-pivot);
        self.add(Joint { name: name.into(), parent, rest, inverse_bind })
            .expect("a skeleton has at most 256 joints")
    }

    /// The number of the first joint with this name.
    pub fn find(&self, name: &str) -> Option<u8> {
        (0..=u8::MAX)
            .zip(self.joints.iter())
            .find(|(_, joint)| joint.name == name)
            .map(|(at, _)| at)
    }

    pub(super) fn add(&mut self, joint: Joint) -> Option<u8> {
        let number = u8::try_from(self.joints.len()).ok()?;
        Arc::make_mut(&mut self.joints).push(joint);
        Some(number)
    }
}

/// Where a skeleton's joints are at one instant. Children follow their parents.
///
/// Naming a joint that the skeleton lacks panics.
#[derive(Clone, Debug)]
pub struct Pose {
    skeleton: Skeleton,
    locals: Vec<Local>,
    matrices: Vec<Affine3A>,
}

impl Pose {
    /// The skeleton at rest.
    pub fn new(skeleton: &Skeleton) -> Self {
        let locals = skeleton.joints.iter().map(|joint| joint.rest).collect();
        Self { skeleton: skeleton.clone(), locals, matrices: Vec::new() }
    }

    /// Returns to rest, so that one pose serves many figures without allocating.
    pub fn reset(&mut self) -> &mut Self {
        let joints = self.skeleton.joints.iter();
        self.locals.iter_mut().zip(joints).for_each(|(local, joint)| *local = joint.rest);
        self
    }

    /// Turns a joint further about its pivot, in its parent's frame.
    pub fn turn(&mut self, joint: u8, by: Quat) -> &mut Self {
        let local = &mut self.locals[usize::from(joint)];
        local.rotation = by * local.rotation;
        self
    }

    /// Moves a joint further, in its parent's frame.
    pub fn shift(&mut self, joint: u8, by: Vec3) -> &mut Self {
        self.locals[usize::from(joint)].translation += by;
        self
    }

    /// Stretches a joint from its pivot. Zero hides it.
    pub fn scale(&mut self, joint: u8, by: Vec3) -> &mut Self {
        self.locals[usize::from(joint)].scale *= by;
        self
    }

    /// Takes the pose that `clip` has at `time_s`. Past its ends a clip holds still, so to loop
    /// it, give the remainder of its [duration](Clip::duration_s).
    pub fn play(&mut self, clip: &Clip, time_s: f32) -> &mut Self {
        self.reset().blend(clip, time_s, 1.0)
    }

    /// Moves the joints that `clip` animates `weight` of the way, from 0 to 1, to where it has them.
    pub fn blend(&mut self, clip: &Clip, time_s: f32, weight: f32) -> &mut Self {
        clip.apply(&mut self.locals, time_s, weight.clamp(0.0, 1.0));
        self
    }

    /// A joint's frame in the model's space: for an effect at a hand, or a thing held in it.
    pub fn place(&self, joint: u8) -> Affine3A {
        let parent = |&joint: &u8| self.skeleton.joints[usize::from(joint)].parent;
        core::iter::successors(Some(joint), parent).fold(Affine3A::IDENTITY, |below, joint| {
            self.locals[usize::from(joint)].matrix() * below
        })
    }

    /// What [`Placed::pose`](crate::Placed::pose) and [`Scene::model`](crate::Scene::model) take.
    pub fn matrices(&mut self) -> &[Affine3A] {
        self.matrices.clear();
        for (joint, local) in self.skeleton.joints.iter().zip(&self.locals) {
            let parent = joint.parent.map(|parent| self.matrices[usize::from(parent)]);
            self.matrices.push(parent.unwrap_or_default() * local.matrix());
        }
        for (matrix, joint) in self.matrices.iter_mut().zip(self.skeleton.joints.iter()) {
            *matrix *= joint.inverse_bind;
        }
        &self.matrices
    }
}
