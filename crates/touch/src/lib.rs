//! Pointer events to stick and button state, for Midlane.
