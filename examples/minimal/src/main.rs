//! `play`, `serve`, `bot` and `lab`, for Coins.

#![forbid(unsafe_code)]

use minimal::{Coins, Screen};

fn main() -> std::process::ExitCode {
    let window = |online| midlane::client::play("Coins", online, Screen);
    midlane::tools::Cli::new(Coins).players(3).web_dir("target/web-minimal").window(window).run()
}
