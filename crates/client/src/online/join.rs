//! Where and how to join.

use midlane_link::sim::Conditions;
use midlane_net::{Carrier, JoinError, Lobby};
use midlane_sync::SessionOptions;

/// Where and how an [`Online`](crate::Online) joins a match.
#[derive(Clone, Debug)]
#[must_use]
pub struct Join {
    pub(super) lobby: Lobby,
    pub(super) carrier: Option<Carrier>,
    pub(super) link: Option<Conditions>,
    pub(super) token: Option<String>,
    pub(super) is_spectator: bool,
    pub(super) options: SessionOptions,
    /// Whether the token is kept in the tab, for after a reload.
    #[cfg(target_arch = "wasm32")]
    is_from_page: bool,
}

impl Join {
    /// Joins through the lobby at `url`, such as `http://127.0.0.1:7777`.
    ///
    /// # Errors
    /// If `url` is not the address of a server.
    pub fn new(url: &str) -> Result<Self, JoinError> {
        Ok(Self {
            lobby: Lobby::new(url)?,
            carrier: None,
            link: None,
            token: None,
            is_spectator: false,
            options: SessionOptions::default(),
            #[cfg(target_arch = "wasm32")]
            is_from_page: false,
        })
    }

    /// Uses this carrier only. Otherwise it is UDP (WebRTC in a browser), or WebSocket while UDP is
    /// blocked.
    pub fn carrier(self, carrier: Carrier) -> Self {
        Self { carrier: Some(carrier), ..self }
    }

    /// Puts a simulated link, with these conditions each way, on top of the real one.
    pub fn link(self, conditions: Conditions) -> Self {
        Self { link: Some(conditions), ..self }
    }

    /// Takes back the seat of an earlier [`Online::rejoin_token`](crate::Online::rejoin_token). If
    /// that seat is gone, it queues for a new match.
    pub fn rejoin(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Watches the newest match, if the server admits spectators, instead of playing.
    pub fn spectate(self) -> Self {
        Self { is_spectator: true, ..self }
    }

    /// How the client keeps time and draws.
    pub fn options(self, options: SessionOptions) -> Self {
        Self { options, ..self }
    }

    pub(super) fn set_token(&mut self, token: Option<String>) {
        #[cfg(target_arch = "wasm32")]
        if self.is_from_page {
            page::store_token(token.as_deref());
        }
        self.token = token;
    }
}

#[cfg(target_arch = "wasm32")]
mod page {
    use web_sys::{Storage, UrlSearchParams};

    use super::{Conditions, Join, JoinError};

    const TOKEN_KEY: &str = "midlane.rejoin";

    impl Join {
        /// Joins the server that the page came from, as its query says (`?carrier=websocket`,
        /// `?link=subway`, `?watch`). The tab remembers its seat, so a reload returns to it.
        ///
        /// # Errors
        /// If the page did not come over HTTP, or its query names no known carrier or link.
        pub fn from_page() -> Result<Self, JoinError> {
            let location = web_sys::window().map(|window| window.location());
            let href = location.as_ref().and_then(|location| location.href().ok());
            let search = location.and_then(|location| location.search().ok()).unwrap_or_default();
            let query = UrlSearchParams::new_with_str(&search).ok();
            let setting = |name| query.as_ref()?.get(name).filter(|value| !value.is_empty());
            let link = setting("link").map(|name| Conditions::preset(&name)).transpose();
            Ok(Self {
                carrier: setting("carrier").map(|name| name.parse()).transpose()?,
                link: link.map_err(|error| JoinError::BadSetting(error.to_string()))?,
                token: storage().and_then(|storage| storage.get_item(TOKEN_KEY).ok()?),
                is_spectator: query.as_ref().is_some_and(|query| query.has("watch")),
                is_from_page: true,
                ..Self::new(&href.unwrap_or_default())?
            })
        }
    }

    /// Where storage is full or forbidden, a reload just gets a new seat.
    pub(super) fn store_token(token: Option<&str>) {
        storage().and_then(|storage| match token {
            Some(token) => storage.set_item(TOKEN_KEY, token).ok(),
            None => storage.remove_item(TOKEN_KEY).ok(),
        });
    }

    fn storage() -> Option<Storage> {
        web_sys::window()?.session_storage().ok()?
    }
}
