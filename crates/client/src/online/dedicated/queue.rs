//! Waits in a lobby's queue until a match holds a seat.

use std::time::Duration;

use midlane_net::protocol::{Activity, Status};
use midlane_net::{JoinError, Lobby, Pending};

const POLL_GAP: Duration = Duration::from_millis(500);
/// Calls in a row that may go unanswered: a lobby may be restarting.
const ATTEMPTS: u32 = 10;

/// A place in a queue. Dropping it gives the place up.
pub(super) struct Queue {
    lobby: Lobby,
    choice: (String, u32),
    call: Option<Pending<Status>>,
    ask_at: Duration,
    failures: u32,
    is_queued: bool,
}

impl Queue {
    /// It first asks how the player stands: a match may hold their seat, or a party have queued them.
    pub(super) fn new(lobby: Lobby, mode: String, pick: u32) -> Self {
        let (choice, ask_at) = ((mode, pick), Duration::ZERO);
        Self { lobby, choice, call: None, ask_at, failures: 0, is_queued: false }
    }

    /// The match's id and the pass for the seat, once there is one.
    pub(super) fn poll(&mut self, now: Duration) -> Result<Option<(String, String)>, JoinError> {
        if self.call.is_none() && now >= self.ask_at {
            self.call = Some(self.lobby.status());
        }
        let Some(answer) = self.call.as_mut().and_then(Pending::poll) else { return Ok(None) };
        (self.call, self.ask_at) = (None, now + POLL_GAP);
        self.failures = if answer.is_ok() { 0 } else { self.failures + 1 };
        match answer.map(|status| status.activity) {
            Ok(Activity::Matched { id, pass, .. }) => {
                self.is_queued = false;
                return Ok(Some((id, pass)));
            }
            Ok(Activity::Queued { .. }) => self.is_queued = true,
            Ok(_) if self.is_queued => {
                return Err(JoinError::Refused("this player was taken out of the queue".into()));
            }
            Ok(_) => {
                self.call = Some(self.lobby.enqueue(&self.choice.0, self.choice.1));
                self.is_queued = true;
            }
            Err(JoinError::Unreachable { .. }) if self.is_queued && self.failures < ATTEMPTS => {}
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.is_queued {
            self.lobby.leave_queue();
        }
    }
}
