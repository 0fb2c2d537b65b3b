//! Joins a game's [`View`] to its connection and its controls.

use core::cell::RefCell;
use core::time::Duration;
use std::rc::Rc;
use std::sync::Arc;

use midlane_render::Scene;
use midlane_sync::Notice;
use midlane_world::{Game, State};

use super::frame::Standing;
use super::{Controls, Frame, View, platform};
use crate::{Connection, Online};

/// After a longer pause, animation goes on from where it was.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// The first frames wait for shaders to compile. The match is joined after them.
const WARM_UP_FRAMES: u8 = 4;

pub(super) struct Player<G: Game> {
    pub(super) online: Online<G>,
    /// Shared with a page's touch listeners.
    pub(super) controls: Rc<RefCell<Controls>>,
    view: Box<dyn View<G>>,
    events: Vec<Notice<G::Event>>,
    drawn_at: Duration,
    frames_drawn: u8,
}

impl<G: Game> Player<G> {
    pub(super) fn new(online: Online<G>, view: Box<dyn View<G>>) -> Self {
        let controls = Controls::new(view.bindings(), platform::prefers_touch());
        Self {
            online,
            controls: Rc::new(controls.into()),
            view,
            events: Vec::new(),
            frames_drawn: 0,
            drawn_at: platform::now(),
        }
    }

    /// Serves the network, and gives an input to each tick that is due.
    pub(super) fn pump(&mut self) {
        if self.frames_drawn < WARM_UP_FRAMES {
            return;
        }
        let (mut controls, seat) = (self.controls.borrow_mut(), self.online.seat());
        let in_match =
            matches!(self.online.status(), Connection::Playing | Connection::Reconnecting);
        controls.set_enabled(in_match && seat.is_some());
        controls.update(platform::now());
        self.online.update(|world, _| match seat {
            Some(seat) => self.view.input(world, seat, &mut controls),
            None => State::zeroed(),
        });
    }

    pub(super) fn draw(&mut self, scene: &mut Scene) {
        self.pump();
        self.frames_drawn = self.frames_drawn.saturating_add(1);
        self.events.clear();
        self.events.extend(core::iter::from_fn(|| self.online.poll_event()));

        let (mut controls, now) = (self.controls.borrow_mut(), platform::now());
        let game = Arc::clone(self.online.game());
        let mut frame = Frame {
            scene,
            game: &*game,
            controls: &controls,
            events: &self.events,
            standing: Standing::of(&self.online),
            time: now,
            elapsed: (now - core::mem::replace(&mut self.drawn_at, now)).min(LONGEST_FRAME),
            wants_new_match: false,
        };
        let world = self.online.picture();
        if let Some(world) = world {
            self.view.draw(world, &mut frame);
        }
        self.view.draw_overlay(world, &mut frame);

        if frame.wants_new_match {
            self.online.play_again();
        }
        controls.set_camera(scene.camera());
        (controls.tap, controls.typed) = (None, None);
    }
}
