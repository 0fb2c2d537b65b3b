//! What a page's address asks for, and the seat that its tab remembers.

use std::fmt::Display;
use std::str::FromStr;

use midlane_link::sim::Conditions;
use midlane_sync::mesh::RoomCode;
use web_sys::{Storage, UrlSearchParams};

use super::{Join, JoinError, Token};

const TOKEN_KEY: &str = "midlane.rejoin";

impl Join {
    pub(super) fn read_page() -> Result<Self, JoinError> {
        let href = web_sys::window().and_then(|window| window.location().href().ok());
        let href = href.unwrap_or_default();
        let settings = href.split_once(['?', '#']).map_or("", |(_, rest)| rest).replace('#', "&");
        let settings = UrlSearchParams::new_with_str(&settings).ok();
        let setting = |name| settings.as_ref()?.get(name).filter(|value| !value.is_empty());

        let link = setting("link").map(|name| Conditions::preset(&name)).transpose();
        let mut join = Self {
            carrier: parsed(setting("carrier"))?,
            link: link.map_err(|error| JoinError::BadSetting(error.to_string()))?,
            is_spectator: settings.as_ref().is_some_and(|settings| settings.has("watch")),
            name: setting("name").unwrap_or_default(),
            seats: parsed(setting("seats"))?,
            start_at: parsed(setting("start"))?,
            is_from_page: true,
            ..Self::new(&href)?
        };
        let code = parsed::<RoomCode>(setting("room"))?;
        join = match (parsed(setting("host"))?, code) {
            (Some(model), _) => Self { code, ..join.host(model) },
            (None, Some(code)) => join.room(&code.to_string())?,
            (None, None) => join,
        };
        // A link to a room counts for more than a seat elsewhere. A rematch changes only the id.
        let is_meant = |token: &String| {
            code.is_none_or(|code| {
                Token::read(token).is_some_and(|seat| seat.code.with_id(code.id()) == code)
            })
        };
        let token = storage().and_then(|storage| storage.get_item(TOKEN_KEY).ok()?);
        Ok(Self { token: token.filter(is_meant), ..join })
    }
}

fn parsed<T: FromStr<Err: Display>>(text: Option<String>) -> Result<Option<T>, JoinError> {
    let parse = |text: String| {
        text.parse()
            .map_err(|error| JoinError::BadSetting(format!("{text:?} in the address: {error}")))
    };
    text.map(parse).transpose()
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
