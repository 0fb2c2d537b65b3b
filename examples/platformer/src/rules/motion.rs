//! Running, jumping and falling. It follows from a hopper's own state and input, so it is predicted
//! under every sync model.

use midlane::math::{Fx, Vec2, fx};
use midlane::world::{Step, Timer, join};

use super::level::{self, LEDGES, SPRINGS};
use super::{Body, CrownGame, Event, Hopper, Input, SIZE, Yard};

// In metres and seconds.
const RUN_SPEED: Fx = fx!(8.5);
const CROWNED_SPEED: Fx = fx!(7);
const GROUND_GRIP: Fx = fx!(80);
const AIR_GRIP: Fx = fx!(50);
const JUMP_SPEED: Fx = fx!(16.5);
const SPRING_SPEED: Fx = fx!(24);
const FASTEST_FALL: Fx = fx!(20);

// A fall that is quicker than the rise gives a jump its weight.
const RISING_GRAVITY: Fx = fx!(42);
const FALLING_GRAVITY: Fx = fx!(64);
const CUT_JUMP_GRAVITY: Fx = fx!(130);

/// A jump still counts this long after running off a ledge, or before landing on one.
const GRACE_MS: u32 = 100;

pub(super) fn move_hoppers(yard: &mut Yard, step: &Step<CrownGame>) {
    for (me, body, hopper) in join((&mut yard.bodies, &mut yard.hoppers)).simulated(step) {
        let is_dazed = hopper.daze.is_running(step.tick());
        let input = if is_dazed { Input::default() } else { step.input(me) };
        let speed = if me == yard.wearer { CROWNED_SPEED } else { RUN_SPEED };
        run(body, hopper, speed * i32::from(input.run.signum()), step.dt());
        if jump(body, hopper, input, step) {
            step.emit(me, Event::Jumped);
        }
        if let Some(event) = come_down(body, hopper, input, step) {
            step.emit(me, event);
        }
    }
}

fn run(body: &mut Body, hopper: &mut Hopper, speed: Fx, dt: Fx) {
    let grip = if hopper.is_standing { GROUND_GRIP } else { AIR_GRIP };
    body.velocity.x = body.velocity.x.move_towards(speed, grip * dt);
    if speed != Fx::ZERO {
        hopper.faces_left = speed < Fx::ZERO;
    }
}

/// Returns whether it jumped.
fn jump(body: &mut Body, hopper: &mut Hopper, input: Input, step: &Step<CrownGame>) -> bool {
    if input.jump {
        hopper.wish = step.timer(GRACE_MS);
    }
    let jumps = hopper.wish.is_running(step.tick()) && hopper.footing.is_running(step.tick());
    if jumps {
        launch(body, hopper, JUMP_SPEED);
        hopper.is_jumping = true;
    }
    jumps
}

/// Throws a hopper up to a height that its button has no say in.
pub(super) fn launch(body: &mut Body, hopper: &mut Hopper, speed: Fx) {
    body.velocity.y = speed;
    (hopper.footing, hopper.wish) = (Timer::OFF, Timer::OFF);
    (hopper.is_standing, hopper.is_jumping) = (false, false);
}

fn come_down(
    body: &mut Body,
    hopper: &mut Hopper,
    input: Input,
    step: &Step<CrownGame>,
) -> Option<Event> {
    let is_cut = hopper.is_jumping && !input.holds_jump;
    let rising_gravity = if is_cut { CUT_JUMP_GRAVITY } else { RISING_GRAVITY };
    let ledge = fly(body, rising_gravity, input.down, step.dt());
    let was_standing = std::mem::replace(&mut hopper.is_standing, ledge.is_some());
    hopper.ledge = ledge?;
    if hopper.ledge == 0 && SPRINGS.iter().any(|&x| (body.at.x - x).abs() < SIZE) {
        launch(body, hopper, SPRING_SPEED);
        return Some(Event::Sprang);
    }
    // The timer starts on this tick, and the grace on the next.
    hopper.footing = step.timer(GRACE_MS + step.tick_ms());
    (!was_standing).then_some(Event::Landed)
}

/// Moves a crown that no one wears.
pub(super) fn tumble(body: &mut Body, dt: Fx) {
    if fly(body, RISING_GRAVITY, false, dt).is_some() {
        body.velocity = Vec2::ZERO;
    }
}

/// Moves a body for a tick, and gives the ledge that it ends on. One that `sinks` stops only at the
/// floor.
fn fly(body: &mut Body, rising_gravity: Fx, sinks: bool, dt: Fx) -> Option<u8> {
    let gravity = if body.velocity.y > Fx::ZERO { rising_gravity } else { FALLING_GRAVITY };
    let before = body.velocity.y;
    body.velocity.y = (before - gravity * dt).max(-FASTEST_FALL);
    body.at.x = level::within_walls(body.at.x + body.velocity.x * dt);
    let ledge = if sinks { 0 } else { level::ledge_below(body.at) };
    // With the mean of the two speeds, a jump is as high at any tick length.
    body.at.y += (before + body.velocity.y) / 2 * dt;
    (body.at.y <= LEDGES[ledge].top).then(|| {
        (body.at.y, body.velocity.y) = (LEDGES[ledge].top, Fx::ZERO);
        ledge as u8
    })
}
