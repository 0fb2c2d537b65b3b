//! Finds the games on this network, and shows one to it. It needs no internet and no server.

use std::fmt;
use std::net::SocketAddr;

use crate::platform::mdns::{Announcer, Browser};

/// The most games in a list. Past it, new ones are left out.
const MOST_GAMES: usize = 64;
/// The most characters of any text of a game's. The rest are cut.
const TEXT_CHARS: usize = 32;
/// The symbols of a room code that are public.
const ID_CHARS: usize = 4;

/// A room, as it is shown to its network. Anyone there can say anything, so show its texts as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LanGame {
    game: String,
    code: String,
    address: SocketAddr,
    name: String,
    model: String,
    players: u8,
    seats: u8,
    has_started: bool,
    has_relay: bool,
}

fn clean(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(TEXT_CHARS).collect()
}

impl LanGame {
    /// A room of `game` at `address`, whose IP may be unspecified. Anyone who sees it can join it.
    #[doc(hidden)]
    pub fn new(game: &str, code: &str, address: SocketAddr) -> Self {
        let (game, code, (name, model)) = (clean(game), clean(code), Default::default());
        let (has_started, has_relay) = (false, false);
        Self { game, code, address, name, model, players: 0, seats: 0, has_started, has_relay }
    }

    /// Shows only the public part of the code, so that people have to be told the rest.
    #[must_use]
    #[doc(hidden)]
    pub fn locked(self) -> Self {
        Self { code: self.id().into(), ..self }
    }

    /// Sets its [name](Self::name).
    #[must_use]
    #[doc(hidden)]
    pub fn named(self, name: &str) -> Self {
        Self { name: clean(name), ..self }
    }

    /// Sets its [players](Self::players) and [seats](Self::seats).
    #[must_use]
    #[doc(hidden)]
    pub fn holding(self, players: u8, seats: u8) -> Self {
        Self { players, seats, ..self }
    }

    /// Sets its [model](Self::model), and whether it [has started](Self::has_started).
    #[must_use]
    #[doc(hidden)]
    pub fn playing(self, model: &str, has_started: bool) -> Self {
        Self { model: clean(model), has_started, ..self }
    }

    /// Sets whether it [has a relay](Self::has_relay).
    #[must_use]
    #[doc(hidden)]
    pub fn through_relay(self, has_relay: bool) -> Self {
        Self { has_relay, ..self }
    }

    /// The name of the game that it plays.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Its room code; or if it [needs one](Self::needs_code), only the public part.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The public part of its code.
    pub fn id(&self) -> &str {
        self.code.get(..ID_CHARS).unwrap_or(&self.code)
    }

    /// Whether a player has to be told its code.
    pub fn needs_code(&self) -> bool {
        self.code.len() <= ID_CHARS
    }

    /// The UDP address of a member; or if it [has a relay](Self::has_relay), that one's HTTP address.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The name of the player who shows it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of its sync model.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The seats that people hold.
    pub fn players(&self) -> u8 {
        self.players
    }

    /// All its seats.
    pub fn seats(&self) -> u8 {
        self.seats
    }

    /// Whether its match has begun. It can still be joined.
    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Whether its founder runs a relay, through which browsers can join too.
    pub fn has_relay(&self) -> bool {
        self.has_relay
    }
}

/// The games on this network, kept up to date for as long as this lives. It never blocks.
pub struct LanGames {
    browser: Result<Browser, String>,
    /// The name of the service that shows each game.
    services: Vec<String>,
    games: Vec<LanGame>,
}

impl LanGames {
    /// Starts looking.
    pub fn start() -> Self {
        Self { browser: Browser::start(), services: Vec::new(), games: Vec::new() }
    }

    /// The games that are known now, in the order in which they were found.
    pub fn poll(&mut self) -> &[LanGame] {
        while let Some((service, game)) = self.browser.as_mut().ok().and_then(Browser::poll) {
            self.note(service, game);
        }
        &self.games
    }

    /// Why it cannot look, if it cannot. A browser never can.
    pub fn error(&self) -> Option<&str> {
        self.browser.as_ref().err().map(String::as_str)
    }

    /// A room that has passed to another member keeps its place.
    fn note(&mut self, service: String, game: Option<LanGame>) {
        let same_room = |game: &LanGame| self.games.iter().position(|old| old.code == game.code);
        let place = self.services.iter().position(|old| *old == service);
        match (place.or_else(|| same_room(game.as_ref()?)), game) {
            (Some(place), Some(game)) => {
                (self.services[place], self.games[place]) = (service, game)
            }
            (Some(place), None) => drop((self.services.remove(place), self.games.remove(place))),
            (None, Some(game)) if self.games.len() < MOST_GAMES => {
                self.services.push(service);
                self.games.push(game);
            }
            (None, _) => {}
        }
    }
}

impl fmt::Debug for LanGames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.games).finish()
    }
}

/// Shows a game to this network, for as long as this lives.
#[derive(Default)]
pub struct Advert {
    shown: Option<(LanGame, Result<Announcer, String>)>,
}

impl Advert {
    /// Shows `game` in place of the last. A failure is logged: the room still works by its address.
    pub fn show(&mut self, game: LanGame) {
        if self.shown.as_ref().is_some_and(|(shown, _)| *shown == game) {
            return;
        }
        let mut announcer = self.shown.take().map_or_else(Announcer::start, |(_, old)| old);
        let outcome = announcer.as_mut().map_err(|error| error.clone());
        if let Err(error) = outcome.and_then(|announcer| announcer.announce(&game)) {
            tracing::warn!(error, "cannot show the game to this network");
        }
        self.shown = Some((game, announcer));
    }
}

impl fmt::Debug for Advert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Advert").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_65th_game_is_left_out_until_another_has_gone() {
        let mut list = LanGames { browser: Err(String::new()), services: vec![], games: vec![] };
        let game = |nth: u16| LanGame::new("tag", &nth.to_string(), ([127, 0, 0, 1], nth).into());
        (0..=64).for_each(|nth| list.note(nth.to_string(), Some(game(nth))));
        assert_eq!(list.poll(), Vec::from_iter((0..64).map(game)));
        list.note(0.to_string(), None);
        list.note(64.to_string(), Some(game(64)));
        assert_eq!(list.poll(), Vec::from_iter((1..=64).map(game)));
    }
}
