//! Paths, against a search of every pair of vertices.

use midlane_math::{Fx, Vec2, fx};
use midlane_nav::{Filter, Link, Mesh, MeshBuilder, Path, Place, Polygon, Search};

use crate::fixtures::*;

#[track_caller]
pub(crate) fn assert_walkable(mesh: &Mesh, filter: &Filter<'_>, from: Place, path: Path<'_>) {
    let mut place = from;
    for waypoint in path.waypoints() {
        let ray = mesh.raycast(place, waypoint.position(), filter);
        assert!(!ray.is_hit(), "blocked at {ray:?} on {path:?}");
        place = ray.place();
    }
}

fn length(path: Path<'_>) -> f64 {
    path.waypoints().windows(2).map(|leg| distance(leg[0].position(), leg[1].position())).sum()
}

/// Dijkstra over every corner of every open polygon, with a ray for each pair.
fn optimum(mesh: &Mesh, filter: &Filter<'_>, from: Place, to: Place) -> Option<f64> {
    let mut open = vec![(0.0, from), (f64::INFINITY, to)];
    for (number, polygon) in (0..).zip(mesh.polygons()).filter(|(_, it)| it.gate().is_none()) {
        let corners = polygon.corners().iter();
        open.extend(corners.map(|it| (f64::INFINITY, mesh.place_on(number, it.xz()).unwrap())));
    }
    loop {
        let best = (0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0))?;
        let (length, here) = open.swap_remove(best);
        if here == to {
            return length.is_finite().then_some(length);
        }
        for (known, there) in &mut open {
            let through = length + distance(here.position, there.position);
            if through < *known && arrives(mesh, filter, here, *there) {
                *known = through;
            }
        }
    }
}

/// Polygons can touch at a vertex and not be joined there, so the ray must be able to go on.
fn arrives(mesh: &Mesh, filter: &Filter<'_>, from: Place, to: Place) -> bool {
    let ray = mesh.raycast(from, to.position, filter);
    let corners = mesh.polygons()[mesh.polygon_at(to) as usize].corners();
    let lands_by = |corner: Vec2| !mesh.raycast(ray.place(), corner, filter).is_hit();
    !ray.is_hit() && corners.iter().all(|corner| lands_by(corner.xz()))
}

#[test]
fn the_shortest_path_is_the_optimum_and_the_fast_one_can_be_walked() {
    let (mut search, mut complete) = (Search::default(), 0);
    for seed in 0..150 {
        let (mesh, mut rng) = (random_mesh(seed), rng(seed));
        let gates = closed(&mesh, &["closed"]);
        let filter = Filter::new().gates(&gates);
        for round in 0..30 {
            let [from, to] = [(); 2].map(|()| {
                let corners = rng.pick(mesh.polygons()).unwrap().corners();
                let points = [corners[0].xz(), (corners[0] / 2 + corners[1] / 2).xz()];
                let point =
                    *rng.clone().pick(&[points[0], points[1], point_on(&mut rng, &mesh)]).unwrap();
                mesh.place(point, &filter)
            });
            let fast = mesh.path(from, to, &filter, &mut search);
            assert_walkable(&mesh, &filter, from, fast);
            let (fast_length, end) = (length(fast), fast.end());
            let shortest = mesh.shortest_path(from, to, &filter, &mut search);
            assert_walkable(&mesh, &filter, from, shortest);
            assert_eq!(shortest.end().position, end.position);
            let found = length(shortest);
            assert!(found <= fast_length + 0.001, "seed {seed}: {found} > {fast_length}");
            complete += u32::from(shortest.is_complete());
            if round == 0 {
                let best = optimum(&mesh, &filter, from, end).unwrap();
                assert!((found - best).abs() < 0.001, "seed {seed}: {found}, not {best}");
            }
        }
    }
    assert!((2000..4400).contains(&complete), "{complete} of 4500 were complete");
}

#[test]
fn a_costly_area_is_walked_round_only_when_that_is_cheaper() {
    let mesh = room(30, 20).area(1, &rectangle(at(10, 0), at(20, 14))).bake(fx!(0.5)).unwrap();
    let walk = |cost: Fx| {
        let (costs, mut search) = ([Fx::ONE, cost], Search::default());
        length(mesh.path(
            at(5, 5).into(),
            at(25, 5).into(),
            &Filter::new().costs(&costs),
            &mut search,
        ))
    };
    assert!((walk(fx!(1.2)) - 20.0).abs() < 0.01);
    assert!((walk(fx!(5)) - (10.0 + 2.0 * 5f64.hypot(9.0))).abs() < 0.01);
}

#[test]
fn flags_decide_who_may_swim() {
    const WATER: u16 = 2;
    let mut builder = MeshBuilder::new();
    for (x, flags) in [(0, 1), (4, WATER), (8, 1)] {
        builder.polygon(floor(at(x, 0), at(x + 4, 4), 0).with_flags(flags));
    }
    let (mesh, mut search) = (builder.build().unwrap(), Search::default());
    let (from, to) = (at(1, 1).into(), at(11, 1).into());
    assert!(mesh.reaches(from, to, &Filter::new(), &mut search));
    for filter in [Filter::new().exclude(WATER), Filter::new().include(1)] {
        assert!(!mesh.reaches(from, to, &filter, &mut search));
        assert_eq!(mesh.path(from, to, &filter, &mut search).end().position, at(4, 1));
    }
}

/// A ledge, and a floor 5 m under it that a one-way link in the gate "drop" leads down to.
pub(crate) fn ledge() -> Mesh {
    let mut builder = MeshBuilder::new();
    builder.polygon(floor(at(0, 0), at(10, 10), 5));
    builder.polygon(floor(at(0, 0), at(30, 10), 0));
    let gate = builder.gate("drop", &[]).unwrap();
    builder.link(
        Link::one_way(at(10, 5).at_height(fx!(5)), at(12, 5).at_height(fx!(0))).with_gate(gate),
    );
    builder.build().unwrap()
}

#[test]
fn a_one_way_link_leads_down_to_the_floor_below_and_not_back() {
    let (mesh, mut search) = (ledge(), Search::default());
    let [upstairs, downstairs] = [0, 1].map(|polygon| mesh.place_on(polygon, at(2, 5)).unwrap());
    assert_eq!([upstairs, downstairs].map(|place| mesh.height(place)), [fx!(5), fx!(0)]);
    let gates = closed(&mesh, &["drop"]);
    for find in [Mesh::path, Mesh::shortest_path] {
        let path = find(&mesh, upstairs, downstairs, &Filter::new(), &mut search);
        let stops: Vec<_> = path.waypoints().iter().map(|it| (it.position(), it.link())).collect();
        assert_eq!(
            stops,
            [(at(2, 5), None), (at(10, 5), None), (at(12, 5), Some(0)), (at(2, 5), None)]
        );
        assert!(path.is_complete());
        assert!(!find(&mesh, downstairs, upstairs, &Filter::new(), &mut search).is_complete());
        assert!(
            !find(&mesh, upstairs, downstairs, &Filter::new().gates(&gates), &mut search)
                .is_complete()
        );
    }
}

#[test]
fn nearest_picks_the_floor_by_height_and_keeps_to_its_box() {
    let mesh = ledge();
    let nearest = |point: Vec2, height: Fx| {
        let place =
            mesh.nearest(point.at_height(height), at(1, 1).at_height(fx!(2)), &Filter::new());
        place.map(|place| (place.position, mesh.polygon_at(place)))
    };
    assert_eq!(nearest(at(5, 5), fx!(4)), Some((at(5, 5), 0)));
    assert_eq!(nearest(at(5, 5), fx!(1)), Some((at(5, 5), 1)));
    assert_eq!(nearest(at(10.5, 5), fx!(4)), Some((at(10, 5), 0)));
    assert_eq!(nearest(at(5, 5), fx!(2.5)), None);
    assert_eq!(nearest(at(11.5, 5), fx!(4)), None);
}

#[test]
fn height_follows_a_slope_and_its_detail() {
    let point = |x: i32, y: i32, z: i32| at(x, z).at_height(Fx::from_int(y));
    let corners = [point(0, 0, 0), point(8, 4, 0), point(8, 4, 8), point(0, 0, 8)];
    let hump = [0, 1, 2, 3].map(|side| [corners[side], corners[(side + 1) % 4], point(4, 6, 4)]);
    for (polygon, height) in
        [(Polygon::new(corners), 1), (Polygon::new(corners).with_detail(hump), 3)]
    {
        let mut builder = MeshBuilder::new();
        builder.polygon(polygon);
        assert_eq!(builder.build().unwrap().height(at(2, 4).into()), Fx::from_int(height));
    }
}
