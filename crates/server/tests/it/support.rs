//! A tiny game, and ways to drive and question a server of it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use midlane_client::{Connection, Join, Online};
use midlane_content::{Error, Errors, Files};
use midlane_server::{Server, ServerBuilder};
use midlane_world::{
    Column, Entities, Game, Mode, Outcome, Seat, Setup, Slots, State, Step, World,
};

/// Each seat's banner shows the number that its player sends. A bot sends [`BOT`].
///
/// The stored samples hold battles of it, so its world and its input must stay as they are.
#[derive(Default)]
pub(crate) struct Banners {
    pub edition: u64,
    /// Their `bot.txt` has another number for bots.
    pub files: Option<Files>,
}

pub(crate) const BOT: u32 = 1;
/// Whoever shows this wins.
pub(crate) const WINNING: u32 = 999;
/// While anyone shows this, a tick takes the server 12 ms.
pub(crate) const SLOW: u32 = 998;
/// The rules panic, on the server, if anyone shows this, or seat 0 has that pick in the co-op mode.
pub(crate) const PANICKING: u32 = 997;
pub(crate) const PANICKING_PICK: u32 = 6;

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Banner {
    number: u32,
}

impl Banner {
    pub(crate) fn of(number: u32) -> Self {
        Self { number }
    }
}

impl Banners {
    fn bots_number(&self) -> Result<u32, Error> {
        let Some(files) = &self.files else { return Ok(BOT) };
        files.text("bot.txt")?.parse().map_err(|error| Error::new(error).in_file("bot.txt"))
    }
}

#[derive(World)]
pub(crate) struct Field {
    entities: Entities,
    banners: Column<Banner>,
}

impl Field {
    pub(crate) fn banner(&self, seat: Seat) -> Option<u32> {
        Some(self.banners.get(self.entities.avatar(seat))?.number)
    }
}

impl Game for Banners {
    type World = Field;
    type Input = Banner;
    type Event = ();

    fn setup(&self, world: &mut Field, step: &Step<Self>) {
        let is_co_op = step.setup().mode() == 4;
        assert!(!is_co_op || step.setup().pick(Seat(0)) != PANICKING_PICK, "as the test wants");
        for seat in step.seats() {
            world.spawn(seat, (Banner { number: 0 },)).unwrap();
        }
    }

    fn step(&self, world: &mut Field, step: &Step<Self>) {
        for (entity, banner) in world.banners.simulated_mut(step) {
            *banner = step.input(entity);
            match banner.number {
                SLOW if step.is_authority() => std::thread::sleep(Duration::from_millis(12)),
                PANICKING if step.is_authority() => panic!("as the test wants"),
                _ => {}
            }
        }
    }

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(if (1..=3).contains(&setup.mode()) { 2 } else { 1 })
    }

    fn modes(&self) -> Vec<Mode> {
        let co_op = Mode::co_op(4, "co-op", 1..=4);
        vec![Mode::versus(1, "1v1", 2), Mode::versus(2, "2v2", 4), Mode::raid(3, "raid", 4), co_op]
    }

    fn is_valid_pick(&self, pick: u32) -> bool {
        pick < 10
    }

    fn files(&self) -> Option<&Files> {
        self.files.as_ref()
    }

    fn with_files(&self, files: Files) -> Result<Self, Errors> {
        let game = Self { edition: files.hash(), files: Some(files) };
        game.bots_number()?;
        Ok(game)
    }

    fn content_hash(&self) -> u64 {
        self.edition
    }

    fn bot(&self, _: &Field, _: Seat, _: &Step<Self>) -> Banner {
        Banner { number: self.bots_number().unwrap() }
    }

    fn outcome(&self, world: &Field) -> Option<Outcome> {
        let slots = world.entities.slots();
        let winner = (0..slots.seats()).map(Seat).find(|&seat| world.banner(seat) == Some(WINNING));
        winner.map(|seat| Outcome::Won(slots.team_of(seat)))
    }
}

pub(crate) type Player = Online<Banners>;

/// On any free ports, with four seats, and no wait for others.
pub(crate) fn server() -> ServerBuilder<Banners> {
    Server::builder(Arc::default()).port(0).players(4).gathering(Duration::ZERO)
}

pub(crate) fn to(server: &Server<Banners>) -> Join {
    Join::new(&server.url()).unwrap()
}

pub(crate) fn player(join: Join) -> Player {
    Online::new(Arc::default(), join)
}

/// Waits for `is_done`, and returns how long that took. The limit only keeps a failure from hanging.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) -> Duration {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(4));
    }
    start.elapsed()
}

pub(crate) fn send(player: &mut Player, number: u32) {
    player.update(|_, _| Banner { number });
}

/// Plays until the status is one that `is_wanted`, and returns it.
#[track_caller]
pub(crate) fn play_until(
    player: &mut Player,
    is_wanted: impl Fn(&Connection) -> bool,
) -> Connection {
    wait_until("the status is the wanted one", || {
        send(player, 0);
        is_wanted(&player.status())
    });
    player.status()
}

/// Plays until the player has given up, and returns why.
#[track_caller]
pub(crate) fn failure(player: &mut Player) -> String {
    play_until(player, |status| matches!(status, Connection::Failed(_))).to_string()
}

/// Has every player send `number` until a room of the server shows it for them all, and each has
/// had a snapshot since: until traffic flows both ways. Returns how long that took.
#[track_caller]
pub(crate) fn all_show(server: &Server<Banners>, players: &mut [Player], number: u32) -> Duration {
    let snapshots = |players: &[Player]| -> Vec<_> {
        players.iter().map(|player| player.stats().map_or(0, |stats| stats.snapshots)).collect()
    };
    let shown = wait_until("the server has every input", || {
        players.iter_mut().for_each(|player| send(player, number));
        let shows = |field: &Field| {
            players
                .iter()
                .all(|player| player.seat().and_then(|seat| field.banner(seat)) == Some(number))
        };
        server.rooms().into_iter().any(|room| server.inspect(room, shows) == Some(true))
    });
    let before = snapshots(players);
    shown
        + wait_until("every player has a new snapshot", || {
            players.iter_mut().for_each(|player| send(player, number));
            snapshots(players).iter().zip(&before).all(|(now, before)| now > before)
        })
}

/// The value of one line of `/metrics`.
#[track_caller]
pub(crate) fn metric(server: &Server<Banners>, name: &str) -> u64 {
    let (_, _, body) = http(server, "GET /metrics", "");
    let value = body.lines().find_map(|line| line.strip_prefix(&format!("midlane_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {body}")).parse().unwrap()
}

/// The status, the lower-cased headers and the body of the answer. `head` is a method and a path,
/// then any headers on lines of their own.
pub(crate) fn http(server: &Server<Banners>, head: &str, body: &str) -> (u16, String, String) {
    let (target, headers) = head
        .split_once('\n')
        .map_or((head, String::new()), |(target, header)| (target, format!("{header}\r\n")));
    let length = body.len();
    let request = format!(
        "{target} HTTP/1.1\r\nhost: test\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    );
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = Vec::new();
    // A server that refuses a body unread may reset the connection after its answer.
    stream.read_to_end(&mut answer).ok();
    let answer = String::from_utf8_lossy(&answer);
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), head.to_lowercase(), body.to_owned())
}
