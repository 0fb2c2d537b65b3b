//! The packets of an open connection: a header in the clear, then encrypted frames.

use core::ops::Range;

use crate::Channel;
use crate::cipher::{Cipher, TAG_BYTES};
use crate::limits::{MAX_CONNECTIONS, MAX_DATAGRAM_BYTES};
use crate::wire::{Reader, put_short};

pub(crate) const HEADER_BYTES: usize = 4;
/// The size of a packet with no frames.
pub(crate) const EMPTY_BYTES: usize = HEADER_BYTES + TAG_BYTES;
/// The most that the frame of an acknowledgement takes.
const ACK_BYTES: usize = 5 + 16;
/// The most that a frame adds to a message, or to a piece of one.
const FRAMING_BYTES: usize = 5;

/// The top bits of a header, which tell it from a handshake, and from STUN and DTLS.
const DATA_MARK: u16 = 0xc000;

// A frame's first byte has its kind in the top three bits. Kinds 0 to 4 are the channels.
const ACK: u8 = 5;
const CONTROL: u8 = 6;
const HAS_LENGTH: u8 = 1 << 4;
const HAS_SEQUENCE: u8 = 1 << 3;
const CONTINUES: u8 = 1 << 2;
const WHOLE: u8 = 1 << 1;

/// The largest message, or piece of one, that always fits in a datagram beside an acknowledgement.
pub(crate) fn max_body_bytes(datagram_bytes: usize) -> usize {
    datagram_bytes - EMPTY_BYTES - ACK_BYTES - FRAMING_BYTES
}

/// A packet as it arrived, not yet authenticated.
pub(crate) struct Sealed<'a> {
    header: [u8; HEADER_BYTES],
    body: &'a [u8],
    tag: [u8; TAG_BYTES],
}

impl<'a> Sealed<'a> {
    pub(crate) fn parse(datagram: &'a [u8]) -> Option<Self> {
        let (&header, rest) = datagram.split_first_chunk()?;
        let (body, &tag) = rest.split_last_chunk()?;
        let marked = u16::from_be_bytes([header[0], header[1]]) & DATA_MARK == DATA_MARK;
        (marked && datagram.len() <= MAX_DATAGRAM_BYTES).then_some(Self { header, body, tag })
    }

    /// The connection's place in the server's table.
    pub(crate) fn slot(&self) -> u16 {
        u16::from_be_bytes([self.header[0], self.header[1]]) & !DATA_MARK
    }

    /// The low bits of the packet's number.
    pub(crate) fn number(&self) -> u16 {
        u16::from_be_bytes([self.header[2], self.header[3]])
    }

    pub(crate) fn datagram_bytes(&self) -> usize {
        self.body.len() + EMPTY_BYTES
    }

    /// The frames, decrypted into `scratch`, if the packet is authentic and has this number.
    pub(crate) fn open<'s>(
        &self,
        cipher: &Cipher,
        number: u64,
        scratch: &'s mut Vec<u8>,
    ) -> Option<Frames<'s>> {
        scratch.clear();
        scratch.extend_from_slice(self.body);
        cipher
            .open(number, &self.header, scratch, self.tag)
            .then_some(Frames { reader: Reader(scratch), sequence: 0 })
    }
}

/// Which of the other end's packets have arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ack {
    /// The low bits of the highest number that has arrived.
    pub(crate) largest: u16,
    /// How long ago that packet arrived.
    pub(crate) delay_ms: usize,
    /// Bit `n` stands for the packet `n + 1` before the largest.
    pub(crate) earlier: u128,
}

/// A frame about the connection itself. Each is acknowledged at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Ping,
    Challenge(u64),
    Response(u64),
    Close { code: u8 },
    Replaced,
    Violation,
    Full,
}

/// A piece of a reliable message; most messages are one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece<'a> {
    /// The low bits of its place in its channel.
    pub(crate) sequence: u16,
    /// Whether the next piece belongs to the same message.
    pub(crate) continues: bool,
    /// Whether it is a whole message, which needs no other piece.
    pub(crate) whole: bool,
    pub(crate) bytes: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame<'a> {
    Unreliable(&'a [u8]),
    Latest(&'a [u8]),
    Piece { lane: usize, piece: Piece<'a> },
    Ack(Ack),
    Control(Control),
}

/// An authentic packet broke the rules, which ends its connection.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Violation;

/// The frames of an authentic packet.
pub(crate) struct Frames<'a> {
    reader: Reader<'a>,
    /// What a piece that gives no sequence number has: one more than the piece before it.
    sequence: u16,
}

impl<'a> Iterator for Frames<'a> {
    type Item = Result<Frame<'a>, Violation>;

    fn next(&mut self) -> Option<Self::Item> {
        let head = self.reader.u8()?;
        Some(self.frame(head).ok_or(Violation))
    }
}

impl<'a> Frames<'a> {
    fn frame(&mut self, head: u8) -> Option<Frame<'a>> {
        let (kind, detail) = (head >> 5, head & 0x1f);
        let reader = &mut self.reader;
        match kind {
            ACK => {
                let (largest, delay_ms, mut earlier) = (reader.u16()?, reader.short()?, [0; 16]);
                earlier.get_mut(..detail.into())?.copy_from_slice(reader.bytes(detail.into())?);
                Some(Frame::Ack(Ack { largest, delay_ms, earlier: u128::from_le_bytes(earlier) }))
            }
            CONTROL => Some(Frame::Control(match detail {
                0 => Control::Ping,
                1 => Control::Challenge(reader.u64()?),
                2 => Control::Response(reader.u64()?),
                3 => Control::Close { code: reader.u8()? },
                4 => Control::Replaced,
                5 => Control::Violation,
                6 => Control::Full,
                _ => return None,
            })),
            _ => self.message(*Channel::ALL.get(usize::from(kind))?, detail),
        }
    }

    fn message(&mut self, channel: Channel, flags: u8) -> Option<Frame<'a>> {
        let reader = &mut self.reader;
        let sequence = if flags & HAS_SEQUENCE == 0 { self.sequence } else { reader.u16()? };
        let bytes = if flags & HAS_LENGTH == 0 {
            reader.rest()
        } else {
            reader.short().and_then(|length| reader.bytes(length))?
        };
        let Some(lane) = channel.lane() else {
            return Some(if channel == Channel::Latest {
                Frame::Latest(bytes)
            } else {
                Frame::Unreliable(bytes)
            });
        };
        self.sequence = sequence.wrapping_add(1);
        let piece =
            Piece { sequence, continues: flags & CONTINUES != 0, whole: flags & WHOLE != 0, bytes };
        Some(Frame::Piece { lane, piece })
    }
}

/// Writes one packet. Acknowledgements and control frames come first, and always fit.
pub(crate) struct Builder<'a> {
    out: &'a mut Vec<u8>,
    number: u64,
    limit: usize,
    sequence: u16,
    /// Where the last message's first byte and its length stand.
    last_message: Option<(usize, Range<usize>)>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(out: &'a mut Vec<u8>, slot: u16, number: u64, datagram_bytes: usize) -> Self {
        debug_assert!(usize::from(slot) < MAX_CONNECTIONS);
        out.clear();
        out.extend((DATA_MARK | slot).to_be_bytes());
        out.extend((number as u16).to_be_bytes());
        Self { out, number, limit: datagram_bytes - TAG_BYTES, sequence: 0, last_message: None }
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    pub(crate) fn ack(&mut self, ack: Ack) {
        debug_assert!(self.last_message.is_none());
        let length = (u128::BITS - ack.earlier.leading_zeros()).div_ceil(8) as usize;
        self.out.push(ACK << 5 | length as u8);
        self.out.extend(ack.largest.to_be_bytes());
        put_short(self.out, ack.delay_ms);
        self.out.extend_from_slice(&ack.earlier.to_le_bytes()[..length]);
    }

    pub(crate) fn control(&mut self, control: Control) {
        debug_assert!(self.last_message.is_none());
        let (detail, argument): (u8, &[u8]) = match control {
            Control::Ping => (0, &[]),
            Control::Challenge(token) => (1, &token.to_be_bytes()),
            Control::Response(token) => (2, &token.to_be_bytes()),
            Control::Close { code } => (3, &[code]),
            Control::Replaced => (4, &[]),
            Control::Violation => (5, &[]),
            Control::Full => (6, &[]),
        };
        self.out.push(CONTROL << 5 | detail);
        self.out.extend_from_slice(argument);
    }

    /// Whether a message or a piece of this size can still be added.
    pub(crate) fn fits(&self, bytes: usize) -> bool {
        self.out.len() + FRAMING_BYTES + bytes <= self.limit
    }

    /// Adds an unreliable message, given in two parts as a ring buffer holds it.
    pub(crate) fn message(&mut self, channel: Channel, parts: [&[u8]; 2]) {
        self.frame((channel as u8) << 5, None, parts);
    }

    /// Adds a piece of a reliable message, given in two parts as a ring buffer holds it.
    pub(crate) fn piece(
        &mut self,
        channel: Channel,
        sequence: u16,
        whole: bool,
        continues: bool,
        parts: [&[u8]; 2],
    ) {
        let flag = |set, flag| if set { flag } else { 0 };
        let explicit = sequence != self.sequence;
        let head = (channel as u8) << 5
            | flag(explicit, HAS_SEQUENCE)
            | flag(continues, CONTINUES)
            | flag(whole, WHOLE);
        self.frame(head, explicit.then_some(sequence), parts);
        self.sequence = sequence.wrapping_add(1);
    }

    fn frame(&mut self, head: u8, sequence: Option<u16>, [front, back]: [&[u8]; 2]) {
        debug_assert!(self.fits(front.len() + back.len()));
        let head_at = self.out.len();
        self.out.push(head | HAS_LENGTH);
        if let Some(sequence) = sequence {
            self.out.extend(sequence.to_be_bytes());
        }
        let length_at = self.out.len();
        put_short(self.out, front.len() + back.len());
        self.last_message = Some((head_at, length_at..self.out.len()));
        self.out.extend_from_slice(front);
        self.out.extend_from_slice(back);
    }

    /// Encrypts the packet, and gives the size of the datagram.
    pub(crate) fn seal(self, cipher: &Cipher) -> usize {
        // The last message runs to the end of the packet, and so needs no length.
        if let Some((head_at, length)) = self.last_message {
            self.out[head_at] &= !HAS_LENGTH;
            self.out.drain(length);
        }
        let (header, body) = self.out.split_at_mut(HEADER_BYTES);
        let tag = cipher.seal(self.number, header, body);
        self.out.extend(tag);
        self.out.len()
    }
}
