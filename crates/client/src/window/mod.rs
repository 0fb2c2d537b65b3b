//! A window on a match: the frame loop, the controls, and what any game's screen shows.

mod bindings;
mod controls;
mod event_loop;
mod frame;
mod overlay;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
#[cfg_attr(target_arch = "wasm32", path = "page.rs")]
mod platform;
mod player;

pub use bindings::{Bindings, Key};
pub use controls::{Aim, Controls, Press};
pub use frame::Frame;
use midlane_render::{Quality, RenderError};
use midlane_world::{Game, Seat};

use crate::Online;

/// What a player sees of a game, and what their hands mean in it.
pub trait View<G: Game>: 'static {
    /// The input for one tick.
    fn input(&mut self, world: &G::World, seat: Seat, controls: &mut Controls) -> G::Input;

    /// Draws the world, which comes predicted, blended and smoothed.
    fn draw(&mut self, world: &G::World, frame: &mut Frame<'_, G>);

    /// Draws over the world, and in its place while there is none. By default: the controls, the
    /// state of the connection, and the result with a button to play again.
    fn draw_overlay(&mut self, _world: Option<&G::World>, frame: &mut Frame<'_, G>) {
        frame.draw_standard_overlay();
    }

    /// The stick, buttons and keys. This is asked once, at the start.
    fn bindings(&self) -> Bindings {
        Bindings::default()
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

/// Plays a match in a window.
///
/// Natively, call it once, on the main thread; it returns when the window is closed. On the web it
/// fills the page and returns at once, and any later error is shown on the page.
///
/// # Errors
/// If there is no display or no GPU.
pub fn play<G: Game>(
    title: &str,
    online: Online<G>,
    view: impl View<G>,
) -> Result<(), WindowError> {
    event_loop::run(title, player::Player::new(online, Box::new(view)))
}

/// [Plays](play) on the server that this page came from. Errors and panics are shown on the page.
#[cfg(target_arch = "wasm32")]
pub fn play_page<G: Game>(title: &str, game: impl Into<std::sync::Arc<G>>, view: impl View<G>) {
    std::panic::set_hook(Box::new(|panic| platform::show_error(panic)));
    match crate::Join::from_page().map(|join| play(title, Online::new(game.into(), join), view)) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => platform::show_error(&error),
        Err(error) => platform::show_error(&error),
    }
}

fn quality_named(name: Option<&str>) -> Quality {
    match name {
        Some("low") => Quality::Low,
        Some("high") => Quality::High,
        _ => Quality::Auto,
    }
}
