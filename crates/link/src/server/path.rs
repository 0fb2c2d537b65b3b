//! Where a client is, and how the server follows it to a new address.
//!
//! An authentic packet from a new address may be a copy that someone else sent from there. So the
//! server keeps sending to the old address until the client echoes a token that went only to the
//! new one, and meanwhile sends the new one no more bytes than came from it.

use core::time::Duration;

use crate::Address;
use crate::connection::CHALLENGE_BYTES;

const CHALLENGE_GAP: Duration = Duration::from_millis(50);

struct Candidate {
    address: Address,
    token: u64,
    credit_bytes: usize,
    challenged_at: Option<Duration>,
    challenge_due: bool,
}

pub(super) struct Path {
    pub(super) address: Address,
    candidate: Option<Candidate>,
}

impl Path {
    pub(super) fn new(address: Address) -> Self {
        Self { address, candidate: None }
    }

    /// Notes where the newest authentic packet came from. Challenges are repeated only as such
    /// packets keep coming, so they need no timer.
    pub(super) fn on_packet(
        &mut self,
        now: Duration,
        from: Address,
        datagram_bytes: usize,
        token: impl FnOnce() -> u64,
    ) {
        if from == self.address {
            return;
        }
        self.candidate.take_if(|candidate| candidate.address != from);
        let candidate = self.candidate.get_or_insert_with(|| Candidate {
            address: from,
            token: token(),
            credit_bytes: 0,
            challenged_at: None,
            challenge_due: false,
        });
        candidate.credit_bytes = candidate.credit_bytes.saturating_add(datagram_bytes);
        candidate.challenge_due = candidate.credit_bytes >= CHALLENGE_BYTES
            && candidate.challenged_at.is_none_or(|at| now >= at + CHALLENGE_GAP);
    }

    /// Moves to the candidate address if this is its token, and says whether it did.
    pub(super) fn on_response(&mut self, token: u64) -> bool {
        let proven = self.candidate.take_if(|candidate| candidate.token == token);
        proven.map(|candidate| self.address = candidate.address).is_some()
    }

    pub(super) fn has_challenge(&self) -> bool {
        self.candidate.as_ref().is_some_and(|candidate| candidate.challenge_due)
    }

    /// The address and the token of a challenge to send now.
    pub(super) fn take_challenge(&mut self, now: Duration) -> Option<(Address, u64)> {
        let candidate = self.candidate.as_mut().filter(|candidate| candidate.challenge_due)?;
        candidate.credit_bytes -= CHALLENGE_BYTES;
        (candidate.challenge_due, candidate.challenged_at) = (false, Some(now));
        Some((candidate.address, candidate.token))
    }
}
