//! Who is calling. A route that takes one of these is open to no one else.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::Lobby;
use crate::http::{Refused, bearer};
use crate::limits::SESSIONS;
use crate::records::Player;
use crate::secret::{digest, is_same, random_id};
use crate::store::Transaction;

/// The player whose token came with the request, as they were then.
pub(super) struct Me {
    pub player: Player,
    /// The hash of that token's secret.
    pub session: String,
}

impl Me {
    pub(super) fn id(&self) -> &str {
        &self.player.profile.id
    }

    /// The player as they are now, to be changed.
    pub(super) async fn in_(&self, tx: &Transaction) -> Result<Player, Refused> {
        tx.get(self.id()).await?.ok_or_else(unknown_token)
    }
}

/// Gives the player a new token, in place of their oldest if they have all that they may. The store
/// gets only its hash.
pub(super) fn open_session(player: &mut Player) -> String {
    let secret = random_id::<24>();
    player.sessions.drain(..player.sessions.len().saturating_sub(SESSIONS - 1));
    player.sessions.push(digest(secret.as_bytes()));
    format!("{}.{secret}", player.profile.id)
}

fn unknown_token() -> Refused {
    Refused::new(StatusCode::UNAUTHORIZED, "this token opens no account; sign in, or make one")
}

impl Lobby {
    pub(super) async fn identify(&self, token: &str) -> Result<Me, Refused> {
        let (id, secret) = token.trim().split_once('.').ok_or_else(unknown_token)?;
        let (player, session) = (self.store.get::<Player>(id).await?, digest(secret.as_bytes()));
        let player = player.filter(|player| player.sessions.contains(&session));
        Ok(Me { player: player.ok_or_else(unknown_token)?, session })
    }

    pub(super) fn check_admin(&self, shown: Option<&str>) -> Result<Admin, Refused> {
        let off = "it has no admin token, so its admin routes are off; see --admin-token";
        let token =
            self.policy.admin_token.as_ref().ok_or(Refused::new(StatusCode::FORBIDDEN, off))?;
        let wrong =
            || Refused::new(StatusCode::UNAUTHORIZED, "this needs the server's admin token");
        shown.is_some_and(|shown| is_same(shown, token)).then_some(Admin).ok_or_else(wrong)
    }
}

impl FromRequestParts<Arc<Lobby>> for Me {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, lobby: &Arc<Lobby>) -> Result<Self, Refused> {
        let missing = "this needs an account's token, as `Authorization: Bearer TOKEN`";
        let token =
            bearer(&parts.headers).ok_or(Refused::new(StatusCode::UNAUTHORIZED, missing))?;
        lobby.identify(token).await
    }
}

/// The bearer of the admin token.
pub(super) struct Admin;

impl FromRequestParts<Arc<Lobby>> for Admin {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, lobby: &Arc<Lobby>) -> Result<Self, Refused> {
        lobby.check_admin(bearer(&parts.headers))
    }
}
