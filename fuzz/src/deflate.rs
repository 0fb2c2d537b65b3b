//! Gets behind compression: a target mutates plain bytes, and wraps them up itself.

/// `plain` as one stored block, which costs next to nothing.
pub fn store(plain: &[u8]) -> Vec<u8> {
    let length = plain.len() as u16;
    [&[1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), &plain[..length.into()]].concat()
}

pub fn inflate(packed: &[u8]) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(packed).expect("a seed inflates")
}
