//! A load client: a real encrypted link, and a seat's inputs from a tape. It has no socket or clock.

use std::time::Duration;

use journey_rules::Journey;
use midlane::{
    link::{Channel, Client, ClientEvent, SecretKey, Ticket},
    sync::{internal::Ghost, link_config},
};
use midlane_net::internal::random_bytes;

use crate::tape::Tape;

/// Between frames, until it has the server's time.
const JOINING_FRAME: Duration = Duration::from_millis(2);

pub struct Player<'a> {
    game: &'a Journey,
    tapes: &'a [Tape],
    pub link: Client,
    seated: Option<(Ghost<Journey>, &'a Tape)>,
    pub snapshots: u64,
}

impl<'a> Player<'a> {
    /// The ticket's match is one of those on `tapes`.
    pub fn new(game: &'a Journey, tapes: &'a [Tape], key: SecretKey, ticket: &Ticket) -> Self {
        let link = Client::new(link_config(game), key, ticket, random_bytes());
        Self { game, tapes, link, seated: None, snapshots: 0 }
    }

    /// Reads what the link has got and gives it the inputs that are due. Returns when to call again.
    pub fn frame(&mut self, now: Duration) -> Duration {
        let rtt = self.link.stats().rtt;
        while let Some(event) = self.link.poll_event() {
            match (event, &mut self.seated) {
                (ClientEvent::Message { channel: Channel::Ordered, bytes }, seated) => {
                    assert!(seated.is_none(), "a match has ended before its tape");
                    let ghost = Ghost::new(self.game, bytes).expect("it is a welcome");
                    let seed = ghost.setup().seed();
                    let tape = self.tapes.iter().find(|tape| tape.setup.seed() == seed);
                    *seated = Some((ghost, tape.expect("every match is on tape")));
                }
                (ClientEvent::Message { bytes, .. }, Some((ghost, _))) => {
                    let is_new = ghost.handle_snapshot(now, rtt, bytes).expect("it is a snapshot");
                    self.snapshots += u64::from(is_new);
                }
                _ => {}
            }
        }
        let Some((ghost, tape)) = &mut self.seated else { return now + JOINING_FRAME };
        if let Some(inputs) = ghost.update(now, |seat, tick| tape.input(seat, tick)) {
            // What the link cannot take counts as missed.
            self.link.send(Channel::Unreliable, inputs).ok();
        }
        ghost.next_wake().unwrap_or(now + JOINING_FRAME)
    }
}
