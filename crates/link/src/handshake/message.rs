//! The handshake's datagrams, and what travels inside its two Noise messages.

use crate::limits::{MAX_BULK_BYTES, MAX_CONNECTIONS, MAX_DATAGRAM_BYTES, MIN_DATAGRAM_BYTES};
use crate::wire::Reader;
use crate::{Identity, Refusal};

/// The version of the wire format.
pub(crate) const VERSION: u8 = 1;

// These first bytes are free of STUN, DTLS and RTP (RFC 9443), so one port can carry them all.
const REQUEST: u8 = 80;
const RETRY: u8 = 81;
const ANSWER: u8 = 82;
const MISMATCH: u8 = 83;

/// A shorter request is ignored, so that no reply is longer than what caused it.
const MIN_REQUEST_BYTES: usize = 128;

/// Chosen by the client and echoed in each reply, so that nobody off the path can forge one.
pub(crate) type Nonce = [u8; 8];
/// The second at which it was made, and a code over that, the address and the nonce.
pub(crate) type Cookie = [u8; 20];

/// How a client proves its right to connect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Ticket,
    Code,
}

pub(crate) enum Message<'a> {
    Request {
        version: u8,
        nonce: Nonce,
        method: u8,
        cookie: Cookie,
        body: &'a [u8],
    },
    Retry {
        nonce: Nonce,
        cookie: Cookie,
    },
    Answer {
        nonce: Nonce,
        body: &'a [u8],
    },
    /// The server, of this version, does not speak the request's version or method.
    Mismatch {
        nonce: Nonce,
        version: u8,
    },
}

impl<'a> Message<'a> {
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        if datagram.len() > MIN_DATAGRAM_BYTES {
            return None;
        }
        let mut reader = Reader(datagram);
        let (kind, nonce) = (reader.u8()?, reader.array()?);
        let message = match kind {
            REQUEST if datagram.len() >= MIN_REQUEST_BYTES => Self::Request {
                nonce,
                version: reader.u8()?,
                method: reader.u8()?,
                cookie: reader.array()?,
                body: reader.rest(),
            },
            RETRY => Self::Retry { nonce, cookie: reader.array()? },
            ANSWER => Self::Answer { nonce, body: reader.rest() },
            MISMATCH => Self::Mismatch { nonce, version: reader.u8()? },
            _ => return None,
        };
        reader.0.is_empty().then_some(message)
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let parts: &[&[u8]] = match self {
            Self::Request { version, nonce, method, cookie, body } => {
                &[&[REQUEST], nonce, &[*version, *method], cookie, body]
            }
            Self::Retry { nonce, cookie } => &[&[RETRY], nonce, cookie],
            Self::Answer { nonce, body } => &[&[ANSWER], nonce, body],
            Self::Mismatch { nonce, version } => &[&[MISMATCH], nonce, &[*version]],
        };
        out.clear();
        parts.iter().for_each(|part| out.extend_from_slice(part));
    }
}

/// What one end is willing to receive.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) datagram_bytes: usize,
    pub(crate) bulk_bytes: usize,
}

impl Limits {
    fn write(self, out: &mut Vec<u8>) {
        out.extend((self.datagram_bytes as u16).to_be_bytes());
        out.extend((self.bulk_bytes as u32).to_be_bytes());
    }

    fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self {
            datagram_bytes: usize::from(reader.u16()?)
                .clamp(MIN_DATAGRAM_BYTES, MAX_DATAGRAM_BYTES),
            bulk_bytes: (reader.u32()? as usize).min(MAX_BULK_BYTES),
        })
    }
}

/// The payload of the client's Noise message.
pub(crate) struct Offer<'a> {
    pub(crate) identity: Identity,
    pub(crate) limits: Limits,
    /// Empty with a room code.
    pub(crate) ticket: &'a [u8],
}

impl<'a> Offer<'a> {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        write_identity(&mut out, self.identity);
        self.limits.write(&mut out);
        out.extend_from_slice(self.ticket);
        out
    }

    pub(crate) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        Some(Self {
            identity: read_identity(&mut reader)?,
            limits: Limits::read(&mut reader)?,
            ticket: reader.rest(),
        })
    }
}

/// The payload of the server's Noise message.
pub(crate) enum Verdict {
    Accepted { slot: u16, limits: Limits },
    Refused(Refusal),
}

impl Verdict {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        match *self {
            Self::Accepted { slot, limits } => {
                out.push(0);
                out.extend(slot.to_be_bytes());
                limits.write(&mut out);
            }
            Self::Refused(Refusal::Identity { server, .. }) => {
                out.push(1);
                write_identity(&mut out, server);
            }
            Self::Refused(Refusal::TicketExpired) => out.push(2),
            Self::Refused(Refusal::TicketSuperseded) => out.push(3),
            Self::Refused(Refusal::Full) => out.push(4),
            // The remaining refusals are found before there are keys to send a verdict under.
            Self::Refused(_) => out.push(5),
        }
        out
    }

    pub(crate) fn parse(bytes: &[u8], client: Identity) -> Option<Self> {
        let mut reader = Reader(bytes);
        Some(match reader.u8()? {
            0 => {
                let slot = reader.u16().filter(|&slot| usize::from(slot) < MAX_CONNECTIONS)?;
                Self::Accepted { slot, limits: Limits::read(&mut reader)? }
            }
            1 => Self::Refused(Refusal::Identity { client, server: read_identity(&mut reader)? }),
            2 => Self::Refused(Refusal::TicketExpired),
            3 => Self::Refused(Refusal::TicketSuperseded),
            4 => Self::Refused(Refusal::Full),
            5 => Self::Refused(Refusal::TicketInvalid),
            _ => return None,
        })
    }
}

fn write_identity(out: &mut Vec<u8>, identity: Identity) {
    out.extend(identity.schema.to_be_bytes());
    out.extend(identity.content.to_be_bytes());
}

fn read_identity(reader: &mut Reader) -> Option<Identity> {
    Some(Identity { schema: reader.u64()?, content: reader.u64()? })
}
