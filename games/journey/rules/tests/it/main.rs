//! Journey, as players and designers meet it.

mod abilities;
mod allocation;
mod bots;
mod content;
mod matches;
mod prediction;
mod scene;
mod siege;
mod vision;
