//! The lobby's routes.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use midlane_link::{Claims, Issuer, PublicKey};
use midlane_net::hub::DoorError;
use midlane_net::now;
use midlane_net::protocol::{Admission, JOIN_PATH, JoinRequest, WEBRTC_PATH, WEBSOCKET_PATH};
use midlane_world::Game;
use tokio::sync::oneshot;

use crate::http::{Reached, Refused, json};
use crate::limits::{JOIN_BODY_BYTES, OFFER_BODY_BYTES, TICKET_LIFETIME};
use crate::matchmaker::Pass;
use crate::rooms::{Remote, Rooms};
use crate::websocket;

pub(crate) struct Lobby<G: Game> {
    pub rooms: Remote<G>,
    pub issuer: Issuer,
    pub node: PublicKey,
    pub content: u64,
    pub udp_port: u16,
    pub public_udp: Option<SocketAddr>,
    pub admits_spectators: bool,
}

type Shared<G> = State<Arc<Lobby<G>>>;

impl<G: Game> Lobby<G> {
    pub(crate) fn router(self) -> Router {
        Router::new()
            .route(JOIN_PATH, post(join))
            .route(WEBRTC_PATH, post(webrtc))
            .route(WEBSOCKET_PATH, get(websocket))
            .route("/healthz", get(health))
            .route("/metrics", get(metrics))
            .method_not_allowed_fallback(async || {
                Refused::new(StatusCode::METHOD_NOT_ALLOWED, "this path takes another method")
            })
            .with_state(Arc::new(self))
    }

    fn udp_address(&self, Reached(reached): Reached) -> SocketAddr {
        self.public_udp.unwrap_or((reached.ip().to_canonical(), self.udp_port).into())
    }

    /// The seat that `token` holds, or without one, a place in the next match.
    async fn seat(&self, token: Option<&str>) -> Result<Pass, Refused> {
        let Some(token) = token else {
            let full = "it runs all the matches that it may; try again later";
            return self
                .ask(Rooms::enqueue)
                .await?
                .ok_or(Refused::new(StatusCode::SERVICE_UNAVAILABLE, full));
        };
        let gone = || Refused::new(StatusCode::GONE, "this token holds no seat; join without it");
        let pass = Pass::from_token(token).ok_or_else(gone)?;
        self.query(move |rooms| rooms.rejoin(pass)).await?.then_some(pass).ok_or_else(gone)
    }

    /// The newest match.
    async fn room_to_watch(&self) -> Result<u64, Refused> {
        if !self.admits_spectators {
            return Err(Refused::new(StatusCode::FORBIDDEN, "it admits no spectators"));
        }
        let newest = self.query(|rooms| rooms.node().rooms().map(|(room, _)| room).max()).await?;
        newest.ok_or(Refused::new(StatusCode::NOT_FOUND, "no match is being played"))
    }

    /// Runs `job` on the match loop, and waits for the answer that it sends, then or later.
    async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Rooms<G>, oneshot::Sender<T>) + Send + 'static,
    ) -> Result<T, Refused> {
        let (reply, answer) = oneshot::channel();
        self.rooms.post(move |rooms| job(rooms, reply));
        answer.await.map_err(|_| {
            Refused::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "it is overloaded or stopping; try again later",
            )
        })
    }

    async fn query<T: Send + 'static>(
        &self,
        read: impl FnOnce(&mut Rooms<G>) -> T + Send + 'static,
    ) -> Result<T, Refused> {
        self.ask(|rooms, reply| drop(reply.send(read(rooms)))).await
    }
}

async fn join<G: Game>(
    State(lobby): Shared<G>,
    Extension(reached): Extension<Reached>,
    body: Body,
) -> Result<Response, Refused> {
    let body = read_body(body, JOIN_BODY_BYTES).await?;
    let request: JoinRequest = serde_json::from_slice(&body).map_err(|error| {
        let expected = r#"the body must be {"key": "<64 hexadecimal digits>"}"#;
        Refused::new(StatusCode::BAD_REQUEST, format!("{expected}: {error}"))
    })?;
    let (claims, token) = if request.spectate {
        (Claims::spectator(lobby.room_to_watch().await?, 0), None)
    } else {
        let pass = lobby.seat(request.rejoin.as_deref()).await?;
        (Claims::player(pass.room, pass.seat), Some(pass.to_token()))
    };
    let (client, now) = (PublicKey::from_bytes(request.key), now());
    let ticket = lobby.issuer.issue(
        claims,
        client,
        lobby.node,
        lobby.udp_address(reached),
        now..now + TICKET_LIFETIME,
    );
    let mut admission = Admission::default();
    (admission.ticket, admission.rejoin) = (ticket.to_bytes(), token);
    admission.content = lobby.content;
    Ok(json(serde_json::to_string(&admission).expect("an admission holds only strings")))
}

async fn webrtc<G: Game>(
    State(lobby): Shared<G>,
    Extension(reached): Extension<Reached>,
    body: Body,
) -> Result<Response, Refused> {
    let offer = read_body(body, OFFER_BODY_BYTES).await?;
    let answer = lobby
        .rooms
        .door()
        .accept_webrtc(&String::from_utf8_lossy(&offer), lobby.udp_address(reached))?;
    Ok(([(header::CONTENT_TYPE, "application/sdp")], answer).into_response())
}

async fn websocket<G: Game>(
    State(lobby): Shared<G>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refused> {
    let upgrade =
        upgrade.map_err(|rejection| Refused::new(rejection.status(), rejection.body_text()))?;
    Ok(websocket::accept(upgrade, lobby.rooms.door())?)
}

/// Healthy means that the match loop answers.
async fn health<G: Game>(State(lobby): Shared<G>) -> Result<&'static str, Refused> {
    lobby.query(|_| "ok\n").await
}

async fn metrics<G: Game>(State(lobby): Shared<G>) -> Result<Response, Refused> {
    let text = lobby.query(|rooms| rooms.metrics()).await?.to_string();
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text).into_response())
}

async fn read_body(body: Body, limit: usize) -> Result<Bytes, Refused> {
    axum::body::to_bytes(body, limit).await.map_err(|_| {
        Refused::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the body must arrive whole, and within {limit} bytes"),
        )
    })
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
