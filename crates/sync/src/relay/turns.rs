//! Closes a room's turns on the relay's clock.

use core::time::Duration;

use midlane_link::Channel;

use crate::mesh::Member;

/// Takes a message for a member.
pub(crate) type Out<'a> = &'a mut dyn FnMut(Member, Channel, &[u8]);

#[derive(Default)]
pub(crate) struct TurnCloser;

impl TurnCloser {
    pub(crate) fn handle_message(&mut self, _: Duration, _: Member, _: Channel, _: &[u8], _: Out) {}

    pub(crate) fn leave(&mut self, _: Member) {}

    pub(crate) fn advance(&mut self, _: Duration, _: Out) {}

    pub(crate) fn next_wake(&self) -> Option<Duration> {
        None
    }
}
