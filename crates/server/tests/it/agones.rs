//! A match node under Agones. The sidecar is a mock, built from the SDK's protocol.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use ::agones::{GameServer, Port, Status};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http2;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use midlane_link::Ticket;
use midlane_net::Lobby;
use midlane_net::protocol::JoinRequest;
use midlane_server::Role;
use prost::Message;
use tokio::runtime::Runtime;

use crate::people::*;
use crate::support::*;

type Calls = Arc<Mutex<Vec<String>>>;

struct Sidecar {
    port: u16,
    /// The method of each message that has come.
    calls: Calls,
    _runtime: Runtime,
}

impl Sidecar {
    /// Its `GameServer` has this one port, and is at 127.0.0.1, which it is slow to learn.
    fn start(name: &str, host_port: i32) -> Self {
        let ports = vec![Port { name: name.into(), port: host_port }];
        let status = Some(Status { address: "127.0.0.1".into(), ports, ..Default::default() });
        let described = Bytes::from(GameServer { status, ..Default::default() }.encode_to_vec());
        let (listener, runtime) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Runtime::new().unwrap());
        let (port, calls) = (listener.local_addr().unwrap().port(), Calls::default());
        listener.set_nonblocking(true).unwrap();
        let heard = calls.clone();
        runtime.spawn(async move {
            let listener = tokio::net::TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                let (heard, described) = (heard.clone(), described.clone());
                let service = hyper::service::service_fn(move |request| {
                    answer(request, heard.clone(), described.clone())
                });
                tokio::spawn(
                    http2::Builder::new(TokioExecutor::new())
                        .serve_connection(TokioIo::new(stream), service),
                );
            }
        });
        Self { port, calls, _runtime: runtime }
    }

    fn states(&self) -> Vec<String> {
        let calls = self.calls.lock().unwrap();
        calls
            .iter()
            .filter(|call| !["Health", "GetGameServer"].contains(&call.as_str()))
            .cloned()
            .collect()
    }

    fn health_checks(&self) -> usize {
        self.calls.lock().unwrap().iter().filter(|call| *call == "Health").count()
    }
}

/// gRPC: each message follows a flag and its length, and the status is a trailer.
async fn answer(
    mut request: Request<Incoming>,
    calls: Calls,
    described: Bytes,
) -> Result<Response<axum::body::Body>, Infallible> {
    let method = request.uri().path().strip_prefix("/agones.dev.sdk.SDK/").unwrap().to_owned();
    while let Some(Ok(frame)) = request.body_mut().frame().await {
        if frame.data_ref().is_some_and(|data| !data.is_empty()) {
            calls.lock().unwrap().push(method.clone());
        }
    }
    // The SDK asks once for itself, as it connects.
    let is_scheduled = calls.lock().unwrap().len() > 2;
    let message = if method == "GetGameServer" && is_scheduled { described } else { Bytes::new() };
    let framed = Bytes::from([&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat());
    let mut trailers = HeaderMap::new();
    trailers.insert("grpc-status", hyper::header::HeaderValue::from_static("0"));
    let body = axum::body::Body::new(Full::new(framed).with_trailers(async { Some(Ok(trailers)) }));
    Ok(Response::builder().header("content-type", "application/grpc").body(body).unwrap())
}

#[test]
fn a_node_is_ready_then_allocated_for_its_match_then_ready_and_at_last_shut_down() {
    let sidecar = Sidecar::start("game", 7042);
    let server = server().agones(sidecar.port).start().unwrap();
    wait_until("it is ready and healthy", || {
        sidecar.states() == ["Ready"] && sidecar.health_checks() > 1
    });

    let admission =
        ok(Lobby::new(&server.url()).unwrap().join(&JoinRequest::player([1; 32], None)));
    assert_eq!(
        Ticket::from_bytes(&admission.ticket).unwrap().node_address().to_string(),
        "127.0.0.1:7042"
    );
    wait_until("it is allocated", || sidecar.states() == ["Ready", "Allocate"]);
    let join = to(&server).rejoin(admission.rejoin.unwrap());
    first_wins(&mut [player(join.carrier(midlane_client::Carrier::WebSocket))]);
    wait_until("it is ready again", || sidecar.states().len() == 3);
    drop(server);
    assert_eq!(sidecar.states(), ["Ready", "Allocate", "Ready", "Shutdown"]);
}

#[test]
fn a_spare_node_gets_a_match_only_when_the_busy_one_is_nearly_full() {
    let (folder, sidecar) = (tempfile::tempdir().unwrap(), Sidecar::start("game", 7042));
    let playing = |role| server().players(1).roles([role]).data_dir(folder.path());
    let nodes =
        [(); 2].map(|()| playing(Role::Match).max_rooms(4).agones(sidecar.port).start().unwrap());
    let lobby = playing(Role::Lobby).start().unwrap();
    wait_until("it knows the nodes", || metric(&lobby, "nodes") == 2);
    let after = |joins| {
        let lobby = Lobby::new(&lobby.url()).unwrap();
        (0..joins).for_each(|_| drop(ok(lobby.join(&JoinRequest::player([1; 32], None)))));
        nodes.iter().map(|node| node.rooms().len()).min().unwrap()
    };
    assert_eq!(after(3), 0);
    assert!(after(2) > 0);
}

#[test]
fn a_game_server_without_the_games_port_is_named_as_the_fault() {
    let sidecar = Sidecar::start("default", 7042);
    let error = server().agones(sidecar.port).start().unwrap_err();
    assert!(error.to_string().contains(r#"no port named "game""#), "{error}");
}
