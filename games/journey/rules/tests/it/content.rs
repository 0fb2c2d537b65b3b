use journey_rules::{Contest, Journey};
use midlane::{
    content::{Files, Map, Polygon},
    math::Vec2,
    world::{Frame, Game, Simulation, World},
};

use crate::scene::*;

const MAP: &str = "maps/one-lane.toml";

fn with(path: &str, old: &str, new: &str) -> Files {
    edited(Journey::built_in(), path, old, new)
}

fn faults(files: Files) -> Vec<String> {
    Journey::load(files).err().unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn the_maps_open_and_save_unchanged() {
    for contest in Contest::ALL {
        let text = JOURNEY.files().unwrap().text(contest.map_path()).unwrap();
        assert_eq!(Map::parse(text).unwrap().to_string(), text);
    }
}

#[test]
fn a_mirror_takes_each_side_of_a_map_to_the_other() {
    let image = |point: Vec2| Vec2::new(-point.x, point.y);
    for (contest, lanes) in [(Contest::OneLane, 1), (Contest::ThreeLanes, 3)] {
        let map = JOURNEY.arena(contest).map();
        let points = |areas: &[Polygon]| areas.iter().flat_map(Polygon::points).copied().collect();
        let routes = map.lanes.iter().flat_map(|lane| lane.points.clone()).collect();
        let layers: [Vec<Vec2>; 4] =
            [map.boundary.points().into(), points(&map.walls), points(&map.brush), routes];
        for layer in layers {
            assert!(layer.iter().all(|&point| layer.contains(&image(point))));
        }
        for thing in &map.things {
            let mut twin = thing.clone();
            (twin.at, twin.team) = (image(thing.at), thing.team.map(|team| team ^ 1));
            assert!(map.things.contains(&twin), "{thing:?}");
        }
        assert_eq!(map.lanes.len(), lanes);
    }
}

#[test]
fn the_hash_follows_what_the_files_say_and_not_how_they_were_saved() {
    let (built_in, mut windows) = (Journey::built_in(), Files::new());
    for path in built_in.paths() {
        let comment = if path.ends_with(".toml") { "# Mine.\n" } else { "" };
        let text = format!("\u{feff}{comment}{}", built_in.text(path).unwrap());
        windows.insert(&path.replace('/', "\\"), text.replace('\n', "\r\n")).unwrap();
    }
    assert_eq!(Journey::load(windows).unwrap().content_hash(), JOURNEY.content_hash());
    for (path, old, new) in [
        ("tuning.toml", "gold_per_s = ", "gold_per_s = 1"),
        ("items.toml", "price = 350", "price = 351"),
        (MAP, "[14, -3]", "[14, -3.5]"),
    ] {
        assert_ne!(
            Journey::load(with(path, old, new)).unwrap().content_hash(),
            JOURNEY.content_hash()
        );
    }
}

#[test]
fn the_files_that_clients_get_play_the_same_match() {
    let client = JOURNEY.with_files(JOURNEY.client_files().unwrap()).unwrap();
    assert_eq!(client.content_hash(), JOURNEY.content_hash());
    let hashes = [JOURNEY.clone(), client.into()].map(|game| {
        let mut game = Simulation::<Journey>::new(game, setup(Contest::Raid, 12, 66));
        let mut frame = Frame::new(12);
        for _ in 0..900 {
            game.bots(&mut frame);
            game.advance(&frame);
        }
        game.world().hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    let jungle = "maps/three-lanes.toml";
    for (path, old, new, cause) in [
        ("tuning.toml", "recall_ms", "recal_ms", r#"did you mean "recall_ms"?"#),
        ("tuning.toml", "leash_m = 10", "leash_m = -1", "is above 0 and at most 100, not -1"),
        ("tuning.toml", "\"blessing\"", "\"blesing\"", r#"did you mean "blessing"?"#),
        ("items.toml", "\"star_sword\"", "\"star_sord\"", r#"did you mean "star_sword"?"#),
        (MAP, r#"kind = "tower""#, r#"kind = "towr""#, r#"did you mean "tower"?"#),
        (MAP, r#"kind = "tower""#, r#"kind = "base""#, r#"team 0 already has a "base""#),
        (
            jungle,
            r#"kind = "camp""#,
            r#"kind = "river""#,
            "needs `properties.width_m`, as a number",
        ),
    ] {
        let text = JOURNEY.files().unwrap().text(path).unwrap();
        let line = text[..text.find(old).unwrap()].matches('\n').count() + 1;
        let [fault] = &faults(with(path, old, new))[..] else { panic!("{new} is one fault") };
        assert!(
            fault.starts_with(&format!("{path}:{line}: ")) && fault.ends_with(cause),
            "{fault}"
        );
    }
}

#[test]
fn every_fault_is_reported_at_once() {
    let mut files = with("items.toml", "from = \"iron_staff\"", "from = \"staff\"");
    files = edited(files, "maps/dungeon.toml", "gate = \"den\"", "gate = \"dan\"");
    files = edited(files, "maps/dungeon.toml", "monster = \"bear\"", "monster = \"boar\"");
    files = edited(files, "maps/three-lanes.toml", "count = 3", "count = 300");
    files.remove("maps/raid.toml");
    assert_eq!(faults(files).len(), 5);
}

#[test]
fn each_slip_in_one_file_gets_its_own_line() {
    let mut files = with("tuning.toml", "recall_ms", "recal_ms");
    files = edited(files, "tuning.toml", "leash_m", "lesh_m");
    for _ in 0..2 {
        files = edited(files, "items.toml", "from = \"iron_staff\"", "from = \"staff\"");
    }
    files = edited(files, "items.toml", "default = ", "defualt = ");
    files.insert("erlang.toml", "").unwrap();
    let errors = Journey::load(files.clone()).err().unwrap();
    let line = |error: &midlane::content::Error| {
        let lines = files.text(error.file().unwrap()).unwrap().lines();
        lines.take(error.line().unwrap_or(0) as usize).last().unwrap_or("no line")
    };
    for words in ["no line", "recal_ms", "lesh_m", "[builds]"] {
        assert_eq!(errors.iter().filter(|it| line(it).contains(words)).count(), 1, "{errors}");
    }
    let [one, other] =
        [0, 1].map(|nth| errors.iter().filter(|it| line(it).contains("staff")).nth(nth));
    assert_ne!(one.unwrap().line(), other.unwrap().line());
}

#[test]
fn a_map_that_cannot_be_played_is_refused() {
    let dam = "[[wall]]\npoints = [[-1, -20], [1, -20], [1, 20], [-1, 20]]\n[[lane]]";
    for (path, old, new, cause) in [
        (MAP, "[[lane]]", dam, r#"walls cut this "spawn" off from team 0's spawn"#),
        (MAP, r#"lane = "middle""#, r#"lane = "midle""#, r#"did you mean "middle"?"#),
        (MAP, "team = 1", "team = 2", "needs `team = 0` or `team = 1`"),
        (MAP, r#"kind = "base""#, r#"kind = "spawn""#, r#"team 0 already has a "spawn""#),
        ("maps/raid.toml", "\"base\"\nteam = 1", "\"base\"\nteam = 0", "team 0 has no structures"),
    ] {
        let faults = faults(with(path, old, new));
        assert!(faults[0].starts_with(path) && faults[0].ends_with(cause), "{faults:?}");
    }
}

#[test]
fn a_match_goes_on_when_new_content_takes_its_camps_towers_and_lanes_away() {
    let (path, mut files) = (Contest::ThreeLanes.map_path(), Journey::built_in());
    let mut map = JOURNEY.arena(Contest::ThreeLanes).map().clone();
    let camps = map.things.iter().position(|thing| thing.kind == "camp").unwrap();
    map.things.remove(camps + 8);
    map.things.remove(camps - 1);
    map.lanes[0].points.drain(1..5);
    files.insert(path, map.to_string()).unwrap();

    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), setup(Contest::ThreeLanes, 10, 66));
    game.swap_content(game.tick() + 400, Journey::load(files).unwrap().into());
    let mut frame = Frame::new(10);
    for _ in 0..1000 {
        game.bots(&mut frame);
        game.advance(&frame);
    }
    assert_eq!(game.game().arena(Contest::ThreeLanes).camps().len(), 9);
}
