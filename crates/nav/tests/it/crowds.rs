//! Many units at once.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{Agent, Crowd, Filter, Mesh, Place, Walker};
use midlane_world::Tick;

use crate::fixtures::*;

const RADIUS: Fx = fx!(0.5);
const SPEED: Fx = fx!(0.08);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    pub(crate) place: Place,
    pub(crate) walker: Walker,
    goal: Place,
}

pub(crate) struct Herd<'a> {
    mesh: &'a Mesh,
    crowd: Crowd<Option<usize>>,
    pub(crate) units: Vec<Unit>,
    towers: Vec<(Vec2, Fx)>,
    tick: u32,
    links_taken: u32,
}

impl<'a> Herd<'a> {
    /// Each unit's start and goal.
    pub(crate) fn new(mesh: &'a Mesh, trips: impl IntoIterator<Item = (Vec2, Vec2)>) -> Self {
        let unit = |(from, to): (Vec2, Vec2)| Unit {
            place: from.into(),
            walker: Walker::default(),
            goal: to.into(),
        };
        let units: Vec<Unit> = trips.into_iter().map(unit).collect();
        let crowd = Crowd::new(mesh, units.len());
        Self { mesh, crowd, units, towers: Vec::new(), tick: 0, links_taken: 0 }
    }

    pub(crate) fn run(&mut self, filter: &Filter<'_>, ticks: u32) {
        for _ in 0..ticks {
            for (index, unit) in self.units.iter().enumerate() {
                let agent = Agent::new(unit.place, RADIUS).towards(unit.goal, SPEED);
                self.crowd.add(Some(index), agent, unit.walker);
            }
            for &(centre, radius) in &self.towers {
                self.crowd.add(None, Agent::new(centre.into(), radius), Walker::default());
            }
            for moved in self.crowd.advance(self.mesh, filter, Tick(self.tick)) {
                let Some(unit) = moved.key.map(|index| &mut self.units[index]) else { continue };
                let stride = distance(unit.place.position, moved.place.position);
                assert!(stride < SPEED.to_f64() + 0.002 || moved.link.is_some());
                assert_eq!(stray(self.mesh, moved.place), 0.0);
                (unit.place, unit.walker) = (moved.place, moved.walker);
                self.links_taken += u32::from(moved.link.is_some());
            }
            self.tick += 1;
        }
    }

    /// Runs until `is_done` holds of every unit, and returns the least room that a unit had, at any
    /// time, from another's centre and from a tower's outline.
    #[track_caller]
    fn run_until(&mut self, limit: u32, is_done: impl Fn(&Unit) -> bool) -> (f64, f64) {
        let (mut from_units, mut from_towers) = (99.0, 99.0);
        while !self.units.iter().all(&is_done) {
            let late: Vec<_> = self.units.iter().filter(|unit| !is_done(unit)).collect();
            assert!(self.tick < limit, "{} are late, such as {:?}", late.len(), late[0]);
            self.run(&Filter::new(), 1);
            for (index, unit) in self.units.iter().enumerate() {
                let to = |other: Vec2| distance(unit.place.position, other);
                let others = self.units[..index].iter().map(|other| to(other.place.position));
                from_units = others.fold(from_units, f64::min);
                let towers =
                    self.towers.iter().map(|&(centre, radius)| to(centre) - radius.to_f64());
                from_towers = towers.fold(from_towers, f64::min);
            }
        }
        (from_units, from_towers)
    }
}

fn block(corner: Vec2, columns: i32, rows: i32) -> impl Iterator<Item = Vec2> {
    (0..columns * rows).map(move |index| corner + at(index / rows, index % rows) * fx!(1.2))
}

fn is_home(unit: &Unit) -> bool {
    (unit.place.position.x - unit.goal.position.x).abs() < fx!(4)
}

/// A room of 60 by 20 m, with a doorway of this width in a wall across its middle.
fn doorway(width: f64) -> Mesh {
    let wall = |from: f64, to: f64| rectangle(at(29.5, from), at(30.5, to));
    let outline =
        room(60, 20).wall(&wall(0.0, 10.0 - width / 2.0)).wall(&wall(10.0 + width / 2.0, 20.0));
    outline.bake(RADIUS).unwrap()
}

#[test]
fn sixty_units_flow_through_a_doorway() {
    // In single file and at full speed, sixty would need 750 ticks to pass one point.
    for (width, limit, least_room) in [(3.0, 600, 0.5), (1.2, 1200, 0.25)] {
        let mesh = doorway(width);
        let mut herd =
            Herd::new(&mesh, block(at(15, 4), 6, 10).map(|from| (from, from + at(35, 0))));
        let (room, _) = herd.run_until(limit, |unit| unit.place.position.x > fx!(33));
        assert!(room > least_room, "two came within {room} m");
    }
}

#[test]
fn two_crowds_get_through_one_doorway_in_opposite_directions() {
    for width in [1.2, 2.0, 4.0] {
        let mesh = doorway(width);
        let east = block(at(20, 7), 4, 6).map(|from| (from, from + at(32, 0)));
        let west = block(at(36, 7), 4, 6).map(|from| (from, from - at(32, 0)));
        Herd::new(&mesh, east.chain(west)).run_until(2400, is_home);
    }
}

#[test]
fn two_waves_that_meet_head_on_pass_each_other() {
    let mesh = room(60, 10).bake(RADIUS).unwrap();
    let east = block(at(10, 3), 3, 4).map(|from| (from, from + at(40, 0)));
    let west = block(at(46, 3), 3, 4).map(|from| (from, from - at(40, 0)));
    let (room, _) = Herd::new(&mesh, east.chain(west)).run_until(700, is_home);
    assert!(room > 0.6, "two came within {room} m");
}

#[test]
fn a_wave_flows_round_a_tower_and_round_a_row_that_stands_against_a_wall() {
    let mesh = room(60, 14).bake(RADIUS).unwrap();
    let row = (0..9).map(|z| (at(30, 0.5 + f64::from(z) * 1.1), RADIUS)).collect();
    for towers in [vec![(at(30, 5.4), fx!(2.5))], row] {
        let mut herd =
            Herd::new(&mesh, block(at(15, 3), 4, 5).map(|from| (from, from + at(35, 0))));
        herd.towers = towers;
        let (_, room) = herd.run_until(1100, is_home);
        assert!(room > 0.4, "one came within {room} m");
    }
}

#[test]
fn units_with_one_goal_gather_round_it_and_come_to_rest() {
    let mesh = room(40, 30).bake(RADIUS).unwrap();
    let mut herd = Herd::new(&mesh, block(at(3, 12), 6, 5).map(|from| (from, at(28, 15))));
    herd.run(&Filter::new(), 900);
    for unit in &herd.units {
        assert!(
            unit.walker.has_arrived() && distance(unit.place.position, at(28, 15)) < 6.0,
            "{unit:?}"
        );
        assert!(unit.walker.velocity().length() < fx!(0.001));
    }
}

#[test]
fn units_that_spawn_on_one_point_spread_out() {
    let mesh = room(60, 20).bake(RADIUS).unwrap();
    let mut herd = Herd::new(&mesh, [(at(5, 10), at(55, 10)); 8]);
    herd.run(&Filter::new(), 200);
    for (index, unit) in herd.units.iter().enumerate() {
        let mut others = herd.units[..index].iter();
        assert!(others.all(|other| distance(unit.place.position, other.place.position) > 0.8));
    }
}

#[test]
fn a_small_budget_serves_every_unit_in_turn() {
    let mesh = doorway(3.0);
    let mut herd = Herd::new(&mesh, block(at(5, 2), 4, 5).map(|from| (from, at(55, 3))));
    herd.crowd = Crowd::new(&mesh, 0).with_budget(1);
    for tick in 1..=20 {
        herd.run(&Filter::new(), 1);
        assert_eq!(herd.units.iter().filter(|unit| !unit.walker.route().is_empty()).count(), tick);
    }
}

#[test]
fn a_crowd_that_is_rolled_back_does_the_same_again_in_new_memory() {
    let mesh = doorway(2.0);
    let mut herd = Herd::new(&mesh, block(at(20, 5), 4, 8).map(|from| (from, at(55, 3))));
    herd.run(&Filter::new(), 100);
    let mut again = Herd { units: herd.units.clone(), tick: herd.tick, ..Herd::new(&mesh, []) };
    herd.run(&Filter::new(), 200);
    again.run(&Filter::new(), 200);
    assert_eq!(herd.units, again.units);
}

#[test]
fn a_unit_takes_a_link_and_passes_under_one_on_the_floor_above() {
    let mesh = crate::paths::ledge();
    let mut herd = Herd::new(&mesh, [(at(8, 5), at(2, 5)), (at(5, 5), at(5, 5))]);
    let on = |polygon: u32, point: Vec2| mesh.place_on(polygon, point).unwrap();
    (herd.units[0].place, herd.units[0].goal) = (on(0, at(8, 5)), on(1, at(2, 5)));
    (herd.units[1].place, herd.units[1].goal) = (on(0, at(5, 5)), on(0, at(5, 5)));
    herd.run(&Filter::new(), 145);
    assert_eq!((herd.links_taken, herd.units[0].place), (1, herd.units[0].goal));
}
