//! What a frame needs of a match, whoever runs it.

use std::sync::Arc;
use std::time::Duration;

use midlane_sync::battle::Battle;
use midlane_sync::replay::Viewer;
use midlane_sync::{Notice, Session, Status};
use midlane_world::{Game, Seat, Setup, Tick};

type Input<'a, G> = &'a mut dyn FnMut(&<G as Game>::World, Tick) -> <G as Game>::Input;

/// Who gives the inputs.
pub(super) enum Hands<'a, G: Game> {
    Player(Input<'a, G>),
    Bot,
}

impl<G: Game> Hands<'_, G> {
    pub(super) fn play(self, now: Duration, session: &mut Session<G>) {
        match self {
            Self::Player(input) => session.update(now, input),
            Self::Bot => session.autoplay(now),
        }
    }
}

pub(super) trait Stage<G: Game> {
    fn picture(&mut self, now: Duration) -> Option<&G::World>;
    fn poll_event(&mut self) -> Option<Notice<G::Event>>;
    fn status(&self) -> Status;
    fn seat(&self) -> Option<Seat>;
    fn setup(&self) -> Option<&Setup>;
    fn tick(&self) -> Option<Tick>;
    fn world(&self) -> Option<&G::World>;
    fn game(&self) -> &Arc<G>;
}

macro_rules! stages {
    ($($stage:ident),*) => {$(
        impl<G: Game> Stage<G> for $stage<G> {
            fn picture(&mut self, now: Duration) -> Option<&G::World> {
                self.picture(now)
            }

            fn poll_event(&mut self) -> Option<Notice<G::Event>> {
                self.poll_event()
            }

            fn status(&self) -> Status {
                self.status()
            }

            fn seat(&self) -> Option<Seat> {
                self.seat()
            }

            fn setup(&self) -> Option<&Setup> {
                self.setup().into()
            }

            fn tick(&self) -> Option<Tick> {
                self.tick()
            }

            fn world(&self) -> Option<&G::World> {
                self.world()
            }

            fn game(&self) -> &Arc<G> {
                self.game()
            }
        }
    )*};
}

stages!(Session, Battle, Viewer);
