//! A line as the pieces that are drawn whole: single characters, except in scripts whose letters
//! join or stack, where a piece is a word.

/// A longer word is cut, which bounds a piece's width in the atlas.
const MAX_WORD_CHARS: usize = 16;

/// The pieces of `line` from left to right. Only a line with right-to-left text allocates.
pub(super) fn clusters(line: &str) -> impl Iterator<Item = &str> {
    let is_mixed = !line.is_ascii() && line.chars().any(is_right_to_left);
    let (plain, mixed) = if is_mixed { ("", line) } else { (line, "") };
    let mut reordered: Vec<&str> = split(mixed).collect();
    let is_backward = |piece: &&str| piece.starts_with(is_right_to_left);
    let mut rest = &mut reordered[..];
    while let Some(start) = rest.iter().position(is_backward) {
        let run = rest[start..].iter().take_while(|piece| is_backward(piece) || **piece == " ");
        let end = start + run.count();
        let last = rest[..end].iter().rposition(is_backward).unwrap_or(start);
        rest[start..=last].reverse();
        rest = &mut rest[end..];
    }
    split(plain).chain(reordered)
}

fn split(mut line: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let first = line.chars().next()?;
        let joins = |next: char| is_mark(next) || (is_shaped(first) && is_shaped(next));
        let tail = line.chars().skip(1).take(MAX_WORD_CHARS - 1).take_while(|&next| joins(next));
        let piece;
        (piece, line) = line.split_at(first.len_utf8() + tail.map(char::len_utf8).sum::<usize>());
        Some(piece)
    })
}

/// Accents, joiners and variation selectors, which belong to what comes before them.
fn is_mark(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

/// From Hebrew and Arabic through the scripts of India to Myanmar's; and Khmer and Mongolian.
fn is_shaped(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{109f}' | '\u{1780}'..='\u{18af}')
}

fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_scripts_stay_in_words_and_right_to_left_words_swap_places() {
        let pieces = |line| clusters(line).collect::<Vec<_>>().join("|");
        assert_eq!(pieces("悟空 e\u{301}!"), "悟|空| |e\u{301}|!");
        assert_eq!(pieces("a สมชาย"), "a| |สมชาย");
        assert_eq!(pieces("a אב גד b"), "a| |גד| |אב| |b");
    }
}
