//! A native client's WebSocket.

use std::error::Error;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use midlane_link::MAX_DATAGRAM_BYTES;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use super::CONNECT_TIMEOUT;
use crate::Lobby;
use crate::carrier::{BACKLOG_BYTES, INBOX_DATAGRAMS, Leg, LegState};

/// A TCP connection, with TLS or without.
pub(super) trait Pipe: Read + Write + Send {
    fn tcp(&self) -> &TcpStream;
}

impl Pipe for TcpStream {
    fn tcp(&self) -> &TcpStream {
        self
    }
}

type Socket = WebSocket<Box<dyn Pipe>>;

pub(super) enum WebSocketLeg {
    /// Names resolve only by blocking, so a thread connects and hands the socket over.
    Opening(Receiver<Box<Socket>>),
    Open(Box<Socket>),
    Broken,
}

impl WebSocketLeg {
    pub(super) fn open(lobby: &Lobby) -> Self {
        let (sender, receiver) = mpsc::channel();
        let lobby = lobby.clone();
        std::thread::spawn(move || match connect(&lobby) {
            Ok(socket) => drop(sender.send(Box::new(socket))),
            Err(error) => tracing::debug!(%error, "no WebSocket"),
        });
        Self::Opening(receiver)
    }

    /// Gives the socket up unless the error only means "not now".
    fn handle_error(&mut self, error: tungstenite::Error) {
        match error {
            tungstenite::Error::Io(error) if error.kind() == ErrorKind::WouldBlock => {}
            tungstenite::Error::WriteBufferFull(_) => {}
            error => {
                tracing::debug!(%error, "the WebSocket failed");
                *self = Self::Broken;
            }
        }
    }
}

fn connect(lobby: &Lobby) -> Result<Socket, Box<dyn Error>> {
    let mut addresses = lobby.host_and_port().to_socket_addrs()?;
    let stream = addresses
        .find_map(|address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT).ok())
        .ok_or("the lobby takes no connection")?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(CONNECT_TIMEOUT))?;
    socket2::SockRef::from(&stream).set_send_buffer_size(BACKLOG_BYTES)?;
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(0)
        .max_write_buffer_size(BACKLOG_BYTES)
        .max_message_size(Some(MAX_DATAGRAM_BYTES))
        .max_frame_size(Some(MAX_DATAGRAM_BYTES));
    #[cfg(feature = "tls")]
    if let Some(host) = lobby.secure_host() {
        return upgrade(lobby, Box::new(super::tls::wrap(stream, host)?), config);
    }
    upgrade(lobby, Box::new(stream), config)
}

fn upgrade(
    lobby: &Lobby,
    pipe: Box<dyn Pipe>,
    config: WebSocketConfig,
) -> Result<Socket, Box<dyn Error>> {
    let (socket, _) =
        tungstenite::client::client_with_config(lobby.websocket_url(), pipe, Some(config))
            .map_err(|error| error.to_string())?;
    socket.get_ref().tcp().set_nonblocking(true)?;
    Ok(socket)
}

impl Leg for WebSocketLeg {
    fn state(&self) -> LegState {
        match self {
            Self::Opening(_) => LegState::Opening,
            Self::Open(_) => LegState::Open,
            Self::Broken => LegState::Broken,
        }
    }

    fn send(&mut self, datagram: &[u8]) -> bool {
        let Self::Open(socket) = self else { return false };
        // Flushing also when the buffer refused the message is what empties it.
        let written = socket.write(Message::binary(datagram.to_vec()));
        if let Err(error) = socket.flush().and(written) {
            self.handle_error(error);
        }
        true
    }

    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8])) {
        if let Self::Opening(receiver) = self {
            match receiver.try_recv() {
                Ok(socket) => *self = Self::Open(socket),
                Err(TryRecvError::Disconnected) => *self = Self::Broken,
                Err(TryRecvError::Empty) => {}
            }
        }
        let Self::Open(socket) = self else { return };
        for _ in 0..INBOX_DATAGRAMS {
            match socket.read() {
                Ok(Message::Binary(datagram)) => deliver(&datagram),
                Ok(_) => {}
                Err(error) => return self.handle_error(error),
            }
        }
    }
}
