//! What matches hold after fifteen minutes. They are played from their first tick, in virtual time.

use std::{
    fs::File,
    io::Write,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use bench_server::resident_bytes;
use journey_rules::Journey;
use midlane::{
    link::{Address, Claims, Issuer, SecretKey, Server},
    sync::{Node, RoomOptions, link_config},
};
use midlane_net::internal::random_bytes;

use crate::{
    player::Player,
    tape::{SEATS, Tape},
};

const MATCHES: usize = 5;
const MINUTES: u32 = 15;
const STEP: Duration = Duration::from_millis(4);

/// What this process grows by, for each match. That counts the load clients too. Call it first:
/// memory that other work had freed would be used again, unseen.
pub fn bytes_per_match(game: &Arc<Journey>) -> f64 {
    // The clients run a little ahead of the matches.
    let tapes = [Tape::record(game, 1, MINUTES + 1, |_| false).0];
    let before = resident_bytes();

    let (issuer, secret) =
        (Issuer::from_seed(random_bytes()), SecretKey::from_seed(random_bytes()));
    let node_key = secret.public();
    let link = Server::new(link_config(&**game), secret, issuer.key(), random_bytes());
    let (mut node, mut options) =
        (Node::<Journey>::new(game.clone(), link), RoomOptions::default());
    options.record = true;
    let mut replays = Vec::<File>::new();
    for room in 0..MATCHES as u64 {
        node.open(Duration::ZERO, room, tapes[0].setup, options.clone()).expect("it is new");
        replays.push(tempfile::tempfile().expect("there is a temporary folder"));
    }
    // No datagram leaves the process: a player's port is only their index.
    let address = |index: usize| SocketAddr::from((Ipv4Addr::LOCALHOST, index as u16));
    let seat = |index: usize| {
        let claims = Claims::player((index / SEATS) as u64, (index % SEATS) as u8);
        let (key, valid) = (SecretKey::from_seed(random_bytes()), Duration::ZERO..Duration::MAX);
        let ticket = issuer.issue(claims, key.public(), node_key, address(0), valid);
        (Player::new(game, &tapes, key, &ticket), Duration::ZERO)
    };
    let mut players: Vec<_> = (0..MATCHES * SEATS).map(seat).collect();

    let end = Duration::from_mins(MINUTES.into());
    for now in (0..).map(|step| STEP * step).take_while(|&now| now <= end) {
        for (index, (player, due)) in players.iter_mut().enumerate() {
            if *due <= now {
                *due = player.frame(now);
                while let Some(datagram) = player.link.poll_datagram(now) {
                    node.handle_datagram(now, address(index).into(), datagram);
                }
            }
        }
        node.advance(now);
        while let Some((Address::Udp(to), datagram)) = node.poll_datagram(now) {
            players[usize::from(to.port())].0.link.handle_datagram(now, datagram);
        }
        for (room, bytes) in node.poll_replays() {
            replays[room as usize].write_all(&bytes).expect("the disk has room");
        }
    }
    let connected: usize = node.rooms().map(|(_, room)| room.connected().count()).sum();
    assert_eq!(connected, players.len(), "everyone is still playing");
    let replay_bytes = replays[0].metadata().expect("it is open").len();
    eprintln!("{MATCHES} matches for {MINUTES} minutes: {replay_bytes} bytes in a replay");
    (resident_bytes() - before) / MATCHES as f64
}
