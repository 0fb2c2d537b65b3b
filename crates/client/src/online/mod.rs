//! A player's end of any kind of match, with no window.

mod connection;
mod content;
mod dedicated;
mod join;
#[cfg(target_arch = "wasm32")]
mod page;
mod raid;
mod room;
mod stage;
mod wire;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use midlane_link::sim::Conditions;
pub use midlane_net::{Carrier, JoinError, LanGame, LanGames};
use midlane_net::{internal::now, protocol};
use midlane_sync::replay::{Replay, Viewer};
use midlane_sync::{Notice, Session, Stats, Status};
use midlane_world::{Game, Outcome, Seat, Setup, Tick};

pub use self::connection::Connection;
use self::dedicated::Dedicated;
use self::join::Goal;
pub use self::join::Join;
use self::raid::Raid;
pub use self::room::RoomView;
use self::room::{Room, Token};
use self::stage::{Hands, Stage};

enum Source<G: Game> {
    /// Nothing starts before the first update.
    Idle,
    Dedicated(Box<Dedicated<G>>),
    Room(Box<Room<G>>),
    Raid(Box<Raid<G>>),
    Replay(Box<Viewer<G>>),
}

/// A player in a match: on a server, in a room of peers, on a raid or in a replay, as its [`Join`]
/// says. It picks a carrier, predicts, and finds its way back to its seat when the connection is
/// lost. It needs no window, and never blocks; but dropping it may take 250 ms to leave a room.
///
/// ```no_run
/// # use midlane_client::{Connection, Join, Online};
/// # fn play<G: midlane_world::Game>(game: G, input: G::Input) -> Result<(), midlane_client::JoinError> {
/// let mut online = Online::new(std::sync::Arc::new(game), Join::new("http://127.0.0.1:7777")?);
/// while online.status() != Connection::Finished {
///     online.update(|_world, _tick| input);
///     if let Some(world) = online.picture() { /* draw it */ }
/// }
/// # Ok(()) }
/// ```
pub struct Online<G: Game> {
    /// As it was built, whatever content a match has brought.
    game: Arc<G>,
    join: Join,
    source: Source<G>,
    is_hidden: bool,
    failure: Option<JoinError>,
}

impl<G: Game> Online<G> {
    /// Joining starts with the first [`update`](Self::update), so that no match begins while the
    /// client is still loading. Whatever goes wrong from then on shows in [`status`](Self::status).
    pub fn new(game: Arc<G>, join: Join) -> Self {
        let missing = join.carrier.filter(|carrier| !carrier.is_available());
        let failure = missing.map(JoinError::NoSuchCarrier);
        Self { game, join, source: Source::Idle, is_hidden: false, failure }
    }

    /// Call it once a frame. For each tick that is due, `input` gets the predicted world and the
    /// tick that its answer is for.
    pub fn update(&mut self, mut input: impl FnMut(&G::World, Tick) -> G::Input) {
        self.pump(Hands::Player(&mut input));
    }

    /// As [`update`](Self::update), with the inputs of the game's bot.
    pub fn autoplay(&mut self) {
        self.pump(Hands::Bot);
    }

    /// The world to draw now, blended and smoothed. `None` until there is one.
    pub fn picture(&mut self) -> Option<&G::World> {
        self.stage_mut()?.picture(now())
    }

    /// The next news of an event: predicted, confirmed or cancelled.
    pub fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        self.stage_mut()?.poll_event()
    }

    /// Gives up this match, over or not, for another of its kind. The members of a room who all
    /// ask for that meet in a new one.
    pub fn play_again(&mut self) {
        if let Source::Room(room) = &self.source {
            room.plan_rematch(&mut self.join);
        }
        self.join.set_token(None);
        *self = Self::new(self.game.clone(), self.join.clone());
    }

    /// Gives up this match for good. Unlike dropping it, this has a page forget its seat.
    pub fn leave(mut self) {
        self.join.set_token(None);
    }

    /// Starts a room's match, with bots in the empty seats, if this player [may](RoomView::may_start).
    pub fn start(&mut self) {
        if let Source::Room(room) = &mut self.source {
            room.start(&self.game);
        }
    }

    /// Changes what to play as: in a room that is still gathering, and in later matches.
    pub fn set_pick(&mut self, pick: u32) {
        self.join.pick = pick;
        if let Source::Room(room) = &mut self.source {
            room.set_pick(pick);
        }
    }

    /// Says that frames are about to stop, as in a hidden tab, or have come back. Update once more
    /// after it: a host then hands its match to a successor.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
        self.session_mut().into_iter().for_each(|session| session.set_hidden(is_hidden));
    }

    /// Starts or changes the [simulated link](Join::link) of a live match.
    pub fn set_link(&mut self, conditions: Conditions) {
        match &mut self.source {
            Source::Dedicated(dedicated) => {
                let wire = dedicated.seated.as_mut().and_then(|seated| seated.wire.as_mut());
                wire.into_iter().for_each(|wire| wire.simulate(now(), &conditions));
            }
            Source::Room(room) => {
                room.wire_mut().into_iter().for_each(|wire| wire.simulate(now(), &conditions));
            }
            _ => {}
        }
        self.join.link = Some(conditions);
    }

    /// How it stands.
    pub fn status(&self) -> Connection {
        match (&self.failure, &self.source) {
            (Some(error), _) => Connection::Failed(error.clone()),
            (_, Source::Idle) if matches!(self.join.goal, Goal::Queue) => Connection::Queueing,
            (_, Source::Dedicated(dedicated)) => dedicated.status(),
            (_, Source::Room(room)) => room.status(),
            _ => {
                self.stage().map_or(Connection::Connecting, |it| Connection::of(it.status(), false))
            }
        }
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.stage()?.status() {
            Status::Finished(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// The player's seat; `None` before the match, and for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.stage()?.seat()
    }

    /// The name of the person in a seat, where that is known. Show it as text, never as markup.
    pub fn name(&self, seat: Seat) -> Option<&str> {
        match &self.source {
            Source::Dedicated(dedicated) => dedicated.name(seat),
            Source::Room(room) => room.name(seat),
            _ => self.raid()?.record.seats.get(usize::from(seat.0))?.name.as_deref(),
        }
    }

    /// The match's seats, mode and picks.
    pub fn setup(&self) -> Option<&Setup> {
        self.stage()?.setup()
    }

    /// The last tick that was played here, against which to read the own entities' timers.
    pub fn tick(&self) -> Option<Tick> {
        self.stage()?.tick()
    }

    /// The world after that tick, exact and unsmoothed.
    pub fn world(&self) -> Option<&G::World> {
        self.stage()?.world()
    }

    /// The rules, with the content of the match.
    pub fn game(&self) -> &Arc<G> {
        self.stage().map_or(&self.game, Stage::game)
    }

    /// What it was asked to play.
    pub fn join(&self) -> &Join {
        &self.join
    }

    /// A secret that gets this seat back through [`Join::rejoin`], say after the app is restarted.
    pub fn rejoin_token(&self) -> Option<&str> {
        self.join.token.as_deref()
    }

    /// What the session has measured. It starts from zero after a rejoin.
    pub fn stats(&self) -> Option<&Stats> {
        self.session()?.stats()
    }

    /// The round trip, loss and traffic of a live match.
    pub fn link_stats(&self) -> Option<midlane_link::Stats> {
        Some(self.session()?.link_stats())
    }

    /// The carrier to the server or the room, once there is one.
    pub fn carrier(&self) -> Option<Carrier> {
        match &self.source {
            Source::Dedicated(dedicated) => Some(dedicated.seated.as_ref()?.carrier),
            Source::Room(room) => room.carrier(),
            _ => None,
        }
    }

    /// The room of peers that it is in.
    pub fn room(&self) -> Option<RoomView<'_>> {
        if let Source::Room(room) = &self.source { room.view() } else { None }
    }

    /// What the server last said of a raid: at its end, the verdict.
    pub fn raid(&self) -> Option<&protocol::Battle> {
        if let Source::Raid(raid) = &self.source { raid.standing.as_ref() } else { None }
    }

    /// The viewer of a replay.
    pub fn viewer(&self) -> Option<&Viewer<G>> {
        if let Source::Replay(viewer) = &self.source { Some(viewer) } else { None }
    }

    /// The viewer of a replay, to pause it, seek, or change its speed or its fog.
    pub fn viewer_mut(&mut self) -> Option<&mut Viewer<G>> {
        if let Source::Replay(viewer) = &mut self.source { Some(viewer) } else { None }
    }

    /// The session of a live match. A rejoin replaces it.
    pub fn session(&self) -> Option<&Session<G>> {
        match &self.source {
            Source::Dedicated(dedicated) => Some(&dedicated.seated.as_ref()?.session),
            Source::Room(room) => room.session(),
            _ => None,
        }
    }

    pub(crate) fn session_mut(&mut self) -> Option<&mut Session<G>> {
        match &mut self.source {
            Source::Dedicated(dedicated) => Some(&mut dedicated.seated.as_mut()?.session),
            Source::Room(room) => room.session_mut(),
            _ => None,
        }
    }

    fn stage(&self) -> Option<&dyn Stage<G>> {
        Some(match &self.source {
            Source::Raid(raid) => raid.battle.as_ref()?,
            Source::Replay(viewer) => &**viewer,
            _ => self.session()?,
        })
    }

    fn stage_mut(&mut self) -> Option<&mut dyn Stage<G>> {
        Some(match &mut self.source {
            Source::Idle => return None,
            Source::Dedicated(dedicated) => &mut dedicated.seated.as_mut()?.session,
            Source::Room(room) => room.session_mut()?,
            Source::Raid(raid) => raid.battle.as_mut()?,
            Source::Replay(viewer) => &mut **viewer,
        })
    }

    /// After a failure the last picture stays, to be drawn behind the message.
    fn pump(&mut self, hands: Hands<G>) {
        if self.failure.is_some() {
            return;
        }
        let had_stage = self.stage().is_some();
        match self.pump_source(now(), hands) {
            // A token from before this client started may well have outlived its match.
            Err(JoinError::SeatGone) if !had_stage && self.join.token.is_some() => {
                self.play_again()
            }
            Err(error) => self.failure = Some(error),
            Ok(()) if self.outcome().is_some() && self.join.has_seat() => self.join.set_token(None),
            Ok(()) if !had_stage && self.is_hidden => self.set_hidden(true),
            Ok(()) => {}
        }
    }

    fn pump_source(&mut self, now: Duration, hands: Hands<G>) -> Result<(), JoinError> {
        if matches!(self.source, Source::Idle) {
            self.source = Source::open(now, &self.game, &self.join)?;
        }
        let Self { game, join, source, .. } = self;
        match source {
            Source::Idle => {}
            Source::Dedicated(dedicated) => dedicated.pump(now, game, join, hands)?,
            Source::Room(room) => room.pump(now, game, join, hands)?,
            Source::Raid(raid) => raid.pump(now, game, hands)?,
            Source::Replay(viewer) => viewer.update(now),
        }
        Ok(())
    }
}

impl<G: Game> Source<G> {
    /// A seat to return to comes before a new match, but not before a replay or a raid.
    fn open(now: Duration, game: &Arc<G>, join: &Join) -> Result<Self, JoinError> {
        let no_server = || JoinError::BadSetting("that needs a server; give its address".into());
        let lobby = || join.lobby.clone().ok_or_else(no_server);
        let seat_is_in_a_room = join.token.as_deref().map(|token| Token::read(token).is_some());
        Ok(match (&join.goal, seat_is_in_a_room, &join.lobby) {
            (Goal::Replay(file), ..) => {
                let viewer =
                    Replay::open(&file[..]).and_then(|file| Viewer::new(game.clone(), file));
                Self::Replay(
                    viewer.map_err(|error| JoinError::Unreadable(error.to_string()))?.into(),
                )
            }
            (Goal::Raid, ..) => Self::Raid(Raid::order(lobby()?, &**game, join)?.into()),
            (_, Some(false), Some(_)) | (Goal::Queue, None, _) | (Goal::Bots, None, Some(_)) => {
                Self::Dedicated(Dedicated::new(lobby()?).into())
            }
            _ => Self::Room(Room::new(now, &**game, join)?.into()),
        })
    }
}

impl<G: Game> fmt::Debug for Online<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Online").field("status", &self.status()).finish_non_exhaustive()
    }
}
