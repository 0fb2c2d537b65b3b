//! The server's half of the handshake. Its checks come in order of cost.

use core::time::Duration;

use super::path::Path;
use super::seats::Grant;
use super::table::{Peer, Unconfirmed};
use super::{Notice, Server};
use crate::connection::Connection;
use crate::handshake::{Limits, Message, Method, Nonce, Offer, Responder, VERSION, Verdict};
use crate::packet::Control;
use crate::{Address, Claims, ConnectionId, DropCause, IssuerKey, Refusal, SecretKey, Ticket};

/// How long an answered handshake waits for the client's first packet.
const CONFIRM_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_UNCONFIRMED: usize = 2048;
/// So that one ticket cannot fill the table.
const MAX_UNCONFIRMED_FOR_A_SEAT: usize = 4;
const MAX_QUEUED_REPLIES: usize = 1024;
const DEFAULT_BULK_BYTES: usize = 1 << 20;
const RTT_GUESS: Duration = Duration::from_millis(100);

/// Whom a server lets in.
pub(super) enum Policy {
    Tickets { node: SecretKey, issuer: IssuerKey },
    Code(String),
}

impl Policy {
    fn method(&self) -> Method {
        match self {
            Self::Tickets { .. } => Method::Ticket,
            Self::Code(_) => Method::Code,
        }
    }

    /// The time between key exchanges, and how far a burst of them may run ahead. For a code this
    /// limits guessing; otherwise it protects the matches' share of the processor.
    fn pace(&self) -> (Duration, Duration) {
        match self {
            Self::Code(code) if !code.is_empty() => {
                (Duration::from_millis(250), Duration::from_secs(8))
            }
            _ => (Duration::from_millis(2), Duration::from_millis(128)),
        }
    }
}

impl Server {
    pub(super) fn handle_request(
        &mut self,
        from: Address,
        request: Message,
    ) -> Result<(), DropCause> {
        let Message::Request { version, nonce, method, cookie, body } = request else {
            return Err(DropCause::Unknown);
        };
        if self.replies.len() >= MAX_QUEUED_REPLIES {
            return Err(DropCause::Overloaded);
        }
        if version != VERSION || method != self.policy.method() as u8 {
            self.reply(from, &Message::Mismatch { nonce, version: VERSION });
            return Err(DropCause::Refused);
        }
        if self.config.proves_addresses && !self.cookies.is_valid(self.now, from, nonce, cookie) {
            self.reply(
                from,
                &Message::Retry { nonce, cookie: self.cookies.make(self.now, from, nonce) },
            );
            return Ok(());
        }
        if let Some(&(slot, _)) = self.unconfirmed.get(&(from, nonce))
            && let Some(Peer { unconfirmed: Some(unconfirmed), .. }) = self.table.at(slot)
        {
            let body = unconfirmed.answer.clone();
            self.reply(from, &Message::Answer { nonce, body: &body });
            return Ok(());
        }
        let (cost, burst) = self.policy.pace();
        if self.exchanges.open_at(burst) > self.now || self.unconfirmed.len() >= MAX_UNCONFIRMED {
            return Err(DropCause::Overloaded);
        }
        self.exchanges.spend(self.now, cost);
        self.exchange_keys(from, nonce, body)
    }

    fn exchange_keys(&mut self, from: Address, nonce: Nonce, body: &[u8]) -> Result<(), DropCause> {
        let responder = match &self.policy {
            Policy::Tickets { node, .. } => {
                Responder::with_key(nonce, node, body, &mut self.entropy)
            }
            Policy::Code(code) => {
                Responder::with_code(nonce, code.as_bytes(), body, &mut self.entropy)
            }
        };
        let mut responder = responder.ok_or(DropCause::Forged)?;
        let offer = Offer::parse(&responder.offer).ok_or(DropCause::Malformed)?;
        let peer_limits = offer.limits;
        let (id, grant) = match self.judge(&responder, &offer) {
            Ok(admitted) => admitted,
            Err(refusal) => {
                let body = responder
                    .answer(&Verdict::Refused(refusal).to_bytes())
                    .ok_or(DropCause::Forged)?;
                self.reply(from, &Message::Answer { nonce, body: &body });
                return Err(DropCause::Refused);
            }
        };
        let place = grant.map(|grant| grant.place);
        if place.is_some()
            && self.unconfirmed.values().filter(|(_, other)| *other == place).count()
                >= MAX_UNCONFIRMED_FOR_A_SEAT
        {
            return Err(DropCause::Overloaded);
        }

        let limits = Limits {
            datagram_bytes: self.config.max_datagram_bytes,
            bulk_bytes: self.config.max_bulk_bytes.unwrap_or(DEFAULT_BULK_BYTES),
        };
        let answer = responder
            .answer(&Verdict::Accepted { slot: id.slot, limits }.to_bytes())
            .ok_or(DropCause::Forged)?;
        self.reply(from, &Message::Answer { nonce, body: &answer });
        let connection = Connection::new(
            self.now,
            &self.config,
            limits,
            &responder.agree(id.slot, peer_limits),
            RTT_GUESS,
        );
        let (key, deadline) = ((from, nonce), self.now + CONFIRM_TIMEOUT);
        let unconfirmed = Some(Unconfirmed { key, answer, deadline });
        self.table.insert(Peer { id, connection, path: Path::new(from), grant, unconfirmed });
        self.unconfirmed.insert(key, (id.slot, place));
        self.agenda.wake_by(id.slot, deadline);
        Ok(())
    }

    fn judge(
        &self,
        responder: &Responder,
        offer: &Offer,
    ) -> Result<(ConnectionId, Option<Grant>), Refusal> {
        let grant = match &self.policy {
            Policy::Tickets { node, issuer } => {
                let ticket =
                    Ticket::from_bytes(offer.ticket).map_err(|_| Refusal::TicketInvalid)?;
                let names_both = ticket.node_key() == node.public()
                    && Some(ticket.client_key()) == responder.client_key();
                if !names_both || !ticket.is_signed_by(*issuer) {
                    return Err(Refusal::TicketInvalid);
                }
                if ticket.expires_at() <= self.ticket_time() {
                    return Err(Refusal::TicketExpired);
                }
                Some(Grant::new(&ticket))
            }
            Policy::Code(_) => None,
        };
        let mut identity = self.config.identity;
        let of_room = grant.and_then(|grant| self.room_contents.get(&grant.claims().room()));
        identity.content = *of_room.unwrap_or(&identity.content);
        if offer.identity != identity {
            return Err(Refusal::Identity { client: offer.identity, server: identity });
        }
        if grant.is_some_and(|grant| self.seats.is_superseded(grant)) {
            return Err(Refusal::TicketSuperseded);
        }
        if !self.has_room_for(grant) {
            return Err(Refusal::Full);
        }
        Ok((self.table.next_id().ok_or(Refusal::Full)?, grant))
    }

    /// A full server still lets a player take over a seat, which adds no connection.
    fn has_room_for(&self, grant: Option<Grant>) -> bool {
        self.connections < self.config.max_connections
            || grant.is_some_and(|grant| self.seats.holder(grant).is_some())
    }

    /// Seats a client whose first packet has arrived, in place of whoever had the seat. If a newer
    /// ticket or the last free place has gone since its answer, it is sent away instead.
    pub(super) fn confirm(&mut self, slot: u16) {
        let Some(peer) = self.table.at(slot) else { return };
        let (id, grant) = (peer.id, peer.grant);
        let Some(unconfirmed) = peer.unconfirmed.take() else { return };
        self.unconfirmed.remove(&unconfirmed.key);

        let farewell = if grant.is_some_and(|grant| self.seats.is_superseded(grant)) {
            Some(Control::Replaced)
        } else {
            (!self.has_room_for(grant)).then_some(Control::Full)
        };
        let Some(peer) = self.table.at(slot) else { return };
        if let Some(farewell) = farewell {
            return peer.connection.turn_away(farewell);
        }
        // An answered ping gives the first measurement of the round trip.
        peer.connection.probe();

        if let Some(grant) = grant {
            if let Some(old) = self.seats.holder(grant).and_then(|old| self.table.get_mut(old)) {
                old.connection.evict();
                let old_slot = old.id.slot;
                self.attend(old_slot);
            }
            self.seats.take(self.ticket_time(), grant, id);
        }
        self.connections += 1;
        self.events.push(
            (id, Notice::Connected(grant.map_or(Claims::spectator(0, 0), Grant::claims))),
            &[],
        );
    }

    fn ticket_time(&self) -> Duration {
        let (then, ticket_time_then) = self.ticket_clock;
        ticket_time_then.saturating_add(self.now).saturating_sub(then)
    }

    fn reply(&mut self, to: Address, message: &Message) {
        let mut datagram = Vec::new();
        message.write(&mut datagram);
        self.replies.push_back((to, datagram));
    }
}
