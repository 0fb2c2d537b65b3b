//! `games`: the rooms on this network.

use std::time::Duration;

use midlane_client::{LanGame, LanGames};
use midlane_net::internal::now;
use midlane_world::Game;
use serde::Serialize;

use crate::bot::seconds;
use crate::failure::{Failure, print};

#[derive(clap::Args)]
pub(crate) struct Games {
    /// How long to listen
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Print the list as one JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    code: Option<&'a str>,
    name: &'a str,
    model: &'a str,
    players: u8,
    seats: u8,
    started: bool,
    address: String,
}

impl<'a> Row<'a> {
    fn of(game: &'a LanGame) -> Self {
        Self {
            code: Some(game.code()).filter(|_| !game.needs_code()),
            name: game.name(),
            model: game.model(),
            players: game.players(),
            seats: game.seats(),
            started: game.has_started(),
            address: game.address().to_string(),
        }
    }
}

impl Games {
    pub(crate) fn run<G: Game>(&self) -> Result<(), Failure> {
        let (mut games, until) = (LanGames::start(), now() + self.seconds);
        if let Some(error) = games.error() {
            return Err(Failure::run(format!("cannot listen to this network: {error}")));
        }
        while now() < until {
            games.poll();
            std::thread::sleep(Duration::from_millis(20));
        }
        let ours = games.poll().iter().filter(|game| game.game() == G::NAME);
        let rows: Vec<_> = ours.map(Row::of).collect();
        if self.json {
            return print(serde_json::to_string(&rows).map_err(Failure::run)?);
        }
        if rows.is_empty() {
            return print("No room is open on this network. `host --lan` opens one.");
        }
        rows.iter().try_for_each(|Row { code, name, model, players, seats, started, address }| {
            let (code, state) =
                (code.unwrap_or("(private)"), if *started { "playing" } else { "waiting" });
            print(format_args!(
                "{code:<13}{model:<10}{players}/{seats}  {state}  {address}  {name}"
            ))
        })
    }
}
