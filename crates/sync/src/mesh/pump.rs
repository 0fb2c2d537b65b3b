//! Moves a mesh's datagrams in and out, and acts on what its links report.

use core::time::Duration;

use midlane_link::limits::IP_UDP_BYTES;
use midlane_link::{Address, Channel};

use super::door::Word;
use super::pairs::{News, Way};
use super::search::seen_from;
use super::wire::{Envelope, Note, PAYLOAD};
use super::{ABSENCE, ENTRY_TIMEOUT, LAST_WORDS, Member, Mesh, MeshError, MeshEvent};

/// The most bytes of events that wait to be polled. Past it, arriving datagrams are dropped.
const BACKLOG_BYTES: usize = 32 << 20;

pub(super) fn weight(event: &MeshEvent) -> usize {
    size_of::<MeshEvent>()
        + match event {
            MeshEvent::Message { bytes, .. } | MeshEvent::FromRelay { bytes, .. } => bytes.len(),
            _ => 0,
        }
}

impl Mesh {
    /// Takes a datagram from anyone. One that is not a member's or the relay's is dropped.
    pub fn handle_datagram(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        self.now = self.now.max(now);
        self.traffic.1 += (datagram.len() + IP_UDP_BYTES) as u64;
        let opened = Envelope::open(datagram).filter(|_| self.backlog_bytes < BACKLOG_BYTES);
        let Some((envelope, inner)) = opened else { return };
        let (now, takes_knocks, has_relay) = (self.now, self.takes_knocks(), self.has_relay());
        let door = self.door.as_mut().filter(|door| door.address == from);
        match (envelope, from, door, self.me) {
            (Envelope::Answer, _, Some(door), _) => door.link.handle_datagram(now, inner),
            (Envelope::Forwarded { from }, _, Some(_), Some(me)) => {
                self.pairs.handle_datagram(now, me, (from, Way::Relay(from)), inner);
            }
            // Where there is a relay, it alone says who a newcomer is.
            (Envelope::Direct { from }, Address::Udp(address), _, Some(me))
                if !has_relay || self.pairs.stats(from).is_some() =>
            {
                self.pairs.handle_datagram(now, me, (from, Way::Direct(address)), inner);
            }
            (Envelope::Knock, Address::Udp(_), _, Some(_)) if takes_knocks => {
                self.porter.link.handle_datagram(now, from, inner);
            }
            (_, Address::Udp(address), _, Some(me)) => self.handle_probe(me, address, envelope),
            _ => {}
        }
        self.drain();
    }

    /// Runs the timers, and gives the next datagram with its destination. Call it until it gives
    /// none: after sending messages, after handling datagrams, and at [`next_wake`](Self::next_wake).
    pub fn poll_datagram(&mut self, now: Duration) -> Option<(Address, &[u8])> {
        self.now = self.now.max(now);
        self.keep_deadline();
        self.watch_relay();
        self.search();
        let Some(to) = self.write_datagram() else {
            self.pairs.drain();
            self.drain();
            // Only now has every link seen the time, and so knows how long it has been silent.
            let me = self.me.filter(|_| self.takes_knocks());
            self.porter.answer(self.now, me, &mut self.pairs);
            return None;
        };
        self.traffic.0 += (self.buffer.len() + IP_UDP_BYTES) as u64;
        Some((to, &self.buffer))
    }

    /// When [`poll_datagram`](Self::poll_datagram) next has work, which may be already. None once
    /// the mesh has closed and has said so.
    pub fn next_wake(&self) -> Option<Duration> {
        let door = self.door.as_ref().and_then(|door| door.next_wake());
        let links = [door, self.porter.next_wake(), self.pairs.next_wake()];
        let at = links
            .into_iter()
            .chain([self.deadline, self.search_at, self.next_probe()])
            .flatten()
            .min()?;
        Some(at.max(self.now))
    }

    fn write_datagram(&mut self) -> Option<Address> {
        let Self { door, porter, pairs, buffer, now, .. } = self;
        if let Some(door) = door.as_mut()
            && let Some(datagram) = door.poll_datagram(*now)
        {
            Envelope::Knock.seal(datagram, buffer);
            return Some(door.address);
        }
        if let Some((to, datagram)) = porter.link.poll_datagram(*now) {
            Envelope::Answer.seal(datagram, buffer);
            return Some(to);
        }
        let me = self.me?;
        let relay = door.as_ref().and_then(|door| Some((door.address, door.pass?)));
        while let Some((way, datagram)) = pairs.poll_datagram(*now) {
            let (to, envelope) = match (way, relay) {
                (Way::Direct(to), _) => (to.into(), Envelope::Direct { from: me }),
                (Way::Relay(to), Some((relay, pass))) => (relay, Envelope::Forward { pass, to }),
                (Way::Relay(_), None) => continue,
            };
            envelope.seal(datagram, buffer);
            return Some(to);
        }
        self.seek_paths(me);
        let (to, probe) = self.probes.pop_front()?;
        probe.seal(&[], &mut self.buffer);
        Some(to.into())
    }

    fn keep_deadline(&mut self) {
        if !self.is_inside && self.closed.is_none() {
            self.deadline.get_or_insert(self.now + ENTRY_TIMEOUT);
        }
        if self.deadline.take_if(|deadline| self.now >= *deadline).is_some() {
            self.door.iter_mut().for_each(|door| door.link.close(0));
            self.end(MeshError::Unreachable);
        }
    }

    fn watch_relay(&mut self) {
        let pairs = &self.pairs;
        let is_heard = |member| pairs.stats(member).is_some_and(|link| link.silence < ABSENCE);
        let hears_others =
            || pairs.linked().any(|each| pairs.address(each).is_some() && is_heard(each));
        if self.closed.is_none()
            && self.door.as_mut().is_some_and(|door| door.has_died(hears_others))
        {
            self.lose_door(MeshError::RelayStopped);
        }
    }

    fn drain(&mut self) {
        while let Some(word) = self.door.as_mut().and_then(|door| door.poll_word(self.now)) {
            match word {
                _ if self.closed.is_some() => {}
                Word::Note(note) => self.handle_door_note(note),
                Word::Message(channel, bytes) => self.push(MeshEvent::FromRelay { channel, bytes }),
                Word::Closed(error) => self.lose_door(error),
            }
        }
        while let Some((member, news)) = self.pairs.news.pop_front() {
            match news {
                _ if self.closed.is_some() => {}
                News::Linked => self.greet(member),
                News::Message(channel, bytes) => self.handle_message(member, channel, bytes),
                News::Unlinked => self.push(MeshEvent::Left(member)),
                News::Failed(error @ MeshError::Refused(_)) if !self.is_inside => self.end(error),
                News::Failed(_) => {}
            }
        }
    }

    fn handle_door_note(&mut self, note: Note) {
        let Some(door) = &self.door else { return };
        let lan = match door.address {
            Address::Udp(address) if !door.is_relay => Some(address),
            _ => None,
        };
        match (note, self.me, lan) {
            (Note::Welcome { you, roster, .. }, None, _) => {
                self.me = Some(you);
                if roster.is_empty() {
                    (self.is_inside, self.deadline) = (true, None);
                }
                for (member, address) in roster.into_iter().filter(|(member, _)| *member < you) {
                    let direct = lan.map(|door| address.map_or(door, |at| seen_from(door, at)));
                    self.pairs.dial(member, direct.map_or(Way::Relay(member), Way::Direct));
                }
            }
            (Note::Redirect { to }, None, Some(door)) => self.redirect(seen_from(door, to)),
            (Note::Arrived { member }, Some(me), None) if member < me => {
                self.pairs.dial(member, Way::Relay(member));
            }
            (Note::Gone { member }, _, None) => self.pairs.close(|each| each == member),
            _ => {}
        }
    }

    /// A room outlives its relay if that was no arbiter, or said goodbye, and some pair is direct.
    fn lose_door(&mut self, error: MeshError) {
        let Some(door) = self.door.take() else { return };
        let Some(me) = self.me else { return self.end(error) };
        if !door.is_relay {
            return;
        }
        let direct: Vec<_> = self.members().filter(|&each| self.address(each).is_some()).collect();
        let is_cut_off =
            door.verdict(self.now, Some(me)).is_some() && error != MeshError::RelayStopped;
        if is_cut_off || direct.is_empty() {
            return self.end(error);
        }
        self.pairs.close(|member| !direct.contains(&member));
    }

    fn greet(&mut self, member: Member) {
        (self.is_inside, self.deadline) = (true, None);
        if let Some(door) =
            self.door.as_mut().filter(|door| door.is_relay && Some(member) > self.me)
        {
            door.tell(&Note::Vouch { member });
        }
        if !self.card.is_empty() {
            self.tell(member, &Note::Card { bytes: self.card.clone() });
        }
        self.push(MeshEvent::Joined(member));
    }

    fn handle_message(&mut self, from: Member, channel: Channel, mut bytes: Vec<u8>) {
        if channel == Channel::Ordered {
            if bytes.first() != Some(&PAYLOAD) {
                return match (Note::read(&bytes), self.pairs.pairs.get_mut(&from)) {
                    (Some(Note::Card { bytes }), Some(pair)) => pair.card = Some(bytes),
                    (Some(Note::Offer { token, candidates }), _) => {
                        self.handle_offer(from, token, &candidates);
                    }
                    (Some(Note::Query { member }), _) => self.handle_query(from, member),
                    (Some(Note::Sighting { member, at }), _) => {
                        self.handle_sighting(from, member, at);
                    }
                    _ => {}
                };
            }
            bytes.remove(0);
        }
        self.push(MeshEvent::Message { from, channel, bytes });
    }

    pub(super) fn end(&mut self, error: MeshError) {
        if self.closed.is_some() {
            return;
        }
        self.closed = Some(error);
        self.pairs.close(|_| true);
        self.deadline = None;
        match &mut self.door {
            Some(door) if door.pass.is_some() && self.is_inside => {
                door.tell(&Note::Leaving {});
                self.deadline = Some(self.now + LAST_WORDS);
            }
            Some(door) => door.link.close(0),
            None => {}
        }
        self.push(MeshEvent::Closed(error));
    }

    fn push(&mut self, event: MeshEvent) {
        self.backlog_bytes += weight(&event);
        self.events.push_back(event);
    }
}
