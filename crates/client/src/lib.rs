//! What any Midlane game's client needs.
