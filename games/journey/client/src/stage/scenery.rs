//! The glTF models that a map's author has stood on it: its things of the kind `prop`.

use std::collections::HashMap;
use std::fmt::Display;

use journey_rules::{Contest, Journey};
use midlane::content::Files;
use midlane::render::glam::Affine3A;
use midlane::render::{Model, Pose, Scene};
use midlane::world::Game;

use super::survey::Survey;
use crate::space::{flat, raised, standing};

#[derive(Default)]
pub(super) struct Scenery(Vec<(Model, Vec<Affine3A>, Affine3A)>);

impl Scenery {
    /// A prop whose model cannot be read is left out: no rule depends on it.
    pub(super) fn of(journey: &Journey, contest: Contest) -> Self {
        let (things, mut models) = (&journey.arena(contest).map().things, HashMap::new());
        let props = things.iter().filter(|thing| thing.kind == "prop").filter_map(|prop| {
            let (path, at) = (prop.text("model").ok()?, flat(prop.at));
            let model =
                models.entry(path).or_insert_with(|| read(journey.files()?, path)).clone()?;
            let foot = raised(at, Survey::of(journey, contest, [at; 2]).height(at));
            let scale = prop.number("scale").map_or(1.0, |scale| scale.to_f32());
            let pose = Pose::new(model.skeleton()).matrices().to_vec();
            Some((model, pose, standing(foot, prop.facing.to_radians_f32(), scale)))
        });
        Self(props.collect())
    }

    pub(super) fn draw(&self, scene: &mut Scene) {
        for (model, pose, place) in &self.0 {
            scene.model(model, *place, pose);
        }
    }
}

fn read(files: &Files, path: &str) -> Option<Model> {
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let beside = |name: &str| files.bytes(&format!("{folder}{name}")).ok().map(<[u8]>::to_vec);
    let warn = |cause: &dyn Display| tracing::warn!("the prop {path:?} is left out: {cause}");
    let bytes = files.bytes(path).inspect_err(|error| warn(error)).ok()?;
    Model::from_gltf(bytes, beside).inspect_err(|error| warn(error)).ok()
}
