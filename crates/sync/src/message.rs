//! The messages of the dedicated model, but for the entities and events in a snapshot.
//!
//! [`Control`] messages go down the ordered channel. Whatever else goes down is a snapshot, and
//! whatever goes up is an [`InputHeader`] followed by inputs, each written against the one before.

use midlane_world::{
    Outcome, Seat, Setup, Team, Tick,
    internal::{BitReader, BitWriter, Malformed},
};

/// How many snapshots both ends keep, so one more than the greatest age of a baseline.
pub(crate) const KEPT_SNAPSHOTS: usize = 16;
/// How far ahead of the server an input may be, and so the most in one message.
pub(crate) const MOST_INPUTS: u32 = 128;
/// The most events that wait for a client, and so the most in one snapshot.
pub(crate) const MOST_EVENTS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a client reads one or two in a match")]
pub(crate) enum Control {
    Welcome(Welcome),
    /// The match has ended, after this tick.
    Over(Outcome, Tick),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Welcome {
    /// Arrives without its secret seed.
    pub(crate) setup: Setup,
    /// None for a spectator.
    pub(crate) seat: Option<Seat>,
    /// How many ticks late a press may be and still count.
    pub(crate) late_ticks: u8,
    /// Whether held inputs count that late too.
    pub(crate) rewinds: bool,
}

impl Control {
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let mut out = BitWriter::default();
        match self {
            Self::Welcome(Welcome { setup, seat, late_ticks, rewinds }) => {
                out.number(0, 0);
                let setup = setup.with_secret_seed(0).to_bytes();
                out.bits(setup.len() as u64, 16);
                setup.into_iter().for_each(|byte| out.bits(byte.into(), 8));
                optional(&mut out, seat, |out, seat| out.bits(seat.0.into(), 8));
                out.bits(late_ticks.into(), 8);
                out.flag(rewinds);
            }
            Self::Over(outcome, last) => {
                out.number(1, 0);
                out.bits(last.0.into(), 32);
                let winner = if let Outcome::Won(team) = outcome { Some(team) } else { None };
                optional(&mut out, winner, |out, team| out.bits(team.0.into(), 8));
            }
        }
        let mut bytes = Vec::new();
        out.finish(&mut bytes);
        bytes
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, Malformed> {
        let input = &mut BitReader::new(bytes);
        match input.number(0)? {
            0 => {
                let setup = (0..input.bits(16)?).map(|_| input.bits(8).map(|byte| byte as u8));
                let setup = setup.collect::<Result<Vec<_>, _>>()?;
                let (setup, _) = Setup::from_bytes(&setup).map_err(|_| Malformed)?;
                let seat = read_optional(input, |input| input.bits(8))?;
                if seat.is_some_and(|seat| seat >= setup.seats().into()) {
                    return Err(Malformed);
                }
                let (late_ticks, rewinds) = (input.bits(8)? as u8, input.flag()?);
                let seat = seat.map(|seat| Seat(seat as u8));
                Ok(Self::Welcome(Welcome { setup, seat, late_ticks, rewinds }))
            }
            1 => {
                let last = Tick(input.bits(32)?);
                let winner = read_optional(input, |input| input.bits(8))?;
                Ok(Self::Over(
                    winner.map_or(Outcome::Draw, |team| Outcome::Won(Team(team as u8))),
                    last,
                ))
            }
            _ => Err(Malformed),
        }
    }
}

/// What the server says of one seat's input buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Feedback {
    /// The newest input that has arrived.
    pub(crate) newest: Option<Tick>,
    /// The buffer at its shallowest since the last snapshot.
    pub(crate) tightest: Option<Slack>,
    /// How many ticks have been simulated without this player's input.
    pub(crate) missed: u32,
}

/// How long before its tick an input arrived; negative if after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slack {
    pub(crate) tick: Tick,
    pub(crate) ms: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SnapshotHeader {
    pub(crate) number: u16,
    pub(crate) tick: Tick,
    /// The last tick whose events it carries. Before `tick` on a server that rewinds, and while
    /// more events wait than one snapshot takes.
    pub(crate) confirmed: Tick,
    pub(crate) feedback: Feedback,
}

impl SnapshotHeader {
    const AGE_BITS: u32 = KEPT_SNAPSHOTS.ilog2();

    pub(crate) fn write(&self, out: &mut BitWriter, base: Option<&Self>) {
        out.bits(self.number.into(), 16);
        out.bits(
            base.map_or(0, |base| self.number.wrapping_sub(base.number)).into(),
            Self::AGE_BITS,
        );
        match base {
            Some(base) => out.number(self.tick.since(base.tick) as u32, 4),
            None => out.bits(self.tick.0.into(), 32),
        }
        out.number(self.tick.since(self.confirmed) as u32, 0);
        let Feedback { newest, tightest, missed } = self.feedback;
        optional(out, newest, |out, newest| out.signed(newest.since(self.tick), 2));
        optional(out, tightest, |out, slack| {
            out.signed(slack.tick.since(self.tick), 2);
            out.signed(slack.ms, 7);
        });
        out.number(missed.wrapping_sub(base.map_or(0, |base| base.feedback.missed)), 0);
    }

    /// The numbers of the snapshot and of its baseline, which [`Self::read`] needs.
    pub(crate) fn read_numbers(input: &mut BitReader) -> Result<(u16, Option<u16>), Malformed> {
        let (number, age) = (input.bits(16)? as u16, input.bits(Self::AGE_BITS)? as u16);
        Ok((number, (age != 0).then(|| number.wrapping_sub(age))))
    }

    pub(crate) fn read(
        input: &mut BitReader,
        number: u16,
        base: Option<&Self>,
    ) -> Result<Self, Malformed> {
        let tick = match base {
            Some(base) => base.tick + input.number(4)?,
            None => Tick(input.bits(32)?),
        };
        let confirmed = tick - input.number(0)?;
        let near = |input: &mut BitReader| Ok(tick + input.signed(2)? as u32);
        let newest = read_optional(input, near)?;
        let tightest =
            read_optional(input, |input| Ok(Slack { tick: near(input)?, ms: input.signed(7)? }))?;
        let missed = input.number(0)?.wrapping_add(base.map_or(0, |base| base.feedback.missed));
        Ok(Self { number, tick, confirmed, feedback: Feedback { newest, tightest, missed } })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InputHeader {
    /// The newest snapshot that the client holds.
    pub(crate) acknowledged: u16,
    /// How many inputs follow, for consecutive ticks. A spectator sends none.
    pub(crate) count: u32,
    /// The tick of the first.
    pub(crate) first: Tick,
    /// The view delay that the client claims, in ticks.
    pub(crate) view_delay: u32,
}

impl InputHeader {
    pub(crate) fn write(&self, out: &mut BitWriter) {
        out.bits(self.acknowledged.into(), 16);
        out.number(self.count, 2);
        out.bits((self.first.0 as u16).into(), 16);
        out.number(self.view_delay, 4);
    }

    /// Takes the tick, of which only the low bits travel, to be the one closest to `near`.
    pub(crate) fn read(input: &mut BitReader, near: Tick) -> Result<Self, Malformed> {
        let acknowledged = input.bits(16)? as u16;
        let count =
            Some(input.number(2)?).filter(|&count| count <= MOST_INPUTS).ok_or(Malformed)?;
        let first = near + (input.bits(16)?.wrapping_sub(near.0) as i16) as u32;
        Ok(Self { acknowledged, count, first, view_delay: input.number(4)? })
    }
}

pub(crate) fn optional<T>(
    out: &mut BitWriter,
    value: Option<T>,
    write: impl FnOnce(&mut BitWriter, T),
) {
    out.flag(value.is_some());
    if let Some(value) = value {
        write(out, value);
    }
}

pub(crate) fn read_optional<'a, T>(
    input: &mut BitReader<'a>,
    read: impl FnOnce(&mut BitReader<'a>) -> Result<T, Malformed>,
) -> Result<Option<T>, Malformed> {
    input.flag()?.then(|| read(input)).transpose()
}
