//! Midlane's wgpu renderer.
