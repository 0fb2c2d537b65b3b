//! Maps and meshes.

use midlane::content::{Map, Polygon};
use midlane::math::{Angle, Fx, Vec2, Vec3, fx};
use midlane::nav::{Filter, Gates, Mesh, Search};

use super::{sample, text};

fn points<const N: usize>(all: [(i32, i32); N]) -> [Vec2; N] {
    all.map(|(x, y)| Vec2::from_ints(x, y))
}

#[test]
fn a_map_of_0_1_has_all_that_was_drawn_and_the_same_hash() {
    let map = Map::parse(&text("0.1/map.toml")).unwrap();
    assert_eq!((&*map.name, map.hash()), ("花果山 \"Yard\"", 0x8b63_243e_02e6_665e));
    let areas = [&map.boundary, &map.walls[0], &map.brush[0], &map.gates[0].area];
    let expected: [&[Vec2]; 4] = [
        &points([(-20, -8), (20, -8), (20, 8), (-20, 8)]),
        &points([(-2, 3), (2, 3), (0, 6)]),
        &points([(8, -7), (12, -7), (10, -4)]),
        &points([(4, -8), (5, -8), (5, 8), (4, 8)]),
    ];
    assert_eq!(areas.map(Polygon::points), expected);
    assert_eq!((&*map.gates[0].name, &*map.lanes[0].name), ("east", "middle"));
    assert_eq!(map.lanes[0].points, points([(-16, 0), (0, -1), (16, 0)]));

    let [tower, camp] = &map.things[..] else { panic!("{:?}", map.things) };
    assert_eq!((&*tower.kind, tower.team, camp.team), ("tower", Some(1), None));
    assert_eq!((tower.at, tower.facing), (Vec2::new(fx!(10.5), fx!(2.1)), Angle::QUARTER_TURN));
    assert_eq!((tower.text("lane"), tower.number("range_m")), (Ok("middle"), Ok(fx!(7.25))));
    assert_eq!((camp.integer("count"), camp.flag("is boss")), (Ok(3), Ok(true)));
}

#[test]
fn a_mesh_of_0_1_has_its_ground_its_heights_its_gate_and_its_link() {
    let mesh = Mesh::from_bytes(&sample("0.1/mesh.nav")).unwrap();
    let door = mesh.gate("门").unwrap();
    let polygons =
        Vec::from_iter(mesh.polygons().iter().map(|it| (it.flags(), it.area(), it.gate())));
    assert_eq!(polygons, [(1, 0, None), (1, 0, Some(door)), (0x0102, 5, None), (1, 0, None)]);
    let at = |x, y, z| Vec3::new(Fx::from_int(x), Fx::from_int(y), Fx::from_int(z));
    let [link] = mesh.links() else { panic!("{:?}", mesh.links()) };
    assert_eq!((link.ends(), link.is_two_way()), ([at(11, 0, 2), at(17, -3, 2)], false));

    let [start, mound, ledge] =
        points([(1, 2), (10, 2), (19, 2)]).map(|point| mesh.place(point, &Filter::new()));
    assert_eq!([mound, ledge].map(|place| mesh.height(place)), [fx!(0.25), fx!(-3)]);
    let (mut gates, search) = (Gates::OPEN, &mut Search::new(&mesh));
    let path = mesh.path(start, ledge, &Filter::new(), search);
    assert_eq!((path.is_complete(), path.length()), (true, fx!(18)));
    assert!(!mesh.path(ledge, start, &Filter::new(), search).is_complete());
    gates.close(door);
    let stopped = mesh.path(start, ledge, &Filter::new().gates(&gates), search).end();
    assert_eq!(stopped.position.x, fx!(4));
}
