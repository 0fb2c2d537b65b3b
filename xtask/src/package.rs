//! Checking that the library crates can be published, without building each again from its archive.

use std::fs;
use std::path::Path;

use crate::lint::BEVY_PLUGIN;
use crate::shell::{Error, Result, Run, cargo, files_in, root};

const IN_EACH: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "README.md"];
/// What comes before the path of a file that the compiler reads.
const INCLUDES: [&str; 4] = ["include!(\"", "include_bytes!(\"", "include_str!(\"", "#[path = \""];

pub(crate) fn check() -> Result {
    ["Cargo.toml", BEVY_PLUGIN].into_iter().try_for_each(check_workspace)
}

fn check_workspace(manifest: &str) -> Result {
    let members = cargo("tree")
        .args(["--workspace", "--depth=0", "--prefix=none", "--manifest-path", manifest])
        .read()?;
    let crates = members.lines().filter_map(|line| {
        let folder = Path::new(line.rsplit_once(" (")?.1.strip_suffix(')')?);
        Some((line.split(' ').next()?, folder))
            .filter(|_| folder.starts_with(root().join("crates")))
    });
    let crates: Vec<_> = crates.collect();
    if crates.is_empty() {
        return Err(Error::Failed("`cargo tree` named no crate in `crates`".into()));
    }
    // It refuses a dependency that has a path and no version.
    cargo("package")
        .args(["--quiet", "--allow-dirty", "--no-verify", "--exclude-lockfile"])
        .args(["--manifest-path", manifest])
        .args(crates.iter().flat_map(|(name, _)| ["--package", name]))
        .run()?;
    crates.into_iter().try_for_each(|(name, folder)| is_whole(name, folder))
}

/// Fails if the package lacks a licence, the readme, or a file that its source includes.
fn is_whole(name: &str, folder: &Path) -> Result {
    let list = cargo("package")
        .args(["--quiet", "--allow-dirty", "--list", "--exclude-lockfile", "--manifest-path"])
        .arg(folder.join("Cargo.toml"))
        .read()?;
    let lacks = |file: &str| Error::Failed(format!("the package {name} lacks {file}"));
    if let Some(file) = IN_EACH.iter().find(|file| !list.lines().any(|line| line == **file)) {
        return Err(lacks(file));
    }
    let packaged: Vec<_> = list.lines().flat_map(|line| folder.join(line).canonicalize()).collect();
    for source in files_in(&folder.join("src"))? {
        let text = fs::read(&source).map_err(Error::at(&source))?;
        for path in included(&String::from_utf8_lossy(&text)) {
            let file = source.with_file_name(path).canonicalize();
            if !file.is_ok_and(|file| packaged.contains(&file)) {
                return Err(lacks(&format!("{path}, which {} includes", source.display())));
            }
        }
    }
    Ok(())
}

fn included(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let rests = code.flat_map(|line| INCLUDES.iter().flat_map(|it| line.split(it).skip(1)));
    rests.filter_map(|rest| rest.split('"').next())
}
