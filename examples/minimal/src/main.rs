//! The commands: `play`, `serve`, `host`, `join`, `lab`, `replay`, `web` and more.

use minimal::{Coins, Screen};

fn main() -> std::process::ExitCode {
    let window = |online| midlane::client::play("Coins", online, Screen);
    midlane::tools::Cli::new(Coins).players(3).window(window).run()
}
