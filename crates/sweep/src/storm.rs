//! Draws a few faults that overlap.
//!
//! Anything that passes may strike anyone, in any number. Only what no design could outlast is left
//! out, and each such limit is a condition in this file.

use core::time::Duration;

use midlane_math::Rng;
use midlane_world::Seat;

use crate::{
    fault::{Fault, Kind},
    scenario::{Scenario, ms, pick},
};

/// Players depart only this early in a storm, before anyone can have been dropped. Later, those who
/// depart might be the only ones left in the match.
const DEPARTURES_MS: u32 = 900;
/// How long a process that leaves stays to have its goodbye heard, as the real client does.
const LINGER_MS: u32 = 250;
/// The most devices at once.
const MOST_PRESENT: usize = 7;

/// Who is there when a storm begins.
pub(crate) struct Company {
    /// The leader first, and its successor next.
    pub(crate) players: Vec<(usize, Seat)>,
    pub(crate) spectators: Vec<usize>,
    /// How many devices there have been.
    pub(crate) devices: usize,
}

#[derive(Default)]
pub(crate) struct Storm {
    pub(crate) faults: Vec<Fault>,
    /// When the last of them ends.
    pub(crate) heals_at: Duration,
    /// The device that led the peers when it began.
    leader: Option<usize>,
}

struct Draw<'a> {
    scenario: &'a Scenario,
    company: &'a Company,
    rng: &'a mut Rng,
    start: Duration,
    faults: Vec<Fault>,
}

impl Storm {
    pub(crate) fn draw(
        scenario: &Scenario,
        company: &Company,
        start: Duration,
        rng: &mut Rng,
    ) -> Self {
        let [departures, arrivals, troubles] =
            [pick(rng, [0, 0, 0, 1, 1, 2]), pick(rng, [0, 0, 1]), 1 + rng.below(4)];
        let mut draw = Draw { scenario, company, rng, start, faults: Vec::new() };
        (0..departures).for_each(|_| draw.departure());
        (0..troubles).for_each(|_| draw.trouble());
        (0..arrivals).for_each(|_| draw.arrival());
        let mut faults = draw.faults;
        faults.sort_by_key(|fault| fault.during.start);
        let heals_at = faults.iter().map(|fault| fault.during.end).max().unwrap_or(start);
        let leader = company.players[0].0;
        if scenario.heals_late {
            let kind = Kind::Outage { up: true, down: true };
            faults.push(Fault { device: leader, kind, during: heals_at..heals_at + ms(4000) });
        }
        Self { faults, heals_at, leader: scenario.model.is_among_peers().then_some(leader) }
    }

    /// By when `device` must play. It takes longer to replace a leader, and to meet a newcomer.
    pub(crate) fn deadline_of(&self, device: usize) -> Duration {
        let takes_longer = |fault: &Fault| match fault.kind {
            Kind::Crash | Kind::Leaving => Some(fault.device) == self.leader,
            Kind::Joining(_) => fault.device == device,
            _ => false,
        };
        self.heals_at + ms(if self.faults.iter().any(takes_longer) { 3000 } else { 2000 })
    }

    /// By when all must.
    pub(crate) fn deadline(&self) -> Duration {
        let struck = self.faults.iter().map(|fault| self.deadline_of(fault.device));
        struck.max().unwrap_or(self.deadline_of(0))
    }
}

impl Draw<'_> {
    fn departure(&mut self) {
        let (device, after) = (self.victim(), ms(self.rng.below(DEPARTURES_MS)));
        if self.departs(device) || !self.can_spare(device) {
            return;
        }
        match self.rng.below(4) {
            0 => self.add(device, Kind::Leaving, after, ms(LINGER_MS)),
            1 => {
                let span = self.span();
                self.add(device, Kind::Hiding, after, span + ms(50));
                if self.rng.below(2) == 0 {
                    self.add(device, Kind::Sleep, after + ms(50), span);
                }
            }
            _ => self.add(device, Kind::Crash, after, Duration::ZERO),
        }
    }

    /// Whether those who stay may go on: they are a side that would win a partition, and one of them
    /// holds the whole match.
    fn can_spare(&self, device: usize) -> bool {
        let Scenario { model, has_relay, .. } = *self.scenario;
        let players = &self.company.players;
        let stays = |&&(each, _): &&(usize, Seat)| each != device && !self.departs(each);
        let (staying, lowest) =
            (players.iter().filter(stays).count(), players.iter().min_by_key(|(_, seat)| *seat));
        let holders = if model.is_hosted() { 2 } else { players.len() };
        let wins_a_tie = staying == 1 && lowest.iter().any(stays);
        let wins = (2 * staying, wins_a_tie) > (players.len(), false);
        players.iter().take(holders).any(|it| stays(&it))
            && (has_relay || !model.is_among_peers() || wins)
    }

    fn trouble(&mut self) {
        let (device, other, after) = (self.victim(), self.anyone(), ms(self.rng.below(2000)));
        let (span, rng) = (self.span(), &mut *self.rng);
        let kind = match rng.below(13) {
            0 => Kind::Loss { percent: 10 + rng.below(60) },
            1 => Kind::Bursts { percent: 10 + rng.below(50), mean: ms(30 + rng.below(400)) },
            2 => Kind::Reordering { by: ms(20 + rng.below(400)) },
            3 | 4 => Kind::Outage { up: true, down: true },
            5 => pick(rng, [true, false].map(|up| Kind::Outage { up, down: !up })),
            6 | 7 => Kind::Partition { with: rng.next_u64() % (1 << self.company.devices) },
            8 => Kind::Block { from: other },
            9 => Kind::Move { knows: rng.below(2) == 0 },
            10 => Kind::Drift { ppm: rng.range(-10_000..10_001) },
            11 => Kind::Sleep,
            _ => Kind::Suspension,
        };
        let is_frozen = self.faults.iter().any(|it| it.device == device && it.kind.freezes());
        let has_moved = self.faults.iter().any(|it| matches!(it.kind, Kind::Move { .. }));
        match kind {
            _ if is_frozen && kind.freezes() => {}
            // With no relay, two who move at once cannot know where to find each other.
            Kind::Move { .. } if has_moved && self.is_on_a_lan() => {}
            Kind::Move { .. } | Kind::Drift { .. } => self.add(device, kind, after, Duration::ZERO),
            _ => self.add(device, kind, after, span),
        }
    }

    /// A newcomer takes a seat that is free, or has just been left, or watches.
    fn arrival(&mut self) {
        let Company { players, spectators, devices } = self.company;
        let is_gone = |device| self.has(device, |it| matches!(it, Kind::Crash | Kind::Leaving));
        let is_free = |seat: &Seat| players.iter().all(|it| it.1 != *seat || is_gone(it.0));
        let free: Vec<_> = (0..self.scenario.setup.seats()).map(Seat).filter(is_free).collect();
        let seat = self.rng.pick(&free).copied().filter(|_| self.rng.below(4) != 0);
        // On a LAN it is given the address of a member, which has to stay good until it is in.
        let moves = self.faults.iter().filter(|it| matches!(it.kind, Kind::Move { .. }));
        let settled = moves.filter(|_| self.is_on_a_lan()).map(|it| it.during.end - self.start);
        let after = settled.fold(ms(DEPARTURES_MS), Duration::max) + ms(self.rng.below(2000));
        if players.len() + spectators.len() < MOST_PRESENT {
            self.add(*devices, Kind::Joining(seat), after, Duration::ZERO);
        }
    }

    fn add(&mut self, device: usize, kind: Kind, after: Duration, span: Duration) {
        let start = self.start + after;
        self.faults.push(Fault { device, kind, during: start..start + span });
    }

    /// The leader is struck most, since most depends on it.
    fn victim(&mut self) -> usize {
        if self.rng.below(4) == 0 { self.company.players[0].0 } else { self.anyone() }
    }

    fn anyone(&mut self) -> usize {
        let Company { players, spectators, .. } = self.company;
        let nth = self.rng.below((players.len() + spectators.len()) as u32) as usize;
        players.get(nth).map_or_else(|| spectators[nth - players.len()], |&(device, _)| device)
    }

    /// Most lie near the silence after which a player is dropped, where the races are.
    fn span(&mut self) -> Duration {
        let most_ms = pick(self.rng, [1000, 2500, 2500, 7000]);
        ms(50 + self.rng.below(most_ms))
    }

    fn departs(&self, device: usize) -> bool {
        self.has(device, |kind| matches!(kind, Kind::Crash | Kind::Leaving | Kind::Hiding))
    }

    fn has(&self, device: usize, is_meant: impl Fn(Kind) -> bool) -> bool {
        self.faults.iter().any(|fault| fault.device == device && is_meant(fault.kind))
    }

    fn is_on_a_lan(&self) -> bool {
        self.scenario.model.is_among_peers() && !self.scenario.has_relay
    }
}
