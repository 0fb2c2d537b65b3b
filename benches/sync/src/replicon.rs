//! A bevy_replicon server and ten clients, on the same simulated link.
//!
//! bevy_replicon has no transport, so it gets the kindest one: each round is packed into the fewest
//! datagrams, which cost what Midlane's do, and its reliable messages are never lost or repeated.

use std::time::Duration;

use bevy::{prelude::*, state::app::StatesPlugin, time::TimePlugin};
use bevy_replicon::{prelude::*, server::server_tick::ServerTick};
use harness::cpu_time;
use journey_rules::Journey;
use midlane::link::sim::{Conditions, Pipe};
use midlane::world::Simulation;

use crate::{
    SEATS,
    mirror::{self, Mirror, OwnedBy, Position, SeenBy, Viewer},
    replication::link,
};

/// The IP and UDP headers, and the link's header and tag.
const DATAGRAM_OVERHEAD: usize = 48;
const MOST_BYTES: usize = 1150;

pub(crate) struct Replicon {
    server: App,
    mirror: Mirror,
    clients: Vec<Client>,
    /// What has arrived at all the clients, as Midlane's figure is.
    pub(crate) down_bytes: u64,
}

struct Client {
    app: App,
    entity: Entity,
    /// Messages, with their channels and what they are counted as.
    reliable: Pipe<(usize, usize)>,
    unreliable: Pipe<(usize, usize)>,
    up: Pipe<usize>,
}

fn app() -> App {
    let mut app = App::new();
    let plugins = RepliconPlugins
        .set(RepliconSharedPlugin { auth_method: AuthMethod::None })
        .set(ServerPlugin { tick_schedule: None, ..default() });
    app.add_plugins((TimePlugin, StatesPlugin, plugins));
    mirror::replicate(&mut app);
    app.add_visibility_filter::<SeenBy>().add_visibility_filter::<OwnedBy>().finish();
    app
}

impl Replicon {
    pub(crate) fn new() -> Self {
        let mut server = app();
        server.world_mut().resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        server.update();
        let clients = (0..SEATS).map(|seat| {
            let mut app = app();
            app.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
            app.update();
            let connected = ConnectedClient { max_size: MOST_BYTES };
            Client {
                app,
                entity: server.world_mut().spawn((connected, Viewer { seat })).id(),
                reliable: Pipe::new(Conditions::default().delay(Duration::from_millis(50)), 0),
                unreliable: Pipe::new(link(), seat.into()),
                up: Pipe::new(link(), 100 + u64::from(seat)),
            }
        });
        let clients = clients.collect();
        Self { mirror: Mirror::new(server.world_mut()), server, clients, down_bytes: 0 }
    }

    /// Delivers what has arrived, and lets the clients acknowledge it.
    pub(crate) fn exchange(&mut self, now: Duration) {
        for Client { app, entity, reliable, unreliable, up } in &mut self.clients {
            let before = self.down_bytes;
            for pipe in [reliable, unreliable] {
                while let Some(((channel, cost), message)) = pipe.poll(now) {
                    self.down_bytes += cost as u64;
                    app.world_mut()
                        .resource_mut::<ClientMessages>()
                        .insert_received(channel, message.to_vec());
                }
            }
            if self.down_bytes > before {
                app.update();
                for (channel, message) in
                    app.world_mut().resource_mut::<ClientMessages>().drain_sent()
                {
                    up.send(now, channel, &message);
                }
            }
            while let Some((channel, message)) = up.poll(now) {
                let mut inbox = self.server.world_mut().resource_mut::<ServerMessages>();
                inbox.insert_received(*entity, channel, message.to_vec());
            }
        }
    }

    /// Replicates the match as it stands, and returns the time that the sending systems took.
    /// Copying it into Bevy, which finds the changes and who sees them, is not counted.
    pub(crate) fn round(&mut self, now: Duration, simulation: &Simulation<Journey>) -> Duration {
        let world = self.server.world_mut();
        world.run_schedule(First);
        world.run_schedule(PreUpdate);
        self.mirror.follow(world, simulation);
        world.resource_mut::<ServerTick>().increment();
        let time = cpu_time(|| world.run_schedule(PostUpdate));
        world.clear_trackers();

        let channels = world.resource::<RepliconChannels>().server_channels().to_vec();
        let mut room = [0; SEATS as usize];
        for (to, channel, message) in world.resource_mut::<ServerMessages>().drain_sent() {
            let index =
                self.clients.iter().position(|client| client.entity == to).expect("it is a client");
            // One byte frames a message, and the first in a datagram pays for the datagram.
            let mut cost = 1 + message.len();
            if room[index] < cost {
                room[index] = MOST_BYTES.max(cost) + DATAGRAM_OVERHEAD;
                cost += DATAGRAM_OVERHEAD;
            }
            room[index] -= cost;
            let Client { reliable, unreliable, .. } = &mut self.clients[index];
            let pipe = if channels[channel] == Channel::Unreliable { unreliable } else { reliable };
            pipe.send(now, (channel, cost), &message);
        }
        time
    }

    /// Fails unless each client holds about what its team sees, so that the peer is known to work.
    pub(crate) fn assert_clients_follow(&mut self) {
        let world = self.server.world_mut();
        for (client, seat) in self.clients.iter_mut().zip(0..) {
            let mut entities = world.query_filtered::<&SeenBy, With<Position>>();
            let seen = entities
                .iter(world)
                .filter(|by| by.is_visible(client.entity, Some(&Viewer { seat })))
                .count();
            let held = client.app.world_mut().query::<&Position>().iter(client.app.world()).count();
            assert!(
                held.abs_diff(seen) <= seen / 4,
                "client {seat} holds {held} of {seen} entities"
            );
        }
    }
}
