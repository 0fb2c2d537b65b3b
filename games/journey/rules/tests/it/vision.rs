use journey_rules::Contest;
use midlane::{
    combat::CombatWorld,
    world::{Entity, Game, Seat, Team, World},
};

use crate::scene::*;

fn sees(scene: &Scene, team: u8, entity: Entity) -> bool {
    scene.game.sees(scene.realm(), Team(team), entity)
}

/// Whether team 0 sees the hero in seat 1, with heroes at these places.
fn is_spotted(places: &[(i32, i32)]) -> bool {
    let scene = Scene::new(places);
    sees(&scene, 0, scene.hero(1))
}

#[test]
fn a_team_sees_what_any_of_its_units_is_near() {
    assert!(is_spotted(&[(-4, 0), (6, 0)]));
    assert!(!is_spotted(&[(-8, 0), (6, 0)]));
    assert!(is_spotted(&[(-45, 0), (6, 0), (0, 0)]));
    assert!(is_spotted(&[(-45, 0), (-5, 0)]), "by a tower");
}

#[test]
fn structures_are_always_seen_and_monsters_are_not() {
    let scene = Scene::in_contest(Contest::ThreeLanes, &[(-64, 0)]);
    assert!(sees(&scene, 0, scene.all("base", Some(1))[0]));
    assert!(!sees(&scene, 0, scene.all("bull_demon", None)[0]));
}

#[test]
fn the_walls_and_the_brush_of_the_map_hide() {
    assert!(is_spotted(&[(8, -3), (8, 5)]));
    assert!(!is_spotted(&[(8, 4), (8, 12)]));
    assert!(!is_spotted(&[(0, 2), (0, 8)]));
    assert!(is_spotted(&[(0, 8), (0, 2)]), "he can look out");
}

#[test]
fn a_hero_is_not_seen_at_the_fountain_for_having_been_seen_dead_or_recalling() {
    let mut scene = Scene::new(&[(0, 0), (2, 0), (0, 3), (2, 3)]);
    scene.press(3, input(|it| it.recall = true));
    scene.until(|scene| scene.at(3).x.floor_to_int() > 40);
    assert!(!sees(&scene, 0, scene.hero(3)));

    let enemy = scene.hero(1);
    scene.fell(0, enemy);
    scene.wait(500);
    assert!(sees(&scene, 0, enemy));
    scene.until(|scene| scene.realm().is_standing(enemy));
    assert!(!sees(&scene, 0, enemy));
}

#[test]
fn the_scoreboard_tells_no_level_that_was_gained_in_the_fog() {
    let mut scene = Scene::in_contest(Contest::ThreeLanes, &[(-3, 19), (64, 0)]);
    scene.fell(0, scene.all("bull_demon", None)[0]);
    scene.wait(1100);
    let level_under_fog = |scene: &Scene| {
        let mut fogged = scene.realm().snapshot();
        fogged.despawn(scene.hero(0));
        fogged.line(Seat(0)).level
    };
    assert_eq!((scene.realm().line(Seat(0)).level, level_under_fog(&scene)), (2, 1));
    scene.put(1, scene.at(0));
    scene.wait(1200);
    assert_eq!(level_under_fog(&scene), 2);
}
