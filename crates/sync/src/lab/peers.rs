//! Brings a lab's peers together in a room.

use core::{net::SocketAddr, time::Duration};

use midlane_link::sim::{Conditions, Host};
use midlane_world::{Game, Seat};

use super::{Device, HUB, Lab, Player, address, device::transmit, hub::Hub, seed};
use crate::{
    Party, Session, SessionOptions, Unplayable, link_config,
    mesh::{Member, Mesh, MeshOptions, RoomCode, Venue},
};

const CODE: &str = "7KQ2-M9XD4T";
/// How long the founders have to reach each other. Whoever has not is soon dropped.
const MOST_GATHERING: Duration = Duration::from_secs(20);

impl<G: Game> Lab<G> {
    /// Lets the time pass in which the plan's founders enter a room, and starts their match.
    pub(super) fn gather(&mut self) -> Result<(), Unplayable> {
        let (planned, end) = (self.plan.founders.clone(), self.now + MOST_GATHERING);
        let mut meshes = Vec::new();
        for count in [1, planned.len()] {
            for (_, conditions) in planned.iter().take(count).skip(meshes.len()) {
                meshes.push(self.enter(meshes.is_empty(), address(HUB + 1), conditions.clone()));
            }
            let is_in = |mesh: &Mesh| mesh.me().is_some() && mesh.members().count() + 1 == count;
            while !meshes.iter().all(|(_, mesh)| is_in(mesh)) && self.now < end {
                self.pump(&mut meshes, end);
            }
        }
        self.started_at = self.now;
        // One who never got in still has its seat, until the others miss it.
        let stranger = |nth: usize| Member(u16::MAX - 1 - nth as u16);
        let members =
            meshes.iter().enumerate().map(|(nth, (_, it))| it.me().unwrap_or(stranger(nth)));
        self.founders = members.zip(planned.iter().map(|(seat, _)| *seat)).collect();
        self.party(None, self.plan.session.clone()).check_founders()?;
        for ((host, mesh), (seat, _)) in meshes.into_iter().zip(planned) {
            self.seat(host, mesh, seat, self.plan.session.clone())?;
        }
        Ok(())
    }

    /// Brings a peer into the running match, through a member that is awake, or is the next to be.
    pub(super) fn join_peers(
        &mut self,
        seat: Option<Seat>,
        conditions: Conditions,
        options: SessionOptions,
    ) -> Player {
        let members = self.devices.iter().filter(|it| !it.is_dead && it.session.is_connected());
        let known = members.min_by_key(|it| it.asleep_until.max(self.now));
        let known = known.map_or(address(HUB + 1), |device| device.address);
        let (host, mesh) = self.enter(false, known, conditions);
        self.seat(host, mesh, seat, options).expect("the founders' party was accepted")
    }

    /// A new device's mesh. On a LAN it knocks at `known`.
    fn enter(&mut self, founds: bool, known: SocketAddr, conditions: Conditions) -> (Host, Mesh) {
        let (host, is_direct) = (self.add_host(conditions.clone()), !self.plan.model.needs_relay());
        if is_direct {
            self.network.set_uneven_conditions(host, conditions.clone(), Conditions::default());
            if founds {
                self.network.set_uneven_conditions(
                    self.hub_host,
                    conditions,
                    Conditions::default(),
                );
            }
        }
        let venue = match self.hub {
            Hub::Relay(_) => Venue::Relay(address(HUB).into()),
            _ => Venue::Lan(known),
        };
        let (code, make): (RoomCode, _) =
            (CODE.parse().expect("it is a code"), if founds { Mesh::found } else { Mesh::enter });
        let options = MeshOptions::default().direct(is_direct);
        (host, make(link_config(&*self.game), code, venue, options, seed(&mut self.rng)))
    }

    fn party(&self, seat: Option<Seat>, options: SessionOptions) -> Party {
        let party = Party::new(self.plan.model, self.setup, &self.founders)
            .room_options(self.plan.room.clone())
            .record(self.plan.room.record)
            .session_options(options);
        (self.plan.tune)(match seat {
            Some(seat) => party.seat(seat),
            None => party.spectate(),
        })
    }

    fn seat(
        &mut self,
        host: Host,
        mesh: Mesh,
        seat: Option<Seat>,
        options: SessionOptions,
    ) -> Result<Player, Unplayable> {
        let session = Session::in_lab(self.game.clone(), mesh, self.party(seat, options))?;
        self.devices.push(Device::new(host, session));
        Ok(Player(self.devices.len() - 1))
    }

    /// Moves on to the next thing that happens to meshes that have no sessions yet.
    fn pump(&mut self, meshes: &mut [(Host, Mesh)], end: Duration) {
        let wakes = meshes.iter().filter_map(|(_, mesh)| mesh.next_wake());
        let wake = wakes.chain(self.hub.next_wake()).chain(self.network.next_wake()).min();
        self.now = self.now.max(wake.unwrap_or(end).min(end));
        while let Some(delivery) = self.network.poll(self.now) {
            match meshes.iter_mut().find(|(host, _)| *host == delivery.host) {
                Some((_, mesh)) => mesh.handle_datagram(self.now, delivery.from, delivery.bytes),
                None => self.hub.receive(self.now, delivery.from, delivery.bytes),
            }
        }
        self.hub.run(self.now, self.hub_host, &mut self.network);
        for (host, mesh) in meshes {
            transmit(mesh, (self.now, self.now), *host, &mut self.network);
        }
    }
}
