//! Coins, drawn by Bevy. Try `cargo run -- play --window`: WASD runs, Space dashes.

#![allow(clippy::disallowed_types, reason = "floats are for drawing")]

mod rules;
mod screen;

fn main() -> std::process::ExitCode {
    midlane::tools::Cli::new(rules::Coins).players(3).window(screen::play).run()
}
