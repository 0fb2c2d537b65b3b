//! What a menu shows of a room.

use std::net::SocketAddr;

use midlane_sync::Model;
use midlane_sync::mesh::{Attendee, Gathering, RoomCode};
use midlane_world::Setup;

/// A room of peers, before its match or during it.
#[derive(Clone, Copy, Debug)]
pub struct RoomView<'a> {
    pub(super) code: RoomCode,
    pub(super) url: Option<&'a str>,
    pub(super) address: Option<SocketAddr>,
    pub(super) model: Model,
    pub(super) setup: Setup,
    pub(super) gathering: &'a Gathering,
    pub(super) desyncs: &'a [String],
}

impl<'a> RoomView<'a> {
    /// What others type to join.
    pub fn code(&self) -> RoomCode {
        self.code
    }

    /// The page at which a browser joins, for a link or a QR code. None if there is no relay.
    pub fn url(&self) -> Option<&'a str> {
        self.url
    }

    /// The address of this member's socket, by which others can enter. None if there is a relay.
    pub fn address(&self) -> Option<SocketAddr> {
        self.address
    }

    /// Its sync model.
    pub fn model(&self) -> Model {
        self.model
    }

    /// Its mode and its seats.
    pub fn setup(&self) -> Setup {
        self.setup
    }

    /// Those who are in it, this player included, oldest first.
    pub fn members(&self) -> &'a [Attendee] {
        self.gathering.attendees()
    }

    /// One line for each time that this peer's hash and another's differed, with the first field.
    pub fn desyncs(&self) -> &'a [String] {
        self.desyncs
    }

    /// Whether [`Online::start`](crate::Online::start) would start the match.
    pub fn may_start(&self) -> bool {
        self.gathering.may_start()
    }
}
