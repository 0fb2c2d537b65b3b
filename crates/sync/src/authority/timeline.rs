//! The authority's match: a confirmed past and, on a server that rewinds, a present that a late
//! input may still change.

use std::collections::VecDeque;

use midlane_world::{Command, Frame, Game, Seat, Simulation, Tick};

/// A frame, and the seats in it whose inputs were guessed, as bits.
pub(super) struct Applied<I> {
    pub(super) frame: Frame<I>,
    pub(super) guessed: u64,
}

pub(super) struct Timeline<G: Game> {
    pub(super) confirmed: Simulation<G>,
    /// `confirmed` and then `open`. None if there is no rewinding, and so the two are one.
    present: Option<Simulation<G>>,
    /// The frames after `confirmed`, oldest first.
    open: VecDeque<Applied<G::Input>>,
    window: usize,
    /// Whether `open` has changed under `present`.
    amended: bool,
}

impl<G: Game> Timeline<G> {
    /// Goes on from `confirmed`, and keeps the last `window` ticks open to late inputs.
    pub(super) fn new(confirmed: Simulation<G>, window: u32) -> Self {
        Self {
            present: (window > 0).then(|| confirmed.fork()),
            confirmed,
            open: VecDeque::new(),
            window: window as usize,
            amended: false,
        }
    }

    pub(super) fn present(&self) -> &Simulation<G> {
        self.present.as_ref().unwrap_or(&self.confirmed)
    }

    pub(super) fn simulations(&mut self) -> impl Iterator<Item = &mut Simulation<G>> {
        [&mut self.confirmed].into_iter().chain(&mut self.present)
    }

    /// Changes the confirmed world, from outside the rules.
    pub(super) fn arrange(&mut self, change: impl FnOnce(&mut G::World)) {
        change(self.confirmed.world_mut());
        self.amended = true;
    }

    /// Puts a late `command` in place of the guess for `tick`, if that is still open, and `held`
    /// in place of the guesses that followed from it.
    pub(super) fn amend(
        &mut self,
        seat: Seat,
        tick: Tick,
        command: Command<G::Input>,
        held: Command<G::Input>,
    ) {
        let bit = 1 << seat.0;
        let Ok(index) = usize::try_from(tick.since(self.confirmed.tick()) - 1) else { return };
        let mut guesses =
            self.open.iter_mut().skip(index).take_while(|each| each.guessed & bit != 0);
        let Some(own) = guesses.next() else { return };
        own.guessed &= !bit;
        own.frame[seat] = command;
        guesses.for_each(|later| later.frame[seat] = held);
        self.amended = true;
    }

    /// Brings the present up to date with the amendments. However many there were, this costs one
    /// replay of the window.
    pub(super) fn replay(&mut self) {
        if let Some(present) = self.present.as_mut().filter(|_| self.amended) {
            present.restore(self.confirmed.world(), self.confirmed.tick());
            self.open.iter().for_each(|applied| present.advance(&applied.frame));
        }
        self.amended = false;
    }

    /// Simulates `next`. If a frame has thereby become final, `confirmed` has just simulated that
    /// one, and it is returned.
    pub(super) fn advance(&mut self, next: Applied<G::Input>) -> Option<Applied<G::Input>> {
        if let Some(present) = &mut self.present {
            present.advance(&next.frame);
        }
        self.open.push_back(next);
        let is_full = self.open.len() > self.window;
        let oldest = self.open.pop_front_if(|_| is_full)?;
        self.confirmed.advance(&oldest.frame);
        Some(oldest)
    }
}
