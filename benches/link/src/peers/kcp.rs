//! KCP in its fastest mode: no delay, no congestion control, and a resend at the first skip.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crate::echo::{End, MESSAGE_BYTES, Message};

struct Output(Sender<Vec<u8>>);

impl Write for Output {
    fn write(&mut self, datagram: &[u8]) -> io::Result<usize> {
        self.0.send(datagram.to_vec()).map_err(io::Error::other)?;
        Ok(datagram.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Kcp {
    connection: kcp::Kcp<Output>,
    written: Receiver<Vec<u8>>,
    has_news: bool,
}

pub fn pair(_seed: u8) -> (Kcp, Kcp) {
    let end = || {
        let (output, written) = channel();
        let mut connection = kcp::Kcp::new(1, Output(output));
        connection.set_nodelay(true, 10, 1, true);
        connection.set_rx_minrto(10);
        connection.set_wndsize(1024, 1024);
        Kcp { connection, written, has_news: false }
    };
    (end(), end())
}

impl End for Kcp {
    fn handle(&mut self, _now: Duration, datagram: &[u8]) {
        self.connection.input(datagram).unwrap();
    }

    fn receive(&mut self) -> Option<Message> {
        let mut message = [0; MESSAGE_BYTES];
        self.connection.recv(&mut message).ok().map(|_| message)
    }

    fn send(&mut self, message: &Message) {
        self.connection.send(message).unwrap();
        self.has_news = true;
    }

    fn flush(&mut self, now: Duration, mut transmit: impl FnMut(&[u8])) {
        self.connection.update(now.as_millis() as u32).unwrap();
        if std::mem::take(&mut self.has_news) {
            self.connection.flush().unwrap();
        }
        self.written.try_iter().for_each(|datagram| transmit(&datagram));
    }
}
