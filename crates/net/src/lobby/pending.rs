//! A call that has not been answered yet.

use std::fmt;
use std::sync::mpsc::Receiver;

use super::{Answer, Call, Lobby};
use crate::internal::Refusal;
use crate::{JoinError, platform};

/// Reads the body of an answer that says yes, or says what is odd about it.
pub(super) trait Read<T>: Fn(Vec<u8>) -> Result<T, String> + Send + 'static {}

impl<T, F: Fn(Vec<u8>) -> Result<T, String> + Send + 'static> Read<T> for F {}

/// A call to a [`Lobby`] that has not been answered yet. Dropping it does not take the call back.
pub struct Pending<T> {
    origin: String,
    answer: Receiver<Result<Answer, String>>,
    read: Box<dyn Read<T>>,
}

impl<T> Pending<T> {
    pub(super) fn start(lobby: &Lobby, call: Call, read: impl Read<T>) -> Self {
        let answer = platform::call_in_background(call);
        Self { origin: lobby.to_string(), answer, read: Box::new(read) }
    }

    /// The lobby's answer, once: within ten seconds of asking, or two minutes for a file.
    pub fn poll(&mut self) -> Option<Result<T, JoinError>> {
        self.answer
            .try_recv()
            .ok()
            .map(|answer| interpret(self.origin.clone(), answer, &*self.read))
    }

    /// Blocks until the answer comes.
    ///
    /// # Errors
    /// If the lobby refused, or could not be reached, or [`poll`](Self::poll) has had the answer.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<T, JoinError> {
        let answer = self.answer.recv().unwrap_or_else(|_| Err("it answers only once".into()));
        interpret(self.origin, answer, &*self.read)
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pending").field(&self.origin).finish()
    }
}

fn interpret<T>(
    url: String,
    answer: Result<Answer, String>,
    read: &dyn Read<T>,
) -> Result<T, JoinError> {
    let Answer { status, body } =
        answer.map_err(|cause| JoinError::Unreachable { url: url.clone(), cause })?;
    if status == 200 {
        return read(body).map_err(|cause| JoinError::NotALobby { url, cause });
    }
    // A terminal would obey control characters.
    let text = |refusal: Refusal| refusal.error.replace(char::is_control, " ");
    Err(match (status, serde_json::from_slice(&body).map(text)) {
        (401, Ok(cause)) => JoinError::SignedOut(cause),
        (410, Ok(_)) => JoinError::SeatGone,
        (_, Ok(cause)) => JoinError::Refused(cause),
        (502..=504, Err(_)) => {
            JoinError::Unreachable { url, cause: format!("its proxy answered {status}") }
        }
        (_, Err(_)) => JoinError::NotALobby { url, cause: format!("it answered {status}") },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::Admission;

    #[test]
    fn answers_that_hold_no_ticket_are_told_apart() {
        let read = |status, body: &str| {
            let answer = Ok(Answer { status, body: body.into() });
            interpret::<Admission>(String::new(), answer, &crate::lobby::calls::json).unwrap_err()
        };
        assert!(matches!(read(200, "<html>"), JoinError::NotALobby { .. }));
        assert!(matches!(read(404, ""), JoinError::NotALobby { .. }));
        assert!(matches!(read(502, "Bad Gateway"), JoinError::Unreachable { .. }));
        assert_eq!(read(401, r#"{"error":"who?"}"#), JoinError::SignedOut("who?".into()));
        assert_eq!(read(410, r#"{"error":"gone"}"#), JoinError::SeatGone);
        assert_eq!(read(503, r#"{"error":"full\u001b"}"#), JoinError::Refused("full ".into()));
    }
}
