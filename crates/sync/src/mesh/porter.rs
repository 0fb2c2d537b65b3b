//! Lets newcomers into a room that has no relay.
//!
//! Any member answers a knock, but only the oldest that is still heard gives out numbers. So the
//! room outlives its founder, and no two newcomers get one number.

use core::net::SocketAddr;
use core::time::Duration;
use std::collections::VecDeque;

use midlane_link::{Address, Channel, ConnectionId, Server, ServerEvent};

use super::pairs::Pairs;
use super::wire::Note;
use super::{ENTRY_TIMEOUT, MOST_MEMBERS, Member, MeshError, SILENCE};

/// How long an older member has to show that it is still there, before a newcomer passes it by.
const CHECK_TIME: Duration = Duration::from_millis(400);

pub(super) struct Porter {
    pub(super) link: Server,
    /// The newcomers that have yet to be answered, oldest first, with when each came.
    waiting: VecDeque<(ConnectionId, Duration)>,
    /// Those who have been given a number lately, and may not have dialled yet.
    expected: Vec<(Member, SocketAddr, Duration)>,
}

impl Porter {
    pub(super) fn new(link: Server) -> Self {
        Self { link, waiting: VecDeque::new(), expected: Vec::new() }
    }

    /// Answers those who have shown that they know the code. None is sent on to a member that has
    /// not been heard since it came. `me` is none while this member lets no one in.
    pub(super) fn answer(&mut self, now: Duration, me: Option<Member>, pairs: &mut Pairs) {
        let Some(me) = me else { return self.waiting.clear() };
        while let Some(event) = self.link.poll_event() {
            let ServerEvent::Connected { id, .. } = event else { continue };
            self.waiting.push_back((id, now));
            for (member, _) in elders(me, pairs, SILENCE).collect::<Vec<_>>() {
                // Any reliable message is acknowledged at once.
                _ = pairs.send(member, Channel::Ordered, &Note::Ping {}.to_bytes());
            }
        }
        while let Some(&(id, since)) = self.waiting.front() {
            let elder = elders(me, pairs, now - since).next();
            if elder != elders(me, pairs, SILENCE).next() && now < since + CHECK_TIME {
                break;
            }
            self.waiting.pop_front();
            let Some(Address::Udp(from)) = self.link.address(id) else { continue };
            let redirect = elder.map(|(_, to)| Note::Redirect { to });
            let note = redirect.or_else(|| self.welcome(now, me, from, pairs));
            if let Some(note) = &note {
                _ = self.link.send(id, Channel::Ordered, &note.to_bytes());
            }
            self.link.close(id, note.map_or(MeshError::RoomFull, |_| MeshError::Lost).code());
        }
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        let check = self.waiting.front().map(|&(_, since)| since + CHECK_TIME);
        check.into_iter().chain(self.link.next_wake()).min()
    }

    fn welcome(
        &mut self,
        now: Duration,
        me: Member,
        from: SocketAddr,
        pairs: &mut Pairs,
    ) -> Option<Note> {
        self.expected.retain(|&(member, _, until)| now < until && pairs.stats(member).is_none());
        let linked = pairs.linked().filter_map(|member| Some((member, pairs.address(member)?)));
        let known = linked.chain(self.expected.iter().map(|&(member, at, _)| (member, at)));
        let roster: Vec<_> =
            known.map(|(member, at)| (member, Some(at))).chain([(me, None)]).collect();
        if roster.len() >= MOST_MEMBERS {
            return None;
        }
        let you = Member(pairs.newest.max(me).0.checked_add(1)?);
        pairs.newest = you;
        self.expected.push((you, from, now + ENTRY_TIMEOUT));
        Some(Note::Welcome { you, pass: 0, arbitrates: false, roster })
    }
}

/// The members before `me` that have been heard `within` this long, oldest first.
pub(super) fn elders(
    me: Member,
    pairs: &Pairs,
    within: Duration,
) -> impl Iterator<Item = (Member, SocketAddr)> {
    pairs.linked().filter(move |&member| member < me).filter_map(move |member| {
        pairs.stats(member).filter(|link| link.silence < within)?;
        Some((member, pairs.address(member)?))
    })
}
