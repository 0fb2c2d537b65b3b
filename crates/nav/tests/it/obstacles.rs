//! Walls that are raised without a rebake.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{Filter, Mesh, Obstacle, Place, Search};

use crate::crowds::Herd;
use crate::fixtures::*;
use crate::paths::assert_walkable;

#[test]
fn no_stick_gets_through_a_wall_raised_across_a_room() {
    let mesh = room(20, 20).wall(&rectangle(at(9, 9), at(11, 12))).bake(fx!(0.5)).unwrap();
    for seed in 0..200 {
        let mut rng = rng(seed);
        let [from, to] = [-1, 21].map(|z| Vec2::new(rng.between(fx!(2), fx!(18)), Fx::from_int(z)));
        let wall =
            [Obstacle::default(), Obstacle::wall(from, to, rng.between(fx!(0.001), fx!(0.5)))];
        let (mut place, mut delta) = (Place::from(at(0.5, 10)), Vec2::ZERO);
        for step in 0..600 {
            if step % 60 == 0 {
                delta = rng.in_circle(Fx::from_int(1 << rng.clone().below(5)));
            }
            place = mesh.step(place, delta, &Filter::new().obstacles(&wall));
            assert!(!wall[1].contains(place.position), "seed {seed}, step {step}");
            assert!(left_of(from, to, place.position) > 0.0, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_unit_slides_along_a_raised_wall_and_leaves_one_raised_on_it_by_the_near_side() {
    let mesh = room(20, 20).bake(fx!(0.5)).unwrap();
    let wall = [Obstacle::wall(at(10, 2), at(10, 18), fx!(1))];
    let step = |from: Vec2, by: Vec2| mesh.step(from.into(), by, &Filter::new().obstacles(&wall));
    assert_near(step(at(7, 5), at(4, 4)).position, at(9, 9));
    assert_near(step(at(9.8, 5), at(4, 4)).position, at(9.8, 9));
    assert_near(step(at(9.8, 5), at(-4, 4)).position, at(5.8, 9));
}

#[test]
fn a_path_takes_the_other_door_when_a_wall_seals_one_and_stops_when_both_are_sealed() {
    let (mesh, mut search) = (two_doors(), Search::default());
    let walls = [1, 14].map(|z| Obstacle::wall(at(20, z), at(20, z + 5), fx!(0.5)));
    let (from, to) = (at(10, 3.5).into(), at(30, 3.5).into());
    for find in [Mesh::path, Mesh::shortest_path] {
        let filter = Filter::new().obstacles(&walls[..1]);
        let path = find(&mesh, from, to, &filter, &mut search);
        assert_walkable(&mesh, &filter, from, path);
        assert!(path.is_complete() && (fx!(31.5)..fx!(32.5)).contains(&path.length()));

        let path = find(&mesh, from, to, &Filter::new().obstacles(&walls), &mut search);
        assert!(!path.is_complete());
        assert_near(path.end().position, at(19.5, 3.5));
    }
}

#[test]
fn a_path_round_obstacles_is_as_short_as_one_round_the_same_shapes_baked() {
    let (bare, mut search) = (room(30, 30).bake(Fx::ZERO).unwrap(), Search::default());
    for seed in 0..40 {
        let mut rng = rng(seed);
        let centres = [(); 12].map(|()| point_in(&mut rng, at(6, 0), at(24, 30)));
        let obstacles = centres.map(|centre| Obstacle::round(centre, fx!(2)));
        // A point grows into the same octagon, here with the clearance that paths keep.
        let outline = midlane_nav::Outline::new(&rectangle(at(-2.03, -2.03), at(32.03, 32.03)));
        let baked =
            centres.iter().fold(outline, |it, &centre| it.wall(&[centre])).bake(fx!(2.03)).unwrap();
        let (from, to) = (at(1, 15).into(), at(29, 15).into());
        let best = baked.shortest_path(from, to, &Filter::new(), &mut search).length();

        let filter = Filter::new().obstacles(&obstacles);
        let path = bare.path(from, to, &filter, &mut search);
        assert_walkable(&bare, &filter, from, path);
        assert!(path.is_complete() && path.length() < best + fx!(0.02), "seed {seed}");
    }
}

#[test]
fn a_goal_inside_an_obstacle_ends_at_its_outline() {
    let (mesh, mut search) = (room(20, 20).bake(fx!(0.5)).unwrap(), Search::default());
    let pillar = [Obstacle::round(at(10, 10), fx!(2))];
    let path = mesh.path(
        at(2, 10).into(),
        at(9, 10).into(),
        &Filter::new().obstacles(&pillar),
        &mut search,
    );
    assert!(!path.is_complete() && distance(path.end().position, at(8, 10)) < 0.05);
}

#[test]
fn a_column_walks_round_a_wall_that_is_raised_in_its_way() {
    let mesh = room(40, 20).bake(fx!(0.5)).unwrap();
    let mut herd = Herd::new(&mesh, (0..8).map(|z| (at(3, 6 + z), at(37, 6 + z))));
    herd.run(&Filter::new(), 100);
    herd.run(&Filter::new().obstacles(&[Obstacle::wall(at(20, 0), at(20, 16), fx!(1))]), 700);
    assert!(herd.units.iter().all(|unit| unit.place.position.x > fx!(34)));
}
