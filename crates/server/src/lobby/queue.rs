//! Entering and leaving the queues, and what a player is doing.

use axum::Extension;
use axum::extract::State;
use midlane_net::{
    internal::Choice,
    protocol::{self, Activity, Status},
};

use super::access::Me;
use super::parties::led_by;
use super::{Lobby, Shared};
use crate::clock::{ms, unix_ms};
use crate::host::{Ask, Pass};
use crate::http::{Answer, Body, Refused, reply};
use crate::limits::QUEUE_LIFETIME;
use crate::records::{Entry, Party, Place, Player};
use crate::store::{StoreError, Transaction};
use crate::throttle::Household;

pub(super) async fn status(State(lobby): Shared, me: Me) -> Answer {
    reply(&lobby.status(me.player).await?)
}

pub(super) async fn enter(
    State(lobby): Shared,
    Extension(Household(caller)): Extension<Household>,
    me: Me,
    Body(choice): Body<Choice>,
) -> Answer {
    let edition = lobby.catalog.current().await?;
    let (me, format) = (&me, &edition.live_format(choice.mode.as_deref())?);
    edition.check_pick(choice.pick)?;
    let (pick, room) = (choice.pick, format.seats_of(0).len());
    let entering = lobby.store.transact(|tx| async move {
        let (leader, now_ms) = (me.in_(&tx).await?, unix_ms());
        let mut party = None;
        if let Some(code) = &leader.party {
            party = tx.get::<Party>(code).await?.filter(|party| party.has(&leader));
            party.iter_mut().for_each(|party| party.changed_at_ms = now_ms);
            party.iter().for_each(|party| tx.put(code, party));
        }
        let (members, mode) = (led_by(&leader, party, pick)?, format.name());
        if members.len() > room {
            let count = members.len();
            return Err(Refused::conflict(format_args!(
                "a team in {mode} has {room} seats, and the party is {count}; start a private match"
            )));
        }
        for member in &members {
            withdraw(&tx, &member.id).await?;
        }
        let mut sum = 0;
        for member in &members {
            let Some(mut player) = tx.get::<Player>(&member.id).await? else { continue };
            player.place =
                Place::Queued { leader: me.id().into(), mode: mode.into(), since_ms: now_ms };
            sum += player.profile.rating;
            tx.put(&member.id, &player);
        }
        let rating = sum / members.len() as i32;
        // An entry of theirs that has expired may still be in the way.
        tx.get::<Entry>(me.id()).await?;
        tx.put(me.id(), &Entry { mode: mode.into(), since_ms: now_ms, rating, members, caller });
        Ok(())
    });
    entering.await?;
    lobby.fresh_status(me).await
}

pub(super) async fn leave(State(lobby): Shared, me: Me) -> Answer {
    let me = &me;
    let leaving = lobby.store.transact(|tx| async move {
        withdraw(&tx, me.id()).await?;
        tx.put(me.id(), &Player { place: Place::Idle, ..me.in_(&tx).await? });
        Ok::<_, Refused>(())
    });
    leaving.await?;
    lobby.fresh_status(me).await
}

/// If the player is in a queue, takes out their entry, with everyone who is in it.
pub(super) async fn withdraw(tx: &Transaction, id: &str) -> Result<(), StoreError> {
    let place = tx.get::<Player>(id).await?.map(|player| player.place);
    let Some(Place::Queued { leader, since_ms, .. }) = place else { return Ok(()) };
    let entry = tx.get::<Entry>(&leader).await?;
    let Some(entry) = entry.filter(|entry| entry.since_ms == since_ms) else { return Ok(()) };
    tx.delete::<Entry>(&leader);
    for member in &entry.members {
        if let Some(player) = tx.get::<Player>(&member.id).await? {
            tx.put(&member.id, &Player { place: Place::Idle, ..player });
        }
    }
    Ok(())
}

impl Lobby {
    pub(super) async fn fresh_status(&self, me: &Me) -> Answer {
        let player = self.store.get(me.id()).await?;
        reply(&self.status(player.unwrap_or_else(|| me.player.clone())).await?)
    }

    pub(super) async fn status(&self, player: Player) -> Result<Status, Refused> {
        let party = self.party_of(&player).await?.zip(player.party);
        let party = party
            .map(|(party, code)| filled!(protocol::Party { code: code, members: party.members }));
        let activity = match player.place {
            Place::Queued { mode, since_ms, .. } if unix_ms() < since_ms + ms(QUEUE_LIFETIME) => {
                let waited_ms = unix_ms().saturating_sub(since_ms);
                Activity::queued(mode, waited_ms, ms(self.policy.bots_after))
            }
            Place::Seated { id, mode, pass } if self.is_held(&pass).await => {
                Activity::matched(id, mode, pass)
            }
            _ => Activity::Idle,
        };
        Ok(filled!(Status { profile: player.profile, party: party, activity: activity }))
    }

    /// A node that does not answer gets the benefit of the doubt for as long as its lease lasts.
    async fn is_held(&self, token: &str) -> bool {
        let Some(pass) = Pass::from_token(token) else { return false };
        let holds = self.directory.ask_holder(pass, Ask::Holds(token.into())).await;
        holds.unwrap_or_else(|refused| !refused.is_gone())
    }
}
