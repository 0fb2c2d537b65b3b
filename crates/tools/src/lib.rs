//! The commands that every Midlane game gets.
