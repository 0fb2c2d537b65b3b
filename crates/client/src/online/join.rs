//! What to play, where and how.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use midlane_link::sim::Conditions;
use midlane_net::{Carrier, JoinError, LanGame, Lobby};
use midlane_sync::mesh::RoomCode;
use midlane_sync::{Model, RoomOptions, SessionOptions};
use midlane_world::{Game, Mode, Seat, Setup};

#[derive(Clone)]
pub(super) enum Goal {
    Queue,
    Bots,
    Host(Model),
    Room,
    Raid,
    Replay(Arc<[u8]>),
}

/// What an [`Online`](crate::Online) plays, where and how. It is all that differs between models.
///
/// ```
/// # use midlane_client::Join;
/// # use midlane_sync::Model;
/// let server = Join::new("http://127.0.0.1:7777")?.name("悟空").pick(1);
/// let on_the_server = server.clone().queue();
/// let through_its_relay = server.clone().host(Model::Rollback);
/// let with_a_friend = server.room("7KQ2-M9XD4T")?;
/// let with_no_internet = Join::lan().host(Model::Lockstep);
/// # Ok::<(), midlane_client::JoinError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Join {
    pub(super) goal: Goal,
    pub(super) lobby: Option<Lobby>,
    pub(super) account: Option<String>,
    pub(super) token: Option<String>,

    pub(super) name: String,
    pub(super) pick: u32,
    pub(super) seat: Option<Seat>,
    pub(super) is_spectator: bool,
    pub(super) mode: Option<u8>,
    pub(super) defender: Option<String>,
    pub(super) companions: Vec<u32>,

    pub(super) code: Option<RoomCode>,
    /// A member of the room to enter, or the socket of the room to found.
    pub(super) address: Option<SocketAddr>,
    /// Where this network's other devices reach the server, if it runs on this one.
    pub(super) gateway: Option<SocketAddr>,
    /// Whether the room is shown to this network.
    pub(super) is_nearby: bool,
    pub(super) is_private: bool,
    /// The last match's setup, if the others who played it may be founding this same room.
    pub(super) rematch: Option<Setup>,
    pub(super) seats: Option<u32>,
    pub(super) tick_ms: Option<u32>,
    pub(super) start_at: Option<usize>,
    pub(super) record: Option<PathBuf>,
    pub(super) desync_dir: Option<PathBuf>,
    pub(super) room_options: RoomOptions,

    pub(super) carrier: Option<Carrier>,
    pub(super) link: Option<Conditions>,
    pub(super) options: SessionOptions,
    /// Whether the token is kept in the tab, for after a reload.
    #[cfg(target_arch = "wasm32")]
    pub(super) is_from_page: bool,
}

/// Where.
impl Join {
    /// Through the server at `url`, such as `http://127.0.0.1:7777`. By default it [queues](Self::queue).
    ///
    /// # Errors
    /// If `url` is not the address of a server.
    pub fn new(url: &str) -> Result<Self, JoinError> {
        let lobby = Some(Lobby::new(url)?);
        Ok(Self { goal: Goal::Queue, lobby, is_nearby: false, ..Self::lan() })
    }

    /// On this network, with no server. By default it plays [bots](Self::bots).
    pub fn lan() -> Self {
        Self {
            goal: Goal::Bots,
            lobby: None,
            account: None,
            token: None,
            name: String::new(),
            pick: 0,
            seat: None,
            is_spectator: false,
            mode: None,
            defender: None,
            companions: Vec::new(),
            code: None,
            address: None,
            gateway: None,
            is_nearby: true,
            is_private: false,
            rematch: None,
            seats: None,
            tick_ms: None,
            start_at: None,
            record: None,
            desync_dir: None,
            room_options: RoomOptions::default(),
            carrier: None,
            link: None,
            options: SessionOptions::default(),
            #[cfg(target_arch = "wasm32")]
            is_from_page: false,
        }
    }

    /// Joins the server that the page came from, as its query or its fragment says: `carrier=NAME`,
    /// `link=PRESET`, `watch`, `name=TEXT`, `room=CODE`, `host=MODEL`, `seats=N`, `start=N`. The tab
    /// remembers its seat, so a reload returns to it. Only in a web build.
    ///
    /// # Errors
    /// If the page did not come over HTTP, or one of those settings cannot be read.
    #[cfg(any(target_arch = "wasm32", doc))]
    pub fn from_page() -> Result<Self, JoinError> {
        Self::read_page()
    }

    /// On this network, and not through the server; unless that is a [gateway](Self::gateway).
    pub fn nearby(self) -> Self {
        Self { lobby: self.lobby.filter(|_| self.gateway.is_some()), is_nearby: true, ..self }
    }

    /// Says that the server runs on this device, and that others reach it at `address`. A room that
    /// is hosted [nearby](Self::nearby) then uses its relay, so that browsers can join.
    pub fn gateway(self, address: SocketAddr) -> Self {
        Self { gateway: Some(address), ..self }
    }

    /// For a room with no server: the address to host it on, by default any; or that of a member to
    /// enter it by, instead of looking for it. On loopback, nothing is shown to the network.
    pub fn at(self, address: SocketAddr) -> Self {
        Self { address: Some(address), is_nearby: !address.ip().is_loopback(), ..self }
    }
}

/// What. Each of the first seven replaces the last, and drops any [seat to return to](Self::rejoin).
impl Join {
    /// A match on the server. With an [account](Self::account) it waits in the rated queue.
    pub fn queue(self) -> Self {
        self.aim(Goal::Queue)
    }

    /// A match at once, with bots in the empty seats: on the server, or with none, on this device.
    pub fn bots(self) -> Self {
        self.aim(Goal::Bots)
    }

    /// A new room of peers, which meets at the server's relay if there is a server.
    pub fn host(self, model: Model) -> Self {
        self.aim(Goal::Host(model))
    }

    /// The room with this code, at the server's relay; or with no server, on this network.
    ///
    /// # Errors
    /// If `code` is not a room code.
    pub fn room(self, code: &str) -> Result<Self, JoinError> {
        let code = code.parse::<RoomCode>().map_err(|error| JoinError::Room(error.to_string()))?;
        Ok(self.aim(Goal::Room).code(code))
    }

    /// A game that [`LanGames`](crate::LanGames) has found. If it
    /// [needs a code](LanGame::needs_code), give that to [`room`](Self::room) next.
    pub fn lan_game(self, game: &LanGame) -> Self {
        let lobby =
            game.has_relay().then(|| Lobby::new(&game.address().to_string()).ok()).flatten();
        let (code, is_private) = (game.code().parse().ok(), game.needs_code());
        let address = Some(game.address());
        Self {
            lobby,
            code,
            is_private,
            address,
            is_nearby: true,
            gateway: None,
            ..self.aim(Goal::Room)
        }
    }

    /// An offline battle against a stored team, which the server orders and judges. It needs an
    /// [account](Self::account).
    pub fn raid(self) -> Self {
        self.aim(Goal::Raid)
    }

    /// The replay that this file holds.
    pub fn replay(self, file: impl Into<Arc<[u8]>>) -> Self {
        self.aim(Goal::Replay(file.into()))
    }

    /// The [id](Mode::id) of the mode to play; by default the usual one.
    pub fn mode(self, mode: u8) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// The id of the player to [raid](Self::raid); by default the nearest in rating.
    pub fn against(self, player: impl Into<String>) -> Self {
        Self { defender: Some(player.into()), ..self }
    }

    /// The picks of the bots that go on a [raid](Self::raid) with the player.
    pub fn companions(self, picks: &[u32]) -> Self {
        Self { companions: picks.into(), ..self }
    }

    /// The code of a room that is [hosted](Self::host) here, instead of a random one; or of a
    /// [game](Self::lan_game) that needs one.
    pub fn code(self, code: RoomCode) -> Self {
        Self { code: Some(code), ..self }
    }

    /// The seats of a match that is hosted here; by default the mode's, or two.
    pub fn seats(self, seats: u32) -> Self {
        Self { seats: Some(seats), ..self }
    }

    /// The length of a tick of a match that is hosted here; by default 16.
    pub fn tick_ms(self, tick_ms: u32) -> Self {
        Self { tick_ms: Some(tick_ms), ..self }
    }

    /// Starts a room's match once this many are in it, without [`Online::start`](crate::Online::start).
    pub fn start_at(self, members: usize) -> Self {
        Self { start_at: Some(members), ..self }
    }

    /// Shows a room to this network without its code, so that only those who are told it get in.
    pub fn private(self) -> Self {
        Self { is_private: true, ..self }
    }
}

/// Who.
impl Join {
    /// What the others in a room call this player. A server knows the account's name.
    pub fn name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// What to play as, such as a hero. Zero leaves it to the rules.
    pub fn pick(self, pick: u32) -> Self {
        Self { pick, ..self }
    }

    /// The seat to ask for in a room whose match has started; by default any bot's.
    pub fn seat(self, seat: Seat) -> Self {
        Self { seat: Some(seat), ..self }
    }

    /// The token of the player's account on the server.
    pub fn account(self, token: impl Into<String>) -> Self {
        let token = token.into();
        Self {
            lobby: self.lobby.map(|lobby| lobby.with_token(&token)),
            account: Some(token),
            ..self
        }
    }

    /// Takes back the seat of an earlier [`Online::rejoin_token`](crate::Online::rejoin_token). If
    /// that seat is gone, it does what it would have done without the token.
    pub fn rejoin(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Watches instead of playing: the room, or the server's newest match if it admits spectators.
    pub fn spectate(self) -> Self {
        Self { is_spectator: true, ..self }
    }
}

/// How.
impl Join {
    /// Uses this carrier only. Otherwise it is UDP (WebRTC in a browser), or WebSocket while UDP is
    /// blocked.
    pub fn carrier(self, carrier: Carrier) -> Self {
        Self { carrier: Some(carrier), ..self }
    }

    /// Puts a simulated link, with these conditions each way, on top of the real one.
    pub fn link(self, conditions: Conditions) -> Self {
        Self { link: Some(conditions), ..self }
    }

    /// How the client keeps time and draws.
    pub fn options(self, options: SessionOptions) -> Self {
        Self { options, ..self }
    }

    /// How a match is run while this device is its host.
    pub fn room_options(self, room_options: RoomOptions) -> Self {
        Self { room_options, ..self }
    }

    /// Writes the replay of a room's match to `file`. No file that holds anything is overwritten: a
    /// number is added to the name. In the host models, only the host and its successor can record.
    pub fn record(self, file: impl Into<PathBuf>) -> Self {
        Self { record: Some(file.into()), ..self }
    }

    /// Saves both states in `folder`, as replays, when this peer's hash and another's differ.
    pub fn save_desyncs(self, folder: impl Into<PathBuf>) -> Self {
        Self { desync_dir: Some(folder.into()), ..self }
    }
}

impl Join {
    /// The server's lobby, called with the account's token, for menus.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// Whether there is a seat to return to, as after a page's reload.
    pub(crate) fn has_seat(&self) -> bool {
        self.token.is_some()
    }

    /// Whether it needs no menu: it has a seat, or a page's address has said what to play.
    pub fn is_decided(&self) -> bool {
        self.has_seat()
            || self.is_spectator
            || self.mode.is_some()
            || !matches!(self.goal, Goal::Queue | Goal::Bots)
    }

    /// The same server, reached in the same way, with nothing chosen: what a menu starts from.
    pub fn undecided(self) -> Self {
        Self {
            goal: if self.lobby.is_some() { Goal::Queue } else { Goal::Bots },
            is_nearby: self.lobby.is_none(),
            lobby: self.lobby,
            gateway: self.gateway,
            carrier: self.carrier,
            link: self.link,
            options: self.options,
            #[cfg(target_arch = "wasm32")]
            is_from_page: self.is_from_page,
            ..Self::lan()
        }
    }

    /// A menu makes new plans from an old `Join`, so nothing that was one room's carries over.
    fn aim(mut self, goal: Goal) -> Self {
        if matches!(self.goal, Goal::Host(_) | Goal::Room) {
            (self.address, self.start_at, self.seat, self.rematch) = (None, None, None, None);
        }
        Self { goal, token: None, code: None, ..self }
    }

    pub(super) fn set_token(&mut self, token: Option<String>) {
        #[cfg(target_arch = "wasm32")]
        if self.is_from_page {
            super::page::store_token(token.as_deref());
        }
        self.token = token;
    }

    pub(super) fn chosen_mode(&self, game: &impl Game) -> Result<Option<Mode>, JoinError> {
        let find = |id| {
            let mode = game.modes().into_iter().find(|mode| mode.id() == id);
            mode.ok_or_else(|| JoinError::BadSetting(format!("this game has no mode {id}")))
        };
        self.mode.map(find).transpose()
    }

    pub(super) fn mode_name(&self, game: &impl Game) -> Result<Option<String>, JoinError> {
        Ok(self.chosen_mode(game)?.map(|mode| mode.name().into()))
    }

    pub(super) fn own_address(&self) -> SocketAddr {
        self.address.unwrap_or((Ipv4Addr::UNSPECIFIED, 0).into())
    }
}

/// Leaves out the tokens, so that they never reach a log.
impl std::fmt::Debug for Join {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Join")
            .field("lobby", &self.lobby)
            .field("code", &self.code)
            .finish_non_exhaustive()
    }
}
