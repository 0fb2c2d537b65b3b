//! Parts of the mesh that open and close.

use midlane_world::State;

/// A named part of a mesh that can be closed. [`Mesh::gate`](crate::Mesh::gate) finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gate(pub(crate) u8);

impl Gate {
    /// The most gates in a mesh.
    pub const MAX: usize = 255;
}

/// Which gates are closed. Keep it in the world, and it rolls back and replicates with the rest;
/// keep one for each team, and a gate can let only its owners through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Gates {
    closed: [u32; 8],
}

impl Gates {
    /// Every gate is open.
    pub const OPEN: Self = Self { closed: [0; 8] };

    /// Closes `gate`. A unit that stands in it can leave only on the side that it came from.
    pub fn close(&mut self, gate: Gate) {
        self.closed[usize::from(gate.0 / 32)] |= 1 << (gate.0 % 32);
    }

    /// Opens `gate`.
    pub fn open(&mut self, gate: Gate) {
        self.closed[usize::from(gate.0 / 32)] &= !(1 << (gate.0 % 32));
    }

    /// Whether `gate` is closed.
    pub fn is_closed(&self, gate: Gate) -> bool {
        self.closed[usize::from(gate.0 / 32)] >> (gate.0 % 32) & 1 != 0
    }
}
