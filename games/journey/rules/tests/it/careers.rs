use journey_rules::{Contest, EventKind, Input, Item, Journey, Line};
use midlane::{
    combat::{CombatWorld, Slot, Stat},
    math::{Vec2, fx},
    world::{Game, Seat, Team},
};

use crate::scene::*;

const HOME: (i32, i32) = (-48, 0);

fn buy(name: &str) -> Input {
    input(|it| it.buy = item(name))
}

fn recall() -> Input {
    input(|it| it.recall = true)
}

/// One hero at `place`, with `gold` and most of a second until his next wage.
fn customer(place: (i32, i32), gold: u16) -> Scene {
    let mut scene = Scene::new(&[place]);
    let hero = scene.hero(0);
    scene.realm_mut().careers[hero].gold = gold;
    scene
}

fn is_home(scene: &Scene, seat: u8) -> bool {
    scene.at(seat).within(QUIET.arena(Contest::OneLane).fountain(Team(seat % 2)), fx!(2))
}

#[test]
fn an_item_adds_its_stats_replaces_its_part_and_sells_for_less() {
    let mut scene = customer(HOME, 1300);
    let attack = |scene: &Scene| QUIET.codex().stat(scene.realm(), scene.hero(0), Stat::Attack);
    let bare = attack(&scene);
    scene.press(0, buy("iron_staff"));
    assert_eq!((scene.career(0).gold, attack(&scene) - bare), (950, fx!(12)));
    scene.press(0, buy("star_sword"));
    assert_eq!((scene.career(0).gold, attack(&scene) - bare), (100, fx!(42)));
    assert_eq!(scene.career(0).items[..2], [item("star_sword"), Item::NONE]);
    assert_eq!(scene.told(EventKind::Bought)[1].event.item(), item("star_sword"));

    scene.press(0, input(|it| it.sell = item("star_sword")));
    assert_eq!((scene.career(0).gold, attack(&scene)), (820, bare));
}

#[test]
fn the_shop_refuses_the_poor_the_distant_and_what_a_hero_has_or_cannot_carry() {
    for mut scene in [customer(HOME, 349), customer((-20, 0), 5000)] {
        let before = scene.career(0);
        scene.press(0, input(|it| (it.buy, it.sell) = (item("iron_staff"), item("palm_fan"))));
        assert_eq!(scene.career(0), before);
    }
    let mut scene = customer(HOME, 20_000);
    let finished = QUIET.shop().items().filter(|(_, ware)| !ware.from.is_none());
    for (each, _) in finished.flat_map(|it| [it, it]) {
        scene.press(0, input(|it| it.buy = each));
    }
    let paid = scene.career(0).items.map(|it| QUIET.shop().get(it).unwrap().price);
    assert_eq!(scene.told(EventKind::Bought).len(), 6);
    assert_eq!(scene.career(0).gold, 20_000 - paid.iter().sum::<u16>());
}

#[test]
fn an_item_that_does_not_exist_is_no_valid_input() {
    let mut files = Journey::built_in();
    let more = "\n[[item]]\nname = 'x'\ntitle = 'X'\nabout = ''\nprice = 1\nstats = {}";
    files.insert("items.toml", files.text("items.toml").unwrap().to_owned() + more).unwrap();
    let larger = JOURNEY.with_files(files).unwrap();
    let order = input(|it| it.buy = larger.shop().items().last().unwrap().0);
    assert!(larger.is_valid_input(&order) && !JOURNEY.is_valid_input(&order));

    let mut scene = customer(HOME, 5000);
    scene.press(0, order);
    assert_eq!(scene.career(0).gold, 5000);
}

#[test]
fn a_recall_takes_its_time_and_brings_a_hero_home() {
    let mut scene = Scene::new(&[(0, 0)]);
    scene.press(0, recall());
    let took_ms = scene.until(|scene| is_home(scene, 0));
    assert!(took_ms.abs_diff(QUIET.tuning().hero.recall_ms.get()) <= 33, "{took_ms}");
    assert_eq!(scene.told(EventKind::Recalled).len(), 1);
}

#[test]
fn a_step_a_cast_or_a_wound_breaks_a_recall() {
    let breaks: [fn(&mut Scene); 3] = [
        |scene| scene.press(0, walk(Vec2::Y)),
        |scene| scene.press(0, cast(Slot::First, WEST)),
        |scene| scene.strike(1, scene.hero(0)),
    ];
    for interrupt in breaks {
        let mut scene = Scene::new(&[(0, 0), (2, 0)]);
        scene.press(0, recall());
        scene.wait(2000);
        interrupt(&mut scene);
        scene.wait(4000);
        assert!(!is_home(&scene, 0));
    }
}

#[test]
fn a_kill_is_told_to_all_scored_paid_for_and_followed_by_a_respawn() {
    let mut scene = Scene::new(&[(0, 0), (2, 0), (2, 2), (48, 0), (-30, 0)]);
    let (victim, before) = (scene.hero(1), [0, 2, 4].map(|seat| scene.career(seat)));
    scene.strike(2, victim);
    scene.fell(0, victim);

    let [kill] = scene.told(EventKind::Kill)[..] else { panic!("one hero fell") };
    assert!(kill.source.is_none());
    assert_eq!((kill.event.killer(), kill.event.victim()), (Some(Seat(0)), Seat(1)));
    let line = |seat| Line { level: 0, ..scene.realm().line(Seat(seat)) };
    let none = Line::default();
    let expected =
        [Line { kills: 1, ..none }, Line { deaths: 1, ..none }, Line { assists: 1, ..none }];
    assert_eq!(([0, 1, 2].map(line), scene.realm().score.kills), (expected, [1, 0]));

    let bounty = QUIET.tuning().bounties.hero;
    let gains =
        [0, 1, 2].map(|index| scene.career(index * 2).gold - before[usize::from(index)].gold);
    assert_eq!([gains[0] - gains[2], gains[1] - gains[2]], [bounty.gold * 3 / 2, bounty.gold]);
    assert_eq!([2, 4].map(|seat| scene.career(seat).experience), [bounty.experience, 0]);

    assert!(QUIET.may_shop(scene.realm(), victim));
    let dead_ms = scene.until(|scene| scene.realm().is_standing(victim));
    assert!(dead_ms.abs_diff(QUIET.tuning().hero.respawn_ms) < 200, "{dead_ms}");
    assert!(is_home(&scene, 1) && scene.wounds(victim) == 0);
}

#[test]
fn experience_brings_levels_up_to_the_last_and_each_makes_a_hero_stronger() {
    let game = retuned(&[NO_MINIONS, ("tower", "{ experience = 60000, gold = 0 }")]);
    let mut scene = Scene::of(&game, all_as("wukong", setup(Contest::OneLane, 2, 33)), &[]);
    let (hero, most) = (scene.hero(0), game.tuning().levels.most.get());
    let before = scene.realm().vitals[hero];
    scene.fell(0, scene.all("tower", Some(1))[0]);
    let after = scene.realm().vitals[hero];
    assert!(after.level == most && after.full_health > before.full_health);
    assert_eq!(scene.told(EventKind::LevelUp)[0].event.amount, u16::from(most));
}
