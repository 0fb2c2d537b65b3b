//! What can be walked to, answered from regions instead of cells.

use crate::mesh::{Cell, Jump, Spot};
use crate::{Filter, Mesh, Place, Search};

/// The regions that a unit can get to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reach {
    reached: Vec<bool>,
    found: Vec<u32>,
}

impl Reach {
    pub(crate) fn fit(&mut self, mesh: &Mesh) {
        for region in self.found.drain(..) {
            self.reached[region as usize] = false;
        }
        self.reached.resize(mesh.regions.len(), false);
        self.found.reserve(mesh.regions.len());
    }

    pub(crate) fn flood(&mut self, mesh: &Mesh, from: Spot, filter: &Filter<'_>) {
        self.fit(mesh);
        self.add(mesh.cell(from.cell).region);
        let mut done = 0;
        while let Some(&region) = self.found.get(done) {
            done += 1;
            let region = &mesh.regions[region as usize];
            for &(next, side) in &region.exits {
                if filter.lets(region.ground, mesh.regions[next as usize].ground, side, from.side) {
                    self.add(next);
                }
            }
            for jump in region.jumps.iter().map(|&jump| &mesh.jumps[jump as usize]) {
                if mesh.may_jump(jump, filter) {
                    self.add(mesh.cell(jump.to.cell).region);
                }
            }
        }
    }

    pub(crate) fn includes(&self, cell: &Cell) -> bool {
        self.reached[cell.region as usize]
    }

    fn add(&mut self, region: u32) {
        if !core::mem::replace(&mut self.reached[region as usize], true) {
            self.found.push(region);
        }
    }
}

impl Mesh {
    /// Whether ground and links that `filter` admits lead from one place to the other. This takes
    /// no search, and does not look at obstacles: only a [path](Mesh::path) can tell about those.
    pub fn reaches(
        &self,
        from: Place,
        to: Place,
        filter: &Filter<'_>,
        search: &mut Search,
    ) -> bool {
        search.reach.flood(self, self.spot(from, filter), filter);
        search.reach.includes(self.cell(self.spot(to, &Filter::new()).cell))
    }

    pub(crate) fn may_jump(&self, jump: &Jump, filter: &Filter<'_>) -> bool {
        let ends = [jump.from, jump.to].map(|end| self.cell(end.cell).ground);
        filter.admits(jump.ground) && ends.iter().all(|&ground| filter.admits(ground))
    }
}
