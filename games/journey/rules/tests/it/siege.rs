use journey_rules::{Contest, EventKind, Input};
use midlane::{
    combat::{CombatWorld, Mark, Stat},
    math::{Vec2, fx},
    world::{Entity, Team, Timer, World},
};

use crate::scene::*;

fn minions(scene: &Scene, team: u8) -> Vec<Entity> {
    ["soldier", "archer"].map(|kind| scene.all(kind, Some(team))).concat()
}

fn shots(scene: &Scene) -> Vec<(Entity, Entity)> {
    scene.told(EventKind::Shot).iter().map(|shot| (shot.source, shot.event.other)).collect()
}

#[test]
fn structures_fall_from_the_outside_in_and_the_base_ends_the_match() {
    let mut scene = Scene::new(&[(25, 3)]);
    let [outer, inner] = scene.all("tower", Some(1))[..] else { panic!("a lane has two towers") };
    let base = scene.all("base", Some(1))[0];
    let guards =
        |scene: &Scene| [inner, base].map(|it| scene.realm().units[it].marks.has(Mark::Guarded));
    let attack = input(|it: &mut Input| (it.intent.attack, it.intent.target) = (true, inner));
    scene.press(0, attack);
    scene.wait(600);
    assert_eq!((guards(&scene), scene.wounds(inner)), ([true, true], 0));

    scene.fell(0, outer);
    assert_eq!(guards(&scene), [false, true]);
    scene.fell(0, inner);
    assert_eq!(scene.realm().score.winner(), None);
    scene.fell(0, base);
    assert_eq!(scene.realm().score.winner(), Some(Team(0)));

    let sites = QUIET.arena(Contest::OneLane).sites();
    let razed = scene.told(EventKind::Razed);
    let razed = razed.iter().map(|each| sites[usize::from(each.event.amount)].at);
    assert!(razed.eq([(14, -3), (28, 3), (41, 0)].map(|(x, y)| Vec2::from_ints(x, y))));
}

#[test]
fn a_hero_alone_does_a_tower_little_harm_and_is_shot() {
    let mut scene = Scene::new(&[(11, -3)]);
    let (tower, hero) = (scene.all("tower", Some(1))[0], scene.hero(0));
    scene.strike(0, tower);
    let attack = QUIET.codex().stat(scene.realm(), hero, Stat::Attack).floor_to_int() as u16;
    let softened = attack * u16::from(QUIET.tuning().siege.unescorted_percent) / 100;
    assert!(scene.wounds(tower).abs_diff(softened) <= 1, "{}", scene.wounds(tower));
    scene.until(|scene| scene.wounds(hero) > 0);
    assert_eq!(shots(&scene), [(tower, hero)]);
}

#[test]
fn a_tower_shoots_minions_until_a_hero_hurts_a_hero() {
    let mut scene = Scene::of(&JOURNEY, all_as("wukong", setup(Contest::OneLane, 2, 33)), &[]);
    scene.wait(8000);
    minions(&scene, 1).into_iter().for_each(|minion| _ = scene.realm_mut().despawn(minion));
    scene.until(|scene| !shots(scene).is_empty());
    let (tower, intruder) = (scene.all("tower", Some(1))[0], scene.hero(0));
    scene.put(0, Vec2::from_ints(12, -5));
    scene.put(1, Vec2::from_ints(14, -6));
    scene.wait(2500);
    assert!(!shots(&scene).contains(&(tower, intruder)));

    scene.strike(0, scene.hero(1));
    scene.wait(1100);
    assert_eq!(shots(&scene).last(), Some(&(tower, intruder)));
}

#[test]
fn waves_meet_in_the_middle_of_every_lane_without_standing_in_each_other() {
    let mut scene = Scene::of(&JOURNEY, setup(Contest::ThreeLanes, 2, 66), &[]);
    scene.wait(30_000);
    let at = |minion: &Entity| scene.realm().bodies[*minion].at;
    for (team, y) in [0, 1].into_iter().flat_map(|team| [(team, -36), (team, 0), (team, 36)]) {
        let mut hurt = minions(&scene, team).into_iter().filter(|&it| scene.wounds(it) > 0);
        assert!(hurt.any(|it| at(&it).within(Vec2::from_ints(0, y), fx!(6))), "{team} at {y}");
    }
    let places: Vec<_> = [0, 1].map(|team| minions(&scene, team)).concat().iter().map(at).collect();
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| !other.within(*place, fx!(0.3))), "{place:?}");
    }
}

#[test]
fn a_fountain_heals_its_own_and_scalds_the_enemy() {
    let mut scene = Scene::new(&[(-51, 0), (-51, 0)]);
    scene.set_health(scene.hero(0), 1);
    scene.wait(4200);
    assert_eq!(scene.wounds(scene.hero(0)), 0);
    assert!(!scene.realm().is_standing(scene.hero(1)));
}

#[test]
fn when_time_is_up_the_bases_crumble_and_the_healthier_wins() {
    let game = retuned(&[NO_MINIONS, ("crumble_per_s", "1100")]);
    let winner = |seed, is_home_hurt| {
        let mut scene = Scene::of(&game, setup(Contest::OneLane, 2, 66).with_seed(seed), &[]);
        scene.realm_mut().score.ends = Timer::OFF;
        if is_home_hurt {
            scene.set_health(scene.all("base", Some(0))[0], 1200);
        }
        scene.until(|scene| scene.realm().score.winner().is_some());
        scene.realm().score.winner().unwrap()
    };
    assert!((0..8).all(|seed| winner(seed, true) == Team(1)));
    // Bases that fall together are settled by lot.
    assert!([Team(0), Team(1)].iter().all(|&team| (0..8).any(|seed| winner(seed, false) == team)));
}
