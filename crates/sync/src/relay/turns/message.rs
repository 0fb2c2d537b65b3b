//! What a peer and a relay say to each other of turns. Neither needs to know the game.

use core::time::Duration;

use midlane_world::{
    Setup,
    internal::{BitReader, BitWriter, Malformed},
};

/// The most bytes of one player's inputs for one turn.
const MOST_PARCEL_BYTES: u32 = 1024;

/// How a room's turns are closed. The first member to ask for turns sets it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub(crate) turn: Duration,
    /// The silence after which a seat is a bot's.
    pub(crate) drop_after: Duration,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Up {
    /// Send the turns from this number on.
    Follow(Terms, u32),
    /// Put these bytes in the next turn that has none for this seat.
    Parcel(u8, Vec<u8>),
    /// The sender is still there.
    Beat,
}

pub(crate) enum Down {
    /// A turn, and how many of the receiver's parcels were left waiting.
    Turn(u8, Turn),
    /// The turns before this one are no longer kept.
    Forgotten(u32),
}

pub(crate) struct Turn {
    pub(crate) number: u32,
    /// By seat. Those past the end are vacant.
    pub(crate) shares: Vec<Share>,
}

/// What one seat brings to a turn.
pub(crate) enum Share {
    /// No player holds it.
    Vacant,
    Parcel(Vec<u8>),
    /// Its parcel has not come, and what it last held stands in.
    Late,
    /// None has come for so long that it does nothing.
    Missing,
}

impl Up {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Parcel(seat, parcel) => [&[*seat], &parcel[..]].concat(),
            Self::Beat => vec![BEAT],
            Self::Follow(Terms { turn, drop_after }, first) => {
                let words = [turn.as_millis() as u32, drop_after.as_millis() as u32, *first];
                [&[FOLLOW], words.map(u32::to_le_bytes).as_flattened()].concat()
            }
        }
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Malformed> {
        let input = &mut BitReader::new(bytes);
        match input.bits(8)? as u8 {
            seat if seat < Setup::MAX_SEATS && bytes.len() as u32 <= MOST_PARCEL_BYTES => {
                Ok(Self::Parcel(seat, input.rest().into()))
            }
            BEAT => Ok(Self::Beat),
            FOLLOW => {
                let mut span = |least, most| {
                    let ms = Some(input.bits(32)?).filter(|ms| (least..=most).contains(ms));
                    ms.map(|ms| Duration::from_millis(ms.into())).ok_or(Malformed)
                };
                let terms = Terms { turn: span(7, 2200)?, drop_after: span(1000, 30_000)? };
                Ok(Self::Follow(terms, input.bits(32)?))
            }
            _ => Err(Malformed),
        }
    }
}

/// The first byte of a message that goes up is a seat, or one of these.
const BEAT: u8 = 126;
const FOLLOW: u8 = 127;
/// The first byte of one that comes down is a backlog, or this.
const FORGOTTEN: u8 = 127;

impl Turn {
    /// What follows the backlog, which is the same for every receiver.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let (mut out, mut bytes) = (BitWriter::default(), Vec::new());
        out.number(self.number, 12);
        out.number(self.shares.len() as u32, 2);
        for share in &self.shares {
            match share {
                Share::Vacant => out.bits(0, 2),
                Share::Late => out.bits(1, 2),
                Share::Missing => out.bits(2, 2),
                Share::Parcel(parcel) => {
                    out.bits(3, 2);
                    out.number(parcel.len() as u32, 2);
                    parcel.iter().for_each(|&byte| out.bits(byte.into(), 8));
                }
            }
        }
        out.finish(&mut bytes);
        bytes
    }
}

impl Down {
    pub(crate) fn turn(backlog: usize, turn: &[u8]) -> Vec<u8> {
        [&[backlog.min(usize::from(FORGOTTEN) - 1) as u8], turn].concat()
    }

    pub(crate) fn forgotten(oldest: u32) -> Vec<u8> {
        [&[FORGOTTEN], &oldest.to_le_bytes()[..]].concat()
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Malformed> {
        let input = &mut BitReader::new(bytes);
        let backlog = input.bits(8)? as u8;
        if backlog == FORGOTTEN {
            return input.bits(32).map(Self::Forgotten);
        }
        let (number, seats) = (input.number(12)?, input.number(2)?);
        let share = |_| {
            Ok(match input.bits(2)? {
                0 => Share::Vacant,
                1 => Share::Late,
                2 => Share::Missing,
                _ => {
                    let len = input.number(2)?.min(MOST_PARCEL_BYTES);
                    let bytes = (0..len).map(|_| input.bits(8).map(|byte| byte as u8));
                    Share::Parcel(bytes.collect::<Result<_, _>>()?)
                }
            })
        };
        let shares =
            (0..seats.min(Setup::MAX_SEATS.into())).map(share).collect::<Result<_, _>>()?;
        Ok(Self::Turn(backlog, Turn { number, shares }))
    }
}
