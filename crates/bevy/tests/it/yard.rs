//! A game with a little of everything that the plugin passes on.

use midlane::math::{Fx, Vec2, fx};
use midlane::world::*;

/// Each team sees this far from its walker. All start at the origin.
const SIGHT: Fx = fx!(4);
pub(crate) const STONE_AT: Vec2 = Vec2::from_ints(6, 0);

pub(crate) struct Yard;

#[derive(World)]
pub(crate) struct Field {
    pub(crate) entities: Entities,
    pub(crate) places: Column<Place>,
    walkers: Column<Walker>,
    /// On an entity that has no place.
    pub(crate) referees: Column<Referee>,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Place(#[state(blend)] pub(crate) Vec2);

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Walker {
    acts: List<Act, 32>,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Referee(u8);

/// Each is also the event that it emits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[repr(u8)]
pub(crate) enum Act {
    Rest,
    Wave,
    /// Only a client believes in its event.
    Feint,
    /// Only the server knows of its event.
    Ring,
    /// Replaces the walker's ball within one tick.
    Throw,
    Win,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Input {
    pub(crate) stick: Stick,
    #[state(press)]
    pub(crate) act: Act,
}

impl Field {
    /// All that the seat's walker has done.
    pub(crate) fn acts(&self, seat: Seat) -> Vec<Act> {
        self.walkers[self.entities.avatar(seat)].acts.to_vec()
    }

    pub(crate) fn ball(&self, seat: Seat) -> Option<Entity> {
        self.entities.iter().filter(|&each| self.entities.owner(each) == seat.into()).nth(1)
    }
}

impl Game for Yard {
    type World = Field;
    type Input = Input;
    type Event = Act;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(setup.seats()).per_seat(2).neutral(2)
    }

    fn setup(&self, field: &mut Field, step: &Step<Self>) {
        for seat in step.seats() {
            field.spawn(seat, (Place(Vec2::ZERO), Walker::zeroed())).unwrap();
        }
        field.spawn(Owner::Neutral, (Place(STONE_AT),)).unwrap();
        field.spawn(Owner::Neutral, (Referee(0),)).unwrap();
    }

    fn step(&self, field: &mut Field, step: &Step<Self>) {
        for seat in step.seats() {
            let me = field.entities.avatar(seat);
            if me.is_none() || !step.simulates(me) {
                continue;
            }
            let Input { stick, act } = step.input(me);
            let place = &mut field.places[me].0;
            *place = (*place + stick.vector() * fx!(3) * step.dt()).clamp_length(fx!(3));
            if act != Act::Rest {
                _ = field.walkers[me].acts.push(act);
            }
            match act {
                Act::Rest => continue,
                Act::Feint if step.is_authority() => continue,
                Act::Ring if !step.is_authority() => continue,
                Act::Throw => {
                    field.ball(seat).into_iter().for_each(|old| _ = field.despawn(old));
                    field.spawn(seat, (Place(Vec2::Y),)).unwrap();
                }
                _ => {}
            }
            step.emit(me, act);
        }
    }

    fn sees(&self, field: &Field, team: Team, entity: Entity) -> bool {
        let eye = field.places[field.entities.avatar(Seat(team.0))].0;
        field.places.get(entity).is_none_or(|place| (place.0 - eye).length() < SIGHT)
    }

    /// It paces to and fro.
    fn bot(&self, _: &Field, _: Seat, step: &Step<Self>) -> Input {
        let way = if step.elapsed_ms() % 1000 < 500 { Vec2::Y } else { -Vec2::Y };
        Input { stick: Stick::new(way), act: Act::Rest }
    }

    fn outcome(&self, field: &Field) -> Option<Outcome> {
        let (winner, _) = field.walkers.iter().find(|(_, it)| it.acts.contains(&Act::Win))?;
        field.entities.team(winner).map(Outcome::Won)
    }
}
