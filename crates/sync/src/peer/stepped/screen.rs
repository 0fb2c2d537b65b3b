//! What the player of an input-sync match is shown of it: a picture, and each event once.
//!
//! The peer holds the whole world, so the fog that is drawn here keeps nothing from a cheater.

use midlane_math::Fx;
use midlane_world::{
    Emitted, Entity, Game, Seat, Simulation, Slots, Team, World,
    internal::{Mask, Record, remove_entity},
};

use crate::{
    SessionOptions,
    replica::{
        events::Events,
        smoothing::{Smoothing, Stride},
    },
    time::Micros,
};

/// By how many ticks a rollback may move an event, and leave it the same event.
const EVENT_DRIFT_TICKS: u8 = 5;

pub(super) struct Screen<G: Game> {
    /// None for a spectator, who sees everything.
    pub(super) seat: Option<Seat>,
    options: SessionOptions,
    pub(super) events: Events<G::Event>,
    record: Record<G::Event>,
    /// The slots whose entities the last picture left out.
    fogged: Mask,
    /// None until a picture is asked for, so that a peer that draws nothing copies no world.
    canvas: Option<Canvas<G>>,
}

struct Canvas<G: Game> {
    picture: G::World,
    /// The world one tick before the present.
    before: G::World,
    smoothing: Smoothing<G>,
    drawn_at: Micros,
}

impl<G: Game> Screen<G> {
    pub(super) fn new(slots: Slots, options: SessionOptions) -> Self {
        Self {
            seat: None,
            options,
            events: Events::new(EVENT_DRIFT_TICKS),
            record: Record::new(slots),
            fogged: Mask::new(slots.len()),
            canvas: None,
        }
    }

    /// Forgets the last picture, from which there is no smooth way to the next.
    pub(super) fn cut(&mut self) {
        self.canvas = None;
    }

    /// Takes the present, just before it advances.
    pub(super) fn keep(&mut self, present: &G::World) {
        self.canvas.iter_mut().for_each(|canvas| canvas.before.copy_from(present));
    }

    /// Hides the jerk of a rollback.
    pub(super) fn absorb(&mut self, corrected: &Simulation<G>, replaced: &G::World) {
        self.canvas.iter_mut().for_each(|canvas| canvas.smoothing.absorb(corrected, replaced));
    }

    /// Takes the events of a tick that has been guessed for the first time.
    pub(super) fn predict(&mut self, after: &Simulation<G>) {
        seen(after, self.seat, &self.fogged).for_each(|event| self.events.predict(event));
    }

    pub(super) fn begin_replay(&mut self) {
        self.events.begin_replay();
    }

    /// Takes the events of a tick that has been guessed again.
    pub(super) fn replay(&mut self, after: &Simulation<G>) {
        let Self { events, record, .. } = self;
        seen(after, self.seat, &self.fogged).for_each(|event| events.replay(event, record));
    }

    /// Takes the events of a tick that is final.
    pub(super) fn confirm(&mut self, after: &Simulation<G>) {
        let Self { events, record, .. } = self;
        seen(after, self.seat, &self.fogged).for_each(|event| events.confirm(event, true, record));
        events.settle(after.tick());
        if after.outcome().is_some() {
            events.restart(after.tick());
        }
    }

    /// The world at the share `passed` of the last tick of `present`.
    pub(super) fn draw(&mut self, now: Micros, present: &Simulation<G>, passed: Fx) -> &G::World {
        let (world, slots) = (present.world(), present.world().entities().slots());
        let Canvas { picture, before, smoothing, drawn_at } =
            self.canvas.get_or_insert_with(|| Canvas {
                picture: World::new(slots),
                before: world.snapshot(),
                smoothing: Smoothing::new(slots, &self.options),
                drawn_at: now,
            });
        let elapsed = now - core::mem::replace(drawn_at, now);
        let (stride, team) = (Stride { before, after: present, passed }, team(present, self.seat));
        picture.copy_from(world);
        for entity in world.entities().iter() {
            let is_seen = sees(present, team, entity);
            self.fogged.set(entity.slot(), !is_seen);
            match is_seen {
                true => smoothing.draw(picture, entity.slot(), &stride, elapsed),
                false => remove_entity(picture, entity.slot()),
            }
        }
        picture
    }
}

/// The events of the last tick that `seat` may be told of. What that tick removed is judged by the
/// last picture.
fn seen<'a, G: Game>(
    after: &'a Simulation<G>,
    seat: Option<Seat>,
    fogged: &'a Mask,
) -> impl Iterator<Item = Emitted<G::Event>> + 'a {
    let team = team(after, seat);
    after.events().iter().copied().filter(move |&Emitted { source, .. }| {
        match after.world().entities().contains(source) {
            true => sees(after, team, source),
            false => source.is_none() || !fogged.contains(source.slot()),
        }
    })
}

fn team<G: Game>(simulation: &Simulation<G>, seat: Option<Seat>) -> Option<Team> {
    seat.map(|seat| simulation.world().entities().slots().team_of(seat))
}

fn sees<G: Game>(simulation: &Simulation<G>, team: Option<Team>, entity: Entity) -> bool {
    let world = simulation.world();
    team.is_none_or(|team| {
        world.entities().team(entity) == Some(team) || simulation.game().sees(world, team, entity)
    })
}
