//! How members find the relay, and how those without UDP reach it.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Router};
use midlane_net::{
    internal::{RELAY_PATH, WEBRTC_PATH, WEBSOCKET_PATH},
    protocol::RelayInfo,
};

use super::Shared;
use crate::http::{Answer, Reached, read_body, reply};
use crate::limits::OFFER_BODY_BYTES;
use crate::websocket;

type Relay = State<Arc<Shared>>;

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route(RELAY_PATH, get(find))
        .route(&format!("{RELAY_PATH}{WEBRTC_PATH}"), post(webrtc))
        .route(&format!("{RELAY_PATH}{WEBSOCKET_PATH}"), get(websocket))
        .with_state(shared)
}

fn udp_address(relay: &Shared, reached: Reached) -> SocketAddr {
    relay.public_udp.unwrap_or((reached.0.ip().to_canonical(), relay.udp_address.port()).into())
}

async fn find(State(relay): Relay, Extension(reached): Extension<Reached>) -> Answer {
    reply(&RelayInfo::new(udp_address(&relay, reached)))
}

async fn webrtc(State(relay): Relay, Extension(reached): Extension<Reached>, body: Body) -> Answer {
    let offer = read_body(body, OFFER_BODY_BYTES).await?;
    let answer =
        relay.door.accept_webrtc(&String::from_utf8_lossy(&offer), udp_address(&relay, reached))?;
    Ok(([(header::CONTENT_TYPE, "application/sdp")], answer).into_response())
}

async fn websocket(State(relay): Relay, upgrade: WebSocketUpgrade) -> Answer {
    Ok(websocket::accept(upgrade, &relay.door)?)
}
