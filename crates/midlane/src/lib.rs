//! An engine for real-time multiplayer action games on phones and bad networks.

#![forbid(unsafe_code)]

pub use {
    midlane_content as content, midlane_link as link, midlane_math as math, midlane_nav as nav,
    midlane_sync as sync, midlane_touch as touch, midlane_world as world,
};

#[cfg(feature = "server")]
pub use midlane_server as server;
#[cfg(feature = "tools")]
pub use midlane_tools as tools;
#[cfg(feature = "client")]
pub use {midlane_client as client, midlane_render as render};

#[doc(hidden)]
pub use midlane_world::__derive;
