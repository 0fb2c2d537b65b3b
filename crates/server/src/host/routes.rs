//! What lobbies in other processes call, and how browsers and WebSockets get in.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use midlane_net::internal::{Door, DoorError};
use serde::Deserialize;

use super::{Ask, Host};
use crate::http::{Answer, Body, Params, Refused, bearer, read_body, reply};
use crate::limits::{ASK_BODY_BYTES, OFFER_BODY_BYTES};
use crate::secret::is_same;
use crate::websocket;

pub(crate) const ASK_PATH: &str = "/internal/ask";
pub(crate) const WEBRTC_PATH: &str = "/internal/webrtc";
pub(crate) const WEBSOCKET_PATH: &str = "/internal/websocket";

/// The node that a lobby means: another may have its address by now.
#[derive(Deserialize)]
struct Meant {
    node: String,
}

/// One of the node's UDP ports, and where this client reaches it.
#[derive(Deserialize)]
struct Entrance {
    port_index: usize,
    udp: SocketAddr,
}

type Shared = State<Arc<Host>>;

impl Host {
    pub(crate) fn router(self: &Arc<Self>, token: String) -> Router {
        let ask = async |State(host): Shared, Body(ask): Body<Ask, ASK_BODY_BYTES>| {
            reply(&host.answer(ask).await?)
        };
        let webrtc = async |State(host): Shared, Params(at): Params<Entrance>, request: Request| {
            host.accept_webrtc(at.port_index, at.udp, request).await
        };
        let websocket =
            async |State(host): Shared, Params(at): Params<Entrance>, request: Request| {
                host.accept_websocket(at.port_index, request).await
            };
        Router::new()
            .route(ASK_PATH, post(ask))
            .route(WEBRTC_PATH, post(webrtc))
            .route(WEBSOCKET_PATH, get(websocket))
            .route_layer(middleware::from_fn_with_state((self.id(), token), only_lobbies))
            .with_state(self.clone())
    }

    pub(crate) async fn accept_webrtc(
        &self,
        port_index: usize,
        udp: SocketAddr,
        request: Request,
    ) -> Answer {
        let offer = read_body(request.into_body(), OFFER_BODY_BYTES).await?;
        let answer = self.door(port_index)?.accept_webrtc(&String::from_utf8_lossy(&offer), udp)?;
        Ok(([(header::CONTENT_TYPE, "application/sdp")], answer).into_response())
    }

    pub(crate) async fn accept_websocket(&self, port_index: usize, request: Request) -> Answer {
        let upgrade =
            WebSocketUpgrade::from_request_parts(&mut request.into_parts().0, &()).await?;
        Ok(websocket::accept(upgrade, &self.door(port_index)?)?)
    }

    fn door(&self, port_index: usize) -> Result<Door, Refused> {
        self.rooms.door(port_index).ok_or_else(|| Refused::not_found("the node has no such port"))
    }
}

async fn only_lobbies(
    State((id, token)): State<(String, String)>,
    request: Request,
    next: Next,
) -> Result<Response, Refused> {
    if !bearer(request.headers()).is_some_and(|shown| is_same(shown, &token)) {
        return Err(Refused::new(
            StatusCode::UNAUTHORIZED,
            "only the cluster's lobbies may call this",
        ));
    }
    if Params::<Meant>::of(request.uri())?.node != id {
        return Err(Refused::gone());
    }
    Ok(next.run(request).await)
}

impl From<DoorError> for Refused {
    fn from(error: DoorError) -> Self {
        let is_full = matches!(error, DoorError::Full(_));
        Self::new(
            if is_full { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::BAD_REQUEST },
            error.to_string(),
        )
    }
}
