//! A browser can neither hear nor send multicast, so it finds no games and shows none.

use crate::LanGame;

pub(crate) enum Browser {}

impl Browser {
    pub(crate) fn start() -> Result<Self, String> {
        Err("a browser cannot look for games on its network".into())
    }

    pub(crate) fn poll(&mut self) -> Option<(String, Option<LanGame>)> {
        match *self {}
    }
}

pub(crate) enum Announcer {}

impl Announcer {
    pub(crate) fn start() -> Result<Self, String> {
        Err("a browser cannot show a game to its network".into())
    }

    pub(crate) fn announce(&mut self, _: &LanGame) -> Result<(), String> {
        match *self {}
    }
}
