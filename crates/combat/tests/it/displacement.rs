use midlane_combat::Force;

use crate::scene::*;

const SHOVES: [&str; 4] = [
    "knock_back(target, me.at, 8, 400);",
    "knock_up(target, 400);",
    "pull(target, me.at, 1, 400);",
    r#"apply(target, "root", 900);"#,
];

fn mover() -> Dojo {
    let toml = "abilities = [
        { name = 'rush', aim = 'direction', shape = 'path', range_m = 10 },
        { name = 'hop', aim = 'point', moves = true, range_m = 10 },
        { name = 'kick', aim = 'enemy', range_m = 10 },
        { name = 'snare', aim = 'enemy', range_m = 10 },
    ]";
    let script = r#"
        fn rush_cast(me, aim) { dash(aim, 400); }
        fn rush_hit(me, target) { damage(target, 10); }
        fn hop_cast(me, aim) { blink(aim); }
        fn kick_hit(me, target) { knock_back(target, me.at, 8, 400); }
        fn snare_hit(me, target) { apply(target, "root", 2000); }
    "#;
    dojo(toml, script).with_map(yard())
}

#[test]
fn a_dash_and_a_knock_back_pass_an_open_gate_and_stop_at_a_closed_one_or_a_wall() {
    for (y, is_closed, x) in [(0, false, fx!(15)), (0, true, fx!(9.5)), (8, false, fx!(9.5))] {
        let (mut bout, [me, foe]) = seated(mover(), [at(5, y), at(7, y)]);
        if is_closed {
            close_door(&mut bout);
        }
        bout.cast_at(me, Third, foe).run(600).cast(me, First, at(20, y)).run(600);
        assert_about(bout.at(foe).x, x);
        assert_about(bout.at(me).x, x);
        assert_eq!((bout.hurt(foe), bout.corrections(me), bout.corrections(foe)), (10, 0, 1));
    }
}

#[test]
fn a_blink_crosses_a_wall_but_never_ends_in_one() {
    for (aim, wanted) in [(at(15, 8), fx!(15)), (Vec2::new(fx!(10.5), fx!(8)), fx!(9.5))] {
        let (mut bout, [me]) = seated(mover(), [at(5, 8)]);
        assert_about(bout.cast(me, Second, aim).run(16).at(me).x, wanted);
        assert_eq!((bout.events(me).last(), bout.corrections(me)), (Some(&Event::Blinked), 0));
    }
}

#[test]
fn a_root_ends_a_dash_and_forbids_a_blink() {
    let (mut bout, [me, foe]) = seated(mover(), [at(0, 10), at(0, 14)]);
    bout.cast(me, First, at(-9, 10)).run(144).cast_at(foe, Fourth, me).run(500);
    assert_near(bout.at(me), at(-4, 10));
    assert_near(bout.cast(me, Second, at(0, 0)).run(600).at(me), at(-4, 10));
    assert_eq!(bout.readiness(me, Second).charges, 1);
}

#[test]
fn of_two_forces_on_one_tick_the_stronger_holds() {
    for (weaker, stronger, force, end) in [
        (First, Second, Force::KnockUp, at(0, 0)),
        (First, Third, Force::Pull, at(0, 4)),
        (Second, Third, Force::Pull, at(0, 4)),
    ] {
        let (mut bout, [west, victim, north]) =
            seated(spells("", &SHOVES), [at(-5, 0), at(0, 0), at(0, 5)]);
        bout.cast_at(west, weaker, victim).cast_at(north, stronger, victim).run(600);
        assert_eq!(bout.events(victim), [Event::Displaced { by: north, force }]);
        assert_near(bout.at(victim), end);
    }
}

#[test]
fn a_later_force_replaces_one_that_is_no_stronger() {
    for (first, second, wanted) in [
        (First, Third, Pose::Pulled),
        (Third, First, Pose::Pulled),
        (Second, First, Pose::KnockedUp),
    ] {
        let (mut bout, [me, foe]) = seated(spells("", &SHOVES), [at(0, 0), at(5, 0)]);
        bout.cast_at(me, first, foe).run(100).cast_at(me, second, foe).run(100);
        assert_eq!(pose(&bout, foe), wanted);
        assert!(bout.floor().is_displaced(foe, bout.now()));
    }
}

#[test]
fn a_hero_in_the_air_can_neither_walk_nor_act_and_a_rooted_one_is_still_pulled() {
    let (mut bout, [me, foe]) = seated(spells("", &SHOVES), [at(0, 0), at(3, 0)]);
    bout.cast_at(me, Second, foe).run(16).cast_at(foe, Attack, me);
    assert_eq!((walked(&mut bout, foe, 400), bout.hurt(me)), (Fx::ZERO, 0));
    bout.cast_at(me, Fourth, foe).run(16).cast_at(me, Third, foe).run(500);
    assert_near(bout.at(foe), at(1, 0));
}
