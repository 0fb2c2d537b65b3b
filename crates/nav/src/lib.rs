//! Deterministic navigation meshes for Midlane.
