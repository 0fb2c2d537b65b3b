//! The four ways to play.

use midlane::world::{Mode, Setup, State};

/// The most seats that play on one lane, when a match names no mode.
const ONE_LANE_SEATS: u8 = 6;

/// What a match is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
pub enum Contest {
    /// Five against five, on three lanes with a jungle between them.
    #[default]
    ThreeLanes,
    /// Three against three, on one lane.
    OneLane,
    /// One to four, all on team 0, against the monsters of a cave. If they fail, team 1 has won.
    Dungeon,
    /// Team 0 has a few minutes to raze the base that team 1 defends.
    Raid,
}

impl Contest {
    /// All four, in the order of their modes.
    pub const ALL: [Self; 4] = [Self::ThreeLanes, Self::OneLane, Self::Dungeon, Self::Raid];

    /// That of `setup`'s mode. With no mode, six seats or fewer play on one lane, and more on three.
    pub fn of(setup: &Setup) -> Self {
        let named = Self::ALL.get(usize::from(setup.mode()).wrapping_sub(1)).copied();
        named.unwrap_or(if setup.seats() <= ONE_LANE_SEATS {
            Self::OneLane
        } else {
            Self::ThreeLanes
        })
    }

    /// What menus and lobbies know it as.
    pub fn mode(self) -> Mode {
        let id = self as u8 + 1;
        match self {
            Self::ThreeLanes => Mode::versus(id, "5v5", 10),
            Self::OneLane => Mode::versus(id, "3v3", 6),
            Self::Dungeon => Mode::co_op(id, "dungeon", 1..=4),
            Self::Raid => Mode::raid(id, "raid", 6),
        }
    }

    /// The path of its map in the content.
    pub fn map_path(self) -> &'static str {
        match self {
            Self::ThreeLanes => "maps/three-lanes.toml",
            Self::OneLane => "maps/one-lane.toml",
            Self::Dungeon => "maps/dungeon.toml",
            Self::Raid => "maps/raid.toml",
        }
    }

    /// How many teams have heroes.
    pub fn teams(self) -> u8 {
        if self == Self::Dungeon { 1 } else { 2 }
    }

    /// Whether `team` has a base to lose. The other team sends minions against it.
    pub(crate) fn has_base(self, team: u8) -> bool {
        match self {
            Self::ThreeLanes | Self::OneLane => true,
            Self::Dungeon => false,
            Self::Raid => team == 1,
        }
    }
}
