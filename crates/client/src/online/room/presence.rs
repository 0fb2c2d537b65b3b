//! One stay in a room: a socket, and on it a mesh, which a session takes over when the match starts.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use midlane_net::{
    JoinError,
    internal::{PeerSocket, random_bytes},
};
use midlane_sync::mesh::{Mesh, Terms};
use midlane_sync::{Party, Session};
use midlane_world::{Game, Seat};

use super::keeper::Keeper;
use crate::online::Join;
use crate::online::stage::Hands;
use crate::online::wire::Wire;

pub(super) struct Presence<G: Game> {
    /// None for a match that is played alone.
    pub wire: Option<Wire<PeerSocket>>,
    mesh: Option<Mesh>,
    pub session: Option<Session<G>>,
    pub keeper: Keeper,
}

impl<G: Game> Presence<G> {
    pub(super) fn new(mesh: Mesh, wire: Option<Wire<PeerSocket>>, join: &Join) -> Self {
        Self { wire, mesh: Some(mesh), session: None, keeper: Keeper::new(join) }
    }

    pub(super) fn mesh(&self) -> Option<&Mesh> {
        self.mesh.as_ref().or_else(|| self.session.as_ref()?.mesh())
    }

    pub(super) fn mesh_mut(&mut self) -> Option<&mut Mesh> {
        self.parts().0
    }

    /// Where others can knock, if the room has no relay.
    pub(super) fn address(&self) -> Option<SocketAddr> {
        let has_relay = self.mesh()?.relay_stats().is_some();
        self.wire.as_ref().filter(|_| !has_relay)?.way.address()
    }

    pub(super) fn receive(&mut self, now: Duration) {
        let (Some(mesh), Some(wire)) = self.parts() else { return };
        let had_relay = mesh.relay_stats().is_some();
        if wire.receive(now, |from, datagram| mesh.handle_datagram(now, from, datagram)) {
            mesh.path_changed();
        }
        if had_relay && mesh.relay_stats().is_none() {
            wire.way.forget_relay();
        }
    }

    pub(super) fn play(&mut self, now: Duration, hands: Hands<G>) {
        if let Some(session) = &mut self.session {
            hands.play(now, session);
            self.keeper.keep(session);
        }
        self.send(now);
    }

    fn send(&mut self, now: Duration) {
        let (Some(mesh), mut wire) = self.parts() else { return };
        while let Some((to, datagram)) = mesh.poll_datagram(now) {
            wire.iter_mut().for_each(|wire| wire.send(now, to, datagram));
        }
    }

    /// Hands the mesh to a session. `wish` is the seat that a member who comes late would like.
    pub(super) fn begin(
        &mut self,
        game: &Arc<G>,
        join: &Join,
        terms: &Terms,
        wish: Option<Seat>,
    ) -> Result<(), JoinError> {
        let Some(mesh) = self.mesh.take() else { return Ok(()) };
        let mut setup = terms.setup();
        if terms.model().is_hosted() {
            // Every member has seen the secret seed in the terms, so a host draws one of its own.
            let host = terms.founders().iter().find(|(_, seat)| seat.is_some());
            let is_host = host.map(|&(member, _)| member) == mesh.me();
            let secret = if is_host { u64::from_le_bytes(random_bytes()) } else { 0 };
            setup = setup.with_secret_seed(secret);
        }
        let party = Party::new(terms.model(), setup, terms.founders())
            .record(join.record.is_some())
            .session_options(join.options.clone())
            .room_options(join.room_options.clone());
        let party = match wish {
            _ if join.is_spectator => party.spectate(),
            Some(seat) => party.seat(seat),
            None => party,
        };
        let session = Session::among_peers(game.clone(), mesh, party);
        self.session = Some(session.map_err(|error| JoinError::Room(error.to_string()))?);
        Ok(())
    }

    fn parts(&mut self) -> (Option<&mut Mesh>, Option<&mut Wire<PeerSocket>>) {
        (self.mesh.as_mut().or_else(|| self.session.as_mut()?.mesh_mut()), self.wire.as_mut())
    }

    /// Stays a moment for last words to be acknowledged: a host's are the match itself.
    #[cfg(not(target_arch = "wasm32"))]
    fn linger(&mut self) {
        const LINGER: Duration = Duration::from_millis(250);
        const FRAME: Duration = Duration::from_millis(2);
        let until = midlane_net::internal::now() + LINGER;
        while midlane_net::internal::now() < until
            && self.mesh().and_then(Mesh::next_wake).is_some()
        {
            std::thread::sleep(FRAME);
            self.receive(midlane_net::internal::now());
            self.send(midlane_net::internal::now());
        }
    }
}

/// Says goodbye, so that a bot or a new host takes over at once.
impl<G: Game> Drop for Presence<G> {
    fn drop(&mut self) {
        #[cfg(not(target_arch = "wasm32"))]
        let has_company = self.mesh().is_some_and(|mesh| mesh.members().next().is_some());
        if let Some(session) = &mut self.session {
            session.close();
            self.keeper.keep(session);
        }
        self.mesh_mut().into_iter().for_each(Mesh::close);
        self.send(midlane_net::internal::now());
        #[cfg(not(target_arch = "wasm32"))]
        if has_company {
            self.linger();
        }
    }
}
