//! Envelopes, notes, cards and turns: to a relay, from a relay, and from another member.

use std::time::Duration;

use midlane_link::{Channel, Client, Config, Identity, Server};
use midlane_sync::{
    Model, Party, RelayOptions,
    internal::Relay,
    link_config,
    mesh::{Attendee, Gathering, Member, Mesh, MeshOptions, Venue},
};
use midlane_world::Seat;

use crate::{
    call::{Call, End, RAW, introduce},
    ends::{CODE, Dialler, Entrant, Listener, code, yonder},
    game::{TAG, setup},
    script::line,
};

const TO_RELAY: u8 = 0;
const FROM_RELAY: u8 = 1;
const TO_FOUNDER: u8 = 2;
const TO_UNDECIDED: u8 = 3;

const KNOCK: &[u8] = &[84];
const ANSWER: &[u8] = &[85];
const DIRECT_FROM_1: &[u8] = &[88, 0, 1];

/// A member who starts whatever match it is told of.
struct Waiting(Mesh, Gathering);

impl End for Waiting {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.0.receive(now, datagram);
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        let Self(mesh, gathering) = self;
        gathering.update(mesh);
        if gathering.attendees().len() > 1 {
            gathering.start(mesh, &**TAG, 1, 2);
        }
        mesh.transmit(now)
    }
}

fn call(choice: u8) -> Call {
    let (config, options) = (link_config(&**TAG), MeshOptions::default().direct(true));
    let relays = Config::new(Identity { schema: 1, content: 0 }).prove_addresses(false);
    let gathering = match choice % 4 {
        TO_RELAY => {
            let puppet = Dialler(Client::with_code(relays, "", [1; 32]), KNOCK);
            return Call::connect(Relay::new(RelayOptions::default(), [2; 32]), puppet);
        }
        FROM_RELAY => {
            let mesh = Mesh::found(config, code(), Venue::Relay(yonder().into()), options, [1; 32]);
            let party = Party::new(Model::RelayedLockstep, setup(), &[(Member(0), Some(Seat(0)))]);
            let puppet = Listener::new(Server::with_code(relays, "", [2; 32]), ANSWER);
            return Call::connect(Entrant::new(mesh, party), puppet);
        }
        TO_FOUNDER => Gathering::open(Attendee::player("Ann", 0), Model::Rollback, setup()),
        _ => Gathering::join(Attendee::spectator("Bo")),
    };
    let puppet = Dialler(Client::with_code(config.clone(), CODE, [1; 32]), DIRECT_FROM_1);
    let mesh = Mesh::found(config, code(), Venue::Lan(yonder()), options, [2; 32]);
    Call::connect(Waiting(mesh, gathering), puppet)
}

pub fn seeds() -> Vec<Vec<u8>> {
    // What a room of one never says: each other note, and each envelope.
    let address = [0, 192, 0, 2, 9, 0, 80];
    let offer = [&[11][..], b"a token!", &[0, 1], &address].concat();
    let redirect = [&[3][..], &address].concat();
    let notes = [&offer[..], &redirect, &[4, 0, 1], &[5, 0, 1], &[6, 0, 1], &[9]];
    let notes = notes.map(|note| line(Channel::Ordered as u8, 16, note)).concat();
    let envelopes =
        (84..=90).flat_map(|kind| line(RAW, 0, &[&[kind, 0, 1][..], b"a token!"].concat()));
    let rare: Vec<u8> = envelopes.chain(notes).collect();
    let both = |choices: [u8; 2]| choices.into_iter().zip(introduce(choices.map(call), 16));
    let scripts = [[TO_RELAY, FROM_RELAY], [TO_FOUNDER, TO_UNDECIDED]].into_iter().flat_map(both);
    scripts.map(|(choice, script)| [&[choice], &script[..], &rare].concat()).collect()
}

pub fn run(input: &[u8]) -> Option<()> {
    let (&choice, script) = input.split_first()?;
    call(choice).play(script)
}
