use midlane_combat::Intent;
use midlane_world::Setup;

use crate::scene::*;

const ABILITIES: &str = "abilities = [
    { name = 'slow', aim = 'direction', shape = 'line', range_m = 8, cost = 30, wind_up_ms = 480, cooldown_ms = 3200 },
    { name = 'chant', shape = 'circle', radius_m = 8, channel_ms = 2000, pulse_ms = 500 },
    { name = 'dart', aim = 'enemy', range_m = 8, charges = 3, cooldown_ms = 1600, recovery_ms = 160 },
    { name = 'hush', aim = 'enemy', range_m = 8 },
]";
const SCRIPT: &str = r#"
    fn slow_hit(me, target) { damage(target, 100); }
    fn chant_hit(me, target) { damage(target, 10); }
    fn dart_hit(me, target) { damage(target, 1); }
    fn hush_hit(me, target) { apply(target, "silence", 1000); }
"#;

fn duel() -> (Bout, [Entity; 2]) {
    seated(dojo(ABILITIES, SCRIPT), [at(0, 0), at(5, 0)])
}

#[test]
fn an_ability_is_paid_for_and_hits_when_its_wind_up_ends() {
    let (mut bout, [me, foe]) = duel();
    bout.cast(me, First, EAST).run(256);
    let progress = bout.dojo().codex().cast_progress(bout.floor(), me, bout.now(), 16);
    assert_eq!((pose(&bout, me), progress), (Pose::WindingUp, Some(Fx::HALF)));
    assert_eq!((bout.run(224).hurt(foe), bout.floor().casters[me].mana), (0, 100));
    assert_eq!((bout.run(16).hurt(foe), bout.floor().casters[me].mana), (100, 70));
    assert_eq!((pose(&bout, me), bout.readiness(me, First).wait_ms), (Pose::Recovering, 3200));
    assert_eq!(bout.events(foe), [Event::Hit { by: me, amount: 100 }]);
    assert_eq!(bout.corrections(me), 0);
}

#[test]
fn an_interrupted_wind_up_costs_nothing() {
    let (mut bout, [me, foe]) = duel();
    bout.cast(me, First, EAST).run(200).cast_at(foe, Fourth, me).run(1200);
    assert_eq!(bout.events(me), [Event::Interrupted { slot: First }]);
    assert_eq!((bout.hurt(foe), bout.floor().casters[me].mana), (0, 100));
    assert!(bout.readiness(me, First).is_ready);
    assert_eq!(bout.corrections(me), 1);
}

#[test]
fn without_the_mana_or_the_level_nothing_is_cast() {
    let (mut bout, [me, foe]) = duel();
    bout.floor_mut().casters[me].mana = 29;
    assert_eq!(bout.cast(me, First, EAST).run(1000).hurt(foe), 0);
    assert!(!bout.readiness(me, First).is_affordable);

    let locked = dojo(&ABILITIES.replace("cost = 30", "level = 3"), SCRIPT);
    for (level, hurt) in [(2, 0), (3, 100)] {
        let (mut bout, [me, foe]) = seated(locked.clone().with_level(level), [at(0, 0), at(5, 0)]);
        assert_eq!(bout.cast(me, First, EAST).run(600).hurt(foe), hurt);
    }
}

#[test]
fn a_channel_has_the_same_pulses_at_any_length_of_tick() {
    for tick_ms in [7, 16, 33, 66] {
        let dojo =
            dojo(ABILITIES, SCRIPT).with_hero("dummy", at(0, 0)).with_hero("dummy", at(5, 0));
        let mut bout = dojo.begin_with(Setup::new(2).unwrap().with_tick_ms(tick_ms).unwrap());
        let (me, foe) = (bout.hero(0), bout.hero(1));
        bout.cast(me, Second, EAST).run(2600);
        assert_eq!((bout.hurt(foe), pose(&bout, me), bout.corrections(me)), (40, Pose::Free, 0));
    }
}

#[test]
fn a_silence_or_another_ability_ends_a_channel_and_its_cooldown_stays_spent() {
    for is_own_doing in [false, true] {
        let (mut bout, [me, foe]) = duel();
        bout.cast(me, Second, EAST).run(600);
        let (caster, target) = if is_own_doing { (me, foe) } else { (foe, me) };
        bout.cast_at(caster, Fourth, target).run(50);
        assert!(bout.events(me).contains(&Event::Interrupted { slot: Second }));
        assert_eq!(bout.readiness(me, Second).charges, 0);
        assert_eq!(bout.run(2000).hurt(foe), 20);
    }
}

#[test]
fn charges_are_spent_at_once_and_come_back_one_by_one() {
    let (mut bout, [me, foe]) = duel();
    for _ in 0..4 {
        bout.cast_at(me, Third, foe).run(200);
    }
    assert_eq!((bout.run(600).hurt(foe), bout.readiness(me, Third).charges), (3, 0));
    for charges in [1, 2, 3, 3] {
        assert_eq!(bout.run(1600).readiness(me, Third).charges, charges);
    }
}

#[test]
fn a_press_waits_a_moment_for_its_turn_and_no_longer() {
    for (pressed_ms, hurt) in [(100, 100), (400, 101)] {
        let (mut bout, [me, foe]) = duel();
        bout.cast(me, First, EAST).run(pressed_ms).cast_at(me, Third, foe).run(1500);
        assert_eq!((bout.hurt(foe), bout.corrections(me)), (hurt, 0));
    }
}

#[test]
fn an_ability_for_an_enemy_refuses_a_friend_a_structure_and_one_too_far() {
    let dojo = dojo(ABILITIES, SCRIPT).with_unit("tower", Team(1), at(0, 4));
    let (mut bout, [me, far, friend]) = seated(dojo, [at(0, 0), at(10, 0), at(2, 0)]);
    for target in [far, friend, bout.all("tower")[0], me, Entity::from_bits(0x0007_ffff)] {
        bout.command(me).input = Intent { cast: Third, target, ..Intent::default() };
        assert_eq!(bout.run(500).events(me), []);
    }
}

#[test]
fn an_instant_hit_finds_a_hero_where_its_caster_saw_him() {
    let ray = "abilities = [{ name = 'ray', aim = 'direction', shape = 'line', range_m = 8, radius_m = 0.1 }]";
    let dojo = dojo(ray, "fn ray_hit(me, target) { damage(target, 100); }");
    for (view_delay, hurt) in [(0, 0), (15, 100)] {
        let (mut bout, [me, foe]) = seated(dojo.clone(), [at(0, 0), at(5, 0)]);
        bout.walk(foe, Vec2::Y).run(240).command(me).view_delay = view_delay;
        assert_eq!(bout.cast(me, First, EAST).run(16).hurt(foe), hurt);
    }
}

#[test]
fn an_attack_takes_its_target_splashes_creatures_and_is_lessened_by_armor() {
    let dojo =
        dojo("", "").with_unit("pawn", Team(1), at(1, 0)).with_unit("tower", Team(1), at(2, 0));
    let (mut bout, [me, foe]) = seated(dojo, [at(0, 0), at(3, 0)]);
    let (pawn, tower) = (bout.all("pawn")[0], bout.all("tower")[0]);
    bout.cast_at(me, Attack, tower).run(1100);
    assert_eq!([pawn, tower, foe].map(|it| bout.hurt(it)), [20, 25, 0]);
    bout.cast(me, Attack, EAST).run(1100);
    assert_eq!([pawn, tower, foe].map(|it| bout.hurt(it)), [70, 25, 0]);

    bout.floor_mut().units[tower].marks.set(Mark::Guarded, true);
    bout.cast_at(me, Attack, tower).run(100);
    assert_eq!((bout.hurt(tower), bout.all("pawn").len()), (25, 0));
}

#[test]
fn a_tap_aims_at_a_hero_before_a_nearer_creature() {
    let dojo = dojo(ABILITIES, SCRIPT).with_unit("pawn", Team(1), at(0, 1));
    let (bout, [me, foe, lonely]) = seated(dojo, [at(0, 0), at(-3, 0), at(30, 0)]);
    let (codex, terrain) = (bout.dojo().codex(), bout.dojo().terrain());
    for slot in [Attack, First, Third] {
        let wanted = codex.aim_at(bout.floor(), me, slot, foe);
        assert_eq!(codex.auto_aim(bout.floor(), terrain, me, slot), Some(wanted));
        assert_eq!(codex.auto_aim(bout.floor(), terrain, lonely, slot), None);
    }
}
