//! A mode as a server plays it: its seats, its teams and its record.

use midlane_content::Error;
use midlane_net::internal::random_bytes;
use midlane_net::protocol::{MatchKind, MatchRecord, Member, SeatRecord};
use midlane_world::{Mode, ModeKind, Seat, Setup};

use crate::catalog::Edition;
use crate::clock::unix_ms;
use crate::http::Refused;
use crate::secret::random_id;

/// The name of the match that someone gets who names no mode.
const USUAL: &str = "default";

#[derive(Clone)]
pub(crate) struct Format {
    pub mode: Mode,
    /// One for a co-op mode, whatever the people fight.
    pub teams: u8,
    tick_ms: u32,
}

impl Edition {
    /// The server's usual match, then the game's modes.
    pub(crate) fn formats(&self) -> Vec<Format> {
        let usual = Mode::versus(0, USUAL, self.usual.seats());
        let format = |mode: Mode| {
            let setup = mode.setup(u32::MAX).ok()?;
            let is_co_op = mode.kind() == ModeKind::CoOp;
            let teams = if is_co_op { 1 } else { self.rules.slots(&setup).teams() };
            Some(Format { mode, teams, tick_ms: self.usual.tick_ms() })
        };
        [usual].into_iter().chain(self.rules.modes()).filter_map(format).collect()
    }

    /// The mode of that name, if it is played on a server.
    pub(crate) fn live_format(&self, name: Option<&str>) -> Result<Format, Refused> {
        self.find(name.unwrap_or(USUAL), "mode", false)
    }

    pub(crate) fn raid_format(&self, name: &str) -> Result<Format, Refused> {
        self.find(name, "raid mode", true)
    }

    fn find(&self, name: &str, what: &str, is_raid: bool) -> Result<Format, Refused> {
        let mut formats = self.formats();
        formats.retain(|format| format.is_raid() == is_raid);
        let unknown = || Refused::bad(Error::unknown(what, name, formats.iter().map(Format::name)));
        formats.iter().find(|format| format.name() == name).cloned().ok_or_else(unknown)
    }

    pub(crate) fn check_pick(&self, pick: u32) -> Result<(), Refused> {
        let unknown = || Refused::bad(format_args!("{pick} is not a pick of this game's"));
        (pick == 0 || self.rules.is_valid_pick(pick)).then_some(()).ok_or_else(unknown)
    }

    /// The setup of the match that `record` describes, with new seeds. A pick that this edition has
    /// dropped is left to the rules.
    pub(crate) fn setup(&self, format: &Format, record: &MatchRecord) -> Result<Setup, Refused> {
        let seed = || u64::from_le_bytes(random_bytes());
        let setup = format.mode.setup(record.seats.len() as u32);
        let setup = setup.and_then(|setup| setup.with_tick_ms(format.tick_ms));
        let mut setup = setup.map_err(Refused::bad)?.with_seed(seed()).with_secret_seed(seed());
        for (seat, place) in (0..).zip(&record.seats) {
            if self.check_pick(place.pick).is_ok() {
                setup = setup.with_pick(Seat(seat), place.pick);
            }
        }
        Ok(setup)
    }
}

impl Format {
    pub(crate) fn name(&self) -> &str {
        self.mode.name()
    }

    pub(crate) fn is_raid(&self) -> bool {
        self.mode.kind() == ModeKind::Raid
    }

    /// The most people in a match.
    pub(crate) fn seats(&self) -> usize {
        (*self.mode.seats().end()).into()
    }

    /// The seats of a team, lowest first. Seats join the teams in turn.
    pub(crate) fn seats_of(&self, team: u8) -> impl ExactSizeIterator<Item = usize> + use<> {
        (usize::from(team)..self.seats()).step_by(self.teams.into())
    }

    pub(crate) fn team_sizes(&self) -> Vec<usize> {
        (0..self.teams).map(|team| self.seats_of(team).len()).collect()
    }

    /// The record of a new match for so many people, with a bot in every seat.
    pub(crate) fn record(&self, kind: MatchKind, people: usize) -> MatchRecord {
        let seats = people.min(self.seats()).max((*self.mode.seats().start()).into()) as u8;
        filled!(MatchRecord {
            id: random_id::<12>(),
            mode: self.name().into(),
            kind: kind,
            started_at_ms: unix_ms(),
            seats: (0..seats).map(|seat| filled!(SeatRecord { team: seat % self.teams })).collect(),
        })
    }

    /// The record of a new match between these teams, each of which must fit its seats.
    pub(crate) fn roster(&self, kind: MatchKind, teams: &[Vec<Member>]) -> MatchRecord {
        let mut record = self.record(kind, teams.iter().map(Vec::len).sum());
        for (team, members) in (0..).zip(teams) {
            for (seat, member) in self.seats_of(team).zip(members) {
                let seat = &mut record.seats[seat];
                (seat.player, seat.name) = (Some(member.id.clone()), Some(member.name.clone()));
                seat.pick = member.pick;
            }
        }
        record
    }
}
