//! The functions with which a script asks for something to be done.

use midlane_math::{Angle, Fx, Vec2};
use midlane_world::Entity;

use super::{
    library::{
        Args, Function, Outcome,
        Param::{self, Ability, Point, Status, Thing, Unit},
    },
    queries::place,
    run::Call,
};
use crate::{
    Force,
    effect::{Deed, Effect},
};

const N: Param = Param::Number;

pub(super) fn all() -> Vec<Function> {
    let new = Function::new;
    vec![
        new("damage(unit, amount)", &[Unit, N], |call, it| {
            affect(call, it, Effect::Damage(it.amount(1)))
        }),
        new("heal(unit, amount)", &[Unit, N], |call, it| {
            affect(call, it, Effect::Heal { amount: it.amount(1), is_shown: true })
        }),
        new("shield(unit, amount, ms)", &[Unit, N, N], |call, it| {
            let id = it.status_named("shield")?;
            affect(call, it, Effect::Status { id, ms: it.ms(2), shield: it.amount(1).max(1) })
        }),
        new("apply(unit, \"status\", ms)", &[Unit, Status, N], |call, it| {
            affect(call, it, Effect::Status { id: it.status(1)?, ms: it.ms(2), shield: 0 })
        }),
        new("cleanse(unit)", &[Unit], |call, it| affect(call, it, Effect::Cleanse)),
        new("knock_back(unit, from, metres, ms)", &[Unit, Point, N, N], |call, it| {
            let away = Some(call.unit(it, 0).at - it.point(1)).filter(|&away| away != Vec2::ZERO);
            let by = away.unwrap_or(call.facing.direction()).with_length(it.fixed(2));
            affect(call, it, Effect::Shove { force: Force::KnockBack, by, ms: it.ms(3) })
        }),
        new("knock_up(unit, ms)", &[Unit, N], |call, it| {
            affect(call, it, Effect::Shove { force: Force::KnockUp, by: Vec2::ZERO, ms: it.ms(1) })
        }),
        new("pull(unit, to, gap_metres, ms)", &[Unit, Point, N, N], |call, it| {
            let way = it.point(1) - call.unit(it, 0).at;
            let by = way.with_length((way.length() - it.fixed(2)).max(Fx::ZERO));
            affect(call, it, Effect::Shove { force: Force::Pull, by, ms: it.ms(3) })
        }),
        new("dash(to, ms)", &[Point, N], |call, it| {
            call.ask(Deed::Dash { to: it.point(0), ms: it.ms(1) })
        }),
        new("blink(to)", &[Point], |call, it| call.ask(Deed::Blink(it.point(0)))),
        new("create(\"thing\", at)", &[Thing, Point], |call, it| create(call, it, Angle::ZERO)),
        new("create(\"thing\", at, degrees)", &[Thing, Point, N], |call, it| {
            create(call, it, it.degrees(2))
        }),
        new("create_on(\"thing\", carrier)", &[Thing, Unit], |call, it| {
            let carrier = call.unit(it, 1);
            if !carrier.is_own {
                return Err("a thing can ride only on its hero, or on another thing of his".into());
            }
            let (kind, at, carrier) = (it.thing(0)?, carrier.at, carrier.entity);
            call.ask(Deed::Create { kind, at, turned: Angle::ZERO, carrier })
        }),
        new("finish()", &[], |call, _| call.ask(Deed::Finish)).on_hit(),
        new("remember(place, whole)", &[N, N], |call, it| {
            let value = it.number(1).whole().clamp(i32::MIN.into(), i32::MAX.into());
            call.memory[place(it)?] = value as i32;
            call.ask(Deed::Remember(place(it)?, value as i32))
        }),
        new("refresh(\"ability\")", &[Ability], |call, it| {
            let name = it.text(0);
            let slot = call.slot_of(&name).ok_or_else(|| format!("unknown ability {name:?}"))?;
            call.ask(Deed::Refresh(slot))
        }),
    ]
}

/// Does `effect` to the first argument.
fn affect(call: &mut Call, args: &Args, effect: Effect) -> Outcome {
    call.ask(Deed::Affect(call.entity(args, 0), effect))
}

fn create(call: &mut Call, args: &Args, turned: Angle) -> Outcome {
    call.ask(Deed::Create {
        kind: args.thing(0)?,
        at: args.point(1),
        turned,
        carrier: Entity::NONE,
    })
}
