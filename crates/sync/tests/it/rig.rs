//! What the tests share.

use std::{cell::Cell, rc::Rc, time::Duration};

use midlane_link::{Channel, sim::Conditions};
use midlane_math::{Angle, Fx, Vec2};
use midlane_sync::{Lab, Notice, Player, RoomOptions, SessionOptions, Stats, internal::Authority};
use midlane_world::{
    internal::{BitWriter, Record},
    *,
};

use crate::duel::*;

pub(crate) const ME: Seat = Seat(0);
pub(crate) const FOE: Seat = Seat(1);
pub(crate) const FRIEND: Seat = Seat(2);

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn link(rtt_ms: u64, jitter_ms: u64, loss_percent: u32) -> Conditions {
    Conditions::default()
        .delay(ms(rtt_ms) / 2)
        .jitter(ms(jitter_ms))
        .loss_ppm(loss_percent * 10_000)
}

pub(crate) fn dead_link() -> Conditions {
    link(0, 0, 100)
}

pub(crate) fn setup() -> Setup {
    Setup::new(4).unwrap().with_seed(7)
}

/// Any options of `T`, changed by `change`.
pub(crate) fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}

pub(crate) fn act(act: Act) -> Input {
    Input { act, ..Input::default() }
}

pub(crate) fn east() -> Input {
    Input { stick: Stick::new(Vec2::from_ints(1, 0)), ..Input::default() }
}

/// A match seen by one player, who does nothing until told to. Bots play the other seats.
pub(crate) struct Rig {
    pub(crate) lab: Lab<Duel>,
    pub(crate) me: Player,
    pub(crate) conditions: Conditions,
    next: Rc<Cell<Input>>,
}

impl Rig {
    pub(crate) fn new(conditions: Conditions) -> Self {
        Self::with(setup(), conditions, RoomOptions::default(), SessionOptions::default())
    }

    /// Joins, and waits three seconds for the clocks to settle.
    pub(crate) fn with(
        setup: Setup,
        conditions: Conditions,
        room: RoomOptions,
        session: SessionOptions,
    ) -> Self {
        let mut lab = Lab::new(Duel, setup, room);
        let me = lab.join(Some(ME), conditions.clone(), session);
        let next = Rc::new(Cell::new(Input::default()));
        let pending = next.clone();
        lab.script(me, move |_, _| {
            pending.replace(Input { stick: pending.get().stick, ..Input::default() })
        });
        let mut rig = Self { lab, me, conditions, next };
        rig.run(3000);
        // Whatever the bot did in this seat before the player came has worn off by now.
        rig.arrange(|world, hero, _| world.fighters[hero].cooldown = Timer::OFF);
        rig.run(600);
        rig.notices();
        rig
    }

    /// Holds the stick of `input` from now on, and makes its press once.
    pub(crate) fn input(&mut self, input: Input) {
        self.next.set(input);
    }

    pub(crate) fn autoplay(&mut self) {
        let bot = Rc::new(std::cell::RefCell::new(Simulation::<Duel>::predicting(
            Duel,
            setup(),
            Some(ME),
        )));
        self.lab.script(self.me, move |world, tick| {
            bot.borrow_mut().restore(world, tick - 1);
            bot.borrow().bot(ME)
        });
    }

    pub(crate) fn run(&mut self, millis: u64) {
        self.lab.run(ms(millis));
    }

    /// Changes the server's world, given the player's hero and the server's tick.
    pub(crate) fn arrange(&mut self, change: impl FnOnce(&mut Arena, Entity, Tick)) {
        let tick = self.lab.server().tick();
        self.lab.arrange(|world| change(world, world.entities.avatar(ME), tick));
    }

    /// Spawns a neutral that moves east at `speed`, and turns by `turn` each tick.
    pub(crate) fn drifter(&mut self, speed: Fx, turn: Angle) -> Entity {
        let mut spawned = Entity::NONE;
        let drift = Drift(Vec2::new(speed, Fx::ZERO), turn, Pad::default());
        self.lab.arrange(|world| {
            spawned = world.spawn(Owner::Neutral, (Body::default(), drift)).unwrap()
        });
        spawned
    }

    /// Loses all that the player sends, or is sent, for a while.
    pub(crate) fn cut(&mut self, up: bool, millis: u64) {
        let good = self.conditions.clone();
        let (to, from) = if up { (dead_link(), good.clone()) } else { (good.clone(), dead_link()) };
        self.lab.set_conditions(self.me, to, from);
        self.run(millis);
        self.lab.set_conditions(self.me, good.clone(), good);
    }

    pub(crate) fn hero(&self) -> Entity {
        self.server().entities.avatar(ME)
    }

    pub(crate) fn server(&self) -> &Arena {
        self.lab.server().world()
    }

    pub(crate) fn predicted(&self) -> &Arena {
        self.lab.session(self.me).world().unwrap()
    }

    pub(crate) fn picture(&mut self) -> &Arena {
        self.lab.picture(self.me).unwrap()
    }

    /// Where `entity` is drawn in each of `frames` frames, 10 ms apart.
    pub(crate) fn film(&mut self, entity: Entity, frames: usize) -> Vec<Vec2> {
        let frame = |_| {
            self.run(10);
            self.picture().bodies[entity].at
        };
        (0..frames).map(frame).collect()
    }

    pub(crate) fn stats(&self) -> Stats {
        self.lab.session(self.me).stats().unwrap().clone()
    }

    pub(crate) fn lead_ms(&self) -> u64 {
        self.lab.lead(self.me).unwrap().as_millis() as u64
    }

    pub(crate) fn notices(&mut self) -> Vec<Notice<Act>> {
        std::iter::from_fn(|| self.lab.session_mut(self.me).poll_event()).collect()
    }

    pub(crate) fn own_notices(&mut self) -> Vec<Notice<Act>> {
        let hero = self.hero();
        self.notices().into_iter().filter(|notice| notice.source == hero).collect()
    }
}

/// The distance moved in each frame of a film.
pub(crate) fn strides(film: &[Vec2]) -> impl Iterator<Item = Fx> {
    film.windows(2).map(|pair| pair[0].distance(pair[1]))
}

/// A server without its link, to which a test says whatever it likes as the player of [`ME`].
pub(crate) struct Bare {
    pub(crate) authority: Authority<Duel>,
    pub(crate) now: Duration,
    /// Every message to that player.
    pub(crate) sent: Vec<Vec<u8>>,
}

impl Bare {
    pub(crate) fn new() -> Self {
        let mut authority = Authority::new(&Duel.into(), setup(), RoomOptions::default(), ms(0));
        authority.join(ms(0), 0, Some(ME), 1100, &mut |_, _, _| {}).unwrap();
        Self { authority, now: ms(0), sent: Vec::new() }
    }

    /// A message with `inputs` for the ticks from `first` on.
    pub(crate) fn message(&self, first: Tick, view_delay: u32, inputs: &[Input]) -> Vec<u8> {
        let record = Record::new(Duel.slots(&Setup::new(4).unwrap()));
        let (mut out, mut bytes, mut before) = (BitWriter::default(), Vec::new(), Input::default());
        out.bits(self.sent.len() as u64, 16);
        out.number(inputs.len() as u32, 2);
        out.bits((first.0 as u16).into(), 16);
        out.number(view_delay, 4);
        inputs.iter().for_each(|input| {
            record.write(&mut out, &std::mem::replace(&mut before, *input), input)
        });
        out.finish(&mut bytes);
        bytes
    }

    /// Sends `inputs` for the coming ticks over a link of 100 ms, and lets one tick pass.
    pub(crate) fn tick(&mut self, view_delay: u32, inputs: &[Input]) {
        let message = self.message(self.authority.simulation().tick() + 1, view_delay, inputs);
        self.authority.handle_message(self.now, 0, ms(100), &message).unwrap();
        self.now += ms(16);
        self.authority.advance(self.now, &mut |_, channel, bytes| {
            assert_eq!(channel, Channel::Unreliable);
            self.sent.push(bytes.to_vec());
        });
    }

    pub(crate) fn world(&self) -> &Arena {
        self.authority.simulation().world()
    }

    pub(crate) fn fighter(&self, seat: Seat) -> Fighter {
        self.world().fighters[self.world().entities.avatar(seat)]
    }
}
