//! What `host` and `join` do once they know their room: play in it, and report.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use midlane_client::{Connection, Join, JoinError, Online, RoomView};
use midlane_net::internal::now;
use midlane_sync::mesh::Member;
use midlane_world::Game;
use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::bot::seconds;
use crate::failure::{Failure, print};
use crate::report::{self, Meter, OBSERVATION_INTERVAL, Report};
use crate::serve::folder;
use crate::{Cli, joining};

/// The pause between frames: short enough to add next to nothing to the measured delays.
const FRAME: Duration = Duration::from_millis(2);
/// How long it stays after the match, for the others to hear of its end.
const AFTERMATH: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[group(id = "member")]
pub(super) struct Flags {
    /// Play in a window
    #[arg(long, conflicts_with_all = ["bot", "seconds", "json"])]
    pub window: bool,
    /// Let the game's bot play, and report how it went [the default]
    #[arg(long)]
    bot: bool,
    /// Watch instead of playing
    #[arg(long)]
    spectate: bool,
    /// What the others call this player
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// What to play as, by the game's number for it; 0 leaves it to the rules
    #[arg(long, value_name = "N", default_value_t = 0)]
    pick: u32,
    /// Leave after this long in the match [default: at its end]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Write the match's replay; in the host models, only the host and its successor can
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Where both states are saved if two peers' hashes differ
    #[arg(long, value_name = "DIR", default_value = ".", value_parser = folder)]
    desync_dir: PathBuf,
    /// Print the report as one JSON object, and the rest on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    joining: joining::Options,
}

/// What one member saw. `docs/peers.md` explains each figure.
#[derive(Default, Serialize)]
struct Seen {
    model: &'static str,
    seat: Option<u8>,
    carrier: Option<String>,
    members: usize,
    direct_members: usize,
    host_changes: usize,
    longest_pause_ms: u128,
    last_tick: u32,
    finished: bool,
    desyncs: usize,
    #[serde(skip)]
    host: Option<Member>,
    /// The count of snapshots or, under input sync, the tick; and when it last grew.
    #[serde(skip)]
    progress: Option<(u64, Duration)>,
}

#[derive(Serialize)]
struct Whole {
    #[serde(flatten)]
    seen: Seen,
    #[serde(flatten)]
    play: Report,
}

impl Flags {
    /// Prints what `greet` says of the room, once this member is in it.
    pub(super) fn play<G: Game>(
        &self,
        mut cli: Cli<G>,
        join: Join,
        greet: impl FnOnce(RoomView) -> String,
    ) -> Result<(), Failure> {
        let no_window = || Failure::call("this game has no window; leave out --window");
        let window = self.window.then(|| cli.window.take().ok_or_else(no_window)).transpose()?;
        if !cli.game.is_valid_pick(self.pick) {
            return Err(Failure::call(format!("this game has no pick {}", self.pick)));
        }
        let mut join = self.joining.apply(join).name(&self.name).pick(self.pick);
        if self.spectate {
            join = join.spectate();
        }
        if let Some(path) = &self.record {
            let unwritable =
                |error| Failure::call(format!("cannot write {}: {error}", path.display()));
            let file = File::options().append(true).create(true).open(path).map_err(unwritable)?;
            if file.metadata().is_ok_and(|file| file.len() > 0) {
                eprintln!("warning: {} is kept; this replay gets a number", path.display());
            }
            join = join.record(path);
        }
        let mut online = Online::new(cli.game, join.save_desyncs(&self.desync_dir));
        play_until(&mut online, |online| online.room().is_some())?;
        self.say(&online.room().map(greet).unwrap_or_default())?;
        match window {
            Some(window) => window(online)
                .map_err(|error| Failure::run(format!("{error} (leave out --window)"))),
            None => self.measure(online),
        }
    }

    fn measure<G: Game>(&self, mut online: Online<G>) -> Result<(), Failure> {
        play_until(&mut online, |online| online.tick().is_some())?;
        self.say(
            &online.seat().map_or("Watching".into(), |seat| format!("Playing in seat {}", seat.0)),
        )?;
        let is_interrupted = interruption().map_err(Failure::run)?;
        let (mut seen, mut meter) = (Seen::default(), Meter::default());
        let (mut end, mut observe_at) =
            (self.seconds.map_or(Duration::MAX, |span| now() + span), now());
        let outcome = play_until(&mut online, |online| {
            let at = now();
            seen.observe(at, online);
            if let Some(session) = online.session().filter(|_| at >= observe_at) {
                meter.observe(at, session);
                observe_at = at + OBSERVATION_INTERVAL;
            }
            if seen.finished {
                end = end.min(at + AFTERMATH);
            }
            at >= end || is_interrupted.load(Ordering::Relaxed)
        });
        drop(online);
        let desyncs = seen.desyncs;
        report::print(&Whole { seen, play: Report::of(&[meter]) }, self.json)?;
        if self
            .record
            .as_ref()
            .is_some_and(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0))
        {
            eprintln!("warning: nothing was recorded; this guest never held the whole match");
        }
        match desyncs {
            0 => outcome,
            _ => Err(Failure::run("the peers' states differ; the message above says where")),
        }
    }

    fn say(&self, text: &str) -> Result<(), Failure> {
        if !self.json {
            return print(text);
        }
        eprintln!("{text}");
        Ok(())
    }
}

impl Seen {
    fn observe<G: Game>(&mut self, now: Duration, online: &Online<G>) {
        let (Some(room), Some(session)) = (online.room(), online.session()) else { return };
        (self.model, self.desyncs) = (room.model().name(), self.desyncs.max(room.desyncs().len()));
        self.seat = online.seat().map(|seat| seat.0).or(self.seat);
        self.carrier = online.carrier().map(|carrier| carrier.to_string());
        self.last_tick = online.tick().map_or(self.last_tick, |tick| tick.0);
        self.finished = online.outcome().is_some();
        if let Some(mesh) = session.mesh() {
            let direct = mesh.members().filter(|&member| mesh.address(member).is_some()).count();
            self.members = self.members.max(mesh.members().count() + 1);
            self.direct_members = self.direct_members.max(direct);
        }
        if let Some(host) = session.host().filter(|_| room.model().is_hosted()) {
            self.host_changes +=
                usize::from(self.host.replace(host).is_some_and(|old| old != host));
        }
        let news = match room.model().is_input_sync() {
            true => self.last_tick.into(),
            false => online.stats().map_or(0, |stats| stats.snapshots),
        };
        let (count, since) = self.progress.get_or_insert((news, now));
        if !self.finished {
            self.longest_pause_ms = self.longest_pause_ms.max((now - *since).as_millis());
        }
        if news != *count {
            (*count, *since) = (news, now);
        }
    }
}

/// Set by Ctrl-C or SIGTERM, so that the member leaves with a goodbye.
fn interruption() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(flag)
}

fn play_until<G: Game>(
    online: &mut Online<G>,
    mut is_done: impl FnMut(&Online<G>) -> bool,
) -> Result<(), Failure> {
    loop {
        online.autoplay();
        match online.status() {
            Connection::Failed(error @ JoinError::BadSetting(_)) => {
                return Err(Failure::call(error));
            }
            Connection::Failed(error) => return Err(Failure::run(error)),
            _ if is_done(online) => return Ok(()),
            _ => std::thread::sleep(FRAME),
        }
    }
}
