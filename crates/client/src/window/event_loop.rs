//! winit's events, turned into calls on a [`Player`] and a [`Renderer`].

use core::cell::RefCell;
use core::time::Duration;
use std::rc::Rc;
use std::sync::Arc;

use midlane_render::{RenderError, Renderer, Scene};
use midlane_touch::{Point, Screen};
use midlane_world::Game;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::window::{Window, WindowId};

use super::controls::Switch;
use super::player::Player;
use super::{WindowError, platform};
use crate::Connection;

/// The network is served this often whatever the frame rate, so that a slow GPU makes no input late.
const PUMP_INTERVAL: Duration = Duration::from_millis(4);
/// On a window whose shorter side is longer than this many points, the overlay grows with it.
const OVERLAY_SIDE_PT: f32 = 600.0;
/// A GPU that is lost more often than this is given up.
const MAX_GPU_LOSSES: u32 = 3;

/// Where a renderer arrives: at once natively, and some time later on the web.
type Arrival = Rc<RefCell<Option<Result<Renderer, RenderError>>>>;

pub(super) struct Shell<G: Game> {
    title: String,
    titled: Option<Connection>,
    player: Player<G>,
    /// Dropped before the window that it draws into.
    renderer: Option<Renderer>,
    arrival: Arrival,
    gpu_losses: u32,
    window: Option<Arc<Window>>,
    hidden: bool,
    scene: Scene,
    pub(super) failure: Option<WindowError>,
}

fn no_display(cause: impl ToString) -> WindowError {
    WindowError::NoDisplay(cause.to_string())
}

pub(super) fn run<G: Game>(title: &str, player: Player<G>) -> Result<(), WindowError> {
    let shell = Shell {
        title: title.to_owned(),
        titled: None,
        player,
        renderer: None,
        arrival: Arrival::default(),
        gpu_losses: 0,
        window: None,
        hidden: false,
        scene: Scene::new([1, 1], 1.0),
        failure: None,
    };
    // winit loads this library as it starts, and panics if it cannot.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some() && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
    {
        return Err(WindowError::MissingLibrary("libxkbcommon-x11"));
    }
    platform::run(EventLoop::new().map_err(no_display)?, shell)
}

impl<G: Game> Shell<G> {
    fn request_renderer(&mut self) {
        self.renderer = None;
        if let Some(window) = self.window.clone() {
            let arrival = Rc::clone(&self.arrival);
            platform::complete(async move {
                arrival.replace(Some(Renderer::new(window, platform::quality()).await));
            });
        }
    }

    fn redraw(&mut self) -> Result<(), RenderError> {
        let (Some(window), Some(renderer)) = (&self.window, &mut self.renderer) else {
            return Ok(());
        };
        let size_px = platform::size_px(window);
        let system_density = window.scale_factor() as f32;
        let density = system_density.max(size_px[0].min(size_px[1]) / OVERLAY_SIDE_PT);
        let insets = platform::safe_area().map(|inset| inset * system_density / density);
        self.player
            .controls
            .borrow_mut()
            .set_screen(Screen::new(size_px, density).safe_area(insets));

        let resolution = platform::resolution(system_density, renderer.is_software());
        self.scene
            .reset(size_px.map(|side| (side * resolution).round() as u32), density * resolution);
        self.player.draw(&mut self.scene);
        #[cfg(not(target_arch = "wasm32"))]
        while !renderer.wait(PUMP_INTERVAL) {
            self.player.pump();
        }
        match renderer.draw(&mut self.scene) {
            Err(RenderError::Lost) if self.gpu_losses < MAX_GPU_LOSSES => {
                self.gpu_losses += 1;
                self.request_renderer();
                Ok(())
            }
            drawn => drawn.map(drop),
        }
    }

    /// The title tells how the connection stands, for a window that is hidden or read aloud.
    fn retitle(&mut self) {
        let status = self.player.online.status();
        if let Some(window) = self.window.as_ref().filter(|_| self.titled.as_ref() != Some(&status))
        {
            platform::set_title(window, &format!("{} · {status}", self.title));
            self.titled = Some(status);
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
            match platform::open(event_loop, &self.title, &self.player.controls) {
                Ok(window) => self.window = Some(Arc::new(window)),
                Err(error) => return self.fail(event_loop, no_display(error)),
            }
        }
        self.request_renderer();
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.renderer = None;
        self.player.controls.borrow_mut().handle_focus_lost(platform::now());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let controls = || self.player.controls.borrow_mut();
        let now = platform::now();
        match event {
            WindowEvent::RedrawRequested => {
                if let Err(error) = self.redraw() {
                    self.fail(event_loop, error.into());
                }
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Focused(false) => controls().handle_focus_lost(now),
            WindowEvent::Occluded(hidden) => {
                if hidden {
                    controls().handle_focus_lost(now);
                }
                self.hidden = hidden;
            }
            WindowEvent::CursorMoved { position, .. } => {
                controls().handle_cursor(Point::new(position.x as f32, position.y as f32));
            }
            WindowEvent::MouseInput { button, state, .. } => {
                controls().handle_switch(Switch::Mouse(button), state.is_pressed(), now);
            }
            WindowEvent::KeyboardInput { event, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key {
                    controls().handle_switch(Switch::Key(code), event.state.is_pressed(), now);
                }
            }
            // A page listens for touches itself, since winit leaves out the list of live ones.
            #[cfg(not(target_arch = "wasm32"))]
            WindowEvent::Touch(touch) => controls().handle_touch(platform::touch(touch)),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_some() {
            return;
        }
        match self.arrival.take() {
            Some(Ok(renderer)) => self.renderer = Some(renderer),
            Some(Err(error)) => return self.fail(event_loop, error.into()),
            None => {}
        }
        self.player.pump();
        self.retitle();
        if let Some(window) =
            self.window.as_ref().filter(|_| !self.hidden && self.renderer.is_some())
        {
            window.request_redraw();
        }
        event_loop.set_control_flow(ControlFlow::wait_duration(PUMP_INTERVAL));
    }
}
