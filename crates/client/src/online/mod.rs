//! A client of a dedicated server, from the lobby to the end of the match.

mod connection;
mod join;
mod seated;
mod wire;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use connection::Connection;
pub use join::Join;
use midlane_link::{CloseReason, SecretKey, Ticket};
use midlane_net::protocol::{Admission, JoinRequest};
pub use midlane_net::{Carrier, JoinError};
use midlane_net::{PendingJoin, now, random_bytes};
use midlane_sync::{Disconnect, Notice, Session, Stats, Status};
use midlane_world::{Game, Outcome, Seat, Tick};
use seated::Seated;

/// How long a stalled session is left to mend before the lobby is asked for a new ticket, and the
/// pause between such calls.
const REJOIN_PAUSE: Duration = Duration::from_secs(3);
/// Calls in a row that may fail to bring the match back: with their pauses, as long as a server
/// holds a seat.
const REJOIN_ATTEMPTS: u32 = 40;

/// A player in an online match. It joins through a lobby, picks a carrier, predicts, and finds its
/// way back to its seat when the connection is lost. It needs no window, and never blocks.
///
/// ```no_run
/// # use midlane_client::{Connection, Join, Online};
/// # fn play<G: midlane_world::Game>(game: G, input: G::Input) -> Result<(), midlane_client::JoinError> {
/// let mut online = Online::new(std::sync::Arc::new(game), Join::new("http://127.0.0.1:7777")?);
/// while online.status() != Connection::Finished {
///     online.update(|_world, _tick| input);
///     if let Some(world) = online.picture() { /* draw it */ }
/// }
/// # Ok(()) }
/// ```
pub struct Online<G: Game> {
    game: Arc<G>,
    join: Join,
    /// A call to the lobby, and the key that its ticket will bind.
    call: Option<(PendingJoin, SecretKey)>,
    seated: Option<Seated<G>>,
    has_played: bool,
    /// When to call the lobby, if the match has not come back by then.
    rejoin_at: Option<Duration>,
    rejoin_attempts: u32,
    failure: Option<JoinError>,
}

impl<G: Game> Online<G> {
    /// Joining starts with the first [`update`](Self::update), so that no match begins while the
    /// client is still loading. Whatever goes wrong from then on shows in [`status`](Self::status).
    pub fn new(game: Arc<G>, join: Join) -> Self {
        let missing = join.carrier.filter(|carrier| !carrier.is_available());
        Self {
            game,
            join,
            call: None,
            seated: None,
            has_played: false,
            rejoin_at: None,
            rejoin_attempts: 0,
            failure: missing.map(JoinError::NoSuchCarrier),
        }
    }

    /// Call it once a frame. For each tick that is due, `input` gets the predicted world and the
    /// tick that its answer is for.
    pub fn update(&mut self, input: impl FnMut(&G::World, Tick) -> G::Input) {
        let now = now();
        self.pump(now, |session| session.update(now, input));
    }

    /// As [`update`](Self::update), with the inputs of the game's bot.
    pub fn autoplay(&mut self) {
        let now = now();
        self.pump(now, |session| session.autoplay(now));
    }

    /// The world to draw now, blended and smoothed. `None` until the first snapshot.
    pub fn picture(&mut self) -> Option<&G::World> {
        self.seated.as_mut()?.session.picture(now())
    }

    /// The next news of an event: predicted, confirmed or cancelled.
    pub fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        self.seated.as_mut()?.session.poll_event()
    }

    /// Gives up this match, over or not, and queues for another.
    pub fn play_again(&mut self) {
        self.join.set_token(None);
        *self = Self::new(self.game.clone(), self.join.clone());
    }

    /// How it stands.
    pub fn status(&self) -> Connection {
        match (&self.failure, self.session().map(Session::status)) {
            (Some(error), _) => Connection::Failed(error.clone()),
            (_, None) => Connection::Queueing,
            (_, Some(Status::Playing)) => Connection::Playing,
            (_, Some(Status::Finished(_))) => Connection::Finished,
            _ if self.has_played => Connection::Reconnecting,
            _ => Connection::Connecting,
        }
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.session()?.status() {
            Status::Finished(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// The player's seat; `None` before the server's welcome, and for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.session()?.seat()
    }

    /// What the session has measured. It starts from zero after a rejoin.
    pub fn stats(&self) -> Option<&Stats> {
        self.session()?.stats()
    }

    /// The carrier in use, once it has a seat.
    pub fn carrier(&self) -> Option<Carrier> {
        Some(self.seated.as_ref()?.carrier)
    }

    /// The session, for its tick, its exact world and its link. A rejoin replaces it.
    pub fn session(&self) -> Option<&Session<G>> {
        Some(&self.seated.as_ref()?.session)
    }

    /// A secret that gets this seat back through [`Join::rejoin`], say after the app is restarted.
    pub fn rejoin_token(&self) -> Option<&str> {
        self.join.token.as_deref()
    }

    /// The rules and their content.
    pub fn game(&self) -> &Arc<G> {
        &self.game
    }

    fn pump(&mut self, now: Duration, update: impl FnOnce(&mut Session<G>)) {
        if self.seated.is_none() && self.call.is_none() && self.failure.is_none() {
            self.call_lobby();
        }
        if let Err(error) = self.poll_lobby(now) {
            self.fail(error);
        }
        let Some(seated) = self.seated.as_mut().filter(|_| self.failure.is_none()) else { return };
        seated.pump(now, update);
        match seated.session.status() {
            Status::Playing => {
                (self.has_played, self.rejoin_attempts) = (true, 0);
                (self.call, self.rejoin_at) = (None, None);
            }
            Status::Finished(_) if self.join.token.is_some() => {
                self.join.set_token(None);
                self.call = None;
            }
            Status::Stalled => self.rejoin(now, REJOIN_PAUSE),
            Status::Closed(reason) if reason.may_rejoin() && self.has_played => {
                let is_first = self.rejoin_attempts == 0;
                self.rejoin(now, if is_first { Duration::ZERO } else { REJOIN_PAUSE });
            }
            Status::Closed(reason) => {
                let error = explain(reason, seated.carrier);
                self.fail(error);
            }
            _ => {}
        }
    }

    /// Calls the lobby after `pause`. Meanwhile the old session may still come back.
    fn rejoin(&mut self, now: Duration, pause: Duration) {
        if self.call.is_none() && now >= *self.rejoin_at.get_or_insert(now + pause) {
            self.rejoin_at = None;
            self.rejoin_attempts += 1;
            self.call_lobby();
        }
    }

    fn call_lobby(&mut self) {
        let key = SecretKey::from_seed(random_bytes());
        let public = key.public().to_bytes();
        let request = if self.join.is_spectator {
            JoinRequest::spectator(public)
        } else {
            JoinRequest::player(public, self.join.token.clone())
        };
        self.call = Some((self.join.lobby.join(&request), key));
    }

    fn poll_lobby(&mut self, now: Duration) -> Result<(), JoinError> {
        let Some(answer) = self.call.as_mut().and_then(|(call, _)| call.poll()) else {
            return Ok(());
        };
        let (_, key) = self.call.take().expect("it has just answered");
        match answer {
            Ok(admission) => self.sit(now, key, admission),
            // A token from before this client started may well have outlived its match.
            Err(JoinError::SeatGone) if self.seated.is_none() && self.join.token.is_some() => {
                self.play_again();
                Ok(())
            }
            Err(JoinError::SeatGone) => Err(JoinError::SeatGone),
            Err(_) if self.has_played && self.rejoin_attempts < REJOIN_ATTEMPTS => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn sit(
        &mut self,
        now: Duration,
        key: SecretKey,
        admission: Admission,
    ) -> Result<(), JoinError> {
        let ticket = Ticket::from_bytes(&admission.ticket).map_err(|error| {
            JoinError::NotALobby { url: self.join.lobby.to_string(), cause: error.to_string() }
        })?;
        if let Some(seated) =
            self.seated.as_ref().filter(|_| self.rejoin_attempts > REJOIN_ATTEMPTS)
        {
            return Err(JoinError::Blocked(seated.carrier));
        }
        self.join.set_token(admission.rejoin);
        self.seated = Some(Seated::new(now, &self.game, &self.join, key, &ticket));
        Ok(())
    }

    /// The last picture stays, to be drawn behind the message.
    fn fail(&mut self, error: JoinError) {
        (self.failure, self.call) = (Some(error), None);
    }
}

fn explain(reason: Disconnect, carrier: Carrier) -> JoinError {
    match reason {
        Disconnect::NoMatch => JoinError::SeatGone,
        Disconnect::Link(CloseReason::Unreachable | CloseReason::TimedOut) => {
            JoinError::Blocked(carrier)
        }
        Disconnect::Link(CloseReason::Refused(refusal)) => JoinError::Refused(refusal.to_string()),
        reason => JoinError::Dismissed(reason.to_string()),
    }
}

impl<G: Game> fmt::Debug for Online<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online").field("status", &self.status()).finish_non_exhaustive()
    }
}
