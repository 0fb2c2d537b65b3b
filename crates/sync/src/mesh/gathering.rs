//! How a room's members agree on a match: who is there, what each has picked, and when it starts.
//!
//! Each member keeps one card in front of all the others, and repeats on it the terms that it has
//! learnt. So whoever comes, however late, learns them from anyone, and nothing waits on a founder
//! who has gone.

use midlane_world::{Game, Seat, Setup};

use super::wire::Field;
use super::{Member, Mesh, SILENCE};
use crate::Model;

/// The most characters of a name. The rest are cut.
const NAME_CHARS: usize = 24;

/// One member of a room, as it presents itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attendee {
    name: String,
    pick: u32,
    is_spectator: bool,
    seat: Option<Seat>,
    is_me: bool,
}

impl Attendee {
    /// A player of this name, which is cut to 24 characters and cleared of control characters.
    pub fn player(name: &str, pick: u32) -> Self {
        let name = name.trim().chars().filter(|c| !c.is_control()).take(NAME_CHARS).collect();
        Self { name, pick, ..Self::default() }
    }

    /// A spectator of this name.
    pub fn spectator(name: &str) -> Self {
        Self { is_spectator: true, ..Self::player(name, 0) }
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it has picked to play; 0 leaves that to the rules.
    pub fn pick(&self) -> u32 {
        self.pick
    }

    /// The seat that it holds, or would hold if the match started now. None for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Whether it is the member who is looking.
    pub fn is_me(&self) -> bool {
        self.is_me
    }
}

/// What a room plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    model: Model,
    setup: Setup,
    founders: Vec<(Member, Option<Seat>)>,
}

impl Terms {
    /// The sync model.
    pub fn model(&self) -> Model {
        self.model
    }

    /// The match's setup. Its seeds and picks are set when it starts.
    pub fn setup(&self) -> Setup {
        self.setup
    }

    /// Those who were there at the start, with their seats; empty until then.
    pub fn founders(&self) -> &[(Member, Option<Seat>)] {
        &self.founders
    }

    /// Whether the match has started.
    pub fn has_started(&self) -> bool {
        !self.founders.is_empty()
    }
}

/// One member's part in agreeing on a match. It leaves the mesh's events alone, for the session.
#[derive(Debug)]
pub struct Gathering {
    own: Attendee,
    terms: Option<Terms>,
    /// Those who are heard, this member included, oldest first.
    present: Vec<Attendee>,
    numbers: Vec<Member>,
}

impl Gathering {
    /// For the founder, who sets the terms. `setup` has the most seats that the match may have.
    pub fn open(own: Attendee, model: Model, setup: Setup) -> Self {
        Self { terms: Some(Terms { model, setup, founders: Vec::new() }), ..Self::join(own) }
    }

    /// For anyone else.
    pub fn join(own: Attendee) -> Self {
        Self { own, terms: None, present: Vec::new(), numbers: Vec::new() }
    }

    /// Reads the others' cards, and shows them this member's. Call it after handling datagrams.
    ///
    /// It also has the mesh seek direct paths, unless the model goes through the relay by design.
    pub fn update(&mut self, mesh: &mut Mesh) {
        let Some(me) = mesh.me() else { return };
        let mut present = vec![(me, Attendee { is_me: true, ..self.own.clone() })];
        for member in mesh.members() {
            let Some((attendee, terms)) = mesh.card(member).and_then(read_card) else { continue };
            let is_news = |new: &Terms| {
                self.terms.as_ref().is_none_or(|old| new.has_started() && !old.has_started())
            };
            if terms.as_ref().is_some_and(is_news) {
                self.terms = terms;
            }
            if mesh.stats(member).is_some_and(|link| link.silence < SILENCE) {
                present.push((member, attendee));
            }
        }
        present.sort_by_key(|&(member, _)| member);
        (self.numbers, self.present) = present.into_iter().unzip();
        if let Some(terms) = &self.terms {
            mesh.options.direct = !terms.model.needs_relay();
            if !terms.has_started() {
                let mut seats = (0..terms.setup.seats()).map(Seat);
                for attendee in &mut self.present {
                    attendee.seat = if attendee.is_spectator { None } else { seats.next() };
                }
            }
        }
        mesh.set_card(write_card(&self.own, self.terms.as_ref()));
    }

    /// Whether this member may start the match: it is the oldest that is heard, and someone plays.
    pub fn may_start(&self) -> bool {
        self.terms.as_ref().is_some_and(|terms| !terms.has_started())
            && self.present.first().is_some_and(Attendee::is_me)
            && self.present.iter().any(|attendee| attendee.seat.is_some())
    }

    /// Starts the match with those who are present, if this member [may](Self::may_start). Every
    /// member learns both seeds; a host should play with a secret one of its own instead.
    pub fn start(&mut self, mesh: &mut Mesh, game: &impl Game, seed: u64, secret_seed: u64) {
        let may_start = self.may_start();
        let Some(terms) = self.terms.as_mut().filter(|_| may_start) else { return };
        let players = || self.present.iter().filter_map(|each| Some((each.seat?, each.pick)));
        let mode = game.modes().into_iter().find(|mode| mode.id() == terms.setup.mode());
        let fitted = mode.filter(|mode| mode.seats().count() > 1).and_then(|mode| {
            let setup = mode.setup(players().count() as u32).ok()?;
            setup.with_tick_ms(terms.setup.tick_ms()).ok()
        });
        let setup = fitted.unwrap_or(terms.setup).with_seed(seed).with_secret_seed(secret_seed);
        let picks = players().filter(|&(_, pick)| game.is_valid_pick(pick));
        terms.setup = picks.fold(setup, |setup, (seat, pick)| setup.with_pick(seat, pick));
        let seats = self.present.iter().map(|each| each.seat.filter(|seat| seat.0 < setup.seats()));
        terms.founders = self.numbers.iter().copied().zip(seats).collect();
        self.update(mesh);
    }

    /// Changes this member's pick. It counts if it reaches the others before the start.
    pub fn set_pick(&mut self, pick: u32) {
        self.own.pick = pick;
    }

    /// Says which seat this member holds in the match, so that the others can put its name to it.
    pub fn set_seat(&mut self, seat: Option<Seat>) {
        self.own.seat = seat;
    }

    /// The room's terms, once they are known here.
    pub fn terms(&self) -> Option<&Terms> {
        self.terms.as_ref()
    }

    /// Those who are heard, this member included, oldest first.
    pub fn attendees(&self) -> &[Attendee] {
        &self.present
    }
}

fn write_card(own: &Attendee, terms: Option<&Terms>) -> Vec<u8> {
    let mut out = Vec::new();
    ((own.name.clone().into_bytes(), own.pick), (own.is_spectator, own.seat)).put(&mut out);
    let terms = terms.map(|Terms { model, setup, founders }| {
        ((model.name().as_bytes().to_vec(), setup.to_bytes()), founders.clone())
    });
    terms.put(&mut out);
    out
}

fn read_card(mut card: &[u8]) -> Option<(Attendee, Option<Terms>)> {
    let ((name, pick), (is_spectator, seat)): ((Vec<u8>, _), _) = Field::take(&mut card)?;
    let attendee =
        Attendee { is_spectator, seat, ..Attendee::player(str::from_utf8(&name).ok()?, pick) };
    let terms: Option<((Vec<u8>, Vec<u8>), _)> = Field::take(&mut card)?;
    let terms = terms.and_then(|((model, setup), founders)| {
        let model = str::from_utf8(&model).ok()?.parse().ok()?;
        Some(Terms { model, setup: Setup::from_bytes(&setup).ok()?.0, founders })
    });
    Some((attendee, terms))
}

impl Field for Seat {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        u8::take(input).map(Self)
    }
}
