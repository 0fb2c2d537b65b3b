//! A small game with every kind of field. Its rules are safe in any world, so a panic is the engine's.

use std::sync::{Arc, LazyLock};

use midlane_content::{Errors, Files};
use midlane_math::{Angle, Vec2, fx};
use midlane_world::*;

pub struct Tag(Files);

pub static TAG: LazyLock<Arc<Tag>> = LazyLock::new(|| Arc::new(Tag::with_text("speed = 5")));

#[derive(World)]
pub struct Lawn {
    entities: Entities,
    bodies: Column<Body>,
    #[state(avatars)]
    runners: Column<Runner>,
    #[state(predicted)]
    balls: Column<Timer>,
    #[state(server)]
    moles: Column<Mole>,
    age: u32,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
struct Body {
    #[state(blend, precision = 0.01)]
    at: Vec2,
    #[state(blend)]
    facing: Angle,
    height: i16,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Runner {
    #[state(owner)]
    tagged: List<Entity, 8>,
    #[state(team, unpredicted)]
    throws: u16,
    #[state(server)]
    luck: u8,
    is_it: bool,
    order: Tagged<Order>,
    pad: Pad<3>,
}

#[derive(Clone, Copy, Variants)]
enum Order {
    Wait,
    Chase(Entity),
    Flee,
}

#[derive(Clone, Copy, State)]
struct Mole;

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub struct Input {
    target: Entity,
    stick: Stick,
    #[state(press)]
    throws: bool,
    mood: u8,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Throw {
    from: Vec2,
    at: Entity,
}

pub fn setup() -> Setup {
    // The ticks wrap within a second.
    Setup::new(3).unwrap().with_seed(7).starting_at(Tick(u32::MAX - 30))
}

impl Tag {
    pub fn with_text(tuning: &str) -> Self {
        let mut files = Files::new();
        files.insert("tuning.toml", tuning).unwrap();
        Self(files)
    }
}

impl Game for Tag {
    type World = Lawn;
    type Input = Input;
    type Event = Throw;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(2).per_seat(3).per_team(1).neutral(9)
    }

    fn setup(&self, lawn: &mut Lawn, step: &Step<Self>) {
        for seat in step.seats() {
            lawn.spawn(seat, (Body::default(), Runner::zeroed())).unwrap();
        }
        lawn.spawn(Team(1), (Body::default(), Mole)).unwrap();
        lawn.spawn(Owner::Neutral, (Body::default(),)).unwrap();
    }

    fn step(&self, lawn: &mut Lawn, step: &Step<Self>) {
        lawn.age = lawn.age.wrapping_add(step.is_authority().into());
        let mut throwers = Vec::new();
        for (id, body, runner) in join((&mut lawn.bodies, &mut lawn.runners)).simulated(step) {
            let Input { target, stick, throws, .. } = step.input(id);
            body.at += stick.vector() * fx!(5) * step.dt();
            runner.order.set(match runner.order.get() {
                Order::Wait if throws => Order::Chase(target),
                Order::Chase(_) if throws => Order::Flee,
                order => order,
            });
            if throws {
                runner.is_it = runner.tagged.push(target).is_ok();
                runner.throws = runner.throws.wrapping_add(1);
                step.emit(id, Throw { from: body.at, at: target });
                throwers.push((id, *body));
            }
        }
        for (id, body) in throwers {
            _ = lawn.spawn(lawn.entities.owner(id), (body, step.timer(100)));
        }
        let mut balls = Cursor::new();
        while let Some(ball) = balls.next(&lawn.balls) {
            if !lawn.balls[ball].is_running(step.tick()) {
                lawn.despawn(ball);
            }
        }
    }

    fn sees(&self, lawn: &Lawn, _: Team, entity: Entity) -> bool {
        !lawn.moles.contains(entity)
    }

    fn bot(&self, lawn: &Lawn, seat: Seat, step: &Step<Self>) -> Input {
        let beat = step.tick().0.wrapping_add(seat.0.into());
        let heading = Angle::from_raw((beat / 8).wrapping_mul(20_011) as u16);
        let (target, stick) = (lawn.entities.avatar(Seat(0)), Stick::new(heading.direction()));
        Input { target, stick, throws: beat.is_multiple_of(11), mood: 0 }
    }

    fn is_valid_input(&self, input: &Input) -> bool {
        input.mood < 200
    }

    fn outcome(&self, lawn: &Lawn) -> Option<Outcome> {
        (lawn.age > 300).then_some(Outcome::Won(Team(0)))
    }

    fn files(&self) -> Option<&Files> {
        Some(&self.0)
    }

    fn with_files(&self, files: Files) -> Result<Self, Errors> {
        Ok(Self(files))
    }
}
