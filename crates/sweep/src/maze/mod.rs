//! A small game that is made to be checked: its world notices a press that comes twice, echoes each
//! player's input, and has a secret for every audience.

mod flaw;
mod insider;

use std::sync::Arc;

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{Filter, Gate, Gates, Mesh, Outline, Place};
use midlane_world::*;

pub use self::flaw::Flaw;
use self::{flaw::Saboteur, insider::Insider};
use crate::{Failure, scenario::Scenario, trial};

const SPEED: Fx = fx!(6);
const SPARK_SPEED: Fx = fx!(25);
const SIGHT_M: Fx = fx!(9);
const SHOVE_M: Fx = fx!(5);
const RATS: u16 = 10;

/// The small game of a sweep. Runners, rats and sparks move among walls, a gate and fog.
pub struct Maze {
    mesh: Mesh,
    gate: Gate,
    saboteur: Option<Saboteur>,
}

/// All that changes in a [`Maze`].
#[derive(World)]
pub struct Garden {
    entities: Entities,
    places: Column<Place>,
    #[state(avatars)]
    runners: Column<Runner>,
    #[state(avatars, server)]
    ledgers: Column<Ledger>,
    sparks: Column<Spark>,
    #[state(unpredicted)]
    gates: Gates,
    /// The last press that took effect a second time.
    #[state(unpredicted)]
    repeated: Press,
    /// Mixes in every input and a secret roll, so worlds that have once differed always will.
    #[state(server)]
    digest: u32,
}

/// None of its secrets is ever zero on the authority.
#[derive(Clone, Copy, Default, State)]
#[repr(C)]
struct Runner {
    /// A rat, in sight or not.
    #[state(unpredicted)]
    quarry: Entity,
    #[state(owner, unpredicted)]
    echo_cs: u16,
    #[state(owner, unpredicted)]
    purse: u16,
    #[state(team, unpredicted)]
    plan: u16,
    #[state(server)]
    fate: u16,
}

/// The newest press of a seat, and as bits which of the 32 up to it have taken effect.
#[derive(Clone, Copy, Default, State)]
#[repr(C)]
struct Ledger {
    newest: Press,
    taken: u32,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Spark {
    velocity: Vec2,
    life: Timer,
}

/// A press, and the event that it causes. Each device numbers its own from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Press {
    device: u16,
    number: u16,
}

/// What a runner does.
#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub struct Input {
    #[state(press)]
    press: Press,
    /// About when it was made, in hundredths of a second.
    stamp_cs: u16,
    stick: Stick,
}

impl Default for Maze {
    fn default() -> Self {
        let at = Vec2::from_ints;
        let mesh = Outline::new(&[at(0, 0), at(30, 0), at(33, 11), at(30, 20), at(0, 20)])
            .wall(&[at(14, -1), at(16, -1), at(16, 8), at(14, 8)])
            .wall(&[at(14, 12), at(16, 12), at(17, 17), at(14, 16)])
            .wall(&[at(5, 7), at(9, 9), at(6, 13)])
            .gate("gate", &[at(15, 7), at(15, 13)])
            .bake(fx!(0.5))
            .expect("the outline is sound");
        Self { gate: mesh.gate("gate").expect("it has that gate"), mesh, saboteur: None }
    }
}

impl Game for Maze {
    const NAME: &'static str = "the small game";

    type World = Garden;
    type Input = Input;
    type Event = Press;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(2).per_seat(3).per_team(1).neutral(RATS)
    }

    fn setup(&self, world: &mut Garden, step: &Step<Self>) {
        let mut rng = step.rng(Entity::NONE, 0);
        let mut anywhere =
            || self.mesh.place(Vec2::from_ints(rng.range(0..30), rng.range(0..20)), &Filter::new());
        for seat in step.seats() {
            let runner = Runner { purse: 1, plan: 1, fate: 1, ..Runner::default() };
            world.spawn(seat, (anywhere(), runner, Ledger::default())).expect("it has a slot");
        }
        let moles = [Team(0), Team(1)].map(Owner::Team);
        for owner in moles.into_iter().chain([Owner::Neutral; RATS as usize]) {
            world.spawn(owner, (anywhere(),)).expect("it has a slot");
        }
    }

    fn step(&self, world: &mut Garden, step: &Step<Self>) {
        let gates = world.gates;
        let filter = Filter::new().gates(&gates);
        for seat in step.seats() {
            let runner = world.entities.avatar(seat);
            if world.runners.contains(runner) && step.simulates(runner) {
                self.steer(world, runner, &filter, step);
            }
        }
        let mut cursor = Cursor::new();
        while let Some(spark) = cursor.next(&world.sparks) {
            let (Spark { velocity, life }, place) = (world.sparks[spark], &mut world.places[spark]);
            match step.simulates(spark) {
                true if life.is_running(step.tick()) => {
                    *place = self.mesh.step(*place, velocity * step.dt(), &filter);
                }
                true => _ = world.despawn(spark),
                false => {}
            }
        }
        if let Some(mut secret) = step.secret_rng(Entity::NONE, 0) {
            world.digest ^= secret.next_u32();
            step.seats().for_each(|seat| self.judge(world, seat, &filter, step));
            self.stir(world, &filter, step);
            self.saboteur.iter().for_each(|saboteur| saboteur.strike(self, world, step));
        }
    }

    /// A team's mole is never seen by the other team.
    fn sees(&self, world: &Garden, team: Team, entity: Entity) -> bool {
        let is_near = |(runner, _)| {
            world.entities.team(runner) == Some(team)
                && world.places[runner].position.within(world.places[entity].position, SIGHT_M)
        };
        match world.entities.owner(entity) {
            Owner::Team(_) => self.has(Flaw::ThinFog),
            _ => world.runners.iter().any(is_near),
        }
    }

    fn bot(&self, _: &Garden, seat: Seat, step: &Step<Self>) -> Input {
        Input { stick: Stick::new(course(seat.0.into(), step)), ..Input::default() }
    }
}

impl Maze {
    /// The game with a fault planted in it.
    pub fn flawed(flaw: Flaw) -> Self {
        Self { saboteur: Some(Saboteur::new(flaw)), ..Self::default() }
    }

    /// Whether a [`Sweep`](crate::Sweep) gives `seed` to this game.
    pub fn plays(seed: u64) -> bool {
        seed % 10 != 9
    }

    /// Plays the match of `seed`, with the checks that know this game from inside.
    pub fn run(self, seed: u64) -> Result<(), Failure> {
        let mut scenario = Scenario::cheap(seed);
        scenario.heals_late = self.has(Flaw::LateHealing);
        trial::run(&Arc::new(self), &Insider, &scenario)
    }

    fn has(&self, flaw: Flaw) -> bool {
        self.saboteur.as_ref().is_some_and(|saboteur| saboteur.flaw == flaw)
    }

    /// What a client predicts: a runner moves, and a press throws a spark.
    fn steer(&self, world: &mut Garden, runner: Entity, filter: &Filter, step: &Step<Self>) {
        let Input { press, stick, .. } = step.input(runner);
        let place =
            self.mesh.step(world.places[runner], stick.vector() * SPEED * step.dt(), filter);
        world.places[runner] = place;
        if press.number != 0 {
            step.emit(runner, press);
            let spark = Spark { velocity: stick.vector() * SPARK_SPEED, life: step.timer(600) };
            _ = world.spawn(world.entities.owner(runner), (place, spark));
        }
    }

    /// What only the authority does with an input. A press shoves the runners nearby.
    fn judge(&self, world: &mut Garden, seat: Seat, filter: &Filter, step: &Step<Self>) {
        let (runner, Command { input, occupied, .. }) =
            (world.entities.avatar(seat), *step.command(seat));
        let told = u32::from(input.stamp_cs) << 16 | u32::from(input.press.number) << 1;
        world.digest = (world.digest ^ told ^ u32::from(occupied)).wrapping_mul(0x9e37_79b1) | 1;
        let own = &mut world.runners[runner];
        own.echo_cs = own.echo_cs.max(input.stamp_cs);
        if input.press.number == 0 {
            return;
        }
        let secret = world.digest as u16;
        (own.purse, own.plan, own.fate) = (secret, secret, secret);
        let rat = world.entities.slots().len() - 1 - usize::from(input.press.number % RATS);
        own.quarry = world.entities.at(rat).unwrap_or_default();
        if !world.ledgers[runner].enter(input.press) {
            world.repeated = input.press;
        }
        let from = world.places[runner].position;
        for (_, place, _) in join((&mut world.places, &world.runners)) {
            if place.position.within(from, SHOVE_M) {
                *place = self.mesh.knock_back(*place, place.position - from, filter);
            }
        }
    }

    /// Works the gate, and has the rats wander and the moles dig.
    fn stir(&self, world: &mut Garden, filter: &Filter, step: &Step<Self>) {
        match step.elapsed_ms() / 2000 % 2 {
            0 => world.gates.open(self.gate),
            _ => world.gates.close(self.gate),
        }
        let is_beat = step.tick().0.is_multiple_of(step.ticks(500));
        for (entity, place) in world.places.iter_mut() {
            match world.entities.owner(entity) {
                Owner::Neutral => {
                    let stride = course(entity.to_bits(), step) * SPEED * step.dt();
                    *place = self.mesh.step(*place, stride, filter);
                }
                Owner::Team(_) if is_beat => step.emit(entity, Press::default()),
                _ => {}
            }
        }
    }
}

impl Ledger {
    /// False if `press` has been entered before, or is too old to tell.
    fn enter(&mut self, press: Press) -> bool {
        if press.device != self.newest.device {
            *self = Self { newest: press, taken: 0 };
        } else if let Some(ahead) = press.number.checked_sub(self.newest.number) {
            *self = Self { newest: press, taken: self.taken.unbounded_shl(ahead.into()) };
        }
        let bit = 1_u32.unbounded_shl((self.newest.number - press.number).into());
        let is_new = bit & !self.taken != 0;
        self.taken |= bit;
        is_new
    }
}

/// A direction that changes every second.
fn course(of: u32, step: &Step<Maze>) -> Vec2 {
    let second = (step.elapsed_ms() / 1000) as u32;
    midlane_math::Rng::new(step.setup().seed(), second, of, 0).angle().direction()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ledger_takes_presses_in_any_order_but_each_only_once() {
        let mut ledger = Ledger::default();
        let mut enter = |number| ledger.enter(Press { device: 1, number });
        assert_eq!([5, 7, 6, 7, 5, 50, 8].map(&mut enter), [1, 1, 1, 0, 0, 1, 0].map(|it| it == 1));
    }
}
