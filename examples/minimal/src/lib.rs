//! A whole Midlane game in one file.
