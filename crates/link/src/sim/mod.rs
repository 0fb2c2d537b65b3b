//! A simulated network, in virtual time, that repeats exactly from a seed.
//!
//! [`Conditions`] describe one direction of a link. A [`Pipe`] applies them to datagrams, and can
//! stand in front of a real carrier. A [`Network`] joins many hosts, each behind its own link.
//!
//! ```
//! use std::time::Duration;
//! use midlane_link::sim::{Conditions, Pipe};
//!
//! let mut pipe = Pipe::new(Conditions::default().delay(Duration::from_millis(80)), 1);
//! pipe.send(Duration::ZERO, (), b"hello");
//! assert_eq!(pipe.poll(Duration::from_millis(79)), None);
//! assert_eq!(pipe.poll(Duration::from_millis(80)), Some(((), &b"hello"[..])));
//! ```

mod conditions;
mod fate;
mod network;
mod pipe;
mod transit;

pub use self::conditions::{Conditions, UnknownPreset};
pub use self::network::{Delivery, Host, Network};
pub use self::pipe::Pipe;
