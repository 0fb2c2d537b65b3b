//! A member of a room of peers, from finding the room to the end of its match.

mod keeper;
mod presence;
mod search;
mod token;
mod view;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use midlane_link::Address;
use midlane_net::{
    Carrier, JoinError, LanGame,
    internal::{Advert, PeerSocket, random_bytes},
};
use midlane_sync::mesh::{Attendee, Gathering, Mesh, MeshError, MeshOptions, RoomCode, Venue};
use midlane_sync::{Model, Session, Status, link_config};
use midlane_world::{Game, ModeKind, Seat, Setup};

use self::presence::Presence;
use self::search::Search;
pub(super) use self::token::Token;
pub use self::view::RoomView;
use super::join::Goal;
use super::stage::Hands;
use super::wire::Wire;
use super::{Connection, Join};

/// How often, during a match, the members' names are read and the advert is brought up to date.
const CHORES_GAP: Duration = Duration::from_millis(250);
/// Times in a row that it may go back to the door: after losing the room, or for a taken code.
const ATTEMPTS: u32 = 8;

pub(super) struct Room<G: Game> {
    code: RoomCode,
    founds: bool,
    /// The seat to ask for, if the match has started.
    wish: Option<Seat>,
    gathering: Gathering,
    search: Option<Search>,
    presence: Option<Presence<G>>,
    url: Option<String>,
    advert: Option<Advert>,
    chores_at: Duration,
    has_played: bool,
    attempts: u32,
}

impl<G: Game> Room<G> {
    pub(super) fn new(now: Duration, game: &G, join: &Join) -> Result<Self, JoinError> {
        let token = join.token.as_deref().and_then(Token::read);
        let is_alone = token.is_none() && matches!(join.goal, Goal::Bots);
        let model = match join.goal {
            Goal::Host(model) => Some(model).filter(|_| token.is_none()),
            _ => is_alone.then_some(Model::Host),
        };
        let code = token.map(|token| token.code).or(join.code).or(model.map(|_| new_code()));
        let mut room = Self {
            code: code.ok_or(JoinError::Room("that game is private; ask for its code".into()))?,
            founds: model.is_some(),
            wish: token.map(|token| token.seat).or(join.seat),
            gathering: match model {
                Some(model) => Gathering::open(attendee(join), model, propose(game, join, model)?),
                None => Gathering::join(attendee(join)),
            },
            search: None,
            presence: None,
            url: None,
            advert: None,
            chores_at: now,
            has_played: false,
            attempts: 0,
        };
        if is_alone && join.is_spectator {
            return Err(JoinError::BadSetting("give a server or a room to watch".into()));
        } else if is_alone {
            room.arrive(game, join, Venue::Lan(join.own_address()), None);
        } else {
            room.search = Some(Search::start(now, join, room.founds));
        }
        Ok(room)
    }

    pub(super) fn pump(
        &mut self,
        now: Duration,
        game: &Arc<G>,
        join: &mut Join,
        hands: Hands<G>,
    ) -> Result<(), JoinError> {
        if let Some(search) = &mut self.search
            && let Some((venue, socket)) = search.poll(now, self.code, join)?
        {
            let gateway = join.gateway.map(|address| format!("http://{address}"));
            let origin = join.lobby.as_ref().map(|lobby| gateway.unwrap_or(lobby.to_string()));
            // A fragment never reaches the server, which must not learn the code.
            self.url = origin.map(|origin| format!("{origin}/#room={}", self.code));
            self.arrive(game, join, venue, Some(Wire::new(now, join, socket)));
        }
        let Some(presence) = &mut self.presence else { return Ok(()) };
        presence.receive(now);
        if presence.session.is_none() || now >= self.chores_at {
            self.chores_at = now + CHORES_GAP;
            self.gather(game, join)?;
            self.advertise(join);
        }
        if let Some(presence) = &mut self.presence {
            presence.play(now, hands);
        }
        self.follow_up(now, join)
    }

    pub(super) fn start(&mut self, game: &G) {
        if let Some(mesh) = self.presence.as_mut().and_then(Presence::mesh_mut) {
            let seed = || u64::from_le_bytes(random_bytes());
            self.gathering.start(mesh, game, seed(), seed());
        }
    }

    pub(super) fn set_pick(&mut self, pick: u32) {
        self.gathering.set_pick(pick);
    }

    pub(super) fn status(&self) -> Connection {
        match self.session() {
            Some(session) => Connection::of(session.status(), self.has_played),
            None if self.has_played => Connection::Reconnecting,
            None if self.view().is_some() => Connection::Gathering,
            None => Connection::Connecting,
        }
    }

    pub(super) fn view(&self) -> Option<RoomView<'_>> {
        let (presence, terms) = (self.presence.as_ref()?, self.gathering.terms()?);
        presence.mesh()?.me().and(presence.wire.as_ref())?;
        let address = presence.address();
        Some(RoomView {
            code: self.code,
            url: self.url.as_deref().filter(|_| address.is_none()),
            address,
            model: terms.model(),
            setup: terms.setup(),
            gathering: &self.gathering,
            desyncs: &presence.keeper.desyncs,
        })
    }

    pub(super) fn name(&self, seat: Seat) -> Option<&str> {
        let holder = self.gathering.attendees().iter().rfind(|each| each.seat() == Some(seat));
        holder.map(Attendee::name).filter(|name| !name.is_empty())
    }

    pub(super) fn carrier(&self) -> Option<Carrier> {
        Some(self.presence.as_ref()?.wire.as_ref()?.way.carrier())
    }

    pub(super) fn wire_mut(&mut self) -> Option<&mut Wire<PeerSocket>> {
        self.presence.as_mut()?.wire.as_mut()
    }

    pub(super) fn session(&self) -> Option<&Session<G>> {
        self.presence.as_ref()?.session.as_ref()
    }

    pub(super) fn session_mut(&mut self) -> Option<&mut Session<G>> {
        self.presence.as_mut()?.session.as_mut()
    }

    /// Points `join` at the room for a rematch, whose code every member works out for itself: the
    /// same secret, and an id from the match's seed. At a relay, whoever asks first founds it.
    pub(super) fn plan_rematch(&self, join: &mut Join) {
        let Some(view) = self.view().filter(|_| self.session().is_some()) else { return };
        join.code = Some(self.code.with_id(view.setup.seed() as u32));
        if view.address.is_none() || matches!(join.goal, Goal::Host(_)) {
            (join.goal, join.rematch) = (Goal::Host(view.model), Some(view.setup));
        } else if join.is_nearby {
            (join.lobby, join.address) = (None, None);
        }
    }

    fn arrive(&mut self, game: &G, join: &Join, venue: Venue, wire: Option<Wire<PeerSocket>>) {
        let mut options = MeshOptions::default();
        if let (Venue::Relay(Address::Udp(relay)), Some(wire)) = (venue, &wire) {
            options =
                wire.way.address_toward(relay).map_or(options, |own| options.local_address(own));
        }
        let make = if self.founds { Mesh::found } else { Mesh::enter };
        let mesh = make(link_config(game), self.code, venue, options, random_bytes());
        (self.search, self.presence) = (None, Some(Presence::new(mesh, wire, join)));
    }

    fn gather(&mut self, game: &Arc<G>, join: &Join) -> Result<(), JoinError> {
        let Some(presence) = &mut self.presence else { return Ok(()) };
        self.gathering.set_seat(presence.session.as_ref().and_then(Session::seat));
        presence.mesh_mut().into_iter().for_each(|mesh| self.gathering.update(mesh));
        let wanted = if presence.wire.is_none() { Some(1) } else { join.start_at };
        if wanted.is_some_and(|wanted| self.gathering.attendees().len() >= wanted) {
            self.start(game);
        }
        match (&mut self.presence, self.gathering.terms().filter(|terms| terms.has_started())) {
            (Some(presence), Some(terms)) => presence.begin(game, join, terms, self.wish),
            _ => Ok(()),
        }
    }

    /// The room is shown by whoever lets newcomers in: its porter, or the founder who runs its relay.
    fn advertise(&mut self, join: &Join) {
        let is_porter =
            self.presence.as_ref().and_then(Presence::mesh).is_some_and(Mesh::is_porter);
        let shown = self.view().filter(|_| join.is_nearby).and_then(|view| {
            let door: SocketAddr = match view.address {
                Some(own) => Some(own).filter(|own| is_porter && !own.ip().is_loopback())?,
                None => join.gateway?,
            };
            let players = view.members().iter().filter(|each| each.seat().is_some()).count();
            let game = LanGame::new(G::NAME, &self.code.to_string(), door)
                .named(&join.name)
                .holding(players as u8, view.setup.seats())
                .playing(view.model.name(), self.session().is_some())
                .through_relay(view.address.is_none());
            Some(if join.is_private { game.locked() } else { game })
        });
        match shown {
            Some(game) => self.advert.get_or_insert_default().show(game),
            None => self.advert = None,
        }
    }

    /// Keeps the token up to date, and goes back to the door if the room was lost or its code taken.
    fn follow_up(&mut self, now: Duration, join: &mut Join) -> Result<(), JoinError> {
        let status = self.session().map(Session::status);
        if status == Some(Status::Playing) {
            let seat = self.session().and_then(Session::seat);
            if (!self.has_played || seat != self.wish) && self.carrier().is_some() {
                join.set_token(seat.map(|seat| Token { code: self.code, seat }.to_string()));
            }
            (self.has_played, self.attempts, self.wish) = (true, 0, seat);
        }
        let error = match (
            self.presence.as_ref().and_then(Presence::mesh).and_then(Mesh::closed),
            status,
        ) {
            (_, Some(Status::Finished(_))) => return Ok(()),
            // A session that is refused leaves the room itself.
            (None | Some(MeshError::Left), Some(Status::Closed(reason))) => {
                return Err(JoinError::Dismissed(reason.to_string()));
            }
            (Some(error), _) => error,
            _ => return Ok(()),
        };
        self.attempts += 1;
        match error {
            _ if self.attempts > ATTEMPTS => return Err(JoinError::Room(error.to_string())),
            MeshError::RoomTaken if join.rematch.is_some() => {
                (self.founds, self.gathering) = (false, Gathering::join(attendee(join)));
            }
            MeshError::RoomTaken if join.code.is_none() => self.code = new_code(),
            MeshError::Lost | MeshError::Unreachable if self.has_played => {
                (self.founds, self.gathering) = (false, Gathering::join(attendee(join)));
            }
            MeshError::NoRoom | MeshError::Unreachable if join.token.is_some() => {
                return Err(JoinError::SeatGone);
            }
            _ => return Err(JoinError::Room(error.to_string())),
        }
        self.presence = None;
        self.search = Some(Search::start(now, join, self.founds));
        Ok(())
    }
}

fn new_code() -> RoomCode {
    RoomCode::from_random(random_bytes())
}

fn attendee(join: &Join) -> Attendee {
    match join.is_spectator {
        true => Attendee::spectator(&join.name),
        false => Attendee::player(&join.name, join.pick),
    }
}

/// The setup of a room that is founded here.
fn propose(game: &impl Game, join: &Join, model: Model) -> Result<Setup, JoinError> {
    let bad = |error: &dyn ToString| JoinError::BadSetting(error.to_string());
    if !model.is_among_peers() || model == Model::Naive {
        return Err(bad(&format!(
            "a room cannot play `{model}`; choose host, lockstep or rollback"
        )));
    }
    if model.needs_relay() && join.lobby.is_none() {
        return Err(bad(&format!("`{model}` needs a server's relay")));
    }
    model.check(game).map_err(|error| bad(&error))?;
    if let Some(last) = join.rematch {
        return Ok((0..last.seats()).fold(last, |setup, seat| setup.with_pick(Seat(seat), 0)));
    }
    let usual = || game.modes().into_iter().find(|mode| mode.kind() != ModeKind::Raid);
    let mode = join.chosen_mode(game)?.or_else(|| usual().filter(|_| join.seats.is_none()));
    let setup = match mode {
        Some(mode) => mode.setup(join.seats.unwrap_or(u32::MAX)),
        None => Setup::new(join.seats.unwrap_or(2)),
    };
    let setup = setup.map_err(|error| bad(&error))?;
    setup.with_tick_ms(join.tick_ms.unwrap_or(setup.tick_ms())).map_err(|error| bad(&error))
}
