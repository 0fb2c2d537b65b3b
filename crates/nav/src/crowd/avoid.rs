//! Getting past other units.
//!
//! Those that stand are steered round, like walls. Those that walk are soft: a unit queues behind
//! them, veers from them when they come the other way, and is eased out of them where they overlap.
//! The longer it is held up, the smaller it acts towards them, so that no doorway stays jammed.
//! Waiting in a queue whose head is moving does not count.

use midlane_math::Vec2;

use super::Member;
use crate::point::{METRE, Point, Ratio, root};
use crate::{Filter, Mesh};

const UNIT: i64 = METRE as i64;

/// At this impatience a unit walks right through others that walk.
const FURIOUS: u16 = 192;

/// Up to this impatience it keeps its full size.
const CALM: u16 = 32;

/// How long a unit looks for a closer place round a goal that others have taken.
const CIRCLING_TICKS: u16 = 40;

/// Another unit, as seen from the one that is moving.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    /// A metre long.
    towards: Point,
    distance: i64,
    /// The distance at which the two touch.
    contact: i64,
    /// Zero if it stands.
    heading: Point,
    velocity: Point,
    /// How close the two come before they press on each other, if both walk.
    comfort: i64,
    /// Whether its route leads the other way, whichever way it is heading just now.
    is_opposed: bool,
    impatience: u16,
    detour: i8,
    /// Whether it stands on the mover's destination.
    is_on_goal: bool,
    /// Whether it has arrived where the mover is going, and is closer.
    got_there_first: bool,
}

impl Neighbour {
    pub(super) fn new(mover: &Member, other: &Member, is_later: bool) -> Self {
        let offset = other.spot.at - mover.spot.at;
        let contact = i64::from(mover.agent.radius + other.agent.radius);
        let stands = other.walker.has_arrived || other.heading == Point::ZERO;
        let goal = mover.walker.destination().filter(|_| stands);
        let from_goal = |member: &Member, goal: Point| member.spot.at.distance_squared(goal);
        let impatience = mover.walker.impatience.max(other.walker.impatience).clamp(CALM, FURIOUS);

        Self {
            // Two on the very same point part in opposite directions.
            towards: match offset {
                Point::ZERO => Point::new(0, if is_later { METRE } else { -METRE }),
                _ => offset.with_length(UNIT),
            },
            distance: offset.length(),
            contact,
            heading: if stands { Point::ZERO } else { other.heading },
            velocity: other.walker.velocity.into(),
            comfort: contact * i64::from(FURIOUS - impatience) / i64::from(FURIOUS - CALM),
            impatience: other.walker.impatience,
            detour: other.walker.detour,
            is_opposed: !stands && mover.course().dot(other.course()) < 0,
            is_on_goal: goal.is_some_and(|goal| from_goal(other, goal) < contact * contact),
            got_there_first: goal.is_some_and(|goal| {
                let others = other.walker.destination();
                others.is_some_and(|it| it.distance_squared(goal) < contact * contact)
                    && from_goal(other, goal) < from_goal(mover, goal)
            }),
        }
    }

    fn stands(&self) -> bool {
        self.heading == Point::ZERO
    }

    /// Whether walking straight along `heading` would run into it.
    fn bars(&self, heading: Point) -> bool {
        let miss = (heading.cross(self.towards) / UNIT).abs() * self.distance.max(self.contact);
        heading.dot(self.towards) > 0 && miss < self.contact * (UNIT - UNIT / 64)
    }

    /// The direction that just clears it, on the left if `side` is positive.
    fn tangent(&self, side: i8) -> Point {
        let sine = Ratio::new(self.contact, self.distance);
        let cosine = Ratio::new(root(UNIT * UNIT - sine.of(UNIT).pow(2)), UNIT);
        let across = if side > 0 { self.towards.left() } else { -self.towards.left() };
        self.towards.scaled(cosine) + across.scaled(sine)
    }
}

impl Member {
    /// How far from its centre it notices others.
    pub(super) fn sight(&self) -> i32 {
        3 * self.agent.radius + 4 * self.agent.speed
    }

    fn course(&self) -> Point {
        self.walker.route().last().map_or(Point::ZERO, |&end| Point::from(end) - self.spot.at)
    }

    pub(super) fn walk(&mut self, mesh: &Mesh, filter: &Filter<'_>, neighbours: &[Neighbour]) {
        let speed = i64::from(self.agent.speed);
        let heading = self.steer_round_standing(mesh, filter, neighbours);
        let is_crowded_out = neighbours.iter().any(|other| other.got_there_first);
        let is_circling =
            2 * heading.dot(self.heading) < UNIT * UNIT || self.walker.velocity == Vec2::ZERO;
        self.walker.circling = if is_crowded_out {
            self.walker.circling.saturating_add(is_circling.into())
        } else {
            0
        };
        self.walker.has_arrived = self.is_there(neighbours);
        let mut wish = Point::ZERO;
        if !self.walker.has_arrived {
            let is_last = self.walker.route().len() == 1;
            wish = along(
                veer(heading, neighbours),
                if is_last { speed.min(self.distance) } else { speed },
            );
        }
        let mut velocity = self.give_way(wish, neighbours);
        if velocity.dot(velocity) > speed * speed {
            velocity = velocity.with_length(speed - 1);
        }

        let from = self.spot.at;
        self.spot = mesh.slide(self.spot, velocity, filter);
        let moved = self.spot.at - from;
        self.walker.velocity = moved.into();
        self.walker.impatience = self.impatience(moved, wish, neighbours);
    }

    /// Grows while the unit makes less than a third of the way that it wishes to. Ground lost counts
    /// against ground gained, so being jostled to and fro is not taken for progress.
    fn impatience(&self, moved: Point, wish: Point, neighbours: &[Neighbour]) -> u16 {
        let close = neighbours.iter().filter(|it| it.distance < it.contact + it.contact / 4);
        let mut impatience = self.walker.impatience;
        if !close.clone().any(|other| other.is_opposed) {
            let ahead =
                close.filter(|it| !it.stands() && self.yields_to(it) && it.bars(self.heading));
            impatience = ahead.map(|other| other.impatience).fold(impatience, u16::min);
        }
        let sixths = (6 * moved.dot(wish)).checked_div(wish.dot(wish)).unwrap_or(6).clamp(-6, 6);
        (i64::from(impatience) + 2 - sixths).clamp(0, (FURIOUS + CALM).into()) as u16
    }

    /// Behind others that got there first, it prefers a hollow between two, which packs them well.
    fn is_there(&self, neighbours: &[Neighbour]) -> bool {
        let touching = neighbours.iter().filter(|it| it.distance <= it.contact + it.contact / 8);
        let is_content = || match touching.clone().filter(|other| other.got_there_first).count() {
            0 => false,
            1 => self.walker.circling >= 4 * CIRCLING_TICKS,
            _ => self.walker.circling >= CIRCLING_TICKS,
        };
        self.walker.destination().is_some()
            && (self.distance <= UNIT / 256
                || touching.clone().any(|it| it.is_on_goal)
                || is_content())
    }

    /// Turns the heading until it clears all who stand. The unit keeps to the side that it chose
    /// until a wall bars it, so it gets round a row of them instead of dithering at each gap.
    fn steer_round_standing(
        &mut self,
        mesh: &Mesh,
        filter: &Filter<'_>,
        all: &[Neighbour],
    ) -> Point {
        let ahead = self.heading;
        let reach = if self.walker.route().len() == 1 { self.distance } else { i64::MAX };
        let bar = |heading: Point| {
            let is_close = |it: &Neighbour| it.distance - it.contact < reach;
            all.iter().find(|it| it.stands() && !it.is_on_goal && is_close(it) && it.bars(heading))
        };
        if bar(ahead).is_none() {
            self.walker.detour = 0;
            return ahead;
        }
        let sweep = |side: i8| {
            let mut heading = ahead;
            for _ in 0..=all.len() {
                let Some(other) = bar(heading) else {
                    let probe = self.spot.at.moved(along(heading, self.agent.radius.into()));
                    return (!mesh.cast(self.spot, probe, filter).is_hit())
                        .then_some((heading, side));
                };
                heading = other.tangent(side);
            }
            None
        };
        // One that is on its way back from a wall turns those that it meets.
        let companions = all.iter().filter(|it| !it.stands() && !it.is_opposed).map(|it| it.detour);
        let certain =
            [self.walker.detour].into_iter().chain(companions).find(|it| matches!(it, -2 | 2));
        let choice = match certain.unwrap_or(self.walker.detour.signum()) {
            0 => [sweep(1), sweep(-1)].into_iter().flatten().max_by_key(|it| it.0.dot(ahead)),
            side => sweep(side).or_else(|| sweep(-2 * side.signum())),
        };
        let heading;
        (heading, self.walker.detour) = choice.unwrap_or((ahead, self.walker.detour));
        heading
    }

    /// Of two that meet, the one that has the other more squarely ahead gives way.
    fn yields_to(&self, other: &Neighbour) -> bool {
        self.heading.dot(other.towards) >= -other.heading.dot(other.towards)
    }

    /// Takes out of `wish` what would press into others, and adds what eases overlaps.
    fn give_way(&self, wish: Point, neighbours: &[Neighbour]) -> Point {
        let (mut velocity, mut ease) = (wish, Point::ZERO);
        let closing = |velocity: Point, other: &Neighbour| velocity.dot(other.towards) / UNIT;
        for other in neighbours.iter().filter(|other| !other.stands()) {
            let gap = other.distance - other.comfort;

            let yields = self.yields_to(other);
            if yields && other.comfort > 0 {
                let room = gap.max(0) / 4 + closing(other.velocity, other).max(0);
                velocity =
                    velocity - along(other.towards, (closing(velocity, other) - room).max(0));
            }
            if gap < 0 && !self.walker.has_arrived {
                ease = ease.moved(along(other.towards, gap / if yields { 4 } else { 16 }));
            }
        }
        velocity = velocity.moved(ease);
        for other in neighbours.iter().filter(|other| other.stands()) {
            let gap = other.distance - other.contact;
            let room = if gap < 0 { gap / 4 } else { gap };
            velocity = velocity - along(other.towards, (closing(velocity, other) - room).max(0));
        }
        velocity
    }
}

/// Bears away from the nearest unit that is coming the other way: to the right, unless it is there.
fn veer(heading: Point, neighbours: &[Neighbour]) -> Point {
    let is_oncoming =
        |it: &&Neighbour| 2 * it.heading.dot(heading) < -UNIT * UNIT && it.bars(heading);
    neighbours.iter().filter(is_oncoming).min_by_key(|it| it.distance).map_or(heading, |other| {
        let is_on_right = heading.cross(other.towards) < -UNIT * UNIT / 8;
        (heading + other.tangent(if is_on_right { 1 } else { -1 })).with_length(UNIT)
    })
}

/// A vector a metre long, brought to `length`.
fn along(unit: Point, length: i64) -> Point {
    Point::new(
        (i64::from(unit.x) * length / UNIT) as i32,
        (i64::from(unit.y) * length / UNIT) as i32,
    )
}
