//! From Bevy's frames to the match's ticks.

use std::collections::VecDeque;
use std::fmt;

use bevy_ecs::prelude::*;
use midlane_world::{Game, State};

const MOST_PRESSES: usize = 16;

type Press<I> = Box<dyn FnOnce(&mut I) + Send + Sync>;

/// What the player does. A frame may have no tick or several, so what is held and what is pressed
/// are given apart.
///
/// ```
/// # use midlane::world::{Game, State, Stick};
/// # use midlane_bevy::PlayerInput;
/// # #[derive(Clone, Copy, State)]
/// # #[repr(C)]
/// # struct Input { stick: Stick, #[state(press)] dash: bool }
/// # fn steer(input: &mut PlayerInput<impl Game<Input = Input>>, stick: Stick, just_pressed: bool) {
/// input.hold(Input { stick, dash: false });
/// if just_pressed {
///     input.press(|input| input.dash = true);
/// }
/// # }
/// ```
#[derive(Resource)]
pub struct PlayerInput<G: Game> {
    held: G::Input,
    presses: VecDeque<Press<G::Input>>,
}

impl<G: Game> PlayerInput<G> {
    /// Every tick gets `input`, until the next call. Leave its `#[state(press)]` fields zero.
    pub fn hold(&mut self, input: G::Input) {
        self.held = input;
    }

    /// Changes the input of exactly one tick: the next that has no earlier press.
    ///
    /// Up to 16 presses wait, and past that the oldest goes. One that is made while no match is on
    /// is dropped, so that a click in a menu fires nothing.
    pub fn press(&mut self, change: impl FnOnce(&mut G::Input) + Send + Sync + 'static) {
        if self.presses.len() == MOST_PRESSES {
            self.presses.pop_front();
        }
        self.presses.push_back(Box::new(change));
    }

    pub(crate) fn next_tick(&mut self) -> G::Input {
        let mut input = self.held;
        if let Some(press) = self.presses.pop_front() {
            press(&mut input);
        }
        input
    }

    pub(crate) fn forget_presses(&mut self) {
        self.presses.clear();
    }
}

/// Doing nothing.
impl<G: Game> Default for PlayerInput<G> {
    fn default() -> Self {
        Self { held: State::zeroed(), presses: VecDeque::new() }
    }
}

impl<G: Game> fmt::Debug for PlayerInput<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlayerInput").field("presses", &self.presses.len()).finish_non_exhaustive()
    }
}
