//! What may befall one device.

use core::{fmt, ops::Range, time::Duration};

use midlane_link::sim::Conditions;
use midlane_world::Seat;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// Devices count from 0, in the order in which they came.
    pub(crate) device: usize,
    pub(crate) kind: Kind,
    /// Empty for what is over at once.
    pub(crate) during: Range<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Loss {
        percent: u32,
    },
    Bursts {
        percent: u32,
        mean: Duration,
    },
    /// A third of its datagrams come this much later, and a tenth come twice.
    Reordering {
        by: Duration,
    },
    Outage {
        up: bool,
        down: bool,
    },
    /// It, and the devices of these bits, are cut off from all others and from the server or relay.
    Partition {
        with: u64,
    },
    /// Nothing passes directly between it and another.
    Block {
        from: usize,
    },
    /// It gets a new address: by a new socket, which it knows of, or from its NAT.
    Move {
        knows: bool,
    },
    /// From now on its clock gains this much.
    Drift {
        ppm: i32,
    },
    /// It gets no frames. Its clock runs, and its socket fills.
    Sleep,
    /// It gets no frames. Its clock stops, and all that is sent to it is lost.
    Suspension,
    /// Its tab is hidden.
    Hiding,
    /// It says goodbye, and its process ends when the fault does.
    Leaving,
    Crash,
    /// It is a new process, which asks for this seat or watches.
    Joining(Option<Seat>),
}

impl Kind {
    /// One way of `link` under this fault.
    pub(crate) fn worsen(self, link: Conditions, is_up: bool) -> Conditions {
        match self {
            Self::Loss { percent } => link.loss_ppm(percent * 10_000),
            Self::Bursts { percent, mean } => link.burst_loss(percent * 10_000, mean),
            Self::Reordering { by } => link.reorder(333_333, by).duplicate_ppm(100_000),
            Self::Outage { up, down } if (is_up && up) || (!is_up && down) => {
                link.outage(Duration::ZERO..Duration::MAX)
            }
            _ => link,
        }
    }

    pub(crate) fn freezes(self) -> bool {
        matches!(self, Self::Sleep | Self::Suspension)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { device, kind, during: Range { start, end } } = self;
        write!(f, "{start:.2?} to {end:.2?}, device {device}: {kind:?}")
    }
}
