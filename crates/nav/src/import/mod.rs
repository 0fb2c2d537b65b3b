//! Reading meshes that other tools made.

#![allow(
    clippy::disallowed_types,
    clippy::float_arithmetic,
    reason = "the files hold floats, which are rounded to fixed point the same way everywhere"
)]

mod detour;
mod polyanya;
mod tiles;

use core::fmt::Display;

use midlane_math::{Fx, Vec3};

use crate::error::{Result, ensure};
use crate::{ErrorKind, Mesh};

impl Mesh {
    /// Reads a mesh in any format that Midlane knows, which it tells by the content:
    ///
    /// - its own, as [`Mesh::from_bytes`](Self::from_bytes) does;
    /// - a Detour tile set as RecastDemo saves it, with 32-bit or 64-bit references, or one bare
    ///   tile. Polygons are numbered through the tiles in the file's order. Off-mesh connections
    ///   become links, and take no number;
    /// - a Polyanya `.mesh` of version 2, whose x and y become x and z.
    pub fn import(bytes: &[u8]) -> Result<Self> {
        ensure!(!bytes.is_empty(), Truncated, "the file is empty");
        match bytes.first_chunk() {
            Some(crate::file::MAGIC) => Self::from_bytes(bytes),
            Some(detour::SET_MAGIC | detour::TILE_MAGIC) => tiles::join(detour::read(bytes)?),
            Some(b"MSET" | b"DNAV") => Err(ErrorKind::Foreign
                .because("this Detour mesh is big-endian; export it for a little-endian machine")),
            Some(b"TEST") => Err(ErrorKind::Foreign
                .because("this is a Detour tile cache, not a mesh; save the built tiles instead")),
            _ => polyanya::read(&text(bytes))?.build(),
        }
    }
}

/// A text file's characters, without a byte-order mark.
pub(crate) fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Rounds a point to fixed point. `owner` says in an error whose point it is.
pub(crate) fn fixed(point: [f64; 3], owner: impl Display) -> Result<Vec3> {
    for value in point {
        ensure!(
            value.is_finite(),
            Range,
            "{owner} has the coordinate {value}, not a finite number"
        );
        ensure!(
            value.abs() < 16_383.999,
            Range,
            "{owner} has the coordinate {value}, but a world must stay within ±16,384 m"
        );
    }
    let [x, y, z] = point.map(Fx::from_f64);
    Ok(Vec3::new(x, y, z))
}
