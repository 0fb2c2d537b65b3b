//! Follows `docs/tutorial.md`: runs each command of its `console` blocks, and checks that it prints
//! the lines shown under it. Every block belongs to one of these tests.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it runs real programs")]

mod laptop;
#[path = "../../page.rs"]
mod page;
mod script;
mod terminal;

use std::process::Command;

use laptop::Laptop;
use script::{Kind, sessions};

#[test]
fn the_tutorials_lab_gives_the_figures_on_the_page() {
    for session in sessions(Kind::Simulated) {
        session.follow(|program| Command::new(program));
    }
}

#[test]
#[ignore = "needs Xvfb and network namespaces"]
fn the_tutorials_servers_and_windows_play() {
    let laptop = Laptop::new();
    let display = laptop::Display::start();
    for session in sessions(Kind::Live) {
        let _terminals = session.follow(|program| display.show(laptop.command(program)));
        terminal::wait_until(&format!("each window of {session:?} plays"), || {
            display.windows_titled("Playing") == session.windows()
        });
    }
}

#[test]
#[ignore = "needs Chromium and network namespaces"]
fn the_tutorials_phone_plays_at_the_address_on_the_page() {
    let laptop = Laptop::new();
    for session in sessions(Kind::Phone) {
        let _terminals = session.follow(|program| laptop.command(program));
        let mut phone = laptop.phone(session.address_for_phones());
        terminal::wait_until("the phone plays", || phone.title().ends_with("Playing"));
    }
}
