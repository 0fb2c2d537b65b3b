//! The `midlane` command, with Journey as its game.

#![forbid(unsafe_code)]

mod new;

use std::process::ExitCode;

use journey_rules::{Journey, Realm};
use midlane::tools::{Cli, CountingAllocator, is_on_mesh};

/// The source that this was built from, unless it is known not to last.
const CHECKOUT: Option<&str> = option_env!("MIDLANE_CHECKOUT");
/// Empty, but in the binary of `cargo xtask dist`.
static WEB_CLIENT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/web.rs"));

/// Lets `lab --sweep` check memory.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    let cli = Cli::new(Journey::new())
        .players(6)
        .invariant(units_stand_on_the_mesh)
        .version(env!("CARGO_PKG_VERSION"))
        .command("new", new::ABOUT, new::run)
        .web_files(WEB_CLIENT);
    let cli = match CHECKOUT.filter(|root| std::path::Path::new(root).is_dir()) {
        Some(root) => cli
            .web_dir(format!("{root}/target/web"))
            .web_advice(format!("run `cargo xtask web` in {root}")),
        None => cli.web_advice(
            "run `cargo xtask web` in a clone of Midlane, and give --web-dir its target/web",
        ),
    };
    #[cfg(feature = "window")]
    let cli = cli.window(journey_client::run);
    cli.run()
}

/// All but structures, each of which stands in a hole of its own.
fn units_stand_on_the_mesh(journey: &Journey, realm: &Realm) -> Result<(), String> {
    let arena = journey.arena(realm.score.contest);
    for (unit, state) in realm.units.iter() {
        let at = realm.bodies[unit].at;
        let is_structure = arena.sites().iter().any(|site| site.kind == state.kind);
        if !is_structure && !is_on_mesh(arena.mesh(), at) {
            return Err(format!("{unit:?} is off the mesh, at {at:?}"));
        }
    }
    Ok(())
}
