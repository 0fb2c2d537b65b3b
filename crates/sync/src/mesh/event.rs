//! What a mesh tells the sync model that runs on it.

use midlane_link::Channel;

use super::{Member, MeshError};

/// Something that happened in a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MeshEvent {
    /// The link to a member is open, whichever of the two came first.
    Joined(Member),
    /// A member has said goodbye, or has been silent for the link's idle timeout.
    Left(Member),
    /// A member's message.
    Message {
        /// Who sent it.
        from: Member,
        /// The channel that it was sent on.
        channel: Channel,
        /// The message.
        bytes: Vec<u8>,
    },
    /// The relay's own message.
    FromRelay {
        /// The channel that it was sent on.
        channel: Channel,
        /// The message.
        bytes: Vec<u8>,
    },
    /// This member is out of the room. It is the last event.
    Closed(MeshError),
}
