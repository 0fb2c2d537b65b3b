//! Finds the last moment at which some device was not playing.
//!
//! A device plays if it says so, has lately had news of the match and, in the small game, has seen a
//! recent input of its own confirmed: one that it made after the network healed.

use core::{fmt, time::Duration};
use std::collections::BTreeMap;

use midlane_sync::Status;
use midlane_world::{Game, Tick};

use crate::{Promise, failure::Verdict, stage::Stage};

const MOST_SILENCE: Duration = Duration::from_millis(500);
/// The oldest that the stamp of a confirmed input may be. Stamps are up to 300 ms old when made.
const MOST_ECHO: Duration = Duration::from_millis(1300);

#[derive(Default)]
pub(crate) struct Recovery {
    healed_at: Duration,
    /// For each device, how many snapshots it has had and its confirmed tick, and since when.
    news: Vec<((u64, Option<Tick>), Duration)>,
    /// By device, the last time since then that it was not playing.
    last: BTreeMap<usize, (Duration, Ailment)>,
}

#[derive(Clone, Copy)]
enum Ailment {
    Status(Status),
    NoNews,
    NoSeat,
    NoEcho,
}

impl Recovery {
    pub(crate) fn expect(&mut self, healed_at: Duration) {
        (self.healed_at, self.last) = (healed_at, BTreeMap::new());
    }

    pub(crate) fn resumed_at(&self) -> Duration {
        self.last.values().map(|&(at, _)| at).fold(self.healed_at, Duration::max)
    }

    pub(super) fn observe<G: Game>(&mut self, stage: &Stage<G>) {
        let now = stage.lab.now();
        self.news.resize(stage.devices.len(), Default::default());
        for device in stage.running() {
            let session = stage.session(device);
            let snapshots = session.stats().map_or(0, |stats| stats.snapshots);
            let news = (snapshots, session.confirmed().map(|it| it.tick()));
            if self.news[device].0 != news {
                self.news[device] = (news, now);
            }
            if let Some(ailment) = self.ailment(stage, device).filter(|_| now >= self.healed_at) {
                self.last.insert(device, (now, ailment));
            }
        }
    }

    fn ailment<G: Game>(&self, stage: &Stage<G>, device: usize) -> Option<Ailment> {
        let (session, now) = (stage.session(device), stage.lab.now());
        let is_recent = |at: Duration, most| at >= self.healed_at && at + most >= now;
        let echo = |seat| stage.examiner.echo(session.confirmed_world()?, seat);
        match (session.status(), session.seat()) {
            (Status::Finished(_), _) => None,
            (status, _) if status != Status::Playing => Some(Ailment::Status(status)),
            _ if !is_recent(self.news[device].1, MOST_SILENCE) => Some(Ailment::NoNews),
            (_, None) => (!stage.devices[device].is_spectator).then_some(Ailment::NoSeat),
            (_, Some(seat)) => {
                echo(seat).filter(|&at| !is_recent(at, MOST_ECHO)).map(|_| Ailment::NoEcho)
            }
        }
    }

    pub(super) fn settle(&self, deadline: impl Fn(usize) -> Duration) -> Verdict {
        let tell = |(device, (at, ailment)): (&usize, &(Duration, Ailment))| {
            format!(", device {device} {ailment} {:.2?} later", *at - self.healed_at)
        };
        let late = self.last.iter().filter(|&(&device, &(at, _))| at >= deadline(device));
        let late: String = late.map(tell).collect();
        if late.is_empty() {
            return Ok(());
        }
        Err(Promise::Recovery.broken(format!("all is well at {:.2?}{late}", self.healed_at)))
    }
}

impl fmt::Display for Ailment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "is {status:?}"),
            Self::NoNews => f.write_str("has no news of the match"),
            Self::NoSeat => f.write_str("has no seat"),
            Self::NoEcho => f.write_str("sees no input take effect"),
        }
    }
}
