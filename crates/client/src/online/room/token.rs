//! The rejoin token of a seat in a room: `room/CODE/SEAT`.

use std::fmt;

use midlane_sync::mesh::RoomCode;
use midlane_world::Seat;

#[derive(Clone, Copy)]
pub(in crate::online) struct Token {
    pub code: RoomCode,
    pub seat: Seat,
}

impl Token {
    pub(in crate::online) fn read(text: &str) -> Option<Self> {
        let (code, seat) = text.trim().strip_prefix("room/")?.split_once('/')?;
        Some(Self { code: code.parse().ok()?, seat: Seat(seat.parse().ok()?) })
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "room/{}/{}", self.code, self.seat.0)
    }
}
