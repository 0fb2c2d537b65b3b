//! Files, as people write and save them.

mod bundle;
mod document;
mod map;
mod polygon;
