//! The name of a new game's package.

use std::path::Path;

const MOST_CHARS: usize = 48;

/// What a package cannot be called: Rust's keywords and libraries, the game's dependency, the
/// folders beside its binary, and Windows's devices.
const RESERVED: &str = "\
    abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
    self static struct super trait true try type typeof unsafe unsized use virtual where while \
    yield alloc core proc-macro std test wasm-bindgen build deps examples incremental \
    aux con nul prn";

/// The ASCII letters and digits of the folder's name, after `game` where they alone would not do.
pub(super) fn for_folder(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or(folder.into());
    let given = folder.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let given: String = given.chars().take(MOST_CHARS).collect();
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let words = given.split(|letter| !is_part(letter)).map(|word| word.trim_matches('_'));
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if !is_free(&words.join("-").replace('_', "-")) {
        words.insert(0, "game");
    }
    words.join("-")
}

fn is_free(name: &str) -> bool {
    let is_port = matches!(name.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.split('-').next() != Some("midlane")
        && !is_port
        && !RESERVED.split(' ').any(|word| word == name)
}
