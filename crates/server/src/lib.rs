//! Midlane's lobby and match server.
