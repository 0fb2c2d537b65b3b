//! One body at a time: the definition that the vector forms must match.
//!
//! With `PLAIN` the loops branch on each body, as anyone would first write them. Without it they
//! do not, which is about twice as fast, and is what runs where there are no vector instructions.

use core::ops::Range;

use super::Query;
use crate::grid::index::{Index, Lanes, Probe, flat, flat_mut};

/// Whether `probe` touches each slot of `run`.
#[inline(always)]
fn touches(index: &Index, probe: Probe, run: Range<usize>) -> impl Iterator<Item = bool> {
    let cut = |column| &flat(column)[run.clone()];
    let (x, y, radius, groups) =
        (cut(&index.x), cut(&index.y), cut(&index.radius), cut(&index.groups));
    let square = |value: i32| i64::from(value) * i64::from(value);
    x.iter().zip(y).zip(radius).zip(groups).map(move |(((&x, &y), &radius), groups)| {
        let distance = square(x as i32 - probe.x) + square(y as i32 - probe.y);
        (groups & probe.groups != 0) & (distance <= square(radius as i32 + probe.radius))
    })
}

pub(super) fn select<const PLAIN: bool>(
    query: Query,
    values: &[Lanes],
    found: &mut [u32],
) -> usize {
    let (Query { index, probe, .. }, mut count) = (query, 0);
    for run in index.runs(probe) {
        for (touched, &value) in touches(index, probe, run.clone()).zip(&flat(values)[run]) {
            if touched || !PLAIN {
                found[count] = value;
                count += usize::from(touched);
            }
        }
    }
    count
}

pub(super) fn mark<const PLAIN: bool>(query: Query, teams: u32, seen_by: &mut [Lanes]) {
    let Query { index, probe, .. } = query;
    for run in index.runs(probe) {
        for (touched, seen_by) in
            touches(index, probe, run.clone()).zip(&mut flat_mut(seen_by)[run])
        {
            if touched || !PLAIN {
                *seen_by |= teams * u32::from(touched);
            }
        }
    }
}
