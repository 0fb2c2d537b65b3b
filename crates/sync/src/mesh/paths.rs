//! Runs the [`Punch`] of each pair that met through a relay and would rather do without it.

use core::net::{IpAddr, SocketAddr};
use core::time::Duration;

use super::pairs::Way;
use super::punch::Punch;
use super::wire::{Envelope, Note, Token};
use super::{Member, Mesh};

/// How long a pair stays on the relay before it tries again.
const RETRY: Duration = Duration::from_secs(15);
/// The same if the other end did not answer: it may not have known yet that it wants to.
const UNANSWERED_RETRY: Duration = Duration::from_secs(2);
/// The most echoes that wait to be sent.
const MOST_ECHOES: usize = 256;

impl Mesh {
    /// Makes the offers and queues the probes that are due, and moves each pair to its best way.
    pub(super) fn seek_paths(&mut self, me: Member) {
        let Some(own) = self.own_addresses() else { return };
        let mut offers = Vec::new();
        for (&member, pair) in &mut self.pairs.pairs {
            if pair.seeks_a_path() && self.now >= pair.offer_at {
                pair.offer_at = self.now + UNANSWERED_RETRY;
                let punch = pair.punch.get_or_insert_with(|| Punch::new(self.pairs.seeds.draw()));
                offers.push((member, punch.token));
            }
            let Some(punch) = &mut pair.punch else { continue };
            let probe = Envelope::Probe { from: me, token: punch.token };
            self.probes.extend(punch.poll(self.now).iter().map(|&to| (to, probe)));
            let way = punch.path().map_or(Way::Relay(member), Way::Direct);
            pair.take_way(way);
        }
        for (member, token) in offers {
            self.offer(member, token, own);
        }
    }

    /// The older member answers an offer with its own.
    pub(super) fn handle_offer(&mut self, from: Member, token: Token, offered: &[SocketAddr]) {
        let own = self.own_addresses();
        let Some(pair) = self.pairs.pairs.get_mut(&from).filter(|_| self.options.direct) else {
            return;
        };
        pair.offer_at = self.now + RETRY;
        let is_older = self.me < Some(from);
        let punch =
            if is_older { Some(pair.punch.insert(Punch::new(token))) } else { pair.punch.as_mut() };
        let is_on_loopback =
            own.is_some_and(|[public, _]| public.is_some_and(|at| at.ip().is_loopback()));
        let is_fit = |address: &SocketAddr| match address.ip().to_canonical() {
            IpAddr::V4(ip) if ip.is_broadcast() => false,
            ip => {
                !ip.is_unspecified() && !ip.is_multicast() && (is_on_loopback || !ip.is_loopback())
            }
        };
        punch
            .into_iter()
            .for_each(|punch| punch.start(self.now, offered.iter().copied().filter(is_fit)));
        if is_older {
            self.offer(from, token, own.unwrap_or_default());
        }
    }

    pub(super) fn handle_probe(&mut self, me: Member, address: SocketAddr, envelope: Envelope) {
        let (Envelope::Probe { from, token } | Envelope::Echo { from, token }) = envelope else {
            return;
        };
        let Some(pair) = self.pairs.pairs.get_mut(&from) else { return };
        let Some(punch) = pair.punch.as_mut().filter(|punch| punch.token == token) else { return };
        match envelope {
            Envelope::Probe { .. } if self.probes.len() < MOST_ECHOES => {
                punch.handle_probe(address);
                self.probes.push_back((address, Envelope::Echo { from: me, token }));
            }
            Envelope::Echo { .. } if from < me => {
                punch.handle_echo(self.now, address);
                let way = punch.path().map_or(Way::Relay(from), Way::Direct);
                pair.take_way(way);
            }
            _ => {}
        }
    }

    pub(super) fn next_probe(&self) -> Option<Duration> {
        if !self.probes.is_empty() {
            return Some(self.now);
        }
        self.own_addresses()?;
        let wakes = self.pairs.pairs.values().flat_map(|pair| {
            [
                pair.seeks_a_path().then_some(pair.offer_at),
                pair.punch.as_ref().and_then(Punch::next_wake),
            ]
        });
        wakes.flatten().min()
    }

    fn offer(&mut self, to: Member, token: Token, own: [Option<SocketAddr>; 2]) {
        self.tell(to, &Note::Offer { token, candidates: own.into_iter().flatten().collect() });
    }

    /// Where the relay sees this member, and where its neighbours do. None if it seeks no paths, or
    /// reaches the relay by something other than UDP.
    fn own_addresses(&self) -> Option<[Option<SocketAddr>; 2]> {
        let seeks = self.options.direct && self.closed.is_none();
        let public = self.door.as_ref().filter(|_| seeks)?.seen_at?;
        Some([Some(public), self.options.local_address.filter(|&local| local != public)])
    }
}
