//! Pointer events to stick and button state, for any renderer.
//!
//! One [`Surface`] receives every touch and hit-tests it against a [`Layout`]. Buttons have no
//! handlers of their own, so no finger can shut another out, and a lost, doubled or reordered event
//! has one place where it is repaired.
//!
//! ```
//! use core::time::Duration;
//! use midlane_touch::{Action, Layout, Phase, Screen, Surface, Touch};
//!
//! let mut surface = Surface::new(Layout::moba(), Screen::new([844.0, 390.0], 1.0));
//! let skill = surface.buttons().nth(1).unwrap().centre;
//!
//! surface.handle_touch(Touch::new(7, Phase::Down, skill, Duration::from_millis(100)));
//! surface.handle_touch(Touch::new(7, Phase::Up, skill, Duration::from_millis(104)));
//!
//! // The tap was shorter than a tick, and waits for the next.
//! let now = Duration::from_millis(116);
//! assert_eq!(surface.poll_action(now), Some(Action::Cast { button: 1, drag: None }));
//! ```
//!
//! Touches come in as pixels. Everything else is in points (pixels divided by the screen's
//! density), from the top left, with y pointing down.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, reason = "screen positions are floats; no state holds one")]

mod button;
mod history;
mod layout;
mod point;
mod stick;
mod surface;
mod zone;

pub use button::{Button, ButtonState, Outline, Trigger};
pub use layout::{Corner, Layout, Screen};
pub use point::Point;
pub use stick::{Stick, StickState};
pub use surface::{Action, Phase, Surface, Touch};
pub use zone::{Hold, Zone};
