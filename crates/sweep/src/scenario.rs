//! The match that a seed draws.

use core::{fmt, time::Duration};

use midlane_link::sim::Conditions;
use midlane_math::Rng;
use midlane_sync::{LateInput, Model, Plan, RoomOptions};
use midlane_world::{Game, ModeKind, Setup, Tick};

const LIVE: [Model; 6] = [
    Model::Dedicated,
    Model::Host,
    Model::RelayedHost,
    Model::Lockstep,
    Model::RelayedLockstep,
    Model::Rollback,
];

pub(crate) struct Scenario {
    pub(crate) seed: u64,
    pub(crate) model: Model,
    pub(crate) setup: Setup,
    pub(crate) players: u8,
    pub(crate) has_relay: bool,
    /// Whether the storms are followed by minutes of calm, in which a slow leak shows.
    pub(crate) is_long: bool,
    /// Whether [`Flaw::LateHealing`](crate::maze::Flaw::LateHealing) has been planted.
    pub(crate) heals_late: bool,
    /// Every link when it is well.
    rtt: Duration,
    jitter: Duration,
    loss_percent: u32,
    room: RoomOptions,
    /// What the devices' clocks read at first.
    epoch: Duration,
}

impl Scenario {
    /// For a game whose ticks cost next to nothing.
    pub(crate) fn cheap(seed: u64) -> Self {
        let rng = &mut Rng::new(seed, 0, 0, 0);
        let players = 2 + rng.below(5).min(rng.below(6));
        let setup = Setup::new(players + rng.below(3)).expect("it has 2 to 8 seats");
        let mut scenario = Self::draw(seed, setup, players as u8, rng);
        scenario.is_long = seed.is_multiple_of(50);
        if rng.below(4) == 0 {
            // So little that entities have to take turns.
            scenario.room.budget_bytes_per_s = 600;
        }
        scenario
    }

    /// For a real game, in any of its live modes. Bots fill the seats.
    pub(crate) fn costly(seed: u64, game: &impl Game) -> Self {
        let rng = &mut Rng::new(seed, 0, 0, 0);
        let (players, mut modes) = (2 + rng.below(2), game.modes());
        modes.retain(|mode| mode.kind() != ModeKind::Raid);
        let setup = rng.pick(&modes).map_or(Setup::new(players + 1), |it| it.setup(players + 1));
        let setup = setup.expect("a game's modes have room for a match");
        let mut scenario = Self::draw(seed, setup, setup.seats().min(players as u8), rng);
        if scenario.model.check(game).is_err() {
            (scenario.model, scenario.has_relay) = (Model::Dedicated, false);
        }
        scenario
    }

    fn draw(seed: u64, setup: Setup, players: u8, rng: &mut Rng) -> Self {
        let model = pick(rng, LIVE);
        let any_tick_ms = 7 + rng.below(60);
        let tick_ms = pick(rng, [16, 16, 33, any_tick_ms, any_tick_ms]);
        // Ticks, and with them the numbers of snapshots, wrap in 16, 31 or 32 bits within the match.
        let ticks_left = rng.below(30_000 / tick_ms);
        let start = Tick(pick(rng, [ticks_left, 1 << 16, 1 << 31, 0])) - ticks_left;
        let wraps_at = [Duration::ZERO, Duration::from_micros(1 << 32), ms(u32::MAX)];
        let mut room = RoomOptions::default();
        room.spectator_delay = Some(Duration::ZERO);
        room.late_input =
            pick(rng, [LateInput::Carry, LateInput::Drop, LateInput::Rewind(ms(100))]);
        let setup = setup.with_tick_ms(tick_ms).expect("it is 7 to 66 ms");
        Self {
            seed,
            model,
            setup: setup.with_seed(seed).with_secret_seed(!seed).starting_at(start),
            players,
            has_relay: model.needs_relay() || model.is_among_peers() && rng.below(2) == 0,
            is_long: false,
            heals_late: false,
            rtt: ms(10 + rng.below(91)),
            jitter: ms(rng.below(11)),
            loss_percent: rng.below(3),
            room,
            epoch: pick(rng, wraps_at).saturating_sub(ms(rng.below(30_000))),
        }
    }

    pub(crate) fn plan(&self) -> Plan {
        let plan = Plan::new(self.model).players(self.players, self.link()).relay(self.has_relay);
        plan.room_options(self.room.clone()).epoch(self.epoch)
    }

    /// One way of a link that is well.
    pub(crate) fn link(&self) -> Conditions {
        let steady = Conditions::default().delay(self.rtt / 2);
        steady.jitter(self.jitter).loss_ppm(self.loss_percent * 10_000)
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { model, setup, players, rtt, jitter, loss_percent, .. } = self;
        let (seats, tick, start) = (setup.seats(), setup.tick_length(), setup.start());
        let relay = if self.has_relay { " with a relay" } else { "" };
        write!(
            f,
            "{model}{relay}, {players} players in {seats} seats, {tick:?} ticks from {start}"
        )?;
        write!(f, ", {:?}, {rtt:?} ±{jitter:?}, {loss_percent}% lost", self.room.late_input)
    }
}

pub(crate) fn ms(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

pub(crate) fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.below(N as u32) as usize]
}
