//! One player's end of a match on a dedicated server.

use core::time::Duration;
use std::sync::Arc;

use midlane_link::{Channel, Client, ClientEvent};
use midlane_world::{Game, Seat, Setup, Simulation, Tick, wire::Malformed};

use crate::{
    Disconnect, Notice, SessionOptions, Stats, Status, message::Control, replica::Replica,
    revision::Heard,
};

/// A silence this long is worth telling the player of.
const STALL: Duration = Duration::from_secs(1);

/// A link to a server, and a copy of the match in which the player's own entities answer at once.
///
/// Each frame: hand it the datagrams that have arrived, call [`update`](Self::update), send what
/// [`poll_datagram`](Self::poll_datagram) gives, then draw the [`picture`](Self::picture) and play
/// the [events](Self::poll_event). Frames may come at any rate.
pub struct Session<G: Game> {
    game: Arc<G>,
    options: SessionOptions,
    link: Client,
    /// None until the server's welcome.
    pub(crate) replica: Option<Replica<G>>,
    closed: Option<Disconnect>,
    malformed: u64,
    revisions: Heard<G>,
}

impl<G: Game> Session<G> {
    /// Joins the match that `link`'s ticket is for. Make the link from [`link_config`](crate::link_config).
    pub fn new(game: impl Into<Arc<G>>, link: Client, options: SessionOptions) -> Self {
        Self {
            game: game.into(),
            options,
            link,
            replica: None,
            closed: None,
            malformed: 0,
            revisions: Heard::new(),
        }
    }

    /// Takes a datagram from the server. A bad one is dropped and counted.
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        self.link.handle_datagram(now, datagram);
        self.drain(now);
    }

    /// The next datagram for the server. Call it until it gives none, after every other call.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<&[u8]> {
        self.link.poll_datagram(now)
    }

    /// Predicts the ticks that are due. For each, `input` gets the predicted world and the tick that
    /// its answer is for. After a frame of over 100 ms it is asked only about the latest ticks, so
    /// that a press goes where it can still count.
    pub fn update(&mut self, now: Duration, mut input: impl FnMut(&G::World, Tick) -> G::Input) {
        self.update_with(now, |simulation, _| input(simulation.world(), simulation.tick() + 1));
    }

    /// As [`update`](Self::update), with the inputs of the game's bot.
    pub fn autoplay(&mut self, now: Duration) {
        self.update_with(now, Simulation::bot);
    }

    fn update_with(&mut self, now: Duration, input: impl FnMut(&Simulation<G>, Seat) -> G::Input) {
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

    /// The world to draw at `now`: the own entities predicted, the others interpolated, corrections
    /// smoothed. None until the first snapshot.
    pub fn picture(&mut self, now: Duration) -> Option<&G::World> {
        self.replica.as_mut()?.picture(now)
    }

    /// The next news of an event. The newest 1,024 are kept.
    pub fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        self.replica.as_mut()?.poll_event()
    }

    /// When [`update`](Self::update) or [`poll_datagram`](Self::poll_datagram) next has work.
    pub fn next_wake(&self) -> Option<Duration> {
        let tick =
            self.replica.as_ref().filter(|_| self.closed.is_none()).and_then(Replica::next_wake);
        tick.into_iter().chain(self.link.next_wake()).min()
    }

    /// Leaves the match. Poll the datagrams once more, to tell the server.
    pub fn close(&mut self) {
        self.link.close(0);
    }

    /// How it stands.
    pub fn status(&self) -> Status {
        let outcome = self.replica.as_ref().and_then(|replica| replica.outcome);
        match (outcome, self.closed) {
            (Some(outcome), _) => Status::Finished(outcome),
            (_, Some(reason)) => Status::Closed(reason),
            _ if self.tick().is_none() => Status::Connecting,
            _ if self.link.stats().silence > STALL => Status::Stalled,
            _ => Status::Playing,
        }
    }

    /// The player's seat; none before the server's welcome, and for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.replica.as_ref()?.seat()
    }

    /// The match's seats, tick length and public seed, once the server has told them.
    pub fn setup(&self) -> Option<&Setup> {
        self.replica.as_ref().map(Replica::setup)
    }

    /// The last tick predicted, against which to read the own entities' timers.
    pub fn tick(&self) -> Option<Tick> {
        Some(self.replica.as_ref()?.present()?.1)
    }

    /// The world after that tick, exact and unsmoothed, with the others as last reported.
    pub fn world(&self) -> Option<&G::World> {
        Some(self.replica.as_ref()?.present()?.0)
    }

    /// What it has measured of the match; none before the server's welcome.
    pub fn stats(&self) -> Option<&Stats> {
        self.replica.as_ref().map(|replica| &replica.stats)
    }

    /// How many of the server's messages could not be read.
    pub fn malformed_messages(&self) -> u64 {
        self.malformed
    }

    /// The rules and their content.
    pub fn game(&self) -> &Arc<G> {
        &self.game
    }

    /// Why the last [`Revision`](crate::Revision) of the content was not taken up, if it was not.
    pub fn content_error(&self) -> Option<&str> {
        self.revisions.error.as_deref()
    }

    /// The link, for its measurements.
    pub fn link(&self) -> &Client {
        &self.link
    }

    /// Says that datagrams now leave by a new socket or carrier.
    pub fn path_changed(&mut self) {
        self.link.path_changed();
    }

    fn drain(&mut self, now: Duration) {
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
                        (Control::Over(outcome), Some(replica)) => {
                            replica.outcome = Some(outcome);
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
