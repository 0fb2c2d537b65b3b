//! The functions with which a script reckons, and reads the world.

use core::cmp::Ordering;

use midlane_math::{Fx, Vec2};
use rhai::Dynamic;

use super::{
    Number,
    compile::MOST_ITEMS,
    library::{
        Args, Function, Outcome,
        Param::{self, Flag, List, Point, Status, Thing, Unit},
    },
    run::{Call, Handle, Subject},
};
use crate::{Class, state::MEMORY};

const N: Param = Param::Number;

/// Rhai itself reckons with two whole numbers; these operators take the other mixes.
pub(super) fn arithmetic() -> Vec<Function> {
    let pure = Function::pure;
    vec![
        pure("+", &[N, N], |it| value(it.fixed(0) + it.fixed(1))),
        pure("-", &[N, N], |it| value(it.fixed(0) - it.fixed(1))),
        pure("*", &[N, N], |it| value(it.fixed(0) * it.fixed(1))),
        pure("/", &[N, N], |it| value(it.fixed(0) / divisor(it)?)),
        pure("%", &[N, N], |it| value(it.fixed(0) % divisor(it)?)),
        pure("==", &[N, N], |it| value(order(it).is_eq())),
        pure("!=", &[N, N], |it| value(order(it).is_ne())),
        pure("<", &[N, N], |it| value(order(it).is_lt())),
        pure("<=", &[N, N], |it| value(order(it).is_le())),
        pure(">", &[N, N], |it| value(order(it).is_gt())),
        pure(">=", &[N, N], |it| value(order(it).is_ge())),
        pure("-", &[N], |it| Ok(negated(it.number(0)))),
        pure("!", &[Flag], |it| value(!it.get::<bool>(0))),
        pure("min(a, b)", &[N, N], |it| Ok(it.number(order(it).is_gt().into()).value())),
        pure("max(a, b)", &[N, N], |it| Ok(it.number(order(it).is_lt().into()).value())),
        pure("abs(number)", &[N], |it| match it.number(0) {
            number if number.exact() < 0 => Ok(negated(number)),
            number => Ok(number.value()),
        }),
        pure("round(number)", &[N], |it| value(it.number(0).whole())),
        pure("from_raw(whole)", &[N], |it| value(Fx::from_raw(it.number(0).whole() as i32))),
        pure("len", &[List], |it| value(it.length(0) as i64)).property(),
    ]
}

pub(super) fn geometry() -> Vec<Function> {
    let pure = Function::pure;
    vec![
        pure("point(x, y)", &[N, N], |it| value(Vec2::new(it.fixed(0), it.fixed(1)))),
        pure("x", &[Point], |it| value(it.point(0).x)).property(),
        pure("y", &[Point], |it| value(it.point(0).y)).property(),
        pure("+", &[Point, Point], |it| value(it.point(0) + it.point(1))),
        pure("-", &[Point, Point], |it| value(it.point(0) - it.point(1))),
        pure("*", &[Point, N], |it| value(it.point(0) * it.fixed(1))),
        pure("distance(from, to)", &[Point, Point], |it| value(it.point(0).distance(it.point(1)))),
        pure("towards(from, to, metres)", &[Point, Point, N], |it| {
            value(it.point(0) + (it.point(1) - it.point(0)).with_length(it.fixed(2)))
        }),
        pure("turned(centre, point, degrees)", &[Point, Point, N], |it| {
            value(it.point(0) + (it.point(1) - it.point(0)).rotate(it.degrees(2)))
        }),
    ]
}

pub(super) fn world() -> Vec<Function> {
    let new = Function::new;
    let of_unit = |name, body| new(name, &[Unit], body).property();
    vec![
        of_unit("at", |call, it| value(call.unit(it, 0).at)),
        of_unit("health", |call, it| value(i64::from(call.unit(it, 0).health))),
        of_unit("full_health", |call, it| value(i64::from(call.unit(it, 0).full_health))),
        of_unit("level", |call, it| value(i64::from(call.unit(it, 0).level))),
        of_unit("attack", |call, it| value(i64::from(call.unit(it, 0).attack))),
        of_unit("power", |call, it| value(i64::from(call.unit(it, 0).power))),
        of_unit("is_hero", |call, it| value(call.unit(it, 0).class == Class::Hero)),
        of_unit("is_structure", |call, it| value(call.unit(it, 0).class == Class::Structure)),
        new("==", &[Unit, Unit], |call, it| value(call.entity(it, 0) == call.entity(it, 1))),
        new("!=", &[Unit, Unit], |call, it| value(call.entity(it, 0) != call.entity(it, 1))),
        new("stacks(unit, \"status\")", &[Unit, Status], |call, it| {
            let (id, statuses) = (it.status(1)?, call.unit(it, 0).condition.statuses());
            value(statuses.iter().find(|it| it.id == id).map_or(0, |it| i64::from(it.stacks)))
        }),
        new("origin()", &[], |call, _| value(call.origin)),
        new("mine(\"thing\")", &[Thing], |call, it| {
            let kind = it.thing(0)?;
            Ok(list(call, call.things.clone(), |thing| thing.kind == kind))
        }),
        new("enemies_near(point, metres)", &[Point, N], |call, it| near(call, it, true)).on_hit(),
        new("allies_near(point, metres)", &[Point, N], |call, it| near(call, it, false)).on_hit(),
        new("memory(place)", &[N], |call, it| value(i64::from(call.memory[place(it)?]))),
        new("random(bound)", &[N], |call, it| match u32::try_from(it.number(0).whole()) {
            Ok(bound @ 1..) => value(i64::from(call.rng.below(bound))),
            _ => Err(format!("`random` needs a bound of 1 or more, not {}", it.number(0))),
        }),
    ]
}

/// The first argument, as a place in a hero's memory.
pub(super) fn place(args: &Args) -> Result<usize, String> {
    let place = usize::try_from(args.number(0).whole()).ok().filter(|&place| place < MEMORY);
    place.ok_or_else(|| format!("memory has places 0 to {}, not {}", MEMORY - 1, args.number(0)))
}

fn value<T: Clone + Send + Sync + 'static>(value: T) -> Outcome {
    Ok(Dynamic::from(value))
}

fn order(args: &Args) -> Ordering {
    args.number(0).exact().cmp(&args.number(1).exact())
}

fn divisor(args: &Args) -> Result<Fx, String> {
    Some(args.fixed(1)).filter(|&it| it != Fx::ZERO).ok_or_else(|| "division by zero".into())
}

fn negated(number: Number) -> Dynamic {
    match number {
        Number::Whole(whole) => whole.saturating_neg().into(),
        Number::Fixed(fixed) => Dynamic::from(-fixed),
    }
}

fn near(call: &Call, args: &Args, is_enemy: bool) -> Outcome {
    let (centre, radius_m) = (args.point(0), args.fixed(1));
    let is_near = |unit: &Subject| unit.is_enemy == is_enemy && unit.at.within(centre, radius_m);
    Ok(list(call, call.others.clone(), is_near))
}

fn list(call: &Call, among: core::ops::Range<usize>, keep: impl Fn(&Subject) -> bool) -> Dynamic {
    let kept = among.filter(|&index| keep(&call.subjects[index])).take(MOST_ITEMS);
    Dynamic::from_array(kept.map(|index| Dynamic::from(Handle(index))).collect())
}
