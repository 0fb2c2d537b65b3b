//! A game with one of everything that the sync model treats specially.

use midlane_math::{Angle, Fx, Vec2, fx};
use midlane_world::*;

pub(crate) const SPEED: Fx = fx!(5);
const DASH_SPEED: Fx = fx!(20);

pub(crate) struct Duel;

#[derive(World)]
pub(crate) struct Arena {
    pub(crate) entities: Entities,
    pub(crate) bodies: Column<Body>,
    #[state(avatars)]
    pub(crate) fighters: Column<Fighter>,
    #[state(avatars, server)]
    pub(crate) trails: Column<Trail<Vec2, 64>>,
    pub(crate) bolts: Column<Bolt>,
    #[state(server)]
    pub(crate) drifts: Column<Drift>,
    #[state(predicted)]
    pub(crate) carts: Column<Cart>,
    /// Other teams do not see these.
    #[state(server)]
    pub(crate) cloaks: Column<Cloak>,
    /// These die on the next tick.
    #[state(server)]
    pub(crate) dooms: Column<Doom>,
    pub(crate) is_won: bool,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Body {
    #[state(blend, precision = 0.01)]
    pub(crate) at: Vec2,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Fighter {
    #[state(owner)]
    pub(crate) cooldown: Timer,
    pub(crate) dashing: Timer,
    pub(crate) frozen: Timer,
    pub(crate) pushed: Timer,
    #[state(unpredicted)]
    pub(crate) target: Entity,
    /// The last tick on which it tapped, and how often it has.
    pub(crate) tapped_at: Tick,
    pub(crate) taps: u16,
    #[state(unpredicted)]
    pub(crate) health: u16,
    #[state(owner, unpredicted)]
    pub(crate) gold: u16,
    #[state(team, unpredicted)]
    pub(crate) mana: u16,
    #[state(server)]
    pub(crate) secret: u16,
    #[state(server)]
    pub(crate) view_delay: u16,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Bolt(Timer);

/// A velocity, and how far it turns each tick.
#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Drift(pub(crate) Vec2, pub(crate) Angle, pub(crate) Pad<2>);

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Cart(pub(crate) Vec2);

#[derive(Clone, Copy, State)]
pub(crate) struct Cloak;

#[derive(Clone, Copy, State)]
pub(crate) struct Doom;

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Input {
    #[state(press)]
    pub(crate) aim: Vec2,
    #[state(press)]
    pub(crate) target: Entity,
    pub(crate) stick: Stick,
    #[state(press)]
    pub(crate) act: Act,
    pub(crate) pad: Pad<1>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
#[repr(u8)]
pub(crate) enum Act {
    #[default]
    None,
    Dash,
    Bolt,
    /// Hurts whoever was within half a metre of the aim, as the shooter saw them.
    Shoot,
    /// Hurts the target.
    Smite,
    Tap,
    /// Only an event.
    Die,
}

impl Game for Duel {
    type World = Arena;
    type Input = Input;
    type Event = Act;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(2).per_seat(4).per_team(4).neutral(300)
    }

    fn setup(&self, world: &mut Arena, step: &Step<Self>) {
        for seat in step.seats() {
            let body = Body { at: Vec2::from_ints(0, 10 * i32::from(seat.0)) };
            let fighter =
                Fighter { health: 100, gold: 7, mana: 8, secret: 9, ..Fighter::default() };
            world.spawn(seat, (body, fighter, Trail::new(body.at))).unwrap();
        }
    }

    fn step(&self, world: &mut Arena, step: &Step<Self>) {
        for seat in step
            .seats()
            .filter(|seat| step.simulates(world.entities.avatar(*seat)))
            .collect::<Vec<_>>()
        {
            fight(world, seat, step);
        }
        for (_, body, cart) in join((&mut world.bodies, &world.carts)).simulated(step) {
            body.at += cart.0 * step.dt();
        }
        for (_, body, drift) in join((&mut world.bodies, &mut world.drifts)).simulated(step) {
            body.at += drift.0 * step.dt();
            drift.0 = drift.0.rotate(drift.1);
        }
        let mut cursor = Cursor::new();
        while let Some(bolt) = cursor.next(&world.bolts) {
            if step.simulates(bolt) {
                world.bodies[bolt].at.x += DASH_SPEED * step.dt();
                if !world.bolts[bolt].0.is_running(step.tick()) {
                    world.despawn(bolt);
                }
            }
        }
        while let Some(doomed) = Cursor::new().next(&world.dooms) {
            step.emit(doomed, Act::Die);
            world.despawn(doomed);
        }
        for (_, trail, body) in join((&mut world.trails, &world.bodies)) {
            trail.push(body.at);
        }
    }

    fn sees(&self, world: &Arena, _: Team, entity: Entity) -> bool {
        !world.cloaks.contains(entity)
    }

    /// Runs in circles, and uses a skill now and then.
    fn bot(&self, world: &Arena, seat: Seat, step: &Step<Self>) -> Input {
        let stick =
            Stick::new(Angle::from_raw((step.tick().0 as u16).wrapping_mul(300)).direction());
        let roll = step.rng(world.entities.avatar(seat), 0).below(60);
        let act = [Act::Dash, Act::Bolt].get(roll as usize).copied().unwrap_or_default();
        Input { stick, act, ..Input::default() }
    }

    fn is_displaced(&self, world: &Arena, entity: Entity, now: Tick) -> bool {
        world
            .fighters
            .get(entity)
            .is_some_and(|fighter| fighter.pushed.is_running(now) && fighter.mana > 0)
    }

    fn outcome(&self, world: &Arena) -> Option<Outcome> {
        world.is_won.then_some(Outcome::Won(Team(1)))
    }
}

fn fight(world: &mut Arena, seat: Seat, step: &Step<Duel>) {
    let (hero, now) = (world.entities.avatar(seat), step.tick());
    let input = step.input(hero);
    let Some(fighter) = world.fighters.get_mut(hero).filter(|each| !each.frozen.is_running(now))
    else {
        return;
    };
    fighter.view_delay = step.view_delay(hero) as u16;
    let velocity = match () {
        () if fighter.pushed.is_running(now) => Vec2::new(Fx::ZERO, -DASH_SPEED),
        () if fighter.dashing.is_running(now) => Vec2::new(DASH_SPEED, Fx::ZERO),
        () => input.stick.vector() * SPEED,
    };
    world.bodies[hero].at += velocity * step.dt();
    match input.act {
        Act::Dash if !fighter.cooldown.is_running(now) => {
            (fighter.dashing, fighter.cooldown) = (step.timer(150), step.timer(3000));
        }
        Act::Bolt if world.spawn(seat, (world.bodies[hero], Bolt(step.timer(1000)))).is_ok() => {}
        Act::Tap => {
            let fighter = &mut world.fighters[hero];
            (fighter.taps, fighter.tapped_at) = (fighter.taps + 1, now);
        }
        Act::Shoot | Act::Smite if step.is_authority() => {
            for (other, fighter, trail) in join((&mut world.fighters, &world.trails)) {
                let is_shot = trail.ago(step.view_delay(hero)).distance(input.aim) < fx!(0.5);
                let is_hit = if input.act == Act::Shoot { is_shot } else { other == input.target };
                fighter.health -= u16::from(is_hit && other != hero);
            }
            return;
        }
        _ => return,
    }
    step.emit(hero, input.act);
}
