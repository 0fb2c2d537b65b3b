//! Real predicting clients, played by the game's bot, each replaced by another when it leaves.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use journey_rules::{Contest, Journey};
use midlane::math::Rng;
use midlane_client::{Carrier, Connection, Join, Online};

/// How long a visitor stays, unless their match ends first.
const STAY_S: std::ops::Range<i32> = 20..600;
/// The first ones come over this long.
const OPENING: Duration = Duration::from_secs(20);

pub struct Crowd {
    game: Arc<Journey>,
    join: Join,
    size: usize,
    since: Instant,
    rng: Rng,
    visitors: Vec<Visitor>,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Tally {
    /// Visits that got as far as playing.
    pub visits: u64,
    /// Visits that failed, or in which the server fell silent for a second.
    pub disturbed: u64,
    /// Snapshots that a client could not read.
    pub unreadable: u64,
    pub ticks: u64,
    pub snapshots: u64,
}

struct Visitor {
    online: Online<Journey>,
    leaves_at: Instant,
}

impl Crowd {
    pub fn new(url: &str, size: usize) -> Self {
        Self {
            game: Arc::new(Journey::new()),
            join: Join::new(url).expect("it is a URL"),
            size,
            since: Instant::now(),
            rng: Rng::new(1, 0, 0, 0),
            visitors: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Gives everyone a frame.
    pub fn play(&mut self) {
        let (now, tally) = (Instant::now(), &mut self.tally);
        self.visitors.retain_mut(|Visitor { online, leaves_at }| {
            online.autoplay();
            while online.poll_event().is_some() {}
            let stays = now < *leaves_at
                && matches!(
                    online.status(),
                    Connection::Queueing | Connection::Connecting | Connection::Playing
                );
            if !stays {
                tally.count(online);
            }
            stays
        });
        let share = (now - self.since).div_duration_f64(OPENING).min(1.0);
        while self.visitors.len() < (share * self.size as f64) as usize {
            let visitor = self.visitor(now);
            self.visitors.push(visitor);
        }
    }

    /// Everyone leaves.
    pub fn disperse(mut self) -> Tally {
        let is_in = |visitor: &&Visitor| visitor.online.stats().is_some();
        self.visitors.iter().filter(is_in).for_each(|visitor| self.tally.count(&visitor.online));
        self.tally
    }

    /// One in four plays 3v3, and one in ten is on a WebSocket.
    fn visitor(&mut self, now: Instant) -> Visitor {
        let contest = if self.rng.below(4) == 0 { Contest::OneLane } else { Contest::ThreeLanes };
        let carrier = if self.rng.below(10) == 0 { Carrier::WebSocket } else { Carrier::Udp };
        let join = self.join.clone().mode(contest.mode().id()).carrier(carrier);
        let leaves_at = now + Duration::from_secs(self.rng.range(STAY_S) as u64);
        Visitor { online: Online::new(self.game.clone(), join), leaves_at }
    }
}

impl Tally {
    fn count(&mut self, leaver: &Online<Journey>) {
        let status = leaver.status();
        if !matches!(status, Connection::Playing | Connection::Finished) {
            eprintln!("a visit was disturbed: {status}");
            self.disturbed += 1;
        }
        self.unreadable += leaver.session().map_or(0, |session| session.malformed_messages());
        if let Some(stats) = leaver.stats() {
            self.visits += 1;
            self.ticks += stats.ticks;
            self.snapshots += stats.snapshots;
        }
    }
}
