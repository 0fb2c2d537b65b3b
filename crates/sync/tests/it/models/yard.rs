//! A game in which every input shows in the hash, and players get in each other's way.

use std::sync::atomic::{AtomicU32, Ordering};

use midlane_content::Files;
use midlane_math::{Angle, Fx, Vec2, fx};
use midlane_world::*;

pub(crate) const SPEED: Fx = fx!(5);

#[derive(Default)]
pub(crate) struct Yard {
    /// The match's length in ticks; zero for no end.
    pub(crate) ticks: u32,
    /// How many neutral entities wander about.
    pub(crate) crowd: u16,
    /// A tick on which the rules read a counter that is no part of the world.
    pub(crate) flawed_at: Option<u32>,
    pub(crate) files: Option<Files>,
    pub(crate) steps: AtomicU32,
}

#[derive(World)]
pub(crate) struct Ground {
    pub(crate) entities: Entities,
    pub(crate) bodies: Column<Body>,
    #[state(avatars)]
    pub(crate) runners: Column<Runner>,
    /// Only their own team sees these.
    #[state(server)]
    pub(crate) moles: Column<Mole>,
    /// Secret rolls, summed.
    #[state(server)]
    pub(crate) luck: u32,
    pub(crate) age: u32,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Body {
    #[state(blend)]
    pub(crate) at: Vec2,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Runner {
    pub(crate) taps: u32,
    /// How many ticks a player, and not a bot, has held its seat.
    #[state(unpredicted)]
    pub(crate) played: u32,
}

#[derive(Clone, Copy, State)]
pub(crate) struct Mole;

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Input {
    pub(crate) stick: Stick,
    #[state(press)]
    pub(crate) tap: bool,
    #[state(press)]
    pub(crate) blink: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
#[repr(u8)]
pub(crate) enum Sound {
    #[default]
    Tap,
    /// Every twentieth tick of a run.
    Footstep,
    /// A mole's.
    Digging,
}

impl Game for Yard {
    type World = Ground;
    type Input = Input;
    type Event = Sound;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(2).per_seat(1).per_team(1).neutral(self.crowd)
    }

    fn setup(&self, world: &mut Ground, step: &Step<Self>) {
        for seat in step.seats() {
            let at = Vec2::from_ints(0, 10 * i32::from(seat.0));
            world.spawn(seat, (Body { at }, Runner::default())).unwrap();
        }
        for team in [Team(0), Team(1)] {
            world.spawn(team, (Body::default(), Mole)).unwrap();
        }
        for _ in 0..self.crowd {
            world.spawn(Owner::Neutral, (Body::default(),)).unwrap();
        }
    }

    fn step(&self, world: &mut Ground, step: &Step<Self>) {
        let is_beat = step.tick().0.is_multiple_of(20);
        for (id, body, runner) in join((&mut world.bodies, &mut world.runners)).simulated(step) {
            let input = step.input(id);
            body.at += input.stick.vector() * SPEED * step.dt();
            body.at.x += if input.blink { fx!(90) } else { Fx::ZERO };
            runner.taps += u32::from(input.tap);
            runner.played +=
                u32::from(step.is_authority() && step.command(Seat(id.slot() as u8)).occupied);
            input.tap.then(|| step.emit(id, Sound::Tap));
            (is_beat && input.stick != Stick::default()).then(|| step.emit(id, Sound::Footstep));
        }
        let Some(mut secret) = step.secret_rng(Entity::NONE, 0) else { return };
        world.luck = world.luck.wrapping_add(secret.below(1000));
        world.age += 1;
        for (id, body) in world.bodies.simulated_mut(step) {
            if is_beat && world.moles.contains(id) {
                step.emit(id, Sound::Digging);
            } else if is_beat && world.entities.owner(id) == Owner::Neutral {
                body.at += Angle::from_raw(step.rng(id, 0).below(1 << 16) as u16).direction();
            }
        }
        if self.flawed_at == Some(world.age) {
            let first = world.entities.avatar(Seat(1));
            world.runners[first].taps += self.steps.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn sees(&self, world: &Ground, _: Team, entity: Entity) -> bool {
        !world.moles.contains(entity)
    }

    /// Changes its course four times a second, and taps now and then.
    fn bot(&self, world: &Ground, seat: Seat, step: &Step<Self>) -> Input {
        let course = (step.tick().0 / 16 + u32::from(seat.0)).wrapping_mul(20_011) as u16;
        let tap = step.rng(world.entities.avatar(seat), 0).below(40) == 0;
        Input { stick: Stick::new(Angle::from_raw(course).direction()), tap, blink: false }
    }

    fn outcome(&self, world: &Ground) -> Option<Outcome> {
        (self.ticks != 0 && world.age >= self.ticks).then_some(Outcome::Won(Team(0)))
    }

    fn files(&self) -> Option<&Files> {
        self.files.as_ref()
    }
}
