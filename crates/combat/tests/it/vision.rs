use crate::scene::*;

fn sneak() -> Dojo {
    let toml = "abilities = [{ name = 'hide' }, { name = 'watch', aim = 'point', range_m = 20 }]
        things.ward = { health = 10, sight_m = 5, stealthed = true, lasts_ms = 1000 }";
    let script = r#"
        fn hide_cast(me, aim) { apply(me, "stealth", 5000); }
        fn watch_cast(me, aim) { create("ward", aim); }
    "#;
    dojo(toml, script).with_map(yard())
}

#[test]
fn distance_walls_and_closed_gates_hide() {
    for (mine, theirs, is_closed, is_seen) in [
        (at(0, 10), at(0, 21), false, true),
        (at(0, 10), at(0, 24), false, false),
        (at(8, 8), at(14, 8), false, false),
        (at(8, 0), at(14, 0), false, true),
        (at(8, 0), at(14, 0), true, false),
    ] {
        let (mut bout, [me, foe]) = seated(sneak(), [mine, theirs]);
        if is_closed {
            close_door(&mut bout);
        }
        assert_eq!(bout.run(112).sees(me, foe), is_seen, "{mine:?} {theirs:?}");
    }
}

#[test]
fn brush_hides_a_hero_until_he_attacks_or_an_enemy_looks_into_it() {
    let (mut bout, [me, foe]) = seated(sneak(), [at(-8, 0), at(0, 0)]);
    assert!(bout.sees(me, foe) && !bout.sees(foe, me));
    assert!(bout.cast(me, Attack, EAST).run(200).sees(foe, me));
    assert!(!bout.run(1200).sees(foe, me));

    assert!(bout.cast(foe, Second, at(-11, 0)).run(200).sees(foe, me));
    assert!(!bout.sees(me, bout.all("ward")[0]));
    assert!(!bout.run(1000).sees(foe, me));
}

#[test]
fn stealth_hides_from_all_but_touch_and_true_sight_and_ends_with_an_attack() {
    let dojo = sneak().with_unit("tower", Team(1), at(-20, 20));
    for (mine, is_seen) in [(at(0, 5), false), (at(0, 1), true), (at(-15, 20), true)] {
        let (mut bout, [me, foe]) = seated(dojo.clone(), [mine, at(0, 0)]);
        assert_eq!(bout.cast(me, First, EAST).run(300).sees(foe, me), is_seen, "{mine:?}");
        assert_eq!(bout.floor().is_prey_of(Some(Team(1)), me), is_seen);
        assert!(!bout.floor().is_prey_of(None, me));
        assert!(bout.cast(me, Attack, EAST).run(200).sees(foe, me));
        assert_eq!(bout.corrections(me), 0);
    }
}
