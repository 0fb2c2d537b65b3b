//! What a test can need beyond Rust.
//!
//! A test says so with `#[ignore = "needs Chromium"]`, or `"needs Xvfb and the reference data"`.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::shell::{Result, which};
use crate::web;

pub(crate) struct Need {
    /// As it appears in a test's reason, in any letter case.
    pub(crate) name: &'static str,
    /// What to do if it is missing.
    pub(crate) remedy: &'static str,
    pub(crate) is_met: fn() -> bool,
    /// Builds or installs what its tests expect to find.
    pub(crate) prepare: fn() -> Result,
}

pub(crate) static NEEDS: &[Need] = &[
    Need {
        name: "reference data",
        remedy: "set MIDLANE_REFERENCE_DATA to its folder",
        is_met: || {
            env::var_os("MIDLANE_REFERENCE_DATA").is_some_and(|dir| Path::new(&dir).is_dir())
        },
        prepare: || Ok(()),
    },
    Need {
        name: "Chromium",
        remedy: "put chromium, node and npm on PATH",
        is_met: || on_path(&["chromium", "node", "npm"]),
        prepare: prepare_browser,
    },
    Need {
        name: "Xvfb",
        remedy: "install Xvfb, xauth, xdotool and Mesa's drivers",
        is_met: || on_path(&["Xvfb", "xauth", "xdotool"]),
        prepare: || Ok(()),
    },
    Need {
        name: "network namespaces",
        remedy: "install iproute2 and nftables, and run as root",
        is_met: || on_path(&["ip", "nft"]) && succeeds("unshare", &["--net", "true"]),
        prepare: || Ok(()),
    },
];

/// The needs that an ignored test's `reason` names.
pub(crate) fn named_in(reason: &str) -> Vec<&'static Need> {
    NEEDS.iter().filter(|need| reason.to_lowercase().contains(&need.name.to_lowercase())).collect()
}

fn prepare_browser() -> Result {
    web::build("journey").map(drop)
}

fn on_path(programs: &[&str]) -> bool {
    programs.iter().all(|program| which(program).is_some())
}

fn succeeds(program: &str, args: &[&str]) -> bool {
    Command::new(program).args(args).output().is_ok_and(|output| output.status.success())
}
