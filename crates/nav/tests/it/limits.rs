//! One past each limit.

use midlane_math::{Fx, Vec2, Vec3, fx};
use midlane_nav::{
    Agent, Crowd, Error, ErrorKind, Filter, Link, MeshBuilder, Obstacle, Polygon, Search, Walker,
};
use midlane_world::Tick;

use crate::fixtures::*;

#[track_caller]
fn assert_limit<T: core::fmt::Debug>(result: Result<T, Error>, message: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Limit, message));
}

#[test]
fn too_many_polygons_corners_edges_or_links_are_refused() {
    let build = |polygons, corners, links| {
        let mut builder = MeshBuilder::new();
        (0..polygons).for_each(|_| _ = builder.polygon(Polygon::new(vec![Vec3::ZERO; corners])));
        (0..links).for_each(|_| _ = builder.link(Link::one_way(Vec3::ZERO, Vec3::ZERO)));
        builder.build()
    };
    assert_limit(build(1_048_577, 0, 0), "1048577 polygons are more than the limit of 1048576");
    assert_limit(build(1, 256, 0), "polygon 0 has 256 corners; the limit is 255");
    assert_limit(build(24_673, 255, 0), "the mesh has more than 6291456 edges");
    assert_limit(build(1, 3, 65_537), "65537 links are more than the limit of 65536");
}

#[test]
fn an_outline_that_is_too_tangled_or_for_too_wide_a_unit_is_refused() {
    let lattice = (1..=230).fold(room(240, 240), |outline, place| {
        let (near, far) = (f64::from(place), f64::from(place) + 0.5);
        outline
            .wall(&rectangle(at(near, 0.5), at(far, 239)))
            .wall(&rectangle(at(0.5, near), at(239, far)))
    });
    assert_limit(lattice.bake(Fx::ZERO), "the shapes meet in over 200000 points");
    let message = room(900, 900).bake(fx!(257)).unwrap_err().to_string();
    assert_eq!(message, "radius 257 m is not 0 to 256");
}

#[test]
fn a_path_goes_round_the_first_64_obstacles_and_stops_at_another() {
    let (mesh, mut search) = (room(99, 30).bake(Fx::ZERO).unwrap(), Search::default());
    for (before, is_complete) in [(63, true), (64, false)] {
        // Behind the start, where their corners offer no way round the last.
        let aside = (0..before).map(|_| Obstacle::round(at(1, 9), fx!(0.3)));
        let obstacles = Vec::from_iter(aside.chain([Obstacle::round(at(50, 9), fx!(2))]));
        let filter = Filter::new().obstacles(&obstacles);
        let path = mesh.path(at(2, 9).into(), at(97, 9).into(), &filter, &mut search);
        assert_eq!(path.is_complete(), is_complete);
    }
}

#[test]
fn a_step_ends_at_the_sixth_wall_that_it_meets() {
    // A bend of ten walls, each a little steeper than the last.
    let bend = |nth: i32| at(10 * nth, f64::from(nth * nth) / 4.0);
    let corners = (0..=10).map(bend).chain([at(0, 25)]).map(|it| it.at_height(Fx::ZERO));
    let mut builder = MeshBuilder::new();
    builder.polygon(Polygon::new(Vec::from_iter(corners)));
    // The first that it meets is the one that starts at `bend(1)`.
    let end = builder.build().unwrap().step(at(1, 0.5).into(), at(200, 0), &Filter::new());
    assert!(distance(end.position, bend(6)) < 0.1, "{end:?}");
}

/// The first move of a unit that sets off east from (100, 200), among `others`.
fn first_stride(speed: Fx, others: impl IntoIterator<Item = Agent>) -> Vec2 {
    let mesh = room(400, 400).bake(Fx::ZERO).unwrap();
    let (mut crowd, start) = (Crowd::new(&mesh, 40), at(100, 200));
    let mover = Agent::new(start.into(), fx!(0.5)).towards(at(350, 200), speed);
    for agent in [mover].into_iter().chain(others) {
        crowd.add((), agent, Walker::default());
    }
    crowd.advance(&mesh, &Filter::new(), Tick(0))[0].place.position - start
}

#[test]
fn a_unit_in_a_crowd_heeds_32_others_and_ignores_the_next() {
    for (before, swerves) in [(31, true), (32, false)] {
        // All stand beside its way, and only the last is wide enough to be in it.
        let radii = (0..before).map(|_| fx!(0.1)).chain([Fx::ONE]);
        let others = radii.map(|radius| Agent::new(at(101.2, 201).into(), radius));
        assert_eq!(first_stride(fx!(0.1), others).y != Fx::ZERO, swerves, "after {before}");
    }
}

#[test]
fn a_crowd_clamps_speeds_and_radii_to_64_metres() {
    assert_near(first_stride(fx!(100), []), at(64, 0));
    for (apart_m, is_pushed) in [(64, true), (65, false)] {
        let giant = Agent::new(at(100, 200 + apart_m).into(), fx!(100));
        assert_eq!(first_stride(fx!(0.1), [giant]).y != Fx::ZERO, is_pushed, "at {apart_m} m");
    }
}

#[test]
fn a_metre_of_any_area_costs_at_most_1024() {
    let (costs, mut search) = ([Fx::ONE, fx!(30000)], Search::default());
    let filter = Filter::new().costs(&costs);
    // A ditch that is a metre wide. The way round is twice its length.
    for (length_m, is_crossed) in [(400, false), (700, true)] {
        let ditch = rectangle(at(4, 0), at(5, length_m));
        let mesh = room(9, length_m + 4).area(1, &ditch).bake(Fx::ZERO).unwrap();
        let path = mesh.path(at(2, 2).into(), at(7, 2).into(), &filter, &mut search);
        assert_eq!(path.length() < fx!(100), is_crossed, "{length_m} m long");
    }
}
