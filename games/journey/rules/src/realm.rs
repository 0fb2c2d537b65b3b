//! The world of a match.

use midlane::{
    combat,
    world::{Column, Entity, Owner, Seat, Setup, State, Team, Timer},
};

use crate::{
    Career, Contest, Return,
    arena::MOST_CAMPS,
    fighter::Fighter,
    hero::Grudges,
    march::Marcher,
    minion::Minion,
    monster::{Monster, Triumph},
    structure::Structure,
};

combat::world! {
    /// All that changes in a match. The team of any entity is `entities.team(entity)`; a monster
    /// has none.
    pub struct Realm {
        /// What each hero has earned.
        #[state(avatars, unpredicted)]
        pub careers: Column<Career>,
        /// When each hero is back at his fountain.
        #[state(avatars)]
        pub returns: Column<Return>,
        /// How the match stands.
        #[state(unpredicted)]
        pub score: Score,
        /// What everyone knows of each seat.
        #[state(unpredicted)]
        pub(crate) board: [Line; Setup::MAX_SEATS as usize],

        #[state(avatars, server)]
        pub(crate) grudges: Column<Grudges>,
        #[state(server)]
        pub(crate) fighters: Column<Fighter>,
        #[state(server)]
        pub(crate) marchers: Column<Marcher>,
        #[state(server)]
        pub(crate) minions: Column<Minion>,
        #[state(server)]
        pub(crate) monsters: Column<Monster>,
        #[state(server)]
        pub(crate) structures: Column<Structure>,
        /// Each runs while its camp is empty.
        #[state(server)]
        pub(crate) camps: [Timer; MOST_CAMPS],
        #[state(server)]
        pub(crate) triumph: Triumph,
    }
}

/// How the match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[repr(C)]
pub struct Score {
    /// Runs until the bases crumble, or until the dungeon or the raid has failed.
    pub ends: Timer,
    /// Runs while the jungle's boss is away.
    pub boss: Timer,
    /// Enemy heroes that have fallen, for each team.
    pub kills: [u16; 2],
    /// How many more deaths the dungeon's party can afford.
    pub lives: u8,
    /// What is being played.
    pub contest: Contest,
    is_decided: bool,
    winner: Team,
}

impl Score {
    /// The team that has won.
    pub fn winner(&self) -> Option<Team> {
        self.is_decided.then_some(self.winner)
    }

    /// Ends the match, unless it has ended.
    pub(crate) fn decide(&mut self, winner: Team) {
        if !self.is_decided {
            (self.is_decided, self.winner) = (true, winner);
        }
    }
}

/// A seat's line on the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Line {
    /// Of a hero in the fog, the level at which he was last seen.
    pub level: u8,
    /// Enemy heroes slain.
    pub kills: u8,
    /// Times slain, but for deaths to a monster that no enemy saw.
    pub deaths: u8,
    /// Enemy heroes whom he hurt shortly before another slew them.
    pub assists: u8,
}

impl Realm {
    /// The number of seats.
    pub fn seats(&self) -> u8 {
        self.entities.slots().seats()
    }

    /// The scoreboard's line for `seat`, whether or not its hero is seen.
    pub fn line(&self, seat: Seat) -> Line {
        let line = self.board.get(usize::from(seat.0)).copied().unwrap_or_default();
        let vitals = self.vitals.get(self.entities.avatar(seat));
        Line { level: vitals.map_or(line.level, |vitals| vitals.level), ..line }
    }

    /// The seat of a hero.
    pub(crate) fn seat(&self, hero: Entity) -> Option<Seat> {
        match self.entities.owner(hero) {
            Owner::Seat(seat) if self.careers.contains(hero) => Some(seat),
            _ => None,
        }
    }

    /// The side of anything but a monster.
    pub(crate) fn team(&self, entity: Entity) -> Team {
        self.entities.team(entity).unwrap_or_default()
    }
}

/// The other team.
pub(crate) fn enemy_of(team: Team) -> Team {
    Team(team.0 ^ 1)
}
