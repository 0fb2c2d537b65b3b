//! Joins a game's [`View`] to its connection, its controls and its widgets.

use core::cell::RefCell;
use core::time::Duration;
use std::rc::Rc;
use std::sync::Arc;

use midlane_render::glam::{Vec2, vec2};
use midlane_render::{FrameStats, Scene, Span, internal::Profiler};
use midlane_sync::Notice;
use midlane_touch::Screen;
use midlane_world::{Game, State, World};

use super::frame::Wishes;
use super::ui::{Memory, Ui};
use super::{Controls, Frame, Key, View, Window, launch_option, platform};
use crate::{Connection, Online, Speaker};

/// After a longer pause, animation goes on from where it was.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// The first frames wait for shaders to compile. The match is joined after them.
const WARM_UP_FRAMES: u8 = 4;

pub(super) struct Player<G: Game> {
    pub(super) online: Option<Online<G>>,
    /// Shared with a page's listeners.
    pub(super) controls: Rc<RefCell<Controls>>,
    pub(super) memory: Rc<RefCell<Memory>>,
    pub(super) wishes: Wishes<G>,
    #[cfg(feature = "inspector")]
    pub(super) tooling: super::tooling::Tooling<G>,
    game: Arc<G>,
    view: Box<dyn View<G>>,
    speaker: Speaker,
    profiler: Option<Profiler>,
    /// A copy, so that the view can have both it and the [`Online`] that made it.
    picture: Option<G::World>,
    events: Vec<Notice<G::Event>>,
    drawn_at: Duration,
    frames_drawn: u8,
}

impl<G: Game> Player<G> {
    /// Without a window it is silent, has a touch screen, and has no shaders to wait for.
    pub(super) fn new(window: Window<G>, view: Box<dyn View<G>>, has_window: bool) -> Self {
        let controls = Controls::new(view.bindings(), !has_window || platform::prefers_touch());
        Self {
            online: window.online,
            controls: Rc::new(controls.into()),
            memory: Rc::new(Memory::new(view.theme()).into()),
            wishes: Wishes::new(window.quality, has_window && launch_option("profile").is_some()),
            #[cfg(feature = "inspector")]
            tooling: super::tooling::Tooling::new(),
            game: window.game,
            view,
            speaker: Speaker::new(has_window),
            profiler: None,
            picture: None,
            events: Vec::new(),
            frames_drawn: if has_window { 0 } else { WARM_UP_FRAMES },
            drawn_at: platform::now(),
        }
    }

    /// Serves the network, and gives an input to each tick that is due.
    pub(super) fn pump(&mut self) {
        let _span = Span::enter("network and rules");
        let mut controls = self.controls.borrow_mut();
        controls.update(platform::now());
        if let Some(online) = self.online.as_mut().filter(|_| self.frames_drawn >= WARM_UP_FRAMES) {
            let seat = online.seat();
            online.update(|world, _| match seat {
                Some(seat) => self.view.input(world, seat, &mut controls),
                None => State::zeroed(),
            });
        }
        // After the update, so that the first frame of a match has its buttons.
        let is_on = |online: &&Online<G>| {
            matches!(online.status(), Connection::Playing | Connection::Reconnecting)
        };
        controls.set_enabled(self.online.as_ref().filter(is_on).and_then(Online::seat).is_some());
    }

    /// Fits the controls to a screen, and returns its pixels to a point of the view's.
    pub(super) fn set_screen(
        &mut self,
        size_px: [f32; 2],
        density: f32,
        insets_px: [f32; 4],
    ) -> f32 {
        #[cfg(feature = "inspector")]
        self.tooling.set_screen(size_px, density);
        let zoom = self.view.zoom(Vec2::from(size_px) / density);
        let screen = Screen::new(size_px, density * zoom);
        let insets = insets_px.map(|inset| inset / screen.density());
        self.controls.borrow_mut().set_screen(screen.safe_area(insets));
        screen.density()
    }

    /// In the background no lifts are reported, and nothing should be heard.
    pub(super) fn set_hidden(&mut self, is_hidden: bool) {
        if is_hidden {
            self.controls.borrow_mut().handle_focus_lost(platform::now());
        }
        self.speaker.set_hidden(is_hidden);
        let may_freeze = is_hidden && platform::FREEZES_WHEN_HIDDEN;
        self.online.iter_mut().for_each(|online| online.set_hidden(may_freeze));
        // A host hands its match over now: there may be no more frames.
        self.pump();
    }

    pub(super) fn draw(&mut self, scene: &mut Scene) {
        self.pump();
        self.frames_drawn = self.frames_drawn.saturating_add(1);
        self.take_picture();

        let (mut controls, mut memory) = (self.controls.borrow_mut(), self.memory.borrow_mut());
        memory.begin_frame(&controls);
        let now = platform::now();
        let elapsed = (now - core::mem::replace(&mut self.drawn_at, now)).min(LONGEST_FRAME);
        let game = Arc::clone(self.online.as_ref().map_or(&self.game, Online::game));
        let mut frame = Frame {
            ui: Ui {
                scene,
                controls: &controls,
                memory: &mut memory,
                speaker: &mut self.speaker,
                time_s: now.as_secs_f32(),
                elapsed_s: elapsed.as_secs_f32(),
            },
            game: &*game,
            online: self.online.as_mut(),
            events: &self.events,
            wishes: &mut self.wishes,
        };
        if let Some(world) = &self.picture {
            let _span = Span::enter("draw world");
            self.view.draw(world, &mut frame);
        }
        let _span = Span::enter("draw overlay");
        self.view.draw_overlay(self.picture.as_ref(), &mut frame);
        frame.set_clip(None);
        frame.draw_replay_bar();
        frame.draw_content_error();
        #[cfg(feature = "inspector")]
        self.tooling.draw(&*self.view, self.picture.as_ref(), &mut frame);
        frame.wishes.is_profiling ^= frame.is_typed(Key::Function(3));
        if let Some(chosen) = frame.memory.chosen_rect() {
            let ring =
                chosen.shrunk(-4.0).figure().rounded(frame.theme().corner_pt + 4.0).stroke(2.0);
            frame.figure(ring);
        }
        if let Some(profiler) = &self.profiler {
            let corner = frame.safe_area().min() + vec2(8.0, 8.0);
            profiler.last().draw(&mut frame, corner);
        }

        memory.end_frame(&mut controls);
        controls.set_camera(scene.camera());
        self.speaker.end_frame();
        self.wishes.grant(&mut self.online, &mut controls);
    }

    /// Logs the profile once a second.
    pub(super) fn handle_frame(&mut self, stats: FrameStats) {
        if self.wishes.is_profiling != self.profiler.is_some() {
            self.profiler = self.wishes.is_profiling.then(Profiler::start);
        }
        if let Some(profile) = self.profiler.as_mut().and_then(|it| it.handle_frame(stats)) {
            platform::log(&format!("profile: {profile}"));
        }
    }

    fn take_picture(&mut self) {
        let _span = Span::enter("blend picture");
        self.events.clear();
        self.events.extend(core::iter::from_fn(|| self.online.as_mut()?.poll_event()));
        match (&mut self.picture, self.online.as_mut().and_then(Online::picture)) {
            (Some(copy), Some(world)) if copy.entities().slots() == world.entities().slots() => {
                copy.copy_from(world);
            }
            (copy, world) => *copy = world.map(World::snapshot),
        }
    }
}
