//! The host models: the dedicated model, with the leader's device for its server.
//!
//! The next in the succession follows the whole match from its frames, so it can take over from
//! the last that reached it.

use core::time::Duration;
use std::sync::Arc;

use midlane_link::Channel;
use midlane_world::{Frame, Game, Outcome, Seat, Simulation, Tick, internal::Malformed};

use super::{Ask, Common, Party, message::Message, post::Post};
use crate::{
    Disconnect, RoomOptions, SessionOptions,
    authority::{Authority, MOST_BEHIND, Peer},
    mesh::Member,
    message::Control,
    replica::Replica,
    time::{Micros, duration, micros},
};

pub(super) struct Hosted<G: Game> {
    game: Arc<G>,
    room: RoomOptions,
    options: SessionOptions,
    role: Role<G>,
    /// What the host has sent to its own player.
    loopback: Vec<(Channel, Vec<u8>)>,
    /// None until a host's welcome.
    pub(super) replica: Option<Replica<G>>,
    /// Who gave that welcome, while its snapshots are still to be followed.
    welcomed_by: Option<Member>,
    /// When the last snapshot came.
    shown_at: Micros,
    /// The last host's match, which is drawn until the new one's first snapshot.
    former: Option<Replica<G>>,
}

enum Role<G: Game> {
    Guest,
    Successor(Box<Simulation<G>>),
    Host(Box<Authority<G>>),
}

impl<G: Game> Hosted<G> {
    pub(super) fn new(game: &Arc<G>, party: &Party, common: &mut Common<G>) -> Self {
        let mut room = party.room.clone();
        room.spectator_delay.get_or_insert_default();
        room.record = false;
        let mut hosted = Self {
            game: game.clone(),
            room,
            options: party.session.clone(),
            role: Role::Guest,
            loopback: Vec::new(),
            replica: None,
            welcomed_by: None,
            shown_at: common.post.now,
            former: None,
        };
        if common.council.is_leader() {
            let new = Simulation::new(game.clone(), party.setup);
            common.chronicle.start(&new, &Frame::new(party.setup.seats()));
            hosted.succeed(new);
            hosted.regroup(true, common);
        }
        hosted
    }

    /// The whole match, on the host and its successor.
    pub(super) fn confirmed(&self) -> Option<&Simulation<G>> {
        match &self.role {
            Role::Guest => None,
            Role::Successor(simulation) => Some(simulation),
            Role::Host(authority) => Some(authority.confirmed()),
        }
    }

    pub(super) fn authority(&self) -> Option<&Authority<G>> {
        if let Role::Host(authority) = &self.role { Some(authority) } else { None }
    }

    /// Stands ready to take over from this state.
    pub(super) fn succeed(&mut self, state: Simulation<G>) {
        self.role = Role::Successor(Box::new(state));
    }

    pub(super) fn follow(
        &mut self,
        first: Tick,
        frames: &[Frame<G::Input>],
        common: &mut Common<G>,
    ) {
        if let Role::Successor(simulation) = &mut self.role
            && first == simulation.tick() + 1
        {
            for frame in frames {
                simulation.advance(frame);
                common.chronicle.witness(frame, simulation);
            }
        }
    }

    /// Gives up every part in the match, until a host's next welcome.
    pub(super) fn suspend(&mut self) {
        (self.role, self.welcomed_by) = (Role::Guest, None);
    }

    /// Acts on a new roster, in which this peer has a place.
    pub(super) fn regroup(&mut self, has_new_leader: bool, common: &mut Common<G>) {
        if has_new_leader {
            self.welcomed_by = None;
            if let Role::Successor(state) = core::mem::replace(&mut self.role, Role::Guest)
                && common.council.is_leader()
            {
                let host = Authority::resume(*state, self.room.clone(), duration(common.post.now));
                self.role = Role::Host(Box::new(host));
            }
        }
        let Role::Host(authority) = &mut self.role else { return };
        let Common { council, post, chronicle, .. } = common;
        let seated: Vec<_> = authority.peers().filter(|(_, seat)| seat.is_some()).collect();
        for &(peer, _) in
            seated.iter().filter(|(peer, _)| council.roster.place(member(*peer)).is_none())
        {
            authority.leave(peer);
        }
        let heir = council.roster.members().nth(1);
        chronicle.followers.retain(|&follower| Some(follower) == heir);
        let is_new = |member: Member| seated.iter().all(|&(peer, _)| peer != member.0.into());
        let places = council.roster.places.clone();
        for place in places.iter().filter(|place| is_new(place.member)) {
            // Only a match that is over refuses a seat, and its players have been told.
            _ = self.admit(place.member, Some(place.seat), council.me, post);
        }
        if let Some((heir, state)) = heir.zip(self.confirmed())
            && chronicle.followers.is_empty()
        {
            chronicle.show(heir, state, post);
            chronicle.followers.insert(heir);
        }
    }

    /// As the host `me`, starts sending snapshots to `guest`.
    pub(super) fn admit(
        &mut self,
        guest: Member,
        seat: Option<Seat>,
        me: Member,
        post: &mut Post<G::Input>,
    ) -> Result<(), Disconnect> {
        let Role::Host(authority) = &mut self.role else { return Err(Disconnect::NoMatch) };
        // One byte goes to the message's kind.
        let most_bytes = post.mesh.max_message_bytes(Channel::Unreliable).saturating_sub(1);
        let now = duration(post.now);
        authority.leave(guest.0.into());
        authority.join(
            now,
            guest.0.into(),
            seat,
            most_bytes,
            &mut outlet(me, post, &mut self.loopback),
        )
    }

    pub(super) fn dismiss(&mut self, guest: Member) {
        if let Role::Host(authority) = &mut self.role {
            authority.leave(guest.0.into());
        }
    }

    pub(super) fn handle_upward(
        &mut self,
        from: Member,
        bytes: &[u8],
        post: &Post<G::Input>,
    ) -> Result<(), Malformed> {
        let Role::Host(authority) = &mut self.role else { return Ok(()) };
        let rtt = post.mesh.stats(from).map_or(Duration::ZERO, |link| link.rtt + 2 * link.jitter);
        authority.handle_message(duration(post.now), from.0.into(), rtt, bytes)
    }

    /// Takes a message from the leader.
    pub(super) fn handle_downward(
        &mut self,
        (from, channel, bytes): (Member, Channel, &[u8]),
        post: &Post<G::Input>,
    ) -> Result<(), Malformed> {
        self.wait_for_the_host(post.now);
        let replica = self.replica.as_mut().filter(|_| self.welcomed_by == Some(from));
        if channel != Channel::Ordered {
            // A snapshot that overtakes the welcome cannot be read yet, and another will come.
            let Some(replica) = replica else { return Ok(()) };
            self.shown_at = post.now;
            replica.handle_snapshot(duration(post.now), duration(post.rtt(from)), bytes)?;
            self.former.take_if(|_| replica.snapshot().is_some());
            return Ok(());
        }
        match Control::read(bytes)? {
            Control::Over(outcome, last) => {
                replica.into_iter().for_each(|it| it.finish(outcome, last))
            }
            Control::Welcome(welcome) => {
                let mut new = Replica::new(&self.game, &welcome, self.options.clone());
                if let Some(mut old) = self.replica.take() {
                    new.inherit(&mut old);
                    self.former.get_or_insert(old);
                }
                (self.replica, self.welcomed_by) = (Some(new), Some(from));
            }
        }
        Ok(())
    }

    pub(super) fn update(
        &mut self,
        common: &mut Common<G>,
        input: Ask<G>,
    ) -> Result<(), Malformed> {
        let Common { council, post, chronicle, .. } = common;
        let (me, now) = (council.me, duration(post.now));
        if let Role::Host(authority) = &mut self.role
            && !council.is_adrift(post.now)
        {
            let outlet = &mut outlet(me, post, &mut self.loopback);
            authority.advance_witnessed(now, outlet, &mut |frame, after| {
                chronicle.witness(frame, after)
            });
        }
        for (channel, bytes) in core::mem::take(&mut self.loopback) {
            self.handle_downward((me, channel, &bytes), post)?;
        }
        self.wait_for_the_host(post.now);
        let Some((replica, host)) = self.replica.as_mut().zip(self.welcomed_by) else {
            return Ok(());
        };
        let made = replica.update(now, input);
        match made.map(<[u8]>::to_vec) {
            Some(bytes) if host == me => self.handle_upward(me, &bytes, post)?,
            Some(bytes) => post.send_on(host, Channel::Unreliable, &Message::ToHost(bytes)),
            None => {}
        }
        Ok(())
    }

    /// Unlike a server, a host may stand still, and makes up for only so much of that time. A guest
    /// that ran on would then have to wait for as long again.
    fn wait_for_the_host(&mut self, now: Micros) {
        if now - self.shown_at > MOST_BEHIND {
            self.replica.iter_mut().for_each(Replica::stop_clock);
        }
    }

    /// Whether snapshots are coming from the present host.
    pub(super) fn is_following(&self) -> bool {
        self.welcomed_by.is_some()
            && self.replica.as_ref().is_some_and(|it| it.snapshot().is_some())
    }

    pub(super) fn is_welcomed(&self) -> bool {
        self.welcomed_by.is_some()
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.replica.as_ref()?.outcome
    }

    pub(super) fn present(&self) -> Option<(&G::World, Tick)> {
        self.former.as_ref().or(self.replica.as_ref())?.present()
    }

    pub(super) fn picture(&mut self, now: Duration) -> Option<&G::World> {
        self.former.as_mut().or(self.replica.as_mut())?.picture(now)
    }

    pub(super) fn next_wake(&self, common: &Common<G>) -> Option<Micros> {
        let is_hosting =
            |host: &Authority<G>| !host.is_over() && !common.council.is_adrift(common.post.now);
        let tick = match &self.role {
            Role::Host(authority) if is_hosting(authority) => Some(authority.next_wake()),
            _ => None,
        };
        let replica = self.replica.as_ref().filter(|_| self.is_welcomed());
        tick.into_iter().chain(replica.and_then(Replica::next_wake)).min().map(micros)
    }
}

fn member(peer: Peer) -> Member {
    Member(peer as u16)
}

fn outlet<'a, I: midlane_world::State>(
    me: Member,
    post: &'a mut Post<I>,
    loopback: &'a mut Vec<(Channel, Vec<u8>)>,
) -> impl FnMut(Peer, Channel, &[u8]) + 'a {
    move |peer, channel, bytes| match member(peer) {
        to if to == me => loopback.push((channel, bytes.into())),
        to => post.send_on(to, channel, &Message::FromHost(bytes.into())),
    }
}
