//! The derives of Midlane's world.
