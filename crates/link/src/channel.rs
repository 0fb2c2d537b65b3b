//! The five kinds of delivery.

use core::fmt;

/// How a message is delivered. Channels are independent: a loss on one never holds up another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// At most once, in any order, within one datagram. A message that cannot leave within 100 ms
    /// is dropped.
    Unreliable,
    /// Like `Unreliable`, but a new message replaces one that has not left, and an older message
    /// is never delivered after a newer one.
    Latest,
    /// Exactly once, as soon as it arrives. Only a message of several datagrams waits for those
    /// sent before it.
    Unordered,
    /// Exactly once, in order.
    Ordered,
    /// Exactly once, in order, with progress, in the bandwidth that the other channels leave.
    Bulk,
}

impl Channel {
    /// In the order of their numbers on the wire.
    pub(crate) const ALL: [Self; 5] =
        [Self::Unreliable, Self::Latest, Self::Unordered, Self::Ordered, Self::Bulk];

    /// In the order of [`Self::lane`].
    pub(crate) const RELIABLE: [Self; 3] = [Self::Unordered, Self::Ordered, Self::Bulk];

    /// A reliable channel's place in a connection's tables.
    pub(crate) fn lane(self) -> Option<usize> {
        (self as usize).checked_sub(Self::Unordered as usize)
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreliable => "unreliable",
            Self::Latest => "latest-only",
            Self::Unordered => "unordered",
            Self::Ordered => "ordered",
            Self::Bulk => "bulk",
        })
    }
}
