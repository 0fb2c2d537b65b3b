use midlane_content::{Map, Property, Thing};
use midlane_math::{Angle, Fx, Rng, Vec2, fx};

const YARD: &str = r#"format = 1
name = "Yard"
boundary = [
    [-10, -5],
    [10, -5],
    [0, 9.5],
]

[[wall]]
points = [
    [0, 0],
    [1, 0],
    [0, 1],
]

[[brush]]
points = [
    [2, 0],
    [3, 0],
    [2, 0.1],
]

[[gate]]
name = "door"
points = [
    [4, 0],
    [5, 0],
    [4, 1],
]

[[lane]]
name = "middle"
points = [
    [-5, -2],
    [5, -2],
]

[[thing]]
kind = "tower"
team = 1
at = [2.5, -3]
facing = 90
properties.lane = "middle"
properties.lit = true
properties.tier = 2
"#;

#[test]
fn a_map_is_read_whole_and_written_back_unchanged() {
    let map = Map::parse(YARD).unwrap();
    assert_eq!(map.brush[0].points()[2], Vec2::new(fx!(2), fx!(0.1)));
    assert_eq!((map.walls.len(), &*map.gates[0].name, map.lanes[0].points.len()), (1, "door", 2));
    let tower = &map.things[0];
    assert_eq!((tower.team, tower.facing), (Some(1), Angle::QUARTER_TURN));
    assert_eq!(
        (tower.text("lane"), tower.flag("lit"), tower.integer("tier")),
        (Ok("middle"), Ok(true), Ok(2))
    );
    assert_eq!(tower.number("lane").unwrap_err().line(), Some(39));
    assert_eq!(map.to_string(), YARD);
}

#[test]
fn however_it_was_saved_it_is_the_same_map() {
    let map = Map::parse(YARD).unwrap();
    for text in [
        format!("\u{feff}{}", YARD.replace('\n', "\r\n")),
        format!("# Mine.\n\n{}", YARD.trim_end().replace("    ", "\t").replace('"', "'")),
        YARD.replace("],\n    [", "], [").replace("[10, -5]", "[10.0, -5.00]"),
        YARD.replace("[0, 9.5],", "[0, 9.5], [-10, -5]"),
    ] {
        let read = Map::parse(&text).unwrap();
        assert_eq!((&read, read.hash()), (&map, map.hash()));
    }
    assert_ne!(Map::parse(&YARD.replace("9.5", "9.501")).unwrap().hash(), map.hash());
}

#[test]
fn any_names_and_numbers_come_back_as_they_were() {
    let letters = ['a', ' ', '"', '\'', '\\', '\n', '\r', '\0', '\x7f', '.', '#', '=', '猴'];
    let mut rng = Rng::new(7, 0, 0, 0);
    for _ in 0..300 {
        let mut word =
            || (0..rng.below(5)).map(|_| *rng.pick(&letters).unwrap()).collect::<String>();
        let [name, kind, key, text] = [(); 4].map(|()| word());
        let mut thing = Thing::new(kind, rng.in_circle(fx!(3)));
        thing.facing = rng.angle();
        thing.properties.insert(key, Property::Text(text));
        thing.properties.insert("n".into(), Property::Number(Fx::from_raw(rng.next_u32() as i32)));
        let mut map = Map::new(name, Map::parse(YARD).unwrap().boundary);
        map.things.push(thing);
        assert_eq!(Map::parse(&map.to_string()), Ok(map));
    }
}

#[test]
fn a_fault_gets_its_line_and_cause() {
    for (old, new, line, cause) in [
        ("format = 1", "format = 2\nhills = 1", 1, "reads map format 1, not 2"),
        ("[[wall]]", "[[wal]]", 9, r#"unknown key "wal"; did you mean "wall"?"#),
        ("    [0, 1],\n", "", 10, "this wall: it needs 3 to 1024 points, not 2"),
        ("[0, 1],", "[0, 1], [1, 1],", 10, "the edges from points 2 and 4 cross or overlap"),
        ("[1, 0],", "[0, 0],", 10, "point 2 repeats the one before"),
        ("[10, -5]", "[20000, -5]", 3, "point 2 is not within 16384 m of the origin"),
        ("[10, -5]", "[10, -5, 0]", 5, "a point is two numbers"),
        ("[2.5, -3]", "[2,5, -3]", 41, "a point is two numbers"),
        ("[2.5, -3]", "[25, -3]", 41, r#"this "tower" is outside the boundary"#),
        ("[5, -2]", "[50, -2]", 33, "this lane: point 2 is outside the boundary"),
        ("[[thing]]", "[[lane]]\nname = 'middle'\npoints = []\n[[thing]]", 39, "another lane"),
        ("at = [2.5, -3]\n", "", 38, "missing field `at`"),
        ("tier = 2", "tier = [2]", 45, "expected a number, a string, true or false"),
        ("tier = 2", "tier = 99999", 45, "not 99999"),
        ("\"door\"", "door", 24, "quoted"),
    ] {
        let error = Map::parse(&YARD.replacen(old, new, 1)).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{new}: {error}");
    }
    let error = Map::parse("").unwrap_err().in_file("empty.toml");
    assert_eq!(error.to_string(), "empty.toml: a map starts with `format = 1`");
}

#[test]
fn a_file_cut_short_anywhere_is_refused_or_is_less_of_the_map() {
    let whole = Map::parse(YARD).unwrap();
    for end in 0..YARD.trim_end().len() {
        assert_ne!(Map::parse(&YARD[..end]).as_ref(), Ok(&whole));
    }
}
