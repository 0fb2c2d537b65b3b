//! The match loop: one thread that owns the sockets, the rooms and their seats.
//!
//! Nothing on it waits for anything but its next deadline. Other threads reach it by posting jobs.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use midlane_net::hub::{Door, Hub};
use midlane_net::{now, random_bytes};
use midlane_sync::{Node, RoomOptions};
use midlane_world::{Game, Seat, Setup};
use tokio::sync::oneshot;

use crate::limits::LOOP_QUEUE_REQUESTS;
use crate::matchmaker::{Matchmaker, Pass};
use crate::metrics::{Counts, Metrics};

/// How often the seats' holds are renewed.
const ROLL_INTERVAL: Duration = Duration::from_millis(250);

type Job<G> = Box<dyn FnOnce(&mut Rooms<G>) + Send>;

/// Someone in the queue. They get `None` if the server is full.
type Waiter = oneshot::Sender<Option<Pass>>;

/// What every room of a server has in common.
pub(crate) struct Plan {
    pub setup: Setup,
    pub options: RoomOptions,
    pub gathering: Duration,
    pub max_rooms: usize,
}

/// Other threads' way to the loop.
pub(crate) struct Remote<G: Game> {
    jobs: SyncSender<Job<G>>,
    door: Door,
}

impl<G: Game> Remote<G> {
    /// Drops the job unrun if the loop has stopped, or has too many waiting.
    pub(crate) fn post(&self, job: impl FnOnce(&mut Rooms<G>) + Send + 'static) {
        if self.jobs.try_send(Box::new(job)).is_ok() {
            self.door.wake();
        }
    }

    /// Returns once the loop is sure to stop.
    pub(crate) fn stop(&self) {
        // It fails only if the loop has stopped already.
        self.jobs.send(Box::new(|rooms| rooms.is_stopping = true)).ok();
        self.door.wake();
    }

    pub(crate) fn door(&self) -> &Door {
        &self.door
    }
}

impl<G: Game> Clone for Remote<G> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone(), door: self.door.clone() }
    }
}

pub(crate) struct Rooms<G: Game> {
    hub: Hub,
    node: Node<G>,
    matchmaker: Matchmaker<Waiter>,
    plan: Plan,
    jobs: Receiver<Job<G>>,
    next_roll: Duration,
    counts: Counts,
    is_stopping: bool,
}

impl<G: Game> Rooms<G> {
    pub(crate) fn new(hub: Hub, node: Node<G>, plan: Plan) -> (Self, Remote<G>) {
        let (sender, jobs) = mpsc::sync_channel(LOOP_QUEUE_REQUESTS);
        let remote = Remote { jobs: sender, door: hub.door() };
        let matchmaker = Matchmaker::new(plan.setup.seats(), plan.gathering);
        let (next_roll, counts) = (now(), Counts::default());
        (Self { hub, node, matchmaker, plan, jobs, next_roll, counts, is_stopping: false }, remote)
    }

    /// Runs until it is told to stop, and then dismisses every client.
    pub(crate) fn run(mut self) -> std::io::Result<()> {
        while !self.is_stopping {
            let due = self.node.next_wake();
            let wakes = due.into_iter().chain(self.matchmaker.next_deadline());
            let deadline = wakes.fold(self.next_roll, Duration::min);
            self.hub.wait(deadline.saturating_sub(now()))?;
            let now = now();
            if let Some(late) = due.and_then(|due| now.checked_sub(due)) {
                self.counts.lateness.record(late);
            }
            // Inputs first, so that one that came at the last moment still makes its tick.
            self.hub.receive(|from, datagram| self.node.handle_datagram(now, from, datagram));
            self.advance(now);
            self.send(now);
            self.do_chores(now);
        }
        for room in self.matchmaker.rooms() {
            self.node.close(room);
        }
        self.send(now());
        Ok(())
    }

    fn advance(&mut self, now: Duration) {
        self.node.advance(now);
        while let Some((room, finished)) = self.node.poll_finished() {
            tracing::info!(room, outcome = ?finished.outcome(), "match finished");
            self.matchmaker.remove_room(room);
            self.counts.matches_finished += 1;
        }
    }

    fn send(&mut self, now: Duration) {
        while let Some((to, datagram)) = self.node.poll_datagram(now) {
            self.hub.send(to, datagram);
        }
        self.hub.flush();
    }

    fn do_chores(&mut self, now: Duration) {
        for _ in 0..LOOP_QUEUE_REQUESTS {
            let Ok(job) = self.jobs.try_recv() else { break };
            job(self);
        }
        self.seat_party(now);
        if now < self.next_roll {
            return;
        }
        self.next_roll = now + ROLL_INTERVAL;
        let node = &self.node;
        let is_connected = |room, seat| {
            node.room(room).is_some_and(|room| room.connected().any(|other| other == Seat(seat)))
        };
        for room in self.matchmaker.take_roll(now, is_connected) {
            tracing::info!(room, "match abandoned");
            self.node.close(room);
            self.counts.matches_abandoned += 1;
        }
    }

    pub(crate) fn enqueue(&mut self, waiter: Waiter) {
        let now = now();
        self.matchmaker.enqueue(now, waiter);
        self.seat_party(now);
    }

    pub(crate) fn rejoin(&mut self, pass: Pass) -> bool {
        self.matchmaker.rejoin(now(), pass)
    }

    fn seat_party(&mut self, now: Duration) {
        let Some(party) = self.matchmaker.poll_party(now, |waiter| !waiter.is_closed()) else {
            return;
        };
        let room = self.matchmaker.room_for(now, party.len()).or_else(|| self.open_room(now));
        tracing::info!(room, people = party.len(), "seating");
        for waiter in party {
            let pass = room.and_then(|room| self.matchmaker.take_seat(now, room, random_bytes()));
            // If they have just given up, their hold lapses with the ticket that they never used.
            waiter.send(pass).ok();
        }
    }

    fn open_room(&mut self, now: Duration) -> Option<u64> {
        if self.node.rooms().len() >= self.plan.max_rooms {
            return None;
        }
        let seed = || u64::from_le_bytes(random_bytes());
        let setup = self.plan.setup.with_seed(seed()).with_secret_seed(seed());
        self.counts.matches_started += 1;
        let room = self.counts.matches_started;
        self.node
            .open(now, room, setup, self.plan.options.clone())
            .expect("rooms are numbered in order");
        self.matchmaker.add_room(room);
        Some(room)
    }

    pub(crate) fn node(&self) -> &Node<G> {
        &self.node
    }

    pub(crate) fn metrics(&self) -> Metrics {
        Metrics {
            rooms: self.node.rooms().len(),
            waiting: self.matchmaker.waiting(),
            carriers: self
                .node
                .addresses()
                .filter_map(|address| self.hub.carrier(address))
                .collect(),
            counts: self.counts,
            inputs: self.node.input_counts(),
            malformed_messages: self.node.malformed_messages(),
            traffic: self.hub.traffic(),
            drops: *self.node.link().drops(),
        }
    }
}
