//! Joining triangles into fewer, larger convex polygons.

use core::cmp::Reverse;
use std::collections::BTreeMap;

use crate::point::Point;

/// A step tests each edge of the polygon that it starts on, so larger ones would be slower.
const MAX_CORNERS: usize = 8;

/// Removes edges between equal triangles, the longest first, wherever the result is convex.
pub(super) fn into_convex<T: Copy + PartialEq>(
    points: &[Point],
    triangles: Vec<([u32; 3], T)>,
) -> Vec<(Vec<u32>, T)> {
    let point = |index: u32| points[index as usize];
    let mut owners = BTreeMap::new();
    let mut polygons = Vec::new();
    for ([a, b, c], paint) in triangles {
        owners.extend([(a, b), (b, c), (c, a)].map(|edge| (edge, polygons.len())));
        polygons.push((vec![a, b, c], paint));
    }
    let mut shared: Vec<(u32, u32)> =
        owners.keys().copied().filter(|&(a, b)| a < b && owners.contains_key(&(b, a))).collect();
    shared.sort_by_key(|&(a, b)| Reverse(point(a).distance_squared(point(b))));

    for (a, b) in shared {
        let (left, right) = (owners[&(a, b)], owners[&(b, a)]);
        // A polygon's corners from `first` on, less the last, which the other polygon supplies.
        let from = |polygon: usize, first: u32| {
            let ring = &polygons[polygon].0;
            ring.iter().copied().cycle().skip_while(move |&it| it != first).take(ring.len() - 1)
        };
        let ring: Vec<u32> = from(left, b).chain(from(right, a)).collect();
        let at = |index: usize| ring[index % ring.len()];
        let edge = |index: usize| point(at(index + 1)) - point(at(index));
        let is_convex = (0..ring.len()).all(|index| {
            let (into, out_of) = (edge(index), edge(index + 1));
            into.cross(out_of) > 0 || (into.cross(out_of) == 0 && into.dot(out_of) > 0)
        });
        if polygons[left].1 == polygons[right].1 && ring.len() <= MAX_CORNERS && is_convex {
            owners.extend((0..ring.len()).map(|i| ((at(i), at(i + 1)), left)));
            polygons[left].0 = ring;
            polygons[right].0.clear();
        }
    }
    polygons.retain(|polygon| !polygon.0.is_empty());
    polygons
}
