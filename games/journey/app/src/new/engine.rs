//! Where a new game gets the engine from.

use std::path::Path;
use std::{fmt, fs};

use toml::{Table, Value};

use super::File;

/// The engine as this program was built from it.
static SOURCE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/engine.rs"));
const FACADE: &str = "crates/midlane";
const LOCK: &str = "Cargo.lock";

#[derive(Clone)]
pub(super) enum Engine {
    /// The root of a checkout.
    Path(String),
    Git(String),
    /// [`SOURCE`], in the project's folder `engine`.
    Copy,
}

impl Engine {
    pub(super) fn built_from() -> Self {
        let Some(root) = crate::CHECKOUT else { return Self::Copy };
        checkout(root).unwrap_or_else(|_| {
            eprintln!("note: {root}, which this program was built from, is gone");
            Self::Copy
        })
    }

    /// The dependency, as TOML.
    pub(super) fn dependency(&self) -> String {
        let (key, place) = match self {
            Self::Path(root) => ("path", format!("{root}/{FACADE}")),
            Self::Git(url) => ("git", url.clone()),
            Self::Copy => ("path", format!("engine/{FACADE}")),
        };
        format!("{{ {key} = {} }}", Value::from(place))
    }

    /// The engine's lock file, of which Cargo keeps what the game uses; and the copy, if it is one.
    pub(super) fn files(&self) -> Vec<File> {
        let lock = match self {
            Self::Path(root) => fs::read(Path::new(root).join(LOCK)).ok(),
            Self::Git(_) | Self::Copy => None,
        };
        let mut files = Vec::new();
        for &(path, bytes) in SOURCE {
            let copy = format!("engine/{path}");
            files.extend(match (path, self) {
                (LOCK, _) => Some((LOCK.into(), lock.clone().unwrap_or(bytes.into()))),
                ("Cargo.toml", Self::Copy) => Some((copy, without_games(bytes))),
                (_, Self::Copy) => Some((copy, bytes.into())),
                _ => None,
            });
        }
        files
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(place) | Self::Git(place) => write!(f, "the Midlane at {place}"),
            Self::Copy => f.write_str("a copy of Midlane in its folder `engine`"),
        }
    }
}

/// `path` is the root of a checkout, or any folder in it.
pub(super) fn checkout(path: &str) -> Result<Engine, String> {
    let path = dunce::canonicalize(path).map_err(|error| error.to_string())?;
    let root = path.ancestors().find(|root| root.join(FACADE).join("Cargo.toml").is_file());
    let root =
        root.ok_or(format!("it is no checkout of Midlane: it has no {FACADE}/Cargo.toml"))?;
    let root = root.to_str().ok_or("Cargo.toml cannot hold its path, which is not Unicode")?;
    Ok(Engine::Path(root.into()))
}

pub(super) fn repository(url: &str) -> Result<Engine, &'static str> {
    match url.split_once("://") {
        Some(("https" | "http" | "ssh" | "git" | "file", rest)) if !rest.is_empty() => {
            Ok(Engine::Git(url.into()))
        }
        _ => Err("write it like https://HOST/PATH, ssh://git@HOST/PATH or file:///PATH"),
    }
}

/// The workspace's manifest, with only the members that are copied.
fn without_games(manifest: &[u8]) -> Vec<u8> {
    let mut manifest: Table = toml::from_slice(manifest).expect("Cargo has read it");
    manifest["workspace"]["members"] = vec!["crates/*"].into();
    manifest.to_string().into()
}
