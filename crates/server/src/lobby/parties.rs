//! Parties. A party's code is also the room code of its private matches.

use axum::Extension;
use axum::extract::State;
use midlane_net::{
    internal::{Choice, PartyRequest},
    protocol::{MatchKind, Member},
};
use midlane_world::Setup;

use super::access::Me;
use super::queue::withdraw;
use super::{Lobby, Shared, pairing, text};
use crate::clock::unix_ms;
use crate::http::{Answer, Body, Refused};
use crate::records::{Party, Player};
use crate::store::Transaction;
use crate::throttle::Household;

pub(super) async fn enter(State(lobby): Shared, me: Me, Body(wish): Body<PartyRequest>) -> Answer {
    lobby.catalog.current().await?.check_pick(wish.pick)?;
    let (me, wish) = (&me, &wish);
    let entering = lobby.store.transact(|tx| async move {
        let code = match &wish.code {
            Some(typed) => text::code(typed),
            None => unused_code(&tx).await?,
        };
        if me.in_(&tx).await?.party.as_ref() != Some(&code) {
            quit(&tx, me).await?;
        }
        let mut party = match tx.get::<Party>(&code).await? {
            Some(party) => party,
            None if wish.code.is_none() => Party::default(),
            None => {
                return Err(Refused::not_found("no party has that code; it may have broken up"));
            }
        };
        let mut player = me.in_(&tx).await?;
        let mut member = player.as_member(wish.pick);
        member.team = wish.team;
        match party.members.iter().position(|other| other.id == member.id) {
            Some(index) => party.members[index] = member,
            None if party.members.len() < Setup::MAX_SEATS.into() => party.members.push(member),
            None => return Err(Refused::conflict("that party is full")),
        }
        (party.changed_at_ms, player.party) = (unix_ms(), Some(code.clone()));
        tx.put(&code, &party);
        tx.put(me.id(), &player);
        Ok(())
    });
    entering.await?;
    lobby.fresh_status(me).await
}

pub(super) async fn leave(State(lobby): Shared, me: Me) -> Answer {
    let me = &me;
    lobby.store.transact(|tx| async move { quit(&tx, me).await }).await?;
    lobby.fresh_status(me).await
}

pub(super) async fn start(
    State(lobby): Shared,
    Extension(Household(caller)): Extension<Household>,
    me: Me,
    Body(choice): Body<Choice>,
) -> Answer {
    let edition = lobby.catalog.current().await?;
    let format = edition.live_format(choice.mode.as_deref())?;
    edition.check_pick(choice.pick)?;
    let party = lobby.party_of(&me.player).await?;
    let members = led_by(&me.player, party, choice.pick)?;
    if members.len() > format.seats() {
        let (name, seats, count) = (format.name(), format.seats(), members.len());
        return Err(Refused::conflict(format_args!(
            "{name} has {seats} seats, and the party is {count}"
        )));
    }
    let teams = pairing::as_wished(&format.team_sizes(), members);
    lobby.launch(format.roster(MatchKind::Private, &teams), &[], &[caller]).await?;
    lobby.fresh_status(&me).await
}

/// Those who play when `player` says so: the party that they lead, or they alone.
pub(super) fn led_by(
    player: &Player,
    party: Option<Party>,
    pick: u32,
) -> Result<Vec<Member>, Refused> {
    let mut members = party.map_or_else(|| vec![player.as_member(pick)], |party| party.members);
    let leader = members.first_mut().filter(|first| first.id == player.profile.id);
    let leader = leader.ok_or_else(|| Refused::forbidden("only a party's leader may do that"))?;
    if pick != 0 {
        leader.pick = pick;
    }
    Ok(members)
}

async fn unused_code(tx: &Transaction) -> Result<String, Refused> {
    for _ in 0..8 {
        let code = text::new_code();
        if tx.get::<Party>(&code).await?.is_none() {
            return Ok(code);
        }
    }
    Err(Refused::unavailable("it has run out of party codes"))
}

/// Takes the player out of their party, and so both out of any queue.
async fn quit(tx: &Transaction, me: &Me) -> Result<(), Refused> {
    withdraw(tx, me.id()).await?;
    let mut player = me.in_(tx).await?;
    let Some(code) = player.party.take() else { return Ok(()) };
    tx.put(me.id(), &player);
    if let Some(mut party) = tx.get::<Party>(&code).await? {
        party.members.retain(|member| member.id != me.id());
        if party.members.is_empty() { tx.delete::<Party>(&code) } else { tx.put(&code, &party) }
    }
    Ok(())
}

impl Lobby {
    pub(super) async fn party_of(&self, player: &Player) -> Result<Option<Party>, Refused> {
        let Some(code) = &player.party else { return Ok(None) };
        Ok(self.store.get::<Party>(code).await?.filter(|party| party.has(player)))
    }
}

impl Party {
    /// A party may have expired, and its code have gone to another.
    pub(super) fn has(&self, player: &Player) -> bool {
        self.members.iter().any(|member| member.id == player.profile.id)
    }
}

impl Player {
    fn as_member(&self, pick: u32) -> Member {
        filled!(Member { id: self.profile.id.clone(), name: self.profile.name.clone(), pick: pick })
    }
}
