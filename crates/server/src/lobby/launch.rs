//! Turns queues into matches on nodes.

use std::net::IpAddr;

use futures_util::{StreamExt, stream};
use midlane_net::protocol::{MatchKind, MatchRecord};

use super::queue::withdraw;
use super::{Lobby, pairing};
use crate::clock::{ms, unix_ms};
use crate::format::Format;
use crate::host::Ask;
use crate::http::Refused;
use crate::records::{Entry, Match, Place, Player, Turn};
use crate::store::{Query, Transaction};

/// How many of a queue's oldest entries one round looks at.
const ENTRIES_A_ROUND: u32 = 2000;
const LAUNCHES_AT_ONCE: usize = 16;
/// How long the record of a match is kept if its result never comes.
const UNFINISHED_MS: u64 = 24 * 3_600_000;

impl Lobby {
    pub(super) async fn make_matches(&self) -> Result<(), Refused> {
        let formats = self.catalog.current().await?.formats();
        let mut made = Ok(());
        for format in formats.iter().filter(|format| !format.is_raid()) {
            made = made.and(self.make_matches_of(format).await);
        }
        made
    }

    async fn make_matches_of(&self, format: &Format) -> Result<(), Refused> {
        let queue: Vec<Entry> =
            self.store.list(Query::lowest(format.name(), ENTRIES_A_ROUND)).await?;
        if queue.is_empty() || !self.take_turn(format.name()).await? {
            return Ok(());
        }
        let paired =
            pairing::pair(&queue, &format.team_sizes(), unix_ms(), ms(self.policy.bots_after));
        let mut launches = Vec::new();
        for sides in paired {
            let people =
                |side: &Vec<&Entry>| side.iter().flat_map(|entry| entry.members.clone()).collect();
            let record =
                format.roster(MatchKind::Queued, &Vec::from_iter(sides.iter().map(people)));
            let entries = sides.concat();
            let callers = Vec::from_iter(entries.iter().map(|entry| entry.caller));
            launches.push(async move { self.launch(record, &entries, &callers).await });
        }
        let done: Vec<_> =
            stream::iter(launches).buffer_unordered(LAUNCHES_AT_ONCE).collect().await;
        // Someone who leaves the queue at the last moment is no fault: the others are paired again.
        // So are those whose addresses have too many empty matches.
        done.into_iter()
            .find(|done| done.as_ref().is_err_and(|no| !no.is_conflict() && !no.is_too_many()))
            .unwrap_or(Ok(()))
    }

    /// Whether it is this lobby's turn to pair a queue. That only saves work: were two to do it at
    /// once, each entry would still go to one match.
    async fn take_turn(&self, mode: &str) -> Result<bool, Refused> {
        let (id, lease_ms) = (&format!("turn/{mode}"), ms(self.policy.lease));
        let take = |tx: Transaction| async move {
            match tx.get::<Turn>(id).await?.filter(|turn| turn.until_ms > unix_ms()) {
                Some(turn) if turn.lobby != self.id => return Ok(false),
                Some(turn) if turn.until_ms > unix_ms() + lease_ms / 2 => {}
                _ => tx.put(id, &Turn { lobby: self.id.clone(), until_ms: unix_ms() + lease_ms }),
            }
            Ok(true)
        };
        self.store.transact(take).await
    }

    /// Has a node start the match, and then moves its players from `entries` to their seats. If
    /// that fails half-way, no one comes to the match, and it ends without a result.
    pub(super) async fn launch(
        &self,
        record: MatchRecord,
        entries: &[&Entry],
        callers: &[IpAddr],
    ) -> Result<(), Refused> {
        let ask = || Ask::Open(record.clone(), callers.into());
        let (node, passes) = self.directory.place::<Vec<String>>(ask).await?;
        self.directory.count_room(&node);
        let (record, passes) = (&record, &passes);
        let seating = self.store.transact(|tx| async move {
            for entry in entries {
                let stored = tx.get::<Entry>(&entry.members[0].id).await?;
                if stored.is_none_or(|stored| stored.since_ms != entry.since_ms) {
                    return Err(Refused::conflict("a player has left the queue"));
                }
            }
            let players =
                Vec::from_iter(record.seats.iter().filter_map(|seat| seat.player.as_ref()));
            for id in &players {
                withdraw(&tx, id).await?;
            }
            for (id, pass) in players.into_iter().zip(passes) {
                let Some(player) = tx.get::<Player>(id).await? else { continue };
                let (mode, pass) = (record.mode.clone(), pass.clone());
                let place = Place::Seated { id: record.id.clone(), mode, pass };
                tx.put(id, &Player { place, ..player });
            }
            let expires_at_ms = Some(unix_ms() + UNFINISHED_MS);
            tx.put(&record.id, &Match { record: record.clone(), expires_at_ms });
            Ok(())
        });
        let seated = seating.await;
        match (&seated, passes.first()) {
            (Ok(()), _) => self.matches_made.count(),
            (Err(refused), Some(pass)) if refused.is_conflict() => {
                self.directory.ask::<()>(&node, Ask::Cancel(pass.clone())).await.ok();
            }
            _ => {}
        }
        seated
    }
}
