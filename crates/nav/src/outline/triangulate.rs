//! Constrained Delaunay triangulation, with exact tests.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::point::{Line, Point};

type Pair = (u32, u32);

pub(super) struct Triangles<'a> {
    points: &'a [Point],
    /// For each directed edge, the third corner of the triangle on its left.
    apexes: BTreeMap<Pair, u32>,
    /// The edges that must stay, lower point first.
    fixed: BTreeSet<Pair>,
}

impl<'a> Triangles<'a> {
    /// Fills the hull of `points`, which are sorted and all different, keeping every edge of
    /// `borders`. Those may touch each other, and the points, only at their ends.
    pub(super) fn new(points: &'a [Point], borders: impl Iterator<Item = Pair>) -> Self {
        let mut triangles = Self { points, apexes: BTreeMap::new(), fixed: BTreeSet::new() };
        triangles.sweep();
        for border in borders {
            triangles.force(border);
        }
        triangles.relax(triangles.apexes.keys().copied().filter(|(a, b)| a < b).collect());
        triangles
    }

    pub(super) fn apex(&self, a: u32, b: u32) -> Option<u32> {
        self.apexes.get(&(a, b)).copied()
    }

    /// An edge with a triangle on its left and nothing on its right.
    pub(super) fn hull_edge(&self) -> Option<Pair> {
        self.apexes.keys().copied().find(|&(a, b)| self.apex(b, a).is_none())
    }

    fn line(&self, a: u32, b: u32) -> Line {
        Line::new(self.points[a as usize], self.points[b as usize])
    }

    fn side(&self, a: u32, b: u32, point: u32) -> i64 {
        self.line(a, b).side(self.points[point as usize])
    }

    fn add(&mut self, a: u32, b: u32, c: u32) {
        self.apexes.extend([((a, b), c), ((b, c), a), ((c, a), b)]);
    }

    /// Takes the points from left to right, and joins each to all of the hull that it can see.
    fn sweep(&mut self) {
        let mut hulls = [Vec::new(), Vec::new()];
        for point in 0..self.points.len() as u32 {
            let mut covered = Vec::new();
            for (hull, is_upper) in hulls.iter_mut().zip([false, true]) {
                while let [.., before, last] = hull[..] {
                    let (a, b) = if is_upper { (before, last) } else { (last, before) };
                    if self.side(a, b, point) <= 0 {
                        break;
                    }
                    self.add(a, b, point);
                    covered.push((a, b));
                    hull.pop();
                }
                hull.push(point);
            }
            self.relax(covered);
        }
    }

    /// The other diagonal of the two triangles at an edge: the right one's apex, then the left's.
    fn diagonal(&self, (a, b): Pair) -> Option<Pair> {
        Some((self.apex(b, a)?, self.apex(a, b)?))
    }

    fn flip(&mut self, (a, b): Pair, (right, left): Pair) {
        self.apexes.remove(&(a, b));
        self.apexes.remove(&(b, a));
        self.add(a, right, left);
        self.add(b, left, right);
    }

    /// Flips edges, starting with these, until no triangle has a neighbour's apex in its circle.
    fn relax(&mut self, mut edges: Vec<Pair>) {
        while let Some((a, b)) = edges.pop() {
            if let Some((right, left)) = self.diagonal((a, b))
                && self.is_in_circle([a, b, left], right)
                && !self.fixed.contains(&(a.min(b), a.max(b)))
            {
                self.flip((a, b), (right, left));
                edges.extend([(a, right), (right, b), (b, left), (left, a)]);
            }
        }
    }

    fn is_in_circle(&self, triangle: [u32; 3], point: u32) -> bool {
        let [a, b, c] = triangle.map(|corner| self.line(point, corner).along());
        let term = |a: Point, b: Point, c: Point| i128::from(a.dot(a)) * i128::from(b.cross(c));
        term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
    }

    /// Flips the edges that cross a border until none does (Sloan, 1993). One of them can always be
    /// flipped, so this ends.
    fn force(&mut self, (from, to): Pair) {
        self.fixed.insert((from, to));
        let mut crossing = self.edges_across(from, to);
        while let Some(edge) = crossing.pop_front() {
            let Some(other) = self.diagonal(edge) else { continue };
            let line = self.line(other.0, other.1);
            if !line.crosses(self.line(edge.0, edge.1)) {
                crossing.push_back(edge);
                continue;
            }
            self.flip(edge, other);
            if line.crosses(self.line(from, to)) {
                crossing.push_back(other);
            }
        }
    }

    fn edges_across(&self, from: u32, to: u32) -> VecDeque<Pair> {
        let around = self.apexes.range((from, 0)..(from + 1, 0));
        let first = around
            .map(|(&(_, right), &left)| (right, left))
            .find(|&(right, left)| self.side(from, to, right) < 0 && self.side(from, to, left) > 0);
        core::iter::successors(first, |&(right, left)| {
            let next = self.apex(left, right).filter(|&next| next != to)?;
            Some(if self.side(from, to, next) < 0 { (next, left) } else { (right, next) })
        })
        .collect()
    }
}
