//! Lets newcomers into a room that has no relay.
//!
//! Any member answers a knock, but only the oldest that is still heard gives out numbers. So the
//! room outlives its founder, and no two newcomers get one number.

use core::net::SocketAddr;
use core::time::Duration;

use midlane_link::{Address, Channel, Server, ServerEvent};

use super::pairs::Pairs;
use super::wire::Note;
use super::{ENTRY_TIMEOUT, MOST_MEMBERS, Member, MeshError, SILENCE};

pub(super) struct Porter {
    pub(super) link: Server,
    /// Those who have been given a number lately, and may not have dialled yet.
    expected: Vec<(Member, SocketAddr, Duration)>,
}

impl Porter {
    pub(super) fn new(link: Server) -> Self {
        Self { link, expected: Vec::new() }
    }

    /// Answers those who have shown that they know the code.
    pub(super) fn answer(&mut self, now: Duration, me: Member, pairs: &mut Pairs) {
        while let Some(event) = self.link.poll_event() {
            let ServerEvent::Connected { id, .. } = event else { continue };
            let Some(Address::Udp(from)) = self.link.address(id) else { continue };
            let note = self.judge(now, me, from, pairs);
            if let Some(note) = &note {
                _ = self.link.send(id, Channel::Ordered, &note.to_bytes());
            }
            self.link.close(id, note.map_or(MeshError::RoomFull, |_| MeshError::Lost).code());
        }
    }

    fn judge(
        &mut self,
        now: Duration,
        me: Member,
        from: SocketAddr,
        pairs: &mut Pairs,
    ) -> Option<Note> {
        if let Some(to) = elder(me, pairs) {
            return Some(Note::Redirect { to });
        }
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

/// The address of the oldest member that is heard, unless that is `me`.
pub(super) fn elder(me: Member, pairs: &Pairs) -> Option<SocketAddr> {
    let is_heard =
        |&member: &Member| pairs.stats(member).is_some_and(|link| link.silence < SILENCE);
    pairs.linked().filter(|&member| member < me).filter(is_heard).find_map(|m| pairs.address(m))
}
