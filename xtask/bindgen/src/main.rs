//! Turns a wasm module and a page into a folder that a server can serve.
//!
//! It is apart from `xtask` so that only web builds pay for compiling wasm-bindgen.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a build tool")]

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use flate2::{Compression, write::GzEncoder};
use wasm_bindgen_cli_support::Bindgen;

const WORTH_COMPRESSING: [&str; 5] = ["wasm", "js", "html", "css", "svg"];

fn main() -> Result<()> {
    let args: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, page, out] = &args[..] else {
        bail!("usage: xtask-bindgen MODULE.wasm PAGE_DIR OUT_DIR")
    };
    let page_files = files_in(page).with_context(|| format!("cannot read {}", page.display()))?;
    let inputs = [module, page, &std::env::current_exe()?]
        .into_iter()
        .chain(&page_files)
        .map(modified)
        .max();
    if modified(out) > inputs.flatten() {
        return Ok(());
    }

    // Made beside its place and moved in, so that a server never finds half of a site.
    let staged = out.with_extension("partial");
    remove(&staged)?;
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&staged)?;
    for file in &page_files {
        let copy = staged.join(file.strip_prefix(page)?);
        fs::create_dir_all(copy.parent().unwrap_or(&staged))?;
        fs::copy(file, copy).with_context(|| format!("cannot copy {}", file.display()))?;
    }
    for file in files_in(&staged)? {
        if WORTH_COMPRESSING.iter().any(|kind| file.extension() == Some(kind.as_ref())) {
            let mut gzip = GzEncoder::new(
                File::create(file.with_added_extension("gz"))?,
                Compression::default(),
            );
            io::copy(&mut File::open(&file)?, &mut gzip)?;
            gzip.finish()?;
        }
    }
    remove(out)?;
    fs::rename(&staged, out)?;
    eprintln!("{:>12} {}", "Wrote", out.display());
    Ok(())
}

fn files_in(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_in(&entry.path())?);
        } else {
            files.push(entry.path());
        }
    }
    Ok(files)
}

fn modified(path: impl AsRef<Path>) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn remove(dir: &Path) -> io::Result<()> {
    if dir.exists() { fs::remove_dir_all(dir) } else { Ok(()) }
}
