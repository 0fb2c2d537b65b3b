//! The paths in a signature.
//!
//! rustdoc names another crate's type by the private module that defines it. The record leaves that
//! out, so that it changes neither when a file moves nor with the standard library's release.

pub const STANDARD: [&str; 3] = ["core", "alloc", "std"];

/// A path to a type or a trait.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub krate: &'a str,
    /// The first module on the way.
    module: &'a str,
    pub name: &'a str,
    /// The name, and whatever follows it.
    tail: &'a str,
}

impl<'a> Mention<'a> {
    fn new(path: &'a str) -> Option<Self> {
        let (krate, rest) = path.split_once("::")?;
        let tail = &rest[rest.find(char::is_uppercase)?..];
        let first = |path: &'a str| path.split(':').next().unwrap_or(path);
        let mention = Self { krate, module: first(rest), name: first(tail), tail };
        krate.starts_with(char::is_lowercase).then_some(mention)
    }
}

/// Cuts `text` into paths and what lies between them.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    text.split_inclusive(move |c| !is_path(c)).flat_map(move |piece| {
        let (path, gap) = piece.split_at(piece.trim_end_matches(|c| !is_path(c)).len());
        [path, gap]
    })
}

pub fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    pieces(text).filter_map(Mention::new)
}

/// `text` as the record of the crate `own` gives it: `Option<math::Fx>`, `replay::Viewer`.
pub fn shorten(text: &str, own: &str) -> String {
    let shorten = |piece: &str| {
        if let Some((krate, path)) = piece.split_once("::")
            && krate == own
        {
            return path.to_owned();
        }
        let Some(Mention { krate, module, name, tail }) = Mention::new(piece) else {
            return piece.to_owned();
        };
        match (STANDARD.contains(&krate), module, name) {
            (true, "io" | "fmt", "Error" | "Result") => format!("{module}::{tail}"),
            (true, ..) => tail.to_owned(),
            (false, ..) => format!("{}::{tail}", krate.trim_start_matches("midlane_")),
        }
    };
    pieces(text).map(shorten).collect()
}

/// public-api leaves the colon out of a bound on an associated type, as in `Game<World: Trait>`.
pub fn mend_bounds(text: &str) -> String {
    ["midlane_", "core::"].into_iter().fold(text.to_owned(), |text, start| {
        let join = |before: String, after| {
            let colon = if before.ends_with(char::is_alphanumeric) { ": " } else { "" };
            format!("{before}{colon}{start}{after}")
        };
        text.split(start).map(String::from).reduce(join).unwrap_or_default()
    })
}

/// Whether the compiler adds this impl by itself, and no promise covers it. Each release has its own
/// set of these, so the ones that are promised are named instead.
pub fn is_incidental_impl(text: &str) -> bool {
    let Some((head, _)) = text.split_once(" for ") else { return false };
    mentions(head).last().is_some_and(|it| {
        let is_marker = matches!(it.module, "marker" | "panic") || it.name == "TrivialClone";
        STANDARD.contains(&it.krate) && is_marker && !["Copy", "Send", "Sync"].contains(&it.name)
    })
}
