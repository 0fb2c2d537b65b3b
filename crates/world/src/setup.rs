//! What is fixed when a match starts.

use core::time::Duration;

use crate::{Seat, Tick};

/// What is fixed when a match starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    seats: u8,
    tick_ms: u8,
    seed: u64,
    pub(crate) secret_seed: u64,
    start: Tick,
    mode: u8,
    picks: [u32; Self::MAX_SEATS as usize],
}

/// Why a [`Setup`] was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// No seats, or too many.
    #[error("a match has 1 to {most} seats, not {0}", most = Setup::MAX_SEATS)]
    Seats(u32),
    /// A tick too short or too long.
    #[error("a tick lasts 7 to 66 ms, not {0}")]
    TickLength(u32),
    /// A stored or received setup that cannot be read.
    #[error("the setup of the match is damaged")]
    Damaged,
}

impl Setup {
    /// The most seats in a match.
    pub const MAX_SEATS: u8 = 64;

    /// A match of `seats` seats, with 16 ms ticks and seeds of zero.
    pub fn new(seats: u32) -> Result<Self, SetupError> {
        match u8::try_from(seats) {
            Ok(seats @ 1..=Self::MAX_SEATS) => Ok(Self {
                seats,
                tick_ms: 16,
                seed: 0,
                secret_seed: 0,
                start: Tick(0),
                mode: 0,
                picks: [0; _],
            }),
            _ => Err(SetupError::Seats(seats)),
        }
    }

    /// Makes a tick last `tick_ms`, from 7 to 66.
    pub fn with_tick_ms(self, tick_ms: u32) -> Result<Self, SetupError> {
        match u8::try_from(tick_ms) {
            Ok(tick_ms @ 7..=66) => Ok(Self { tick_ms, ..self }),
            _ => Err(SetupError::TickLength(tick_ms)),
        }
    }

    /// Sets the seed of [`Step::rng`](crate::Step::rng), which every client knows.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the seed of [`Step::secret_rng`](crate::Step::secret_rng), which a server keeps to itself.
    pub fn with_secret_seed(self, secret_seed: u64) -> Self {
        Self { secret_seed, ..self }
    }

    /// Numbers the new world `start` instead of zero, to try rules on ticks that wrap.
    pub fn starting_at(self, start: Tick) -> Self {
        Self { start, ..self }
    }

    /// Names the game's [`Mode`](crate::Mode).
    pub fn with_mode(self, mode: u8) -> Self {
        Self { mode, ..self }
    }

    /// Sets what the player in `seat` chose before the match. A seat past the last is ignored.
    pub fn with_pick(mut self, seat: Seat, pick: u32) -> Self {
        if seat.0 < self.seats {
            self.picks[usize::from(seat.0)] = pick;
        }
        self
    }

    /// The id of the game's [`Mode`](crate::Mode). Zero leaves it to the rules.
    pub fn mode(&self) -> u8 {
        self.mode
    }

    /// What the player in `seat` chose, such as a hero. Zero leaves it to the rules. Every client
    /// knows every pick.
    pub fn pick(&self, seat: Seat) -> u32 {
        self.picks.get(usize::from(seat.0)).copied().unwrap_or(0)
    }

    /// The number of seats.
    pub fn seats(&self) -> u8 {
        self.seats
    }

    /// The length of a tick.
    pub fn tick_ms(&self) -> u32 {
        self.tick_ms.into()
    }

    /// The length of a tick.
    pub fn tick_length(&self) -> Duration {
        Duration::from_millis(self.tick_ms.into())
    }

    /// The seed that every client knows.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The tick of the new world. The first step is the one after it.
    pub fn start(&self) -> Tick {
        self.start
    }

    /// All of it, **the secret seed too**: for a client of a server, first set that to zero.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![self.seats, self.tick_ms, self.mode];
        bytes.extend([self.seed, self.secret_seed].map(u64::to_le_bytes).as_flattened());
        let words = [self.start.0].into_iter().chain(self.picks).take(1 + usize::from(self.seats));
        bytes.extend(words.flat_map(u32::to_le_bytes));
        bytes
    }

    /// Reads a setup from the start of `bytes`, and gives it with what follows.
    #[doc(hidden)]
    pub fn from_bytes(mut bytes: &[u8]) -> Result<(Self, &[u8]), SetupError> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], SetupError> {
            let (taken, rest) = bytes.split_first_chunk().ok_or(SetupError::Damaged)?;
            *bytes = rest;
            Ok(*taken)
        }
        let [seats, tick_ms, mode] = take(&mut bytes)?;
        let mut setup = Self::new(seats.into())?.with_tick_ms(tick_ms.into())?.with_mode(mode);
        setup.seed = u64::from_le_bytes(take(&mut bytes)?);
        setup.secret_seed = u64::from_le_bytes(take(&mut bytes)?);
        setup.start = Tick(u32::from_le_bytes(take(&mut bytes)?));
        for pick in &mut setup.picks[..seats.into()] {
            *pick = u32::from_le_bytes(take(&mut bytes)?);
        }
        Ok((setup, bytes))
    }
}
