//! Why a member is no longer in its room, or never got in.

use midlane_link::{CloseReason, Refusal};

/// Why a member is no longer in its room, or never got in. Each reads as a message for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// It called [`close`](super::Mesh::close).
    #[error("this player has left the room")]
    Left,
    /// The relay has no room with the code's id.
    #[error("no room has that code; check it, and that the room is still open")]
    NoRoom,
    /// The relay already has a room with the code's id.
    #[error("another room has that code; make a new one")]
    RoomTaken,
    /// The room has all the members that it may.
    #[error("the room is full")]
    RoomFull,
    /// The relay has all the rooms that it may.
    #[error("the relay has all the rooms that it may; try again later")]
    RelayFull,
    /// The relay has shut down, and no member can be reached without it.
    #[error("the relay has stopped")]
    RelayStopped,
    /// The code is wrong, or the builds differ.
    #[error("{0}")]
    Refused(Refusal),
    /// Nobody answered in time.
    #[error(
        "nobody in the room answers; its players may have left, or a firewall may block its address"
    )]
    Unreachable,
    /// The relay has been silent for too long, or has dropped this member.
    #[error("the link to the room was lost")]
    Lost,
}

impl MeshError {
    /// The reasons that are given when a link is closed. Each one's code is its place here.
    const CODED: [Self; 7] = [
        Self::Lost,
        Self::NoRoom,
        Self::RoomTaken,
        Self::RoomFull,
        Self::RelayFull,
        Self::RelayStopped,
        Self::Unreachable,
    ];

    pub(crate) fn code(self) -> u8 {
        Self::CODED.iter().position(|&each| each == self).unwrap_or(0) as u8
    }

    pub(super) fn of(reason: CloseReason) -> Self {
        match reason {
            CloseReason::Remote { code } => {
                Self::CODED.get(usize::from(code)).copied().unwrap_or(Self::Lost)
            }
            CloseReason::Local { .. } => Self::Left,
            CloseReason::Refused(refusal) => Self::Refused(refusal),
            CloseReason::Unreachable => Self::Unreachable,
            _ => Self::Lost,
        }
    }
}
