//! A client of a dedicated server, from the lobby to the end of the match.

mod queue;
mod seated;

use std::sync::Arc;
use std::time::Duration;

use midlane_link::{CloseReason, SecretKey, Ticket};
use midlane_net::protocol::{Admission, JoinRequest, MatchRecord};
use midlane_net::{Carrier, JoinError, Lobby, Pending, internal::random_bytes};
use midlane_sync::{Disconnect, Status};
use midlane_world::{Game, Seat};

use self::queue::Queue;
use self::seated::Seated;
use super::content::Fetch;
use super::join::Goal;
use super::stage::Hands;
use super::{Connection, Join};

/// How long a stalled session is left to mend before the lobby is asked for a new ticket, and the
/// pause between such calls.
const REJOIN_PAUSE: Duration = Duration::from_secs(3);
/// Calls in a row that may fail to bring the match back: with their pauses, as long as a server
/// holds a seat.
const REJOIN_ATTEMPTS: u32 = 40;

/// Each step on the way to a seat. A key is the one that the ticket binds.
enum Errand {
    Queue(Queue),
    Call(Pending<Admission>, SecretKey),
    Fetch(Fetch<(Admission, SecretKey)>),
}

pub(super) struct Dedicated<G: Game> {
    lobby: Lobby,
    errand: Option<Errand>,
    pub seated: Option<Seated<G>>,
    has_played: bool,
    /// When to call the lobby, if the match has not come back by then.
    rejoin_at: Option<Duration>,
    rejoin_attempts: u32,
    /// Who plays a match that was queued for.
    record_call: Option<Pending<MatchRecord>>,
    record: Option<MatchRecord>,
}

impl<G: Game> Dedicated<G> {
    pub(super) fn new(lobby: Lobby) -> Self {
        Self {
            lobby,
            errand: None,
            seated: None,
            has_played: false,
            rejoin_at: None,
            rejoin_attempts: 0,
            record_call: None,
            record: None,
        }
    }

    pub(super) fn status(&self) -> Connection {
        match self.seated.as_ref().map(|seated| seated.session.status()) {
            None if matches!(self.errand, Some(Errand::Fetch(_))) => Connection::Connecting,
            None => Connection::Queueing,
            Some(status) => Connection::of(status, self.has_played),
        }
    }

    pub(super) fn name(&self, seat: Seat) -> Option<&str> {
        self.record.as_ref()?.seats.get(usize::from(seat.0))?.name.as_deref()
    }

    pub(super) fn pump(
        &mut self,
        now: Duration,
        game: &Arc<G>,
        join: &mut Join,
        hands: Hands<G>,
    ) -> Result<(), JoinError> {
        if self.seated.is_none() && self.errand.is_none() {
            self.errand = Some(self.first_errand(&**game, join)?);
        }
        match self.run_errand(now, game, join) {
            Err(JoinError::SeatGone) => return Err(JoinError::SeatGone),
            Err(_) if self.has_played && self.rejoin_attempts < REJOIN_ATTEMPTS => {
                self.errand = None
            }
            outcome => outcome?,
        }
        if let Some(record) = self.record_call.as_mut().and_then(Pending::poll) {
            self.record = record.ok();
        }
        let Some(seated) = &mut self.seated else { return Ok(()) };
        seated.pump(now, hands);
        let pause = match seated.session.status() {
            Status::Playing => {
                (self.has_played, self.rejoin_attempts) = (true, 0);
                (self.errand, self.rejoin_at) = (None, None);
                return Ok(());
            }
            Status::Finished(_) => {
                self.errand = None;
                return Ok(());
            }
            Status::Stalled => REJOIN_PAUSE,
            Status::Closed(reason) if reason.may_rejoin() && self.has_played => {
                if self.rejoin_attempts == 0 { Duration::ZERO } else { REJOIN_PAUSE }
            }
            Status::Closed(reason) => return Err(explain(reason, seated.carrier)),
            _ => return Ok(()),
        };
        // Meanwhile the old session may still come back.
        if self.errand.is_none() && now >= *self.rejoin_at.get_or_insert(now + pause) {
            self.rejoin_at = None;
            self.rejoin_attempts += 1;
            self.errand = Some(self.call(&**game, join)?);
        }
        Ok(())
    }

    fn first_errand(&self, game: &G, join: &Join) -> Result<Errand, JoinError> {
        let is_for_a_pass = join.account.is_some() && join.token.is_none() && !join.is_spectator;
        if is_for_a_pass && !matches!(join.goal, Goal::Bots) {
            let mode = join.mode_name(game)?.unwrap_or_default();
            return Ok(Errand::Queue(Queue::new(self.lobby.clone(), mode, join.pick)));
        }
        self.call(game, join)
    }

    fn call(&self, game: &G, join: &Join) -> Result<Errand, JoinError> {
        let key = SecretKey::from_seed(random_bytes());
        let public = key.public().to_bytes();
        let mut request = match join.is_spectator {
            true => JoinRequest::spectator(public),
            false => JoinRequest::player(public, join.token.clone()),
        };
        (request.mode, request.pick) = (join.mode_name(game)?, join.pick);
        Ok(Errand::Call(self.lobby.join(&request), key))
    }

    fn run_errand(
        &mut self,
        now: Duration,
        game: &Arc<G>,
        join: &mut Join,
    ) -> Result<(), JoinError> {
        if let Some(Errand::Queue(queue)) = &mut self.errand
            && let Some((id, pass)) = queue.poll(now)?
        {
            join.set_token(Some(pass));
            self.record_call = Some(self.lobby.record(&id));
            self.errand = Some(self.call(game, join)?);
        }
        // A rejoin finds the content that was fetched for the match.
        let current = self.seated.as_ref().map_or(game, |seated| seated.session.game()).clone();
        if let Some(Errand::Call(call, key)) = &mut self.errand
            && let Some(admission) = call.poll().transpose()?
        {
            let (content, waiting) =
                ((admission.content, admission.bundle), (admission, key.clone()));
            self.errand =
                Some(Errand::Fetch(Fetch::start(&self.lobby, &*current, content, waiting)));
        }
        if let Some(Errand::Fetch(fetch)) = &mut self.errand
            && let Some(((admission, key), game)) = fetch.poll(&current)?
        {
            self.errand = None;
            let ticket = Ticket::from_bytes(&admission.ticket).map_err(|error| {
                JoinError::NotALobby { url: self.lobby.to_string(), cause: error.to_string() }
            })?;
            if let Some(old) =
                self.seated.as_ref().filter(|_| self.rejoin_attempts > REJOIN_ATTEMPTS)
            {
                return Err(JoinError::Blocked(old.carrier));
            }
            join.set_token(admission.rejoin);
            self.seated = Some(Seated::new(now, game, (&self.lobby, join), key, &ticket));
        }
        Ok(())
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
