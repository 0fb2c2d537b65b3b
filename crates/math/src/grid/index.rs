//! Bodies sorted by cell, one column for each field.
//!
//! Cells are stored row by row, so a query reads one run of slots for each row that it covers. Each
//! row is padded to whole blocks with bodies in no group. A kernel can thus round a run out to
//! blocks: all that it gains is padding, and bodies of the same row that are too far to pass.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Body;
use crate::{Circle, Fx, Vec2};

/// Slots in a block.
pub(super) const WIDTH: usize = 8;
/// So that a kernel may read some numbers past the last that it wants.
const SPARE_BLOCKS: usize = super::LIST_STEP / WIDTH;
const MAX_CELLS_PER_SIDE: i64 = 512;
/// Within this, differences and sums fit in 32 bits, and sums of their squares in 64.
const LIMIT: i32 = (1 << 30) - 1;

/// One field of a block of bodies. Coordinates are the bits of an `i32`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Lanes([u32; WIDTH]);

pub(super) fn flat(blocks: &[Lanes]) -> &[u32] {
    bytemuck::cast_slice(blocks)
}

pub(super) fn flat_mut(blocks: &mut [Lanes]) -> &mut [u32] {
    bytemuck::cast_slice_mut(blocks)
}

/// A circle and its groups, in raw units and within [`LIMIT`].
#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) radius: i32,
    pub(super) groups: u32,
}

impl Probe {
    #[inline]
    pub(super) fn new(circle: Circle, groups: u32) -> Self {
        let limited = |value: Fx| value.raw().clamp(-LIMIT, LIMIT);
        let Vec2 { x, y } = circle.centre();
        Self { x: limited(x), y: limited(y), radius: limited(circle.radius()), groups }
    }

    pub(super) fn distance_squared(self, index: &Index, slot: usize) -> i64 {
        let square = |column, own: i32| i64::from(flat(column)[slot] as i32 - own).pow(2);
        square(&index.x, self.x) + square(&index.y, self.y)
    }
}

/// Cuts one axis into cells. Whatever is beyond the ends falls in the end cells.
#[derive(Clone, Copy)]
struct Axis {
    low: i64,
    last_cell: i64,
    shift: u32,
}

impl Axis {
    fn new(low: Fx, high: Fx, cell: Fx) -> Self {
        let (low, high) = (i64::from(low.raw()), i64::from(high.raw()));
        let cell = i64::from(cell.raw()).max((high - low) / MAX_CELLS_PER_SIDE + 1);
        let shift = cell.unsigned_abs().next_power_of_two().ilog2();
        Self { low, last_cell: (high - low) >> shift, shift }
    }

    #[inline(always)]
    fn cell(self, at: i64) -> usize {
        ((at - self.low) >> self.shift).max(0).min(self.last_cell) as usize
    }

    fn cells(self) -> usize {
        self.last_cell as usize + 1
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    id: u32,
    shape: Probe,
    cell: u32,
    slot: u32,
}

#[derive(Clone)]
pub(super) struct Index {
    pub(super) capacity: usize,
    across: Axis,
    down: Axis,
    /// For each row, the first slot of each cell and then the end of the last.
    starts: Vec<u32>,
    /// The bodies in the order they were given; only the first `len` count.
    entries: Box<[Entry]>,
    len: usize,
    largest_radius: i32,
    pub(super) x: Vec<Lanes>,
    pub(super) y: Vec<Lanes>,
    pub(super) radius: Vec<Lanes>,
    pub(super) groups: Vec<Lanes>,
    pub(super) ids: Vec<Lanes>,
    /// 0, 1, 2, …: selecting from this tells where the hits are.
    pub(super) slot_numbers: Vec<Lanes>,
}

impl Index {
    pub(super) fn new(low: Vec2, high: Vec2, cell: Fx, capacity: usize) -> Self {
        // Each row costs a query a little, and each column nothing, so cells are tall and narrow.
        let (across, down) =
            (Axis::new(low.x, high.x, cell / 2), Axis::new(low.y, high.y, cell * 2));
        let column = || vec![Lanes::default(); capacity / WIDTH + down.cells() + SPARE_BLOCKS];
        let mut slot_numbers = column();
        flat_mut(&mut slot_numbers).iter_mut().zip(0..).for_each(|(slot, number)| *slot = number);
        Self {
            capacity,
            across,
            down,
            starts: vec![0; (across.cells() + 1) * down.cells()],
            entries: vec![Entry::default(); capacity].into(),
            len: 0,
            largest_radius: 0,
            x: column(),
            y: column(),
            radius: column(),
            groups: column(),
            ids: column(),
            slot_numbers,
        }
    }

    /// A counting sort, which keeps the given order within a cell.
    pub(super) fn rebuild(&mut self, bodies: impl Iterator<Item = Body>) {
        let stride = self.across.cells() + 1;
        self.starts.fill(0);
        (self.len, self.largest_radius) = (0, 0);
        for (entry, body) in self.entries.iter_mut().zip(bodies) {
            let shape = Probe::new(body.circle, body.groups);
            let cell = self.down.cell(shape.y.into()) * stride + self.across.cell(shape.x.into());
            *entry = Entry { id: body.id, shape, cell: cell as u32, slot: self.starts[cell] };
            self.starts[cell] += 1;
            self.largest_radius = self.largest_radius.max(shape.radius);
            self.len += 1;
        }
        self.place_entries();
    }

    /// On entry `starts` holds each cell's count, and `slot` each body's rank in its cell.
    fn place_entries(&mut self) {
        let mut next = 0_u32;
        for row in self.starts.chunks_exact_mut(self.across.cells() + 1) {
            for cell in row {
                next += core::mem::replace(cell, next);
            }
            next = next.next_multiple_of(WIDTH as u32);
        }
        self.groups[..next as usize / WIDTH].fill(Lanes::default());
        let mut columns =
            [&mut self.x, &mut self.y, &mut self.radius, &mut self.groups, &mut self.ids]
                .map(|it| flat_mut(it));
        for entry in &mut self.entries[..self.len] {
            entry.slot += self.starts[entry.cell as usize];
            let Probe { x, y, radius, groups } = entry.shape;
            for (column, value) in
                columns.iter_mut().zip([x as u32, y as u32, radius as u32, groups, entry.id])
            {
                column[entry.slot as usize] = value;
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn blocks_in_use(&self) -> usize {
        self.starts.last().map_or(0, |&end| (end as usize).div_ceil(WIDTH))
    }

    pub(super) fn id(&self, slot: usize) -> u32 {
        flat(&self.ids)[slot]
    }

    pub(super) fn ids_and_slots(&self) -> impl Iterator<Item = (u32, usize)> {
        self.entries[..self.len].iter().map(|entry| (entry.id, entry.slot as usize))
    }

    /// For each row that `probe` can reach, the slots of the cells that it can reach.
    #[inline(always)]
    pub(super) fn runs(&self, probe: Probe) -> impl Iterator<Item = Range<usize>> {
        let reach = i64::from(probe.radius + self.largest_radius);
        let cells = |axis: Axis, at: i32| {
            (axis.cell(i64::from(at) - reach), axis.cell(i64::from(at) + reach) + 1)
        };
        let ((left, right), (top, bottom)) =
            (cells(self.across, probe.x), cells(self.down, probe.y));
        let (stride, starts) = (self.across.cells() + 1, &self.starts[..]);
        (top..bottom).map(move |row| {
            starts[row * stride + left] as usize..starts[row * stride + right] as usize
        })
    }
}
