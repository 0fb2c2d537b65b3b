//! What people type: names, logins, passwords and codes.

use std::ops::RangeInclusive;

use midlane_net::internal::random_bytes;
use unicode_normalization::UnicodeNormalization;

use crate::http::Refused;
use crate::limits::{LOGIN_CHARS, NAME_CHARS, PASSWORD_CHARS};

/// No two of these look alike, and without vowels they spell nothing.
const CODE_LETTERS: &[u8; 25] = b"BCDFGHJKMNPQRSTVWXZ346789";
const CODE_CHARS: usize = 6;

/// A name is kept as it was written, but for the space around it.
pub(super) fn name(text: &str) -> Result<String, Refused> {
    check("a name", text.trim(), NAME_CHARS).map(Into::into)
}

/// The form in which logins that people would take for the same are the same.
pub(super) fn login(text: &str) -> Result<String, Refused> {
    let login = check("a login", text.trim(), LOGIN_CHARS)?.nfkc();
    // By way of capitals, where ς and σ are one letter, and ß is SS.
    let capitals = login.flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    Ok(capitals.flat_map(char::to_lowercase).collect())
}

/// Keyboards differ in how they compose the same accented letter.
pub(super) fn password(text: &str) -> Result<String, Refused> {
    Ok(check("a password", text, PASSWORD_CHARS)?.nfkc().collect())
}

fn check<'a>(what: &str, text: &'a str, chars: RangeInclusive<usize>) -> Result<&'a str, Refused> {
    let (count, (least, most)) = (text.chars().count(), chars.clone().into_inner());
    if !chars.contains(&count) {
        return Err(Refused::bad(format_args!(
            "{what} has {least} to {most} characters, not {count}"
        )));
    }
    // Beside the controls: those that break a line, or turn the text that follows around.
    let is_layout = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    match text.chars().find(|&c| c.is_control() || is_layout(c)) {
        Some(c) => Err(Refused::bad(format_args!("{what} cannot hold U+{:04X}", u32::from(c)))),
        None => Ok(text),
    }
}

pub(super) fn new_code() -> String {
    let letter = |_| CODE_LETTERS[u32::from_le_bytes(random_bytes()) as usize % CODE_LETTERS.len()];
    (0..CODE_CHARS).map(letter).map(char::from).collect()
}

/// A party's code, however it was typed.
pub(super) fn code(text: &str) -> String {
    text.nfkc().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}
