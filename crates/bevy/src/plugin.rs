//! What is added to an app, and when it runs.

use std::fmt;
use std::sync::Arc;

use bevy_app::{App, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use midlane_world::Game;

use crate::mirror::Placer;
use crate::{GameEvent, Match, MatchStatus, Mirrors, PlayerInput};
use crate::{events, mirror, picture, play, status};

/// Lets an app play matches of `G`. None is played until one is [started](Match::start).
///
/// An app takes one such plugin, and panics at a second.
pub struct MidlanePlugin<G: Game> {
    placer: Placer<G>,
}

impl<G: Game> MidlanePlugin<G> {
    /// Each frame, `place` is asked where each entity of the [`Picture`](crate::Picture) is. Its
    /// answer is the `Transform` of that entity's [`Mirror`](crate::Mirror); with `None` it has no
    /// mirror. The fields that the rules mark `#[state(blend)]` come to it already smoothed.
    pub fn new(
        place: impl Fn(&G::World, midlane_world::Entity) -> Option<Transform> + Send + Sync + 'static,
    ) -> Self {
        Self { placer: Placer(Arc::new(place)) }
    }
}

/// The plugin's systems. They run once a frame, in `RunFixedMainLoop` after Bevy's fixed steps.
///
/// So input that is given in `PreUpdate` is played in the same frame, and `Update` sees the result.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MidlaneSystems;

impl<G: Game> Plugin for MidlanePlugin<G> {
    fn build(&self, app: &mut App) {
        assert!(
            !app.world().contains_resource::<MatchStatus>(),
            "this app already has a MidlanePlugin, and can play only one game"
        );
        let frame = (
            play::advance::<G>,
            status::report::<G>,
            picture::take::<G>,
            mirror::reflect::<G>,
            events::forward::<G>,
        );
        app.insert_non_send(Match::<G>::none())
            .insert_resource(Placer::<G>(self.placer.0.clone()))
            .init_resource::<MatchStatus>()
            .init_resource::<PlayerInput<G>>()
            .init_resource::<Mirrors>()
            .add_message::<GameEvent<G>>()
            .configure_sets(
                RunFixedMainLoop,
                MidlaneSystems.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(RunFixedMainLoop, frame.chain().in_set(MidlaneSystems));
    }
}

impl<G: Game> fmt::Debug for MidlanePlugin<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MidlanePlugin").finish_non_exhaustive()
    }
}
