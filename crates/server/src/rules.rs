//! A game without its type, so that only the match loop is compiled anew for each game.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use midlane_content::{Errors, Files};
use midlane_sync::battle::{Order, Refusal, Report};
use midlane_world::{Game, Mode, Outcome, Setup, Slots, Team};

/// A battle as the server played it.
pub(crate) struct Replayed {
    pub outcome: Outcome,
    /// Whether the attacker played it to its end, and did not give up.
    pub is_whole: bool,
    pub length: Duration,
    pub replay: Vec<u8>,
}

/// What the lobby and the verifier ask of a [`Game`].
pub(crate) trait Rules: Any + Send + Sync {
    fn content_hash(&self) -> u64;
    fn modes(&self) -> Vec<Mode>;
    fn is_valid_pick(&self, pick: u32) -> bool;
    fn slots(&self, setup: &Setup) -> Slots;
    fn with_files(&self, files: Files) -> Result<Arc<dyn Rules>, Errors>;

    /// The bytes of an order for a battle, and how long it may be fought.
    fn order(&self, id: u64, setup: Setup) -> (Vec<u8>, Duration);

    /// Plays a battle's report, or says why it is not believed. None if another build issued the
    /// order, and this one cannot judge it.
    fn verify(self: Arc<Self>, order: &[u8], report: &[u8]) -> Option<Result<Replayed, String>>;
}

impl<G: Game> Rules for G {
    fn content_hash(&self) -> u64 {
        Game::content_hash(self)
    }

    fn modes(&self) -> Vec<Mode> {
        Game::modes(self)
    }

    fn is_valid_pick(&self, pick: u32) -> bool {
        Game::is_valid_pick(self, pick)
    }

    fn slots(&self, setup: &Setup) -> Slots {
        Game::slots(self, setup)
    }

    fn with_files(&self, files: Files) -> Result<Arc<dyn Rules>, Errors> {
        Ok(Arc::new(Game::with_files(self, files)?))
    }

    fn order(&self, id: u64, setup: Setup) -> (Vec<u8>, Duration) {
        let order = Order::new(id, self, setup);
        (order.to_bytes(), order.time_limit())
    }

    fn verify(self: Arc<Self>, order: &[u8], report: &[u8]) -> Option<Result<Replayed, String>> {
        let order = Order::from_bytes(order).ok()?;
        let judged = Report::from_bytes(report).and_then(|it| order.verify_recording(&self, &it));
        let (verdict, replay) = match judged {
            Ok(believed) => believed,
            Err(Refusal::OtherRules(_)) => return None,
            Err(refusal) => return Some(Err(refusal.to_string())),
        };
        let length = order.setup().tick_length() * verdict.ticks();
        // The attacker is of the first team, and one who gave up has lost.
        let outcome = verdict.outcome().unwrap_or(Outcome::Won(Team(1)));
        Some(Ok(Replayed { outcome, is_whole: verdict.outcome().is_some(), length, replay }))
    }
}

/// The game behind `rules`. All the rules of one server are of one game.
pub(crate) fn game_of<G: Game>(rules: Arc<dyn Rules>) -> Arc<G> {
    let any: Arc<dyn Any + Send + Sync> = rules;
    any.downcast().expect("`with_files` gives the same type")
}
