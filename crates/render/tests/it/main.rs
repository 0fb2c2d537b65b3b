//! Cameras by arithmetic, and pictures by reading them back.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "drawing is in floats")]

mod camera;
mod gltf;
mod pictures;
mod resources;
mod skinning;
mod sprites;
mod support;
mod text;
