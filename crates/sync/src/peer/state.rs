//! A whole world, packed to travel.

use midlane_world::{
    Slots, World,
    internal::{Malformed, most_image_bytes, read_image, write_image},
};
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};

/// Packing holds up the sender's frame, and the higher levels gain little on an image.
const EFFORT: u8 = 3;

pub(super) fn pack(world: &impl World) -> Vec<u8> {
    let mut image = Vec::new();
    write_image(world, &mut image);
    compress_to_vec(&image, EFFORT)
}

pub(super) fn unpack<W: World>(slots: Slots, packed: &[u8]) -> Result<W, Malformed> {
    let mut world = W::new(slots);
    let image = decompress_to_vec_with_limit(packed, most_image_bytes(&world));
    read_image(&image.map_err(|_| Malformed)?, &mut world)?;
    Ok(world)
}
