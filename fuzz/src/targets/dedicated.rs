//! Snapshots, welcomes and new content to a client, and inputs to a node. The first byte picks.

use std::{sync::LazyLock, time::Duration};

use midlane_link::{Channel, Claims, Client, Issuer, IssuerKey, SecretKey, Server, Ticket};
use midlane_sync::{LateInput, Motion, Node, RoomOptions, Session, SessionOptions, link_config};

use crate::{
    call::{Call, introduce},
    ends::{Dialler, Listener, yonder},
    game::{TAG, Tag, setup},
    script::line,
};

const TO_NODE: u8 = 1;
const SPECTATOR: u8 = 2;
/// The node rewinds, and the client shadows.
const OTHER_OPTIONS: u8 = 4;

/// The issuer's key, the node's, the client's, and a ticket for a player and for a spectator.
static KEYS: LazyLock<(IssuerKey, SecretKey, SecretKey, [Ticket; 2])> = LazyLock::new(|| {
    let issuer = Issuer::from_seed([1; 32]);
    let [node, client] = [[2; 32], [3; 32]].map(SecretKey::from_seed);
    let tickets = [Claims::player(1, 0), Claims::spectator(1, 0)].map(|claims| {
        issuer.issue(
            claims,
            client.public(),
            node.public(),
            yonder(),
            Duration::ZERO..Duration::MAX,
        )
    });
    (issuer.key(), node, client, tickets)
});

fn call(choice: u8) -> Call {
    let (issuer, node, client, tickets) = &*KEYS;
    let config = link_config(&**TAG).prove_addresses(false);
    let ticket = &tickets[usize::from(choice & SPECTATOR != 0)];
    let server = Server::new(config.clone(), node.clone(), *issuer, [4; 32]);
    let client = Client::new(config, client.clone(), ticket, [5; 32]);
    let (mut room, mut session) = (RoomOptions::default(), SessionOptions::default());
    room.spectator_delay = (choice & SPECTATOR != 0).then_some(Duration::ZERO);
    if choice & OTHER_OPTIONS != 0 {
        room.late_input = LateInput::Rewind(Duration::from_millis(100));
        session.others = Motion::Shadow;
    }
    if choice & TO_NODE == 0 {
        let session = Session::<Tag>::new(TAG.clone(), client, session);
        return Call::connect(session, Listener::new(server, &[]));
    }
    let mut node = Node::<Tag>::new(TAG.clone(), server);
    node.open(Duration::ZERO, 1, setup(), room).unwrap();
    Call::connect(node, Dialler(client, &[]))
}

pub fn seeds() -> Vec<Vec<u8>> {
    let files = crate::deflate::inflate(&midlane_world::Game::files(&**TAG).unwrap().to_bytes());
    let swap = [&[0; 5][..], &crate::deflate::store(&files)].concat();
    let revisions = [&swap[..], b"\x01broken"].map(|it| line(Channel::Bulk as u8, 16, it)).concat();
    let mut seeds = Vec::new();
    for (choice, frames) in [(0, 8), (0, 30), (SPECTATOR, 16), (OTHER_OPTIONS, 24)] {
        let [down, up] = introduce([call(choice), call(choice | TO_NODE)], frames);
        seeds.push([&[choice][..], &down, if frames < 10 { &revisions } else { &[] }].concat());
        seeds.push([&[choice | TO_NODE], &up[..]].concat());
    }
    seeds
}

pub fn run(input: &[u8]) -> Option<()> {
    let (&choice, script) = input.split_first()?;
    call(choice).play(script)
}
