//! A new game's files. The game itself is `examples/minimal`, under another name.

use super::{Engine, File};

macro_rules! from_root {
    ($path:literal) => {
        include_str!(concat!("../../../../../", $path))
    };
}

pub(super) fn files(name: &str, engine: &Engine) -> Vec<File> {
    let renamed = |text: &str| text.replace("minimal", &name.replace('-', "_"));
    let manifest = include_str!("manifest.toml").replace("NAME", name);
    let files = [
        ("Cargo.toml", manifest.replace("{ ENGINE = true }", &engine.dependency())),
        ("src/lib.rs", renamed(from_root!("examples/minimal/src/lib.rs"))),
        ("src/main.rs", renamed(from_root!("examples/minimal/src/main.rs"))),
        ("web/index.html", renamed(from_root!("examples/minimal/web/index.html"))),
        ("README.md", include_str!("readme.md").replace("NAME", name)),
        ("rustfmt.toml", from_root!("rustfmt.toml").into()),
        ("clippy.toml", from_root!("clippy.toml").into()),
        (".cargo/config.toml", include_str!("config.toml").into()),
        (".gitignore", "/target\n/midlane-data\n".into()),
    ];
    files.map(|(path, text)| (path.into(), text.into())).into()
}
