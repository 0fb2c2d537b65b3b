use core::time::Duration;

use midlane_render::glam::Vec2;
use midlane_render::{Rect, Scene};
use midlane_touch::{Phase, Touch};
use midlane_world::Game;

use super::player::Player;
use super::ui::Typing;
use super::{Controls, platform};
use crate::Online;

/// The finger that [`Offscreen::tap`] uses.
const TAPPING_FINGER: u64 = u64::MAX - 1;

/// A game's whole client on a touch screen that is not there: for tests of its menus, and for
/// screenshots. It runs by the real clock, and is silent.
pub struct Offscreen<G: Game> {
    pub(super) player: Player<G>,
    scene: Scene,
    size_px: [u32; 2],
    density: f32,
    touched_at: Duration,
}

impl<G: Game> Offscreen<G> {
    pub(super) fn new(mut player: Player<G>, size_pt: [u32; 2], density: f32) -> Self {
        let size_px = size_pt.map(|side| (side as f32 * density).round() as u32);
        let density = player.set_screen(size_px.map(|side| side as f32), density, [0.0; 4]);
        let scene = Scene::new(size_px, density);
        let mut offscreen = Self { player, scene, size_px, density, touched_at: Duration::ZERO };
        offscreen.draw();
        offscreen
    }

    /// Runs one frame. [`Renderer::capture`](midlane_render::Renderer::capture) makes a picture of it.
    pub fn draw(&mut self) -> &Scene {
        self.scene.reset(self.size_px, self.density);
        self.player.draw(&mut self.scene);
        &self.scene
    }

    /// Where the last frame had a widget with this label that nothing covers.
    pub fn find(&self, label: &str) -> Option<Rect> {
        let (memory, controls) = (self.player.memory.borrow(), self.player.controls.borrow());
        memory.reachable(&controls).find(|widget| widget.0 == label).map(|widget| widget.1)
    }

    /// Taps the widget with this label, and runs the frame that takes the tap and the frame that
    /// shows what it did. Returns whether there was one.
    pub fn tap(&mut self, label: &str) -> bool {
        let Some(rect) = self.find(label) else { return false };
        for phase in [Phase::Down, Phase::Up] {
            self.touch(TAPPING_FINGER, phase, rect.centre());
        }
        self.draw();
        self.draw();
        true
    }

    /// Lands, moves or lifts a finger.
    pub fn touch(&mut self, finger: u64, phase: Phase, at_pt: Vec2) {
        self.touched_at = platform::now().max(self.touched_at + Duration::from_nanos(1));
        let touch = Touch::new(finger, phase, (at_pt * self.density).to_array(), self.touched_at);
        self.player.controls.borrow_mut().handle_touch(touch);
    }

    /// Writes into the text entry that was tapped, and runs a frame. A newline at its end submits.
    pub fn type_text(&mut self, text: &str) {
        let typing =
            [Some(Typing::Insert(text.into())), text.ends_with('\n').then_some(Typing::Submit)];
        typing
            .into_iter()
            .flatten()
            .for_each(|it| self.player.controls.borrow_mut().handle_typing(it));
        self.draw();
    }

    /// The controls, as the next tick would find them.
    pub fn controls(&self) -> impl core::ops::Deref<Target = Controls> {
        self.player.controls.borrow()
    }

    /// The match that is being joined or played, if any.
    pub fn online(&self) -> Option<&Online<G>> {
        self.player.online.as_ref()
    }
}
