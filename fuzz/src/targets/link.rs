//! The link's handshake and frames, to a server or a client. The other end is played by hand, from
//! docs/protocol.md, so that it can encrypt anything.

use std::{sync::LazyLock, time::Duration};

use midlane_link::*;
use snow::{
    Builder,
    params::{CipherChoice, DHChoice, HashChoice},
    resolvers::{CryptoResolver, DefaultResolver},
    types::{Cipher, Dh, Hash, Random},
};

use crate::{
    ends::yonder,
    script::{line, lines},
};

const SEALED: u8 = 0;
/// The first byte moves the packet's number, either way.
const REORDERED: u8 = 1;
const FROM_ELSEWHERE: u8 = 2;
const RAW: u8 = 3;
/// The subject sends: on the channel in the first byte, as many tens of bytes as the second says.
const SEND: u8 = 4;
const CLOSE: u8 = 5;

const SECRET: [u8; 32] = [9; 32];
const LIMITS: [u8; 6] = [4, 176, 0, 1, 0, 0];

/// The issuer's key, the subject's, and the tickets of a puppet client and of a subject client.
static KEYS: LazyLock<(IssuerKey, SecretKey, [Ticket; 2])> = LazyLock::new(|| {
    let (issuer, subject) = (Issuer::from_seed([1; 32]), SecretKey::from_seed([2; 32]));
    let mut pair = DefaultResolver.resolve_dh(&DHChoice::Curve25519).unwrap();
    pair.set(&SECRET);
    let puppet = PublicKey::from_bytes(pair.pubkey().try_into().unwrap());
    let tickets = [(puppet, subject.public()), (subject.public(), puppet)].map(|(client, node)| {
        issuer.issue(Claims::player(1, 0), client, node, yonder(), Duration::ZERO..Duration::MAX)
    });
    (issuer.key(), subject, tickets)
});

enum Subject {
    Server(Box<Server>, Option<ConnectionId>),
    Client(Box<Client>),
}

pub fn seeds() -> Vec<Vec<u8>> {
    let frames: [&[u8]; 9] = [
        b"\xc0",
        b"\x10\x02hi\x20latest",
        b"\x6a\x00\x01second",
        b"\x74\x02fi\x60rst",
        b"\x4a\x00\x03unordered",
        b"\x94\x06\0\0\0\x04bu\x80lk",
        b"\xa1\x00\x02\x05\x03",
        b"\xc1a token!\xc2a token!",
        b"\xc3\x07",
    ];
    let sends = (0..5).flat_map(|channel| line(SEND, 5, &[channel, 200]));
    let frames = frames.iter().flat_map(|frames| line(SEALED, 20, frames));
    let script: Vec<u8> = line(SEALED, 0, b"\xc0").into_iter().chain(sends).chain(frames).collect();
    let greetings = [(0, vec![]), (1, vec![]), (0, offer()), (1, verdict())];
    greetings.map(|(side, greeting)| [line(side, 0, &greeting), script.clone()].concat()).into()
}

/// The first line picks the subject, and is the payload of the handshake unless it is empty.
pub fn run(input: &[u8]) -> Option<()> {
    let mut lines = lines(input);
    let first = lines.next()?;
    let greeting = Some(first.bytes.to_vec()).filter(|bytes| !bytes.is_empty());
    let (mut subject, key) = match first.action % 2 {
        0 => greet_server(&greeting.unwrap_or_else(offer))?,
        _ => greet_client(&greeting.unwrap_or_else(verdict))?,
    };
    let mut cipher = DefaultResolver.resolve_cipher(&CipherChoice::AESGCM)?;
    cipher.set(&key);
    let (mut now, mut next, mut messages) = (Duration::ZERO, 0_u64, 0);
    for line in lines {
        now += line.pause;
        let mut seal = |skip: u8, frames: &[u8]| {
            let number = next.saturating_add_signed((skip as i8).into());
            let header = [[0xc0, 0], (number as u16).to_be_bytes()].concat();
            let mut body = vec![0; frames.len() + 16];
            cipher.encrypt(number, &header, frames, &mut body);
            next = number + 1;
            [header, body].concat()
        };
        match (line.action % 6, line.bytes) {
            (SEALED, frames) => subject.receive(now, 0, &seal(0, frames)),
            (REORDERED, [skip, frames @ ..]) => subject.receive(now, 0, &seal(*skip, frames)),
            (FROM_ELSEWHERE, frames) => subject.receive(now, 1, &seal(0, frames)),
            (RAW, datagram) => subject.receive(now, 0, datagram),
            (SEND, &[channel, tens, ..]) => subject.send(channel, &vec![0; 10 * usize::from(tens)]),
            (CLOSE, _) => subject.close(),
            _ => {}
        }
        messages += subject.poll(now);
    }
    (messages > 4).then_some(())
}

fn offer() -> Vec<u8> {
    [&[0; 16][..], &LIMITS, &KEYS.2[0].to_bytes()].concat()
}

fn verdict() -> Vec<u8> {
    [&[0; 3][..], &LIMITS].concat()
}

fn noise(prologue: &[u8]) -> Option<Builder<'_>> {
    let pattern = "Noise_IK_25519_AESGCM_SHA256".parse().ok()?;
    let builder = Builder::with_resolver(pattern, Box::new(Predictable));
    builder.prologue(prologue).ok()?.local_private_key(&SECRET).ok()
}

/// A server that has answered `offer`, and the key to send to it under.
fn greet_server(offer: &[u8]) -> Option<(Subject, [u8; 32])> {
    let (issuer, key, _) = &*KEYS;
    let config = Config::new(Identity::default()).prove_addresses(false).max_bulk_bytes(3000);
    let mut server = Server::new(config, key.clone(), *issuer, [3; 32]);
    let (node, mut message) = (key.public().to_bytes(), [0; 512]);
    let noise = noise(b"midlane link\x01a nonce!")?.remote_public_key(&node).ok()?;
    let mut noise = noise.build_initiator().ok()?;
    let length = noise.write_message(offer, &mut message).ok()?;
    let request = [&b"\x50a nonce!\x01\x00"[..], &[0; 20], &message[..length]].concat();
    server.handle_datagram(Duration::ZERO, Address::Stream(0), &request);
    noise.read_message(server.poll_datagram(Duration::ZERO)?.1.get(9..)?, &mut message).ok()?;
    Some((Subject::Server(Box::new(server), None), noise.dangerously_get_raw_split().0))
}

/// A client that has been answered with `verdict`, and the key to send to it under.
fn greet_client(verdict: &[u8]) -> Option<(Subject, [u8; 32])> {
    let (_, key, tickets) = &*KEYS;
    let config = Config::new(Identity::default()).max_bulk_bytes(3000);
    let mut client = Client::new(config, key.clone(), &tickets[1], [3; 32]);
    let request = client.poll_datagram(Duration::ZERO)?.to_vec();
    let (nonce, mut message) = (&request[1..9], [0; 512]);
    let prologue = [b"midlane link\x01", nonce].concat();
    let mut noise = noise(&prologue)?.build_responder().ok()?;
    noise.read_message(&request[31..], &mut message).ok()?;
    let length = noise.write_message(verdict, &mut message).ok()?;
    client.handle_datagram(Duration::ZERO, &[&[82], nonce, &message[..length]].concat());
    Some((Subject::Client(Box::new(client)), noise.dangerously_get_raw_split().1))
}

impl Subject {
    fn receive(&mut self, now: Duration, from: u64, datagram: &[u8]) {
        match self {
            Self::Server(server, _) => server.handle_datagram(now, Address::Stream(from), datagram),
            Self::Client(client) => client.handle_datagram(now, datagram),
        }
    }

    fn send(&mut self, channel: u8, message: &[u8]) {
        use Channel::*;
        let channel = [Unreliable, Latest, Unordered, Ordered, Bulk][usize::from(channel % 5)];
        match self {
            Self::Server(server, id) => _ = id.map(|id| server.send(id, channel, message)),
            Self::Client(client) => _ = client.send(channel, message),
        }
    }

    fn close(&mut self) {
        match self {
            Self::Server(server, id) => _ = id.map(|id| server.close(id, 0)),
            Self::Client(client) => client.close(0),
        }
    }

    /// Takes all that it has to give, and counts the messages.
    fn poll(&mut self, now: Duration) -> usize {
        let mut messages = 0;
        match self {
            Self::Server(server, client) => {
                while let Some((_, datagram)) = server.poll_datagram(now) {
                    assert!(datagram.len() <= MAX_DATAGRAM_BYTES);
                }
                while let Some(event) = server.poll_event() {
                    match event {
                        ServerEvent::Connected { id, .. } => *client = Some(id),
                        ServerEvent::Message { id, .. } => {
                            assert_eq!(Some(id), *client, "a message outside its connection");
                            messages += 1;
                        }
                        ServerEvent::Closed { .. } => *client = None,
                        _ => {}
                    }
                }
                _ = client.map(|id| (server.stats(id), server.bulk_progress(id)));
            }
            Self::Client(client) => {
                while let Some(datagram) = client.poll_datagram(now) {
                    assert!(datagram.len() <= MAX_DATAGRAM_BYTES);
                }
                while let Some(event) = client.poll_event() {
                    messages += usize::from(matches!(event, ClientEvent::Message { .. }));
                }
                _ = (client.stats(), client.bulk_progress(), client.next_wake());
            }
        }
        messages
    }
}

/// `snow`'s own primitives, with randomness that repeats.
struct Predictable;

impl Random for Predictable {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        bytes.fill(7);
        Ok(())
    }
}

impl CryptoResolver for Predictable {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        Some(Box::new(Self))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}
