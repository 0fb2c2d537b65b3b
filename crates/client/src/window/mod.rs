//! A window on a game: the frame loop, the controls, the widgets, and what any game's screen shows.

mod bindings;
mod controls;
mod event_loop;
mod frame;
mod gamepad;
mod gathering;
mod gpu_losses;
mod offscreen;
mod overlay;
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
#[cfg_attr(target_arch = "wasm32", path = "page/mod.rs")]
mod platform;
mod player;
mod replay_bar;
#[cfg(feature = "inspector")]
mod tooling;
mod ui;

use std::sync::Arc;

pub use bindings::{Bindings, Key};
pub use controls::{Aim, Controls, Press};
pub use frame::Frame;
pub use gamepad::Pad;
use midlane_render::glam::Vec2;
use midlane_render::{Quality, RenderError};
use midlane_world::{Game, Seat, Setup};
pub use offscreen::Offscreen;
use player::Player;
pub use ui::{Edit, Response, Theme, Ui};

use crate::Online;

/// What a player sees of a game, and what their hands mean in it.
pub trait View<G: Game>: 'static {
    /// The input for one tick.
    fn input(&mut self, world: &G::World, seat: Seat, controls: &mut Controls) -> G::Input;

    /// Draws the world, which comes predicted, blended and smoothed.
    fn draw(&mut self, world: &G::World, frame: &mut Frame<'_, G>);

    /// Draws over the world, and in its place while there is none: menus go here. By default: the
    /// controls, the state of the connection, and the result with a button to play again.
    fn draw_overlay(&mut self, _world: Option<&G::World>, frame: &mut Frame<'_, G>) {
        frame.draw_standard_overlay();
    }

    /// The stick, buttons and keys at the start. [`Frame::set_bindings`] changes them.
    fn bindings(&self) -> Bindings {
        Bindings::default()
    }

    /// How widgets look at the start.
    fn theme(&self) -> Theme {
        Theme::default()
    }

    /// The navmesh of a match, for the inspector to draw.
    fn navmesh<'a>(&self, _game: &'a G, _setup: &Setup) -> Option<&'a midlane_nav::Mesh> {
        None
    }

    /// How much larger than the system's a point is, on a screen that has `size_pt` of those. By
    /// default the overlay and the controls grow once its shorter side is longer than 600.
    fn zoom(&self, size_pt: Vec2) -> f32 {
        (size_pt.min_element() / 600.0).max(1.0)
    }
}

/// Why there is no window.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no screen to open it on. The text is the window library's own account.
    #[error("no display was found to open a window on: {}", platform::DISPLAY_ADVICE)]
    NoDisplay(String),
    /// A system library that a window needs is not installed.
    #[error("a window needs {0}; install your system's package of it, or play in a browser")]
    MissingLibrary(&'static str),
    /// There is no GPU, or it failed.
    #[error(transparent)]
    Render(#[from] RenderError),
}

/// A game's window, or its page. It opens without a match, and its view [starts](Frame::start) and
/// [leaves](Frame::leave) them.
#[must_use]
pub struct Window<G: Game> {
    title: String,
    game: Arc<G>,
    online: Option<Online<G>>,
    quality: Quality,
}

impl<G: Game> Window<G> {
    /// A window that is not yet open.
    pub fn new(title: &str, game: impl Into<Arc<G>>) -> Self {
        Self { title: title.into(), game: game.into(), online: None, quality: Quality::Auto }
    }

    /// Opens it on this match.
    pub fn online(self, online: Online<G>) -> Self {
        Self { online: Some(online), ..self }
    }

    /// Opens it at this quality, unless the [launch option](launch_option) `quality` names another.
    pub fn quality(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }

    /// Natively, call it once, on the main thread; it returns when the window is closed. On the web
    /// it fills the page and returns at once, and errors and panics are shown on the page.
    ///
    /// # Errors
    /// If there is no display or no GPU.
    pub fn run(mut self, view: impl View<G>) -> Result<(), WindowError> {
        match launch_option("quality").as_deref() {
            Some("low") => self.quality = Quality::Low,
            Some("high") => self.quality = Quality::High,
            _ => {}
        }
        let title = core::mem::take(&mut self.title);
        platform::run(event_loop::Shell::new(title, Player::new(self, Box::new(view), true)))
    }

    /// Runs it on no screen, with `density` pixels to a point.
    pub fn offscreen(self, view: impl View<G>, size_pt: [u32; 2], density: f32) -> Offscreen<G> {
        Offscreen::new(Player::new(self, Box::new(view), false), size_pt, density)
    }
}

/// Plays one match in a [`Window`].
///
/// # Errors
/// If there is no display or no GPU.
pub fn play<G: Game>(
    title: &str,
    online: Online<G>,
    view: impl View<G>,
) -> Result<(), WindowError> {
    Window::<G>::new(title, Arc::clone(online.game())).online(online).run(view)
}

/// [Plays](play) on the server that this page came from. Errors and panics are shown on the page.
/// Only in a web build.
#[cfg(any(target_arch = "wasm32", doc))]
pub fn play_page<G: Game>(title: &str, game: impl Into<Arc<G>>, view: impl View<G>) {
    match crate::Join::from_page() {
        Ok(join) => drop(play(title, Online::new(game.into(), join), view)),
        Err(error) => platform::show_error(&error),
    }
}

/// What the game was started with: `?name=value` on a page, and natively the environment's
/// `MIDLANE_NAME`.
pub fn launch_option(name: &str) -> Option<String> {
    platform::launch_option(name)
}
