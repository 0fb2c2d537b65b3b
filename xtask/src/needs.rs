//! What a test can need beyond Rust.
//!
//! A test says so with `#[ignore = "needs Chromium"]`, or `"needs Xvfb and the reference data"`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::shell::{Result, Run, root, status, which};
use crate::web;

const NPM_DIR: &str = "games/journey/client/tests/browser";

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
        name: "GPU driver",
        remedy: "install a Vulkan driver; Mesa's software one will do",
        is_met: || cfg!(not(target_os = "linux")) || has_vulkan_driver(),
        prepare: || Ok(()),
    },
    Need {
        name: "fonts",
        remedy: "install fonts-wqy-microhei and fonts-dejavu-core, for Chinese and Arabic",
        is_met: || cfg!(not(target_os = "linux")) || ["zh", "ar"].into_iter().all(has_font),
        prepare: || Ok(()),
    },
    Need {
        name: "node",
        remedy: "put node on PATH",
        is_met: || on_path(&["node"]),
        prepare: || Ok(()),
    },
    Need {
        name: "qemu",
        remedy: "install qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross",
        is_met: || on_path(&["qemu-aarch64", "aarch64-linux-gnu-gcc"]),
        prepare: || Ok(()),
    },
    Need {
        name: "MongoDB",
        remedy: "put mongod and mongos on PATH, or run .ci/run",
        is_met: || on_path(&["mongod", "mongos"]) || has_cached_mongodb(),
        prepare: || Ok(()),
    },
    // Too slow for a plain `cargo test`, but any machine can run it.
    Need { name: "a minute", remedy: "", is_met: || true, prepare: || Ok(()) },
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
    install_npm_packages()?;
    ["journey", "minimal"].into_iter().try_for_each(|game| web::build(game).map(drop))
}

/// Installs what the browser tests import, unless the lock file has not changed since.
pub(crate) fn install_npm_packages() -> Result {
    let modified =
        |file| fs::metadata(root().join(NPM_DIR).join(file)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") > modified("package-lock.json") {
        return Ok(());
    }
    npm().args(["ci", "--no-audit", "--no-fund"]).run()
}

pub(crate) fn npm() -> Command {
    let mut npm = Command::new(which("npm").unwrap_or("npm".into()));
    npm.current_dir(root().join(NPM_DIR));
    npm
}

fn has_vulkan_driver() -> bool {
    let lists_one = |dir| fs::read_dir(dir).is_ok_and(|mut files| files.next().is_some());
    ["/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"].into_iter().any(lists_one)
}

fn has_font(language: &str) -> bool {
    let listed = Command::new("fc-list").arg(format!(":lang={language}")).output();
    listed.is_ok_and(|listed| !listed.stdout.is_empty())
}

/// Journey's features for those of the player's devices that this machine can build for.
pub(crate) fn device_features() -> String {
    let devices = [("sound", "alsa", "libasound2-dev"), ("gamepad", "libudev", "libudev-dev")];
    let buildable = devices.into_iter().filter(|&(feature, library, package)| {
        let found =
            cfg!(not(target_os = "linux")) || succeeds("pkg-config", &["--exists", library]);
        if !found {
            status(
                "Leaving out",
                format!("the window's {feature}: install pkg-config and {package}"),
            );
        }
        found
    });
    buildable.map(|(feature, ..)| feature).collect::<Vec<_>>().join(",")
}

/// Where `.ci/run` installs it, and the tests look first.
fn has_cached_mongodb() -> bool {
    let cache = env::var_os("XDG_CACHE_HOME").map(std::path::PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
    cache.is_some_and(|cache| cache.join("midlane/mongodb/bin/mongod").exists())
}

fn on_path(programs: &[&str]) -> bool {
    programs.iter().all(|program| which(program).is_some())
}

fn succeeds(program: &str, args: &[&str]) -> bool {
    Command::new(program).args(args).output().is_ok_and(|output| output.status.success())
}
