//! A bot's stick. Like a thumb, it holds one tilt for a while, which costs no traffic.

use midlane::{
    combat::CombatWorld,
    math::{Angle, Fx, Vec2, fx},
    nav::Search,
    world::Stick,
};

use super::survey::Survey;

/// The stick has 32 directions.
const NOTCH: u16 = 1 << 11;
/// It keeps its direction while that is within this of the one that it wants.
const TOLERANCE: Angle = Angle::from_degrees(fx!(14));
/// This near to its goal it lets go.
pub(super) const ARRIVED_M: Fx = fx!(0.6);
/// This near to a corner it turns to the next.
const CORNER_M: Fx = fx!(0.3);

/// The tilt that leads to `goal` around the walls.
pub(super) fn stick(survey: &Survey, goal: Vec2) -> Stick {
    let Some(wanted) = next_point(survey, goal).map(|point| (point - survey.at).angle()) else {
        return Stick::CENTRE;
    };
    // A hero faces the way that he has been walking, and that is all the memory that this needs.
    let held = notch(survey.realm.actors[survey.me].facing);
    Stick::new(
        if held.separation(wanted).raw() <= TOLERANCE.raw() { held } else { notch(wanted) }
            .direction(),
    )
}

fn notch(angle: Angle) -> Angle {
    Angle::from_raw(angle.raw().wrapping_add(NOTCH / 2) / NOTCH * NOTCH)
}

fn next_point(survey: &Survey, goal: Vec2) -> Option<Vec2> {
    if goal.within(survey.at, ARRIVED_M) {
        return None;
    }
    let (mesh, barriers) = (survey.turn.arena.mesh(), survey.realm.barriers(survey.turn.now));
    let filter = barriers.filter();
    let mut search = survey.turn.step.scratch(|| Search::new(mesh));
    let from = mesh.place(survey.at, &filter);
    if !mesh.raycast(from, goal, &filter).is_hit() {
        return Some(goal);
    }
    let path = mesh.path(from, goal.into(), &filter, &mut search);
    let mut corners = path.waypoints().iter().map(|waypoint| waypoint.position());
    let is_there = path.end().position.within(survey.at, ARRIVED_M);
    corners.find(|corner| !is_there && !corner.within(survey.at, CORNER_M))
}
