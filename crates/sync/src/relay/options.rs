//! A relay's limits, and what it counts.

use crate::mesh::MOST_MEMBERS;

/// A relay's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct RelayOptions {
    pub(super) max_rooms: usize,
    pub(super) max_members: usize,
    pub(super) quota_bytes_per_s: u32,
    pub(super) arbitrates: bool,
}

impl Default for RelayOptions {
    fn default() -> Self {
        Self { max_rooms: 1024, max_members: 32, quota_bytes_per_s: 256 << 10, arbitrates: true }
    }
}

impl RelayOptions {
    /// The most rooms at once; 1,024 by default.
    pub fn max_rooms(self, max_rooms: usize) -> Self {
        Self { max_rooms, ..self }
    }

    /// The most members of a room; 32 by default, and 96 at most.
    pub fn max_members(self, count: usize) -> Self {
        Self { max_members: count.min(MOST_MEMBERS), ..self }
    }

    /// What each member may send, headers included; 256 KiB a second by default. A member may run
    /// two seconds ahead of it, and past that its datagrams are dropped.
    pub fn quota_bytes_per_s(self, quota: u32) -> Self {
        Self { quota_bytes_per_s: quota.max(1), ..self }
    }

    /// Whether the relay decides who goes on after a partition; it does by default. One that runs on
    /// a player's device should not, since the room would stop when that player left.
    pub fn arbitrates(self, arbitrates: bool) -> Self {
        Self { arbitrates, ..self }
    }
}

/// What a relay holds now, and its totals since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RelayCounts {
    /// Open rooms.
    pub rooms: usize,
    /// Open links to members and newcomers.
    pub members: usize,
    /// Datagrams passed from one member to another.
    pub forwarded: u64,
    /// Their bytes, headers included.
    pub forwarded_bytes: u64,
    /// Datagrams and messages dropped because their sender was over its quota.
    pub over_quota: u64,
    /// Datagrams dropped for being no member's, or for nobody in their sender's room.
    pub strays: u64,
}
