//! Models with skeletons, and the glTF files that they come from.

mod clip;
mod file;
mod import;
mod parts;
mod skeleton;

pub use clip::Clip;
pub use skeleton::{Pose, Skeleton};

use crate::{AssetError, Mesh};

/// The meshes, skeleton and animations of a glTF file.
///
/// All that shares a texture is welded into one mesh, rigid attachments included, so that any
/// number of instances cost one draw call for each texture.
///
/// ```no_run
/// # use midlane_render::{Model, Pose, Scene, glam::Affine3A};
/// # fn draw(scene: &mut Scene, time_s: f32) -> Result<(), Box<dyn std::error::Error>> {
/// let knight = Model::from_gltf(&std::fs::read("Knight.glb")?, |name| std::fs::read(name).ok())?;
/// let run = knight.clip("Running_A").ok_or("no such clip")?;
///
/// let mut pose = Pose::new(knight.skeleton());
/// pose.play(run, time_s % run.duration_s());
/// scene.model(&knight, Affine3A::IDENTITY, pose.matrices());
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    meshes: Vec<Mesh>,
    skeleton: Skeleton,
    clips: Vec<Clip>,
}

impl Model {
    /// Reads the scene of a `.glb` or `.gltf` file. `beside` gives the bytes of a file that it
    /// names; it is asked only for relative paths that stay within the model's folder.
    ///
    /// # Errors
    /// If the file is damaged, lacks a part, needs an extension, or animates more than 256
    /// nodes.
    pub fn from_gltf(
        bytes: &[u8],
        mut beside: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, AssetError> {
        import::model(&mut file::File::open(bytes, &mut beside)?)
    }

    /// One for each texture.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// A joint for each of the file's nodes; none if it has neither skin nor animation.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// All its animations.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The animation with this name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }
}
