//! What a bot means to do now, and where that takes it.

use midlane::{
    math::{Fx, Vec2, fx},
    world::Team,
};

use super::{
    affordable, errand,
    steer::ARRIVED_M,
    survey::{Other, Survey},
};
use crate::Contest;

/// How far along its lane it looks for its next goal.
const STRIDE_M: Fx = fx!(10);
/// Its post in a lane moves in steps of this, so that it walks and waits, and does not shuffle.
const POST_STEP_M: i32 = 3;
/// It starts a recall only with no enemy this near, and breaks one off for an enemy at half of it.
const SAFE_M: Fx = fx!(11);
/// From nearer than this, walking home is as quick as a recall.
const WALK_M: Fx = fx!(22);
/// With this much gold it goes home to shop.
const RICH: u16 = 1100;

pub(super) enum Plan {
    /// Stand still and recall.
    Recall,
    /// Run to the fountain.
    Heal,
    /// Give way along the lane.
    Yield,
    /// Close with an enemy.
    Fight(Other),
    /// Go about its errand: to a camp, or to just behind the front of its lane.
    March,
}

impl Plan {
    pub(super) fn choose(survey: &Survey) -> Self {
        if let Some(plan) = homewards(survey) {
            return plan;
        }
        let reach_m = survey.def.attack.range_m.max(fx!(5)) + fx!(2);
        if let Some(hero) = survey.hero {
            let (ours, theirs) = survey.strength;
            if ours * 10 < theirs * 7 {
                return if hero.gap_m < fx!(7) { Self::Yield } else { Self::March };
            }
            // A tower turns on whoever hurts a hero, whatever minions are there.
            let is_worth_a_dive = ours > theirs * 3 && survey.vigour > fx!(0.6);
            let is_exposed = survey.is_covered(hero.at) || survey.is_covered(survey.at);
            if hero.gap_m < reach_m && (is_worth_a_dive || !is_exposed) {
                return Self::Fight(hero);
            }
        }
        let is_safe = |foe: &Other| survey.is_escorted || !survey.is_covered(stance(survey, foe));
        // It finishes a monster that it has started on, even when its round has moved on.
        let is_wanted = |monster: &Other| {
            let Survey { realm, turn, .. } = *survey;
            let is_hurt = monster.health < turn.codex.full_health(realm, monster.entity) / 4 * 3;
            survey.camp.is_some_and(|camp| {
                turn.contest == Contest::Dungeon
                    || monster.at.within(camp.at, turn.tuning.jungle.leash_m)
                    || (is_hurt && monster.gap_m < reach_m)
            })
        };
        let quarry = survey.monster.filter(is_wanted).or(survey.structure.filter(is_safe));
        let minion = survey.minion.filter(|_| survey.camp.is_none());
        quarry.or(minion.filter(is_safe)).map_or(Self::March, Self::Fight)
    }

    pub(super) fn is_flight(&self) -> bool {
        matches!(self, Self::Heal | Self::Yield)
    }

    pub(super) fn goal(&self, survey: &Survey) -> Vec2 {
        let home = survey.turn.arena.fountain(survey.team);
        match self {
            Self::Recall => survey.at,
            Self::Heal => home,
            Self::Yield => {
                let route = errand::route(survey.realm, survey.turn, survey.me);
                let progress_m = route.progress_in_lane(survey.at).filter(|&it| it > STRIDE_M);
                progress_m.map_or(home, |progress_m| route.at(progress_m - STRIDE_M))
            }
            Self::Fight(foe) if survey.is_clear(foe.at) => stance(survey, foe),
            Self::Fight(foe) => foe.at,
            Self::March => survey.camp.map_or_else(|| post(survey), |camp| camp.at),
        }
    }
}

/// How to go home, if it should.
fn homewards(survey: &Survey) -> Option<Plan> {
    let Survey { realm, turn, me, .. } = *survey;
    let is_exposed = survey.is_covered(survey.at);
    if realm.returns[me].recall.is_running(turn.now - 1)
        && survey.danger_m > SAFE_M / 2
        && !is_exposed
    {
        return Some(Plan::Recall);
    }
    let away_m = survey.at.distance(turn.arena.fountain(survey.team));
    // The nearer to home, the sooner it goes there. So one that has turned back keeps going as it
    // heals, without having to remember why.
    let wanted = match away_m {
        away_m if away_m < turn.tuning.fountain.radius_m * 2 => fx!(0.9),
        away_m => fx!(0.45).lerp(fx!(0.22), (away_m / 80).min(Fx::ONE)),
    };
    let may_recall = away_m > WALK_M && survey.danger_m > SAFE_M && !is_exposed;
    if survey.vigour < wanted {
        return Some(if may_recall { Plan::Recall } else { Plan::Heal });
    }
    let is_idle = may_recall && survey.structure.is_none() && !survey.is_escorted;
    let would_shop = || {
        realm.careers[me].gold >= RICH
            && !turn.game.may_shop(realm, me)
            && affordable(realm, turn, me).is_some()
    };
    (is_idle && would_shop()).then_some(Plan::Recall)
}

/// Where to stand to strike `foe`: here, if that will do.
fn stance(survey: &Survey, foe: &Other) -> Vec2 {
    // It stops a little short of any goal, and must still be in range.
    let range_m = survey.def.attack.range_m;
    let short_m = foe.gap_m - (range_m * fx!(0.7)).min(range_m - ARRIVED_M * fx!(1.2));
    survey.at.move_towards(foe.at, short_m.max(Fx::ZERO))
}

fn post(survey: &Survey) -> Vec2 {
    let route = errand::route(survey.realm, survey.turn, survey.me);
    let (progress_m, _) = route.locate(survey.at);
    let mut post_m = (survey.front_m(route) - fx!(2)).min(progress_m + STRIDE_M);
    if let Some(covered) = survey.covered.filter(|_| !survey.is_escorted) {
        let (tower_m, off_m) = route.locate(covered.centre());
        if off_m < covered.radius() {
            post_m = post_m.min(tower_m - covered.radius() - Fx::HALF);
        }
    }
    let post_m = Fx::from_int(post_m.floor_to_int().max(0) / POST_STEP_M * POST_STEP_M);
    // Each of a team keeps to a file of its own, so that they do not stand as one.
    let side = if survey.team == Team(0) { 1 } else { -1 };
    let file = fx!(0.8) * side * [0, 2, -2, -1, 1][errand::rank(survey.turn, survey.me) % 5];
    let (post, ahead) = (route.at(post_m), route.at(post_m + Fx::ONE));
    post + (ahead - post).perp() * file
}
