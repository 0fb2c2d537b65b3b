//! One body at a time: the definition that the vector forms must match.

use core::ops::Range;

use crate::grid::index::{Index, Lanes, Probe, flat, flat_mut};

/// Whether `probe` touches each slot of `run`.
#[inline(always)]
fn touches(index: &Index, probe: Probe, run: Range<usize>) -> impl Iterator<Item = bool> {
    let [x, y, radius, groups] =
        [&index.x, &index.y, &index.radius, &index.groups].map(|it| &flat(it)[run.clone()]);
    let square = |value: i32| i64::from(value) * i64::from(value);
    x.iter().zip(y).zip(radius).zip(groups).map(move |(((&x, &y), &radius), groups)| {
        let distance = square(x as i32 - probe.x) + square(y as i32 - probe.y);
        groups & probe.groups != 0 && distance <= square(radius as i32 + probe.radius)
    })
}

pub(super) fn select(index: &Index, probe: Probe, values: &[Lanes], found: &mut [u32]) -> usize {
    let mut count = 0;
    for run in index.runs(probe) {
        for (touched, &value) in touches(index, probe, run.clone()).zip(&flat(values)[run]) {
            if touched {
                found[count] = value;
                count += 1;
            }
        }
    }
    count
}

pub(super) fn mark(index: &Index, probe: Probe, teams: u32, seen_by: &mut [Lanes]) {
    for run in index.runs(probe) {
        for (touched, seen_by) in
            touches(index, probe, run.clone()).zip(&mut flat_mut(seen_by)[run])
        {
            if touched {
                *seen_by |= teams;
            }
        }
    }
}
