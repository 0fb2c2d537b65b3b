use journey_rules::{Cast, Kind};
use midlane::{
    math::Vec2,
    world::{Entity, Game, Team},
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
    assert!(is_spotted(&[(-5, 0), (6, 0)]));
    assert!(!is_spotted(&[(-7, 0), (6, 0)]));
    assert!(is_spotted(&[(-45, 0), (6, 0), (0, 0)]));
    assert!(is_spotted(&[(-45, 0), (-5, 0)]), "by a tower");
}

#[test]
fn structures_are_always_seen() {
    let scene = Scene::new(&[(-45, 0)]);
    assert!(sees(&scene, 0, scene.all(Kind::Base, 1)[0]));
}

#[test]
fn a_wall_hides() {
    assert!(is_spotted(&[(8, -3), (8, 5)]));
    assert!(!is_spotted(&[(8, 4), (8, 12)]));
}

#[test]
fn brush_hides_from_all_but_those_in_it_or_very_near() {
    assert!(!is_spotted(&[(0, 2), (0, 8)]));
    assert!(is_spotted(&[(0, 8), (0, 2)]), "he can look out");
    assert!(is_spotted(&[(-2, 8), (2, 8)]));
    assert!(is_spotted(&[(0, 5), (0, 6)]));
}

#[test]
fn casting_from_brush_gives_a_hero_away_for_a_while() {
    let mut scene = Scene::new(&[(0, 2), (0, 8)]);
    scene.press(&[(1, cast(Cast::Hook, Vec2::Y))]);
    assert!(scene.until(|scene| sees(scene, 0, scene.hero(1))) <= 112);
    let shown_ms = scene.until(|scene| !sees(scene, 0, scene.hero(1)));
    assert!(shown_ms.abs_diff(QUIET.tuning().hero.reveal_ms) <= 112);
}

#[test]
fn a_hidden_hero_cannot_be_named_but_a_blind_swing_finds_him() {
    for (direction, is_hit) in [(WEST, false), (Vec2::Y, true)] {
        let mut scene = Scene::new(&[(0, 4), (0, 7)]);
        assert_eq!(QUIET.aim_attack(scene.realm(), scene.hero(0)), None);
        scene.press(&[(0, swing(direction, scene.hero(1)))]);
        assert_eq!(scene.wounds(scene.hero(1)) > 0, is_hit);
    }
}

#[test]
fn a_hero_is_not_seen_at_the_fountain_for_having_been_seen_dead() {
    let mut scene = Scene::new(&[(0, 0), (2, 0)]);
    let enemy = scene.hero(1);
    scene.set_health(enemy, 1);
    scene.press(&[(0, swing(EAST, enemy))]);
    scene.wait(500);
    assert!(sees(&scene, 0, enemy));
    assert!(!sees(&scene, 1, scene.hero(0)), "the dead see nothing");
    scene.until(|scene| scene.realm().is_standing(enemy));
    assert!(!sees(&scene, 0, enemy));
}
