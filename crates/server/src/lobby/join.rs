//! Tickets, and the content that goes with them.

use std::net::IpAddr;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use midlane_content::Bundle;
use midlane_link::{Claims, PublicKey};
use midlane_net::protocol::{Admission, JoinRequest};

use super::access::Me;
use super::{Lobby, Shared};
use crate::clock::unix_time;
use crate::host::{Ask, Berth, Pass};
use crate::http::{Answer, Id, Reached, Refused, read_body, reply};
use crate::limits::{JOIN_BODY_BYTES, TICKET_LIFETIME};
use crate::records::Lease;
use crate::throttle::Household;

pub(super) async fn join(
    State(lobby): Shared,
    Extension(reached): Extension<Reached>,
    Extension(Household(caller)): Extension<Household>,
    body: Body,
) -> Answer {
    let body = read_body(body, JOIN_BODY_BYTES).await?;
    let request: JoinRequest = serde_json::from_slice(&body).map_err(|error| {
        Refused::bad(format_args!(
            r#"the body must be {{"key": "<64 hexadecimal digits>"}}: {error}"#
        ))
    })?;
    let (node, berth) = lobby.find_berth(&request, caller).await?;
    let claims = match berth.pass.as_deref().and_then(Pass::from_token) {
        Some(pass) => Claims::player(berth.room, pass.seat),
        None => Claims::spectator(berth.room, 0),
    };
    let udp =
        lobby.directory.udp_address(&node, berth.port_index, reached).ok_or_else(Refused::gone)?;
    let ([client, node], now) = ([request.key, berth.key].map(PublicKey::from_bytes), unix_time());
    let ticket = lobby.issuer.issue(claims, client, node, udp, now..now + TICKET_LIFETIME);
    lobby.tickets.count();
    reply(&filled!(Admission {
        ticket: ticket.to_bytes(),
        rejoin: berth.pass,
        content: u64::from_be_bytes(berth.content),
        bundle: berth.bundle,
    }))
}

/// Lets a menu show what is new, such as a hero, before there is a seat to get it with.
pub(super) async fn content(State(lobby): Shared, _: Me) -> Answer {
    reply(&lobby.catalog.current().await?.download())
}

/// The clients' copy is sealed, and its name is its hash: anyone may have it, and cache it for ever.
pub(super) async fn bundle(State(lobby): Shared, Id(name): Id) -> Answer {
    let edition = lobby.catalog.edition(Some(name.parse().map_err(Refused::bad)?)).await?;
    let bytes = edition.bundle.clone().map(|bundle| Bytes::from_owner(ClientsCopy(bundle)));
    let forever = [(header::CACHE_CONTROL, "public, max-age=31536000, immutable")];
    Ok((forever, bytes.unwrap_or_default()).into_response())
}

/// Lets every download share the bundle's bytes.
struct ClientsCopy(Bundle);

impl AsRef<[u8]> for ClientsCopy {
    fn as_ref(&self) -> &[u8] {
        self.0.for_clients()
    }
}

impl Lobby {
    async fn find_berth(
        &self,
        request: &JoinRequest,
        caller: IpAddr,
    ) -> Result<(Lease, Berth), Refused> {
        if request.spectate {
            return self.find_match_to_watch().await;
        }
        let Some(token) = &request.rejoin else {
            let ask = || Ask::DropIn { mode: request.mode.clone(), pick: request.pick, caller };
            return self.directory.place(ask).await;
        };
        let node =
            self.directory.holder(Pass::from_token(token).ok_or_else(Refused::gone)?).await?;
        let berth = self.directory.ask(&node, Ask::Rejoin(token.clone())).await?;
        Ok((node, berth))
    }

    async fn find_match_to_watch(&self) -> Result<(Lease, Berth), Refused> {
        let busiest = self.directory.living().into_iter().max_by_key(|node| node.rooms);
        let node =
            busiest.ok_or(Refused::new(StatusCode::NOT_FOUND, "no match is being played"))?;
        let berth = self.directory.ask(&node, Ask::Watch).await?;
        Ok((node, berth))
    }
}
