//! Seats people who have no account: together if they come together, and in bots' seats if they can.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use midlane_net::internal::now;
use midlane_net::protocol::MatchKind;
use tokio::sync::oneshot;

use super::{Berth, Host, Match};
use crate::catalog::Edition;
use crate::format::Format;
use crate::http::Refused;
use crate::lock;

/// How often, and after what pause, a party tries again while its address has too many empty matches.
/// In a real crowd behind one address, those fill within a moment.
const RETRIES: (u32, Duration) = (15, Duration::from_millis(200));

struct Waiter {
    pick: u32,
    caller: IpAddr,
    reply: oneshot::Sender<Result<Berth, Refused>>,
}

struct Gathering {
    /// Fewer than a match has seats.
    waiters: Vec<Waiter>,
    /// Dropping it ends the wait early.
    _timer: oneshot::Sender<()>,
}

#[derive(Default)]
pub(super) struct Gatherings {
    by_mode: Mutex<BTreeMap<String, Gathering>>,
    /// One party at a time, so that the next finds the room that this one opens.
    seating: tokio::sync::Mutex<()>,
}

impl Gatherings {
    pub(super) fn waiting(&self) -> usize {
        lock(&self.by_mode).values().map(|gathering| gathering.waiters.len()).sum()
    }
}

impl Host {
    pub(super) async fn drop_in(
        self: &Arc<Self>,
        mode: Option<&str>,
        pick: u32,
        caller: IpAddr,
    ) -> Result<Berth, Refused> {
        let edition = self.catalog.current().await?;
        let format = edition.live_format(mode)?;
        edition.check_pick(pick)?;
        let (reply, answer) = oneshot::channel();
        self.gather(edition, format, Waiter { pick, caller, reply });
        answer.await.map_err(|_| Refused::unavailable("it is stopping"))?
    }

    /// The first to come starts the wait, and later ones do not make it longer.
    fn gather(self: &Arc<Self>, edition: Arc<Edition>, format: Format, waiter: Waiter) {
        let mut by_mode = lock(&self.gatherings.by_mode);
        let gathering = by_mode.entry(format.name().into()).or_insert_with(|| {
            let (_timer, filled) = oneshot::channel();
            tokio::spawn(self.clone().wait_out(edition.clone(), format.clone(), filled));
            Gathering { waiters: Vec::new(), _timer }
        });
        gathering.waiters.retain(|waiter| !waiter.reply.is_closed());
        gathering.waiters.push(waiter);
        if gathering.waiters.len() >= format.seats() {
            let party = std::mem::take(&mut gathering.waiters);
            by_mode.remove(format.name());
            tokio::spawn(self.clone().seat(edition, format, party));
        }
    }

    async fn wait_out(
        self: Arc<Self>,
        edition: Arc<Edition>,
        format: Format,
        mut filled: oneshot::Receiver<()>,
    ) {
        if tokio::time::timeout(self.terms.gathering, &mut filled).await.is_ok() {
            return;
        }
        let gathering = {
            let mut by_mode = lock(&self.gatherings.by_mode);
            // It may have filled at this very moment, and another have begun.
            let is_ours = filled.try_recv() == Err(oneshot::error::TryRecvError::Empty);
            is_ours.then(|| by_mode.remove(format.name())).flatten()
        };
        if let Some(gathering) = gathering {
            self.seat(edition, format, gathering.waiters).await;
        }
    }

    async fn seat(self: Arc<Self>, edition: Arc<Edition>, format: Format, mut party: Vec<Waiter>) {
        let (mut retries, pause) = RETRIES;
        let berths = loop {
            match self.find_berths(&edition, &format, &mut party).await {
                Err(refused) if refused.is_too_many() && retries > 0 => retries -= 1,
                berths => break berths,
            }
            tokio::time::sleep(pause).await;
        };
        let answers: Vec<_> = match berths {
            Ok(berths) => berths.into_iter().map(Ok).collect(),
            Err(refused) => party.iter().map(|_| Err(refused.clone())).collect(),
        };
        for (waiter, answer) in party.into_iter().zip(answers) {
            // If they have just given up, their hold lapses with the ticket that they never used.
            waiter.reply.send(answer).ok();
        }
    }

    /// A berth for each of the party who is still waiting. It drops the others.
    async fn find_berths(
        &self,
        edition: &Arc<Edition>,
        format: &Format,
        party: &mut Vec<Waiter>,
    ) -> Result<Vec<Berth>, Refused> {
        let _seating = self.gatherings.seating.lock().await;
        party.retain(|waiter| !waiter.reply.is_closed());
        let (picks, callers): (Vec<_>, Vec<_>) =
            party.iter().map(|waiter| (waiter.pick, waiter.caller)).unzip();
        if party.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(berths) = self.replace_bots(edition, format, &picks).await {
            return Ok(berths);
        }
        let mut record = format.record(MatchKind::DropIn, picks.len());
        record.seats.iter_mut().zip(&picks).for_each(|(seat, &pick)| seat.pick = pick);
        let seats = Vec::from_iter(0..picks.len() as u8);
        self.open(edition.clone(), format, record, &seats, &callers).await
    }

    /// Seats the whole party in the newest match that has company and suits it, if one does.
    async fn replace_bots(
        &self,
        edition: &Arc<Edition>,
        format: &Format,
        picks: &[u32],
    ) -> Option<Vec<Berth>> {
        let suits = |each: &Match| {
            each.record.kind == MatchKind::DropIn
                && each.record.mode == format.name()
                && Arc::ptr_eq(&each.edition, edition)
                && each.seats.has_company(now())
                && !self.is_draining()
        };
        let (room, seats) = lock(&self.matches).iter().rev().find_map(|(&room, each)| {
            Some(room).zip(suits(each).then(|| seats_for(each, picks))?)
        })?;
        self.rooms.is_playing(room).await.ok().filter(|&is_playing| is_playing)?;
        let mut matches = lock(&self.matches);
        let running = matches.get_mut(&room)?;
        let berth = |seat| {
            let pass = self.pass(room, seat);
            running.seats.take(now(), pass);
            running.berth(room, Some(pass))
        };
        seats.into_iter().map(berth).collect()
    }
}

/// A bot's seat for each pick. Picks are fixed when a match starts, so one that was made must match.
fn seats_for(running: &Match, picks: &[u32]) -> Option<Vec<u8>> {
    let mut free: Vec<_> = running.seats.free().collect();
    let take = |&pick: &u32| {
        let suits = |&seat: &u8| pick == 0 || running.record.seats[usize::from(seat)].pick == pick;
        free.iter().position(suits).map(|index| free.remove(index))
    };
    picks.iter().map(take).collect()
}
