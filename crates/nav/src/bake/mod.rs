//! Baking a mesh from a 3D level, with Recast. This is for tools: ship the mesh that it makes.

#![allow(
    clippy::disallowed_types,
    clippy::float_arithmetic,
    reason = "a level is baked once, offline, and every peer loads the same result"
)]

mod gltf;
mod obj;
mod recast;

use std::collections::BTreeMap;
use std::io;

use glam::Vec3;

use crate::error::{Result, ensure};
use crate::import::{fixed, text};
use crate::{Gate, Mesh};

/// The triangles of a 3D level, in metres with y up.
///
/// An object whose name starts with `gate_` is not solid. It marks a [`Gate`], named by the rest:
/// the ground inside its convex hull, as seen from above, and between its lowest and highest point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    triangles: Vec<[Vec3; 3]>,
    /// Each gate's volumes. A volume is the vertices of one object.
    gates: BTreeMap<String, BTreeMap<usize, Vec<Vec3>>>,
    /// Triangles of both kinds.
    count: usize,
}

/// The size of the units that a mesh is baked for, and how finely the level is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeSettings {
    /// How far units' centres stay from walls, ledges and closed gates.
    pub radius_m: f32,
    /// The headroom that units need.
    pub height_m: f32,
    /// The highest step that units walk up.
    pub climb_m: f32,
    /// The steepest slope that units walk up.
    pub slope_degrees: f32,
    /// The width of a voxel. Half the radius or less is usual.
    pub cell_m: f32,
    /// The height of a voxel.
    pub cell_height_m: f32,
}

impl Default for BakeSettings {
    /// Those of RecastDemo.
    fn default() -> Self {
        Self {
            radius_m: 0.6,
            height_m: 2.0,
            climb_m: 0.9,
            slope_degrees: 45.0,
            cell_m: 0.3,
            cell_height_m: 0.2,
        }
    }
}

impl Level {
    /// The most triangles in a level.
    pub const MAX_TRIANGLES: usize = 1 << 24;

    /// Reads an OBJ, glTF or GLB file, which it tells apart by the content. `open` is asked for the
    /// files that a glTF names beside itself, by their relative paths.
    pub fn read(bytes: &[u8], open: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Self> {
        let level = if bytes.starts_with(b"glTF") {
            gltf::read(bytes, open)?
        } else {
            let text = text(bytes);
            let is_json = text.trim_start().starts_with('{');
            if is_json { gltf::read(text.as_bytes(), open)? } else { obj::read(&text)? }
        };
        ensure!(
            !level.triangles.is_empty(),
            Empty,
            "there are no faces; a level is an OBJ, glTF or GLB file"
        );
        Ok(level)
    }

    /// Its solid triangles.
    pub fn triangles(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|corners| corners.map(Into::into))
    }

    /// Finds the ground that units can walk on. A face is ground only from its front: the side from
    /// which its corners go round anticlockwise.
    pub fn bake(&self, settings: &BakeSettings) -> Result<Mesh> {
        let BakeSettings { radius_m, height_m, climb_m, slope_degrees, cell_m, cell_height_m } =
            *settings;
        let ranges = [
            ("cell size", cell_m, 0.01, 100.0),
            ("cell height", cell_height_m, 0.01, 100.0),
            ("radius", radius_m, 0.0, 100.0 * cell_m),
            ("height", height_m, 3.0 * cell_height_m, 250.0 * cell_height_m),
            ("climb", climb_m, 0.0, 250.0 * cell_height_m),
            ("slope", slope_degrees, 1.0, 89.0),
        ];
        for (name, value, least, most) in ranges {
            ensure!(
                (least..=most).contains(&value),
                Range,
                "the {name} is {value}, and must be from {least:.2} to {most:.2}"
            );
        }
        ensure!(
            self.gates.len() < Gate::MAX,
            Limit,
            "a level can have {} gates at most",
            Gate::MAX - 1
        );
        recast::bake(self, settings)
    }

    /// Adds a triangle of the object that has this number and name.
    fn add(&mut self, (object, name): (usize, &str), triangle: [Vec3; 3]) -> Result<()> {
        let most = Self::MAX_TRIANGLES;
        ensure!(self.count < most, Limit, "the level has more than {most} triangles");
        self.count += 1;
        match gate_name(name) {
            Some(gate) => self
                .gates
                .entry(gate.to_owned())
                .or_default()
                .entry(object)
                .or_default()
                .extend(triangle),
            None => self.triangles.push(triangle),
        }
        Ok(())
    }
}

fn gate_name(object: &str) -> Option<&str> {
    let (prefix, name) = object.split_at_checked(5)?;
    prefix.eq_ignore_ascii_case("gate_").then_some(name)
}

fn checked(vertex: Vec3, owner: impl core::fmt::Display) -> Result<Vec3> {
    fixed(vertex.to_array().map(f64::from), owner).map(|_| vertex)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_past_the_limit_is_refused_be_it_of_the_ground_or_a_gate() {
        for name in ["floor", "gate_door"] {
            let mut level = Level { count: Level::MAX_TRIANGLES - 1, ..Level::default() };
            level.add((0, name), [Vec3::ZERO; 3]).unwrap();
            let error = level.add((0, name), [Vec3::ZERO; 3]).unwrap_err();
            assert_eq!(error.to_string(), "the level has more than 16777216 triangles");
        }
    }
}
