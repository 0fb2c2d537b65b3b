//! Stored teams, and the battles fought against them. The [verifier](crate::verifier) settles those.

use std::time::Duration;

use axum::extract::State;
use midlane_net::internal::random_bytes;
use midlane_net::{
    internal::{BattleReport, Challenge},
    protocol::{Battle, BattleState, Defence, MatchKind, Opponent, Profile},
};
use serde::Deserialize;

use super::access::Me;
use super::{Lobby, Shared};
use crate::catalog::Edition;
use crate::clock::{ms, unix_ms};
use crate::format::Format;
use crate::http::{Answer, Body, Id, Params, Refused, reply};
use crate::limits::{BATTLE_GRACE, REPORT_BYTES};
use crate::records::{Garrison, Player, Raid};
use crate::secret::digest;
use crate::store::{Query, Transaction};
use crate::verifier::forfeit;

const OPPONENTS: usize = 10;
/// A report's answer waits for the verdict for so many pauses, each so long.
const VERDICT_WAIT: (u32, Duration) = (40, Duration::from_millis(150));
/// How long a report is kept for a verifier, and for disputes.
const KEEP_REPORT_MS: u64 = 7 * 24 * 3_600_000;

#[derive(Deserialize)]
pub(super) struct InMode {
    mode: String,
}

pub(super) async fn set_defence(
    State(lobby): Shared,
    me: Me,
    Body(defence): Body<Defence>,
) -> Answer {
    let edition = lobby.catalog.current().await?;
    check_team(&edition, &edition.raid_format(&defence.mode)?, 1, &defence.picks)?;
    let (mode, picks, rating) =
        (defence.mode.clone(), defence.picks.clone(), me.player.profile.rating);
    let (id, garrison) =
        (&Garrison::id(&mode, me.id()), &Garrison { mode, player: me.id().into(), picks, rating });
    let store = |tx: Transaction| async move {
        tx.get::<Garrison>(id).await?;
        tx.put(id, garrison);
        Ok::<_, Refused>(())
    };
    lobby.store.transact(store).await?;
    reply(&defence)
}

pub(super) async fn defence(State(lobby): Shared, me: Me, Params(query): Params<InMode>) -> Answer {
    lobby.catalog.current().await?.raid_format(&query.mode)?;
    let stored = lobby.store.get::<Garrison>(&Garrison::id(&query.mode, me.id())).await?;
    reply(&filled!(Defence {
        mode: query.mode,
        picks: stored.map_or(Vec::new(), |team| team.picks)
    }))
}

pub(super) async fn opponents(
    State(lobby): Shared,
    me: Me,
    Params(query): Params<InMode>,
) -> Answer {
    lobby.catalog.current().await?.raid_format(&query.mode)?;
    reply(&lobby.nearest(&me.player.profile, &query.mode, OPPONENTS).await?)
}

pub(super) async fn start(
    State(lobby): Shared,
    me: Me,
    Body(challenge): Body<Challenge>,
) -> Answer {
    let edition = lobby.catalog.current().await?;
    let format = edition.raid_format(&challenge.mode)?;
    check_team(&edition, &format, 0, &challenge.picks)?;
    let defender = lobby.defender(&me.player.profile, &challenge).await?;

    let mut record = format.record(MatchKind::Battle, format.seats());
    let attacker = Some((&me.player.profile, &challenge.picks));
    let sides = [attacker, defender.as_ref().map(|defender| (&defender.profile, &defender.picks))];
    for (team, (profile, picks)) in (0..format.teams).zip(sides.into_iter().flatten()) {
        format.seats_of(team).zip(picks).for_each(|(seat, &pick)| record.seats[seat].pick = pick);
        if let Some(first) = record.seats.get_mut(usize::from(team)) {
            (first.player, first.name) = (Some(profile.id.clone()), Some(profile.name.clone()));
        }
    }
    let setup = edition.setup(&format, &record)?;
    let (order, time_limit) = edition.rules.order(u64::from_le_bytes(random_bytes()), setup);
    let due_at_ms = unix_ms() + ms(time_limit + BATTLE_GRACE);
    let battle = filled!(Battle {
        order: order,
        content: edition.rules.content_hash(),
        bundle: edition.download(),
        deadline_ms: due_at_ms,
        record: record,
    });
    let (me, raid) = (&me, &Raid { battle, due_at_ms, report: None });
    let issue = |tx: Transaction| async move {
        // Or a player could draw seeds until one suited them.
        if let Some(last) = me.in_(&tx).await?.battle
            && let Some(last) = tx.get::<Raid>(&last).await?
            && last.battle.state == BattleState::Open
        {
            forfeit(&tx, last, None).await?;
        }
        let id = &raid.battle.record.id;
        tx.put(me.id(), &Player { battle: Some(id.clone()), ..me.in_(&tx).await? });
        tx.put(id, raid);
        Ok::<_, Refused>(())
    };
    lobby.store.transact(issue).await?;
    reply(&raid.battle)
}

pub(super) async fn report(
    State(lobby): Shared,
    me: Me,
    Id(id): Id,
    Body(sent): Body<BattleReport, { 2 * REPORT_BYTES + 64 }>,
) -> Answer {
    let (me, id, name) = (&me, &id, &format!("report/{id}/{}", digest(&sent.report)));
    still_open(of_mine(me, lobby.store.get(id).await?)?)?;
    lobby.store.put_blob(name, &sent.report, Some(unix_ms() + KEEP_REPORT_MS)).await?;
    let hand_in = |tx: Transaction| async move {
        let mut raid = still_open(of_mine(me, tx.get(id).await?)?)?;
        (raid.battle.state, raid.report) = (BattleState::Verifying, Some(name.clone()));
        raid.due_at_ms = 0;
        tx.put(id, &raid);
        Ok::<_, Refused>(raid)
    };
    let mut raid = lobby.store.transact(hand_in).await?;
    let (pauses, pause) = VERDICT_WAIT;
    for _ in 0..pauses {
        tokio::time::sleep(pause).await;
        // The report is safe, whatever becomes of the store now.
        let Ok(Ok(Some(newer))) = tokio::time::timeout(4 * pause, lobby.store.get(id)).await else {
            break;
        };
        raid = newer;
        if raid.battle.state == BattleState::Settled {
            break;
        }
    }
    reply(&raid.battle)
}

pub(super) async fn battle(State(lobby): Shared, me: Me, Id(id): Id) -> Answer {
    reply(&of_mine(&me, lobby.store.get(&id).await?)?.battle)
}

fn of_mine(me: &Me, raid: Option<Raid>) -> Result<Raid, Refused> {
    let is_mine = |raid: &Raid| raid.battle.record.seats[0].player.as_deref() == Some(me.id());
    raid.filter(is_mine).ok_or_else(|| Refused::not_found("you have no battle with that id"))
}

fn still_open(raid: Raid) -> Result<Raid, Refused> {
    if raid.report.is_some() {
        Err(Refused::conflict("that battle has been reported already; an order is used once"))
    } else if raid.battle.state != BattleState::Open || raid.battle.deadline_ms < unix_ms() {
        Err(Refused::conflict("that battle was abandoned, and so it is lost"))
    } else {
        Ok(raid)
    }
}

fn check_team(edition: &Edition, format: &Format, team: u8, picks: &[u32]) -> Result<(), Refused> {
    let (mode, seats, count) = (format.name(), format.seats_of(team).len(), picks.len());
    if count > seats {
        return Err(Refused::bad(format_args!("a team in {mode} has {seats} picks, not {count}")));
    }
    picks.iter().try_for_each(|&pick| edition.check_pick(pick))
}

impl Lobby {
    async fn defender(
        &self,
        me: &Profile,
        challenge: &Challenge,
    ) -> Result<Option<Opponent>, Refused> {
        match &challenge.defender {
            None => Ok(self.nearest(me, &challenge.mode, 1).await?.pop()),
            Some(id) if *id == me.id => Err(Refused::bad("no one can attack their own team")),
            Some(id) => {
                let stored = self.store.get(&Garrison::id(&challenge.mode, id)).await?;
                self.opponent(
                    stored.ok_or_else(|| Refused::not_found("that player has no stored team"))?,
                )
                .await
            }
        }
    }

    async fn nearest(
        &self,
        me: &Profile,
        mode: &str,
        count: usize,
    ) -> Result<Vec<Opponent>, Refused> {
        let (rating, limit) = (i64::from(me.rating), count as u32 + 1);
        let mut near: Vec<Garrison> =
            self.store.list(Query::lowest(mode, limit).from(rating)).await?;
        near.extend(
            self.store.list::<Garrison>(Query::highest(mode, limit).up_to(rating - 1)).await?,
        );
        near.retain(|garrison| garrison.player != me.id);
        near.sort_by_key(|garrison| garrison.rating.abs_diff(me.rating));
        let mut opponents = Vec::new();
        for garrison in near.into_iter().take(count) {
            opponents.extend(self.opponent(garrison).await?);
        }
        Ok(opponents)
    }

    async fn opponent(&self, garrison: Garrison) -> Result<Option<Opponent>, Refused> {
        let player = self.store.get::<Player>(&garrison.player).await?;
        Ok(player
            .map(|player| filled!(Opponent { profile: player.profile, picks: garrison.picks })))
    }
}
