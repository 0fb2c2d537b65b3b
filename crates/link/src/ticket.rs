//! A lobby's signed word that one client may take one seat on one node.

use core::fmt;
use core::net::{IpAddr, Ipv6Addr, SocketAddr};
use core::ops::Range;
use core::str::FromStr;
use core::time::Duration;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};

use crate::entropy::Entropy;
use crate::keys::{read_hex, write_hex};
use crate::wire::Reader;
use crate::{IssuerKey, ParseError, PublicKey};

const FORMAT: u8 = 1;
const TICKET_BYTES: usize = 173;
/// Signed before the fields, so that a signature made for another purpose is never a ticket's.
const CONTEXT: &[u8] = b"midlane ticket";

/// The place that a ticket grants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Claims {
    room: u64,
    seat: u8,
    spectator: bool,
}

impl Claims {
    /// The player of a seat. A seat has one connection at a time.
    pub const fn player(room: u64, seat: u8) -> Self {
        Self { room, seat, spectator: false }
    }

    /// One of any number of spectators, who watches from a seat without taking it.
    pub const fn spectator(room: u64, seat: u8) -> Self {
        Self { room, seat, spectator: true }
    }

    /// The room on the node.
    pub fn room(self) -> u64 {
        self.room
    }

    /// The seat in the room.
    pub fn seat(self) -> u8 {
        self.seat
    }

    /// Whether the holder only watches.
    pub fn is_spectator(self) -> bool {
        self.spectator
    }
}

/// The Ed25519 key with which a lobby signs tickets.
#[derive(Clone)]
pub struct Issuer(SigningKey);

impl Issuer {
    /// The issuer that this seed stands for. Whoever knows the seed can issue tickets.
    pub fn from_seed(seed: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&Entropy::new(seed, "issuer key").array()))
    }

    /// What servers need to check this issuer's tickets.
    pub fn key(&self) -> IssuerKey {
        IssuerKey::from_bytes(self.0.verifying_key().to_bytes())
    }

    /// Lets the owner of the key `client` connect to the owner of the key `node`.
    ///
    /// `valid` is on the [ticket clock](crate::Server::set_ticket_clock). Its end is the last moment
    /// to connect, and does not end a connection. Its start only ranks the tickets of one seat, so
    /// a node whose clock lags the lobby's still accepts a fresh ticket.
    pub fn issue(
        &self,
        claims: Claims,
        client: PublicKey,
        node: PublicKey,
        node_address: SocketAddr,
        valid: Range<Duration>,
    ) -> Ticket {
        let micros = |time: Duration| u64::try_from(time.as_micros()).unwrap_or(u64::MAX);
        let mut ticket = Ticket {
            claims,
            client,
            node,
            node_address: SocketAddr::new(node_address.ip().to_canonical(), node_address.port()),
            issued_at_us: micros(valid.start),
            expires_at_us: micros(valid.end),
            signature: [0; 64],
        };
        ticket.signature = self.0.sign(&ticket.signed_text()).to_bytes();
        ticket
    }
}

impl fmt::Debug for Issuer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Issuer").field(&self.key()).finish()
    }
}

/// Admits one client to one seat on one node, until it expires.
///
/// It is no secret: without the client's [`SecretKey`](crate::SecretKey) it opens nothing. As text
/// it is hexadecimal, and so safe in JSON and in URLs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticket {
    claims: Claims,
    client: PublicKey,
    node: PublicKey,
    node_address: SocketAddr,
    issued_at_us: u64,
    expires_at_us: u64,
    signature: [u8; 64],
}

impl Ticket {
    /// The place that it grants.
    pub fn claims(&self) -> Claims {
        self.claims
    }

    /// The key of the only client that can use it.
    pub fn client_key(&self) -> PublicKey {
        self.client
    }

    /// The key of the only node that accepts it.
    pub fn node_key(&self) -> PublicKey {
        self.node
    }

    /// Where that node listens for UDP.
    pub fn node_address(&self) -> SocketAddr {
        self.node_address
    }

    /// When it was issued, on the ticket clock.
    pub fn issued_at(&self) -> Duration {
        Duration::from_micros(self.issued_at_us)
    }

    /// When it stops being accepted, on the ticket clock.
    pub fn expires_at(&self) -> Duration {
        Duration::from_micros(self.expires_at_us)
    }

    /// Whether this issuer signed it, exactly as it stands. Expiry is not checked.
    pub fn is_signed_by(&self, issuer: IssuerKey) -> bool {
        VerifyingKey::from_bytes(&issuer.to_bytes())
            .and_then(|key| {
                key.verify_strict(&self.signed_text(), &Signature::from_bytes(&self.signature))
            })
            .is_ok()
    }

    /// The ticket's 173 bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.fields()[..], &self.signature].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote. The signature is not checked.
    ///
    /// # Errors
    /// If the bytes have another format or length.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ParseError> {
        let error = |cause| ParseError { what: "ticket", cause };
        let mut reader = Reader(bytes);
        if reader.u8().is_some_and(|format| format != FORMAT) {
            return Err(error("its format is unknown to this build"));
        }
        Self::read(&mut reader)
            .filter(|_| reader.0.is_empty())
            .ok_or(error("it is cut short or damaged"))
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self {
            claims: Claims {
                room: reader.u64()?,
                seat: reader.u8()?,
                spectator: reader.u8().filter(|&flag| flag < 2)? == 1,
            },
            client: PublicKey::from_bytes(reader.array()?),
            node: PublicKey::from_bytes(reader.array()?),
            node_address: SocketAddr::new(
                Ipv6Addr::from(reader.array::<16>()?).to_canonical(),
                reader.u16()?,
            ),
            issued_at_us: reader.u64()?,
            expires_at_us: reader.u64()?,
            signature: reader.array()?,
        })
    }

    fn fields(&self) -> Vec<u8> {
        [
            &[FORMAT][..],
            &self.claims.room.to_be_bytes(),
            &[self.claims.seat, self.claims.spectator.into()],
            &self.client.to_bytes(),
            &self.node.to_bytes(),
            &ipv6_octets(self.node_address.ip()),
            &self.node_address.port().to_be_bytes(),
            &self.issued_at_us.to_be_bytes(),
            &self.expires_at_us.to_be_bytes(),
        ]
        .concat()
    }

    fn signed_text(&self) -> Vec<u8> {
        [CONTEXT, &self.fields()].concat()
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_hex(f, &self.to_bytes())
    }
}

impl FromStr for Ticket {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let error = ParseError { what: "ticket", cause: "expected 346 hexadecimal digits" };
        Self::from_bytes(&read_hex(text, TICKET_BYTES).ok_or(error)?)
    }
}

/// One form for both families: an IPv4 address is mapped into IPv6.
pub(crate) fn ipv6_octets(ip: IpAddr) -> [u8; 16] {
    match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped().octets(),
        IpAddr::V6(ip) => ip.octets(),
    }
}
