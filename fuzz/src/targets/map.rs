//! Reads a map, writes it back, and bakes it.

use midlane_content::{Map, internal::decode};
use midlane_math::fx;
use midlane_nav::Outline;

const YARD: &str = r#"format = 1
name = "Y\u00e4rd"
boundary = [[-10, -5], [10, -5], [10, 5.25], [-10, 5]]
[[wall]]
points = [[0, 1], [2, 1], [1, 9]]
[[wall]]
points = [[1, 1], [3, 0], [3, 2]]
[[brush]]
points = [[4, 1], [6, 1], [5, 3]]
[[gate]]
name = "door"
points = [[0, -6], [1, -6], [1, 1], [0, 1]]
[[lane]]
name = "mid"
points = [[-9, 0], [9, 0]]
[[thing]]
kind = "tower"
team = 0
at = [-6.5, 0]
facing = 90.5
properties = { tier = 2, lane = "mid", "a b" = true, scale = 1e-2 }
"#;

const VAST: &str = "format=1
name=''
boundary=[[-16383,-16383],[16383,-16000],[0.001,16383.99]]
wall=[{points=[[0,0],[9000,0.001],[16000,0.01]]}]
";

pub fn seeds() -> Vec<Vec<u8>> {
    vec![YARD.into(), VAST.into()]
}

pub fn run(input: &[u8]) -> Option<()> {
    let map = Map::parse(&decode(input).ok()?).ok()?;
    assert_eq!(Map::parse(&map.to_string()).as_ref(), Ok(&map));
    let outline = Outline::new(map.boundary.points());
    let outline = map.walls.iter().fold(outline, |outline, wall| outline.wall(wall.points()));
    let outline =
        map.gates.iter().fold(outline, |it, gate| it.gate(&gate.name, gate.area.points()));
    super::navmesh::walk(&outline.bake(fx!(0.5)).ok()?);
    Some(())
}
