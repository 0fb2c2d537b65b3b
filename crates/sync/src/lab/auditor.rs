//! Compares what each client has decoded with the server's world of that tick.

use std::collections::VecDeque;

use midlane_world::{
    Game, Owner, Setup, Simulation, Team, Tick, World,
    internal::{Audit, Codec, Lens, Sight, Viewer, copy_entity},
};

use crate::{authority::Authority, replica::Replica};

/// How many of the server's past worlds are kept. A snapshot that takes longer goes unchecked.
const KEPT_TICKS: usize = 160;

pub(super) struct Auditor<G: Game> {
    /// The worlds that snapshots show, and the final ones that events come from. They differ on a
    /// server that rewinds.
    shown: Past<G>,
    confirmed: Past<G>,
    audit: Audit<G>,
    codec: Codec<G::World>,
    sight: Sight,
    /// The owners' lens with its view, then each team's.
    views: Vec<(Lens<G::World>, G::World)>,
    expected: G::World,
    pub(super) leaks: u64,
    pub(super) desyncs: u64,
}

struct Past<G: Game>(VecDeque<(Tick, G::World)>);

impl<G: Game> Auditor<G> {
    pub(super) fn new(game: &G, setup: &Setup) -> Self {
        let slots = game.slots(setup);
        let (codec, empty) = (Codec::new(slots), G::World::new(slots));
        let teams = (0..slots.teams()).map(Team).map(Viewer::Team);
        let view = |viewer| (Lens::new(&codec, &empty, viewer), empty.snapshot());
        Self {
            shown: Past(VecDeque::with_capacity(KEPT_TICKS)),
            confirmed: Past(VecDeque::with_capacity(KEPT_TICKS)),
            audit: Audit::default(),
            views: [Viewer::Owners].into_iter().chain(teams).map(view).collect(),
            codec,
            sight: Sight::new(slots),
            expected: empty,
            leaks: 0,
            desyncs: 0,
        }
    }

    /// Forgets a host that has been replaced: its successor plays its last ticks differently.
    pub(super) fn forget(&mut self) {
        self.shown.0.clear();
        self.confirmed.0.clear();
    }

    pub(super) fn past_worlds(&self) -> usize {
        self.shown.0.len() + self.confirmed.0.len()
    }

    pub(super) fn record(&mut self, server: &Authority<G>) {
        self.shown.record(server.simulation());
        self.confirmed.record(server.confirmed());
    }

    /// Checks the snapshot that a player has just decoded: that it holds no more than it may, and that it is
    /// what a client who had missed nothing would hold.
    pub(super) fn check(&mut self, game: &G, replica: &Replica<G>) {
        let Some((seat, held)) = replica.seat().zip(replica.snapshot()) else { return };
        let Self { shown, confirmed, audit, codec, sight, views, expected, .. } = self;
        let Some(truth) = shown.after(held.header.tick) else { return };
        let is_current = |slot| !held.deferred.contains(slot);
        self.leaks += audit.leaks(game, truth, &held.world, seat, is_current) as u64;

        let slots = truth.entities().slots();
        let side = slots.team_of(seat);
        for event in replica.new_events().iter().filter(|event| !event.source.is_none()) {
            // Its source must have been seen after its tick or, if that removed it, before.
            let worlds = [event.tick, event.tick - 1].into_iter();
            let worlds = worlds.map_while(|tick| confirmed.after(tick));
            let mut alive = worlds.filter(|world| world.entities().contains(event.source));
            let is_unseen = |world: &G::World| {
                world.entities().team(event.source) != Some(side)
                    && !game.sees(world, side, event.source)
            };
            self.leaks += u64::from(alive.next().is_some_and(is_unseen));
        }

        let team = 1 + usize::from(side.0);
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

impl<G: Game> Past<G> {
    /// Keeps the server's world, if its tick is a new one.
    fn record(&mut self, server: &Simulation<G>) {
        if self.0.back().is_none_or(|(tick, _)| *tick != server.tick()) {
            let is_full = self.0.len() == KEPT_TICKS;
            let oldest = self.0.pop_front_if(|_| is_full).map(|(_, world)| world);
            let mut truth = oldest.unwrap_or_else(|| server.world().snapshot());
            truth.copy_from(server.world());
            self.0.push_back((server.tick(), truth));
        }
    }

    fn after(&self, tick: Tick) -> Option<&G::World> {
        self.0.iter().rfind(|(each, _)| *each == tick).map(|(_, world)| world)
    }
}
