//! Run over coins, and dash to beat the others to them. Ten win.
//!
//! Nothing here knows of Bevy: the server runs these same rules.

#![deny(clippy::disallowed_types)]

use midlane::math::{Fx, Vec2, fx};
use midlane::world::*;

const SPEED: Fx = fx!(6);
pub const FIELD_RADIUS: Fx = fx!(8);
pub const COINS_TO_WIN: u32 = 10;

pub struct Coins;

#[derive(World)]
pub struct Field {
    pub entities: Entities,
    pub places: Column<Place>,
    pub runners: Column<Runner>,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Place(#[state(blend, precision = 0.01)] pub Vec2);

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub struct Runner {
    dash: Timer,
    #[state(owner)]
    cooldown: Timer,
    #[state(unpredicted)]
    pub coins: u32,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Input {
    pub stick: Stick,
    #[state(press)]
    pub dash: bool,
}

#[derive(Clone, Copy, State)]
#[repr(u8)]
pub enum Feat {
    Dashed,
    Scored,
}

impl Game for Coins {
    type World = Field;
    type Input = Input;
    type Event = Feat;
    const NAME: &str = "bevy-coins";

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(setup.seats()).per_seat(1).neutral(3)
    }

    fn setup(&self, field: &mut Field, step: &Step<Self>) {
        for seat in step.seats() {
            let place = Place(step.rng(Entity::NONE, seat.0.into()).in_circle(FIELD_RADIUS));
            field.spawn(seat, (place, Runner::default())).expect("each seat has a slot");
        }
    }

    fn step(&self, field: &mut Field, step: &Step<Self>) {
        let now = step.tick();
        for (me, place, runner) in join((&mut field.places, &mut field.runners)).simulated(step) {
            let input = step.input(me);
            if input.dash && !runner.cooldown.is_running(now) {
                (runner.dash, runner.cooldown) = (step.timer(200), step.timer(1500));
                step.emit(me, Feat::Dashed);
            }
            let speed = if runner.dash.is_running(now) { SPEED * 3 } else { SPEED };
            place.0 =
                (place.0 + input.stick.vector() * speed * step.dt()).clamp_length(FIELD_RADIUS);
        }
        // Who gets a coin, and where the next one falls, only the server decides.
        let Some(mut rng) = step.secret_rng(Entity::NONE, 0) else { return };
        for seat in step.seats() {
            let me = field.entities.avatar(seat);
            if let Some((coin, way)) = field.nearest_coin(me)
                && way.length() < Fx::ONE
            {
                field.despawn(coin);
                field.runners[me].coins += 1;
                step.emit(me, Feat::Scored);
            }
        }
        while field.spawn(Owner::Neutral, (Place(rng.in_circle(FIELD_RADIUS)),)).is_ok() {}
    }

    fn bot(&self, field: &Field, seat: Seat, _: &Step<Self>) -> Input {
        let way =
            field.nearest_coin(field.entities.avatar(seat)).map_or(Vec2::ZERO, |(_, way)| way);
        Input { stick: Stick::new(way.clamp_length(fx!(0.5))), dash: way.length() > FIELD_RADIUS }
    }

    fn outcome(&self, field: &Field) -> Option<Outcome> {
        let (winner, _) = field.runners.iter().find(|(_, runner)| runner.coins >= COINS_TO_WIN)?;
        field.entities.team(winner).map(Outcome::Won)
    }
}

impl Field {
    /// The coin closest to `runner`, and the way to it.
    fn nearest_coin(&self, runner: Entity) -> Option<(Entity, Vec2)> {
        let from = self.places.get(runner)?.0;
        let coins = join((&self.places,)).without(&self.runners);
        coins.map(|(coin, place)| (coin, place.0 - from)).min_by_key(|(_, way)| way.length())
    }
}
