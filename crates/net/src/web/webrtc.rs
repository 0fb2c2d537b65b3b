//! A browser's WebRTC data channel.

use js_sys::Reflect;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    RtcDataChannel, RtcDataChannelInit, RtcDataChannelState, RtcDataChannelType,
    RtcIceConnectionState, RtcPeerConnection, RtcSdpType, RtcSessionDescriptionInit,
};

use super::inbox::Inbox;
use super::{BoxedLeg, describe, fetch};
use crate::Lobby;
use crate::carrier::{BACKLOG_BYTES, Leg, LegState};
use crate::lobby::{CALL_TIMEOUT, Call};
use crate::{internal::WEBRTC_PATH, protocol::DATA_CHANNEL_ID};

struct WebRtcLeg {
    connection: RtcPeerConnection,
    channel: RtcDataChannel,
    inbox: Inbox,
}

pub(super) fn open(lobby: &Lobby) -> Result<BoxedLeg, JsValue> {
    let connection = RtcPeerConnection::new()?;
    let like_udp = RtcDataChannelInit::new();
    like_udp.set_ordered(false);
    like_udp.set_max_retransmits(0);
    like_udp.set_negotiated(true);
    like_udp.set_id(DATA_CHANNEL_ID);
    let channel = connection.create_data_channel_with_data_channel_dict("midlane", &like_udp);
    let inbox = Inbox::new();
    channel.set_binary_type(RtcDataChannelType::Arraybuffer);
    channel.set_onmessage(Some(inbox.listener()));

    let (signalled, url) = (connection.clone(), lobby.url(WEBRTC_PATH));
    spawn_local(async move {
        if let Err(error) = signal(&signalled, &url).await {
            tracing::debug!(error = describe(&error), "WebRTC signalling failed");
            signalled.close();
        }
    });
    Ok(Box::new(WebRtcLeg { connection, channel, inbox }))
}

/// The offer goes out without waiting for candidates: the server learns our address from our
/// first packet, so no STUN server is needed either.
async fn signal(connection: &RtcPeerConnection, url: &str) -> Result<(), JsValue> {
    let offer = JsFuture::from(connection.create_offer()).await?;
    JsFuture::from(connection.set_local_description(offer.unchecked_ref())).await?;
    let sdp = Reflect::get(&offer, &"sdp".into())?.as_string().unwrap_or_default();

    let body = Some(("application/sdp", sdp.into_bytes()));
    let call = Call { method: "POST", url: url.into(), token: None, body, timeout: CALL_TIMEOUT };
    let reply = fetch(call).await?;
    let text = String::from_utf8_lossy(&reply.body).into_owned();
    if reply.status != 200 {
        return Err(text.into());
    }
    let answer = RtcSessionDescriptionInit::new(RtcSdpType::Answer);
    answer.set_sdp(&text);
    JsFuture::from(connection.set_remote_description(&answer)).await?;
    Ok(())
}

impl Leg for WebRtcLeg {
    fn state(&self) -> LegState {
        use RtcIceConnectionState::{Closed, Failed};
        match self.channel.ready_state() {
            _ if matches!(self.connection.ice_connection_state(), Failed | Closed) => {
                LegState::Broken
            }
            RtcDataChannelState::Connecting => LegState::Opening,
            RtcDataChannelState::Open => LegState::Open,
            _ => LegState::Broken,
        }
    }

    fn send(&mut self, datagram: &[u8]) -> bool {
        self.state() == LegState::Open
            && (self.channel.buffered_amount() as usize > BACKLOG_BYTES
                || self.channel.send_with_u8_array(datagram).is_ok())
    }

    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8])) {
        self.inbox.drain(deliver);
    }
}

impl Drop for WebRtcLeg {
    fn drop(&mut self) {
        self.channel.set_onmessage(None);
        self.connection.close();
    }
}
