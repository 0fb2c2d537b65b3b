//! Files, as people write and save them.

mod bundle;
mod document;
mod limits;
mod map;
mod polygon;
