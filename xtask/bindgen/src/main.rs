//! The last step of the command `web`, without a native build of the whole engine.
//!
//! It is apart from `xtask` so that only web builds pay for compiling wasm-bindgen.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a build tool")]

#[path = "../../../crates/tools/src/web/pack.rs"]
mod pack;

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let packed = match &args[..] {
        [module, page, out] => pack::pack(module, page, out),
        _ => Err("usage: xtask-bindgen MODULE.wasm PAGE_DIR OUT_DIR".into()),
    };
    packed.inspect_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0).into()
}
