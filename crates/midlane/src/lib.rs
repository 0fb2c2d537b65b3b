//! An engine for real-time multiplayer action games on phones and bad networks.
//!
//! Write the rules once, as a deterministic step, by implementing [`world::Game`]. Then:
//!
//! ```
//! use midlane::link::sim::Conditions;
//! use midlane::sync::{Lab, RoomOptions, SessionOptions};
//! use midlane::world::{Game, Seat, Setup};
//!
//! /// Plays a minute online, over a simulated 3G link, in a fraction of a second.
//! fn try_out(game: impl Game) -> Result<(), Box<dyn std::error::Error>> {
//!     let mut lab = Lab::new(game, Setup::new(2)?, RoomOptions::default());
//!     let player = lab.join(Some(Seat(0)), Conditions::preset("3g")?, SessionOptions::default());
//!     lab.run(std::time::Duration::from_secs(60));
//!     println!("{:?}", lab.session(player).stats());
//!     Ok(())
//! }
//! ```
//!
//! By default this crate is pure: it has no socket, clock or GPU. The rest are features:
//!
//! | feature | adds |
//! | --- | --- |
//! | `combat` | `combat`, which is pure too: abilities, status effects, vision, and heroes as scripts |
//! | `online` | `client`, with no window: joining a server or a room, for a bot or another engine |
//! | `client` | to that, a window or a page and its controls; and `render` |
//! | `sound`, `gamepad` | to a native `client`: those devices; on Linux they need ALSA's and udev's headers |
//! | `server` | `server`: the lobby and the match loop |
//! | `tools` | `tools`: a command line with `play`, `serve`, `bot`, `lab` and `nav` |
//! | `web` | to `tools`: the command `web`, which builds the game for browsers |
//! | `inspector` | to `client`: a panel that shows what the network is doing |
//! | `editor` | to `tools`: the command `edit` |
//! | `import`, `bake` | to `nav`: reading Detour's and Polyanya's meshes, and baking 3D levels |
//! | `typed` | to `link`: typed messages, and calls with time-outs |
//! | `mongodb` | to `server`: MongoDB as its store, and so clusters |
//! | `agones` | to `server`: running under Agones; building it needs `protoc` |
//! | `tls` | to a native `client`: lobbies behind `https` |
//!
//! All that these docs show keeps working in later releases. What is hidden from them, such as the
//! modules named `internal`, is the engine's own, and may change in any.

#![forbid(unsafe_code)]

pub use {
    midlane_content as content, midlane_link as link, midlane_math as math, midlane_nav as nav,
    midlane_sync as sync, midlane_touch as touch, midlane_world as world,
};

#[cfg(feature = "online")]
pub use midlane_client as client;
#[cfg(feature = "combat")]
pub use midlane_combat as combat;
#[cfg(feature = "client")]
pub use midlane_render as render;
#[cfg(feature = "server")]
pub use midlane_server as server;
#[cfg(feature = "tools")]
pub use midlane_tools as tools;

#[doc(hidden)]
pub use midlane_world::__derive;
