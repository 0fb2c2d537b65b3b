//! Takes HTTP connections, within limits.

mod extract;
mod refused;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
pub(crate) use extract::{Body, Id, Params, bearer, credentials, read_body};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
pub(crate) use refused::Refused;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tower_layer::Layer;

use crate::limits::{HEADER_BYTES, HTTP_CONNECTIONS, REQUEST_TIMEOUT, UPLOAD_TIMEOUT};

/// The address of ours that a request came to: one that its sender is known to reach.
#[derive(Clone, Copy)]
pub(crate) struct Reached(pub SocketAddr);

/// The address that a request came from.
#[derive(Clone, Copy)]
pub(crate) struct Caller(pub SocketAddr);

pub(crate) type Answer = Result<Response, Refused>;

pub(crate) fn reply(body: &impl serde::Serialize) -> Answer {
    Ok(json(serde_json::to_string(body).map_err(Refused::unavailable)?))
}

pub(crate) fn json(body: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body).into_response()
}

/// The unspecified IPv6 address takes IPv4 too, on every system.
pub(crate) fn bind(address: SocketAddr) -> std::io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // A restart then need not wait for old connections. On Windows it would let a busy port be taken.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(HTTP_CONNECTIONS as i32)?;
    Ok(socket.into())
}

/// Serves until it is dropped. Unlike `axum::serve`, it bounds connections and slow requests.
pub(crate) async fn serve(listener: TcpListener, router: Router) {
    let router = router.layer(middleware::from_fn(within_time));
    let connections = Arc::new(Semaphore::new(HTTP_CONNECTIONS));
    while let Ok(permit) = connections.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let router = router.clone();
                tokio::spawn(async move {
                    if let Err(error) = serve_connection(stream, router).await {
                        tracing::trace!(%error, "an HTTP connection failed");
                    }
                    drop(permit);
                });
            }
            Err(error) => {
                // Most likely there are no file descriptors left, until some connection ends.
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

async fn serve_connection(stream: TcpStream, router: Router) -> Result<(), axum::BoxError> {
    // It may become a WebSocket, whose small messages must not wait for each other.
    stream.set_nodelay(true)?;
    let service = Extension(Caller(stream.peer_addr()?)).layer(router);
    let service = Extension(Reached(stream.local_addr()?)).layer(service);
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT)
        .max_buf_size(HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(service))
        .with_upgrades()
        .await?;
    Ok(())
}

async fn within_time(request: Request, next: Next) -> Result<Response, Refused> {
    let path = request.uri().path();
    let is_upload = path == "/v1/admin/release" || path.ends_with("/report");
    let limit = if is_upload { UPLOAD_TIMEOUT } else { REQUEST_TIMEOUT };
    tokio::time::timeout(limit, next.run(request)).await.map_err(|_| {
        Refused::new(StatusCode::REQUEST_TIMEOUT, format!("the request took over {limit:?}"))
    })
}
