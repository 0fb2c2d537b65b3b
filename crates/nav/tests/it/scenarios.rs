//! Failures that users of other engines have reported. The one about tile borders is with the
//! importer's tests.

use midlane_math::{Angle, Fx, Vec2, fx};
use midlane_nav::{Filter, Gates, MeshBuilder, Place, Search};

use crate::crowds::Herd;
use crate::fixtures::*;

#[test]
fn a_move_that_ends_exactly_on_an_edge_or_a_vertex_is_still_on_the_mesh() {
    let (mesh, filter) = (two_doors(), Filter::new());
    for (number, polygon) in (0..).zip(mesh.polygons()) {
        let corners: Vec<Vec2> = polygon.corners().iter().map(|corner| corner.xz()).collect();
        let centre = corners.iter().fold(Vec2::ZERO, |sum, &it| sum + it) / corners.len() as i32;
        let start = mesh.place_on(number, centre).unwrap();
        let middles = corners.windows(2).map(|edge| (edge[0] + edge[1]) / 2);
        for end in corners.iter().copied().chain(middles) {
            let ray = mesh.raycast(start, end, &filter);
            assert!(!ray.is_hit());
            for place in [ray.place(), mesh.step(start, end - centre, &filter), end.into()] {
                assert_eq!(place.position, end);
                assert_eq!(mesh.step(place, centre - end, &filter).position, centre);
            }
        }
    }
}

#[test]
fn a_unit_on_an_edge_that_touches_an_unconnected_polygon_stays_on_its_island() {
    let mut builder = MeshBuilder::new();
    let own = builder.polygon(floor(at(0, 0), at(4, 4), 0));
    builder.polygon(floor(at(4, 1), at(8, 3), 0));
    builder.polygon(floor(at(4, 4), at(8, 8), 0));
    let (mesh, filter) = (builder.build().unwrap(), Filter::new());
    for touch in [at(4, 2), at(4, 4)] {
        let delta = touch - at(2, 2);
        let on_the_edge = mesh.step(at(2, 2).into(), delta, &filter);
        let pushed_on = mesh.step(on_the_edge, delta, &filter);
        assert_eq!((pushed_on.position, mesh.polygon_at(pushed_on)), (touch, own));
    }
}

#[test]
fn a_unit_whose_goal_is_on_another_island_walks_to_the_closest_point_and_waits() {
    let mesh = room(40, 20).wall(&rectangle(at(19, 0), at(21, 20))).bake(fx!(0.5)).unwrap();
    let mut herd = Herd::new(&mesh, [(at(3, 3), at(30, 12))]);
    herd.run(&Filter::new(), 400);
    let (place, walker) = (herd.units[0].place, herd.units[0].walker);
    assert!(distance(place.position, at(18.5, 12)) < 0.01);
    assert!(walker.is_cut_off() && walker.has_arrived());
    herd.run(&Filter::new(), 100);
    assert_eq!(herd.units[0].place, place);
}

#[test]
fn a_unit_replans_when_a_gate_closes_on_its_path_and_goes_on_when_one_opens() {
    let mesh = two_doors();
    let mut herd = Herd::new(&mesh, [(at(5, 3.5), at(35, 3.5))]);
    herd.run(&Filter::new(), 100);
    herd.run(&Filter::new().gates(&closed(&mesh, &["near"])), 10);
    assert!(herd.units[0].walker.route()[0].y > fx!(14));

    herd.run(&Filter::new().gates(&closed(&mesh, &["near", "far"])), 400);
    assert!(herd.units[0].walker.is_cut_off() && herd.units[0].place.position.x <= fx!(19));
    herd.run(&Filter::new().gates(&closed(&mesh, &["near"])), 600);
    assert!(distance(herd.units[0].place.position, at(35, 3.5)) < 0.01);
}

#[test]
fn a_unit_that_a_gate_closes_on_leaves_by_the_side_it_came_from() {
    let mesh = two_doors();
    let gates = closed(&mesh, &["near", "far"]);
    let shut = Filter::new().gates(&gates);
    for (start, ahead) in [(at(17, 3.5), at(1, 0)), (at(23, 3.5), at(-1, 0))] {
        // It is nearly through, so the far side is by far the nearer.
        let caught = mesh.step(start.into(), ahead * fx!(3.9), &Filter::new());
        let pressed_on = mesh.step(caught, ahead * 5, &shut);
        assert_near(pressed_on.position, start + ahead * 4);
        assert_near(mesh.step(pressed_on, ahead * 5, &shut).position, start + ahead * 4);
        assert_near(mesh.step(pressed_on, ahead * -4, &shut).position, start);

        let mut search = Search::default();
        assert!(mesh.path(caught, start.into(), &shut, &mut search).is_complete());
        assert!(!mesh.path(caught, (start + ahead * 9).into(), &shut, &mut search).is_complete());
    }
}

#[test]
fn a_stick_held_into_a_thin_closed_gate_never_crosses_at_any_angle_or_speed() {
    let (from, to) = (at(7, -1), at(13, 21));
    let mesh = room(20, 20).gate("thin", &[from, to]).bake(fx!(0.002)).unwrap();
    let gates = closed(&mesh, &["thin"]);
    let hold = |gates: &Gates, delta: Vec2| {
        let step = |place: Place, _| mesh.step(place, delta, &Filter::new().gates(gates));
        left_of(from, to, (0..40).fold(at(9.9, 10).into(), step).position)
    };
    for turn in (0..=u16::MAX).step_by(257) {
        for speed in [0.004, 0.1, 0.5, 7.0, 30_000.0] {
            assert!(hold(&gates, Angle::from_raw(turn).direction() * Fx::from_f64(speed)) > 0.0);
        }
    }
    assert!(hold(&Gates::OPEN, at(0.1, 0)) < 0.0);
}
