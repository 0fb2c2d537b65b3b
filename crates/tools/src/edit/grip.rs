//! Picking pieces and their corners with the pointer, and moving them.

use midlane_math::{Fx, Vec2};

use super::editor::Editor;
use super::piece::Piece;

/// What the pointer holds of the selected piece.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    Corner(usize),
    Whole { from: Vec2 },
}

impl Editor {
    /// Takes hold of a corner of the selection within `reach_m` of `at`, or else selects and takes
    /// hold of what is there.
    pub fn press(&mut self, at: Vec2, reach_m: Fx) {
        self.release();
        if self.corner_near(at, reach_m).is_none() {
            self.selected = self.under(at, reach_m).first().copied();
        }
        let corner = self.corner_near(at, reach_m);
        self.grip = self.selected.map(|_| corner.map_or(Grip::Whole { from: at }, Grip::Corner));
    }

    /// Selects what is at `at`. Of things that stand on one spot, each call selects the next.
    pub fn select_next(&mut self, at: Vec2, reach_m: Fx) {
        self.release();
        let under = self.under(at, reach_m);
        let is_thing = |index: &&usize| self.settled().pieces()[**index].thing().is_some();
        let later =
            under.iter().filter(is_thing).skip_while(|&&it| Some(it) != self.selected).nth(1);
        self.selected = later.or(under.first()).copied();
    }

    /// Moves what is held.
    pub fn drag(&mut self, to: Vec2) {
        match self.grip {
            Some(Grip::Corner(corner)) => {
                let to = self.snap(to);
                self.change(|piece| piece.points_mut()[corner] = to);
            }
            Some(Grip::Whole { from }) => {
                let by = self.snap(to - from);
                self.change(|piece| piece.points_mut().iter_mut().for_each(|point| *point += by));
            }
            None => {}
        }
    }

    /// Removes the selection's corner near `at` if there is one, or else adds one to its nearest edge.
    pub fn toggle_corner(&mut self, at: Vec2, reach_m: Fx) {
        self.release();
        let (corner, point) = (self.corner_near(at, reach_m), self.snap(at));
        self.change(|piece| match (piece, corner) {
            (Piece::Shape(shape), Some(corner)) => _ = shape.points.remove(corner),
            (Piece::Shape(shape), None) => shape.points.insert(shape.nearest_edge(at).1 + 1, point),
            _ => {}
        });
        self.release();
    }

    /// The pieces that a press at `at` may mean, the likeliest first.
    fn under(&self, at: Vec2, reach_m: Fx) -> Vec<usize> {
        let claims = self.settled().pieces().iter().map(|piece| piece.claim(at, reach_m));
        let mut found: Vec<_> =
            claims.zip(0..).filter_map(|(it, index)| Some((it?, index))).collect();
        found.sort();
        found.into_iter().map(|(_, index)| index).collect()
    }

    fn corner_near(&self, at: Vec2, reach_m: Fx) -> Option<usize> {
        let distances = self.selection()?.points().iter().map(|corner| corner.distance(at));
        distances.zip(0..).min().filter(|&(distance_m, _)| distance_m <= reach_m).map(|(_, it)| it)
    }
}
