//! QUIC by quinn: one stream each way, with congestion control out of the way.

use std::any::Any;
use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::rustls::RootCertStore;
use quinn_proto::rustls::pki_types::PrivatePkcs8KeyDer;
use quinn_proto::*;

use crate::echo::{End, MESSAGE_BYTES, Message};

/// Only a name: no socket is opened.
const REMOTE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);

/// A window that loss never shrinks.
struct Unlimited;

impl Controller for Unlimited {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        1 << 24
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self)
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for Unlimited {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Self)
    }
}

pub struct Quinn {
    start: Instant,
    endpoint: Endpoint,
    connection: Option<(ConnectionHandle, Connection)>,
    sending: Option<StreamId>,
    receiving: Option<StreamId>,
    received: VecDeque<u8>,
}

pub fn pair(seed: u8) -> (Quinn, Quinn) {
    let mut transport = TransportConfig::default();
    transport.congestion_controller_factory(Arc::new(Unlimited)).mtu_discovery_config(None);
    let transport = Arc::new(transport);

    let certified = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(certified.signing_key.serialize_der());
    let mut server_config =
        ServerConfig::with_single_cert(vec![certified.cert.der().clone()], key.into()).unwrap();
    server_config.transport_config(transport.clone());
    let mut roots = RootCertStore::empty();
    roots.add(certified.cert.der().clone()).unwrap();
    let mut client_config = ClientConfig::with_root_certificates(Arc::new(roots)).unwrap();
    client_config.transport_config(transport);

    let start = Instant::now();
    let end = |server_config| {
        let endpoint = Endpoint::new(Arc::default(), server_config, false, Some([seed; 32]));
        Quinn {
            start,
            endpoint,
            connection: None,
            sending: None,
            receiving: None,
            received: VecDeque::new(),
        }
    };
    let mut client = end(None);
    client.connection =
        Some(client.endpoint.connect(start, client_config, REMOTE, "localhost").unwrap());
    (client, end(Some(Arc::new(server_config))))
}

impl End for Quinn {
    const TAG_BYTES: usize = 16;

    fn handle(&mut self, now: Duration, datagram: &[u8]) {
        let (now, reply) = (self.start + now, &mut Vec::new());
        match self.endpoint.handle(now, REMOTE, None, None, datagram.into(), reply) {
            Some(DatagramEvent::NewConnection(incoming)) => {
                self.connection = Some(self.endpoint.accept(incoming, now, reply, None).unwrap());
            }
            Some(DatagramEvent::ConnectionEvent(_, event)) => {
                self.connection.as_mut().unwrap().1.handle_event(event)
            }
            Some(DatagramEvent::Response(_)) | None => {}
        }
    }

    fn receive(&mut self) -> Option<Message> {
        let (_, connection) = self.connection.as_mut()?;
        self.receiving = self.receiving.or_else(|| connection.streams().accept(Dir::Uni));
        let mut stream = connection.recv_stream(self.receiving?);
        let mut chunks = stream.read(true).unwrap();
        while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
            self.received.extend(chunk.bytes);
        }
        let _ = chunks.finalize();
        (self.received.len() >= MESSAGE_BYTES)
            .then(|| std::array::from_fn(|_| self.received.pop_front().unwrap()))
    }

    fn send(&mut self, message: &Message) {
        let (_, connection) = self.connection.as_mut().unwrap();
        let stream =
            *self.sending.get_or_insert_with(|| connection.streams().open(Dir::Uni).unwrap());
        assert_eq!(connection.send_stream(stream).write(message), Ok(MESSAGE_BYTES));
    }

    fn flush(&mut self, now: Duration, mut transmit: impl FnMut(&[u8])) {
        let Some((handle, connection)) = &mut self.connection else { return };
        let (now, mut datagram) = (self.start + now, Vec::new());
        connection.handle_timeout(now);
        while let Some(event) = connection.poll_endpoint_events() {
            if let Some(event) = self.endpoint.handle_event(*handle, event) {
                connection.handle_event(event);
            }
        }
        while connection.poll().is_some() {}
        while let Some(sent) = connection.poll_transmit(now, 1, &mut datagram) {
            transmit(&datagram[..sent.size]);
            datagram.clear();
        }
    }
}
