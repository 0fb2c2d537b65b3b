//! A browser's WebSocket.

use wasm_bindgen::JsValue;
use web_sys::{BinaryType, WebSocket};

use super::BoxedLeg;
use super::inbox::Inbox;
use crate::Lobby;
use crate::carrier::{BACKLOG_BYTES, Leg, LegState};

struct WebSocketLeg {
    socket: WebSocket,
    inbox: Inbox,
}

pub(super) fn open(lobby: &Lobby) -> Result<BoxedLeg, JsValue> {
    let (socket, inbox) = (WebSocket::new(&lobby.websocket_url())?, Inbox::new());
    socket.set_binary_type(BinaryType::Arraybuffer);
    socket.set_onmessage(Some(inbox.listener()));
    Ok(Box::new(WebSocketLeg { socket, inbox }))
}

impl Leg for WebSocketLeg {
    fn state(&self) -> LegState {
        match self.socket.ready_state() {
            WebSocket::CONNECTING => LegState::Opening,
            WebSocket::OPEN => LegState::Open,
            _ => LegState::Broken,
        }
    }

    fn send(&mut self, datagram: &[u8]) -> bool {
        self.state() == LegState::Open
            && (self.socket.buffered_amount() as usize > BACKLOG_BYTES
                || self.socket.send_with_u8_array(datagram).is_ok())
    }

    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8])) {
        self.inbox.drain(deliver);
    }
}

impl Drop for WebSocketLeg {
    fn drop(&mut self) {
        self.socket.set_onmessage(None);
        // It fails only for a bad close code, and none is given.
        self.socket.close().ok();
    }
}
