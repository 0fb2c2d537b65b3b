//! A mesh as its author describes it: polygons, gates and links.

use std::collections::BTreeMap;

use midlane_math::{Fx, Vec3, fx};

use super::{Grid, Ground, Jump, Mesh, NONE, Spot, cells, corners, regions};
use crate::error::{Result, ensure};
use crate::point::{LIMIT, Point};
use crate::{ErrorKind, Gate};

/// Puts a [`Mesh`] together from convex polygons.
///
/// Two polygons are neighbours where they have an edge between the same two corners.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeshBuilder {
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) links: Vec<Link>,
    pub(crate) gates: Vec<String>,
    pub(crate) climb: Fx,
}

/// A convex piece of ground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polygon {
    pub(crate) corners: Vec<Vec3>,
    /// For the edge that starts at each corner. Empty until they are known.
    pub(crate) neighbours: Vec<u32>,
    pub(crate) detail: Vec<[Vec3; 3]>,
    pub(crate) ground: Ground,
    pub(crate) area: u8,
}

/// A way between two points that does not follow the ground: a jump, a ladder or a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub(crate) ends: [Vec3; 2],
    pub(crate) reach: Fx,
    pub(crate) two_way: bool,
    pub(crate) ground: Ground,
    pub(crate) area: u8,
}

const PLAIN: Ground = Ground { flags: 1, gate: 0 };

impl Polygon {
    /// The most corners of a polygon.
    pub const MAX_CORNERS: usize = 255;

    /// A polygon with flags 1 in area 0. The corners may go round either way.
    pub fn new(corners: impl Into<Vec<Vec3>>) -> Self {
        let corners = corners.into();
        Self { corners, neighbours: Vec::new(), detail: Vec::new(), ground: PLAIN, area: 0 }
    }

    /// Sets the flags that a [`Filter`](crate::Filter) includes or excludes. No filter includes zero.
    #[must_use]
    pub fn with_flags(mut self, flags: u16) -> Self {
        self.ground.flags = flags;
        self
    }

    /// Sets the area, which picks one of a [`Filter`](crate::Filter)'s costs.
    #[must_use]
    pub fn with_area(mut self, area: u8) -> Self {
        self.area = area;
        self
    }

    /// Gives the surface's height by triangles, where the corners alone would be too coarse.
    #[must_use]
    pub fn with_detail(mut self, triangles: impl Into<Vec<[Vec3; 3]>>) -> Self {
        self.detail = triangles.into();
        self
    }

    /// The corners. In a mesh, the ground is on the left of each edge in the plane of x and z.
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// See [`Polygon::with_flags`].
    pub fn flags(&self) -> u16 {
        self.ground.flags
    }

    /// See [`Polygon::with_area`].
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The gate that this polygon is part of.
    pub fn gate(&self) -> Option<Gate> {
        (self.ground.gate != 0).then_some(Gate(self.ground.gate))
    }

    pub(crate) fn points(&self) -> Vec<Point> {
        self.corners.iter().map(|corner| corner.xz().into()).collect()
    }
}

impl Link {
    /// A link that leads from one point to the other, and not back. Each end is moved to the
    /// nearest ground, which must be within its [reach](Link::with_reach).
    pub fn one_way(from: Vec3, to: Vec3) -> Self {
        Self { ends: [from, to], reach: Fx::ONE, two_way: false, ground: PLAIN, area: 0 }
    }

    /// A link that leads both ways.
    pub fn two_way(from: Vec3, to: Vec3) -> Self {
        Self { two_way: true, ..Self::one_way(from, to) }
    }

    /// Sets how far from each end, along each axis, the ground may be. The default is 1 m.
    #[must_use]
    pub fn with_reach(self, reach: Fx) -> Self {
        Self { reach, ..self }
    }

    /// Sets the flags, as on a polygon.
    #[must_use]
    pub fn with_flags(mut self, flags: u16) -> Self {
        self.ground.flags = flags;
        self
    }

    /// Sets the area, as on a polygon.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// Makes the link usable only while `gate` is open.
    #[must_use]
    pub fn with_gate(mut self, gate: Gate) -> Self {
        self.ground.gate = gate.0;
        self
    }

    /// Where it starts and where it ends.
    pub fn ends(&self) -> [Vec3; 2] {
        self.ends
    }

    /// Whether it also leads from its end to its start.
    pub fn is_two_way(&self) -> bool {
        self.two_way
    }

    /// Where its ends touch the ground, if both do.
    pub(crate) fn land(&self, mesh: &Mesh) -> Option<[Spot; 2]> {
        let half = Vec3::new(self.reach, self.reach.max(mesh.source.climb), self.reach);
        let [from, to] = self.ends.map(|end| mesh.nearest_in_box(end, half, |_| true));
        Some([from?, to?])
    }
}

impl Default for MeshBuilder {
    fn default() -> Self {
        Self { polygons: Vec::new(), links: Vec::new(), gates: Vec::new(), climb: fx!(0.5) }
    }
}

impl MeshBuilder {
    /// The most off-mesh links in a mesh.
    pub const MAX_LINKS: usize = 1 << 16;

    /// An empty builder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a polygon, and returns its number.
    pub fn polygon(&mut self, polygon: Polygon) -> u32 {
        self.polygons.push(polygon);
        self.polygons.len() as u32 - 1
    }

    /// Adds an off-mesh link, and returns its number.
    pub fn link(&mut self, link: Link) -> u32 {
        self.links.push(link);
        self.links.len() as u32 - 1
    }

    /// Makes polygons part of the gate called `name`, which is created if it is new.
    pub fn gate(&mut self, name: &str, polygons: &[u32]) -> Result<Gate> {
        let count = self.polygons.len();
        for &polygon in polygons {
            ensure!(
                (polygon as usize) < count,
                Range,
                "there is no polygon {polygon}: the mesh has {count}, numbered from 0"
            );
        }
        let index = self.gates.iter().position(|known| known == name).unwrap_or(self.gates.len());
        ensure!(index < Gate::MAX, Limit, "gate {name:?} is past the limit of {}", Gate::MAX);
        if index == self.gates.len() {
            self.gates.push(name.to_owned());
        }
        let gate = index as u8 + 1;
        for &polygon in polygons {
            self.polygons[polygon as usize].ground.gate = gate;
        }
        Ok(Gate(gate))
    }

    /// Sets how far above or below the ground a point still counts as standing on it, for
    /// [`Mesh::nearest`]. The default is 0.5 m.
    pub fn climb(&mut self, climb: Fx) {
        self.climb = climb.max(Fx::ZERO);
    }

    /// Checks the description and works out all that queries need.
    pub fn build(mut self) -> Result<Mesh> {
        self.check()?;
        self.join_neighbours();
        let (mut cells, mut edges, facets) = cells::cut(&self.polygons)?;
        let grid = Grid::new(&cells, &edges);
        regions::mark(&mut cells, &mut edges);
        let corners = corners::find(&cells, &mut edges);
        let is_flat = cells.iter().all(|it| [it.lowest, it.highest] == [cells[0].lowest; 2]);
        let (jumps, regions) = (Vec::new(), Vec::new());
        let mut mesh =
            Mesh { source: self, cells, edges, facets, jumps, regions, corners, grid, is_flat };
        attach_links(&mut mesh)?;
        mesh.regions = regions::connect(&mesh);
        regions::find_pockets(&mut mesh);
        Ok(mesh)
    }

    fn check(&mut self) -> Result<()> {
        let (polygons, links) = (self.polygons.len(), self.links.len());
        ensure!(polygons > 0, Empty, "the mesh has no polygons");
        let most = Mesh::MAX_POLYGONS;
        ensure!(polygons <= most, Limit, "{polygons} polygons are more than the limit of {most}");
        let most = Self::MAX_LINKS;
        ensure!(links <= most, Limit, "{links} links are more than the limit of {most}");
        cells::check_edge_count(self.polygons.iter().map(|it| it.corners.len()).sum())?;
        for (number, polygon) in self.polygons.iter_mut().enumerate() {
            for corner in polygon.corners.iter().chain(polygon.detail.as_flattened()) {
                check_range(*corner, format_args!("polygon {number}"))?;
            }
            cells::orient(polygon, number)?;
        }
        for (number, link) in self.links.iter().enumerate() {
            link.ends
                .iter()
                .try_for_each(|end| check_range(*end, format_args!("link {number}")))?;
        }
        let grounds = self.polygons.iter().map(|polygon| polygon.ground);
        let last = grounds.chain(self.links.iter().map(|link| link.ground)).map(|it| it.gate).max();
        let (last, named) = (usize::from(last.unwrap_or(0)), self.gates.len());
        ensure!(last <= named, Malformed, "gate {last} is used, but the mesh names only {named}");
        Ok(())
    }

    /// Finds the neighbours of the polygons that came without any.
    fn join_neighbours(&mut self) {
        if self.polygons.iter().all(|polygon| !polygon.neighbours.is_empty()) {
            return;
        }
        let key = |corner: Vec3| [corner.x, corner.y, corner.z];
        let mut unmatched = BTreeMap::new();
        for number in 0..self.polygons.len() {
            let count = self.polygons[number].corners.len();
            let is_new = self.polygons[number].neighbours.is_empty();
            self.polygons[number].neighbours.resize(count, NONE);
            for index in 0..count {
                let Polygon { corners, neighbours, .. } = &self.polygons[number];
                let (from, to) = (key(corners[index]), key(corners[(index + 1) % count]));
                if neighbours[index] != NONE {
                    continue;
                }
                match is_new.then(|| unmatched.remove(&(to, from))).flatten() {
                    Some((other, edge)) => {
                        self.polygons[number].neighbours[index] = other as u32;
                        let other: &mut Polygon = &mut self.polygons[other];
                        other.neighbours[edge] = number as u32;
                    }
                    None => drop(unmatched.insert((from, to), (number, index))),
                }
            }
        }
    }
}

fn attach_links(mesh: &mut Mesh) -> Result<()> {
    let mut jumps = Vec::new();
    for (number, link) in (0..).zip(mesh.links()) {
        let [from, to] = link.land(mesh).ok_or_else(|| {
            let reach = link.reach;
            ErrorKind::Range.because(format!("link {number} has an end over {reach} m from ground"))
        })?;
        let jump = Jump { from, to, ground: link.ground, area: link.area, link: number };
        jumps.push(jump);
        jumps.extend(link.two_way.then_some(Jump { from: to, to: from, ..jump }));
    }
    jumps.sort_by_key(|jump| jump.from.cell);
    for (number, cell) in (0..).zip(&mut mesh.cells) {
        let first = |cell| jumps.partition_point(|jump| jump.from.cell < cell) as u32;
        cell.jumps = first(number)..first(number + 1);
    }
    mesh.jumps = jumps;
    Ok(())
}

pub(crate) fn check_range(point: Vec3, owner: core::fmt::Arguments<'_>) -> Result<()> {
    for value in [point.x, point.y, point.z] {
        ensure!(
            (-LIMIT..=LIMIT).contains(&value.raw()),
            Range,
            "{owner} has the coordinate {value}, but a world must stay within ±16,384 m"
        );
    }
    Ok(())
}
