//! The game's world, for Bevy's systems to read.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use midlane_world::{Game, Tick, World as _};

use crate::Match;
use crate::play::Visit;

/// The game's world as it is to be drawn in this frame: what the player's team sees, between two
/// ticks, with corrections smoothed. It dereferences to that world.
///
/// The resource exists from a match's first picture until the match is left, and stands still while
/// the connection is lost. Outside observers of `Add<Mirror>`, take it as `If<Res<Picture<G>>>` or
/// in an `Option`.
#[derive(Resource)]
pub struct Picture<G: Game> {
    world: G::World,
    game: Arc<G>,
    tick: Tick,
    pub(crate) visit: Visit,
}

impl<G: Game> Picture<G> {
    /// The tick that the player's own entities have reached: read their timers against it.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The rules, with the content of this match.
    pub fn game(&self) -> &G {
        &self.game
    }
}

impl<G: Game> Deref for Picture<G> {
    type Target = G::World;

    fn deref(&self) -> &G::World {
        &self.world
    }
}

/// Copies the picture, so that systems on any thread can read it.
pub(crate) fn take<G: Game>(
    mut game: NonSendMut<Match<G>>,
    last: Option<ResMut<Picture<G>>>,
    mut commands: Commands,
) {
    let visit = game.visit();
    let may_stay = last.as_ref().is_some_and(|last| game.is_interrupted(last.visit));
    let drawn = game.online_mut().and_then(|online| {
        Some((visit?, online.tick()?, online.game().clone(), online.picture()?))
    });
    match (drawn, last) {
        (Some((visit, tick, game, world)), Some(mut last))
            if last.entities().slots() == world.entities().slots() =>
        {
            last.world.copy_from(world);
            (last.game, last.tick, last.visit) = (game, tick, visit);
        }
        (Some((visit, tick, game, world)), _) => {
            commands.insert_resource(Picture { world: world.snapshot(), game, tick, visit });
        }
        (None, Some(_)) if !may_stay => {
            commands.remove_resource::<Picture<G>>();
        }
        (None, _) => {}
    }
}

impl<G: Game> fmt::Debug for Picture<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("tick", &self.tick).finish_non_exhaustive()
    }
}
