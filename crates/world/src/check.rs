//! Finds state that a game keeps outside its world.

use core::fmt;
use std::{collections::VecDeque, sync::Arc};

use crate::{Difference, Frame, Game, Setup, Simulation, Tick, World, diff};

/// Two runs of one tick gave different worlds.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The first tick after which they differ.
    pub tick: Tick,
    /// What differs; never empty.
    pub differences: Vec<Difference>,
}

impl Desync {
    /// Compares two worlds that should both be the one after `tick`.
    pub(crate) fn find<W: World>(tick: Tick, left: &W, right: &W) -> Result<(), Self> {
        if left.hash() == right.hash() {
            return Ok(());
        }
        Err(Self { tick, differences: diff(left, right) })
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 8;
        write!(f, "desync at tick {}", self.tick)?;
        self.differences.iter().take(SHOWN).try_for_each(|each| write!(f, "\n  {each}"))?;
        match self.differences.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

/// As `Display`, since a test's `unwrap` is where most people will read it.
impl fmt::Debug for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Desync {}

/// A match for a game's own tests that, after every tick, rolls back and replays the last few.
///
/// Rules that read a static, a clock, an address, a hash map's order or stale scratch memory give
/// another world the second time, and the error names the field.
pub struct Check<G: Game> {
    first: Simulation<G>,
    /// Has scratch memory of its own, with another history.
    second: Simulation<G>,
    /// The world before each of the last ticks, and that tick's frame.
    past: VecDeque<(G::World, Frame<G::Input>)>,
    depth: usize,
}

impl<G: Game> Check<G> {
    /// Sets the match up twice, and fails if that gives two worlds. It will roll back 4 ticks.
    pub fn new(game: impl Into<Arc<G>>, setup: Setup) -> Result<Self, Desync> {
        let game = game.into();
        let [first, second] = [(); 2].map(|()| Simulation::<G>::new(game.clone(), setup));
        Desync::find(first.tick(), first.world(), second.world())?;
        Ok(Self { first, second, past: VecDeque::new(), depth: 4 })
    }

    /// Rolls back this many ticks, at least one. Each costs one more step a tick.
    pub fn with_depth(self, ticks: usize) -> Self {
        Self { depth: ticks.max(1), ..self }
    }

    /// Simulates the next tick, then replays the last ones and compares each with its first run.
    pub fn advance(&mut self, frame: &Frame<G::Input>) -> Result<(), Desync> {
        let Self { first, second, past, depth } = self;
        past.drain(..(past.len() + 1).saturating_sub(*depth));
        past.push_back((first.world().snapshot(), frame.clone()));
        first.advance(frame);

        second.restore(&past[0].0, first.tick() - past.len() as u32);
        for (index, (_, frame)) in past.iter().enumerate() {
            second.advance(frame);
            let expected = past.get(index + 1).map_or(first.world(), |(world, _)| world);
            Desync::find(second.tick(), expected, second.world())?;
        }
        Ok(())
    }

    /// Lets the game's bots play for `ticks` ticks, or to the end of the match.
    pub fn play_bots(&mut self, ticks: u32) -> Result<(), Desync> {
        let mut frame = Frame::new(self.first.setup().seats());
        for _ in 0..ticks {
            if self.first.outcome().is_some() {
                break;
            }
            self.first.bots(&mut frame);
            self.advance(&frame)?;
        }
        Ok(())
    }

    /// The match, as it first ran.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.first
    }

    /// The world, for a test to arrange a scene in. No rollback will reach behind the change.
    pub fn world_mut(&mut self) -> &mut G::World {
        self.past.clear();
        self.first.world_mut()
    }
}
