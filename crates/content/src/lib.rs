//! Midlane's map format.
