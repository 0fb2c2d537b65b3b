//! Midlane's snapshots apart from its simulation, so that they can be timed.

use std::time::Duration;

use harness::cpu_time;
use journey_rules::Journey;
use midlane::link::sim::Pipe;
use midlane::sync::{RoomOptions, internal::Broadcast};
use midlane::world::{Seat, Simulation};

use crate::{SEATS, replication::link};

const MOST_BYTES: usize = 1150;

pub(crate) struct Encoder {
    broadcast: Broadcast<Journey>,
    players: Vec<Player>,
}

/// Acknowledges the newest snapshot on every tick, as a client does. A snapshot starts with its number.
struct Player {
    down: Pipe<()>,
    up: Pipe<()>,
    outgoing: Vec<u8>,
    newest: u16,
}

impl Encoder {
    pub(crate) fn new(simulation: &Simulation<Journey>) -> Self {
        let mut broadcast = Broadcast::to_players(simulation, &RoomOptions::default());
        let players = (0..SEATS).map(|seat| {
            broadcast.join(0, seat.into(), Some(Seat(seat)), MOST_BYTES);
            let [down, up] = [0, 100].map(|seed| Pipe::new(link(), seed + u64::from(seat)));
            Player { down, up, outgoing: Vec::new(), newest: 0 }
        });
        Self { players: players.collect(), broadcast }
    }

    /// Follows a tick of `simulation`. If a round of snapshots was due, returns the time it took:
    /// asking who sees what, rounding, finding the changes, and writing ten snapshots.
    pub(crate) fn tick(
        &mut self,
        now: Duration,
        simulation: &Simulation<Journey>,
    ) -> Option<Duration> {
        let Self { broadcast, players } = self;
        let micros = now.as_micros() as i64;
        let number = |bytes: &[u8]| u16::from_le_bytes([bytes[0], bytes[1]]);
        for (peer, player) in players.iter_mut().enumerate() {
            while let Some(((), snapshot)) = player.down.poll(now) {
                player.newest = player.newest.max(number(snapshot));
            }
            player.up.send(now, (), &player.newest.to_le_bytes());
            while let Some(((), acknowledgement)) = player.up.poll(now) {
                broadcast.acknowledge(micros, peer, number(acknowledgement));
            }
            player.outgoing.clear();
        }

        broadcast.witness(simulation);
        let time = cpu_time(|| {
            let outlet =
                &mut |peer: usize, _, bytes: &[u8]| players[peer].outgoing.extend_from_slice(bytes);
            broadcast.tick(micros, simulation, |_| Default::default(), outlet);
        });
        let is_round = players.iter().all(|player| !player.outgoing.is_empty());
        for player in players.iter_mut().filter(|player| !player.outgoing.is_empty()) {
            player.down.send(now, (), &player.outgoing);
        }
        is_round.then_some(time)
    }
}
