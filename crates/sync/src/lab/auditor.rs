//! Compares what each client has decoded with the server's world of that tick.

use std::collections::VecDeque;

use midlane_world::{
    Game, Owner, Seat, Simulation, Team, Tick, World,
    wire::{Audit, Codec, Lens, Sight, Viewer, copy_entity},
};

use crate::replica::Snapshot;

/// How many of the server's past worlds are kept. A snapshot that takes longer goes unchecked.
const KEPT_TICKS: usize = 160;

pub(super) struct Auditor<G: Game> {
    truths: VecDeque<(Tick, G::World)>,
    audit: Audit<G>,
    codec: Codec<G::World>,
    sight: Sight,
    /// The owners' lens with its view, then each team's.
    views: Vec<(Lens<G::World>, G::World)>,
    expected: G::World,
    pub(super) leaks: u64,
    pub(super) desyncs: u64,
}

impl<G: Game> Auditor<G> {
    pub(super) fn new(game: &G, seats: u8) -> Self {
        let slots = game.slots(seats);
        let (codec, empty) = (Codec::new(slots), G::World::new(slots));
        let teams = (0..slots.teams()).map(Team).map(Viewer::Team);
        let view = |viewer| (Lens::new(&codec, &empty, viewer), empty.snapshot());
        Self {
            truths: VecDeque::new(),
            audit: Audit::default(),
            views: [Viewer::Owners].into_iter().chain(teams).map(view).collect(),
            codec,
            sight: Sight::new(slots),
            expected: empty,
            leaks: 0,
            desyncs: 0,
        }
    }

    /// Keeps the server's world, if its tick is a new one.
    pub(super) fn record(&mut self, server: &Simulation<G>) {
        if self.truths.back().is_none_or(|(tick, _)| *tick != server.tick()) {
            let is_full = self.truths.len() == KEPT_TICKS;
            let oldest = self.truths.pop_front_if(|_| is_full).map(|(_, world)| world);
            let mut truth = oldest.unwrap_or_else(|| server.world().snapshot());
            truth.copy_from(server.world());
            self.truths.push_back((server.tick(), truth));
        }
    }

    /// Checks a snapshot that `seat` has decoded: that it holds no more than it may, and that it is
    /// what a client who had missed nothing would hold.
    pub(super) fn check(&mut self, game: &G, seat: Seat, held: &Snapshot<G::World>) {
        let Self { truths, audit, codec, sight, views, expected, .. } = self;
        let Some((_, truth)) = truths.iter().rfind(|(tick, _)| *tick == held.header.tick) else {
            return;
        };
        let is_current = |slot| !held.deferred.contains(slot);
        self.leaks += audit.leaks(game, truth, &held.world, seat, is_current) as u64;

        let slots = truth.entities().slots();
        let team = 1 + usize::from(slots.team_of(seat).0);
        sight.look(game, truth);
        for index in [0, team] {
            let (lens, view) = &mut views[index];
            lens.project(codec, truth, sight, view);
        }
        expected.copy_from(&views[team].1);
        let own = (0..slots.len()).filter(|&slot| slots.owner(slot) == Owner::Seat(seat));
        own.for_each(|slot| copy_entity(&views[0].1, expected, slot));
        held.deferred.iter().for_each(|slot| copy_entity(&held.world, expected, slot));
        self.desyncs += u64::from(expected.hash() != held.world.hash());
    }
}
