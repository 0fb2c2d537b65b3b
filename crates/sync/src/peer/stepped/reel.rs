//! Final frames that come in bursts, played at an even pace.

use std::collections::VecDeque;

use midlane_math::Fx;
use midlane_world::{Frame, Game, Setup, State, Tick};

use super::{MOST_CATCH_UP, course::Course};
use crate::{
    peer::Common,
    replica::playback::{Moment, Playback},
    time::{Micros, micros, share},
};

/// The most frames that wait. A peer that falls further behind starts again from a snapshot.
const MOST_WAITING: usize = 1 << 14;

pub(super) struct Reel<I> {
    tick_length: Micros,
    /// Whether the frames' empty seats still lack their bots' inputs.
    needs_bots: bool,
    frames: VecDeque<Frame<I>>,
    /// The tick of the last frame that has come.
    pub(super) newest: Tick,
    playback: Playback,
    /// When the next frame is due, if it is there.
    pub(super) due: Option<Micros>,
}

impl<I: State> Reel<I> {
    /// For the frames after `tick`.
    pub(super) fn new(setup: &Setup, tick: Tick, needs_bots: bool, now: Micros) -> Self {
        let tick_length = micros(setup.tick_length());
        let playback = Playback::new(tick_length, now, tick);
        Self { tick_length, needs_bots, frames: VecDeque::new(), newest: tick, playback, due: None }
    }

    /// Adds the frames after the newest. False if there is no room for them.
    pub(super) fn extend(&mut self, frames: Vec<Frame<I>>, now: Micros) -> bool {
        if self.frames.len() + frames.len() > MOST_WAITING {
            return false;
        }
        self.newest = self.newest + frames.len() as u32;
        self.frames.extend(frames);
        self.playback.arrived(now, self.newest);
        true
    }

    /// Simulates the frames that are due or, if it `hurries`, that are there.
    pub(super) fn update<G: Game<Input = I>>(
        &mut self,
        hurries: bool,
        course: &mut Course<G>,
        common: &mut Common<G>,
    ) {
        let now = common.post.now;
        self.playback.advance(now);
        let Moment { tick, after } = self.playback.moment();
        // The picture lies between its tick and the next, so both have to be simulated.
        let is_due = |course: &Course<G>| hurries || course.confirmed().tick().since(tick) <= 0;
        for _ in 0..MOST_CATCH_UP {
            if !is_due(course) || !self.play(course, common) {
                break;
            }
        }
        let is_on = course.confirmed().outcome().is_none();
        course.note_stall(is_on && !hurries && is_due(course) && self.frames.is_empty(), common);
        let wait = if is_due(course) { 0 } else { self.tick_length - after };
        self.due = (is_on && !self.frames.is_empty()).then_some(now + wait);
    }

    /// Simulates the next frame, if there is one.
    pub(super) fn play<G: Game<Input = I>>(
        &mut self,
        course: &mut Course<G>,
        common: &mut Common<G>,
    ) -> bool {
        let is_on = course.confirmed().outcome().is_none();
        let Some(mut frame) = self.frames.pop_front_if(|_| is_on) else { return false };
        match self.needs_bots {
            true => course.confirm_with_bots(&mut frame, common),
            false => course.confirm(&frame, common),
        }
        true
    }

    pub(super) fn is_played_out(&self) -> bool {
        self.frames.is_empty()
    }

    /// The share of the tick `simulated` that has passed.
    pub(super) fn passed(&mut self, simulated: Tick, now: Micros) -> Fx {
        self.playback.advance(now);
        let Moment { tick, after } = self.playback.moment();
        let into = i64::from((tick + 1).since(simulated)) * self.tick_length + after;
        share(into, self.tick_length).min(Fx::ONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reel_has_no_room_for_more_than_16384_frames() {
        let mut reel = Reel::<u16>::new(&Setup::new(1).unwrap(), Tick(0), false, 0);
        assert!(reel.extend(vec![Frame::new(1); 16_384], 0));
        assert!(!reel.extend(vec![Frame::new(1)], 0));
        assert_eq!((reel.frames.len(), reel.newest), (16_384, Tick(16_384)));
    }
}
