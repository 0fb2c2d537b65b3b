//! Coins, a whole online game: run over coins and dash to beat the others to them. Ten win.

use midlane::client::{Controls, Frame, View};
use midlane::math::{Fx, Vec2, fx};
use midlane::render::{Color, Text};
use midlane::world::*;

const SPEED: Fx = fx!(6);
const FIELD_RADIUS: Fx = fx!(8);
const COINS_TO_WIN: u32 = 10;

/// The rules. They hold no networking, and run on the server and on every client.
pub struct Coins;

/// All that changes. The engine saves, rolls back and replicates it.
#[derive(World)]
pub struct Field {
    entities: Entities,
    places: Column<Place>,
    runners: Column<Runner>,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Place(#[state(blend, precision = 0.01)] Vec2);

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
struct Runner {
    dash: Timer,
    #[state(owner)]
    cooldown: Timer,
    #[state(unpredicted)]
    coins: u32,
}

/// What a player does in one tick.
#[derive(Clone, Copy, State)]
#[repr(C)]
pub struct Input {
    stick: Stick,
    #[state(press)]
    dash: bool,
}

impl Game for Coins {
    type World = Field;
    type Input = Input;
    type Event = ();
    const NAME: &str = "minimal";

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
            }
            let speed = if runner.dash.is_running(now) { SPEED * 3 } else { SPEED };
            place.0 =
                (place.0 + input.stick.vector() * speed * step.dt()).clamp_length(FIELD_RADIUS);
        }
        // Who gets a coin, and where the next one falls, only the server decides.
        let Some(mut rng) = step.secret_rng(Entity::NONE, 0) else { return };
        for seat in step.seats() {
            let me = field.entities.avatar(seat);
            let Some((coin, way)) = field.nearest_coin(me) else { continue };
            if way.length() < Fx::ONE {
                field.despawn(coin);
                field.runners[me].coins += 1;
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

/// The controls and the picture.
pub struct Screen;

impl View<Coins> for Screen {
    fn input(&mut self, _: &Field, _: Seat, controls: &mut Controls) -> Input {
        Input { stick: Stick::new(controls.stick()), dash: controls.poll_press().is_some() }
    }

    fn draw(&mut self, field: &Field, frame: &mut Frame<Coins>) {
        frame.block([0.0, -0.5, 0.0], [18.0, 1.0, 18.0], Color::hex(0x7fb069));
        let me = frame.seat().map(|seat| field.entities.avatar(seat));
        for (entity, place, runner) in join((&field.places, maybe(&field.runners))) {
            let (radius, color) = match runner {
                None => (0.35, 0xffc83d),
                Some(_) if Some(entity) == me => (0.7, 0x2e86de),
                Some(_) => (0.7, 0xe4572e),
            };
            frame.ball(place.0.at_height(fx!(0.7)).to_f32(), radius, Color::hex(color));
        }
        for (row, (entity, runner)) in (1..).zip(field.runners.iter()) {
            let name = if Some(entity) == me { "You" } else { "Rival" };
            let line = format!("{name}: {} of {COINS_TO_WIN}", runner.coins);
            frame.text(Text::new(&line, [100.0, 30.0 * Fx::from_int(row).to_f32()].into(), 22.0));
        }
    }
}

/// Plays on the page that loaded this module.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn start() {
    midlane::client::play_page("Coins", Coins, Screen);
}
