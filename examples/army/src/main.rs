//! The engine's commands, for Army. To play: `host --model lockstep --window`.

#![forbid(unsafe_code)]

mod screen;

fn main() -> std::process::ExitCode {
    let window = |online| midlane::client::play("Army", online, screen::Screen::new());
    midlane::tools::Cli::new(army::Army(10_000)).window(window).run()
}
