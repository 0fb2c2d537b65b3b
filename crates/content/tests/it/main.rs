//! Files, as people write and save them.

mod document;
mod map;
mod polygon;
