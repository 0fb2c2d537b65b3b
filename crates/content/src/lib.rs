//! Maps, tuning and scripts: text that people edit, and that every peer reads into the same bits.
//!
//! ```
//! use midlane_content::Map;
//!
//! let map = Map::parse(
//!     r#"
//!     format = 1
//!     name = "Yard"
//!     boundary = [[-10, -5], [10, -5], [10, 5], [-10, 5]]
//!
//!     [[thing]]
//!     kind = "tower"
//!     team = 0
//!     at = [-6.5, 0]
//!     properties.tier = 2
//!     "#,
//! )?;
//! assert_eq!(map.things[0].integer("tier")?, 2);
//!
//! let error = map.things[0].text("lane").unwrap_err().in_file("yard.toml");
//! assert_eq!(error.to_string(), r#"yard.toml:7: this "tower" needs `properties.lane`, as text"#);
//! # Ok::<(), midlane_content::Error>(())
//! ```
//!
//! A game loads itself from [`Files`], which are published as a signed [`Bundle`].

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

mod archive;
mod bundle;
mod document;
mod error;
mod files;
mod legend;
mod map;
mod parse;
mod polygon;
mod text;
mod thing;
mod write;

pub use bundle::{Bundle, BundleKey, BundleName, Publisher, PublisherKey};
pub use document::{hash, read};
pub use error::{Error, Errors};
pub use files::Files;
pub use legend::{Legend, PropertyKind, ThingKind};
pub use map::{Gate, Lane, Map};
pub use polygon::Polygon;
pub use thing::{Property, Thing};

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::{document::MOST_BYTES, text::decode};
}
