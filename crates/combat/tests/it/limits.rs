//! One past each limit.

use midlane_combat::{Codex, Combat, Intent, Rules, SLOTS_PER_SEAT, dojo::Floor};
use midlane_world::{Frame, Game, Setup, Simulation, Slots, Step};

use crate::scene::*;

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn content_past_a_limit_is_refused_with_it() {
    let hit = |body: &str| format!("fn a_hit(me, target) {{ {body} }}");
    let nested = "(".repeat(32) + "1" + ")".repeat(32).as_str();
    for (toml, script, words) in [
        (each(255, |n| format!("things.t{n}.lasts_ms = 9\n")), hit(""), "there is room for 255"),
        (each(255, |n| format!("statuses.s{n} = {{}}\n")), hit(""), "there is room for 255"),
        (format!("statuses.{} = {{}}", "s".repeat(33)), hit(""), "at most 32 small letters"),
        ("things.t.lasts_ms = 600001".into(), hit(""), "600000"),
        (String::new(), hit(&" ".repeat(64 << 10)), "a script has at most 65536"),
        (String::new(), hit(&nested), "brackets nest at most 32 deep"),
        (
            String::new(),
            hit(&each(128, |n| format!("f{n}();")))
                + each(128, |n| format!("fn f{n}() {{}}")).as_str(),
            "functions",
        ),
    ] {
        let toml = format!("abilities = [{{ name = 'a', aim = 'enemy', range_m = 9 }}]\n{toml}");
        let errors = Codex::load(&files(&toml, &script)).err().expect(words).to_string();
        assert!(errors.contains(words), "{words}: {errors}");
    }
}

#[test]
fn a_handler_with_too_many_variables_fails() {
    let body = each(65, |n| format!("let v{n} = me.level;")) + "damage(target, 9);";
    let (mut bout, [me, foe]) = seated(spells("", &[&body]), [at(0, 0), at(3, 4)]);
    assert_eq!(bout.cast_at(me, First, foe).run(50).hurt(foe), 0);
    assert!(bout.dojo().codex().failures()[0].cause().contains("Too many variables"));
}

#[test]
fn a_ninth_status_takes_the_place_of_the_one_that_would_end_first() {
    let toml = each(8, |n| format!("[statuses.s{n}]\n"));
    let bodies = [7, 8].map(|count| each(count, |n| format!("apply(target, \"s{n}\", 9000);")));
    for (body, is_stunned) in bodies.iter().zip([true, false]) {
        let dojo = spells(&toml, &[r#"apply(target, "stun", 3000);"#, body]);
        let (mut bout, [me, foe]) = seated(dojo, [at(0, 0), at(2, 0)]);
        bout.cast_at(me, First, foe).run(16).cast_at(me, Second, foe).run(32);
        assert_eq!(walked(&mut bout, foe, 100) == Fx::ZERO, is_stunned);
    }
}

/// A hero, and `count` enemy pawns in a row to his east.
fn facing_pawns(dojo: Dojo, count: i32) -> (Bout, Entity, Vec<Entity>) {
    let place = |nth| at(2, 0) + EAST * nth / 4;
    let dojo = (0..count).fold(dojo, |dojo, nth| dojo.with_unit("pawn", Team(1), place(nth)));
    let (bout, [me]) = seated(dojo, [at(0, 0)]);
    let pawns = bout.all("pawn");
    (bout, me, pawns)
}

#[test]
fn a_33rd_creature_takes_the_damage_but_not_the_status() {
    let toml = "abilities = [{ name = 'a', shape = 'circle', radius_m = 15 }]";
    let script = r#"fn a_hit(me, target) { damage(target, 9); apply(target, "slow", 3000); }"#;
    let (mut bout, me, pawns) = facing_pawns(dojo(toml, script), 33);
    bout.cast(me, First, EAST).run(300);
    assert!(pawns.iter().all(|&pawn| bout.hurt(pawn) == 9));
    assert_eq!(pawns.iter().filter(|&&pawn| bout.marks(pawn).has(Mark::Slowed)).count(), 32);
}

#[test]
fn a_thing_that_hits_once_passes_all_after_the_twelfth() {
    let toml = "abilities = [{ name = 'a', aim = 'direction', range_m = 12 }]
        things.bomb = { speed = 20, range_m = 12, hits = 'once' }";
    let script = r#"fn a_cast(me, aim) { create("bomb", me.at); }
        fn bomb_hit(me, target) { damage(target, 9); }"#;
    let (mut bout, me, pawns) = facing_pawns(dojo(toml, script), 14);
    bout.cast(me, First, at(12, 0)).run(900);
    assert_eq!(pawns.iter().map(|&pawn| bout.hurt(pawn)).sum::<u16>(), 12 * 9);
}

#[test]
fn a_17th_raised_wall_does_not_block() {
    let toml =
        "abilities = [{ name = 'a', aim = 'point', range_m = 5, cooldown_ms = 0, recovery_ms = 0 }]
        things.wall = { wall_m = 6, lasts_ms = 9000 }";
    let script = r#"fn a_cast(me, aim) { create("wall", aim); }"#;
    let places = [-30, -10, 10, 30].map(|x| at(x, 0));
    for (before, blocks) in [(15_usize, true), (16, false)] {
        let (mut bout, heroes) = seated(dojo(toml, script), places);
        // The heroes take turns, which is the order of their things' slots.
        for nth in 0..before {
            bout.cast(heroes[nth % 4], First, places[nth % 4] + at(0, -4)).run(50);
        }
        let last = heroes[before % 4];
        bout.cast(last, First, places[before % 4] + at(0, 3)).run(50);
        assert_eq!(bout.all("wall").len(), before + 1);
        assert_eq!(walked(&mut bout, last, 1200) < fx!(4), blocks, "after {before}");
    }
}

/// A game of nothing but teams.
struct League {
    dojo: Dojo,
    teams: u8,
}

impl Game for League {
    type World = Floor;
    type Input = Intent;
    type Event = ();

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(self.teams).per_seat(SLOTS_PER_SEAT)
    }

    fn setup(&self, _: &mut Floor, _: &Step<Self>) {}

    fn step(&self, floor: &mut Floor, step: &Step<Self>) {
        let mut combat = Combat::new(self.dojo.codex(), self.dojo.terrain(), step);
        combat.survey(floor);
    }
}

impl Rules for League {
    fn intent(input: &Intent) -> Intent {
        *input
    }
}

fn first_tick(teams: u8) {
    let league = League { dojo: spells("", &["damage(target, 9);"]), teams };
    Simulation::<League>::new(league, Setup::new(8).unwrap()).advance(&Frame::new(8));
}

#[test]
fn seven_teams_can_play() {
    first_tick(7);
}

#[test]
#[should_panic = "the combat kit has room for 7 teams"]
fn an_eighth_team_is_refused_at_the_first_tick() {
    first_tick(8);
}
