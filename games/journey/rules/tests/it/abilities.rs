use journey_rules::{Cast, EventKind, Input, Kind, Pose};
use midlane::{
    math::{Vec2, fx},
    world::{Entity, Seat, Setup, Team, Tick},
};

use crate::scene::*;

#[test]
fn a_hero_walks_and_dashes_as_far_at_any_tick_length_and_across_the_wrap() {
    for (tick_ms, start) in [(7, 0), (16, 0), (66, 0), (16, u32::MAX - 30), (66, u32::MAX - 20)] {
        let setup = Setup::new(1).unwrap().with_tick_ms(tick_ms).unwrap().starting_at(Tick(start));
        let mut scene = Scene::of(&QUIET, setup, &[(-10, 0)]);
        let tuning = QUIET.tuning();
        scene.press(&[(0, cast(Cast::Dash, EAST))]);
        scene.wait(400);
        assert_near(scene.at(0), EAST * (tuning.dash.range_m - fx!(10)));

        let from = scene.at(0);
        scene.hold(0, walk(WEST));
        // A multiple of all three tick lengths.
        scene.wait(3696);
        assert_near(scene.at(0), from + WEST * (tuning.hero.speed * fx!(3.696)));
    }
}

#[test]
fn a_held_attack_strikes_once_a_cooldown() {
    let mut scene = Scene::new(&[(0, 0), (3, 0)]);
    let (attack, hero, enemy) = (&QUIET.tuning().attack, scene.hero(0), scene.hero(1));
    scene.press(&[(0, swing(EAST, enemy))]);
    assert_eq!((scene.wounds(enemy), scene.pose(0)), (attack.damage, Pose::Swinging));

    scene.hold(0, swing(EAST, enemy));
    scene.wait(attack.cooldown_ms * 5 / 2);
    assert_eq!(scene.told(EventKind::Hit), [(enemy, hero); 3]);
}

#[test]
fn a_swing_at_a_target_out_of_reach_is_spent_on_air() {
    let mut scene = Scene::new(&[(0, 0), (5, 0)]);
    scene.press(&[(0, swing(EAST, scene.hero(1)))]);
    assert_eq!(scene.told(EventKind::Swing).len(), 1);
    assert_eq!(scene.wounds(scene.hero(1)), 0);
}

#[test]
fn a_swing_without_a_target_takes_the_nearest_enemy_in_front() {
    let mut scene = Scene::new(&[(0, 0), (3, 0), (1, 0), (2, 1), (0, 3), (-1, 0)]);
    scene.press(&[(0, swing(EAST, Entity::NONE))]);
    assert_eq!(scene.told(EventKind::Hit), [(scene.hero(3), scene.hero(0))]);
}

#[test]
fn naming_an_ally_or_nothing_that_exists_hurts_no_one() {
    for target in [Entity::from_bits(1 << 16 | 2), Entity::from_bits(u32::MAX)] {
        let mut scene = Scene::new(&[(0, 0), (9, 0), (1, 0)]);
        scene.press(&[(0, swing(EAST, target))]);
        assert_eq!(scene.told(EventKind::Hit), []);
    }
}

#[test]
fn a_runner_is_hit_where_the_attacker_saw_him() {
    for (view_delay, is_hit) in [(0, false), (5, false), (20, true)] {
        let mut scene = Scene::new(&[(0, 0), (3, 0)]);
        scene.hold(1, walk(EAST));
        scene.wait(400);
        scene.frame[Seat(0)].view_delay = view_delay;
        scene.press(&[(0, swing(EAST, scene.hero(1)))]);
        assert_eq!(scene.wounds(scene.hero(1)) > 0, is_hit, "{view_delay} ticks ago");
    }
}

#[test]
fn the_staff_sweeps_minions_and_the_hook_flies_through_them() {
    let game = retuned(&[("archers", "0")]);
    let mut scene = Scene::of(&game, Setup::new(1).unwrap(), &[(-45, 0)]);
    let leader = |scene: &Scene| scene.all(Kind::Soldier, 1).first().copied();
    scene.until(|scene| leader(scene).is_some_and(|it| scene.realm().bodies[it].at.x < fx!(6)));
    let file = scene.all(Kind::Soldier, 1);
    let [first, second] = [0, 1].map(|rank| scene.realm().bodies[file[rank]].at);
    let (tuning, back) = (game.tuning(), (second - first).normalize());

    scene.put(0, first - back);
    scene.press(&[(0, swing(back, Entity::NONE))]);
    let swept = tuning.attack.damage * u16::from(tuning.attack.sweep_percent) / 100;
    let wounds = |scene: &Scene| [0, 1, 2].map(|rank| scene.wounds(file[rank]));
    let before = wounds(&scene);
    assert_eq!(before, [tuning.attack.damage, swept, 0]);

    scene.press(&[(0, cast(Cast::Hook, back))]);
    scene.wait(300);
    assert_eq!(wounds(&scene), before.map(|before| before + tuning.hook.damage));
}

#[test]
fn a_dash_hurts_once_then_knocks_back_then_stuns() {
    let mut scene = Scene::new(&[(-3, 0), (0, 0)]);
    let (dash, enemy) = (&QUIET.tuning().dash, scene.hero(1));
    scene.press(&[(0, cast(Cast::Dash, EAST))]);
    scene.until(|scene| scene.pose(1) == Pose::KnockedBack);
    assert!(scene.is_displaced(1) && !scene.is_displaced(0));
    assert_eq!(scene.wounds(enemy), dash.damage);

    scene.hold(1, Input { stick: walk(WEST).stick, ..cast(Cast::Dash, WEST) });
    scene.until(|scene| scene.pose(1) == Pose::Stunned);
    assert!(!scene.is_displaced(1));
    scene.wait(dash.stun_ms - 32);
    assert_near(scene.at(1), EAST * dash.knock_back_m);
    assert_eq!(scene.told(EventKind::Hit).len(), 1);
    assert_eq!(scene.told(EventKind::KnockedBack), [(enemy, scene.hero(0))]);

    assert!(scene.until(|scene| scene.pose(1) == Pose::Dashing) <= 32);
}

#[test]
fn neither_a_dash_nor_a_knock_back_passes_a_wall() {
    let mut scene = Scene::new(&[(-8, 3), (-8, 5)]);
    scene.press(&[(0, cast(Cast::Dash, Vec2::Y))]);
    scene.wait(600);
    for seat in [0, 1] {
        assert!((fx!(6)..fx!(6.5)).contains(&scene.at(seat).y), "{:?}", scene.at(seat));
    }
}

#[test]
fn a_hook_pulls_in_the_first_hero_and_stuns_him() {
    let mut scene = Scene::new(&[(-4, 0), (5, 0), (0, 0), (3, 0)]);
    let hook = &QUIET.tuning().hook;
    scene.press(&[(0, cast(Cast::Hook, EAST))]);
    assert_eq!(scene.realm().hooks.len(), 1);
    scene.until(|scene| scene.pose(3) == Pose::Pulled);
    assert_eq!((scene.wounds(scene.hero(3)), scene.realm().hooks.len()), (hook.damage, 0));

    scene.until(|scene| scene.pose(3) == Pose::Stunned);
    assert_near(scene.at(3), scene.at(0) + EAST * hook.pull_gap_m);
    assert!(scene.until(|scene| scene.pose(3) == Pose::Free).abs_diff(hook.stun_ms) <= 16);
    assert_eq!(scene.told(EventKind::Pulled), [(scene.hero(3), scene.hero(0))]);
}

#[test]
fn a_hook_ends_at_its_range_or_at_a_wall() {
    for (thrower, enemy, direction) in [((-6, 0), (6, 0), EAST), ((4, 8), (13, 9), EAST)] {
        let mut scene = Scene::new(&[thrower, enemy]);
        scene.press(&[(0, cast(Cast::Hook, direction))]);
        scene.until(|scene| scene.realm().hooks.is_empty());
        assert_eq!(scene.told(EventKind::Hit), []);
    }
}

#[test]
fn a_skill_cannot_be_cast_again_until_its_cooldown_is_over() {
    let tuning = QUIET.tuning();
    for (skill, event, cooldown_ms) in [
        (Cast::Dash, EventKind::Dash, tuning.dash.cooldown_ms),
        (Cast::Hook, EventKind::Hook, tuning.hook.cooldown_ms),
    ] {
        let mut scene = Scene::new(&[(-9, 0)]);
        scene.press(&[(0, cast(skill, EAST))]);
        scene.hold(0, cast(skill, EAST));
        assert_eq!(
            scene.until(|scene| scene.told(event).len() == 2),
            cooldown_ms.next_multiple_of(16)
        );
    }
}

#[test]
fn two_heroes_who_hook_each_other_fare_alike() {
    let mut scene = Scene::new(&[(-4, 0), (4, 0)]);
    scene.press(&[(0, cast(Cast::Hook, EAST)), (1, cast(Cast::Hook, WEST))]);
    scene.until(|scene| scene.pose(0) == Pose::Stunned);
    assert_eq!((scene.pose(1), scene.at(1)), (Pose::Stunned, -scene.at(0)));
}

#[test]
fn a_knock_back_does_not_break_a_pull() {
    let mut scene = Scene::new(&[(-5, 0), (4, 0), (-2, 1)]);
    scene.press(&[(0, cast(Cast::Hook, EAST))]);
    scene.until(|scene| scene.pose(1) == Pose::Pulled);
    scene.press(&[(2, cast(Cast::Dash, EAST))]);
    scene.until(|scene| scene.pose(1) == Pose::Stunned);
    assert_eq!(scene.told(EventKind::Hit).len(), 2);
    assert_near(scene.at(1), scene.at(0) + EAST * QUIET.tuning().hook.pull_gap_m);
}

#[test]
fn of_two_equal_pulls_on_one_tick_the_lot_picks_either_seat() {
    let winners = (0..12).map(|seed| {
        let setup = Setup::new(3).unwrap().with_seed(seed);
        let mut scene = Scene::of(&QUIET, setup, &[(-5, 0), (0, 0), (5, 0)]);
        scene.press(&[(0, cast(Cast::Hook, EAST)), (2, cast(Cast::Hook, WEST))]);
        scene.until(|scene| scene.pose(1) == Pose::Pulled);
        let [(_, winner)] = scene.told(EventKind::Pulled)[..] else { panic!("one pull holds") };
        winner.slot()
    });
    assert_eq!(winners.collect::<std::collections::BTreeSet<_>>(), [0, 2].into());
}

#[test]
fn two_heroes_can_slay_each_other_and_both_return_whole() {
    let mut scene = Scene::new(&[(-1, 0), (1, 0)]);
    let [west, east] = [scene.hero(0), scene.hero(1)];
    scene.set_health(west, 1);
    scene.set_health(east, 1);
    scene.press(&[(0, swing(EAST, east)), (1, swing(WEST, west))]);
    assert_eq!(scene.told(EventKind::Slain), [(west, east), (east, west)]);
    assert_eq!(scene.realm().score.kills, [1, 1]);
    let career = scene.realm().careers[west];
    assert_eq!((career.kills, career.deaths, career.experience), (1, 1, 0));

    scene.hold(0, walk(WEST));
    scene.wait(QUIET.tuning().hero.respawn_ms - 50);
    assert_eq!((scene.pose(0), scene.at(0)), (Pose::Dead, WEST));
    scene.until(|scene| scene.pose(0) == Pose::Free);
    assert!(scene.at(0).within(QUIET.arena(2).fountain(Team(0)), fx!(2)));
    assert_eq!((scene.hero(0), scene.wounds(west)), (west, 0));
}

#[test]
fn a_kill_trains_those_nearby_and_a_level_adds_health_and_damage() {
    let game = retuned(&[("first_ms", "4000000000"), ("experience_per_level", "100")]);
    let places = [(0, 0), (2, 0), (-20, 0), (-2, 0)];
    let mut scene = Scene::of(&game, Setup::new(4).unwrap(), &places);
    let (tuning, hero) = (game.tuning(), scene.hero(0));
    scene.set_health(scene.hero(1), 1);
    scene.press(&[(0, swing(EAST, scene.hero(1)))]);
    assert_eq!(scene.told(EventKind::LevelUp), [(hero, Entity::NONE)]);
    assert!(scene.realm().units[hero].health > tuning.hero.health.get());

    scene.hold(0, swing(WEST, scene.hero(3)));
    scene.until(|scene| scene.wounds(scene.hero(3)) > 0);
    assert!(scene.wounds(scene.hero(3)) > tuning.attack.damage);
}

#[test]
fn auto_aim_prefers_the_weakest_hero_in_reach_and_casts_at_the_nearest() {
    let mut scene = Scene::new(&[(0, 0), (2, 0), (1, 1), (0, 3), (-9, 0), (-5, 0)]);
    scene.set_health(scene.hero(3), 100);
    scene.set_health(scene.hero(5), 10);
    let (realm, hero) = (scene.realm(), scene.hero(0));
    assert_eq!(QUIET.aim_attack(realm, hero), Some((scene.hero(3), Vec2::Y.into())));
    assert_eq!(QUIET.aim_cast(realm, hero, Cast::Hook), Some(EAST.into()));

    scene.put(0, Vec2::from_ints(-30, 3));
    assert_eq!(QUIET.aim_attack(scene.realm(), hero), None);
    assert_eq!(QUIET.aim_cast(scene.realm(), hero, Cast::Dash), None);
}
