//! A glTF file's nodes, skins and animations.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::json::animation::{Interpolation, Property as Path};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Index, Node, Root, Skin};

use super::clip::{Channel, Curve, Property, rotation};
use super::file::{File, Result, bad, get};
use super::parts::{Attachment, Parts};
use super::skeleton::{Joint, Local};
use super::{Clip, Model, Skeleton};

pub(super) fn model(file: &mut File<'_>) -> Result<Model> {
    let root = file.root.clone();
    let nodes = walk(&root)?;
    let is_still = root.skins.is_empty() && root.animations.is_empty();
    let mut rig = Rig::default();
    for visit in nodes.iter().filter(|_| !is_still) {
        let parent = visit.parent.map(|parent| rig.joints[&parent]);
        let joint = rig.add(visit.node.name.as_deref(), parent, local(visit.node))?;
        rig.joints.insert(visit.index, joint);
    }

    let mut parts = Parts::default();
    for visit in &nodes {
        let Some(mesh) = visit.node.mesh else { continue };
        let attachment = match visit.node.skin {
            Some(skin) => Attachment::Skin(rig.skin(file, get(&root, skin)?)?),
            None if is_still => Attachment::Fixed(visit.transform),
            None => Attachment::Joint(rig.bind(visit.index, Affine3A::IDENTITY)?),
        };
        for primitive in &get(&root, mesh)?.primitives {
            parts.add(file, primitive, &attachment)?;
        }
    }
    let clips = root.animations.iter().map(|animation| rig.clip(file, animation));
    let clips = clips.collect::<Result<_>>()?;
    Ok(Model { meshes: parts.finish(file)?, skeleton: rig.skeleton, clips })
}

struct Visit<'a> {
    index: usize,
    node: &'a Node,
    parent: Option<usize>,
    transform: Affine3A,
}

/// The nodes of the file's scene, parents first.
fn walk(root: &Root) -> Result<Vec<Visit<'_>>> {
    let scene = get(root, root.scene.unwrap_or(Index::new(0)))?;
    let mut due: Vec<_> = scene.nodes.iter().map(|&top| (top, None, Affine3A::IDENTITY)).collect();
    let (mut visits, mut seen) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, parent, above)) = due.pop() {
        let (node, index) = (get(root, index)?, index.value());
        if core::mem::replace(&mut seen[index], true) {
            return Err(bad(format!("node {index} is in its scene twice")));
        }
        let transform = above * local(node).matrix();
        due.extend(node.children.iter().flatten().map(|&child| (child, Some(index), transform)));
        visits.push(Visit { index, node, parent, transform });
    }
    Ok(visits)
}

fn local(node: &Node) -> Local {
    if let Some(matrix) = &node.matrix {
        let (scale, rotation, translation) = affine(matrix).to_scale_rotation_translation();
        return Local { translation, rotation, scale };
    }
    Local {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation(node.rotation.map_or(Vec4::W, |unit| unit.0.into())),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

fn affine(columns: &[f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(columns))
}

#[derive(Default)]
struct Rig {
    skeleton: Skeleton,
    /// Each node's own joint.
    joints: HashMap<usize, u8>,
    /// The joints that some mesh is bound to, with their nodes.
    bound: Vec<(usize, u8)>,
}

impl Rig {
    fn add(&mut self, name: Option<&str>, parent: Option<u8>, rest: Local) -> Result<u8> {
        let name = name.unwrap_or_default().into();
        self.skeleton
            .add(Joint { name, parent, rest, inverse_bind: Affine3A::IDENTITY })
            .ok_or_else(|| bad("it is animated, and has more than 256 nodes"))
    }

    /// The joint that moves vertices with `node`. Meshes that are bound to one node in different
    /// ways each get a child of it.
    fn bind(&mut self, node: usize, inverse_bind: Affine3A) -> Result<u8> {
        let taken = || self.bound.iter().filter(|bound| bound.0 == node).map(|bound| bound.1);
        let bind_of = |joint: &u8| self.skeleton.joints[usize::from(*joint)].inverse_bind;
        if let Some(joint) = taken().find(|joint| bind_of(joint) == inverse_bind) {
            return Ok(joint);
        }
        let outside = || bad(format!("a skin has node {node}, which is not in its scene"));
        let mut joint = *self.joints.get(&node).ok_or_else(outside)?;
        if taken().next().is_some() {
            joint = self.add(None, Some(joint), Local::IDENTITY)?;
        }
        Arc::make_mut(&mut self.skeleton.joints)[usize::from(joint)].inverse_bind = inverse_bind;
        self.bound.push((node, joint));
        Ok(joint)
    }

    fn skin(&mut self, file: &mut File<'_>, skin: &Skin) -> Result<Vec<u8>> {
        let binds = skin.inverse_bind_matrices.map(|binds| file.read(binds, 0.0)).transpose()?;
        let mut binds = binds.iter().flatten().map(affine);
        let joints = skin.joints.iter();
        joints.map(|node| self.bind(node.value(), binds.next().unwrap_or_default())).collect()
    }

    fn clip(&self, file: &mut File<'_>, animation: &Animation) -> Result<Clip> {
        let name = animation.name.clone().unwrap_or_default();
        let broken = || bad(format!("animation {name:?} has keys without values"));
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let property = match channel.target.path {
                Valid(Path::Translation) => Property::Translation,
                Valid(Path::Rotation) => Property::Rotation,
                Valid(Path::Scale) => Property::Scale,
                _ => continue,
            };
            let Some(&joint) = self.joints.get(&channel.target.node.value()) else { continue };
            let sampler = animation.samplers.get(channel.sampler.value()).ok_or_else(broken)?;
            let (curve, values_per_key) = match sampler.interpolation {
                Valid(Interpolation::Step) => (Curve::Step, 1),
                Valid(Interpolation::CubicSpline) => (Curve::Cubic, 3),
                _ => (Curve::Linear, 1),
            };
            let times_s: Arc<[f32]> = file.read::<1>(sampler.input, 0.0)?.as_flattened().into();
            let values = file.read(sampler.output, 0.0)?;
            if values.is_empty() || values.len() != times_s.len() * values_per_key {
                return Err(broken());
            }
            let values = values.into_iter().map(Vec4::from_array).collect();
            channels.push(Channel { joint, property, curve, times_s, values });
        }
        Ok(Clip { name, channels })
    }
}
