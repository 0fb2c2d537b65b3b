use journey_rules::{Journey, Source};
use midlane::{
    content::{Map, Polygon},
    math::Vec2,
    world::{Game, Team},
};

use crate::scene::*;

fn load(edit: impl Fn(Source) -> String) -> Result<Journey, String> {
    let sources = [Source::TUNING, Source::ONE_LANE, Source::THREE_LANES];
    let texts = sources.map(edit);
    let [tuning, small, large] = [0, 1, 2].map(|i| Source { text: &texts[i], ..sources[i] });
    Journey::from_sources(tuning, small, large).map_err(|error| error.to_string())
}

fn edited(file: Source, old: &str, new: &str) -> Result<Journey, String> {
    assert!(file.text.contains(old));
    load(|each| each.text.replacen(old, new, usize::from(each.name == file.name)))
}

#[test]
fn the_maps_open_and_save_unchanged() {
    for file in [Source::ONE_LANE, Source::THREE_LANES] {
        assert_eq!(Map::parse(file.text).unwrap().to_string(), file.text.replace("\r\n", "\n"));
    }
}

#[test]
fn half_a_turn_takes_each_side_of_a_map_to_the_other() {
    for arena in [JOURNEY.arena(6), JOURNEY.arena(7)] {
        let map = arena.map();
        let points = |areas: &[Polygon]| areas.iter().flat_map(Polygon::points).copied().collect();
        let lanes = map.lanes.iter().flat_map(|lane| lane.points.clone()).collect();
        let layers: [Vec<Vec2>; 4] =
            [map.boundary.points().into(), points(&map.walls), points(&map.brush), lanes];
        for layer in layers {
            assert!(layer.iter().all(|&point| layer.contains(&-point)));
        }
        for site in arena.sites() {
            let mut images = arena.sites().iter().filter(|other| other.at == -site.at);
            assert!(images.any(|image| image.kind == site.kind && image.team != site.team));
        }
        assert_eq!(arena.fountain(Team(0)), -arena.fountain(Team(1)));
    }
    assert_eq!([6, 7].map(|seats| JOURNEY.arena(seats).map().lanes.len()), [1, 3]);
}

#[test]
fn the_hash_follows_what_the_files_say_and_not_how_they_were_saved() {
    let windows = |file: Source| {
        format!("\u{feff}# Mine.\n{}", file.text).replace("\r\n", "\n").replace('\n', "\r\n")
    };
    assert_eq!(load(windows).unwrap().content_hash(), JOURNEY.content_hash());
    for (file, old, new) in [
        (Source::TUNING, "speed = 5.2", "speed = 5.3"),
        (Source::ONE_LANE, "[14, 3]", "[14, 3.5]"),
        (Source::THREE_LANES, "[14, 3]", "[14, 3.5]"),
    ] {
        assert_ne!(edited(file, old, new).unwrap().content_hash(), JOURNEY.content_hash());
    }
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    let (tuning, map) = (Source::TUNING, Source::ONE_LANE);
    for (file, old, new, cause) in [
        (tuning, "speed = 5.2", "sped = 5.2", r#"unknown key "sped"; did you mean "speed"?"#),
        (tuning, "speed = 5.2", "speed = -1", "is above 0 and at most 100, not -1"),
        (tuning, "most = 12", "most = 0", "nonzero"),
        (
            map,
            r#"kind = "tower""#,
            r#"kind = "towr""#,
            r#""towr" is not a spawn, a tower or a base"#,
        ),
        (map, "kind = \"base\"", "kind = \"spawn\"", r#"team 0 needs a "base""#),
        (map, "kind = \"tower\"", "kind = \"base\"", r#"team 0 already has a "base""#),
    ] {
        let error = edited(file, old, new).err().unwrap();
        let line = file.text[..file.text.find(old).unwrap()].matches('\n').count() + 1;
        let place = if cause.contains("needs a") { String::new() } else { format!(":{line}") };
        assert!(
            error.starts_with(&format!("{}{place}: ", file.name)) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_map_that_cannot_be_played_is_refused() {
    let dam = "[[wall]]\npoints = [[-1, -20], [1, -20], [1, 20], [-1, 20]]\n[[lane]]";
    for (old, new, cause) in [
        ("[[lane]]", dam, "walls cut this spawn off from the other"),
        (r#"lane = "middle""#, r#"lane = "mid""#, r#"lane "mid" is not one of ["middle"]"#),
        ("team = 1", "team = 2", "needs `team = 0` or `team = 1`"),
    ] {
        let error = edited(Source::ONE_LANE, old, new).err().unwrap();
        assert!(error.ends_with(cause), "{error}");
    }
}
