//! `bot`: real predicting clients, played by the game's bot.

use std::sync::Arc;
use std::time::Duration;

use clap::value_parser;
use midlane_client::{Connection, JoinError, Online};
use midlane_content::Error;
use midlane_net::internal::now;
use midlane_world::{Game, Mode};

use crate::failure::Failure;
use crate::joining;
use crate::report::{self, Meter, OBSERVATION_INTERVAL, Report};

/// The pause between frames: short enough to add next to nothing to the measured delays.
const FRAME: Duration = Duration::from_millis(1);
/// A client that has heard nothing for this long when the run ends counts as disconnected.
const LOST_AFTER: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[group(id = "bot")]
pub(crate) struct Options {
    /// The lobby's address, like http://127.0.0.1:7777
    #[arg(long, value_name = "URL")]
    server: String,
    /// How many clients, up to 500; they queue together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=500))]
    count: u16,
    /// How long they play, from when all have joined; a match that ends is followed by another
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// The mode to play [default: the server's usual match]
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// Make a guest account for each, and play rated matches through the lobby's queue
    #[arg(long)]
    rated: bool,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    joining: joining::Options,
}

pub(crate) fn run<G: Game>(game: &Arc<G>, options: &Options) -> Result<(), Failure> {
    let mut join = options.joining.to(&options.server)?;
    if let Some(name) = &options.mode {
        let modes = game.modes();
        let unknown = || Failure::call(Error::unknown("mode", name, modes.iter().map(Mode::name)));
        join = join.mode(modes.iter().find(|mode| mode.name() == name).ok_or_else(unknown)?.id());
    }
    let enter = |number| {
        let lobby = join.lobby().filter(|_| options.rated);
        let guest = lobby.map(|lobby| lobby.create_guest(&format!("Bot {number}")).wait());
        let join = match guest.transpose().map_err(Failure::run)? {
            Some(guest) => join.clone().account(guest.token),
            None => join.clone(),
        };
        Ok(Online::new(game.clone(), join))
    };
    let mut bots = (1..=options.count).map(enter).collect::<Result<Vec<_>, Failure>>()?;
    while bots
        .iter()
        .any(|bot| matches!(bot.status(), Connection::Queueing | Connection::Connecting))
    {
        play_frame(&mut bots);
        if let Some(error) = bots.iter().find_map(failure) {
            return Err(Failure::run(error));
        }
    }

    let mut meters: Vec<_> = bots.iter().map(|_| Meter::default()).collect();
    let end = now() + options.seconds;
    loop {
        let at = now();
        for (bot, meter) in bots.iter_mut().zip(&mut meters) {
            bot.session().into_iter().for_each(|session| meter.observe(at, session));
            if bot.status() == Connection::Finished {
                bot.play_again();
            }
        }
        if at >= end || bots.iter().all(|bot| failure(bot).is_some()) {
            break;
        }
        while now() < end.min(at + OBSERVATION_INTERVAL) {
            play_frame(&mut bots);
        }
    }

    let mut report = Report::of(&meters);
    let lost = bots
        .iter()
        .zip(&meters)
        .filter(|(bot, meter)| is_lost(bot) || meter.never_played())
        .count();
    report.disconnects = report.disconnects.max(lost);
    report::print(&report, options.json)?;
    match bots.iter().find_map(failure) {
        _ if lost < bots.len() => Ok(()),
        Some(error) => Err(Failure::run(format!("every client lost its seat: {error}"))),
        None => Err(Failure::run("every client lost its seat: the server has gone silent")),
    }
}

fn play_frame<G: Game>(bots: &mut [Online<G>]) {
    bots.iter_mut().for_each(Online::autoplay);
    std::thread::sleep(FRAME);
}

fn failure<G: Game>(bot: &Online<G>) -> Option<JoinError> {
    if let Connection::Failed(error) = bot.status() { Some(error) } else { None }
}

fn is_lost<G: Game>(bot: &Online<G>) -> bool {
    failure(bot).is_some()
        || bot.session().is_some_and(|session| session.link_stats().silence > LOST_AFTER)
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e6);
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds above 0, up to 1000000")
}
