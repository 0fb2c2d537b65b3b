//! Crown's menu or, given a command, any of those that every game gets.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use midlane::client::{Window, play};
use midlane::tools::Cli;
use platformer::Screen;
use platformer::rules::CrownGame;

fn main() -> ExitCode {
    if std::env::args_os().len() > 1 {
        let window = |online| play("Crown", online, Screen::default());
        return Cli::new(CrownGame).players(4).window(window).run();
    }
    match Window::new("Crown", CrownGame).run(Screen::default()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
