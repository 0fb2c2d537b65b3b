//! A small renderer for stylised top-down games, on Vulkan, Metal, DX12, GL and WebGL2.
//!
//! A game describes each frame in a [`Scene`] and hands it to the [`Renderer`]. Nothing flows back,
//! so natively the frame is drawn on a thread of its own while the game builds the next.
//!
//! ```no_run
//! use midlane_render::glam::{Affine3A, Vec3, vec2, vec3};
//! use midlane_render::{Camera, Color, Figure, Mesh, Quality, Renderer, Scene, Solid, Text};
//!
//! let pine = Mesh::new([
//!     Solid::cylinder(0.2, 1.0, 6).color(Color::hex(0x6b4a2f)),
//!     Solid::cone(1.0, 2.5, 7).at([0.0, 0.8, 0.0]).color(Color::hex(0x2f8f5b)),
//! ]);
//!
//! let mut scene = Scene::new([640, 360], 1.0);
//! scene.set_camera(Camera::above(Vec3::ZERO, 12.0));
//! scene.block(vec3(0.0, -0.5, 0.0), vec3(20.0, 1.0, 20.0), Color::hex(0x7fb069));
//! scene.mesh(&pine, Affine3A::IDENTITY);
//! scene.decal(Figure::circle(vec2(0.0, 0.0), 2.0).stroke(0.1));
//! scene.text(Text::new("A pine", vec2(320.0, 30.0), 24.0));
//!
//! let (image, _) = Renderer::capture(&scene, Quality::High)?;
//! # Ok::<(), midlane_render::RenderError>(())
//! ```
//!
//! The world is in metres with y up, and a point on the ground is (x, z). The overlay is in points
//! from the top left.

#![forbid(unsafe_code)]
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "drawing is not simulation"
)]

mod camera;
mod color;
mod figure;
mod gpu;
mod image;
mod lease;
mod mesh;
mod model;
mod particles;
mod profile;
mod rect;
mod renderer;
mod scene;
mod solid;
mod sprite;
mod text;
mod texture;
#[cfg(not(target_arch = "wasm32"))]
mod thread;

pub use camera::Camera;
pub use color::Color;
pub use figure::Figure;
pub use glam;
pub use image::{AssetError, Image};
pub use mesh::Mesh;
pub use model::{Clip, Model, Pose, Skeleton};
pub use particles::{Burst, Particles};
pub use profile::Span;
pub use rect::Rect;
pub use renderer::{FrameStats, Quality, RenderError, Renderer};
pub use scene::{Light, Placed, Scene};
pub use solid::Solid;
pub use sprite::{Sprite, Vertex2d};
#[doc(hidden)]
pub use text::FONT_FILE;
pub use text::{Align, Text};
pub use texture::Texture;

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::profile::{Profile, Profiler};
}
