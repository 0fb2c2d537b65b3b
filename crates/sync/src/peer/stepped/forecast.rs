//! Rollback's present: the confirmed match, and then some ticks on guessed inputs.

use std::collections::VecDeque;

use midlane_world::{Frame, Game, Simulation, Tick, World, diff, internal::Record};

use super::{cast_bots, screen::Screen};
use crate::Stats;
use crate::internal::Insight;

pub(super) struct Forecast<G: Game> {
    pub(super) simulation: Simulation<G>,
    /// The frames that it has simulated after the confirmed tick.
    guesses: VecDeque<Frame<G::Input>>,
    /// Whether a tick has been confirmed with other inputs than were guessed.
    is_wrong: bool,
    /// The present that the last rollback replaced.
    replaced: G::World,
    frame: Frame<G::Input>,
    /// Kept only for an inspector.
    pub(super) insight: Option<Insight>,
}

impl<G: Game> Forecast<G> {
    pub(super) fn new(confirmed: &Simulation<G>) -> Self {
        Self {
            simulation: confirmed.fork(),
            guesses: VecDeque::new(),
            is_wrong: false,
            replaced: confirmed.world().snapshot(),
            frame: Frame::new(confirmed.setup().seats()),
            insight: None,
        }
    }

    /// Notes the final frame of the oldest guessed tick.
    pub(super) fn confirm(&mut self, frame: &Frame<G::Input>, record: &Record<G::Input>) {
        self.is_wrong |= self.guesses.pop_front().is_none_or(|guess| !agree(&guess, frame, record));
    }

    /// Simulates the next tick, on the frame that `guess` makes for it. First, if any input has
    /// turned out otherwise than it was guessed, goes back to `confirmed` and comes forward again.
    /// However many did, that is one replay of the window at most.
    pub(super) fn advance(
        &mut self,
        confirmed: &Simulation<G>,
        guess: impl Fn(&mut Frame<G::Input>, Tick),
        record: &Record<G::Input>,
        screen: &mut Screen<G>,
        stats: &mut Stats,
    ) {
        let Self { simulation, guesses, is_wrong, replaced, frame, insight } = self;
        for (old, ahead) in guesses.iter_mut().zip(1..) {
            guess(frame, confirmed.tick() + ahead);
            if !agree(old, frame, record) {
                old.clone_from(frame);
                *is_wrong = true;
            }
        }
        if core::mem::take(is_wrong) {
            replaced.copy_from(simulation.world());
            simulation.restore(confirmed.world(), confirmed.tick());
            screen.begin_replay();
            for frame in &mut *guesses {
                cast_bots(simulation, frame);
                simulation.advance(frame);
                screen.replay(simulation);
            }
            screen.absorb(simulation, replaced);
            if let Some(insight) = insight {
                insight.note_correction(simulation.tick(), diff(replaced, simulation.world()));
            }
            stats.rollbacks += 1;
            stats.replayed_ticks += guesses.len() as u64;
        }
        guess(frame, simulation.tick() + 1);
        cast_bots(simulation, frame);
        screen.keep(simulation.world());
        simulation.advance(frame);
        screen.predict(simulation);
        guesses.push_back(frame.clone());
    }
}

/// Whether the players do the same in both. The bots then do too.
fn agree<I: midlane_world::State>(a: &Frame<I>, b: &Frame<I>, record: &Record<I>) -> bool {
    a.seats()
        .map(|seat| (&a[seat], &b[seat]))
        .all(|(a, b)| a.occupied == b.occupied && (!a.occupied || record.same(&a.input, &b.input)))
}
