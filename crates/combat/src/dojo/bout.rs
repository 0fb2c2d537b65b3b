//! A fight that a test directs.

use std::sync::Arc;

use midlane_math::Vec2;
use midlane_world::{Check, Command, Entity, Frame, Seat, Setup, Stick, Tick};

use super::{Dojo, Floor, client::Client};
use crate::{Codex, CombatWorld, Event, Intent, Marks, Readiness, Slot};

/// Long enough for every team to have looked around once.
const SETTLE_MS: u32 = 100;

/// A fight in a [`Dojo`]. Every tick is rolled back and replayed, as by `world::Check`, and is
/// predicted by each seat's client from stripped scripts and what that client would be sent.
///
/// It is for tests: it panics at a desync, and when asked about an entity that is gone.
pub struct Bout {
    check: Check<Dojo>,
    clients: Vec<Client>,
    frame: Frame<Intent>,
    events: Vec<(Entity, Event)>,
}

impl Bout {
    pub(super) fn new(dojo: Dojo, setup: Setup) -> Self {
        let stripped = Arc::new(Dojo { codex: dojo.clients_codex.clone(), ..dojo.clone() });
        let frame = Frame::new(setup.seats());
        let clients =
            frame.seats().map(|seat| Client::new(stripped.clone(), setup, seat)).collect();
        let check = Check::new(dojo, setup).unwrap_or_else(|desync| panic!("{desync}"));
        let mut bout = Self { check, clients, frame, events: Vec::new() };
        bout.run(SETTLE_MS);
        bout
    }

    /// Has `hero` press `slot` on the next tick, aimed at `point`.
    pub fn cast(&mut self, hero: Entity, slot: Slot, point: Vec2) -> &mut Self {
        self.press(hero, self.codex().aim_towards(self.floor(), hero, slot, point))
    }

    /// Has `hero` press `slot` on the next tick, aimed at `target`.
    pub fn cast_at(&mut self, hero: Entity, slot: Slot, target: Entity) -> &mut Self {
        self.press(hero, self.codex().aim_at(self.floor(), hero, slot, target))
    }

    /// Has `hero` hold his stick this way until he is told otherwise.
    pub fn walk(&mut self, hero: Entity, direction: Vec2) -> &mut Self {
        self.command(hero).input.stick = Stick::new(direction);
        self
    }

    /// The input and the view delay of `hero` on the next tick. The stick and the delay are kept.
    pub fn command(&mut self, hero: Entity) -> &mut Command<Intent> {
        &mut self.frame[Seat(hero.slot() as u8)]
    }

    /// Plays the ticks that cover `ms` milliseconds.
    pub fn run(&mut self, ms: u32) -> &mut Self {
        (0..ms.div_ceil(self.tick_ms())).for_each(|_| self.tick());
        self
    }

    /// The hero of a seat.
    pub fn hero(&self, seat: u8) -> Entity {
        self.floor().entities.avatar(Seat(seat))
    }

    /// Every unit or thing of the kind that has this name.
    pub fn all(&self, name: &str) -> Vec<Entity> {
        let (floor, kind) = (self.floor(), Some(self.dojo().kind(name)));
        let kind_of = |entity| {
            let unit = floor.units.get(entity).map(|unit| unit.kind);
            unit.or_else(|| floor.things.get(entity).map(|thing| thing.kind))
        };
        floor.entities.iter().filter(|&entity| kind_of(entity) == kind).collect()
    }

    /// Where `entity` is.
    pub fn at(&self, entity: Entity) -> Vec2 {
        self.floor().bodies[entity].at
    }

    /// How much health `unit` lacks.
    pub fn hurt(&self, unit: Entity) -> u16 {
        self.codex().full_health(self.floor(), unit) - self.floor().units[unit].health
    }

    /// What the statuses of `unit` do to it.
    pub fn marks(&self, unit: Entity) -> Marks {
        self.floor().units[unit].marks
    }

    /// Whether the team of `viewer` sees `entity`.
    pub fn sees(&self, viewer: Entity, entity: Entity) -> bool {
        let team = self.floor().entities.team(viewer);
        team.is_some_and(|team| self.floor().is_seen_by(team, entity))
    }

    /// How `slot` of `hero` stands.
    pub fn readiness(&self, hero: Entity, slot: Slot) -> Readiness {
        self.codex().readiness(self.floor(), hero, slot, self.now(), self.tick_ms())
    }

    /// The events of `source` so far.
    pub fn events(&self, source: Entity) -> Vec<Event> {
        self.events.iter().filter(|(each, _)| *each == source).map(|&(_, event)| event).collect()
    }

    /// On how many ticks the player of `hero` predicted him or his things wrongly. Only what others
    /// do to him should count, and each such thing once.
    pub fn corrections(&self, hero: Entity) -> u32 {
        self.clients[hero.slot()].corrections
    }

    /// The last tick played.
    pub fn now(&self) -> Tick {
        self.check.simulation().tick()
    }

    /// The authority's world.
    pub fn floor(&self) -> &Floor {
        self.check.simulation().world()
    }

    /// The authority's world, to arrange a scene in.
    pub fn floor_mut(&mut self) -> &mut Floor {
        self.check.world_mut()
    }

    /// The game.
    pub fn dojo(&self) -> &Dojo {
        self.check.simulation().game()
    }

    fn codex(&self) -> &Codex {
        self.dojo().codex()
    }

    fn tick_ms(&self) -> u32 {
        self.check.simulation().setup().tick_ms()
    }

    fn press(&mut self, hero: Entity, intent: Intent) -> &mut Self {
        let input = &mut self.command(hero).input;
        *input = Intent { stick: input.stick, ..intent };
        self
    }

    fn tick(&mut self) {
        let Self { check, clients, frame, events } = self;
        for (seat, client) in frame.seats().zip(&mut *clients) {
            client.predict(check.simulation(), frame[seat].input);
        }
        check.advance(frame).unwrap_or_else(|desync| panic!("{desync}"));
        clients.iter_mut().for_each(|client| client.compare(check.simulation()));
        events.extend(check.simulation().events().iter().map(|it| (it.source, it.event.get())));
        for seat in frame.seats() {
            frame[seat].input = Intent { stick: frame[seat].input.stick, ..Intent::default() };
        }
    }
}
