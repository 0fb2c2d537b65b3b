//! One suite for every live model.

mod agreement;
mod hostile;
mod joining;
mod presentation;
mod succession;
mod timing;
mod yard;

use std::{cell::Cell, rc::Rc, sync::Arc, time::Duration};

use midlane_link::sim::Conditions;
use midlane_sync::{
    Lab, Model, Plan, Player, RoomOptions, SessionOptions, Stats, Status, replay::Replay,
};
use midlane_world::{Seat, Setup, Tick, World};

use self::yard::{Ground, Input, Runner, Yard};
use crate::rig::{link, ms, with};

const LIVE: [Model; 6] = [
    Model::Dedicated,
    Model::Host,
    Model::RelayedHost,
    Model::Lockstep,
    Model::RelayedLockstep,
    Model::Rollback,
];
const AMONG_PEERS: &[Model] = LIVE.split_at(1).1;
const HOSTED: &[Model] = AMONG_PEERS.split_at(2).0;
const INPUT_SYNC: &[Model] = AMONG_PEERS.split_at(2).1;

fn plan(model: Model) -> Plan {
    Plan::new(model).room_options(with(|room: &mut RoomOptions| {
        (room.record, room.spectator_delay) = (true, Some(Duration::ZERO));
    }))
}

fn setup(seats: u32) -> Setup {
    Setup::new(seats).unwrap().with_seed(11).with_secret_seed(12)
}

/// A match of [`Yard`]. A failure's output names the model last.
struct Trial {
    game: Arc<Yard>,
    lab: Lab<Yard>,
    /// The founders, by seat.
    players: Vec<Player>,
    conditions: Conditions,
}

impl Trial {
    /// An endless match of `count` players, two seconds in.
    fn new(model: Model, count: u8, conditions: Conditions) -> Self {
        let plan = plan(model).players(count, conditions.clone());
        Self::of(model, Yard::default(), setup(count.into()), plan, conditions)
    }

    fn of(model: Model, game: Yard, setup: Setup, plan: Plan, conditions: Conditions) -> Self {
        println!("{model}");
        let game = Arc::new(game);
        let mut lab = Lab::with_plan(game.clone(), setup, plan).unwrap();
        lab.run(ms(2000));
        Self { game, players: lab.players(), lab, conditions }
    }

    fn run(&mut self, millis: u64) {
        self.lab.run(ms(millis));
    }

    /// How long it takes until `is_done`, which must be within `most_ms`.
    #[track_caller]
    fn until(&mut self, most_ms: u64, is_done: impl Fn(&mut Self) -> bool) -> Duration {
        let start = self.lab.now();
        while !is_done(self) {
            let statuses: Vec<_> =
                self.lab.players().into_iter().map(|it| self.status(it)).collect();
            assert!(self.lab.now() - start < ms(most_ms), "not within {most_ms} ms: {statuses:?}");
            self.run(4);
        }
        self.lab.now() - start
    }

    fn join(&mut self, seat: Option<Seat>) -> Player {
        self.lab.join(seat, self.conditions.clone(), SessionOptions::default())
    }

    /// Has `player` hold the stick of what is put in the cell, and make its presses once.
    fn pad(&mut self, player: Player) -> Rc<Cell<Input>> {
        let pad = Rc::new(Cell::new(Input::default()));
        let held = pad.clone();
        self.lab.script(player, move |_, _| {
            held.replace(Input { stick: held.get().stick, ..Input::default() })
        });
        pad
    }

    fn status(&self, player: Player) -> Status {
        self.lab.session(player).status()
    }

    fn stats(&self, player: Player) -> Stats {
        self.lab.session(player).stats().unwrap().clone()
    }

    fn tick(&self, player: Player) -> Tick {
        self.lab.session(player).tick().unwrap()
    }

    /// The runner of `seat`, as the match has been decided.
    fn runner(&self, seat: u8) -> Runner {
        runner(self.lab.server().world(), seat)
    }

    /// For the next second, all of `players` play at full speed, and their inputs hold their seats.
    #[track_caller]
    fn assert_playing(&mut self, players: &[Player]) {
        let seats: Vec<_> =
            players.iter().map(|&it| self.lab.session(it).seat().unwrap().0).collect();
        let read = |trial: &Self| -> Vec<_> {
            players
                .iter()
                .zip(&seats)
                .map(|(&it, &seat)| (trial.tick(it), trial.runner(seat).played))
                .collect()
        };
        let before = read(self);
        self.run(1000);
        for ((&player, before), after) in players.iter().zip(before).zip(read(self)) {
            assert_eq!(self.status(player), Status::Playing, "{player:?}");
            let (ticks, played) = (after.0.since(before.0), after.1 - before.1);
            assert!(
                ticks >= 50 && played >= 50,
                "{player:?} made {ticks} ticks, and played {played}"
            );
        }
    }

    /// Nothing has diverged or leaked, and the recorded frames alone lead to the match as it stands.
    #[track_caller]
    fn assert_sound(mut self) {
        for player in self.lab.players() {
            let found = self.lab.session_mut(player).poll_divergence();
            assert!(found.is_none(), "{player:?}: {found:?}");
        }
        assert_eq!((self.lab.desyncs(), self.lab.hidden_leaks()), (0, 0));
        for player in self.lab.players() {
            assert_eq!(self.lab.session(player).malformed_messages(), 0, "{player:?}");
        }
        let decided = (self.lab.server().tick(), self.lab.server().world().hash());
        let replay = Replay::open(self.lab.finish_replay().unwrap()).unwrap();
        let verified = replay.verify(&self.game).unwrap();
        assert_eq!((verified.last_tick(), verified.final_hash()), decided);
        assert!(verified.ticks() > 0);
    }
}

fn runner(world: &Ground, seat: u8) -> Runner {
    world.runners[world.entities.avatar(Seat(seat))]
}

fn good_link() -> Conditions {
    link(100, 5, 1)
}
