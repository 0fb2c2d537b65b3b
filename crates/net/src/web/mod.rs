//! A client's carriers and calls in a browser.

mod inbox;
pub(crate) mod mdns;
pub(crate) mod shared;
mod webrtc;
mod websocket;

use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortSignal, Request, RequestInit, Response, Window};

use crate::carrier::{Leg, LegState};
use crate::lobby::{Answer, Call};
use crate::{Carrier, Lobby};

pub(crate) type BoxedLeg = Box<dyn Leg>;
pub(crate) type Opener = Box<dyn FnMut(Carrier) -> BoxedLeg>;

pub(crate) const HAS_TLS: bool = true;

/// The node's address goes unused: a page learns where to send from the lobby's SDP answer.
pub(crate) fn open(carrier: Carrier, lobby: &Lobby, _node: SocketAddr) -> BoxedLeg {
    let leg = match carrier {
        Carrier::WebSocket => websocket::open(lobby),
        _ => webrtc::open(lobby),
    };
    leg.unwrap_or_else(|error| {
        tracing::debug!(%carrier, error = describe(&error), "the browser refused");
        Box::new(Refused)
    })
}

/// A carrier that the browser has turned off.
struct Refused;

impl Leg for Refused {
    fn state(&self) -> LegState {
        LegState::Broken
    }

    fn send(&mut self, _: &[u8]) -> bool {
        false
    }

    fn receive(&mut self, _: &mut dyn FnMut(&[u8])) {}
}

pub(crate) fn call_in_background(call: Call) -> Receiver<Result<Answer, String>> {
    let (sender, receiver) = mpsc::channel();
    spawn_local(async move {
        let answer = fetch(call).await;
        // The caller may have lost interest.
        sender.send(answer.map_err(|error| describe(&error))).ok();
    });
    receiver
}

async fn fetch(call: Call) -> Result<Answer, JsValue> {
    let init = RequestInit::new();
    init.set_method(call.method);
    init.set_signal(Some(&AbortSignal::timeout_with_f64(call.timeout.as_secs_f64() * 1e3)));
    if let Some((_, body)) = &call.body {
        init.set_body(&Uint8Array::from(&body[..]).into());
    }
    let request = Request::new_with_str_and_init(&call.url, &init)?;
    if let Some((kind, _)) = call.body {
        request.headers().set("content-type", kind)?;
    }
    if let Some(token) = call.token {
        request.headers().set("authorization", &format!("Bearer {token}"))?;
    }
    let response: Response =
        JsFuture::from(window().fetch_with_request(&request)).await?.unchecked_into();
    let body = Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec();
    Ok(Answer { status: response.status(), body })
}

fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| format!("{error:?}"), |e| e.message().into())
}

fn window() -> Window {
    web_sys::window().expect("the client runs on a page, not in a worker")
}

/// Monotonic time since some fixed start: the `now` that the pure crates take.
pub fn now() -> Duration {
    let performance = window().performance().expect("every browser has `performance`");
    Duration::from_secs_f64(performance.now() / 1e3)
}

/// Bytes from the browser's secure generator, for keys and seeds.
///
/// # Panics
/// If the browser has no such generator. Pages served over plain HTTP do have it.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    window()
        .crypto()
        .and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes))
        .expect("the browser has a random generator");
    bytes
}
