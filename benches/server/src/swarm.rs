//! Load clients on one thread, each with a UDP socket of its own.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    net::{Ipv4Addr, UdpSocket},
    thread,
    time::Duration,
};

use journey_rules::{Contest, Journey};
use midlane::link::{MAX_DATAGRAM_BYTES, SecretKey, Ticket};
use midlane_net::{
    Lobby,
    internal::{now, random_bytes},
    protocol::JoinRequest,
};

use crate::{
    player::Player,
    tape::{SEATS, Tape},
};

/// How long a match may take to start.
const PATIENCE: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_micros(250);

pub struct Swarm<'a> {
    game: &'a Journey,
    tapes: &'a [Tape],
    players: Vec<(Player<'a>, UdpSocket)>,
    /// When each player's next frame is due.
    agenda: BinaryHeap<Reverse<(Duration, usize)>>,
}

impl<'a> Swarm<'a> {
    pub fn new(game: &'a Journey, tapes: &'a [Tape]) -> Self {
        Self { game, tapes, players: Vec::new(), agenda: BinaryHeap::new() }
    }

    /// Fills one more match, through the lobby. None if the server is too slow for that.
    pub fn add_match(&mut self, lobby: &Lobby) -> Option<()> {
        let keys = [(); SEATS].map(|()| SecretKey::from_seed(random_bytes()));
        let ask = |key: &SecretKey| {
            let request = JoinRequest::player(key.public().to_bytes(), None);
            lobby.join(&request.choosing(Contest::ThreeLanes.mode().name(), 0))
        };
        let answers = self.play_during(|| keys.each_ref().map(ask).map(|call| call.wait()));
        for (key, answer) in keys.into_iter().zip(answers) {
            let ticket = Ticket::from_bytes(&answer.ok()?.ticket).expect("the lobby wrote it");
            let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0));
            let socket = socket.expect("each player needs a file descriptor; see `ulimit -n`");
            socket.connect(ticket.node_address()).expect("it is on loopback");
            socket.set_nonblocking(true).expect("a socket can");
            self.agenda.push(Reverse((now(), self.players.len())));
            self.players.push((Player::new(self.game, self.tapes, key, &ticket), socket));
        }
        let is_playing = |swarm: &Self| {
            swarm.players.iter().rev().take(SEATS).all(|(player, _)| player.snapshots > 0)
        };
        let deadline = now() + PATIENCE;
        self.play_until(|swarm| is_playing(swarm) || now() > deadline);
        is_playing(self).then_some(())
    }

    pub fn play_for(&mut self, length: Duration) {
        let end = now() + length;
        self.play_until(|_| now() >= end);
    }

    /// Plays on while another thread waits for something.
    pub fn play_during<T: Send>(&mut self, wait: impl FnOnce() -> T + Send) -> T {
        thread::scope(|scope| {
            let waiting = scope.spawn(wait);
            self.play_until(|_| waiting.is_finished());
            waiting.join().expect("it has said why it failed")
        })
    }

    /// How many have arrived, for all players.
    pub fn snapshots(&self) -> u64 {
        self.players.iter().map(|(player, _)| player.snapshots).sum()
    }

    fn play_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            let round = now();
            while let Some(mut next) = self.agenda.peek_mut().filter(|next| next.0.0 <= round) {
                let Reverse((due, index)) = &mut *next;
                let (player, socket) = &mut self.players[*index];
                *due = frame(player, socket);
            }
            thread::sleep((round + PAUSE).saturating_sub(now()));
        }
    }
}

/// As in a real client, datagrams are read once a frame.
fn frame(player: &mut Player, socket: &UdpSocket) -> Duration {
    let (now, mut buffer) = (now(), [0; MAX_DATAGRAM_BYTES]);
    while let Ok(length) = socket.recv(&mut buffer) {
        player.link.handle_datagram(now, &buffer[..length]);
    }
    let next = player.frame(now);
    while let Some(datagram) = player.link.poll_datagram(now) {
        // One that is not sent counts as lost.
        socket.send(datagram).ok();
    }
    next
}
