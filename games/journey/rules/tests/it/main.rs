//! Journey, as players and designers meet it.

mod allocation;
mod bots;
mod careers;
mod content;
mod contests;
mod heroes;
mod jungle;
mod matches;
mod prediction;
mod scene;
mod siege;
mod vision;
#[path = "../../examples/balance/watch.rs"]
mod watch;
