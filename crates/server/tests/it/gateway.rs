//! A NAT between one client and a server, made of real sockets, that a test can upset.

use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use midlane_server::{Server, ServerBuilder};

use crate::support::Banners;

/// Its thread ends when it is dropped.
pub(crate) struct Gateway(Arc<Mutex<State>>);

struct State {
    inside: UdpSocket,
    server: SocketAddr,
    /// Each socket that the client has used, with the one that stands for it outside, if any does.
    mappings: Vec<(SocketAddr, Option<UdpSocket>)>,
    is_blocking: bool,
}

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

impl Gateway {
    /// Starts a server whose tickets send all UDP through a gateway.
    pub(crate) fn before(server: ServerBuilder<Banners>) -> (Self, Server<Banners>) {
        let inside = socket();
        let server = server.public_udp(inside.local_addr().unwrap()).start().unwrap();
        let state = State {
            inside,
            server: server.udp_address(),
            mappings: Vec::new(),
            is_blocking: false,
        };
        let state = Arc::new(Mutex::new(state));
        let weak = Arc::downgrade(&state);
        std::thread::spawn(move || {
            while let Some(state) = weak.upgrade() {
                state.lock().unwrap().forward();
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        (Self(state), server)
    }

    /// The server sees the client come from a new address, and the old one leads nowhere.
    pub(crate) fn change_address(&self) {
        for (_, outside) in &mut self.0.lock().unwrap().mappings {
            *outside = Some(socket());
        }
    }

    /// Nothing passes any more for the sockets that the client has now. A new one will work.
    pub(crate) fn kill_sockets(&self) {
        self.0.lock().unwrap().mappings.iter_mut().for_each(|(_, outside)| *outside = None);
    }

    pub(crate) fn block(&self, is_blocking: bool) {
        self.0.lock().unwrap().is_blocking = is_blocking;
    }

    pub(crate) fn sockets_seen(&self) -> usize {
        self.0.lock().unwrap().mappings.len()
    }
}

impl State {
    fn forward(&mut self) {
        let mut buffer = [0; 1500];
        while let Ok((len, from)) = self.inside.recv_from(&mut buffer) {
            if self.mappings.iter().all(|(client, _)| *client != from) {
                self.mappings.push((from, Some(socket())));
            }
            let (_, outside) = self.mappings.iter().find(|(client, _)| *client == from).unwrap();
            if let Some(outside) = outside.as_ref().filter(|_| !self.is_blocking) {
                outside.send_to(&buffer[..len], self.server).ok();
            }
        }
        for (client, outside) in &self.mappings {
            while let Some(len) =
                outside.as_ref().and_then(|outside| outside.recv(&mut buffer).ok())
            {
                if !self.is_blocking {
                    self.inside.send_to(&buffer[..len], client).ok();
                }
            }
        }
    }
}
