//! A match at the instant of one frame, from one seat.

use journey_rules::{Arena, Journey, Realm};
use midlane::combat::{Ability, KindDef, Slot};
use midlane::render::Color;
use midlane::render::glam::Vec2;
use midlane::world::{Entity, Owner, Seat, Setup, Team, Tick, Timer};

use crate::palette::{FOE, FRIEND, WILD};
use crate::space::flat;

#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) journey: &'a Journey,
    pub(crate) realm: &'a Realm,
    pub(crate) setup: &'a Setup,
    /// None for a spectator, who is shown the first team as his own.
    pub(crate) seat: Option<Seat>,
    /// The players' names by seat, where they have any.
    pub(crate) names: &'a [Option<String>],
    /// The tick that the own hero has reached.
    pub(crate) tick: Tick,
    /// Since the window opened, and since the frame before.
    pub(crate) time_s: f32,
    pub(crate) elapsed_s: f32,
}

impl<'a> Moment<'a> {
    pub(crate) fn me(&self) -> Entity {
        self.seat.map_or(Entity::NONE, |seat| self.realm.entities.avatar(seat))
    }

    pub(crate) fn team_of(&self, seat: Seat) -> Team {
        self.realm.entities.slots().team_of(seat)
    }

    pub(crate) fn team(&self) -> Team {
        self.seat.map_or(Team(0), |seat| self.team_of(seat))
    }

    pub(crate) fn arena(&self) -> &'a Arena {
        self.journey.arena(self.realm.score.contest)
    }

    pub(crate) fn position(&self, entity: Entity) -> Option<Vec2> {
        self.realm.bodies.get(entity).map(|body| flat(body.at))
    }

    pub(crate) fn is_friend(&self, entity: Entity) -> bool {
        self.realm.entities.team(entity) == Some(self.team())
    }

    pub(crate) fn color(&self, entity: Entity) -> Color {
        self.realm.entities.team(entity).map_or(WILD, |team| self.team_color(team))
    }

    /// The own team is blue on every screen.
    pub(crate) fn team_color(&self, team: Team) -> Color {
        if team == self.team() { FRIEND } else { FOE }
    }

    /// The seat of a hero, or of the hero who made a thing.
    pub(crate) fn seat_of(&self, entity: Entity) -> Option<Seat> {
        match self.realm.entities.owner(entity) {
            Owner::Seat(seat) => Some(seat),
            _ => None,
        }
    }

    /// Known even while the hero is in the fog.
    pub(crate) fn hero(&self, seat: Seat) -> &'a KindDef {
        &self.journey.codex()[self.journey.hero_of(self.setup, seat)]
    }

    pub(crate) fn ability(&self, hero: Entity, slot: Slot) -> Option<&'a Ability> {
        self.journey.codex().ability(self.realm.units.get(hero)?.kind, slot)
    }

    /// The name of the person in a seat; none for a bot.
    pub(crate) fn player(&self, seat: Seat) -> Option<&'a str> {
        self.names.get(usize::from(seat.0))?.as_deref().filter(|name| !name.is_empty())
    }

    pub(crate) fn full_health(&self, entity: Entity) -> f32 {
        self.journey.codex().full_health(self.realm, entity).max(1).into()
    }

    pub(crate) fn seconds_left(&self, timer: Timer) -> f32 {
        timer.ticks_left(self.tick) as f32 * self.setup.tick_length().as_secs_f32()
    }

    pub(crate) fn seconds_played(&self) -> f32 {
        self.tick.since(self.setup.start()) as f32 * self.setup.tick_length().as_secs_f32()
    }
}

/// Minutes and seconds.
pub(crate) fn clock(seconds: f32) -> String {
    let seconds = seconds as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
