use journey_rules::{Contest, EventKind};
use midlane::{
    combat::{CombatWorld, Stat},
    math::{Vec2, fx},
    world::{Game, Seat, Team},
};

use crate::scene::*;

#[test]
fn a_camp_leaves_a_hero_alone_until_he_strikes_and_gives_up_at_its_leash() {
    let mut scene = Scene::in_contest(Contest::ThreeLanes, &[(-26, 18)]);
    let at = |scene: &Scene, wolf| scene.realm().bodies[wolf].at;
    let mut pack = scene.all("wolf", None);
    pack.retain(|&wolf| at(&scene, wolf).within(scene.at(0), fx!(6)));
    let homes: Vec<_> = pack.iter().map(|&wolf| at(&scene, wolf)).collect();
    scene.wait(2000);
    assert_eq!((pack.len(), scene.wounds(scene.hero(0))), (3, 0));

    scene.strike(0, pack[2]);
    scene.wait(2000);
    assert!(pack.iter().all(|&wolf| at(&scene, wolf).within(scene.at(0), fx!(2.2))));
    assert!(scene.wounds(scene.hero(0)) > 0);

    scene.put(0, Vec2::from_ints(-24, 0));
    scene.wait(4000);
    for (&wolf, home) in pack.iter().zip(homes) {
        assert!(at(&scene, wolf).within(home, fx!(1)) && scene.wounds(wolf) == 0);
    }
}

#[test]
fn a_camp_pays_and_returns() {
    let game = retuned(&[NO_MINIONS, ("first_s", "0"), ("respawn_s", "3")]);
    let mut scene = Scene::of(&game, all_as("wukong", setup(Contest::ThreeLanes, 1, 33)), &[]);
    scene.fell(0, scene.all("bear", None)[0]);
    let bounty = game.tuning().monsters["bear"].bounty;
    assert_eq!((scene.career(0).experience, scene.career(0).last_hits), (bounty.experience, 1));
    let away_ms = scene.until(|scene| scene.all("bear", None).len() == 4);
    assert!(away_ms.abs_diff(3000) <= 33, "{away_ms}");
}

#[test]
fn the_boss_slams_and_his_fall_pays_and_blesses_a_whole_team() {
    let mut scene = Scene::in_contest(Contest::ThreeLanes, &[(-3, 19), (64, 0), (-64, 0)]);
    let boss = scene.all("bull_demon", None)[0];
    scene.strike(0, boss);
    scene.until(|scene| !scene.told(EventKind::Slam).is_empty());
    assert_eq!(scene.told(EventKind::KnockedBack)[0].source, scene.hero(0));
    scene.wait(500);

    let power =
        |scene: &Scene, seat| QUIET.codex().stat(scene.realm(), scene.hero(seat), Stat::Power);
    let before = power(&scene, 1);
    scene.fell(0, boss);
    scene.wait(100);
    assert_eq!(scene.told(EventKind::BossSlain)[0].event.amount, 0);
    assert_eq!(
        scene.career(2).gold - scene.career(1).gold,
        QUIET.tuning().monsters["bull_demon"].bounty.gold
    );
    assert!(power(&scene, 2) >= before + fx!(25) && power(&scene, 1) == before);
    assert!(scene.realm().score.boss.is_running(scene.now()));
}

#[test]
fn a_hero_whom_a_monster_kills_in_the_fog_is_no_news() {
    let mut scene = Scene::in_contest(Contest::ThreeLanes, &[(-3, 19), (64, 0)]);
    let hero = scene.hero(0);
    scene.strike(0, scene.all("bull_demon", None)[0]);
    scene.set_health(hero, 1);
    scene.until(|scene| !scene.realm().is_standing(hero));
    assert!(!QUIET.sees(scene.realm(), Team(1), hero) && scene.told(EventKind::Kill).is_empty());
    assert_eq!((scene.realm().line(Seat(0)).deaths, scene.realm().score.kills), (0, [0, 0]));
}
