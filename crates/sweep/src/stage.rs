//! A lab, and the faults that are done to it.

use core::time::Duration;
use std::{collections::VecDeque, sync::Arc};

use midlane_link::sim::Conditions;
use midlane_math::Rng;
use midlane_sync::{Lab, Player, Session, SessionOptions};
use midlane_world::Game;

use crate::{
    examiner::{Examiner, Stamp},
    fault::{Fault, Kind},
    scenario::Scenario,
    storm::Company,
};

pub(crate) struct Stage<'a, G: Game> {
    pub(crate) lab: Lab<G>,
    pub(crate) scenario: &'a Scenario,
    pub(crate) examiner: &'a dyn Examiner<G>,
    pub(crate) stamp: Stamp,
    pub(crate) devices: Vec<Device>,
    /// The faults that have yet to begin, in order, and those that have yet to end.
    coming: VecDeque<Fault>,
    active: Vec<Fault>,
}

#[derive(Clone, Copy)]
pub(crate) struct Device {
    pub(crate) player: Player,
    pub(crate) is_spectator: bool,
    pub(crate) is_gone: bool,
    frozen_until: Duration,
}

impl<'a, G: Game> Stage<'a, G> {
    pub(crate) fn new(
        game: &Arc<G>,
        examiner: &'a dyn Examiner<G>,
        scenario: &'a Scenario,
    ) -> Self {
        let lab = Lab::with_plan(game.clone(), scenario.setup, scenario.plan());
        let lab = lab.expect("the scenario suits the game");
        let (stamp, devices, coming, active) = Default::default();
        let mut stage = Self { lab, scenario, examiner, stamp, devices, coming, active };
        stage.lab.players().into_iter().for_each(|player| stage.take_in(player, false));
        stage
    }

    pub(crate) fn schedule(&mut self, faults: &[Fault]) {
        self.coming.extend(faults.iter().cloned());
    }

    /// Lets the time pass until `end`, and begins and ends each fault on time.
    pub(crate) fn run_until(&mut self, end: Duration) {
        while let Some(at) = self.next_change().filter(|&at| at <= end) {
            self.lab.run(at - self.lab.now());
            while let Some(fault) = self.coming.pop_front_if(|it| it.during.start <= at) {
                self.begin(&fault);
                self.active.push(fault);
            }
            let over: Vec<_> = self.active.extract_if(.., |it| it.during.end <= at).collect();
            over.iter().for_each(|fault| self.end(fault));
            self.wire();
            self.stamp.set(at);
        }
        self.lab.run(end - self.lab.now());
    }

    pub(crate) fn session(&self, device: usize) -> &Session<G> {
        self.lab.session(self.devices[device].player)
    }

    /// The devices that are neither gone nor frozen.
    pub(crate) fn running(&self) -> impl Iterator<Item = usize> {
        let runs = |it: Device| !it.is_gone && it.frozen_until < self.lab.now();
        (0..self.devices.len()).filter(move |&nth| runs(self.devices[nth]))
    }

    /// Who is there, once all have settled.
    pub(crate) fn company(&self) -> Company {
        let seated = |device| Some((device, self.session(device).seat()?));
        let mut players: Vec<_> = self.running().filter_map(seated).collect();
        players.sort_by_key(|&(device, seat)| {
            self.session(device).players().position(|(_, each)| each == seat)
        });
        let spectators = self.running().filter(|&it| self.devices[it].is_spectator).collect();
        Company { players, spectators, devices: self.devices.len() }
    }

    fn next_change(&self) -> Option<Duration> {
        let ends = self.active.iter().map(|fault| fault.during.end);
        ends.chain(self.coming.front().map(|fault| fault.during.start)).min()
    }

    fn begin(&mut self, &Fault { device, kind, ref during }: &Fault) {
        if let Kind::Joining(seat) = kind {
            let player = self.lab.join(seat, self.scenario.link(), SessionOptions::default());
            return self.take_in(player, seat.is_none());
        }
        let (lab, span) = (&mut self.lab, during.end - during.start);
        let Device { player, is_gone, frozen_until, .. } = &mut self.devices[device];
        match kind {
            Kind::Move { knows } => {
                lab.change_address(*player);
                knows.then(|| lab.session_mut(*player).path_changed());
            }
            Kind::Drift { ppm } => lab.drift(*player, ppm),
            Kind::Sleep => lab.sleep(*player, span),
            Kind::Suspension => lab.suspend(*player, span),
            Kind::Hiding => lab.session_mut(*player).set_hidden(true),
            Kind::Leaving => lab.session_mut(*player).close(),
            _ => {}
        }
        *is_gone |= matches!(kind, Kind::Leaving | Kind::Crash);
        if kind.freezes() {
            *frozen_until = during.end;
        }
    }

    fn end(&mut self, fault: &Fault) {
        let player = self.devices[fault.device].player;
        match fault.kind {
            Kind::Hiding => self.lab.session_mut(player).set_hidden(false),
            Kind::Leaving | Kind::Crash => self.lab.crash(player),
            _ => {}
        }
    }

    /// Makes the network what the active faults leave of it.
    fn wire(&mut self) {
        let Self { lab, scenario, devices, active, .. } = self;
        // Where peers reach each other directly, a path's whole delay is on its sender's link.
        let is_direct = scenario.model.is_among_peers() && !scenario.model.needs_relay();
        for (nth, device) in devices.iter().enumerate() {
            let own = || active.iter().filter(|fault| fault.device == nth);
            let down = if is_direct { Conditions::default() } else { scenario.link() };
            let up = own().fold(scenario.link(), |link, fault| fault.kind.worsen(link, true));
            let down = own().fold(down, |link, fault| fault.kind.worsen(link, false));
            lab.set_conditions(device.player, up, down);
        }
        lab.heal();
        for &Fault { device, kind, .. } in &*active {
            match kind {
                Kind::Block { from } => lab.block(devices[device].player, devices[from].player),
                Kind::Partition { with } => {
                    let side = (0..devices.len()).filter(|&it| it == device || with >> it & 1 == 1);
                    lab.partition(&side.map(|it| devices[it].player).collect::<Vec<_>>());
                }
                _ => {}
            }
        }
    }

    fn take_in(&mut self, player: Player, is_spectator: bool) {
        let nth = self.devices.len();
        let rng = Rng::new(self.scenario.seed, 0, nth as u32, 2);
        if let Some(hands) = self.examiner.hands(nth, self.stamp.clone(), rng) {
            self.lab.script(player, hands);
        }
        let frozen_until = Duration::ZERO;
        self.devices.push(Device { player, is_spectator, is_gone: false, frozen_until });
    }
}
