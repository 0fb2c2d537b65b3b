//! Who owns which slots of a world.

use core::{fmt, ops::Range};

use crate::State;

/// A player's place in a match, numbered from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
#[repr(transparent)]
pub struct Seat(pub u8);

/// Seats that share what they see, numbered from zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
#[repr(transparent)]
pub struct Team(pub u8);

/// Whose range of slots an entity is spawned in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A player's hero and whatever it spawns. That player's client predicts these.
    Seat(Seat),
    /// Minions, towers: what a team always sees and no player steers.
    Team(Team),
    /// Everything else.
    Neutral,
}

impl From<Seat> for Owner {
    fn from(seat: Seat) -> Self {
        Self::Seat(seat)
    }
}

impl From<Team> for Owner {
    fn from(team: Team) -> Self {
        Self::Team(team)
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Seat(seat) => write!(f, "seat {}", seat.0),
            Self::Team(team) => write!(f, "team {}", team.0),
            Self::Neutral => f.write_str("the neutral side"),
        }
    }
}

/// How many entities each owner may have at once.
///
/// Each owner spawns into a range of its own, so a predicted spawn gets the id that the server will
/// give it, and an id tells little of what others have spawned unseen. Seats take turns in the
/// lowest slots, which puts each seat's first entity, its *avatar*, in the slot of its number. Seats
/// join the teams in turn, too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    seats: u8,
    teams: u8,
    per_seat: u16,
    per_team: u16,
    neutral: u16,
}

impl Slots {
    /// The most slots in a world.
    pub const MAX: usize = 1 << 16;

    /// `seats` seats on one team, with 8 slots each and 64 neutral ones.
    pub const fn new(seats: u8) -> Self {
        Self { seats, teams: 1, per_seat: 8, per_team: 0, neutral: 64 }
    }

    /// Deals the seats into `teams` teams, at least one.
    pub const fn with_teams(self, teams: u8) -> Self {
        Self { teams: if teams == 0 { 1 } else { teams }, ..self }
    }

    /// Gives each seat this many slots.
    pub const fn per_seat(self, per_seat: u16) -> Self {
        Self { per_seat, ..self }
    }

    /// Gives each team this many slots, beside its seats'.
    pub const fn per_team(self, per_team: u16) -> Self {
        Self { per_team, ..self }
    }

    /// Leaves this many slots to no one.
    pub const fn neutral(self, neutral: u16) -> Self {
        Self { neutral, ..self }
    }

    /// The number of seats.
    pub const fn seats(self) -> u8 {
        self.seats
    }

    /// The number of teams.
    pub const fn teams(self) -> u8 {
        self.teams
    }

    /// The number of slots.
    #[expect(clippy::len_without_is_empty, reason = "a world without slots is of no use")]
    pub const fn len(self) -> usize {
        self.neutral_start() + self.neutral as usize
    }

    /// The team that `seat` plays for.
    pub const fn team_of(self, seat: Seat) -> Team {
        Team(seat.0 % self.teams)
    }

    /// Whose range `slot` is in.
    #[inline]
    pub const fn owner(self, slot: usize) -> Owner {
        if slot < self.team_start() {
            Owner::Seat(Seat((slot as u32 % self.seats as u32) as u8))
        } else if slot < self.neutral_start() {
            Owner::Team(Team(((slot - self.team_start()) as u32 / self.per_team as u32) as u8))
        } else {
            Owner::Neutral
        }
    }

    /// The team that owns `slot`, itself or through a seat.
    #[inline]
    pub(crate) const fn side(self, slot: usize) -> Option<Team> {
        match self.owner(slot) {
            Owner::Seat(seat) => Some(self.team_of(seat)),
            Owner::Team(team) => Some(team),
            Owner::Neutral => None,
        }
    }

    /// Its form in a replay, which every later release must read.
    #[doc(hidden)]
    pub fn to_bytes(self) -> Vec<u8> {
        let Self { seats, teams, per_seat, per_team, neutral } = self;
        [[seats, teams], per_seat.to_le_bytes(), per_team.to_le_bytes(), neutral.to_le_bytes()]
            .concat()
    }

    /// The inverse of [`to_bytes`](Self::to_bytes); none unless a world can have these slots.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[[seats, teams], per_seat, per_team, neutral], []) = bytes.as_chunks() else {
            return None;
        };
        let [per_seat, per_team, neutral] = [per_seat, per_team, neutral].map(u16::from_le_bytes);
        let slots = Self { seats, teams, per_seat, per_team, neutral };
        (seats > 0 && teams > 0 && slots.len() <= Self::MAX).then_some(slots)
    }

    /// The slots of `owner`: a range, and the step within it. Empty if there is no such owner.
    pub(crate) fn range(self, owner: Owner) -> (Range<usize>, usize) {
        match owner {
            Owner::Seat(Seat(seat)) if seat < self.seats => {
                (seat.into()..self.team_start(), self.seats.into())
            }
            Owner::Team(Team(team)) if team < self.teams => {
                let start = self.team_start() + usize::from(team) * usize::from(self.per_team);
                (start..start + usize::from(self.per_team), 1)
            }
            Owner::Neutral => (self.neutral_start()..self.len(), 1),
            _ => (0..0, 1),
        }
    }

    const fn team_start(self) -> usize {
        self.seats as usize * self.per_seat as usize
    }

    const fn neutral_start(self) -> usize {
        self.team_start() + self.teams as usize * self.per_team as usize
    }
}
