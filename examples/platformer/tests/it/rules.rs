//! Scenes, each arranged in a match with no network.

use midlane::math::{Fx, Vec2, fx};
use midlane::world::{Check, Entity, Frame, Outcome, Seat, Setup, Simulation, Team, Timer};
use platformer::rules::level::{HALF_WIDTH, LEDGES, SPRINGS, THRONE};
use platformer::rules::{Body, CrownGame, Event, Hopper, Input, REIGN_TO_WIN_MS, SIZE};

const IDLE: Input = Input { run: 0, down: false, jump: false, holds_jump: false };
const RIGHT: Input = Input { run: 1, ..IDLE };
const HOLD: Input = Input { holds_jump: true, ..IDLE };
const JUMP: Input = Input { jump: true, ..HOLD };
const ME: Seat = Seat(0);
const RIVAL: Seat = Seat(1);

/// A match past its countdown, in which only `ME` acts.
struct Scene {
    simulation: Simulation<CrownGame>,
    events: Vec<Event>,
    /// The highest that `ME` has been.
    peak: Fx,
}

impl Scene {
    fn new(places: &[Vec2]) -> Self {
        Self::with_tick_ms(places, 16)
    }

    fn with_tick_ms(places: &[Vec2], tick_ms: u32) -> Self {
        let setup = Setup::new(places.len() as u32).unwrap().with_tick_ms(tick_ms).unwrap();
        let mut simulation = Simulation::new(CrownGame, setup);
        let yard = simulation.world_mut();
        yard.countdown = Timer::OFF;
        for (seat, &at) in (0..).zip(places) {
            yard.bodies[yard.entities.avatar(Seat(seat))].at = at;
        }
        let mut scene = Self { simulation, events: Vec::new(), peak: Fx::ZERO };
        scene.tick(IDLE);
        scene
    }

    fn tick(&mut self, input: Input) {
        let mut frame = Frame::new(self.simulation.setup().seats());
        frame[ME].input = input;
        self.simulation.advance(&frame);
        self.events.extend(self.simulation.events().iter().map(|emitted| emitted.event));
        self.peak = self.peak.max(self.body(ME).at.y);
    }

    fn play(&mut self, input: Input, ms: u32) {
        (0..ms / self.simulation.setup().tick_ms()).for_each(|_| self.tick(input));
    }

    fn play_until(&mut self, input: Input, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..300 {
            if is_done(self) {
                return;
            }
            self.tick(input);
        }
        panic!("it never happened; the events were {:?}", self.events);
    }

    fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|&&it| it == event).count()
    }

    fn avatar(&self, seat: Seat) -> Entity {
        self.simulation.world().entities.avatar(seat)
    }

    fn body(&self, seat: Seat) -> Body {
        self.simulation.world().bodies[self.avatar(seat)]
    }

    fn hopper(&self, seat: Seat) -> Hopper {
        self.simulation.world().hoppers[self.avatar(seat)]
    }
}

#[test]
fn a_held_jump_clears_a_ledge_at_any_tick_length_and_a_tap_is_a_hop() {
    let peak = |tick_ms, after| {
        let mut scene = Scene::with_tick_ms(&[Vec2::ZERO], tick_ms);
        scene.tick(JUMP);
        scene.play(after, 1500);
        assert_eq!(scene.body(ME).at, Vec2::ZERO);
        scene.peak
    };
    for tick_ms in [7, 16, 66] {
        let height = peak(tick_ms, HOLD);
        assert!(height > fx!(3.2) && height < fx!(3.3), "{height} m at {tick_ms} ms");
    }
    assert!(peak(16, IDLE) < fx!(1.3));
}

#[test]
fn a_jump_counts_just_after_running_off_a_ledge_but_not_later() {
    for (late_ms, jumps) in [(64, 1), (128, 0)] {
        let mut scene = Scene::new(&[Vec2::from_ints(2, 5)]);
        scene.play_until(RIGHT, |scene| !scene.hopper(ME).is_standing);
        scene.play(IDLE, late_ms);
        scene.tick(JUMP);
        assert_eq!(scene.count(Event::Jumped), jumps, "{late_ms} ms late");
    }
}

#[test]
fn a_jump_counts_just_before_landing_but_not_earlier() {
    for (height, jumps) in [(fx!(0.8), 1), (fx!(3), 0)] {
        let mut scene = Scene::new(&[Vec2::from_ints(0, 4)]);
        scene.play_until(IDLE, |scene| scene.body(ME).at.y < height);
        scene.tick(JUMP);
        scene.play(HOLD, 500);
        assert_eq!(scene.count(Event::Jumped), jumps, "pressed at {height} m");
    }
}

#[test]
fn a_ledge_lets_a_jump_up_through_it_and_down_drops_through_all_but_the_floor() {
    let mut scene = Scene::new(&[Vec2::from_ints(6, 0)]);
    scene.tick(JUMP);
    scene.play(HOLD, 1000);
    assert_eq!(scene.body(ME).at.y, fx!(2.5));
    scene.play(Input { down: true, ..IDLE }, 1000);
    assert_eq!(scene.body(ME).at.y, Fx::ZERO);
}

#[test]
fn a_spring_throws_a_hopper_onto_the_ledge_above_it() {
    let mut scene = Scene::new(&[Vec2::new(SPRINGS[0], Fx::ZERO)]);
    scene.play(IDLE, 1500);
    assert_eq!((scene.count(Event::Sprang), scene.body(ME).at.y), (1, fx!(5)));
}

#[test]
fn a_forged_input_runs_no_faster() {
    let [honest, forged] = [1, i8::MAX].map(|run| {
        let mut scene = Scene::new(&[Vec2::ZERO]);
        scene.play(Input { run, ..IDLE }, 500);
        scene.body(ME).at.x
    });
    assert!(honest > fx!(3));
    assert_eq!(forged, honest);
}

#[test]
fn a_rival_is_shoved_along_as_far_as_the_wall() {
    let mut scene = Scene::new(&[Vec2::from_ints(10, 5), Vec2::from_ints(11, 5)]);
    scene.play(RIGHT, 2000);
    assert_eq!(scene.body(RIVAL).at.x, HALF_WIDTH - SIZE / 2);
    assert!(scene.body(RIVAL).at.x - scene.body(ME).at.x > SIZE * fx!(0.8));
}

#[test]
fn landing_on_the_wearer_knocks_the_crown_off_and_a_second_bounce_does_no_harm() {
    let mut scene = Scene::new(&[Vec2::ZERO, THRONE]);
    scene.play(IDLE, 1000);
    assert_eq!(scene.simulation.world().wearer, scene.avatar(RIVAL));

    let me = scene.avatar(ME);
    scene.simulation.world_mut().bodies[me].at = THRONE + Vec2::Y * 4;
    scene.play_until(IDLE, |scene| scene.count(Event::Stomped) == 1);
    assert!(scene.simulation.world().wearer.is_none());
    assert!(scene.hopper(RIVAL).daze.is_running(scene.simulation.tick()));

    scene.play_until(IDLE, |scene| scene.body(ME).velocity.y < Fx::ZERO);
    scene.play_until(IDLE, |scene| scene.body(ME).velocity.y > Fx::ZERO);
    assert_eq!(scene.count(Event::Stomped), 1);
}

#[test]
fn jumping_up_into_a_rival_stomps_no_one() {
    let mut scene = Scene::new(&[Vec2::from_ints(6, 0), Vec2::new(fx!(6), fx!(2.5))]);
    scene.tick(JUMP);
    scene.play_until(HOLD, |scene| scene.body(ME).at.y > fx!(3));
    assert_eq!(scene.count(Event::Stomped), 0);
}

#[test]
fn twenty_seconds_of_the_crown_win() {
    let mut scene = Scene::new(&[Vec2::ZERO, THRONE]);
    scene.play(IDLE, REIGN_TO_WIN_MS - 16);
    assert_eq!(scene.simulation.outcome(), None);
    scene.tick(IDLE);
    assert_eq!(scene.simulation.outcome(), Some(Outcome::Won(Team(1))));
}

#[test]
fn a_bot_fetches_the_crown_from_every_ledge_to_every_other() {
    let middles = LEDGES.map(|ledge| Vec2::new((ledge.left + ledge.right) / 2, ledge.top));
    for (from, to) in middles.iter().flat_map(|&from| middles.map(|to| (from, to))) {
        let mut scene = Scene::new(&[from]);
        let yard = scene.simulation.world_mut();
        (yard.wearer, yard.bodies[yard.crown].at) = (Entity::NONE, to);
        (0..15_000 / 16).for_each(|_| scene.tick(scene.simulation.bot(ME)));
        assert_eq!(scene.simulation.world().wearer, scene.avatar(ME), "from {from:?} to {to:?}");
    }
}

#[test]
fn bots_share_the_crown_and_finish_with_a_rollback_on_every_tick() {
    for seed in 0..4 {
        let mut check = Check::new(CrownGame, Setup::new(4).unwrap().with_seed(seed)).unwrap();
        check.play_bots(180_000 / 16).unwrap();
        let yard = check.simulation().world();
        let reigns: Vec<_> = yard.hoppers.iter().map(|(_, hopper)| hopper.reign_ms).collect();
        assert!(check.simulation().outcome().is_some(), "seed {seed}: {reigns:?}");
        assert!(reigns.iter().filter(|&&ms| ms > 0).count() >= 3, "seed {seed}: {reigns:?}");
    }
}
