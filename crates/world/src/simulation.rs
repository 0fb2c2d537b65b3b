//! A match, advanced one frame at a time.

use core::cell::RefCell;
use std::sync::Arc;

use crate::{
    Emitted, Frame, Game, Outcome, Owner, Seat, Setup, Step, Tick, World,
    mask::Mask,
    step::{MOST_EVENTS, Scratch},
};

/// A world, its tick, and the rules that advance it. Every sync model is built on this, and a
/// game's own tests use it directly.
pub struct Simulation<G: Game> {
    world: G::World,
    events: Vec<Emitted<G::Event>>,
    runner: Runner<G>,
}

/// All but the world, so that a step can borrow it while the rules change the world.
struct Runner<G: Game> {
    game: Arc<G>,
    /// Other content, each with the first tick that it rules, oldest first.
    swaps: Vec<(Tick, Arc<G>)>,
    setup: Setup,
    tick: Tick,
    /// The slots that this side simulates whatever is in them.
    owned: Mask,
    simulated: Mask,
    authority: bool,
    idle: Frame<G::Input>,
    /// Those of the step that is running.
    events: RefCell<Vec<Emitted<G::Event>>>,
    scratch: Scratch,
}

impl<G: Game> Simulation<G> {
    /// A new match, set up by the game, in which every step is the authority's.
    pub fn new(game: impl Into<Arc<G>>, setup: Setup) -> Self {
        let mut simulation = Self::empty(game.into(), setup, true, |_| true);
        let Self { world, runner, .. } = &mut simulation;
        let step = runner.step(world, runner.tick, &runner.idle);
        runner.game.setup(world, &step);
        simulation
    }

    /// A match that goes on from `world` as it was after `tick`, with every step the authority's.
    pub fn resume(game: impl Into<Arc<G>>, setup: Setup, world: &G::World, tick: Tick) -> Self {
        let mut simulation = Self::empty(game.into(), setup, true, |_| true);
        simulation.restore(world, tick);
        simulation
    }

    /// A second [`resume`](Self::resume)d from where this one stands, with its present content.
    pub fn fork(&self) -> Self {
        Self::resume(self.game().clone(), *self.setup(), &self.world, self.tick())
    }

    /// A client's prediction of `seat`, or of no seat: empty until it is [restored](Self::restore)
    /// from what the authority sends.
    pub fn predicting(game: impl Into<Arc<G>>, setup: Setup, seat: Option<Seat>) -> Self {
        Self::empty(game.into(), setup, false, |owner| seat.map(Owner::Seat) == Some(owner))
    }

    fn empty(game: Arc<G>, setup: Setup, authority: bool, owns: impl Fn(Owner) -> bool) -> Self {
        let slots = game.slots(&setup);
        assert_eq!(slots.seats(), setup.seats(), "`Game::slots` must keep the number of seats");
        let owned = Mask::from_fn(slots.len(), |slot| owns(slots.owner(slot)));
        let runner = Runner {
            game,
            swaps: Vec::new(),
            setup,
            tick: setup.start(),
            simulated: owned.clone(),
            owned,
            authority,
            idle: Frame::new(setup.seats()),
            events: RefCell::new(Vec::with_capacity(MOST_EVENTS)),
            scratch: Scratch::default(),
        };
        Self { world: World::new(slots), events: Vec::with_capacity(MOST_EVENTS), runner }
    }

    /// Simulates the next tick.
    pub fn advance(&mut self, frame: &Frame<G::Input>) {
        let Self { world, events, runner } = self;
        let last = runner.tick;
        runner.tick = last + 1;
        if !Arc::ptr_eq(runner.game_at(last), runner.game_at(runner.tick)) {
            runner.scratch = Scratch::default();
        }
        runner.events.get_mut().clear();
        let step = runner.step(world, runner.tick, frame);
        runner.game_at(runner.tick).step(world, &step);
        core::mem::swap(events, runner.events.get_mut());
        runner.find_simulated(world);
    }

    /// Goes back, or forward, to `world` as it was after `tick`.
    pub fn restore(&mut self, world: &G::World, tick: Tick) {
        self.world.copy_from(world);
        if !Arc::ptr_eq(self.game(), self.runner.game_at(tick)) {
            self.runner.scratch = Scratch::default();
        }
        self.runner.tick = tick;
        self.events.clear();
        self.runner.find_simulated(world);
    }

    /// What the game's bot would do in `seat` on the next tick.
    pub fn bot(&self, seat: Seat) -> G::Input {
        let Self { world, runner, .. } = self;
        let next = runner.tick + 1;
        runner.game_at(next).bot(world, seat, &runner.step(world, next, &runner.idle))
    }

    /// The next frame of a match in which bots hold every seat.
    pub fn bots(&self, frame: &mut Frame<G::Input>) {
        frame.seats().for_each(|seat| frame[seat].input = self.bot(seat));
    }

    /// The world after [`tick`](Self::tick).
    pub fn world(&self) -> &G::World {
        &self.world
    }

    /// The world, for a test to arrange a scene in.
    pub fn world_mut(&mut self) -> &mut G::World {
        &mut self.world
    }

    /// The last tick simulated.
    pub fn tick(&self) -> Tick {
        self.runner.tick
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[Emitted<G::Event>] {
        &self.events
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.game().outcome(&self.world)
    }

    /// The rules and their content, as of [`tick`](Self::tick).
    pub fn game(&self) -> &Arc<G> {
        self.runner.game_at(self.runner.tick)
    }

    /// Has `game` rule the ticks from `first` on. Going back before that tick brings the old
    /// content back.
    ///
    /// Panics unless `game` gives this match the same [slots](Game::slots).
    pub fn swap_content(&mut self, first: Tick, game: Arc<G>) {
        let slots = game.slots(&self.runner.setup);
        assert_eq!(slots, self.world.entities().slots(), "new content must keep the slots");
        self.runner.swaps.retain(|(from, _)| from.since(first) < 0);
        self.runner.swaps.push((first, game));
    }

    /// What was fixed at the start.
    pub fn setup(&self) -> &Setup {
        &self.runner.setup
    }

    /// The slots that the next step simulates.
    #[doc(hidden)]
    pub fn simulated(&self) -> &Mask {
        &self.runner.simulated
    }
}

impl<G: Game> Runner<G> {
    fn game_at(&self, tick: Tick) -> &Arc<G> {
        let swap = self.swaps.iter().rfind(|(first, _)| tick.since(*first) >= 0);
        swap.map_or(&self.game, |(_, game)| game)
    }

    fn step<'a>(&'a self, world: &G::World, tick: Tick, frame: &'a Frame<G::Input>) -> Step<'a, G> {
        Step {
            setup: &self.setup,
            slots: world.entities().slots(),
            tick,
            frame,
            authority: self.authority,
            simulated: &self.simulated,
            events: &self.events,
            scratch: &self.scratch,
        }
    }

    fn find_simulated(&mut self, world: &G::World) {
        self.simulated.combine(&self.owned, |_, owned| owned);
        for (index, _) in G::World::TABLES.iter().enumerate().filter(|(_, table)| table.predicted) {
            let rows = world.table(index).rows.expect("only a column is predicted");
            self.simulated.combine(&rows.present, |own, shared| own | shared);
        }
    }
}
