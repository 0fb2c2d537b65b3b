//! A handshake's datagrams as they are on the wire, to a server and to a client that is still
//! connecting. The first byte picks a ticket or a room code.

use std::{sync::LazyLock, time::Duration};

use midlane_link::*;

use crate::{
    ends::{CODE, yonder},
    script::{line, lines},
};

const TO_CLIENT: u8 = 0;
const TO_SERVER: u8 = 1;
const FROM_ELSEWHERE: u8 = 2;
const MISMATCH: u8 = 83;

/// The issuer's key, the node's, the client's, and its ticket.
static KEYS: LazyLock<(IssuerKey, SecretKey, SecretKey, Ticket)> = LazyLock::new(|| {
    let issuer = Issuer::from_seed([1; 32]);
    let [node, client] = [[2; 32], [3; 32]].map(SecretKey::from_seed);
    let valid = Duration::ZERO..Duration::from_secs(30);
    let ticket =
        issuer.issue(Claims::player(1, 0), client.public(), node.public(), yonder(), valid);
    (issuer.key(), node, client, ticket)
});

/// Two ends that hear each other only through a script. Their randomness repeats, so what they once
/// said holds in every run.
struct Pair {
    server: Server,
    client: Client,
    now: Duration,
    is_admitted: bool,
}

pub fn seeds() -> Vec<Vec<u8>> {
    let record = |choice| {
        let (mut pair, mut script) = (Pair::new(choice), vec![choice]);
        let mut due = pair.poll();
        let late_mismatch = [&[MISMATCH], &due[0].1[1..9], &[2]].concat();
        while !pair.is_admitted {
            let (action, datagram) = due.remove(0);
            script.extend(line(action, 1, &datagram));
            due.extend(pair.deliver(action, Duration::from_millis(1), &datagram));
        }
        [script, line(TO_CLIENT, 1, &late_mismatch)].concat()
    };
    vec![record(0), record(1)]
}

pub fn run(input: &[u8]) -> Option<()> {
    let (&choice, script) = input.split_first()?;
    let mut pair = Pair::new(choice);
    pair.poll();
    for line in lines(script) {
        pair.deliver(line.action % 3, line.pause, line.bytes);
    }
    pair.is_admitted.then_some(())
}

impl Pair {
    fn new(choice: u8) -> Self {
        let (issuer, node, client, ticket) = &*KEYS;
        let config = || Config::new(Identity::default());
        let (server, client) = match choice % 2 {
            0 => (
                Server::new(config(), node.clone(), *issuer, [4; 32]),
                Client::new(config(), client.clone(), ticket, [5; 32]),
            ),
            _ => (
                Server::with_code(config(), CODE, [4; 32]),
                Client::with_code(config(), CODE, [5; 32]),
            ),
        };
        Self { server, client, now: Duration::ZERO, is_admitted: false }
    }

    fn deliver(&mut self, action: u8, pause: Duration, datagram: &[u8]) -> Vec<(u8, Vec<u8>)> {
        self.now += pause;
        let from = Address::Stream((action == FROM_ELSEWHERE).into());
        match action {
            TO_CLIENT => self.client.handle_datagram(self.now, datagram),
            _ => self.server.handle_datagram(self.now, from, datagram),
        }
        let sent = self.poll();
        let mut replies = sent.iter().filter(|(action, _)| *action == TO_CLIENT);
        let is_modest = replies.all(|(_, reply)| reply.len() <= datagram.len());
        assert!(self.is_admitted || is_modest, "a stranger gets more bytes than it sent");
        sent
    }

    /// What both ends send, each with the action that would deliver it.
    fn poll(&mut self) -> Vec<(u8, Vec<u8>)> {
        let mut sent = Vec::new();
        while let Some(datagram) = self.client.poll_datagram(self.now) {
            sent.push((TO_SERVER, datagram.into()));
        }
        while let Some((_, datagram)) = self.server.poll_datagram(self.now) {
            sent.push((TO_CLIENT, datagram.into()));
        }
        while let Some(event) = self.server.poll_event() {
            self.is_admitted |= matches!(event, ServerEvent::Connected { .. });
        }
        while self.client.poll_event().is_some() {}
        sent
    }
}
