//! Runs the rules on the player's own entities, ahead of the server.

use std::sync::Arc;

use midlane_world::{
    Difference, Emitted, Frame, Game, Seat, Simulation, State, Tick, World, internal::Inspector,
};

use super::{
    events::Events,
    history::History,
    outbox::{MOST_PREDICTED, Made, Outbox},
};
use crate::{insight::Predictions, message::Welcome, time::Micros};

pub(super) struct Predictor<G: Game> {
    pub(super) seat: Seat,
    pub(super) simulation: Simulation<G>,
    /// The world one tick earlier, for drawing between the two.
    pub(super) before: G::World,
    /// The prediction that the last reconciliation replaced.
    pub(super) replaced: G::World,
    pub(super) outbox: Outbox<G::Input>,
    frame: Frame<G::Input>,
    /// Kept only for an inspector.
    pub(super) predictions: Option<Predictions<G::World>>,
}

impl<G: Game> Predictor<G> {
    pub(super) fn new(game: &Arc<G>, welcome: &Welcome, seat: Seat) -> Self {
        let simulation = Simulation::<G>::predicting(game.clone(), welcome.setup, Some(seat));
        let mut frame = Frame::new(welcome.setup.seats());
        frame[seat].occupied = true;
        Self {
            seat,
            before: simulation.world().snapshot(),
            replaced: simulation.world().snapshot(),
            outbox: Outbox::new(simulation.world().entities().slots(), welcome),
            simulation,
            frame,
            predictions: None,
        }
    }

    /// Predicts the next tick, for the first time, with a new `input`.
    pub(super) fn advance(
        &mut self,
        input: G::Input,
        offset: Micros,
        history: &History<G>,
        events: &mut Events<G::Event>,
    ) {
        // The server would take out a target that this client cannot see, and so does this.
        let entities = self.simulation.world().entities();
        let input = self.outbox.record.forget(input, |target| entities.contains(target));
        self.outbox
            .push(self.simulation.tick() + 1, Made { input, offset: Some(offset), fingerprint: 0 });
        self.before.copy_from(self.simulation.world());
        self.step(history, |event| events.predict(event));
    }

    /// Whether the newest snapshot shows the avatar as it was predicted; none if it was not.
    pub(super) fn was_right(&mut self, history: &History<G>) -> Option<bool> {
        let newest = history.newest()?;
        let predicted = self.outbox.get_mut(newest.header.tick)?.fingerprint;
        Some(predicted == history.codec.fingerprint(&newest.world, self.seat.0.into()))
    }

    /// The fields in which it does not, if predictions are kept.
    pub(super) fn mistakes(&self, history: &History<G>) -> Option<(Tick, Vec<Difference>)> {
        let newest = history.newest()?;
        let predicted = self.predictions.as_ref()?.of(newest.header.tick)?;
        let avatar =
            predicted.entities().avatar(self.seat).max(newest.world.entities().avatar(self.seat));
        Some((
            newest.header.tick,
            Inspector::default().mispredicted(predicted, &newest.world, avatar),
        ))
    }

    /// Starts again from the newest snapshot and replays the inputs up to `tick`.
    ///
    /// On return the world is what the server will have after `tick`, if those inputs arrive in time
    /// and no one else interferes. This is done for every snapshot, right or wrong, since the rest of
    /// the world has moved; it costs a few steps of the own entities alone.
    pub(super) fn reconcile(
        &mut self,
        tick: Tick,
        history: &History<G>,
        events: &mut Events<G::Event>,
    ) {
        let Some(newest) = history.newest() else { return };
        self.replaced.copy_from(self.simulation.world());
        history.latest(&mut self.before);
        // After a sleep the snapshot may be too old to replay from. It then stands for the present.
        let ticks = u32::try_from(tick.since(newest.header.tick)).ok();
        let ticks = ticks.filter(|&ticks| ticks <= MOST_PREDICTED).unwrap_or(0);
        self.simulation.restore(&self.before, tick - ticks);
        events.begin_replay();
        for left in (0..ticks).rev() {
            if left == 0 {
                self.before.copy_from(self.simulation.world());
            }
            self.step(history, |event| events.replay(event, &history.record));
        }
    }

    fn step(&mut self, history: &History<G>, mut emit: impl FnMut(Emitted<G::Event>)) {
        let Self { seat, simulation, outbox, frame, predictions, .. } = self;
        let made = outbox.get_mut(simulation.tick() + 1);
        frame[*seat].input = made.as_ref().map_or_else(State::zeroed, |made| made.input);
        simulation.advance(frame);
        predictions.iter_mut().for_each(|kept| kept.keep(simulation.tick(), simulation.world()));
        if let Some(made) = made {
            made.fingerprint = history.codec.fingerprint(simulation.world(), seat.0.into());
        }
        let predicted = simulation.events().iter();
        let predicted = predicted.filter(|event| !event.source.is_none());
        predicted
            .filter(|event| simulation.simulated().contains(event.source.slot()))
            .for_each(|event| emit(*event));
    }
}
