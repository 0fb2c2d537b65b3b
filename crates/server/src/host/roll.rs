//! Follows the rooms: who is connected, what their replays have grown by, and how they ended.

use std::time::Duration;

use midlane_net::internal::now;
use midlane_net::protocol::{MatchKind, MatchState, Verdict};

use super::spool::Entry;
use super::{Host, Match};
use crate::clock::{ms, repeat};
use crate::http::Refused;
use crate::ledger::{Ended, conclude};
use crate::lock;
use crate::rooms::{End, News};

const ROLL_INTERVAL: Duration = Duration::from_millis(100);
const CONTENT_INTERVAL: Duration = Duration::from_secs(1);
const DELIVERY_INTERVAL: Duration = Duration::from_millis(100);

impl Host {
    /// The node's standing work. It never returns.
    pub(crate) async fn run(&self) {
        tokio::join!(
            repeat("roll", ROLL_INTERVAL, || self.take_roll()),
            repeat("results", DELIVERY_INTERVAL, || self.spool.deliver(&self.store)),
            // So that a new release is loaded before a match waits for it.
            repeat("content", CONTENT_INTERVAL, || async {
                self.catalog.current().await.map(drop)
            }),
            repeat("lease", self.terms.lease / 5, || self.renew_lease()),
        );
    }

    /// Ends every match, and leaves each result on the disk, or if it is quick, in the store.
    pub(crate) async fn shut(&self, patience: Duration) -> Result<(), Refused> {
        self.stop_taking_matches();
        let rooms: Vec<_> = lock(&self.matches).keys().copied().collect();
        for room in rooms {
            self.rooms.close(room).await?;
        }
        self.take_roll().await?;
        let leave = async {
            self.spool.deliver(&self.store).await?;
            Ok(self.give_up_lease().await?)
        };
        tokio::time::timeout(patience, leave).await.map_err(Refused::unavailable)?
    }

    async fn take_roll(&self) -> Result<(), Refused> {
        let _rolling = self.rolling.lock().await;
        let (mut entries, mut to_close) = (Vec::new(), Vec::new());
        for news in self.rooms.poll().await {
            entries.extend(self.hear(news, &mut to_close));
        }
        self.spool.write(entries).await;
        for room in to_close {
            self.rooms.close(room).await?;
        }
        Ok(())
    }

    fn hear(&self, news: News, to_close: &mut Vec<u64>) -> Vec<Entry> {
        let News { room, connected, played, replay, end } = news;
        let mut matches = lock(&self.matches);
        let Some(running) = matches.get_mut(&room) else { return Vec::new() };
        running.seats.take_roll(now(), connected);
        (running.connected, running.record.length_ms) = (connected, ms(played));
        let (id, seats) = (running.record.id.clone(), &running.seats);
        let mut entries =
            Vec::from_iter((!replay.is_empty()).then(|| Entry::Replay(id.clone(), replay)));
        let Some(end) = end else {
            // A node that is draining does not wait for those who have left to come back.
            if seats.is_abandoned() || (self.is_draining() && !seats.has_company(now())) {
                to_close.push(room);
            }
            return entries;
        };
        tracing::info!(id, room, ?end, length_ms = ms(played), "match ended");
        if matches!(end, End::Finished(_)) { &self.finished } else { &self.abandoned }.count();
        // A match that no one came to may be one that its lobby failed to tell them of.
        let attended = matches.remove(&room).filter(|ended| ended.seats.is_attended());
        entries.push(attended.map_or(Entry::Forget(id), |ended| Entry::Result(ended.judge(end))));
        entries
    }
}

impl Match {
    fn judge(self, end: End) -> Ended {
        let Self { mut record, seats, is_rated, .. } = self;
        match end {
            End::Finished(outcome) => conclude(&mut record, outcome),
            End::Unfinished if seats.is_abandoned() => record.state = MatchState::Abandoned,
            End::Unfinished => record.state = MatchState::Void,
        }
        let mut earners = Vec::new();
        for (seat, place) in (0..).zip(&mut record.seats) {
            if place.player.is_none() || record.state == MatchState::Void {
                continue;
            }
            if !seats.has_stayed(seat) {
                place.verdict = Some(Verdict::Lost);
            } else if record.kind == MatchKind::Queued {
                earners.push(seat);
            }
        }
        Ended { record, is_rated, earners }
    }
}
