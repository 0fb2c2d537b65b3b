//! A player made of rules of thumb.
//!
//! It remembers nothing, reads only what its team is sent, and answers with an [`Input`]. So it
//! plays alike from the authority's world and from a client's. It is slow to cast and aims loosely,
//! so that a person can beat it.

mod survey;

use midlane::{
    math::{Angle, Fx, Vec2, fx},
    nav::{Filter, Search},
    world::{Seat, Stick, Timer},
};

use crate::{Cast, Input, Realm, realm::enemy_of, turn::Turn};
use survey::{Foe, Survey};

/// The purpose of a bot's rolls.
const WHIM: u32 = 3;
/// How many of the chances to cast it takes in a second.
const CASTS_PER_S: Fx = fx!(1.5);
const AIM_ERROR_DEGREES: Fx = fx!(7);
/// It sways as it walks, and circles where it waits, once in this time.
const SWAY_MS: u64 = 1700;
const SWAY: Fx = fx!(0.3);
/// How far along its lane it looks for its next goal.
const STRIDE_M: Fx = fx!(10);

enum Plan {
    /// Run to the fountain.
    Heal,
    /// Give way along the lane.
    Yield,
    /// Close with an enemy.
    Fight(Foe),
    /// Keep just behind the front of its lane.
    March,
}

pub(crate) fn think(realm: &Realm, turn: &Turn, seat: Seat) -> Input {
    let me = realm.entities.avatar(seat);
    if !realm.is_standing(me) {
        return Input { stick: Stick::new(sway(turn, seat)), ..Input::default() };
    }
    let survey = Survey::new(realm, turn, me);
    let plan = plan(&survey, turn);
    let heading = heading(&survey, turn, goal(&survey, turn, &plan));

    let mut input = Input { stick: Stick::new(heading + sway(turn, seat)), ..Input::default() };
    if let Some(foe) = victim(&survey, turn, &plan) {
        (input.attack, input.target) = (true, foe.entity);
        // Each change of aim costs traffic, and only the one at the swing counts.
        if realm.cooldowns[me].attack.ticks_left(turn.now) <= 1 {
            input.attack_aim = (foe.at - survey.at).into();
        }
    }
    let mut rng = turn.step.rng(me, WHIM);
    if rng.chance(CASTS_PER_S * turn.step.dt())
        && let Some((cast, direction)) = skill(realm, &survey, turn, &plan, heading)
    {
        let error = Angle::from_degrees(rng.between(-AIM_ERROR_DEGREES, AIM_ERROR_DEGREES));
        (input.cast, input.cast_aim) = (cast, (direction.angle() + error).into());
    }
    input
}

fn plan(survey: &Survey, turn: &Turn) -> Plan {
    if survey.vigour < wanted_vigour(survey, turn) {
        return Plan::Heal;
    }
    let is_safe = |foe: &Foe| survey.is_escorted || !survey.is_covered(foe.at);
    if let Some(hero) = survey.hero {
        let (ours, theirs) = survey.strength;
        if ours * 10 < theirs * 7 {
            return if hero.gap_m < fx!(7) { Plan::Yield } else { Plan::March };
        }
        // A tower turns on whoever hurts a hero, whatever minions are there.
        let is_worth_a_dive = ours > theirs * 3 && survey.vigour > fx!(0.6);
        if hero.gap_m < fx!(7) && (is_worth_a_dive || !survey.is_covered(hero.at)) {
            return Plan::Fight(hero);
        }
    }
    let structure = survey.structure.filter(is_safe);
    structure.or(survey.minion.filter(is_safe)).map_or(Plan::March, Plan::Fight)
}

/// The health below which it goes home. That rises on the way faster than he heals, so a bot that
/// has turned back keeps going, without having to remember why.
fn wanted_vigour(survey: &Survey, turn: &Turn) -> Fx {
    let home = turn.arena.fountain(survey.team);
    let away_m = survey.at.distance(home);
    if away_m < turn.tuning.fountain.radius_m * 2 {
        return fx!(0.9);
    }
    let span_m = home.distance(turn.arena.fountain(enemy_of(survey.team)));
    fx!(0.38).lerp(fx!(0.14), away_m / span_m)
}

fn goal(survey: &Survey, turn: &Turn, plan: &Plan) -> Vec2 {
    let (progress_m, _) = survey.route.locate(survey.at);
    match plan {
        Plan::Heal => turn.arena.fountain(survey.team),
        Plan::Yield if progress_m < STRIDE_M => turn.arena.fountain(survey.team),
        Plan::Yield => survey.route.at(progress_m - STRIDE_M),
        Plan::Fight(foe) => {
            let wanted_m = turn.tuning.attack.range_m * fx!(0.7);
            survey.at + (foe.at - survey.at).normalize() * (foe.gap_m - wanted_m)
        }
        Plan::March => {
            let mut post_m = (survey.front_m - fx!(3)).min(progress_m + STRIDE_M);
            if let Some(covered) = survey.covered.filter(|_| !survey.is_escorted) {
                let (tower_m, off_m) = survey.route.locate(covered.centre());
                if off_m < covered.radius() {
                    post_m = post_m.min(tower_m - covered.radius() - Fx::HALF);
                }
            }
            // Each of a team keeps to a file of its own, so that they do not stand as one.
            let file = fx!(1.8) * [0, 1, -1, -1, 1][survey.me.slot() / 2 % 5];
            let (post, ahead) = (survey.route.at(post_m), survey.route.at(post_m + Fx::ONE));
            post + (ahead - post).perp() * file
        }
    }
}

/// The tilt that leads to `goal` around the walls, easing off over the last metre.
fn heading(survey: &Survey, turn: &Turn, goal: Vec2) -> Vec2 {
    let (mesh, filter) = (turn.arena.mesh(), Filter::new());
    let mut search = turn.step.scratch(|| Search::new(mesh));
    let from = mesh.place(survey.at, &filter);
    if mesh.raycast(from, goal, &filter).is_hit() {
        let path = mesh.path(from, goal.into(), &filter, &mut search);
        let mut corners = path.waypoints().iter().map(|waypoint| waypoint.position());
        if let Some(corner) = corners.find(|corner| !corner.within(survey.at, Fx::HALF)) {
            return (corner - survey.at).normalize();
        }
    }
    (goal - survey.at).clamp_length(Fx::ONE)
}

fn sway(turn: &Turn, seat: Seat) -> Vec2 {
    let turns = (turn.step.elapsed_ms() << 16) / SWAY_MS;
    // Opposite numbers sway as each other's image, so that it favours neither.
    let phase = u64::from(seat.0 / 2) * 25_000 + u64::from(seat.0 % 2) * 32_768;
    Angle::from_raw((turns + phase) as u16).direction() * SWAY
}

/// Whom to swing at. A swing slows him, so one who flees makes none.
fn victim(survey: &Survey, turn: &Turn, plan: &Plan) -> Option<Foe> {
    let in_reach = |foe: &Foe| foe.gap_m < turn.tuning.attack.range_m;
    let planned = match plan {
        Plan::Heal => return None,
        Plan::Fight(foe) => Some(*foe),
        Plan::Yield | Plan::March => None,
    };
    let hero = survey.hero.filter(|_| !survey.is_covered(survey.at));
    [planned, hero, survey.minion].into_iter().flatten().find(in_reach)
}

fn skill(
    realm: &Realm,
    survey: &Survey,
    turn: &Turn,
    plan: &Plan,
    heading: Vec2,
) -> Option<(Cast, Vec2)> {
    let (tuning, cooldowns) = (turn.tuning, realm.cooldowns[survey.me]);
    let can_hit = |cooldown: Timer, range_m: Fx, foe: Foe| {
        !cooldown.is_running(turn.now)
            && foe.gap_m < range_m - Fx::ONE
            && turn.arena.is_clear(survey.at, foe.at)
    };
    let is_fleeing = matches!(plan, Plan::Heal | Plan::Yield);
    let foe = survey.hero.or(survey.minion.filter(|_| !is_fleeing))?;
    let towards = foe.at - survey.at;
    if is_fleeing {
        return can_hit(cooldowns.dash, tuning.dash.range_m, foe).then_some((Cast::Dash, heading));
    }
    if can_hit(cooldowns.hook, tuning.hook.range_m, foe) && !survey.is_covered(survey.at) {
        return Some((Cast::Hook, towards));
    }
    let is_duel = matches!(plan, Plan::Fight(chosen) if realm.heroes.contains(chosen.entity));
    let lands_safely = !survey.is_covered(survey.at + towards.with_length(tuning.dash.range_m));
    (is_duel && lands_safely && can_hit(cooldowns.dash, tuning.dash.range_m, foe))
        .then_some((Cast::Dash, towards))
}
