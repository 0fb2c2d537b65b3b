//! One player's end of a match on a dedicated server.

use core::time::Duration;
use std::sync::Arc;

use midlane_link::{Channel, Client, ClientEvent};
use midlane_world::{Game, internal::Malformed};

use super::{Ask, STALL};
use crate::{
    Disconnect, SessionOptions, Status, message::Control, replica::Replica, revision::Heard,
};

pub(super) struct Served<G: Game> {
    pub(super) game: Arc<G>,
    options: SessionOptions,
    pub(super) link: Client,
    /// None until the server's welcome.
    pub(super) replica: Option<Replica<G>>,
    closed: Option<Disconnect>,
    pub(super) malformed: u64,
    pub(super) revisions: Heard<G>,
}

impl<G: Game> Served<G> {
    pub(super) fn new(game: Arc<G>, link: Client, options: SessionOptions) -> Self {
        let revisions = Heard::new();
        Self { game, options, link, replica: None, closed: None, malformed: 0, revisions }
    }

    pub(super) fn update(&mut self, now: Duration, input: Ask<G>) {
        self.drain(now);
        let replica = self
            .replica
            .as_mut()
            .filter(|replica| self.closed.is_none() || replica.outcome.is_some());
        if let Some(message) = replica.and_then(|replica| replica.update(now, input)) {
            // A message that the link cannot take is as good as lost, and the next one repeats it.
            _ = self.link.send(Channel::Unreliable, message);
        }
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        let tick =
            self.replica.as_ref().filter(|_| self.closed.is_none()).and_then(Replica::next_wake);
        tick.into_iter().chain(self.link.next_wake()).min()
    }

    pub(super) fn status(&self) -> Status {
        let outcome = self.replica.as_ref().and_then(|replica| replica.outcome);
        match (outcome, self.closed) {
            (Some(outcome), _) => Status::Finished(outcome),
            (_, Some(reason)) => Status::Closed(reason),
            _ if self.replica.as_ref().and_then(Replica::present).is_none() => Status::Connecting,
            _ if self.link.stats().silence > STALL => Status::Stalled,
            _ => Status::Playing,
        }
    }

    pub(super) fn drain(&mut self, now: Duration) {
        let Self { game, options, link, replica, closed, malformed, revisions } = self;
        let rtt = link.stats().rtt;
        while let Some(event) = link.poll_event() {
            let read = match (event, replica.as_mut()) {
                (ClientEvent::Message { channel: Channel::Ordered, bytes }, _) => {
                    Control::read(bytes).and_then(|control| match (control, replica.as_mut()) {
                        (Control::Welcome(welcome), None) => {
                            *replica = Some(Replica::new(game, &welcome, options.clone()));
                            Ok(())
                        }
                        (Control::Over(outcome, last), Some(replica)) => {
                            replica.finish(outcome, last);
                            Ok(())
                        }
                        _ => Err(Malformed),
                    })
                }
                (ClientEvent::Message { channel: Channel::Bulk, bytes }, _) => {
                    revisions.read(game, bytes)
                }
                (ClientEvent::Message { bytes, .. }, Some(replica)) => {
                    replica.handle_snapshot(now, rtt, bytes)
                }
                (ClientEvent::Closed { reason }, _) => {
                    *closed = Some(reason.into());
                    Ok(())
                }
                // A snapshot that overtakes the welcome cannot be read yet, and another will come.
                _ => Ok(()),
            };
            *malformed += u64::from(read.is_err());
        }
        if let Some(replica) = replica
            && let Some((first, new)) = revisions.take_swap(game, replica.setup())
        {
            replica.swap_content(first, &new);
            *game = new;
        }
    }
}
