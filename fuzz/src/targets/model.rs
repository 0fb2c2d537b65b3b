//! Reads a glTF model, and plays its animations.

use midlane_render::{Model, Pose};

use crate::gltf;

pub fn seeds() -> Vec<Vec<u8>> {
    gltf::files()
}

pub fn run(input: &[u8]) -> Option<()> {
    let model = Model::from_gltf(input, |_| Some(gltf::buffer())).ok()?;
    let mut pose = Pose::new(model.skeleton());
    for clip in model.clips() {
        _ = pose.play(clip, clip.duration_s() / 2.0).blend(clip, 9.0, 0.5).matrices();
    }
    Some(())
}
