//! How members find the relay, and how those without UDP reach it.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use midlane_net::protocol::{RELAY_PATH, RelayInfo, WEBRTC_PATH, WEBSOCKET_PATH};

use super::Shared;
use crate::http::{Reached, Refused, json};
use crate::limits::OFFER_BODY_BYTES;
use crate::websocket;

type Relay = State<Arc<Shared>>;

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route(RELAY_PATH, get(find))
        .route(&format!("{RELAY_PATH}{WEBRTC_PATH}"), post(webrtc))
        .route(&format!("{RELAY_PATH}{WEBSOCKET_PATH}"), get(websocket))
        .route(&format!("{RELAY_PATH}/metrics"), get(metrics))
        .layer(DefaultBodyLimit::max(OFFER_BODY_BYTES))
        .with_state(shared)
}

fn udp_address(relay: &Shared, reached: Reached) -> SocketAddr {
    relay.public_udp.unwrap_or((reached.0.ip().to_canonical(), relay.udp_address.port()).into())
}

async fn find(State(relay): Relay, Extension(reached): Extension<Reached>) -> Response {
    let info = RelayInfo::new(udp_address(&relay, reached));
    json(serde_json::to_string(&info).expect("an address is a string"))
}

async fn webrtc(
    State(relay): Relay,
    Extension(reached): Extension<Reached>,
    offer: String,
) -> Result<Response, Refused> {
    let answer = relay.door.accept_webrtc(&offer, udp_address(&relay, reached))?;
    Ok(([(header::CONTENT_TYPE, "application/sdp")], answer).into_response())
}

async fn websocket(State(relay): Relay, upgrade: WebSocketUpgrade) -> Result<Response, Refused> {
    Ok(websocket::accept(upgrade, &relay.door)?)
}

async fn metrics(State(relay): Relay) -> Response {
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], relay.metrics()).into_response()
}
