//! Midlane's sync models.
