//! One player's end of a live match, under any model.

mod served;

use core::time::Duration;
use std::sync::Arc;

use midlane_link::Client;
use midlane_world::{Game, Seat, Setup, Simulation, Tick};

use self::served::Served;
use crate::{
    Disconnect, Divergence, Model, Notice, Party, SessionOptions, Stats, Status, Unplayable,
    mesh::{Member, Mesh, MeshError},
    peer::Peer,
    replica::Replica,
};

/// A silence this long is worth telling the player of.
pub(crate) const STALL: Duration = Duration::from_secs(1);

/// Gives a seat's input for a tick, from the match as its player sees it.
pub(crate) type Ask<'a, G> = &'a mut dyn FnMut(&Simulation<G>, Seat, Tick) -> <G as Game>::Input;

/// A player's or a spectator's end of a match, on a server or among peers.
///
/// Each frame: hand it the datagrams that have arrived, call [`update`](Self::update), send the
/// datagrams that it gives, then draw the [`picture`](Self::picture) and play the
/// [events](Self::poll_event). Frames may come at any rate. Only the datagrams differ between
/// models: a server's go through [`handle_datagram`](Self::handle_datagram) and
/// [`poll_datagram`](Self::poll_datagram), and peers', which have addresses, through the
/// [mesh](Self::mesh_mut).
pub struct Session<G: Game>(Side<G>);

enum Side<G: Game> {
    Served(Box<Served<G>>),
    Peer(Box<Peer<G>>),
}

impl<G: Game> Session<G> {
    /// Joins the match that `link`'s ticket is for. Make the link from [`link_config`](crate::link_config).
    pub fn new(game: impl Into<Arc<G>>, link: Client, options: SessionOptions) -> Self {
        Self(Side::Served(Box::new(Served::new(game.into(), link, options))))
    }

    /// Starts, or joins, the match that the members of `mesh`'s room play among themselves. From
    /// now on the session takes the mesh's events, and ignores messages whose first byte is 128 or
    /// more.
    pub fn among_peers(
        game: impl Into<Arc<G>>,
        mesh: Mesh,
        party: Party,
    ) -> Result<Self, Unplayable> {
        if party.model == Model::Naive {
            return Err(Unplayable::LabOnly);
        }
        Self::in_lab(game.into(), mesh, party)
    }

    pub(crate) fn in_lab(game: Arc<G>, mesh: Mesh, party: Party) -> Result<Self, Unplayable> {
        Ok(Self(Side::Peer(Box::new(Peer::new(game, mesh, party)?))))
    }

    /// Takes a datagram from the server, if it has one. A bad datagram is dropped and counted.
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        if let Side::Served(served) = &mut self.0 {
            served.link.handle_datagram(now, datagram);
            served.drain(now);
        }
    }

    /// The next datagram for the server. Call it until it gives none, after every other call.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<&[u8]> {
        match &mut self.0 {
            Side::Served(served) => served.link.poll_datagram(now),
            Side::Peer(_) => None,
        }
    }

    /// Simulates the ticks that are due. For each, `input` gets the newest world and the tick that
    /// its answer is for. After a frame of over 100 ms a server's client is asked only about the
    /// latest ticks, so that a press goes where it can still count.
    pub fn update(&mut self, now: Duration, mut input: impl FnMut(&G::World, Tick) -> G::Input) {
        self.update_with(now, &mut |simulation, _, tick| input(simulation.world(), tick));
    }

    /// As [`update`](Self::update), with the inputs of the game's bot.
    pub fn autoplay(&mut self, now: Duration) {
        self.update_with(now, &mut |simulation, seat, _| simulation.bot(seat));
    }

    fn update_with(&mut self, now: Duration, input: Ask<G>) {
        match &mut self.0 {
            Side::Served(served) => served.update(now, input),
            Side::Peer(peer) => peer.update(now, input),
        }
    }

    /// The world to draw at `now`: what the player's team sees, between two ticks, with corrections
    /// smoothed. None while it is [connecting](Status::Connecting).
    pub fn picture(&mut self, now: Duration) -> Option<&G::World> {
        match &mut self.0 {
            Side::Served(served) => served.replica.as_mut()?.picture(now),
            Side::Peer(peer) => peer.picture(now),
        }
    }

    /// The next news of an event. The newest 1,024 are kept.
    pub fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        match &mut self.0 {
            Side::Served(served) => served.replica.as_mut()?.poll_event(),
            Side::Peer(peer) => peer.poll_event(),
        }
    }

    /// The next proof that the rules gave this peer another world than the leader, or the leader
    /// another than some peer. There is one for each pair; [`Stats::desyncs`] counts on.
    pub fn poll_divergence(&mut self) -> Option<Divergence<G>> {
        self.peer_mut()?.poll_divergence()
    }

    /// The next part of the replay, if this peer [records](Party::record) one. The last comes when
    /// the match ends, or the session is closed.
    pub fn poll_replay(&mut self) -> Option<Vec<u8>> {
        self.peer_mut()?.poll_replay()
    }

    /// When [`update`](Self::update) next has work, or there may be a datagram to send.
    pub fn next_wake(&self) -> Option<Duration> {
        match &self.0 {
            Side::Served(served) => served.next_wake(),
            Side::Peer(peer) => peer.next_wake(),
        }
    }

    /// Says that the game is about to get no frames, as in a hidden tab, or gets them again. Poll
    /// the datagrams once more. A peer hands over its seat to a bot and its lead to a successor, so
    /// that no one waits for it, and takes the seat back when it is shown. A server needs no warning.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.peer_mut().into_iter().for_each(|peer| peer.set_hidden(is_hidden));
    }

    /// Leaves the match. Poll the datagrams once more, to tell the others.
    pub fn close(&mut self) {
        match &mut self.0 {
            Side::Served(served) => served.link.close(0),
            Side::Peer(peer) => peer.close(Disconnect::Room(MeshError::Left)),
        }
    }

    /// How it stands.
    pub fn status(&self) -> Status {
        match &self.0 {
            Side::Served(served) => served.status(),
            Side::Peer(peer) => peer.status(),
        }
    }

    /// How the match is kept in step.
    pub fn model(&self) -> Model {
        self.peer().map_or(Model::Dedicated, Peer::model)
    }

    /// The player's seat; none before it has been given one, and for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.peer().map_or_else(|| self.replica()?.seat(), Peer::seat)
    }

    /// The match's seats, tick length and public seed, once they are known.
    pub fn setup(&self) -> Option<&Setup> {
        self.peer().map(Peer::setup).or_else(|| self.replica().map(Replica::setup))
    }

    /// The last tick simulated, against which to read the own entities' timers.
    pub fn tick(&self) -> Option<Tick> {
        Some(self.present()?.1)
    }

    /// The world after that tick, exact and unsmoothed. A client of a server or a host has the
    /// others as last reported; under input sync it is the whole world, with no fog.
    pub fn world(&self) -> Option<&G::World> {
        Some(self.present()?.0)
    }

    /// The whole match after its last final tick, on a peer that holds it: any under input sync, and
    /// a host or its successor.
    pub fn confirmed(&self) -> Option<&Simulation<G>> {
        self.peer()?.confirmed()
    }

    /// The newest world that is known and not guessed: a server's or a host's last snapshot, or
    /// under input sync the last final tick.
    pub fn confirmed_world(&self) -> Option<&G::World> {
        let snapshot = self.replica().and_then(Replica::snapshot).map(|newest| &newest.world);
        snapshot.or_else(|| self.confirmed().map(Simulation::world))
    }

    /// The member that hosts or, under input sync, lets newcomers in. None on a server.
    pub fn host(&self) -> Option<Member> {
        self.peer().map(Peer::leader)
    }

    /// The members who hold seats, the host first and its successor next. None on a server.
    pub fn players(&self) -> impl Iterator<Item = (Member, Seat)> {
        self.peer().into_iter().flat_map(Peer::players)
    }

    /// What it has measured of the match; none before a server's or a host's welcome.
    pub fn stats(&self) -> Option<&Stats> {
        self.peer().map_or_else(|| self.replica().map(|replica| &replica.stats), Peer::stats)
    }

    /// Where the bytes go, and the fields behind corrections. From the first call on, it keeps a
    /// second of predicted worlds to compare. None in the models that neither predict nor replicate.
    #[doc(hidden)]
    pub fn inspect(&mut self) -> Option<&crate::internal::Insight> {
        match &mut self.0 {
            Side::Served(served) => served.replica.as_mut().map(Replica::inspect),
            Side::Peer(peer) => peer.inspect(),
        }
    }

    /// The measurements of the link that play depends on: to the server, the host, the relay that
    /// closes turns, or the slowest peer. Its counts of bytes are those of all links together.
    pub fn link_stats(&self) -> midlane_link::Stats {
        match &self.0 {
            Side::Served(served) => served.link.stats(),
            Side::Peer(peer) => peer.link_stats(),
        }
    }

    /// Whether its link to the server is open, or it is still in its room.
    pub fn is_connected(&self) -> bool {
        match &self.0 {
            Side::Served(served) => served.link.is_connected(),
            Side::Peer(peer) => peer.mesh().closed().is_none(),
        }
    }

    /// How many authentic messages could not be read.
    pub fn malformed_messages(&self) -> u64 {
        match &self.0 {
            Side::Served(served) => served.malformed,
            Side::Peer(peer) => peer.malformed,
        }
    }

    /// The rules and their content.
    pub fn game(&self) -> &Arc<G> {
        match &self.0 {
            Side::Served(served) => &served.game,
            Side::Peer(peer) => &peer.game,
        }
    }

    /// Why the last [`Revision`](crate::Revision) of the content was not taken up, if it was not.
    pub fn content_error(&self) -> Option<&str> {
        match &self.0 {
            Side::Served(served) => served.revisions.error.as_deref(),
            Side::Peer(_) => None,
        }
    }

    /// The links to its peers; none on a server.
    pub fn mesh(&self) -> Option<&Mesh> {
        self.peer().map(Peer::mesh)
    }

    /// The links to its peers, to hand them datagrams and poll theirs; none on a server.
    pub fn mesh_mut(&mut self) -> Option<&mut Mesh> {
        self.peer_mut().map(Peer::mesh_mut)
    }

    /// Says that datagrams now leave by a new socket or carrier.
    pub fn path_changed(&mut self) {
        match &mut self.0 {
            Side::Served(served) => served.link.path_changed(),
            Side::Peer(peer) => peer.mesh_mut().path_changed(),
        }
    }

    pub(crate) fn replica(&self) -> Option<&Replica<G>> {
        match &self.0 {
            Side::Served(served) => served.replica.as_ref(),
            Side::Peer(peer) => peer.replica(),
        }
    }

    pub(crate) fn peer(&self) -> Option<&Peer<G>> {
        if let Side::Peer(peer) = &self.0 { Some(peer) } else { None }
    }

    fn peer_mut(&mut self) -> Option<&mut Peer<G>> {
        if let Side::Peer(peer) = &mut self.0 { Some(peer) } else { None }
    }

    fn present(&self) -> Option<(&G::World, Tick)> {
        self.peer().map_or_else(|| self.replica()?.present(), Peer::present)
    }
}
