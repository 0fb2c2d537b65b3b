use journey_rules::{EventKind, Kind};
use midlane::{
    math::{Vec2, fx},
    world::{Entity, Setup, Team, World},
};

use crate::scene::*;

/// Fells `structure` with one blow of seat 0.
fn fell(scene: &mut Scene, structure: Entity) {
    scene.set_health(structure, 1);
    scene.put(0, scene.realm().bodies[structure].at + WEST * 3);
    scene.hold(0, swing(EAST, structure));
    scene.until(|scene| !scene.realm().entities.contains(structure));
}

#[test]
fn structures_fall_from_the_outside_in_and_the_base_ends_the_match() {
    let mut scene = Scene::new(&[(25, -3)]);
    let [outer, inner] = scene.all(Kind::Tower, 1)[..] else { panic!("a lane has two towers") };
    let base = scene.all(Kind::Base, 1)[0];
    let shields = |scene: &Scene| [inner, base].map(|it| scene.realm().units[it].shielded);
    scene.press(&[(0, swing(EAST, inner))]);
    assert_eq!((shields(&scene), scene.wounds(inner)), ([true, true], 0));

    fell(&mut scene, outer);
    assert_eq!(shields(&scene), [false, true]);
    fell(&mut scene, inner);
    assert_eq!(scene.realm().score.winner(), None);
    fell(&mut scene, base);
    assert_eq!(scene.realm().score.winner(), Some(Team(0)));

    let razed = scene.events.iter().filter(|each| each.event.kind == EventKind::Razed);
    let sites = razed.map(|each| QUIET.arena(1).sites()[usize::from(each.event.amount)].at);
    assert!(sites.eq([(14, 3), (28, -3), (41, 0)].map(|(x, y)| Vec2::from_ints(x, y))));
}

#[test]
fn a_hero_alone_does_a_tower_little_harm_and_is_shot() {
    let mut scene = Scene::new(&[(11, 3)]);
    let (tuning, tower, hero) = (QUIET.tuning(), scene.all(Kind::Tower, 1)[0], scene.hero(0));
    scene.press(&[(0, swing(EAST, tower))]);
    let percent = u16::from(tuning.siege.unescorted_percent);
    assert_eq!(scene.wounds(tower), (tuning.attack.damage * percent + 50) / 100);
    scene.until(|scene| scene.wounds(hero) > 0);
    assert_eq!(scene.wounds(hero), tuning.tower.damage);
    assert_eq!(scene.told(EventKind::Shot), [(tower, hero)]);
}

#[test]
fn a_tower_shoots_minions_until_a_hero_hurts_a_hero() {
    let mut scene = Scene::of(&JOURNEY, Setup::new(2).unwrap(), &[(-45, 0), (45, 0)]);
    scene.wait(8000);
    for minion in [Kind::Soldier, Kind::Archer].map(|kind| scene.all(kind, 1)).concat() {
        scene.realm_mut().despawn(minion);
    }
    scene.until(|scene| !scene.told(EventKind::Shot).is_empty());
    let (tower, intruder) = (scene.all(Kind::Tower, 1)[0], scene.hero(0));
    scene.put(0, Vec2::from_ints(12, 5));
    scene.put(1, Vec2::from_ints(14, 6));
    scene.wait(2500);
    assert!(!scene.told(EventKind::Shot).contains(&(tower, intruder)));

    scene.press(&[(0, swing(EAST, scene.hero(1)))]);
    scene.wait(1100);
    assert_eq!(scene.told(EventKind::Shot).last(), Some(&(tower, intruder)));
}

#[test]
fn waves_meet_in_the_middle_of_every_lane_without_standing_in_each_other() {
    let mut scene = Scene::of(&JOURNEY, Setup::new(7).unwrap().with_tick_ms(66).unwrap(), &[]);
    scene.wait(30_000);
    let minions = |scene: &Scene, team| {
        [Kind::Soldier, Kind::Archer].map(|kind| scene.all(kind, team)).concat()
    };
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
    assert_eq!(scene.told(EventKind::Slain), [(scene.hero(1), Entity::NONE)]);
}

#[test]
fn when_no_one_plays_the_bases_crumble_and_the_healthier_wins() {
    let game =
        retuned(&[("first_ms", "4000000000"), ("crumble_after_s", "1"), ("crumble_per_s", "600")]);
    let winner = |seed, is_home_hurt| {
        let setup = Setup::new(2).unwrap().with_tick_ms(66).unwrap().with_seed(seed);
        let mut scene = Scene::of(&game, setup, &[]);
        if is_home_hurt {
            scene.set_health(scene.all(Kind::Base, 0)[0], 700);
        }
        scene.until(|scene| scene.realm().score.winner().is_some());
        scene.realm().score.winner().unwrap()
    };
    assert!((0..8).all(|seed| winner(seed, true) == Team(1)));
    // Bases that fall together are settled by lot.
    assert!([Team(0), Team(1)].iter().all(|&team| (0..8).any(|seed| winner(seed, false) == team)));
}
