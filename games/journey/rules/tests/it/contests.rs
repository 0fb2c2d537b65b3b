use journey_rules::{Contest, EventKind, Journey};
use midlane::{
    combat::CombatWorld,
    math::{Vec2, fx},
    world::{Game, ModeKind, Seat, Setup, Simulation, Team, Timer},
};

use crate::scene::*;

#[test]
fn each_mode_has_its_map_and_no_mode_goes_by_the_seats() {
    let modes = JOURNEY.modes();
    let listed = modes.iter().map(|mode| (mode.name(), mode.seats(), mode.kind()));
    assert!(listed.eq([
        ("5v5", 10..=10, ModeKind::Versus),
        ("3v3", 6..=6, ModeKind::Versus),
        ("dungeon", 1..=4, ModeKind::CoOp),
        ("raid", 6..=6, ModeKind::Raid),
    ]));
    let contest = |setup| Simulation::<Journey>::new(JOURNEY.clone(), setup).world().score.contest;
    assert!(modes.iter().map(|mode| contest(mode.setup(2).unwrap())).eq(Contest::ALL));
    let by_seats = [6, 7].map(|seats| contest(Setup::new(seats).unwrap()));
    assert_eq!(by_seats, [Contest::OneLane, Contest::ThreeLanes]);
}

#[test]
fn a_seat_plays_its_pick_and_the_rest_are_dealt_in_mirrored_teams() {
    let heroes = |setup: Setup| {
        let game = Simulation::<Journey>::new(JOURNEY.clone(), setup);
        game.world()
            .careers
            .iter()
            .map(|(hero, _)| game.world().units[hero].kind)
            .collect::<Vec<_>>()
    };
    let dealt = |seed| heroes(Setup::new(10).unwrap().with_seed(seed));
    let first = dealt(0);
    assert!(first.chunks(2).all(|pair| pair[0] == pair[1]));
    assert!((1..5).all(|rank| !first[..rank * 2].contains(&first[rank * 2])));
    assert!((1..4).any(|seed| dealt(seed) != first));

    for &hero in JOURNEY.codex().heroes() {
        let pick = JOURNEY.pick_of(hero);
        assert!(JOURNEY.is_valid_pick(pick) && !JOURNEY.is_valid_pick(pick ^ 1));
        assert_eq!(heroes(Setup::new(4).unwrap().with_pick(Seat(3), pick))[3], hero);
        let crowd = heroes(Setup::new(10).unwrap().with_pick(Seat(3), pick));
        assert_eq!(crowd.iter().skip(1).step_by(2).filter(|&&mate| mate == hero).count(), 1);
    }
}

#[test]
fn a_pick_keeps_its_hero_when_another_leaves_the_roster() {
    let mut files = Journey::built_in();
    assert!(files.remove("heroes/aolie.toml"));
    files.remove("heroes/aolie.rhai");
    let fewer = JOURNEY.with_files(files).unwrap();
    let pick = JOURNEY.pick_of(JOURNEY.codex().find("wukong").unwrap());
    assert_eq!(fewer.codex()[fewer.picked(pick).unwrap()].name, "wukong");
}

#[test]
fn a_dungeon_gate_holds_until_its_room_is_clear() {
    let mut scene = Scene::in_contest(Contest::Dungeon, &[(-1, -18)]);
    let arena = QUIET.arena(Contest::Dungeon);
    let closed = |scene: &Scene| [0, 1, 2].map(|gate| arena.is_closed(scene.realm(), gate));
    scene.hold(0, walk(EAST));
    scene.wait(1000);
    assert!(scene.at(0).x < fx!(1));

    for wolf in scene.all("wolf", None) {
        assert!(closed(&scene)[0] || !scene.realm().units.contains(wolf));
        if scene.realm().units.contains(wolf) {
            scene.fell(0, wolf);
        }
    }
    assert_eq!(closed(&scene), [false, true, true]);
    assert_eq!((scene.told(EventKind::GateOpened).len(), scene.wounds(scene.hero(0))), (1, 0));
    scene.put(0, Vec2::from_ints(-1, -18));
    scene.hold(0, walk(EAST));
    scene.until(|scene| scene.at(0).x > fx!(3));
}

#[test]
fn dungeon_monsters_attack_on_sight_and_a_party_out_of_lives_has_lost() {
    let mut scene = Scene::in_contest(Contest::Dungeon, &[(-40, -18)]);
    let hero = scene.hero(0);
    for _ in 0..=QUIET.tuning().dungeon.lives_per_seat {
        assert_eq!(scene.realm().score.winner(), None);
        scene.until(|scene| scene.realm().is_standing(hero));
        scene.put(0, Vec2::from_ints(-17, -19));
        scene.set_health(hero, 1);
        scene.until(|scene| !scene.realm().is_standing(hero));
    }
    assert_eq!(scene.realm().score.winner(), Some(Team(1)));
}

#[test]
fn a_larger_party_meets_tougher_monsters() {
    let wound = |seats| {
        let mut scene = Scene::in_contest(Contest::Dungeon, &[(-40, -18); 4][..seats]);
        let boss = scene.all("white_bone", None)[0];
        scene.put(0, scene.realm().bodies[boss].at + WEST * 2);
        scene.wait(150);
        scene.strike(0, boss);
        scene.wounds(boss)
    };
    assert!(wound(1) > wound(4) * 3);
}

#[test]
fn raiders_win_by_the_base_and_defenders_by_the_clock() {
    let mut scene = Scene::in_contest(Contest::Raid, &[(-36, 0), (36, 0)]);
    for structure in [scene.all("tower", Some(1)), scene.all("base", Some(1))].concat() {
        scene.fell(0, structure);
    }
    assert_eq!(scene.realm().score.winner(), Some(Team(0)));

    let mut scene = Scene::of(&JOURNEY, setup(Contest::Raid, 2, 66), &[]);
    scene.realm_mut().score.ends = Timer::until(scene.now() + 100);
    assert_eq!(scene.until(|scene| scene.realm().score.winner() == Some(Team(1))), 6600);
    assert_eq!([0, 1].map(|team| scene.all("soldier", Some(team)).len()), [5, 0]);
}
