//! A bot that chases the crown, and roams while it wears it.

use midlane::math::{Fx, Rng, Vec2, fx};
use midlane::world::{Seat, Step};

use super::level::{self, LEDGES, Ledge};
use super::{Body, CrownGame, Hopper, Input, Yard};

/// How far up, and how far across, a bot trusts a jump.
const REACH: Vec2 = Vec2::new(fx!(2), fx!(3));
const ROAM_MS: u64 = 1800;
const DAWDLE_MS: u64 = 250;
/// The share of the time in which it stands and does nothing, so that people can beat it.
const DAWDLING: Fx = fx!(0.3);

pub(super) fn input(yard: &Yard, seat: Seat, step: &Step<CrownGame>) -> Option<Input> {
    let me = yard.entities.avatar(seat);
    let (body, hopper) = (yard.bodies.get(me)?, yard.hoppers.get(me)?);
    // A bot has no memory. Dice that change only now and then let it stick to a whim.
    let whim = |span_ms: u64| {
        let period = (step.elapsed_ms() / span_ms) as u32;
        Rng::new(step.setup().seed(), period, me.to_bits(), span_ms as u32)
    };
    if hopper.is_standing && whim(DAWDLE_MS).chance(DAWDLING) {
        return None;
    }
    if me == yard.wearer {
        let mut dice = whim(ROAM_MS);
        let ledge = dice.pick(&LEDGES)?;
        return Some(go(body, hopper, Vec2::new(dice.between(ledge.left, ledge.right), ledge.top)));
    }
    let prey = yard.bodies.get(yard.wearer);
    let goal = prey.or(yard.bodies.get(yard.crown))?.at;
    let mut input = go(body, hopper, goal);
    input.jump |= prey.is_some() && hopper.is_standing && body.at.within(goal, fx!(3));
    Some(input)
}

/// The input that leads to the ledge under `goal`, and along it.
fn go(body: &Body, hopper: &Hopper, goal: Vec2) -> Input {
    let (here, there) = (LEDGES[usize::from(hopper.ledge)], LEDGES[level::ledge_below(goal)]);
    let stair = stair(here, body.at.x, goal.x).filter(|_| there.top > here.top);
    let across = stair.map_or(goal.x, |stair| stair.nearest(body.at.x)) - body.at.x;
    Input {
        run: if across.abs() < fx!(0.2) { 0 } else { across.signum().round_to_int() as i8 },
        down: there.top < here.top && hopper.is_standing,
        jump: stair.is_some() && hopper.is_standing && across.abs() < REACH.x,
        holds_jump: true,
    }
}

/// Of the ledges that a jump up from `here` reaches, the one most on the way from `x` to `goal_x`.
fn stair(here: Ledge, x: Fx, goal_x: Fx) -> Option<Ledge> {
    let reachable = LEDGES.into_iter().filter(|next| {
        let gap = (next.left - here.right).max(here.left - next.right);
        next.top > here.top && next.top < here.top + REACH.y && gap < REACH.x
    });
    reachable
        .min_by_key(|next| (next.nearest(goal_x) - goal_x).abs() * 2 + (next.nearest(x) - x).abs())
}
