//! `join`: enters a room.

use std::net::SocketAddr;

use clap::{ArgGroup, value_parser};
use midlane_client::Join;
use midlane_sync::mesh::RoomCode;
use midlane_world::{Game, Setup};

use super::member::Flags;
use crate::Cli;
use crate::failure::Failure;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("venue").required(true))]
pub(crate) struct Enter {
    /// The room's code, like 7KQ2-M9XD4T
    code: RoomCode,
    /// Look for the room on this network
    #[arg(long, group = "venue")]
    lan: bool,
    /// Meet at this server's relay, like http://127.0.0.1:7777
    #[arg(long, value_name = "URL", group = "venue")]
    relay: Option<String>,
    /// Enter by the member at this address
    #[arg(long, value_name = "IP:PORT", group = "venue")]
    at: Option<SocketAddr>,
    /// In a match that has started, ask for this seat, from 0 [default: any bot's]
    #[arg(long, value_name = "N", conflicts_with = "spectate", value_parser = value_parser!(u8).range(..i64::from(Setup::MAX_SEATS)))]
    seat: Option<u8>,
    #[command(flatten)]
    member: Flags,
}

impl Enter {
    pub(crate) fn run<G: Game>(&self, cli: Cli<G>) -> Result<(), Failure> {
        let join = match (&self.relay, self.at) {
            (Some(url), _) => Join::new(url).map_err(Failure::call)?,
            (None, Some(address)) => Join::lan().at(address),
            (None, None) => Join::lan(),
        };
        let mut join = join.room(&self.code.to_string()).map_err(Failure::call)?;
        if let Some(seat) = self.seat {
            join = join.seat(midlane_world::Seat(seat));
        }
        self.member.play(cli, join, |room| {
            format!("In room {}, which plays {}", room.code(), room.model())
        })
    }
}
