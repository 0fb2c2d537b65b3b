//! Carries one WebSocket's datagrams to and from the hub.

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use midlane_link::MAX_DATAGRAM_BYTES;
use midlane_net::internal::{Door, DoorError, Stream};
use tokio::sync::mpsc::{self, Receiver};
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::limits::{WEBSOCKET_IDLE_TIMEOUT, WEBSOCKET_QUEUE_DATAGRAMS};

pub(crate) fn accept(upgrade: WebSocketUpgrade, door: &Door) -> Result<Response, DoorError> {
    let (sender, outgoing) = mpsc::channel(WEBSOCKET_QUEUE_DATAGRAMS);
    let stream = door
        .accept_stream(move |datagram| sender.try_send(Bytes::copy_from_slice(datagram)).is_ok())?;
    Ok(upgrade
        .read_buffer_size(4096)
        .write_buffer_size(0)
        .max_message_size(MAX_DATAGRAM_BYTES)
        .max_frame_size(MAX_DATAGRAM_BYTES)
        .on_upgrade(|socket| pump(socket, stream, outgoing)))
}

/// Runs until the peer leaves, breaks a limit or goes idle.
async fn pump(mut socket: WebSocket, stream: Stream, mut outgoing: Receiver<Bytes>) {
    let mut idle_at = Instant::now() + WEBSOCKET_IDLE_TIMEOUT;
    loop {
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(Message::Binary(datagram))) => {
                    idle_at = Instant::now() + WEBSOCKET_IDLE_TIMEOUT;
                    stream.deliver(&datagram);
                }
                // After a close, the next read sends our half of it and then ends.
                Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_))) => {}
                Some(Ok(Message::Text(_)) | Err(_)) | None => return,
            },
            Some(datagram) = outgoing.recv() => {
                let sent = timeout_at(idle_at, socket.send(Message::Binary(datagram))).await;
                if !matches!(sent, Ok(Ok(()))) {
                    return;
                }
            }
            () = sleep_until(idle_at) => return,
        }
    }
}
