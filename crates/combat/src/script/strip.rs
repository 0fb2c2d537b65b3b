//! A script as clients get it: one line, with no comment and no name that its author chose.

use std::collections::BTreeMap;

use midlane_world::hash_bytes;

use super::{
    check::KEYWORDS,
    lexer::{Sort, Token, is_at, is_bare},
};

/// What a function is called once stripped. A hash, so that a handler is still found by its name.
pub(super) fn alias(name: &str) -> String {
    let digits = name.strip_prefix('f').filter(|it| it.bytes().all(|b| b.is_ascii_hexdigit()));
    match digits.map(str::len) {
        // Clients' files may be passed on, and so be stripped again.
        Some(12) => name.into(),
        _ => format!("f{:012x}", hash_bytes(name.as_bytes()) >> 16),
    }
}

/// `tokens` have been checked, and have their constants folded in. They are kept one for one, so
/// Rhai builds the same tree from them, and counts the same operations in running it.
pub(super) fn strip(tokens: &[Token]) -> String {
    let declared = tokens.windows(2).filter(|pair| pair[0].is("fn"));
    let functions: BTreeMap<_, _> = declared.map(|it| (&it[1].text, alias(&it[1].text))).collect();
    let (mut variables, mut out) = (BTreeMap::new(), String::new());
    for (index, token) in tokens.iter().enumerate() {
        let is_symbol = |token: &Token| token.sort == Sort::Symbol;
        if index > 0 && token.is_apart && is_symbol(token) == is_symbol(&tokens[index - 1]) {
            out.push(' ');
        }
        if is_bare(tokens, index) && !KEYWORDS.contains(&&*token.text) {
            let next = format!("v{}", variables.len());
            out.push_str(variables.entry(&token.text).or_insert(next));
        } else {
            let function = functions.get(&token.text).filter(|_| is_at(tokens, index + 1, "("));
            out.push_str(function.map_or(&token.text, String::as_str));
        }
    }
    out
}
