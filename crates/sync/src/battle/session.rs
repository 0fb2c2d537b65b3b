//! The client's end of a battle.

use core::time::Duration;
use std::sync::Arc;

use midlane_world::{
    Frame, Game, Seat, Setup, Simulation, Tick, World,
    internal::{Record, copy_entity},
};

use super::{
    ATTACKER, Order, Report, is_seen,
    verdict::{advance, possible},
};
use crate::{
    Notice, Status,
    replay::{OtherRules, frames::FrameWriter, tween::Tween},
    replica::events::Events,
    time::{MS, Micros, duration, micros, share},
};

/// After a longer gap between frames the battle goes on from where it was, as if it had been paused.
const MOST_BEHIND: Micros = 250 * MS;

/// A battle being fought, with no network. It is used as a [`Session`](crate::Session) is: each
/// frame, call [`update`](Self::update), draw the [`picture`](Self::picture) and play the
/// [events](Self::poll_event). At its end, or to give up, send its [`report`](Self::report).
pub struct Battle<G: Game> {
    order: Order,
    simulation: Simulation<G>,
    frame: Frame<G::Input>,
    inputs: FrameWriter,
    records: (Record<G::Input>, Record<G::Event>),
    /// When the next tick is due; none before the first update.
    due: Option<Micros>,
    /// What the attacker's team saw before the last tick, and sees after it.
    views: [G::World; 2],
    nothing: G::World,
    tween: Tween<G::World>,
    events: Events<G::Event>,
}

impl<G: Game> Battle<G> {
    /// Sets the battle up. Its clock starts with the first update.
    pub fn new(game: impl Into<Arc<G>>, order: Order) -> Result<Self, OtherRules> {
        let game = game.into();
        order.check(&*game)?;
        let simulation = Simulation::<G>::new(game, *order.setup());
        let slots = simulation.world().entities().slots();
        let mut battle = Self {
            order,
            simulation,
            frame: Frame::new(slots.seats()),
            inputs: FrameWriter::new::<G::Input>(1),
            records: (Record::new(slots), Record::new(slots)),
            due: None,
            views: [World::new(slots), World::new(slots)],
            nothing: World::new(slots),
            tween: Tween::new(slots),
            events: Events::new(0),
        };
        battle.frame[ATTACKER].occupied = true;
        battle.look();
        battle.look();
        Ok(battle)
    }

    /// Simulates the ticks that are due. For each, `input` gets the world, as the attacker's team
    /// sees it, and the tick that its answer is for.
    pub fn update(&mut self, now: Duration, mut input: impl FnMut(&G::World, Tick) -> G::Input) {
        self.update_with(now, |battle| input(&battle.views[1], battle.simulation.tick() + 1));
    }

    /// As [`update`](Self::update), with the inputs of the game's bot.
    pub fn autoplay(&mut self, now: Duration) {
        self.update_with(now, |battle| battle.simulation.bot(ATTACKER));
    }

    fn update_with(&mut self, now: Duration, mut input: impl FnMut(&Self) -> G::Input) {
        let now = micros(now);
        let mut due = self.due.filter(|due| now - due <= MOST_BEHIND).unwrap_or(now);
        while due <= now && self.status() == Status::Playing {
            due += micros(self.setup().tick_length());
            self.frame[ATTACKER].input = possible(input(self), &self.simulation, &self.records.0);
            advance(&mut self.simulation, &mut self.frame);
            self.inputs.write(&self.frame, self.simulation.world().hash());
            self.look();
            for &emitted in self.simulation.events() {
                let is_seen = |view: &G::World| view.entities().contains(emitted.source);
                if emitted.source.is_none() || self.views.iter().any(is_seen) {
                    self.events.confirm(emitted, true, &self.records.1);
                }
            }
        }
        self.due = Some(due);
    }

    fn look(&mut self) {
        self.views.swap(0, 1);
        let (world, view) = (self.simulation.world(), &mut self.views[1]);
        view.copy_from(world);
        for hidden in world.entities().iter().filter(|&each| !is_seen(&self.simulation, each)) {
            copy_entity(&self.nothing, view, hidden.slot());
        }
    }

    /// The world to draw at `now`, between the last two ticks. It is never none.
    pub fn picture(&mut self, now: Duration) -> Option<&G::World> {
        let left = self.due.map_or(0, |due| due - micros(now));
        let left = share(left, micros(self.setup().tick_length()));
        Some(self.tween.between(&self.views[1], &self.views[0], left))
    }

    /// The next event. The newest 1,024 are kept.
    pub fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        self.events.poll()
    }

    /// When [`update`](Self::update) next has work.
    pub fn next_wake(&self) -> Option<Duration> {
        (self.status() == Status::Playing).then(|| duration(self.due.unwrap_or(0)))
    }

    /// Playing, or finished.
    pub fn status(&self) -> Status {
        self.order.outcome(&self.simulation).map_or(Status::Playing, Status::Finished)
    }

    /// The inputs so far, for the server. Before the end, that is a surrender.
    pub fn report(&self) -> Report {
        let ticks = self.simulation.tick().since(self.setup().start()) as u32;
        Report { order: self.order.clone(), ticks, inputs: self.inputs.bytes() }
    }

    /// The person's seat, [`ATTACKER`].
    pub fn seat(&self) -> Option<Seat> {
        Some(ATTACKER)
    }

    /// The battle's seats, seeds and picks.
    pub fn setup(&self) -> &Setup {
        self.order.setup()
    }

    /// The last tick simulated.
    pub fn tick(&self) -> Option<Tick> {
        Some(self.simulation.tick())
    }

    /// The world after that tick, as the attacker's team sees it.
    pub fn world(&self) -> Option<&G::World> {
        Some(&self.views[1])
    }

    /// The whole match.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.simulation
    }

    /// The rules and their content.
    pub fn game(&self) -> &Arc<G> {
        self.simulation.game()
    }

    /// What it was issued as.
    pub fn order(&self) -> &Order {
        &self.order
    }
}
