//! All that comes into one tick from outside.

use core::ops::{Index, IndexMut};

use crate::{Seat, State};

/// What one seat brings to one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command<I> {
    /// What its player, or its bot, does.
    pub input: I,
    /// How many ticks old the others were in the picture that the player acted on.
    pub view_delay: u8,
    /// Whether a player holds the seat, and not a bot.
    pub occupied: bool,
}

impl<I: State> Default for Command<I> {
    fn default() -> Self {
        Self { input: I::zeroed(), view_delay: 0, occupied: false }
    }
}

/// A [`Command`] for each seat. The setup and the frames of a match decide it to the bit.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame<I> {
    commands: Box<[Command<I>]>,
}

impl<I: State> Frame<I> {
    /// A frame in which none of `seats` seats does anything.
    pub fn new(seats: u8) -> Self {
        Self { commands: vec![Command::default(); seats.into()].into() }
    }

    /// Every seat, in order.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<I> {
        (0..self.commands.len() as u8).map(Seat)
    }
}

impl<I: State> Clone for Frame<I> {
    fn clone(&self) -> Self {
        Self { commands: self.commands.clone() }
    }

    /// Does not allocate between frames of one match.
    fn clone_from(&mut self, source: &Self) {
        self.commands.clone_from(&source.commands);
    }
}

impl<I> Index<Seat> for Frame<I> {
    type Output = Command<I>;

    fn index(&self, seat: Seat) -> &Command<I> {
        &self.commands[usize::from(seat.0)]
    }
}

impl<I> IndexMut<Seat> for Frame<I> {
    fn index_mut(&mut self, seat: Seat) -> &mut Command<I> {
        &mut self.commands[usize::from(seat.0)]
    }
}
