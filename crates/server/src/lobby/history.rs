//! A player's matches, and their replays.

use axum::extract::State;
use axum::response::IntoResponse;
use futures_util::future::try_join_all;
use midlane_net::protocol::{MatchRecord, MatchState};
use serde::Deserialize;

use super::access::Me;
use super::{Lobby, Shared};
use crate::http::{Answer, Id, Params, Refused, reply};
use crate::records::{Match, Played};
use crate::store::Query;

const PAGE_MATCHES: u32 = 20;

#[derive(Deserialize)]
pub(super) struct Page {
    before_ms: Option<i64>,
}

pub(super) async fn list(State(lobby): Shared, me: Me, Params(page): Params<Page>) -> Answer {
    let last_ms = page.before_ms.map_or(i64::MAX, |before_ms| before_ms.saturating_sub(1));
    let query = Query::highest(me.id(), PAGE_MATCHES).up_to(last_ms);
    let played: Vec<Played> = lobby.store.list(query).await?;
    let reads: Vec<_> = played.iter().map(|played| lobby.store.get::<Match>(&played.id)).collect();
    let matches = try_join_all(reads).await?;
    reply(&Vec::from_iter(matches.into_iter().flatten().map(|stored| stored.record)))
}

pub(super) async fn record(State(lobby): Shared, me: Me, Id(id): Id) -> Answer {
    reply(&lobby.match_of(&me, &id).await?)
}

pub(super) async fn replay(State(lobby): Shared, me: Me, Id(id): Id) -> Answer {
    if lobby.match_of(&me, &id).await?.state == MatchState::Running {
        return Err(Refused::conflict("that match has no result yet, and so no replay"));
    }
    let replay = lobby.store.blob(&Match::replay_name(&id)).await?;
    let none = || Refused::not_found("that match was not recorded, or its replay has expired");
    Ok(replay.ok_or_else(none)?.into_response())
}

impl Lobby {
    /// Another's match is answered like one that does not exist.
    async fn match_of(&self, me: &Me, id: &str) -> Result<MatchRecord, Refused> {
        let record = self.store.get::<Match>(id).await?.map(|stored| stored.record);
        let is_mine = |record: &MatchRecord| {
            record.seats.iter().any(|seat| seat.player.as_deref() == Some(me.id()))
        };
        record.filter(is_mine).ok_or_else(|| Refused::not_found("you have no match with that id"))
    }
}
