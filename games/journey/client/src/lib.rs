//! What a player of Journey sees and touches, natively and in a browser.
//!
//! ```no_run
//! use journey_rules::Journey;
//! use midlane::client::{Join, Online};
//!
//! journey_client::run(Online::new(Journey::new().into(), Join::new("http://127.0.0.1:7777")?))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every model, icon and sound is made by code here, and found by its name in the content. What
//! has none gets a stand-in, so a hero who is added as content can be played at once.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, reason = "drawing is not simulation")]

#[cfg(not(target_arch = "wasm32"))]
mod film;
mod hands;
mod hud;
mod icons;
mod menu;
mod models;
mod moment;
mod palette;
mod preferences;
mod sounds;
mod space;
mod stage;
mod theme;
mod view;
mod words;

use std::sync::Arc;

use journey_rules::Journey;
use midlane::client::{Join, Online, Settings, View, Window, WindowError};

#[cfg(not(target_arch = "wasm32"))]
pub use crate::film::film_fight;
use crate::view::JourneyView;

const TITLE: &str = "Journey";

fn settings() -> Settings {
    Settings::open("journey")
}

/// Journey's screens, for a window of your own. The menu plays on the server of `join`, if it has
/// one.
pub fn view(journey: Arc<Journey>, join: Join, settings: Settings) -> impl View<Journey> {
    JourneyView::new(journey, join, settings)
}

/// Opens a window, until it is closed: on the match if `online` has been told which, and otherwise
/// on the menu. Call it on the main thread.
///
/// # Errors
/// If there is no display or no GPU.
pub fn run(online: Online<Journey>) -> Result<(), WindowError> {
    let journey = online.game().clone();
    let view = view(journey.clone(), online.join().clone().undecided(), settings());
    let window = Window::new(TITLE, journey);
    if online.join().is_decided() { window.online(online) } else { window }.run(view)
}

/// Opens the menu, with no server but the one in its settings. Call it on the main thread.
///
/// # Errors
/// If there is no display or no GPU.
pub fn run_menu() -> Result<(), WindowError> {
    run(Online::new(Journey::new().into(), Join::lan()))
}

/// Plays on the page that loaded this module.
///
/// # Errors
/// If the page's address cannot be read. The page shows it.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() -> Result<(), wasm_bindgen::JsError> {
    // A link to a room, like a reload, goes past the menu, which would have said who is playing.
    let (journey, chosen) = (Journey::new(), preferences::Preferences::load(&settings()));
    let hero = journey.codex().find(&chosen.hero);
    let mut join = Join::from_page()?.pick(hero.map_or(0, |hero| journey.pick_of(hero)));
    if !chosen.name.trim().is_empty() && midlane::client::launch_option("name").is_none() {
        join = join.name(chosen.name.trim());
    }
    Ok(run(Online::new(journey.into(), join))?)
}

#[cfg(test)]
mod tests {
    use midlane::combat::Class;

    use super::*;

    #[test]
    fn all_of_the_built_in_content_has_art_of_its_own() {
        let journey = Journey::new();
        for kind in journey.codex().kinds() {
            let is_creature = matches!(kind.class, Class::Hero | Class::Creature);
            assert_eq!(models::modelled(&kind.name).is_some(), is_creature, "{}", kind.name);
            for ability in &kind.abilities {
                assert!(icons::abilities::drawn_for(&ability.name).is_some(), "{}", ability.name);
            }
        }
        for (_, ware) in journey.shop().items() {
            assert!(icons::items::drawn_for(&ware.name).is_some(), "{}", ware.name);
        }
    }
}
