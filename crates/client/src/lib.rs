//! What any Midlane game's client needs.
//!
//! [`Online`] is a player without a window: it joins, predicts and rejoins. With the `window`
//! feature, `play` puts one in a window or on a page, and asks the game only for a `View`:
//!
//! ```no_run
//! # #[cfg(feature = "window")]
//! # fn example<G: midlane_world::Game>(game: G, view: impl midlane_client::View<G>)
//! # -> Result<(), Box<dyn std::error::Error>> {
//! use midlane_client::{Join, Online, play};
//!
//! play("My game", Online::new(game.into(), Join::new("http://127.0.0.1:7777")?), view)?;
//! # Ok(()) }
//! ```

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a client is a shell")]

#[cfg(all(feature = "window", target_os = "android"))]
pub mod android;
#[cfg(feature = "window")]
mod cosmetic;
#[cfg(feature = "inspector")]
mod inspector;
mod online;
#[cfg(feature = "inspector")]
mod panes;
#[cfg(feature = "window")]
mod settings;
#[cfg(feature = "window")]
mod sound;
#[cfg(feature = "window")]
mod window;

#[cfg(feature = "window")]
pub use cosmetic::CosmeticRng;
pub use midlane_net::{Lobby, Pending, protocol};
pub use online::{Carrier, Connection, Join, JoinError, LanGame, LanGames, Online, RoomView};
#[cfg(feature = "window")]
pub use settings::{Settings, SettingsError};
#[cfg(feature = "window")]
pub use sound::{Sound, SoundError, Speaker};
#[cfg(all(feature = "window", any(target_arch = "wasm32", doc)))]
pub use window::play_page;
#[cfg(feature = "window")]
pub use window::{
    Aim, Bindings, Controls, Edit, Frame, Key, Offscreen, Pad, Press, Response, Theme, Ui, View,
    Window, WindowError, launch_option, play,
};
