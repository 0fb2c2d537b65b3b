//! A match at the instant of one frame, from one seat.

use journey_rules::{Arena, Journey, Realm};
use midlane::render::Color;
use midlane::render::glam::Vec2;
use midlane::world::{Entity, Owner, Seat, Team, Tick, Timer};

use crate::palette::{FOE, FRIEND};
use crate::space::flat;

const NAMES: [&str; 10] =
    ["Stone", "Cloud", "Peach", "Ember", "River", "Jade", "Storm", "Lotus", "Bamboo", "Comet"];

#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) journey: &'a Journey,
    pub(crate) realm: &'a Realm,
    /// None for a spectator, who is shown the first team as his own.
    pub(crate) seat: Option<Seat>,
    /// The tick that the own hero has reached.
    pub(crate) tick: Tick,
    pub(crate) tick_s: f32,
    /// Since the window opened, and since the frame before.
    pub(crate) time_s: f32,
    pub(crate) elapsed_s: f32,
}

impl Moment<'_> {
    pub(crate) fn me(&self) -> Entity {
        self.seat.map_or(Entity::NONE, |seat| self.realm.entities.avatar(seat))
    }

    pub(crate) fn team(&self) -> Team {
        self.seat.map_or(Team(0), |seat| self.realm.entities.slots().team_of(seat))
    }

    pub(crate) fn arena(&self) -> &Arena {
        self.journey.arena(self.realm.seats())
    }

    pub(crate) fn position(&self, entity: Entity) -> Option<Vec2> {
        self.realm.bodies.get(entity).map(|body| flat(body.at))
    }

    pub(crate) fn is_friend(&self, entity: Entity) -> bool {
        self.realm.entities.team(entity) == Some(self.team())
    }

    /// The own team is blue on every screen.
    pub(crate) fn color(&self, entity: Entity) -> Color {
        if self.is_friend(entity) { FRIEND } else { FOE }
    }

    /// What a hero is called.
    pub(crate) fn name(&self, hero: Entity) -> Option<&'static str> {
        if !self.realm.heroes.contains(hero) {
            return None;
        }
        match self.realm.entities.owner(hero) {
            Owner::Seat(seat) if Some(seat) == self.seat => Some("You"),
            Owner::Seat(seat) => Some(NAMES[usize::from(seat.0) % NAMES.len()]),
            _ => None,
        }
    }

    pub(crate) fn health_share(&self, entity: Entity) -> f32 {
        let health = self.realm.units.get(entity).map_or(0, |unit| unit.health);
        (f32::from(health) / f32::from(self.journey.full_health(self.realm, entity).max(1)))
            .min(1.0)
    }

    pub(crate) fn seconds_left(&self, timer: Timer) -> f32 {
        timer.ticks_left(self.tick) as f32 * self.tick_s
    }
}
