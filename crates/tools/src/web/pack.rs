//! Turns a wasm module and a page into a folder that a server can serve.
//!
//! `xtask/bindgen` compiles this file too, so it uses nothing else of its crate.

use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use flate2::{Compression, write::GzEncoder};
use wasm_bindgen_cli_support::Bindgen;

const WORTH_COMPRESSING: [&str; 5] = ["wasm", "js", "html", "css", "svg"];

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Makes `out` of `module` and of the files in `page`, unless it is newer than all of them.
pub(crate) fn pack(module: &Path, page: &Path, out: &Path) -> Result {
    // Servers that start together take turns, and all but the first find the work done.
    let lock = module.with_added_extension("lock");
    let turn = File::create(&lock).map_err(at(&lock))?;
    turn.lock().map_err(at(&lock))?;

    let sources = walk(page).map_err(at(page))?;
    if is_packed(out) {
        let inputs = sources.iter().map(PathBuf::as_path).chain([module]);
        if modified(out) > inputs.map(modified).max().flatten() {
            return Ok(());
        }
    } else if out.exists() && fs::read_dir(out).map_err(at(out))?.next().is_some() {
        return Err(at(out)("it holds other files than a built web client, so it is left alone"));
    }

    // Made beside its place and moved in, so that a server never finds half of a site.
    let staged = out.components().as_path().with_added_extension("partial");
    remove(&staged)?;
    bind(module, &staged).map_err(at(module))?;
    for source in &sources {
        let copy = staged.join(source.strip_prefix(page)?);
        match source.is_dir() {
            true => fs::create_dir_all(&copy).map_err(at(&copy))?,
            false => drop(fs::copy(source, copy).map_err(at(source))?),
        }
    }
    for file in walk(&staged)?.iter().filter(|path| path.is_file()) {
        if WORTH_COMPRESSING.iter().any(|kind| file.extension() == Some(kind.as_ref())) {
            compress(file).map_err(at(file))?;
        }
    }
    remove(out)?;
    fs::rename(&staged, out).map_err(at(out))
}

/// Whether [`pack`] made `folder`, and so may replace it.
pub(crate) fn is_packed(folder: &Path) -> bool {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.any(|file| file.file_name().to_string_lossy().ends_with("_bg.wasm.gz"))
}

fn bind(module: &Path, out: &Path) -> Result {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.omit_default_module_path(false);
    bindgen.remove_name_section(true).remove_producers_section(true);
    bindgen.generate(out).map_err(|error| format!("{error:#}").into())
}

fn compress(file: &Path) -> io::Result<()> {
    let twin = File::create(file.with_added_extension("gz"))?;
    let mut gzip = GzEncoder::new(twin, Compression::default());
    io::copy(&mut File::open(file)?, &mut gzip)?;
    gzip.finish().map(drop)
}

/// `path` and all that is under it, each folder before its contents.
fn walk(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = vec![path.to_owned()];
    if fs::metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            paths.extend(walk(&entry?.path())?);
        }
    }
    Ok(paths)
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn remove(folder: &Path) -> Result {
    if folder.exists() { fs::remove_dir_all(folder).map_err(at(folder)) } else { Ok(()) }
}

/// For `map_err`: names the file that an operation failed on.
fn at<E: std::fmt::Display>(path: &Path) -> impl FnOnce(E) -> Box<dyn Error> {
    move |error| format!("{}: {error}", path.display()).into()
}
