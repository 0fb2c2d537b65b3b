//! A game with content, fog, events, spawns and an end, and ways for a client of it to cheat.

use std::sync::Arc;

use midlane_content::{Errors, Files};
use midlane_math::{Angle, Fx, Vec2};
use midlane_sync::replay::{Recorder, Replay};
use midlane_world::*;

#[derive(Clone)]
pub(super) struct Hunt {
    files: Files,
    speed: Fx,
    /// The first hunter to have called this often wins.
    pub(super) calls_to_win: u16,
    pub(super) has_fog: bool,
    pub(super) most_stride: u8,
}

#[derive(World)]
pub(super) struct Wood {
    pub(super) entities: Entities,
    pub(super) bodies: Column<Body>,
    #[state(avatars)]
    pub(super) hunters: Column<Hunter>,
    /// When each hare goes to ground.
    #[state(server)]
    hares: Column<Timer>,
    pub(super) ticks: u32,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(super) struct Body {
    #[state(blend, precision = 0.01)]
    pub(super) at: Vec2,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(super) struct Hunter {
    pub(super) quarry: Entity,
    pub(super) calls: u16,
    #[state(team)]
    pub(super) arrows: i16,
    #[state(server)]
    pub(super) luck: u16,
    pub(super) gait: Gait,
    pad: Pad<1>,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
#[repr(u8)]
pub(super) enum Gait {
    Still,
    Walking,
    Calling,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(super) struct Input {
    pub(super) quarry: Entity,
    pub(super) stick: Stick,
    pub(super) stride: u8,
    pub(super) call: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
#[repr(C)]
pub(super) struct Call {
    pub(super) count: u16,
}

pub(super) fn hunt() -> Arc<Hunt> {
    hunt_of(&[("speed.txt", "5")])
}

pub(super) fn hunt_of(texts: &[(&str, &str)]) -> Arc<Hunt> {
    let mut files = Files::new();
    texts.iter().for_each(|(path, text)| files.insert(path, text).unwrap());
    let rules = Hunt {
        files: Files::new(),
        speed: Fx::ZERO,
        calls_to_win: 999,
        has_fog: true,
        most_stride: 2,
    };
    Arc::new(rules.with_files(files).unwrap())
}

/// The usual game, with a `change` that its identity does not show.
pub(super) fn modded(change: impl FnOnce(&mut Hunt)) -> Arc<Hunt> {
    let mut game = Hunt::clone(&hunt());
    change(&mut game);
    Arc::new(game)
}

pub(super) fn setup() -> Setup {
    Setup::new(4).unwrap().with_seed(7).with_secret_seed(8)
}

impl Game for Hunt {
    type World = Wood;
    type Input = Input;
    type Event = Call;

    const NAME: &'static str = "hunt";
    const RULES_VERSION: u32 = 1;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(2).per_seat(1).neutral(80)
    }

    fn setup(&self, wood: &mut Wood, step: &Step<Self>) {
        for seat in step.seats() {
            let body = Body { at: Vec2::from_ints(step.setup().pick(seat) as i32, seat.0.into()) };
            wood.spawn(seat, (body, Hunter { arrows: -300, ..Hunter::zeroed() })).unwrap();
        }
    }

    fn step(&self, wood: &mut Wood, step: &Step<Self>) {
        wood.ticks += 1;
        for (entity, body, hunter) in join((&mut wood.bodies, &mut wood.hunters)).simulated(step) {
            let input = step.input(entity);
            body.at +=
                input.stick.vector() * self.speed * Fx::from_int(input.stride.into()) * step.dt();
            hunter.quarry = input.quarry;
            hunter.luck = step.secret_rng(entity, 0).map_or(0, |mut rng| rng.below(999) as u16);
            hunter.gait = if input.stride > 0 { Gait::Walking } else { Gait::Still };
            if input.call {
                (hunter.calls, hunter.gait) = (hunter.calls + 1, Gait::Calling);
                step.emit(entity, Call { count: hunter.calls });
            }
        }
        let mut cursor = Cursor::new();
        while let Some(hare) = cursor.next(&wood.hares) {
            wood.bodies[hare].at.y -= step.dt();
            if !wood.hares[hare].is_running(step.tick()) {
                wood.despawn(hare);
            }
        }
        if step.is_authority() && step.rng(Entity::NONE, 0).below(3) == 0 {
            _ = wood.spawn(Owner::Neutral, (Body::zeroed(), step.timer(3000)));
        }
    }

    /// Seat 1 hides from the other team.
    fn sees(&self, _: &Wood, _: Team, entity: Entity) -> bool {
        !self.has_fog || entity.slot() != 1
    }

    fn bot(&self, wood: &Wood, seat: Seat, step: &Step<Self>) -> Input {
        let heading = Angle::from_raw((step.tick().0 as u16).wrapping_mul(90 + u16::from(seat.0)));
        let call = step.rng(wood.entities.avatar(seat), 1).below(20) == 0;
        Input { stick: Stick::new(heading.direction()), stride: 1, call, ..Input::default() }
    }

    fn is_valid_input(&self, input: &Input) -> bool {
        input.stride <= self.most_stride
    }

    fn outcome(&self, wood: &Wood) -> Option<Outcome> {
        let (winner, _) = wood.hunters.iter().find(|(_, each)| each.calls >= self.calls_to_win)?;
        wood.entities.team(winner).map(Outcome::Won)
    }

    fn files(&self) -> Option<&Files> {
        Some(&self.files)
    }

    fn with_files(&self, files: Files) -> Result<Self, Errors> {
        Ok(Self { speed: files.text("speed.txt")?.parse().unwrap(), files, ..*self })
    }
}

/// A match of bots that is being recorded.
pub(super) struct Take {
    pub(super) simulation: Simulation<Hunt>,
    pub(super) recorder: Recorder<Hunt>,
    pub(super) frame: Frame<Input>,
}

impl Take {
    pub(super) fn new(game: Arc<Hunt>) -> Self {
        Self::with(game, setup())
    }

    pub(super) fn with(game: Arc<Hunt>, setup: Setup) -> Self {
        let simulation = Simulation::new(game, setup);
        Self { recorder: Recorder::new(&simulation), simulation, frame: Frame::new(setup.seats()) }
    }

    /// Simulates a tick that is not recorded.
    pub(super) fn skip(&mut self) {
        self.simulation.bots(&mut self.frame);
        self.simulation.advance(&self.frame);
    }

    pub(super) fn play(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.skip();
            self.recorder.record(&self.frame, &self.simulation);
        }
        self
    }

    pub(super) fn file(&mut self) -> Vec<u8> {
        self.recorder.finish(&self.simulation);
        self.recorder.poll_bytes().unwrap()
    }

    pub(super) fn replay(&mut self) -> Replay {
        Replay::open(self.file()).unwrap()
    }
}

/// The usual match after `ticks`.
pub(super) fn truth(ticks: u32) -> Simulation<Hunt> {
    let mut take = Take::new(hunt());
    (0..ticks).for_each(|_| take.skip());
    take.simulation
}
