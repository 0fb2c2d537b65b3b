//! A member's links to the others. The newer of two members dials, and the older one listens.

use core::net::SocketAddr;
use core::time::Duration;
use std::collections::{BTreeMap, VecDeque};

use midlane_link::{
    Address, Channel, Client, ClientEvent, Config, ConnectionId, SendError, Server, ServerEvent,
    Stats, internal::Seeds,
};

use super::punch::Punch;
use super::{MOST_MEMBERS, Member, MeshError};

/// How a datagram travels between two members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Relay(Member),
    Direct(SocketAddr),
}

pub(super) enum News {
    Linked,
    Message(Channel, Vec<u8>),
    Unlinked,
    /// A dial came to nothing.
    Failed(MeshError),
}

enum End {
    Dialled { link: Box<Client>, way: Way },
    Accepted(ConnectionId),
}

pub(super) struct Pair {
    end: End,
    is_linked: bool,
    pub(super) card: Option<Vec<u8>>,
    pub(super) punch: Option<Punch>,
    /// When the end that dialled next offers a direct path.
    pub(super) offer_at: Duration,
}

impl Pair {
    fn new(end: End) -> Self {
        let is_linked = matches!(end, End::Accepted(_));
        Self { end, is_linked, card: None, punch: None, offer_at: Duration::ZERO }
    }

    /// Whether this end dialled, is linked, and goes through the relay.
    pub(super) fn seeks_a_path(&self) -> bool {
        self.is_linked && matches!(self.end, End::Dialled { way: Way::Relay(_), .. })
    }

    /// Only the end that dialled picks the way. The other's link follows it.
    pub(super) fn take_way(&mut self, new: Way) {
        if let End::Dialled { link, way } = &mut self.end
            && core::mem::replace(way, new) != new
        {
            link.path_changed();
        }
    }
}

pub(super) struct Pairs {
    pub(super) config: Config,
    pub(super) code: String,
    pub(super) seeds: Seeds,
    listener: Server,
    pub(super) pairs: BTreeMap<Member, Pair>,
    /// The highest number that anyone has had.
    pub(super) newest: Member,
    /// Emptied by the mesh after every call.
    pub(super) news: VecDeque<(Member, News)>,
}

impl Pairs {
    pub(super) fn new(config: Config, code: String, mut seeds: Seeds) -> Self {
        let listener = Server::with_code(config.clone(), &code, seeds.draw());
        let (pairs, news) = Default::default();
        Self { config, code, seeds, listener, pairs, newest: Member(0), news }
    }

    pub(super) fn dial(&mut self, member: Member, way: Way) {
        if self.pairs.len() < MOST_MEMBERS && !self.pairs.contains_key(&member) {
            let link = Client::with_code(self.config.clone(), &self.code, self.seeds.draw());
            self.pairs.insert(member, Pair::new(End::Dialled { link: link.into(), way }));
        }
    }

    /// Takes a datagram that says it is `from`'s. The links find out whether it is.
    pub(super) fn handle_datagram(
        &mut self,
        now: Duration,
        me: Member,
        (from, way): (Member, Way),
        datagram: &[u8],
    ) {
        if from > me {
            let address = match way {
                Way::Relay(member) => Address::Stream(member.0.into()),
                Way::Direct(address) => address.into(),
            };
            self.listener.handle_datagram(now, address, datagram);
            self.drain_listener(Some(from));
        } else if let Some(pair) = self.pairs.get_mut(&from)
            && let End::Dialled { link, way: old } = &mut pair.end
        {
            // Without a punch to pick the way, it follows the other end to a new address.
            let is_new = matches!((*old, way), (Way::Direct(old), Way::Direct(new)) if old != new);
            let before = (is_new && pair.punch.is_none()).then(|| link.stats().received);
            link.handle_datagram(now, datagram);
            if before.is_some_and(|before| before != link.stats().received) {
                pair.take_way(way);
            }
            self.drain_dialled();
        }
    }

    pub(super) fn poll_datagram(&mut self, now: Duration) -> Option<(Way, &[u8])> {
        if let Some((to, datagram)) = self.listener.poll_datagram(now) {
            let way = match to {
                Address::Stream(number) => Way::Relay(Member(number as u16)),
                Address::Udp(address) => Way::Direct(address),
            };
            return Some((way, datagram));
        }
        self.pairs.values_mut().find_map(|pair| match &mut pair.end {
            End::Dialled { link, way } => Some((*way, link.poll_datagram(now)?)),
            End::Accepted(_) => None,
        })
    }

    /// Collects the news of the timers.
    pub(super) fn drain(&mut self) {
        self.drain_listener(None);
        self.drain_dialled();
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        let dialled = self.pairs.values().filter_map(|pair| match &pair.end {
            End::Dialled { link, .. } => link.next_wake(),
            End::Accepted(_) => None,
        });
        dialled.chain(self.listener.next_wake()).min()
    }

    pub(super) fn send(&mut self, to: Member, on: Channel, bytes: &[u8]) -> Result<(), SendError> {
        match &mut self.pairs.get_mut(&to).ok_or(SendError::NotConnected)?.end {
            End::Dialled { link, .. } => link.send(on, bytes),
            End::Accepted(id) => self.listener.send(*id, on, bytes),
        }
    }

    /// Ends the links to the members that `is_meant` picks.
    pub(super) fn close(&mut self, is_meant: impl Fn(Member) -> bool) {
        for (_, pair) in self.pairs.iter_mut().filter(|(member, _)| is_meant(**member)) {
            match &mut pair.end {
                End::Dialled { link, .. } => link.close(0),
                End::Accepted(id) => self.listener.close(*id, 0),
            }
        }
        self.drain();
    }

    pub(super) fn linked(&self) -> impl Iterator<Item = Member> {
        self.pairs.iter().filter(|(_, pair)| pair.is_linked).map(|(&member, _)| member)
    }

    /// The older members, whether or not they have answered.
    pub(super) fn dialled(&self) -> impl Iterator<Item = Member> {
        let dials = |(_, pair): &(_, &Pair)| matches!(pair.end, End::Dialled { .. });
        self.pairs.iter().filter(dials).map(|(&member, _)| member)
    }

    pub(super) fn stats(&self, member: Member) -> Option<Stats> {
        match &self.pairs.get(&member).filter(|pair| pair.is_linked)?.end {
            End::Dialled { link, .. } => Some(link.stats()),
            End::Accepted(id) => self.listener.stats(*id),
        }
    }

    /// Where a member is reached, unless that is through the relay.
    pub(super) fn address(&self, member: Member) -> Option<SocketAddr> {
        match self.pairs.get(&member)?.end {
            End::Dialled { way: Way::Direct(address), .. } => Some(address),
            End::Dialled { .. } => None,
            End::Accepted(id) => match self.listener.address(id)? {
                Address::Udp(address) => Some(address),
                Address::Stream(_) => None,
            },
        }
    }

    /// `caller` sent the datagram that has just been handled, so any new connection is theirs.
    fn drain_listener(&mut self, caller: Option<Member>) {
        let Self { listener, pairs, news, newest, .. } = self;
        while let Some(event) = listener.poll_event() {
            let holder = |id| {
                let holds = |pair: &Pair| matches!(pair.end, End::Accepted(own) if own == id);
                pairs.iter().find_map(|(&member, pair)| holds(pair).then_some(member))
            };
            match event {
                ServerEvent::Connected { id, .. } => {
                    match caller.filter(|member| !pairs.contains_key(member)) {
                        Some(member) => {
                            pairs.insert(member, Pair::new(End::Accepted(id)));
                            *newest = member.max(*newest);
                            news.push_back((member, News::Linked));
                        }
                        None => listener.close(id, 0),
                    }
                }
                ServerEvent::Message { id, channel, bytes } => {
                    news.extend(
                        holder(id).map(|from| (from, News::Message(channel, bytes.into()))),
                    );
                }
                ServerEvent::Closed { id, .. } => {
                    if let Some(member) = holder(id) {
                        pairs.remove(&member);
                        news.push_back((member, News::Unlinked));
                    }
                }
                _ => {}
            }
        }
    }

    /// A link that has closed stays until it has said so.
    fn drain_dialled(&mut self) {
        self.pairs.retain(|&member, Pair { end, is_linked, .. }| {
            let End::Dialled { link, .. } = end else { return true };
            while let Some(event) = link.poll_event() {
                let news = match event {
                    ClientEvent::Connected => News::Linked,
                    ClientEvent::Message { channel, bytes } => News::Message(channel, bytes.into()),
                    ClientEvent::Closed { .. } if *is_linked => News::Unlinked,
                    ClientEvent::Closed { reason } => News::Failed(MeshError::of(reason)),
                    _ => continue,
                };
                *is_linked = matches!(news, News::Linked | News::Message(..));
                self.news.push_back((member, news));
            }
            link.next_wake().is_some()
        });
    }
}
