//! Limits the rate of requests from each address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use midlane_net::internal::now;

use crate::http::{Caller, Refused};
use crate::limits::{REQUEST_BURST, THROTTLED_ADDRESSES};
use crate::lock;
use crate::metrics::Counter;

/// The address that a request counts against.
#[derive(Clone, Copy)]
pub(crate) struct Household(pub IpAddr);

pub(crate) struct Throttle {
    requests_per_s: u32,
    /// Whether the last address in `X-Forwarded-For` is the caller's.
    is_behind_proxy: bool,
    book: Mutex<Book>,
    pub refused: Counter,
}

#[derive(Default)]
struct Book {
    /// When each address will have paid for what it has asked so far.
    paid_at: HashMap<IpAddr, Duration>,
    swept_at: Duration,
}

impl Throttle {
    pub(crate) fn new(requests_per_s: u32, is_behind_proxy: bool) -> Self {
        Self {
            requests_per_s,
            is_behind_proxy,
            book: Mutex::default(),
            refused: Counter::default(),
        }
    }

    /// Fails with how long the caller must wait.
    fn charge(&self, now: Duration, caller: IpAddr, requests: u32) -> Result<(), Duration> {
        let Some(each) = Duration::from_secs(1).checked_div(self.requests_per_s) else {
            return Ok(());
        };
        let Book { paid_at, swept_at } = &mut *lock(&self.book);
        if now > *swept_at + REQUEST_BURST {
            paid_at.retain(|_, paid_at| *paid_at > now);
            *swept_at = now;
        }
        // Past the bound, all strangers share one allowance.
        let has_room =
            paid_at.len() < THROTTLED_ADDRESSES || paid_at.contains_key(&household(caller));
        let key = if has_room { household(caller) } else { Ipv6Addr::UNSPECIFIED.into() };
        let paid_at = paid_at.entry(key).or_default();
        let owed = paid_at.saturating_sub(now);
        if owed >= REQUEST_BURST {
            return Err(owed - REQUEST_BURST);
        }
        *paid_at = now + owed + each * requests;
        Ok(())
    }
}

/// One IPv6 customer has a whole /64.
fn household(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

/// What a request counts as. Those that fill the store, or can be used to guess, count for more.
fn weight(method: &Method, path: &str) -> u32 {
    match path {
        "/v1/sessions" | "/v1/me/password" => 50,
        "/v1/accounts" | "/v1/me/party" | "/v1/me/party/match" | "/v1/events" => 10,
        _ if path.starts_with("/v1/battles") && method == Method::POST => 10,
        _ if path.starts_with("/v1/matches/") && path.ends_with("/replay") => 10,
        _ if ["/v1/", "/relay", "/status"].iter().any(|start| path.starts_with(start)) => 1,
        _ => 0,
    }
}

pub(crate) async fn throttle(
    State(throttle): State<Arc<Throttle>>,
    Extension(Caller(peer)): Extension<Caller>,
    mut request: Request,
    next: Next,
) -> Response {
    let forwarded = || {
        let last = request.headers().get_all("x-forwarded-for").iter().next_back()?;
        last.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
    };
    let caller = throttle.is_behind_proxy.then(forwarded).flatten().unwrap_or(peer.ip());
    let weight = weight(request.method(), request.uri().path());
    if weight > 0
        && let Err(wait) = throttle.charge(now(), caller, weight)
    {
        throttle.refused.count();
        let (limit, wait_s) = (throttle.requests_per_s, wait.as_secs() + 1);
        let cause =
            format!("one address may make {limit} requests a second; try again in {wait_s} s");
        let refused = Refused::new(StatusCode::TOO_MANY_REQUESTS, cause);
        return ([(header::RETRY_AFTER, wait_s.to_string())], refused).into_response();
    }
    request.extensions_mut().insert(Household(household(caller)));
    next.run(request).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gets_a_burst_and_then_its_rate_and_harms_no_other() {
        let throttle = Throttle::new(10, false);
        let passed = |at_s, caller: &str| {
            let charge = |_: &u32| {
                throttle.charge(Duration::from_secs(at_s), caller.parse().unwrap(), 1).is_ok()
            };
            (0..1000).filter(charge).count()
        };
        assert_eq!([passed(0, "2001:db8::1"), passed(1, "2001:db8::1")], [200, 10]);
        assert_eq!([passed(1, "2001:db8::2"), passed(1, "2001:db8:1::1")], [0, 200]);
        assert_eq!([passed(1, "192.0.2.1"), passed(1, "::ffff:192.0.2.1")], [200, 0]);
        assert_eq!(passed(100, "2001:db8::1"), 200);
    }

    #[test]
    fn addresses_past_the_bound_share_one_allowance() {
        let throttle = Throttle::new(1, false);
        let passes = |ip: u32| throttle.charge(Duration::ZERO, ip.to_be_bytes().into(), 10).is_ok();
        assert!((0..THROTTLED_ADDRESSES as u32).all(passes));
        assert_eq!(
            [u32::MAX, u32::MAX - 1, u32::MAX - 2, 0].map(passes),
            [true, true, false, true]
        );
    }
}
