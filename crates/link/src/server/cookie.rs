//! Proof that a client receives at its address, which the server checks without remembering it.

use core::time::Duration;

use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::Address;
use crate::entropy::mac;
use crate::handshake::{Cookie, Nonce};
use crate::ticket::ipv6_octets;

const LIFETIME_S: u32 = 10;

pub(super) struct Cookies(Hmac<Sha256>);

impl Cookies {
    pub(super) fn new(secret: [u8; 32]) -> Self {
        Self(mac(&secret))
    }

    pub(super) fn make(&self, now: Duration, address: Address, nonce: Nonce) -> Cookie {
        let second = now.as_secs() as u32;
        let mut cookie = Cookie::default();
        cookie[..4].copy_from_slice(&second.to_be_bytes());
        cookie[4..]
            .copy_from_slice(&self.code(second, address, nonce).finalize().into_bytes()[..16]);
        cookie
    }

    pub(super) fn is_valid(
        &self,
        now: Duration,
        address: Address,
        nonce: Nonce,
        cookie: Cookie,
    ) -> bool {
        let [a, b, c, d, code @ ..] = cookie;
        let second = u32::from_be_bytes([a, b, c, d]);
        (now.as_secs() as u32).wrapping_sub(second) <= LIFETIME_S
            && self.code(second, address, nonce).verify_truncated_left(&code).is_ok()
    }

    fn code(&self, second: u32, address: Address, nonce: Nonce) -> Hmac<Sha256> {
        let mac = self.0.clone().chain_update(second.to_be_bytes()).chain_update(nonce);
        match address {
            Address::Udp(address) => mac
                .chain_update(ipv6_octets(address.ip()))
                .chain_update(address.port().to_be_bytes()),
            Address::Stream(number) => mac.chain_update(number.to_be_bytes()),
        }
    }
}
