//! The checked-in files, one for each crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::listing::Listing;

/// Makes `folder` say what `listings` do.
pub fn write(folder: &Path, listings: &[Listing]) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (path, [_, text]) in compare(folder, listings)? {
        let done = if text.is_empty() { fs::remove_file(&path) } else { fs::write(&path, text) };
        done.with_context(|| path.display().to_string())?;
    }
    Ok(())
}

/// Fails, with the lines that differ, unless `folder` says what `listings` do.
pub fn check(folder: &Path, listings: &[Listing]) -> Result<()> {
    let mut diff = String::new();
    for (path, [old, new]) in compare(folder, listings)? {
        diff += &format!("\n{}\n", path.display());
        for (sign, text, other) in [('-', &old, &new), ('+', &new, &old)] {
            let other: BTreeSet<_> = other.lines().collect();
            let lone = text.lines().filter(|line| !other.contains(line));
            diff.extend(lone.map(|line| format!("{sign} {line}\n")));
        }
    }
    ensure!(
        diff.is_empty(),
        "the public API differs from its record\n{diff}\nA `-` may break games, and a `+` is a \
         promise: see docs/stability.md. To accept this, run `cargo xtask api` and commit api/."
    );
    Ok(())
}

/// The recorded and the present text of each file that differs. A missing one is empty.
fn compare(folder: &Path, listings: &[Listing]) -> Result<BTreeMap<PathBuf, [String; 2]>> {
    let mut files = BTreeMap::<_, [String; 2]>::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "txt") {
            let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
            files.entry(path).or_default()[0] = text;
        }
    }
    for listing in listings {
        let path = folder.join(&listing.package).with_extension("txt");
        files.entry(path).or_default()[1] = listing.text();
    }
    // By lines, since Git may have changed their ends.
    files.retain(|_, [old, new]| !old.lines().eq(new.lines()));
    Ok(files)
}
