//! Guests, passwords, profiles and the leaderboard.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use axum::extract::State;
use axum::http::StatusCode;
use midlane_net::{
    internal::{Credentials, Naming},
    protocol::{Account, Profile},
};

use super::access::{Me, open_session};
use super::{Lobby, Shared, text};
use crate::http::{Answer, Body, Id, Refused, reply};
use crate::ledger::FIRST_RATING;
use crate::records::{Login, Party, Player};
use crate::secret::random_id;
use crate::store::Query;

const LEADERBOARD_ROWS: u32 = 100;

pub(super) async fn create(State(lobby): Shared, Body(naming): Body<Naming>) -> Answer {
    let id = random_id::<12>();
    let name = match naming.name.trim() {
        "" => format!("Guest {}", id[..4].to_uppercase()),
        name => text::name(name)?,
    };
    let profile = filled!(Profile { id: id, name: name, rating: FIRST_RATING, is_guest: true });
    let mut player = Player { profile, ..Player::default() };
    let (token, new) = (open_session(&mut player), &player);
    let insert = |tx: crate::store::Transaction| async move {
        tx.put(&new.profile.id, new);
        Ok::<_, Refused>(())
    };
    lobby.store.transact(insert).await?;
    lobby.accounts.count();
    tracing::info!(player = new.profile.id, name = new.profile.name, "account created");
    reply(&filled!(Account { token: token, profile: player.profile }))
}

pub(super) async fn sign_in(State(lobby): Shared, Body(shown): Body<Credentials>) -> Answer {
    let wrong = || Refused::new(StatusCode::UNAUTHORIZED, "the login or the password is wrong");
    let (id, password) = (&text::login(&shown.login)?, text::password(&shown.password)?);
    let found = lobby.store.get::<Login>(id).await?;
    let check = move || match found {
        Some(login) => {
            let hash = PasswordHash::new(&login.password_hash).ok()?;
            Argon2::default().verify_password(password.as_bytes(), &hash).ok().map(|()| login)
        }
        // It takes as long, so that the time does not tell which logins exist.
        None => hash(&password).ok().and(None),
    };
    let checked = &lobby.slowly(check).await?.ok_or_else(wrong)?;
    let account = lobby.store.transact(|tx| async move {
        let mut player: Player = tx.get(&checked.player).await?.ok_or_else(wrong)?;
        // The password may have been changed while this one was being checked.
        let login = tx.get::<Login>(id).await?;
        login.filter(|login| login.password_hash == checked.password_hash).ok_or_else(wrong)?;
        let token = open_session(&mut player);
        tx.put(&checked.player, &player);
        Ok::<_, Refused>(filled!(Account { token: token, profile: player.profile }))
    });
    reply(&account.await?)
}

pub(super) async fn set_password(
    State(lobby): Shared,
    me: Me,
    Body(new): Body<Credentials>,
) -> Answer {
    let (id, password) = (&text::login(&new.login)?, text::password(&new.password)?);
    let password_hash = lobby.slowly(move || hash(&password)).await??;
    let (me, login) = (&me, &Login { player: me.id().into(), password_hash });
    let profile = lobby.store.transact(|tx| async move {
        if tx.get::<Login>(id).await?.is_some_and(|taken| taken.player != me.id()) {
            return Err(Refused::conflict("someone else has that login"));
        }
        let mut player = me.in_(&tx).await?;
        if let Some(old) = player.login.replace(id.clone()) {
            tx.get::<Login>(&old).await?;
            tx.delete::<Login>(&old);
        }
        (player.sessions, player.profile.is_guest) = (vec![me.session.clone()], false);
        tx.put(id, login);
        tx.put(me.id(), &player);
        Ok(player.profile)
    });
    reply(&profile.await?)
}

pub(super) async fn rename(State(lobby): Shared, me: Me, Body(naming): Body<Naming>) -> Answer {
    let (me, name) = (&me, &text::name(&naming.name)?);
    let profile = lobby.store.transact(|tx| async move {
        let mut player = me.in_(&tx).await?;
        player.profile.name = name.clone();
        if let Some(code) = &player.party
            && let Some(mut party) = tx.get::<Party>(code).await?
        {
            let own = party.members.iter_mut().filter(|member| member.id == me.id());
            own.for_each(|member| member.name.clone_from(name));
            tx.put(code, &party);
        }
        tx.put(me.id(), &player);
        Ok::<_, Refused>(player.profile)
    });
    reply(&profile.await?)
}

pub(super) async fn profile(State(lobby): Shared, Id(id): Id) -> Answer {
    let player = lobby.store.get::<Player>(&id).await?;
    reply(&player.ok_or_else(|| Refused::not_found("no player has that id"))?.profile)
}

pub(super) async fn leaderboard(State(lobby): Shared) -> Answer {
    let best = lobby.store.list::<Player>(Query::highest(Player::RANKED, LEADERBOARD_ROWS)).await?;
    reply(&Vec::from_iter(best.into_iter().map(|player| player.profile)))
}

fn hash(password: &str) -> Result<String, Refused> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(Refused::unavailable)?.to_string())
}

impl Lobby {
    /// Runs a password hash, a few at a time, since each takes 19 MiB and a core.
    async fn slowly<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let permit = self.hashing.clone().acquire_owned().await.map_err(Refused::unavailable)?;
        let work = move || {
            let _permit = permit;
            work()
        };
        tokio::task::spawn_blocking(work).await.map_err(Refused::unavailable)
    }
}
