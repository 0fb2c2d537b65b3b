//! winit's events, turned into calls on a [`Player`] and a [`Renderer`].

use core::cell::RefCell;
use core::time::Duration;
use std::rc::Rc;
use std::sync::Arc;

use midlane_render::{Quality, RenderError, Renderer, Scene};
use midlane_touch::Point;
use midlane_world::Game;
use winit::application::ApplicationHandler;
use winit::event::{MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

use super::controls::Switch;
use super::gamepad::Gamepads;
use super::gpu_losses::GpuLosses;
use super::player::Player;
use super::ui::Focus;
use super::{WindowError, platform};

/// The network is served this often whatever the frame rate, so that a slow GPU makes no input late.
const PUMP_INTERVAL: Duration = Duration::from_millis(4);
const WHEEL_NOTCH_PT: f32 = 48.0;

/// Where a renderer arrives: at once natively, and some time later on the web.
type Arrival = Rc<RefCell<Option<Result<Renderer, RenderError>>>>;

pub(super) struct Shell<G: Game> {
    title: String,
    titled: Option<String>,
    player: Player<G>,
    /// Dropped before the window that it draws into.
    renderer: Option<Renderer>,
    quality: Quality,
    arrival: Arrival,
    gpu_losses: GpuLosses,
    window: Option<Arc<Window>>,
    gamepads: Gamepads,
    /// The text entry as the platform's keyboard knows it.
    focus: Option<Focus>,
    hidden: bool,
    scene: Scene,
    pub(super) failure: Option<WindowError>,
}

impl<G: Game> Shell<G> {
    pub(super) fn new(title: String, player: Player<G>) -> Self {
        Self {
            title,
            titled: None,
            quality: player.wishes.quality,
            player,
            renderer: None,
            arrival: Arrival::default(),
            gpu_losses: Default::default(),
            window: None,
            gamepads: Gamepads::open(),
            focus: None,
            hidden: false,
            scene: Scene::new([1, 1], 1.0),
            failure: None,
        }
    }

    fn request_renderer(&mut self) {
        (self.renderer, self.quality) = (None, self.player.wishes.quality);
        self.arrival.take();
        if let Some(window) = self.window.clone() {
            let (arrival, quality) = (Rc::clone(&self.arrival), self.quality);
            platform::complete(async move {
                arrival.replace(Some(Renderer::new(window, quality).await));
            });
        }
    }

    fn redraw(&mut self) -> Result<(), RenderError> {
        let (Some(window), Some(renderer)) = (&self.window, &mut self.renderer) else {
            return Ok(());
        };
        let size_px = platform::size_px(window);
        let system_density = window.scale_factor() as f32;
        let density =
            self.player.set_screen(size_px, system_density, platform::safe_area_px(window));

        let resolution = platform::resolution(system_density, renderer.is_software());
        self.scene
            .reset(size_px.map(|side| (side * resolution).round() as u32), density * resolution);
        self.player.wishes.is_fullscreen = platform::is_fullscreen(window);
        self.player.draw(&mut self.scene);

        if let Some(fullscreen) = self.player.wishes.fullscreen.take() {
            platform::set_fullscreen(window, fullscreen);
        }
        let focus = self.player.memory.borrow().focus.clone();
        if focus != self.focus {
            platform::set_keyboard(window, self.focus.as_ref(), focus.as_ref(), density);
            self.focus = focus;
        }

        #[cfg(not(target_arch = "wasm32"))]
        while !renderer.wait(PUMP_INTERVAL) {
            self.player.pump();
        }
        match renderer.draw(&mut self.scene) {
            Ok(stats) => self.player.handle_frame(stats),
            Err(RenderError::Lost) => return self.handle_gpu_lost(),
            Err(error) => return Err(error),
        }
        if self.quality != self.player.wishes.quality {
            self.request_renderer();
        }
        Ok(())
    }

    fn handle_gpu_lost(&mut self) -> Result<(), RenderError> {
        if !self.gpu_losses.survives(platform::now()) {
            return Err(RenderError::Lost);
        }
        self.request_renderer();
        Ok(())
    }

    fn set_hidden(&mut self, hidden: bool) {
        self.hidden = hidden;
        self.player.set_hidden(hidden);
    }

    /// The title tells how the connection stands, for a window that is hidden or read aloud.
    fn retitle(&mut self) {
        let connection = self.player.online.as_ref().map(|online| online.status().to_string());
        let status = connection
            .or_else(|| self.player.wishes.status.clone())
            .filter(|status| !status.is_empty());
        if let Some(window) = self.window.as_ref().filter(|_| self.titled != status) {
            let status_part = status.as_ref().map(|status| format!(" · {status}"));
            platform::set_title(window, &(self.title.clone() + &status_part.unwrap_or_default()));
            self.titled = status;
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: WindowError) {
        platform::stop(event_loop, &error);
        (self.renderer, self.failure) = (None, Some(error));
    }
}

impl<G: Game> ApplicationHandler for Shell<G> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            match platform::open(event_loop, &self.title, &self.player) {
                Ok(window) => self.window = Some(Arc::new(window)),
                Err(error) => {
                    return self.fail(event_loop, WindowError::NoDisplay(error.to_string()));
                }
            }
        }
        self.set_hidden(false);
        self.request_renderer();
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.renderer = None;
        self.arrival.take();
        self.set_hidden(true);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        #[cfg(feature = "inspector")]
        self.player.tooling.handle(&event);
        let controls = || self.player.controls.borrow_mut();
        let now = platform::now();
        // A page listens for touches and text itself, since winit leaves out too much of both.
        #[cfg(not(target_arch = "wasm32"))]
        platform::handle_event(&mut controls(), &event);
        match event {
            WindowEvent::RedrawRequested if platform::can_draw() => {
                if let Err(error) = self.redraw() {
                    self.fail(event_loop, error.into());
                }
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Focused(false) => controls().handle_focus_lost(now),
            WindowEvent::Occluded(hidden) => self.set_hidden(hidden),
            WindowEvent::CursorMoved { position, .. } => {
                controls().handle_cursor(Point::new(position.x as f32, position.y as f32), now);
            }
            WindowEvent::MouseInput { button, state, .. } => {
                controls().handle_switch(Switch::Mouse(button), state.is_pressed(), now);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let mut controls = controls();
                controls.news.wheel_pt -= match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches * WHEEL_NOTCH_PT,
                    MouseScrollDelta::PixelDelta(by) => {
                        by.y as f32 / controls.surface().screen().density()
                    }
                };
            }
            WindowEvent::KeyboardInput { event, .. } if !event.repeat => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    controls().handle_switch(Switch::Key(code), event.state.is_pressed(), now);
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_some() {
            return;
        }
        if self.player.wishes.quits && cfg!(not(target_arch = "wasm32")) {
            return event_loop.exit();
        }
        match self.arrival.take() {
            Some(Ok(renderer)) => self.renderer = Some(renderer),
            Some(Err(error)) => return self.fail(event_loop, error.into()),
            None => {}
        }
        let mut controls = self.player.controls.borrow_mut();
        self.gamepads.poll(|state| controls.handle_gamepad(state, platform::now()));
        drop(controls);
        self.player.pump();
        self.retitle();
        if let Some(window) =
            self.window.as_ref().filter(|_| !self.hidden && self.renderer.is_some())
        {
            window.request_redraw();
        }
        event_loop.set_control_flow(ControlFlow::wait_duration(PUMP_INTERVAL));
    }

    /// While the display is still there for the render thread to finish with.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.renderer = None;
    }
}
