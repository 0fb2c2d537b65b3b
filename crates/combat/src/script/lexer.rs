//! Cuts a script into tokens, for the passes that come before Rhai: checking names, folding
//! constants, turning decimals into fixed point, and stripping.

use std::borrow::Cow;

use midlane_content::{Error, Errors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Word,
    Whole,
    Decimal,
    /// With its quotes.
    Text,
    /// One character.
    Symbol,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) sort: Sort,
    pub(super) text: Cow<'a, str>,
    pub(super) line: u32,
    /// Whether a space or a comment came before it, which tells `< =` from `<=`.
    pub(super) is_apart: bool,
}

impl Token<'_> {
    pub(super) fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// How it changes the depth of brackets.
    pub(super) fn nesting(&self) -> i32 {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// Whether the token at `index` is there, and is `text`.
pub(super) fn is_at(tokens: &[Token], index: usize, text: &str) -> bool {
    tokens.get(index).is_some_and(|token| token.is(text))
}

/// Whether the word at `index` follows a dot, and not the two of a range.
pub(super) fn is_member(tokens: &[Token], index: usize) -> bool {
    is_at(tokens, index.wrapping_sub(1), ".") && !is_at(tokens, index.wrapping_sub(2), ".")
}

/// Whether the word at `index` is neither called nor a member: a variable, a constant or a keyword.
pub(super) fn is_bare(tokens: &[Token], index: usize) -> bool {
    tokens[index].sort == Sort::Word && !is_member(tokens, index) && !is_at(tokens, index + 1, "(")
}

pub(super) fn tokens<'a>(mut rest: &'a str, errors: &mut Errors) -> Vec<Token<'a>> {
    let (mut tokens, mut line, mut is_apart) = (Vec::new(), 1, false);
    while !rest.is_empty() {
        let (sort, length) = next(rest).unwrap_or_else(|(cause, length)| {
            errors.push(Error::new(cause).at_line(line));
            (None, length)
        });
        let (text, after) = rest.split_at(length);
        tokens.extend(sort.map(|sort| Token { sort, text: text.into(), line, is_apart }));
        line += text.matches('\n').count() as u32;
        (rest, is_apart) = (after, sort.is_none());
    }
    tokens
}

/// The sort and the length of what `text` starts with, where no sort is a space or a comment; or
/// what is wrong with it, and how much to skip.
fn next(text: &str) -> Result<(Option<Sort>, usize), (String, usize)> {
    let span = |from: usize, keep: fn(char) -> bool| {
        text[from..].find(|c| !keep(c)).map_or(text.len(), |length| from + length)
    };
    let word = |from| span(from, |c| c.is_ascii_alphanumeric() || c == '_');
    let line = || span(0, |c| c != '\n');
    let first = text.chars().next().unwrap_or_default();
    Ok(match first {
        _ if first.is_whitespace() => (None, span(0, char::is_whitespace)),
        '/' if text.starts_with("//") => (None, line()),
        '/' if text.starts_with("/*") => match text[2..].find("*/") {
            Some(length) => (None, length + 4),
            None => return Err(("this comment has no `*/`".into(), text.len())),
        },
        '0'..='9' => match text.as_bytes()[word(0)..] {
            [b'.', b'0'..=b'9', ..] => (Some(Sort::Decimal), word(word(0) + 1)),
            _ => (Some(Sort::Whole), word(0)),
        },
        'a'..='z' | 'A'..='Z' | '_' => (Some(Sort::Word), word(0)),
        '"' => match span(1, |c| !matches!(c, '"' | '\\' | '\n')) {
            end if text[end..].starts_with('"') => (Some(Sort::Text), end + 1),
            _ => {
                return Err((
                    "text ends with `\"` on its own line, and has no `\\`".into(),
                    line(),
                ));
            }
        },
        '\'' | '`' | '“' | '”' => {
            return Err(("write text between two plain `\"`".into(), line()));
        }
        _ if first.is_ascii_punctuation() && !matches!(first, '#' | '$' | '@' | '\\') => {
            (Some(Sort::Symbol), 1)
        }
        _ => return Err((format!("{first:?} has no meaning in a script"), line())),
    })
}
