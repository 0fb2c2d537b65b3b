//! renet, resending after 32 ms in place of its default 300.

use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use crate::echo::{End, FRAME, Message};

pub struct Renet {
    connection: RenetClient,
    flushed_at: Duration,
    has_news: bool,
}

/// A renet server holds one `RenetClient` for each connection, so both ends are the same.
pub fn pair(_seed: u8) -> (Renet, Renet) {
    let end = || {
        let send_type = SendType::ReliableOrdered { resend_time: Duration::from_millis(32) };
        let channels =
            vec![ChannelConfig { channel_id: 0, max_memory_usage_bytes: 5 << 20, send_type }];
        let config = ConnectionConfig {
            server_channels_config: channels.clone(),
            client_channels_config: channels,
            ..Default::default()
        };
        let mut connection = RenetClient::new(config);
        connection.set_connected();
        Renet { connection, flushed_at: Duration::ZERO, has_news: false }
    };
    (end(), end())
}

impl End for Renet {
    fn handle(&mut self, _now: Duration, datagram: &[u8]) {
        self.connection.process_packet(datagram);
    }

    fn receive(&mut self) -> Option<Message> {
        self.connection.receive_message(0).map(|bytes| bytes[..].try_into().unwrap())
    }

    fn send(&mut self, message: &Message) {
        self.connection.send_message(0, message.to_vec());
        self.has_news = true;
    }

    /// Each flush costs an acknowledgement packet, so renet is flushed only for a new message, or
    /// after a frame without one.
    fn flush(&mut self, now: Duration, mut transmit: impl FnMut(&[u8])) {
        if std::mem::take(&mut self.has_news) || now >= self.flushed_at + FRAME {
            self.connection.update(now - self.flushed_at);
            self.flushed_at = now;
            self.connection.get_packets_to_send().iter().for_each(|packet| transmit(packet));
        }
    }
}
