//! When a bot attacks and casts. It goes by each ability's hint, aim and range.

use midlane::{
    combat::{Ability, Aiming, CombatWorld, Hint, Intent, Pose, Shape, Slot, Stat},
    math::{Angle, Fx, Vec2, fx},
    world::Entity,
};

use super::{
    plan::Plan,
    survey::{Other, Survey, vigour},
};
use crate::turn::Roll;

/// How often it thinks of each of its abilities, in a second.
const CHANCES_PER_S: Fx = fx!(1.5);
const AIM_ERROR_DEGREES: Fx = fx!(6);
/// An enemy this near is one to get away from.
const THREAT_M: Fx = fx!(6);
/// It spends mana on minions only above this share.
const SPARE_MANA: Fx = fx!(0.65);

/// What to aim an ability at.
enum Mark {
    Unit(Entity),
    Point(Vec2),
}

/// All of an intent but the stick. `heading` is where it is walking.
pub(super) fn intent(survey: &Survey, plan: &Plan, heading: Vec2) -> Intent {
    let Survey { realm, me, .. } = *survey;
    if matches!(realm.actors[me].pose, Pose::WindingUp | Pose::Channelling) {
        return Intent::default();
    }
    let cast = cast(survey, plan, heading);
    cast.or_else(|| attack(survey, plan)).unwrap_or_default()
}

/// It holds the button only as the attack comes ready, since each change of aim costs traffic. An
/// attack slows a hero, so one who runs home makes none.
fn attack(survey: &Survey, plan: &Plan) -> Option<Intent> {
    let Survey { realm, turn, me, .. } = *survey;
    let planned = match plan {
        Plan::Heal => return None,
        Plan::Fight(foe) => Some(*foe),
        _ => None,
    };
    let hero = survey.hero.filter(|_| !survey.is_covered(survey.at));
    let in_reach = |foe: &Other| foe.gap_m < survey.def.attack.range_m;
    let foe = [planned, hero, survey.minion].into_iter().flatten().find(in_reach)?;
    is_ready(survey, Slot::Attack).then(|| turn.codex.aim_at(realm, me, Slot::Attack, foe.entity))
}

fn is_ready(survey: &Survey, slot: Slot) -> bool {
    let Survey { realm, turn, me, .. } = *survey;
    turn.codex.readiness(realm, me, slot, turn.now, turn.step.tick_ms()).is_ready
}

fn cast(survey: &Survey, plan: &Plan, heading: Vec2) -> Option<Intent> {
    let Survey { realm, turn, me, .. } = *survey;
    let mut rng = turn.rng(me, Roll::Whim);
    let slot = *rng.pick(&Slot::ABILITIES)?;
    if !rng.chance(CHANCES_PER_S * turn.step.dt() * 4) || !is_ready(survey, slot) {
        return None;
    }
    let ability = turn.codex.ability(realm.units[me].kind, slot)?;
    let point = match mark(survey, plan, ability, heading)? {
        Mark::Unit(unit) if !matches!(ability.aim, Aiming::Direction | Aiming::Point) => {
            return Some(turn.codex.aim_at(realm, me, slot, unit));
        }
        Mark::Unit(unit) => realm.bodies[unit].at,
        Mark::Point(point) => point,
    };
    let error = Angle::from_degrees(rng.between(-AIM_ERROR_DEGREES, AIM_ERROR_DEGREES));
    Some(turn.codex.aim_towards(realm, me, slot, survey.at + (point - survey.at).rotate(error)))
}

fn mark(survey: &Survey, plan: &Plan, ability: &Ability, heading: Vec2) -> Option<Mark> {
    let reach_m = ability.range_m.max(ability.radius_m);
    let is_threatened = survey.hero.or(survey.monster).is_some_and(|foe| foe.gap_m < THREAT_M);
    let away = || Mark::Point(survey.at + heading * reach_m);
    let at_foe = |foe: Other| Mark::Unit(foe.entity);
    match ability.hint {
        Hint::Escape => (plan.is_flight() && is_threatened).then(away),
        Hint::Engage if plan.is_flight() => {
            (ability.shape == Shape::Path && is_threatened).then(away)
        }
        Hint::Engage => {
            let lands = |foe: &Other| survey.at + (foe.at - survey.at).with_length(ability.range_m);
            foe(survey, plan, reach_m, false)
                .filter(|foe| !survey.is_covered(lands(foe)))
                .map(at_foe)
        }
        Hint::Heal => ward(survey, ability, fx!(0.65)).filter(|_| !plan.is_flight()),
        Hint::Protect => ward(survey, ability, fx!(0.85)).filter(|_| is_threatened),
        Hint::Summon => foe(survey, plan, reach_m.max(THREAT_M), true).map(at_foe),
        Hint::Scout => {
            let mut brush = survey.turn.arena.map().brush.iter().map(|brush| brush.bounds());
            let middle = |(low, high): (Vec2, Vec2)| low.lerp(high, Fx::HALF);
            let near = brush.find(|&it| middle(it).within(survey.at, reach_m + THREAT_M));
            near.filter(|_| survey.hero.is_none()).map(middle).map(Mark::Point)
        }
        hint => foe(survey, plan, reach_m, hint == Hint::Damage).map(at_foe),
    }
}

/// A hero in reach, or else the monster that it fights, or else a minion if it has mana to spare.
fn foe(survey: &Survey, plan: &Plan, reach_m: Fx, may_farm: bool) -> Option<Other> {
    let Survey { realm, turn, me, .. } = *survey;
    let is_planned = |foe: &Other| matches!(plan, Plan::Fight(it) if it.entity == foe.entity);
    let spare = turn.codex.stat(realm, me, Stat::Mana) * SPARE_MANA;
    let may_farm = may_farm && i32::from(realm.casters[me].mana) >= spare.floor_to_int();
    let hero = survey.hero.filter(|hero| is_planned(hero) || !survey.is_covered(survey.at));
    let minion = survey.minion.filter(|minion| may_farm && is_planned(minion));
    let mut foes = [hero, survey.monster.filter(is_planned), minion].into_iter().flatten();
    foes.find(|foe| foe.gap_m < reach_m * fx!(0.85) && survey.is_clear(foe.at))
}

/// The weakest hero of its team whom `ability` can help, if his health is below `share`.
fn ward(survey: &Survey, ability: &Ability, share: Fx) -> Option<Mark> {
    let (realm, reach_m) = (survey.realm, ability.range_m.max(ability.radius_m));
    let friends = realm.careers.iter().map(|(hero, _)| hero).filter(|&hero| {
        realm.team(hero) == survey.team
            && realm.is_standing(hero)
            && realm.bodies[hero].at.within(survey.at, reach_m)
    });
    let weakest = friends.min_by_key(|&hero| vigour(realm, hero))?;
    (vigour(realm, weakest) < share).then_some(Mark::Unit(weakest))
}
