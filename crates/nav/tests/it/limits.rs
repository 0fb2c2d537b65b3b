//! One past each limit.

use midlane_math::{Fx, Vec3, fx};
use midlane_nav::{Error, ErrorKind, Filter, Link, MeshBuilder, Obstacle, Polygon, Search};

use crate::fixtures::*;

#[track_caller]
fn assert_limit<T: core::fmt::Debug>(result: Result<T, Error>, message: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Limit, message));
}

#[test]
fn too_many_polygons_corners_or_links_are_refused() {
    let build = |polygons, corners, links| {
        let mut builder = MeshBuilder::new();
        (0..polygons).for_each(|_| _ = builder.polygon(Polygon::new(vec![Vec3::ZERO; corners])));
        (0..links).for_each(|_| _ = builder.link(Link::one_way(Vec3::ZERO, Vec3::ZERO)));
        builder.build()
    };
    assert_limit(build(1_048_577, 0, 0), "1048577 polygons are more than the limit of 1048576");
    assert_limit(build(1, 256, 0), "polygon 0 has 256 corners; the limit is 255");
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
