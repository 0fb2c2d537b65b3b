//! The engine's commands, for Army.

fn main() -> std::process::ExitCode {
    midlane::tools::Cli::new(army::Army(10_000)).run()
}
