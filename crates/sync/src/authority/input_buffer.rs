//! One seat's inputs, between their arrival and their tick.

use std::collections::VecDeque;

use midlane_world::{Command, State, Tick, internal::Record};

use crate::message::{Feedback, MOST_INPUTS, Slack};

/// The most late presses that wait for a free tick.
const MOST_CARRIED: usize = 4;

/// How many ticks a seat's last input is good for.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    /// Until its held part is no longer repeated.
    pub(super) hold: u32,
    /// Until the player counts as away.
    pub(super) away: u32,
}

pub(super) enum Taken<I> {
    Real(Command<I>),
    /// The input is missing, and this stands in for it.
    Guessed(Command<I>),
    /// No player is there.
    Away,
}

type Dated<I> = (Tick, Command<I>);

pub(super) struct InputBuffer<I> {
    /// Reaches as far back as ahead, so that a repeated input is known for one even when late.
    arrived: Box<[Option<Dated<I>>]>,
    /// The newest input whose tick has come, without its presses.
    held: Option<Dated<I>>,
    carried: VecDeque<Command<I>>,
    feedback: Feedback,
}

impl<I: State> InputBuffer<I> {
    pub(super) fn new() -> Self {
        Self {
            arrived: vec![None; 2 * MOST_INPUTS as usize].into(),
            held: None,
            carried: VecDeque::with_capacity(MOST_CARRIED),
            feedback: Feedback::default(),
        }
    }

    /// Notes that a message with inputs up to `last` came now. `slack_ms` says how early that is
    /// for a tick.
    pub(super) fn measure(&mut self, last: Tick, now: Tick, slack_ms: impl Fn(Tick) -> i32) {
        let Feedback { newest, tightest, .. } = &mut self.feedback;
        // The first tick that was still missing has waited longest, even if it never comes.
        let tick = match *newest {
            Some(newest) if last.since(newest) <= 0 => return,
            Some(newest) if Self::holds(last, now) => newest + 1,
            _ => last,
        };
        let slack = Slack { tick, ms: slack_ms(tick) };
        *tightest = tightest.filter(|before| before.ms <= slack.ms).or(Some(slack));
        if Self::holds(last, now) {
            *newest = Some(last);
        }
    }

    /// False if a command for `tick` has arrived, or if the tick is too far from `now`; so a clock
    /// that runs fast gains nothing.
    pub(super) fn lacks(&self, tick: Tick, now: Tick) -> bool {
        Self::holds(tick, now) && self.get(tick).is_none()
    }

    /// Stores a command that it [lacks](Self::lacks).
    pub(super) fn insert(&mut self, tick: Tick, command: Command<I>) {
        self.arrived[tick.0 as usize % self.arrived.len()] = Some((tick, command));
    }

    /// Makes `command` the one to repeat, unless a newer one is.
    pub(super) fn hold(&mut self, tick: Tick, mut command: Command<I>, record: &Record<I>) {
        if self.held.is_none_or(|(held, _)| tick.since(held) > 0) {
            command.input = record.with_presses(command.input, &I::zeroed());
            self.held = Some((tick, command));
        }
    }

    /// Keeps the presses of a late input for the next tick that has none.
    pub(super) fn carry(&mut self, late: Command<I>, record: &Record<I>) {
        if record.has_press(&late.input) && self.carried.len() < MOST_CARRIED {
            self.carried.push_back(late);
        }
    }

    pub(super) fn take(&mut self, tick: Tick, patience: Patience, record: &Record<I>) -> Taken<I> {
        let real = self.get(tick);
        if let Some(real) = real {
            self.hold(tick, real, record);
        }
        self.held.take_if(|(held, _)| tick.since(*held) as u32 > patience.away);
        let Some((held_since, mut guess)) = self.held else {
            // A player who has fallen silent is still missed, though a bot stands in.
            if self.feedback.newest.is_some_and(|newest| tick.since(newest) > 0) {
                self.count_missed();
            }
            return Taken::Away;
        };
        if tick.since(held_since) as u32 > patience.hold {
            guess.input = I::zeroed();
        }
        let mut command = real.unwrap_or(guess);
        if let Some(late) = self.carried.pop_front_if(|_| !record.has_press(&command.input)) {
            command.input = record.with_presses(command.input, &late.input);
            command.view_delay = late.view_delay;
        }
        if real.is_some() { Taken::Real(command) } else { Taken::Guessed(command) }
    }

    /// Counts a tick that is final without this player's input.
    pub(super) fn count_missed(&mut self) {
        self.feedback.missed = self.feedback.missed.wrapping_add(1);
    }

    /// What the next snapshot says. Each measurement is reported once.
    pub(super) fn report(&mut self) -> Feedback {
        Feedback { tightest: self.feedback.tightest.take(), ..self.feedback }
    }

    fn get(&self, tick: Tick) -> Option<Command<I>> {
        let (stored, command) = self.arrived[tick.0 as usize % self.arrived.len()]?;
        (stored == tick).then_some(command)
    }

    fn holds(tick: Tick, now: Tick) -> bool {
        tick.since(now).unsigned_abs() < MOST_INPUTS
    }
}
