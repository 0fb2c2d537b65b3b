//! The `midlane` command, with Journey as its game.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use journey_rules::{Journey, Realm};
use midlane::tools::{Cli, CountingAllocator, is_on_mesh};

/// Where `cargo xtask web` puts the web client.
const WEB_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../target/web");

/// Lets `lab --sweep` check memory.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    let cli =
        Cli::new(Journey::new()).players(6).web_dir(WEB_DIR).invariant(units_stand_on_the_mesh);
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
