//! What a player of Journey sees and touches, natively and in a browser.
//!
//! ```no_run
//! use journey_rules::Journey;
//! use midlane::client::{Join, Online};
//!
//! journey_client::run(Online::new(Journey::new().into(), Join::new("http://127.0.0.1:7777")?))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, reason = "drawing is not simulation")]

mod hands;
mod hud;
mod models;
mod moment;
mod palette;
mod space;
mod stage;
mod view;

use journey_rules::Journey;
use midlane::client::{Online, WindowError};

use crate::view::JourneyView;

const TITLE: &str = "Journey";

/// Plays in a window, until it is closed. Call it on the main thread.
///
/// # Errors
/// If there is no display or no GPU.
pub fn run(online: Online<Journey>) -> Result<(), WindowError> {
    let view = JourneyView::new(online.game().clone());
    midlane::client::play(TITLE, online, view)
}

/// Plays on the page that loaded this module.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    let journey = std::sync::Arc::new(Journey::new());
    midlane::client::play_page(TITLE, journey.clone(), JourneyView::new(journey));
}
