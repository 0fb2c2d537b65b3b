//! What members and relays send: envelopes around the links' datagrams, and notes inside the links.

use core::net::{IpAddr, SocketAddr};
use core::time::Duration;

use midlane_link::{Config, Identity};

use super::Member;

/// The version of everything in this file. A relay's handshake compares it.
const VERSION: u64 = 1;

/// What fits one WebRTC packet, less the longest envelope. Any member may be a browser.
pub(super) const DATAGRAM_BYTES: usize = 1050 - 5;

/// The first byte of a message that is the application's own, where notes share its channel.
pub(crate) const PAYLOAD: u8 = 0;

/// The settings of a link to a relay, which serves any game.
pub(crate) fn relay_config() -> Config {
    Config::new(Identity { schema: VERSION, content: 0 })
        .idle_timeout(Duration::from_secs(90))
        .max_datagram_bytes(DATAGRAM_BYTES)
}

/// Names one attempt at a direct path, so that a stranger's probes are ignored.
pub(super) type Token = [u8; 8];

/// What comes before a link's datagram. Its first byte is none of the link's, STUN's or DTLS's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Envelope {
    /// To the relay, or to the member who lets others in.
    Knock,
    /// Back from it.
    Answer,
    /// To the relay, for a member. The pass says whose address this must have come from.
    Forward { pass: u16, to: Member },
    /// From the relay, on behalf of a member.
    Forwarded { from: Member },
    /// From a member, with no relay between.
    Direct { from: Member },
    /// Opens a hole in a NAT, and asks for an echo. Nothing follows it.
    Probe { from: Member, token: Token },
    /// Shows that a direct path works both ways.
    Echo { from: Member, token: Token },
}

impl Envelope {
    /// The envelope, and the datagram in it.
    pub(crate) fn open(mut bytes: &[u8]) -> Option<(Self, &[u8])> {
        let input = &mut bytes;
        let envelope = match Field::take(input)? {
            84_u8 => Self::Knock,
            85 => Self::Answer,
            86 => Self::Forward { pass: Field::take(input)?, to: Field::take(input)? },
            87 => Self::Forwarded { from: Field::take(input)? },
            88 => Self::Direct { from: Field::take(input)? },
            89 => Self::Probe { from: Field::take(input)?, token: Field::take(input)? },
            90 => Self::Echo { from: Field::take(input)?, token: Field::take(input)? },
            _ => return None,
        };
        Some((envelope, bytes))
    }

    /// Replaces `out` with this envelope around `datagram`.
    pub(crate) fn seal(self, datagram: &[u8], out: &mut Vec<u8>) {
        out.clear();
        match self {
            Self::Knock => out.push(84),
            Self::Answer => out.push(85),
            Self::Forward { pass, to } => (86_u8, (pass, to)).put(out),
            Self::Forwarded { from } => (87_u8, from).put(out),
            Self::Direct { from } => (88_u8, from).put(out),
            Self::Probe { from, token } => (89_u8, (from, token)).put(out),
            Self::Echo { from, token } => (90_u8, (from, token)).put(out),
        }
        out.extend_from_slice(datagram);
    }
}

macro_rules! notes {
    ($($(#[$docs:meta])* $tag:literal $name:ident { $($field:ident: $type:ty),* }),* $(,)?) => {
        /// A message about the room itself.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) enum Note {
            $($(#[$docs])* $name { $($field: $type),* }),*
        }

        impl Note {
            pub(crate) fn to_bytes(&self) -> Vec<u8> {
                let mut out = Vec::new();
                match self {
                    $(Self::$name { $($field),* } => {
                        out.push($tag);
                        $($field.put(&mut out);)*
                    })*
                }
                out
            }

            pub(crate) fn read(mut bytes: &[u8]) -> Option<Self> {
                let input = &mut bytes;
                let note = match u8::take(input)? {
                    $($tag => Self::$name { $($field: Field::take(input)?),* },)*
                    _ => return None,
                };
                bytes.is_empty().then_some(note)
            }
        }
    };
}

notes! {
    /// To a relay: asks for a place in a room, or for a new room.
    1 Enter { room: u32, founds: bool },
    /// Gives a newcomer its number, and the members to dial. One with no address is reached the way
    /// that this note came.
    2 Welcome { you: Member, pass: u16, arbitrates: bool, roster: Vec<(Member, Option<SocketAddr>)> },
    /// Sends a newcomer on to the member who lets others in.
    3 Redirect { to: SocketAddr },
    /// To a relay: that newcomer knows the code.
    4 Vouch { member: Member },
    /// From a relay: an older member than you has been vouched for.
    5 Arrived { member: Member },
    /// From a relay: a member is gone for good.
    6 Gone { member: Member },
    /// To a relay: asks for a roll. To a member: asks only to be acknowledged.
    7 Ping {},
    /// From a relay: where it sees you, and whom it has not heard lately.
    8 Roll { you: Option<SocketAddr>, absent: Vec<Member> },
    /// To a relay: only last words follow.
    9 Leaving {},
    /// Between members: what the sender says of itself.
    10 Card { bytes: Vec<u8> },
    /// Between members: where the sender may be reached without the relay.
    11 Offer { token: Token, candidates: Vec<SocketAddr> },
    /// Between members with no relay: where is this one, whom the sender does not hear?
    12 Query { member: Member },
    /// The answer, from one who does.
    13 Sighting { member: Member, at: SocketAddr },
}

/// A value as it travels: big-endian, and never read past the end.
pub(super) trait Field: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Option<Self>;
}

impl<const N: usize> Field for [u8; N] {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        input.split_off(..N)?.try_into().ok()
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn put(&self, out: &mut Vec<u8>) {
                self.to_be_bytes().put(out);
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Field::take(input).map(Self::from_be_bytes)
            }
        }
    )*};
}

numbers!(u8, u16, u32);

impl Field for bool {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        u8::take(input).map(|byte| byte != 0)
    }
}

impl Field for Member {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        u16::take(input).map(Self)
    }
}

impl Field for SocketAddr {
    fn put(&self, out: &mut Vec<u8>) {
        match self.ip() {
            IpAddr::V4(ip) => (false, ip.octets()).put(out),
            IpAddr::V6(ip) => (true, ip.octets()).put(out),
        }
        self.port().put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let ip: IpAddr = match bool::take(input)? {
            false => <[u8; 4]>::take(input)?.into(),
            true => <[u8; 16]>::take(input)?.into(),
        };
        Some(Self::new(ip, u16::take(input)?))
    }
}

impl<A: Field, B: Field> Field for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Some((A::take(input)?, B::take(input)?))
    }
}

impl<T: Field> Field for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

/// It grows only as items are read, so a false count allocates nothing.
impl<T: Field> Field for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u16).put(out);
        self.iter().for_each(|item| item.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        (0..u16::take(input)?).map(|_| T::take(input)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_reads_back_whole_and_not_when_cut_or_padded() {
        let roster = ["10.0.0.1:7", "[::1]:9", ""].map(|text| (Member(3), text.parse().ok()));
        let note =
            Note::Welcome { you: Member(9), pass: 300, arbitrates: true, roster: roster.into() };
        let bytes = note.to_bytes();
        assert_eq!(Note::read(&bytes), Some(note));
        assert!((0..bytes.len()).all(|cut| Note::read(&bytes[..cut]).is_none()));
        assert_eq!(Note::read(&[&bytes[..], &[0]].concat()), None);
    }
}
