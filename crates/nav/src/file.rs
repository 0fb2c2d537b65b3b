//! Midlane's own mesh file. It holds what the author described; the rest is worked out on loading.
//!
//! Numbers are little-endian, lengths are raw fixed point, and each list follows its `u32` count.
//!
//! ```text
//! file     "MLNV", version: u32, climb, gates, polygons, links, FNV-1a of all before it: u32
//! gate     its name, as a list of UTF-8 bytes
//! polygon  flags: u16, gate: u8, area: u8, a list of (corner, neighbour: u32), a list of triangles
//! link     flags: u16, gate: u8, area: u8, two ends, reach, two-way: u8
//! ```

use midlane_math::{Fx, Vec3};

use crate::error::{Result, ensure};
use crate::mesh::Ground;
use crate::reader::Reader;
use crate::{ErrorKind, Gate, Link, Mesh, MeshBuilder, Polygon};

pub(crate) const MAGIC: &[u8; 4] = b"MLNV";
const VERSION: u32 = 1;

impl Mesh {
    /// The mesh as a file. Equal meshes give equal bytes, so their hash can name one.
    pub fn to_bytes(&self) -> Vec<u8> {
        let MeshBuilder { polygons, links, gates, climb } = &self.source;
        let mut file = Writer(MAGIC.to_vec());
        file.u32(VERSION);
        file.fx(*climb);
        file.list(gates, |file, name| file.list(name.as_bytes(), |file, &byte| file.0.push(byte)));
        file.list(polygons, |file, polygon| {
            file.ground(polygon.ground, polygon.area);
            file.u32(polygon.corners.len() as u32);
            for (&corner, &neighbour) in polygon.corners.iter().zip(&polygon.neighbours) {
                file.points(&[corner]);
                file.u32(neighbour);
            }
            file.list(&polygon.detail, |file, triangle| file.points(triangle));
        });
        file.list(links, |file, link| {
            file.ground(link.ground, link.area);
            file.points(&link.ends);
            file.fx(link.reach);
            file.0.push(link.two_way.into());
        });
        file.u32(checksum(&file.0));
        file.0
    }

    /// Reads what [`Mesh::to_bytes`] wrote, in this or any earlier release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let is_ours = bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic);
        ensure!(is_ours, Foreign, "this is not a Midlane mesh: it does not start with \"MLNV\"");
        let mut file = Reader::new(bytes);
        file.take(MAGIC.len())?;
        let version = file.u32()?;
        ensure!(
            version == VERSION,
            Foreign,
            "the mesh has format version {version}, and this build reads {VERSION}; update Midlane"
        );
        let climb = fx(&mut file)?.max(Fx::ZERO);
        let gates = list(&mut file, "gates", |file| {
            String::from_utf8(list(file, "gates", Reader::u8)?)
                .map_err(|_| ErrorKind::Malformed.because("a gate's name is not UTF-8"))
        })?;
        let polygons = list(&mut file, "polygons", |file| {
            let (ground, area) = ground(file)?;
            let ring = list(file, "polygons", |file| Ok((point(file)?, file.u32()?)))?;
            let (corners, neighbours) = ring.into_iter().unzip();
            let triangle = |file: &mut _| Ok([point(file)?, point(file)?, point(file)?]);
            let detail = list(file, "polygons", triangle)?;
            Ok(Polygon { corners, neighbours, detail, ground, area })
        })?;
        let links = list(&mut file, "links", |file| {
            let ((ground, area), ends) = (ground(file)?, [point(file)?, point(file)?]);
            Ok(Link { ends, reach: fx(file)?, two_way: file.u8()? != 0, ground, area })
        })?;
        file.part = "checksum";
        let expected = checksum(&bytes[..bytes.len() - file.rest().len()]);
        let is_intact = file.u32()? == expected && file.rest().is_empty();
        ensure!(is_intact, Malformed, "the file is damaged: its checksum does not match");
        ensure!(gates.len() <= Gate::MAX, Limit, "the mesh has more than {} gates", Gate::MAX);
        MeshBuilder { polygons, links, gates, climb }.build()
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn list<'a, T>(
    file: &mut Reader<'a>,
    part: &'static str,
    item: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    file.part = part;
    let count = file.u32()?;
    file.list(count, item)
}

fn fx(file: &mut Reader<'_>) -> Result<Fx> {
    file.array().map(i32::from_le_bytes).map(Fx::from_raw)
}

fn point(file: &mut Reader<'_>) -> Result<Vec3> {
    Ok(Vec3::new(fx(file)?, fx(file)?, fx(file)?))
}

fn ground(file: &mut Reader<'_>) -> Result<(Ground, u8)> {
    Ok((Ground { flags: file.u16()?, gate: file.u8()? }, file.u8()?))
}

struct Writer(Vec<u8>);

impl Writer {
    fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    fn fx(&mut self, value: Fx) {
        self.0.extend(value.raw().to_le_bytes());
    }

    fn points(&mut self, points: &[Vec3]) {
        points.iter().flat_map(|point| [point.x, point.y, point.z]).for_each(|it| self.fx(it));
    }

    fn ground(&mut self, ground: Ground, area: u8) {
        self.0.extend(ground.flags.to_le_bytes());
        self.0.extend([ground.gate, area]);
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.u32(items.len() as u32);
        items.iter().for_each(|item| write(self, item));
    }
}
