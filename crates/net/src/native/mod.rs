//! A client's carriers and calls on an operating system.

pub(crate) mod mdns;
pub(crate) mod shared;
#[cfg(feature = "tls")]
mod tls;
mod udp;
mod websocket;

use std::net::SocketAddr;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::carrier::Leg;
use crate::lobby::{Answer, Call};
use crate::{Carrier, Lobby};

pub(crate) type BoxedLeg = Box<dyn Leg + Send>;
pub(crate) type Opener = Box<dyn FnMut(Carrier) -> BoxedLeg + Send>;

pub(crate) const HAS_TLS: bool = cfg!(feature = "tls");

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
/// Room for a long replay.
const MAX_ANSWER_BYTES: u64 = 128 << 20;

pub(crate) fn open(carrier: Carrier, lobby: &Lobby, node: SocketAddr) -> BoxedLeg {
    match carrier {
        Carrier::WebSocket => Box::new(websocket::WebSocketLeg::open(lobby)),
        _ => Box::new(udp::UdpLeg::open(node)),
    }
}

pub(crate) fn call_in_background(call: Call) -> Receiver<Result<Answer, String>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        sender.send(fetch(call).map_err(|error| match error {
            ureq::Error::Io(error) => error.to_string(),
            ureq::Error::Timeout(_) => "it did not answer in time".to_owned(),
            error => error.to_string(),
        }))
    });
    receiver
}

fn fetch(call: Call) -> Result<Answer, ureq::Error> {
    let config = ureq::Agent::config_builder();
    #[cfg(feature = "tls")]
    let config = config.tls_config(tls::for_calls());
    let agent = config
        .http_status_as_error(false)
        .max_redirects(0)
        // The game's own traffic goes straight to the node, so a lobby behind a proxy is no use.
        .proxy(None)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(call.timeout))
        .build()
        .new_agent();
    let mut request = ureq::http::Request::builder().method(call.method).uri(call.url);
    if let Some(token) = call.token {
        request = request.header("authorization", format!("Bearer {token}"));
    }
    let mut response = match call.body {
        Some((kind, body)) => agent.run(request.header("content-type", kind).body(body)?),
        None => agent.run(request.body(())?),
    }?;
    let body = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
    Ok(Answer { status: response.status().as_u16(), body })
}

/// Monotonic time since some fixed start: the `now` that the pure crates take.
pub fn now() -> Duration {
    static START: OnceLock<Instant> = OnceLock::new();
    START.get_or_init(Instant::now).elapsed()
}

/// Bytes from the system's secure generator, for keys and seeds.
///
/// # Panics
/// If the system has no such generator.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random generator");
    bytes
}
