//! What rules may know and do during one tick, beside the world.

use core::{
    any::Any,
    cell::{RefCell, RefMut},
};

use midlane_math::{Fx, Rng};

use crate::{
    Command, Entity, Frame, Game, Owner, Seat, Setup, Slots, State, Tick, Timer, mask::Mask,
};

/// An event, with where and when it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Emitted<E> {
    /// The step that emitted it.
    pub tick: Tick,
    /// The entity that it belongs to, or none.
    pub source: Entity,
    /// What happened.
    pub event: E,
}

impl<E> Emitted<E> {
    /// `event`, as emitted for `source` on `tick`.
    pub const fn new(tick: Tick, source: Entity, event: E) -> Self {
        Self { tick, source, event }
    }
}

/// The most events in one tick. Later ones are dropped, alike on every machine.
pub(crate) const MOST_EVENTS: usize = 256;

/// Working memory of up to four types.
#[derive(Default)]
pub(crate) struct Scratch([RefCell<Option<Box<dyn Any + Send>>>; 4]);

/// The tick that is being simulated: its time, inputs, randomness and events.
pub struct Step<'a, G: Game> {
    pub(crate) setup: &'a Setup,
    pub(crate) slots: Slots,
    pub(crate) tick: Tick,
    pub(crate) frame: &'a Frame<G::Input>,
    pub(crate) authority: bool,
    pub(crate) simulated: &'a Mask,
    pub(crate) events: &'a RefCell<Vec<Emitted<G::Event>>>,
    pub(crate) scratch: &'a Scratch,
}

impl<G: Game> Step<'_, G> {
    /// This tick.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// What was fixed when the match started: its mode, and each seat's pick.
    pub fn setup(&self) -> &Setup {
        self.setup
    }

    /// The length of a tick, in seconds: multiply a speed by it.
    pub fn dt(&self) -> Fx {
        Fx::from_raw(((self.setup.tick_ms() as i32) * 65_536 + 500) / 1000)
    }

    /// The length of a tick, in milliseconds.
    pub fn tick_ms(&self) -> u32 {
        self.setup.tick_ms()
    }

    /// The number of ticks that covers `ms` milliseconds.
    pub fn ticks(&self, ms: u32) -> u32 {
        ms.div_ceil(self.setup.tick_ms())
    }

    /// A timer that runs from this tick for `ms` milliseconds.
    pub fn timer(&self, ms: u32) -> Timer {
        Timer::until(self.tick + self.ticks(ms))
    }

    /// The time since the match started.
    pub fn elapsed_ms(&self) -> u64 {
        u64::from(self.tick.since(self.setup.start()) as u32) * u64::from(self.setup.tick_ms())
    }

    /// Every seat, in order.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<G> {
        self.frame.seats()
    }

    /// The input of the seat that owns `entity`; zero if no seat does. A predicting client knows
    /// only its own.
    #[inline]
    pub fn input(&self, entity: Entity) -> G::Input {
        self.command_of(entity).map_or_else(State::zeroed, |command| command.input)
    }

    /// How many ticks old the others were in the picture on which `entity`'s player acted. The
    /// server bounds it by the link that it has measured. See [`Trail`](crate::Trail).
    pub fn view_delay(&self, entity: Entity) -> u32 {
        self.command_of(entity).map_or(0, |command| command.view_delay.into())
    }

    /// All that `seat` brings to this tick, for rules in which a seat may have no entity.
    pub fn command(&self, seat: Seat) -> &Command<G::Input> {
        &self.frame[seat]
    }

    /// Whether this step decides the match, and is not a client's prediction.
    pub fn is_authority(&self) -> bool {
        self.authority
    }

    /// Whether this step moves `entity`. The authority simulates everything; a predicting client,
    /// its own seat's entities and those in a `#[state(predicted)]` column.
    #[inline]
    pub fn simulates(&self, entity: Entity) -> bool {
        self.simulated.contains(entity.slot())
    }

    /// Random numbers that depend only on the seed, the tick, `entity` and `purpose`, so a client
    /// predicts them, and no roll disturbs another.
    pub fn rng(&self, entity: Entity, purpose: u32) -> Rng {
        Rng::new(self.setup.seed(), self.tick.0, entity.to_bits(), purpose)
    }

    /// As [`rng`](Self::rng), from a seed that no client can know; none on a predicting client.
    pub fn secret_rng(&self, entity: Entity, purpose: u32) -> Option<Rng> {
        let rng = Rng::new(self.setup.secret_seed, self.tick.0, entity.to_bits(), purpose);
        self.authority.then_some(rng)
    }

    /// Tells the presentation of everyone who sees `source`, or of everyone if it is none. A tick
    /// keeps its first 256 events.
    ///
    /// A client matches the events that it predicted with the server's by their source and their
    /// fields, measurements (`Fx` and `Angle`) apart.
    pub fn emit(&self, source: Entity, event: G::Event) {
        let mut events = self.events.borrow_mut();
        if events.len() < MOST_EVENTS {
            events.push(Emitted { tick: self.tick, source, event });
        }
    }

    /// Working memory, such as a spatial index or a path search's buffers: made by `new` once, then
    /// kept, so that later ticks allocate nothing. It is not rolled back, so no tick may read what
    /// an earlier one left in it.
    ///
    /// Panics if more than four are in use.
    pub fn scratch<T: Any + Send>(&self, new: impl FnOnce() -> T) -> RefMut<'_, T> {
        let mut free = self.scratch.0.iter().filter_map(|cell| cell.try_borrow_mut().ok());
        let found = free.find(|kept| kept.as_ref().is_none_or(|kept| kept.is::<T>()));
        RefMut::map(found.expect("a game has at most four types of scratch"), |kept| {
            kept.get_or_insert_with(|| Box::new(new()))
                .downcast_mut()
                .expect("its type was checked")
        })
    }

    #[inline]
    fn command_of(&self, entity: Entity) -> Option<&Command<G::Input>> {
        match self.slots.owner(entity.slot()) {
            Owner::Seat(seat) if !entity.is_none() => Some(&self.frame[seat]),
            _ => None,
        }
    }
}
