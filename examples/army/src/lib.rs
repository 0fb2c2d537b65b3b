//! Army, a small real-time strategy game: two sides of five thousand, and the last standing wins.
//!
//! It is made for lockstep, in which only inputs travel. An input names a box or a point and never
//! a soldier, so an order to five thousand costs what an order to five does.

#![forbid(unsafe_code)]

use midlane::math::{Body, Circle, Fx, Grid, Vec2, fx};
use midlane::world::*;

/// Half the side of the square field.
pub const EDGE: Fx = fx!(100);
const SPEED: Fx = fx!(6);
const SIGHT: Fx = fx!(3);
const REACH: Fx = fx!(1.2);
const ELBOW_ROOM: Fx = fx!(0.8);
const HEALTH: u8 = 6;

/// The rules, for this many soldiers in all.
pub struct Army(pub u16);

/// All that changes.
#[derive(World)]
pub struct Field {
    /// Each seat owns its soldiers.
    pub entities: Entities,
    /// Where each stands.
    pub places: Column<Place>,
    /// What each is about.
    pub soldiers: Column<Soldier>,
}

/// A point on the field.
#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Place(#[state(blend, precision = 0.1)] pub Vec2);

/// One of thousands.
#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Soldier {
    #[state(server)]
    goal: Vec2,
    health: u8,
    /// Whether he turns aside for any enemy that he sees.
    is_eager: bool,
    /// Whether his seat's next order is for him.
    pub is_selected: bool,
    pad: Pad<1>,
}

/// What a player says in one tick.
#[derive(Clone, Copy, Variants)]
pub enum Order {
    /// Nothing, as on most ticks.
    None,
    /// Selects the soldiers in the box between two corners.
    Select(Vec2, Vec2),
    /// Sends them to a point, past any enemy.
    Move(Vec2),
    /// Sends them to a point, to fight whomever they meet.
    Attack(Vec2),
}

/// An order is given once, and so is never repeated for an input that is missing.
#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Input(#[state(press)] pub Tagged<Order>);

impl From<Order> for Input {
    fn from(order: Order) -> Self {
        Self(Tagged::new(order))
    }
}

impl Game for Army {
    type World = Field;
    type Input = Input;
    type Event = ();

    const NAME: &'static str = "army";

    fn content_hash(&self) -> u64 {
        self.0.into()
    }

    fn slots(&self, setup: &Setup) -> Slots {
        let each = self.0 / u16::from(setup.seats());
        Slots::new(setup.seats()).with_teams(2).per_seat(each).neutral(0)
    }

    /// Two squares face each other. Slots go to the seats in turn, and so to the teams.
    fn setup(&self, field: &mut Field, step: &Step<Self>) {
        let (slots, width) = (field.entities.slots(), (i32::from(self.0) / 2).isqrt().max(1));
        for slot in 0..slots.len() {
            let (nth, side) = (slot as i32 / 2, slot as i32 % 2 * 2 - 1);
            let at = Vec2::from_ints(side * (15 + nth / width), nth % width - width / 2);
            let at = at + step.rng(Entity::NONE, slot as u32).in_circle(fx!(0.2));
            let soldier = Soldier { goal: at, health: HEALTH, is_eager: true, ..State::zeroed() };
            field.spawn(slots.owner(slot), (Place(at), soldier)).expect("each has his slot");
        }
    }

    fn step(&self, field: &mut Field, step: &Step<Self>) {
        // Under lockstep every peer is an authority. A client of a server just draws what it is sent.
        if !step.is_authority() {
            return;
        }
        for seat in step.seats() {
            field.obey(seat, step.command(seat).input.0.get());
        }
        let grid = &mut step.scratch(|| Grid::new(-corner(), corner(), fx!(2), self.0.into()));
        let bodies = field.places.iter().map(|(soldier, place)| {
            Body::new(soldier.to_bits(), Circle::new(place.0, Fx::ZERO), field.colours(soldier))
        });
        grid.rebuild(bodies).expect("the grid has room for all");

        let mut cursor = Cursor::new();
        while let Some(soldier) = cursor.next(&field.soldiers) {
            field.act(soldier, grid, step);
        }
        // Only now do they fall, so that acting first in a tick saves no one.
        let mut cursor = Cursor::new();
        while let Some(soldier) = cursor.next(&field.soldiers) {
            if field.soldiers[soldier].health == 0 {
                field.despawn(soldier);
            }
        }
    }

    /// Every two seconds, throws everyone at some enemy.
    fn bot(&self, field: &Field, seat: Seat, step: &Step<Self>) -> Input {
        let own = field.entities.slots().team_of(seat);
        let enemies =
            || field.places.iter().filter(|(each, _)| field.entities.team(*each) != Some(own));
        let order = match step.tick().0 % step.ticks(2000) {
            1 => Order::Select(-corner(), corner()),
            2 => {
                let nth = step.rng(Entity::NONE, seat.0.into()).below(enemies().count() as u32);
                enemies().nth(nth as usize).map_or(Order::None, |(_, at)| Order::Attack(at.0))
            }
            _ => Order::None,
        };
        order.into()
    }

    fn outcome(&self, field: &Field) -> Option<Outcome> {
        let mut teams = field.entities.iter().filter_map(|soldier| field.entities.team(soldier));
        let Some(first) = teams.next() else { return Some(Outcome::Draw) };
        teams.all(|team| team == first).then_some(Outcome::Won(first))
    }
}

impl Field {
    fn obey(&mut self, seat: Seat, order: Order) {
        let Self { entities, places, soldiers } = self;
        let own =
            join((&*places, soldiers)).filter(|(each, ..)| entities.owner(*each) == seat.into());
        match order {
            Order::None => {}
            Order::Select(a, b) => {
                own.for_each(|(_, at, soldier)| soldier.is_selected = clamp(at.0, a, b) == at.0);
            }
            Order::Move(goal) | Order::Attack(goal) => {
                // They form a square around the goal, in the order of their slots.
                let selected: Vec<_> = own.filter(|(.., soldier)| soldier.is_selected).collect();
                let width = (selected.len() as i32).isqrt().max(1);
                for (nth, (.., soldier)) in (0..).zip(selected) {
                    let post = Vec2::from_ints(nth / width - width / 2, nth % width - width / 2);
                    soldier.goal = clamp(goal, -corner(), corner()) + post;
                    soldier.is_eager = matches!(order, Order::Attack(_));
                }
            }
        }
    }

    /// One soldier's tick: he finds a foe, strikes, walks, and keeps out of his neighbours' way.
    fn act(&mut self, me: Entity, grid: &mut Grid, step: &Step<Army>) {
        let (Place(at), Soldier { mut goal, is_eager, .. }) = (self.places[me], self.soldiers[me]);
        // In a crowd, looking close by first saves most of the work.
        let mut nearest = |range| grid.nearest(Circle::new(at, range), !self.colours(me));
        let foe = is_eager.then(|| nearest(REACH).or_else(|| nearest(SIGHT)));
        if let Some(foe) = foe.flatten().map(Entity::from_bits) {
            goal = self.places[foe].0;
            // About one blow a second.
            if at.within(goal, REACH) && step.rng(me, 0).below(1000) < step.tick_ms() {
                self.soldiers[foe].health = self.soldiers[foe].health.saturating_sub(1);
            }
        }
        let stride = SPEED * step.dt();
        let (mut way, shove) = ((goal - at).clamp_length(stride), Vec2::new(stride, stride));
        for &other in grid.within(Circle::new(at, ELBOW_ROOM), u32::MAX) {
            let apart = at - self.places[Entity::from_bits(other)].0;
            way += clamp(apart, -shove, shove);
        }
        self.places[me].0 = clamp(at + way.clamp_length(stride), -corner(), corner());
    }

    /// The bit by which the grid knows the team of `soldier`.
    fn colours(&self, soldier: Entity) -> u32 {
        self.entities.team(soldier).map_or(0, |team| 1 << team.0)
    }
}

fn corner() -> Vec2 {
    Vec2::new(EDGE, EDGE)
}

/// The nearest to `point` in the box with corners `a` and `b`.
fn clamp(point: Vec2, a: Vec2, b: Vec2) -> Vec2 {
    point.max(a.min(b)).min(a.max(b))
}
