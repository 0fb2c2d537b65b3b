//! The engine's endpoints, as the ends of a [call](crate::call).

use std::{iter::from_fn, net::SocketAddr, time::Duration};

use midlane_link::{Address, Channel, Client, ClientEvent, ConnectionId, Server, ServerEvent};
use midlane_sync::{
    Node, Party, Session,
    internal::{MeshEvent, Relay},
    mesh::{Mesh, RoomCode},
};

use crate::{
    call::{End, Puppet},
    game::{TAG, Tag},
};

pub const CODE: &str = "7KQ2-M9XD4T";

/// Where every end seems to be, to the other. Nothing is sent anywhere.
pub fn yonder() -> SocketAddr {
    ([192, 0, 2, 1], 7000).into()
}

pub fn code() -> RoomCode {
    CODE.parse().unwrap()
}

/// A bare client, with the envelope that its datagrams go in and the length of those that come.
pub struct Dialler(pub Client, pub &'static [u8]);

/// A bare server for one client, with an envelope likewise.
pub struct Listener {
    link: Server,
    envelope: &'static [u8],
    client: Option<ConnectionId>,
    heard: Vec<(Channel, Vec<u8>)>,
}

/// A member of a room, whose match starts once it has been let in.
pub enum Entrant {
    Entering(Option<Box<(Mesh, Party)>>),
    Playing(Session<Tag>),
}

impl End for Dialler {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.0.handle_datagram(now, &datagram[self.1.len()..]);
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        from_fn(|| Some([self.1, self.0.poll_datagram(now)?].concat())).collect()
    }
}

impl Puppet for Dialler {
    fn is_linked(&self) -> bool {
        self.0.is_connected()
    }

    fn say(&mut self, channel: Channel, message: &[u8]) {
        _ = self.0.send(channel, message);
    }

    fn heard(&mut self) -> Vec<(Channel, Vec<u8>)> {
        let next = || match self.0.poll_event()? {
            ClientEvent::Message { channel, bytes } => Some(Some((channel, bytes.into()))),
            _ => Some(None),
        };
        from_fn(next).flatten().collect()
    }
}

impl Listener {
    pub fn new(link: Server, envelope: &'static [u8]) -> Self {
        Self { link, envelope, client: None, heard: Vec::new() }
    }
}

impl End for Listener {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.link.handle_datagram(now, Address::Stream(0), &datagram[self.envelope.len()..]);
        while let Some(event) = self.link.poll_event() {
            match event {
                ServerEvent::Connected { id, .. } => self.client = Some(id),
                ServerEvent::Message { channel, bytes, .. } => {
                    self.heard.push((channel, bytes.into()));
                }
                _ => {}
            }
        }
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        from_fn(|| Some([self.envelope, self.link.poll_datagram(now)?.1].concat())).collect()
    }
}

impl Puppet for Listener {
    fn is_linked(&self) -> bool {
        self.client.is_some()
    }

    fn say(&mut self, channel: Channel, message: &[u8]) {
        _ = self.client.map(|id| self.link.send(id, channel, message));
    }

    fn heard(&mut self) -> Vec<(Channel, Vec<u8>)> {
        std::mem::take(&mut self.heard)
    }
}

impl End for Mesh {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.handle_datagram(now, yonder().into(), datagram);
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        from_fn(|| Some(self.poll_datagram(now)?.1.into())).collect()
    }
}

impl Puppet for Mesh {
    fn is_linked(&self) -> bool {
        self.members().next().is_some()
    }

    fn say(&mut self, channel: Channel, message: &[u8]) {
        let other = self.members().next();
        _ = other.map(|member| self.send(member, channel, message));
    }

    fn heard(&mut self) -> Vec<(Channel, Vec<u8>)> {
        let message = |event| match event {
            MeshEvent::Message { channel, bytes, .. } => Some((channel, bytes)),
            _ => None,
        };
        from_fn(|| self.poll_event()).filter_map(message).collect()
    }
}

impl End for Relay {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.handle_datagram(now, yonder().into(), datagram);
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        from_fn(|| Some(self.poll_datagram(now)?.1.into())).collect()
    }
}

impl End for Node<Tag> {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.handle_datagram(now, yonder().into(), datagram);
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.advance(now);
        from_fn(|| Some(self.poll_datagram(now)?.1.into())).collect()
    }

    fn has_refused(&self) -> bool {
        self.malformed_messages() > 0
    }
}

impl End for Session<Tag> {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        match self.mesh_mut() {
            Some(mesh) => mesh.receive(now, datagram),
            None => self.handle_datagram(now, datagram),
        }
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.autoplay(now);
        _ = self.picture(now);
        while self.poll_event().is_some() || self.poll_divergence().is_some() {}
        _ = (self.inspect().is_some(), self.status(), self.next_wake(), self.poll_replay());
        match self.mesh_mut() {
            Some(mesh) => mesh.transmit(now),
            None => from_fn(|| Some(self.poll_datagram(now)?.into())).collect(),
        }
    }

    fn has_refused(&self) -> bool {
        self.malformed_messages() > 0 || self.world().is_none()
    }
}

impl Entrant {
    pub fn new(mesh: Mesh, party: Party) -> Self {
        Self::Entering(Some(Box::new((mesh, party))))
    }

    fn end(&mut self) -> Option<&mut dyn End> {
        if let Self::Entering(entering) = self
            && let Some(both) = entering.take_if(|both| both.0.me().is_some())
            && let Ok(session) = Session::among_peers(TAG.clone(), both.0, both.1)
        {
            *self = Self::Playing(session);
        }
        match self {
            Self::Entering(entering) => Some(&mut entering.as_mut()?.0),
            Self::Playing(session) => Some(session),
        }
    }
}

impl End for Entrant {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        _ = self.end().map(|end| end.receive(now, datagram));
    }

    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.end().map(|end| end.transmit(now)).unwrap_or_default()
    }

    fn has_refused(&self) -> bool {
        !matches!(self, Self::Playing(session) if session.malformed_messages() == 0)
    }
}
