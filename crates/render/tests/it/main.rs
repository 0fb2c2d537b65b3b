//! Cameras by arithmetic, and pictures by reading them back.

#![allow(clippy::disallowed_types, reason = "drawing is in floats")]

mod camera;
mod pictures;
