//! The lobby's routes. `openapi.json` describes each.

use std::sync::Arc;

use axum::Router;
use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodRouter, on};
use midlane_net::internal::{JOIN_PATH, WEBRTC_PATH, WEBSOCKET_PATH};

use super::{
    Lobby, accounts, admin, battles, events, history, join, node, parties, queue, status_page,
};
use crate::http::json;

const OPENAPI: &str = include_str!("openapi.json");

type Route = (&'static str, &'static str, MethodRouter<Arc<Lobby>>);

fn routes() -> Vec<Route> {
    vec![
        route("POST", JOIN_PATH, join::join),
        route("POST", WEBRTC_PATH, node::webrtc),
        route("GET", WEBSOCKET_PATH, node::websocket),
        route("GET", "/v1/bundles/{id}", join::bundle),
        route("POST", "/v1/accounts", accounts::create),
        route("POST", "/v1/sessions", accounts::sign_in),
        route("GET", "/v1/players/{id}", accounts::profile),
        route("GET", "/v1/leaderboard", accounts::leaderboard),
        route("GET", "/v1/events", events::listen),
        route("GET", "/v1/me", queue::status),
        route("GET", "/v1/me/content", join::content),
        route("PUT", "/v1/me/name", accounts::rename),
        route("PUT", "/v1/me/password", accounts::set_password),
        route("PUT", "/v1/me/queue", queue::enter),
        route("DELETE", "/v1/me/queue", queue::leave),
        route("PUT", "/v1/me/party", parties::enter),
        route("DELETE", "/v1/me/party", parties::leave),
        route("POST", "/v1/me/party/match", parties::start),
        route("GET", "/v1/me/matches", history::list),
        route("GET", "/v1/matches/{id}", history::record),
        route("GET", "/v1/matches/{id}/replay", history::replay),
        route("GET", "/v1/me/defence", battles::defence),
        route("PUT", "/v1/me/defence", battles::set_defence),
        route("GET", "/v1/me/opponents", battles::opponents),
        route("POST", "/v1/battles", battles::start),
        route("GET", "/v1/battles/{id}", battles::battle),
        route("POST", "/v1/battles/{id}/report", battles::report),
        route("GET", "/v1/admin/release", admin::release),
        route("PUT", "/v1/admin/release", admin::publish),
        route("DELETE", "/v1/admin/release", admin::roll_back),
        route("GET", "/v1/admin/nodes", admin::nodes),
        route("GET", "/status", status_page::page),
        route("GET", "/v1/openapi.json", async || json(OPENAPI.into())),
    ]
}

fn route<T: 'static>(
    method: &'static str,
    path: &'static str,
    handler: impl Handler<T, Arc<Lobby>>,
) -> Route {
    let filter = Method::try_from(method).ok().and_then(|method| method.try_into().ok());
    (method, path, on(filter.expect("the table names only common methods"), handler))
}

impl Lobby {
    pub(crate) fn router(self: &Arc<Self>) -> Router {
        let add = |router: Router<_>, (_, path, handler): Route| router.route(path, handler);
        routes().into_iter().fold(Router::new(), add).with_state(self.clone())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_description_has_every_route_and_no_other() {
        let description: serde_json::Value = serde_json::from_str(OPENAPI).unwrap();
        let mut described = BTreeSet::new();
        for (path, methods) in description["paths"].as_object().unwrap() {
            let methods = methods.as_object().unwrap().keys();
            described.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
        }
        let of_lobby = routes().into_iter().map(|(method, path, _)| format!("{method} {path}"));
        let of_any_role = crate::health::PATHS.map(|path| format!("GET {path}"));
        assert_eq!(described, of_lobby.chain(of_any_role).collect());
    }
}
