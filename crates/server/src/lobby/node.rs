//! A lobby's calls to match nodes, and the offers and WebSockets that it passes on to them.

use std::net::SocketAddr;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::Response;
use hyper_util::rt::TokioIo;
use midlane_net::internal::Refusal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{Directory, Lobby, Shared};
use crate::host::{ASK_PATH, Ask, WEBRTC_PATH, WEBSOCKET_PATH};
use crate::http::{Answer, Params, Reached, Refused, read_body};
use crate::limits::OFFER_BODY_BYTES;
use crate::records::Lease;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
/// For all but a drop-in, whose answer waits for others to come.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(4);
const ANSWER_BYTES: usize = 4 << 20;

/// The UDP address in the client's ticket. It only selects among the nodes that hold leases.
#[derive(Deserialize)]
pub(super) struct Toward {
    node: Option<SocketAddr>,
}

pub(super) async fn webrtc(
    State(lobby): Shared,
    Extension(reached): Extension<Reached>,
    Params(toward): Params<Toward>,
    request: Request,
) -> Answer {
    let (node, port_index, udp) = lobby.entrance(toward, reached)?;
    if let Some(host) = lobby.directory.host(&node) {
        return host.accept_webrtc(port_index, udp, request).await;
    }
    let mut offer = Request::new(read_body(request.into_body(), OFFER_BODY_BYTES).await?.into());
    *offer.method_mut() = Method::POST;
    lobby.directory.send(&node, WEBRTC_PATH, &entrance_query(port_index, udp), offer).await
}

pub(super) async fn websocket(
    State(lobby): Shared,
    Extension(reached): Extension<Reached>,
    Params(toward): Params<Toward>,
    mut request: Request,
) -> Answer {
    let (node, port_index, udp) = lobby.entrance(toward, reached)?;
    if let Some(host) = lobby.directory.host(&node) {
        return host.accept_websocket(port_index, request).await;
    }
    let mut onward = Request::new(Body::empty());
    for name in [
        header::CONNECTION,
        header::UPGRADE,
        header::SEC_WEBSOCKET_KEY,
        header::SEC_WEBSOCKET_VERSION,
    ] {
        onward
            .headers_mut()
            .extend(request.headers().get(&name).map(|value| (name, value.clone())));
    }
    let query = entrance_query(port_index, udp);
    let mut response = lobby.directory.send(&node, WEBSOCKET_PATH, &query, onward).await?;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let ends = (hyper::upgrade::on(&mut request), hyper::upgrade::on(&mut response));
        // The node sets the limits. When either side hangs up, so does this.
        tokio::spawn(async move {
            let (client, node) = tokio::try_join!(ends.0, ends.1).ok()?;
            let (mut from_client, mut to_client) = tokio::io::split(TokioIo::new(client));
            let (mut from_node, mut to_node) = tokio::io::split(TokioIo::new(node));
            tokio::select! {
                up = tokio::io::copy(&mut from_client, &mut to_node) => up.ok(),
                down = tokio::io::copy(&mut from_node, &mut to_client) => down.ok(),
            }
        });
    }
    Ok(response)
}

fn entrance_query(port_index: usize, udp: SocketAddr) -> String {
    let udp = udp.to_string().replace('[', "%5B").replace(']', "%5D");
    format!("&port_index={port_index}&udp={udp}")
}

impl Lobby {
    fn entrance(
        &self,
        toward: Toward,
        reached: Reached,
    ) -> Result<(Lease, usize, SocketAddr), Refused> {
        let found = self.directory.at(toward.node, reached).and_then(|(node, index)| {
            let udp = self.directory.udp_address(&node, index, reached)?;
            Some((node, index, udp))
        });
        found.ok_or_else(|| Refused::not_found("?node= must be the UDP address in a ticket"))
    }
}

impl Directory {
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        node: &Lease,
        ask: Ask,
    ) -> Result<T, Refused> {
        let unreadable = |_| Refused::unavailable("a match node's answer cannot be read");
        if let Some(host) = self.host(node) {
            return serde_json::from_value(host.answer(ask).await?).map_err(unreadable);
        }
        let patience =
            if matches!(ask, Ask::DropIn { .. }) { Duration::MAX } else { ANSWER_TIMEOUT };
        let mut request = Request::new(serde_json::to_vec(&ask).map_err(unreadable)?.into());
        *request.method_mut() = Method::POST;
        let response = timeout(patience, self.send(node, ASK_PATH, "", request)).await;
        let (head, body) = response.map_err(|_| self.explain_silence(node))??.into_parts();
        let body = to_bytes(body, ANSWER_BYTES).await.map_err(|_| self.explain_silence(node))?;
        match (head.status, serde_json::from_slice::<Refusal>(&body)) {
            (StatusCode::OK, _) => serde_json::from_slice(&body).map_err(unreadable),
            // A 401 is between lobby and node: a client would take it to be about its own token.
            (status, Ok(refusal)) if status != StatusCode::UNAUTHORIZED => {
                Err(Refused::new(status, refusal.error))
            }
            _ => Err(self.explain_silence(node)),
        }
    }

    async fn send(&self, node: &Lease, path: &str, query: &str, mut request: Request) -> Answer {
        let exchange = async move {
            *request.uri_mut() = format!("{path}?node={}{query}", node.id).parse()?;
            let token = HeaderValue::try_from(format!("Bearer {}", self.node_token))?;
            request.headers_mut().insert(header::AUTHORIZATION, token);
            request.headers_mut().insert(header::HOST, node.address.to_string().parse()?);
            let stream = timeout(CONNECT_TIMEOUT, TcpStream::connect(node.address)).await??;
            stream.set_nodelay(true)?;
            let (mut sender, connection) =
                hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection.with_upgrades());
            Ok::<Response, axum::BoxError>(sender.send_request(request).await?.map(Body::new))
        };
        exchange.await.map_err(|error| {
            tracing::debug!(node = node.id, %error, "a match node does not answer");
            self.explain_silence(node)
        })
    }
}
