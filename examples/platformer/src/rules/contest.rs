//! What hoppers do to each other, and to the crown.

use midlane::math::{Fx, Vec2, fx};
use midlane::world::{Entity, Step, join};

use super::{CrownGame, Event, SIZE, Yard, level, motion};

const BOUNCE_SPEED: Fx = fx!(13);
const CROWN_TOSS: Vec2 = Vec2::from_ints(5, 14);
const CROWN_FLIGHT_MS: u32 = 350;
const DAZE_MS: u32 = 800;
/// Longer than the daze, so that no one can be kept down.
const GUARD_MS: u32 = 1600;
const NEW_WEARER_GUARD_MS: u32 = 700;

pub(super) fn collide_hoppers(yard: &mut Yard, step: &Step<CrownGame>) {
    for one in step.seats() {
        for other in step.seats().filter(|&other| other != one) {
            let (one, other) = (yard.entities.avatar(one), yard.entities.avatar(other));
            let (body, below) = (yard.bodies[one], yard.bodies[other]);
            let gap = body.at - below.at;
            if gap.x.abs() >= SIZE || gap.y >= SIZE {
                continue;
            }
            // Judged by the tick before, so that no fall is fast enough to pass through a head.
            let was_above = gap.y - (body.velocity.y - below.velocity.y) * step.dt() >= SIZE / 2;
            if was_above && body.velocity.y < Fx::ZERO {
                stomp(yard, one, other, step);
            } else if gap.y.abs() < SIZE / 2 {
                shove(yard, one, other);
            }
        }
    }
}

fn stomp(yard: &mut Yard, stomper: Entity, victim: Entity, step: &Step<CrownGame>) {
    motion::launch(&mut yard.bodies[stomper], &mut yard.hoppers[stomper], BOUNCE_SPEED);
    let hopper = &mut yard.hoppers[victim];
    if hopper.guard.is_running(step.tick()) {
        return;
    }
    (hopper.daze, hopper.guard) = (step.timer(DAZE_MS), step.timer(GUARD_MS));
    let fall = &mut yard.bodies[victim].velocity.y;
    *fall = Fx::ZERO.min(*fall);
    step.emit(victim, Event::Stomped);
    if victim == yard.wearer {
        let across = step.rng(victim, 0).between(-CROWN_TOSS.x, CROWN_TOSS.x);
        yard.bodies[yard.crown].velocity = Vec2::new(across, CROWN_TOSS.y);
        (yard.wearer, yard.crown_in_flight) = (Entity::NONE, step.timer(CROWN_FLIGHT_MS));
    }
}

/// Parts two hoppers that overlap side by side, each by half.
fn shove(yard: &mut Yard, one: Entity, other: Entity) {
    let gap = yard.bodies[one].at.x - yard.bodies[other].at.x;
    let push = (SIZE - gap.abs()) / if gap < Fx::ZERO { -2 } else { 2 };
    for (hopper, push) in [(one, push), (other, -push)] {
        let x = &mut yard.bodies[hopper].at.x;
        *x = level::within_walls(*x + push);
    }
}

pub(super) fn pass_crown(yard: &mut Yard, step: &Step<CrownGame>) {
    if let Some(wearer) = yard.hoppers.get_mut(yard.wearer) {
        wearer.reign_ms += step.tick_ms();
        yard.bodies[yard.crown].at = yard.bodies[yard.wearer].at + Vec2::Y * SIZE;
        return;
    }
    motion::tumble(&mut yard.bodies[yard.crown], step.dt());
    if yard.crown_in_flight.is_running(step.tick()) {
        return;
    }
    let crown = yard.bodies[yard.crown].at;
    let nearest = join((&yard.bodies, &yard.hoppers))
        .filter(|(_, body, it)| body.at.within(crown, SIZE) && !it.daze.is_running(step.tick()))
        .min_by_key(|(_, body, _)| body.at.distance_squared(crown));
    if let Some((taker, ..)) = nearest {
        yard.wearer = taker;
        yard.hoppers[taker].guard = step.timer(NEW_WEARER_GUARD_MS);
        step.emit(taker, Event::Crowned);
    }
}
