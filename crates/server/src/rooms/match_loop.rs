//! A match loop: one thread that owns the sockets and the rooms.
//!
//! Nothing on it waits for anything but its next deadline. Other threads reach it by posting jobs.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use midlane_link::{IssuerKey, PublicKey, SecretKey};
use midlane_net::internal::{Door, Hub};
use midlane_net::internal::{now, random_bytes};
use midlane_sync::{Node, Revision, Room, link_config};
use midlane_world::{Game, Simulation, World};
use tokio::sync::oneshot;

use super::load::Load;
use super::metrics::{Measures, Timings};
use super::{End, News, Opening, Origin};
use crate::clock::unix_time;
use crate::http::Refused;
use crate::limits::LOOP_QUEUE_REQUESTS;
use crate::lock;
use crate::rules::game_of;

/// The least time from the start of one round to that of the next. Waking costs more than a
/// datagram does, so a busy loop lets them gather, and its ticks start up to this late.
const ROUND: Duration = Duration::from_millis(1);

type Job<G> = Box<dyn FnOnce(&mut Inside<G>) + Send>;

/// Other threads' way to the loop.
pub(super) struct MatchLoop<G: Game> {
    jobs: SyncSender<Job<G>>,
    pub door: Door,
    pub port: u16,
    pub key: PublicKey,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl<G: Game> MatchLoop<G> {
    /// `alive` is dropped when the loop ends, for whatever reason.
    pub(super) fn spawn(
        game: Arc<G>,
        hub: Hub,
        issuer: IssuerKey,
        alive: impl Send + 'static,
    ) -> io::Result<Self> {
        let (sender, jobs) = mpsc::sync_channel(LOOP_QUEUE_REQUESTS);
        let secret = SecretKey::from_seed(random_bytes());
        let (door, port, key) = (hub.door(), hub.address().port(), secret.public());
        let link = midlane_link::Server::new(link_config(&*game), secret, issuer, random_bytes());
        let (mut node, timings, load) =
            (Node::new(game, link), Timings::default(), Load::default());
        node.contain_panics();
        let inside =
            Inside { hub, node, jobs, ended: Vec::new(), timings, load, is_stopping: false };
        let thread = thread::Builder::new().name("matches".into()).spawn(move || {
            let _alive = alive;
            if let Err(error) = inside.run() {
                tracing::error!(%error, "the match loop cannot wait on its socket");
            }
        })?;
        Ok(Self { jobs: sender, door, port, key, thread: Mutex::new(Some(thread)) })
    }

    /// Returns once the loop has ended.
    pub(super) fn stop(&self) {
        // It fails only if the loop has stopped already.
        self.jobs.send(Box::new(|inside| inside.is_stopping = true)).ok();
        self.door.wake();
        // A thread that panicked has already said why.
        lock(&self.thread).take().map(JoinHandle::join);
    }

    /// A copy of a room's whole world. It blocks.
    pub(super) fn world(&self, room: u64) -> Option<G::World> {
        let (reply, answer) = mpsc::channel();
        self.post(move |inside| {
            drop(
                reply.send(inside.node.room(room).map(|room| room.simulation().world().snapshot())),
            );
        });
        answer.recv().ok()?
    }

    pub(super) fn revise(&self, revision: Revision<G>) {
        self.post(move |inside| inside.node.revise(&revision));
    }

    /// Drops the job unrun if the loop has stopped, or has too many waiting.
    fn post(&self, job: impl FnOnce(&mut Inside<G>) + Send + 'static) {
        if self.jobs.try_send(Box::new(job)).is_ok() {
            self.door.wake();
        }
    }

    async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Inside<G>) -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let (reply, answer) = oneshot::channel();
        self.post(move |inside| drop(reply.send(job(inside))));
        answer.await.map_err(|_| Refused::unavailable("it is overloaded or stopping"))
    }

    pub(super) async fn load(&self) -> Result<Load, Refused> {
        self.ask(|inside| inside.load()).await
    }

    pub(super) async fn open(
        &self,
        opening: Opening,
        origin: Option<Origin<G>>,
    ) -> Result<(), Refused> {
        let Opening { room, rules, setup, options } = opening;
        let game = game_of::<G>(rules);
        let open = move |Inside { node, .. }: &mut Inside<G>| {
            node.set_ticket_clock(now(), unix_time());
            let state = || origin.map_or_else(|| Simulation::new(game, setup), |of| of(room));
            // The node is changed only once the rules have set the match up.
            catch_unwind(AssertUnwindSafe(|| node.resume(now(), room, state(), options))).ok()
        };
        let opened = self.ask(open).await?;
        opened
            .ok_or_else(|| Refused::unavailable("the game's rules failed"))?
            .map_err(Refused::unavailable)
    }

    pub(super) async fn is_playing(&self, room: u64) -> Result<bool, Refused> {
        self.ask(move |inside| inside.node.room(room).is_some_and(|room| room.outcome().is_none()))
            .await
    }

    pub(super) async fn close(&self, room: u64) -> Result<(), Refused> {
        self.ask(move |inside| {
            inside.ended.extend(inside.node.close(room).map(|closed| last_news(room, closed)));
        })
        .await
    }

    pub(super) async fn poll(&self) -> Result<Vec<News>, Refused> {
        self.ask(Inside::news).await
    }

    pub(super) async fn measure(&self) -> Result<Measures, Refused> {
        self.ask(|inside| inside.measure()).await
    }
}

impl<G: Game> Drop for MatchLoop<G> {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Inside<G: Game> {
    hub: Hub,
    node: Node<G>,
    jobs: Receiver<Job<G>>,
    /// At most one for each room that was opened since the last poll, or was open then.
    ended: Vec<News>,
    timings: Timings,
    load: Load,
    is_stopping: bool,
}

impl<G: Game> Inside<G> {
    fn run(mut self) -> io::Result<()> {
        let mut start = Duration::ZERO;
        while !self.is_stopping {
            let (due, asleep_at) = (self.node.next_wake(), now());
            thread::sleep((start + ROUND).saturating_sub(asleep_at));
            self.hub.wait(due.map_or(Duration::from_secs(1), |due| due.saturating_sub(now())))?;
            start = now();
            // Inputs first, so that one that came at the last moment still makes its tick.
            self.hub.receive(|from, datagram| self.node.handle_datagram(start, from, datagram));
            self.tick(start);
            self.send(start);
            if due.is_some_and(|due| due <= start) {
                self.timings.record_round(now() - start);
            }
            for _ in 0..LOOP_QUEUE_REQUESTS {
                let Ok(job) = self.jobs.try_recv() else { break };
                job(&mut self);
            }
            self.load.record(start - asleep_at, now() - start, self.node.rooms().len());
        }
        self.send(now());
        Ok(())
    }

    /// Runs the rooms that were due at `start`. Each waits for those before it, and that counts.
    fn tick(&mut self, start: Duration) {
        let mut began = now();
        while let Some(ticks) = self.node.advance_one(start) {
            ticks.for_each(|due| self.timings.record_tick(began - due));
            began = now();
        }
        while let Some((room, finished)) = self.node.poll_finished() {
            self.ended.push(last_news(room, finished));
        }
    }

    fn send(&mut self, now: Duration) {
        while let Some((to, datagram)) = self.node.poll_datagram(now) {
            self.hub.send(to, datagram);
        }
        self.hub.flush();
    }

    fn news(&mut self) -> Vec<News> {
        self.node.set_ticket_clock(now(), unix_time());
        let mut all: Vec<_> = self.node.rooms().map(|(number, room)| news(number, room)).collect();
        for (room, bytes) in self.node.poll_replays() {
            if let Ok(index) = all.binary_search_by_key(&room, |news| news.room) {
                all[index].replay.extend(bytes);
            }
        }
        all.append(&mut self.ended);
        all
    }

    fn load(&self) -> Load {
        let mut load = self.load;
        load.rooms = self.node.rooms().len();
        load
    }

    fn measure(&self) -> Measures {
        let Self { node, hub, .. } = self;
        Measures {
            busy: self.load.busy,
            panicked_rooms: node.panicked_rooms(),
            carriers: node.addresses().filter_map(|address| hub.carrier(address)).collect(),
            timings: self.timings.clone(),
            inputs: node.input_counts(),
            malformed_messages: node.malformed_messages(),
            traffic: hub.traffic(),
            drops: *node.link().drops(),
        }
    }
}

fn news<G: Game>(number: u64, room: &Room<G>) -> News {
    let (tick, setup) = (room.simulation().tick(), room.simulation().setup());
    News {
        room: number,
        connected: room.connected().fold(0, |seats, seat| seats | 1 << seat.0),
        played: setup.tick_length() * tick.since(setup.start()).unsigned_abs(),
        replay: Vec::new(),
        end: None,
    }
}

fn last_news<G: Game>(number: u64, mut room: Room<G>) -> News {
    let end = Some(room.outcome().map_or(End::Unfinished, End::Finished));
    News { replay: room.poll_replay().unwrap_or_default(), end, ..news(number, &room) }
}
