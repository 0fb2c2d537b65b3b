//! A WebSocket that tells a player's status each time that it changes, in place of polling.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use midlane_net::protocol::Activity;
use serde_json::json;
use tokio::time::timeout;

use super::{Lobby, Shared};
use crate::http::{Answer, Refused};
use crate::limits::{BODY_BYTES, EVENT_SOCKETS, REQUEST_TIMEOUT};

const INTERVAL: Duration = Duration::from_millis(500);
/// In intervals. A ping finds out a peer that has vanished, and keeps proxies from hanging up.
const PING_EVERY: u32 = 40;

pub(super) async fn listen(
    State(lobby): Shared,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Answer {
    let full =
        |_| Refused::unavailable(format_args!("it has its limit of {EVENT_SOCKETS} listeners"));
    let permit = lobby.listeners.clone().try_acquire_owned().map_err(full)?;
    let upgrade =
        upgrade?.read_buffer_size(1024).max_message_size(BODY_BYTES).max_frame_size(BODY_BYTES);
    Ok(upgrade.on_upgrade(|mut socket| async move {
        let _permit = permit;
        if let Err(refused) = tell(lobby, &mut socket).await {
            send(&mut socket, Message::text(refused.to_json())).await;
        }
    }))
}

/// The token is the first message, since a page cannot set a header, and a URL ends up in logs.
async fn tell(lobby: Arc<Lobby>, socket: &mut WebSocket) -> Result<(), Refused> {
    let Ok(Some(Ok(Message::Text(token)))) = timeout(REQUEST_TIMEOUT, socket.recv()).await else {
        return Err(Refused::bad("the first message must be the account's token, as text"));
    };
    let mut told = None;
    for round in 1.. {
        let status = lobby.status(lobby.identify(&token).await?.player).await?;
        let mut timeless = status.clone();
        if let Activity::Queued { waited_ms, .. } = &mut timeless.activity {
            *waited_ms = 0;
        }
        let is_news = told.replace(timeless.clone()) != Some(timeless);
        let news = is_news.then(|| Message::text(json!(status).to_string()));
        let ping = (round % PING_EVERY == 0).then(|| Message::Ping(Default::default()));
        if let Some(message) = news.or(ping)
            && !send(socket, message).await
        {
            break;
        }
        let until_closed = async { while let Some(Ok(_)) = socket.recv().await {} };
        if timeout(INTERVAL, until_closed).await.is_ok() {
            break;
        }
    }
    Ok(())
}

async fn send(socket: &mut WebSocket, message: Message) -> bool {
    matches!(timeout(REQUEST_TIMEOUT, socket.send(message)).await, Ok(Ok(())))
}
