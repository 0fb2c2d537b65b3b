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

use journey_rules::{Input, Journey, Realm};
use midlane::client::{Controls, Frame, Online, View, WindowError};
use midlane::world::Seat;

struct JourneyView;

impl View<Journey> for JourneyView {
    fn input(&mut self, _: &Realm, _: Seat, _: &mut Controls) -> Input {
        Input::default()
    }

    fn draw(&mut self, _: &Realm, _: &mut Frame<'_, Journey>) {}
}

const TITLE: &str = "Journey";

/// Plays in a window, until it is closed. Call it on the main thread.
///
/// # Errors
/// If there is no display or no GPU.
pub fn run(online: Online<Journey>) -> Result<(), WindowError> {
    let view = JourneyView;
    midlane::client::play(TITLE, online, view)
}

/// Plays on the page that loaded this module.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    let journey = std::sync::Arc::new(Journey::new());
    midlane::client::play_page(TITLE, journey, JourneyView);
}
