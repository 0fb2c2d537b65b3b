//! Text as editors really save it.

use crate::{Error, document::MOST_BYTES};

/// Reads UTF-8, or UTF-16 with a byte order mark, and ends every line with `\n` alone.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MOST_BYTES {
        let size = bytes.len();
        return Err(Error::new(format_args!("it has {size} bytes; the limit is {MOST_BYTES}")));
    }
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => utf8(rest)?,
    };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// No code page is guessed: peers that guessed differently would not agree on a name.
fn utf8(bytes: &[u8]) -> Result<String, Error> {
    str::from_utf8(bytes).map(String::from).map_err(|error| {
        let line = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        Error::new("this is not UTF-8; save the file as UTF-8").at_line(line as u32 + 1)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| Error::new("its UTF-16 is damaged"))
}
