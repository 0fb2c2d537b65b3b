use midlane_combat::Stat;

use crate::scene::*;

fn duel(toml: &str, bodies: &[&str]) -> (Bout, [Entity; 2]) {
    seated(spells(toml, bodies), [at(0, 0), at(2, 0)])
}

/// Has `me` cast each of `slots` on `foe`, one after the other.
fn cast_all(bout: &mut Bout, me: Entity, slots: &[Slot], foe: Entity) {
    slots.iter().for_each(|&slot| _ = bout.cast_at(me, slot, foe).run(16));
}

#[test]
fn each_hindrance_forbids_what_it_names_until_it_ends() {
    for (status, walks, attacks, casts) in [
        ("stun", false, false, false),
        ("freeze", false, false, false),
        ("root", false, true, true),
        ("silence", true, true, false),
    ] {
        let (mut bout, [me, foe]) = duel("", &[&format!("apply(target, {status:?}, 1000);"), ""]);
        bout.cast_at(me, First, foe).run(16);
        assert_eq!(walked(&mut bout, foe, 100) > Fx::ZERO, walks, "{status}");
        bout.cast_at(foe, Attack, me).run(300).cast_at(foe, Second, me).run(100);
        let has_used = |slot| bout.events(foe).contains(&Event::Cast { slot });
        assert_eq!((has_used(Attack), has_used(Second)), (attacks, casts), "{status}");
        assert!(bout.run(600).marks(foe).is_empty());
        assert_about(walked(&mut bout, foe, 400), fx!(2));
        assert_eq!(bout.corrections(foe), 1, "{status}");
    }
}

#[test]
fn of_two_slows_the_deeper_holds_and_a_rise_is_added_to_it() {
    let toml = "[statuses]\nmud.percent.speed = -50\nwind.percent.speed = 25";
    let spells = ["slow", "mud", "wind"].map(|name| format!("apply(target, {name:?}, 9000);"));
    let (mut bout, [me, foe]) = duel(toml, &spells.each_ref().map(String::as_str));
    for (slot, metres) in [(First, fx!(2.8)), (Second, fx!(2)), (Third, fx!(3))] {
        bout.cast_at(me, slot, foe).run(16);
        assert_about(walked(&mut bout, foe, 800), metres);
    }
    assert!(bout.marks(foe).has(Mark::Slowed));
}

#[test]
fn a_status_again_is_refreshed_or_extended_as_its_file_says() {
    let toml = "[statuses]\nhex = { marks = ['silenced'], stacking = 'extend' }";
    for (status, lasts_ms) in [("silence", 800), ("hex", 1600)] {
        let (mut bout, [me, foe]) = duel(toml, &[&format!("apply(target, {status:?}, 800);")]);
        cast_all(&mut bout, me, &[First, First], foe);
        assert!(bout.run(lasts_ms - 50).marks(foe).has(Mark::Silenced));
        assert!(bout.run(100).marks(foe).is_empty());
    }
}

#[test]
fn stacks_add_up_to_their_limit_and_can_become_another_status() {
    let toml = "[statuses]
        rage = { add.attack = 10, stacks = 2 }
        cold = { percent.speed = -20, stacks = 3, becomes = 'freeze', becomes_ms = 500 }";
    let (mut bout, [me, foe]) =
        duel(toml, &[r#"apply(me, "rage", 9000); apply(target, "cold", 9000);"#]);
    let stat = |bout: &Bout, unit, stat| bout.dojo().codex().stat(bout.floor(), unit, stat);
    for (attack, speed, is_frozen) in [(60, 4, false), (70, 3, false), (70, 5, true), (70, 5, true)]
    {
        bout.cast_at(me, First, foe).run(16);
        let now = (stat(&bout, me, Stat::Attack), stat(&bout, foe, Stat::Speed));
        assert_eq!(now, (Fx::from_int(attack), Fx::from_int(speed)));
        assert_eq!(bout.marks(foe).has(Mark::Frozen), is_frozen);
    }
}

#[test]
fn immunity_turns_hindrances_away_but_not_damage_and_a_cleanse_ends_them() {
    let harm =
        r#"apply(target, "stun", 900); knock_back(target, me.at, 3, 100); damage(target, 5);"#;
    let (mut bout, [me, foe]) =
        duel("", &[r#"apply(target, "immune", 300);"#, harm, "cleanse(target);"]);
    cast_all(&mut bout, me, &[First, Second], foe);
    assert_eq!((bout.marks(foe), bout.hurt(foe)), (Mark::Immune.into(), 5));
    assert_eq!(bout.run(400).at(foe), at(2, 0));

    assert_eq!(bout.cast_at(me, Second, foe).run(200).marks(foe), Mark::Stunned.into());
    assert!(bout.cast_at(me, Third, foe).run(16).marks(foe).is_empty());
}

#[test]
fn a_shield_takes_damage_until_it_breaks_and_healing_stops_at_full_health() {
    let spells = ["shield(target, 100, 9000);", "damage(target, 70);", "heal(target, 500);"];
    let (mut bout, [me, foe]) = duel("", &spells);
    cast_all(&mut bout, me, &[First, Second], foe);
    assert_eq!((bout.hurt(foe), bout.floor().vitals[foe].shield), (0, 30));
    cast_all(&mut bout, me, &[Second], foe);
    assert_eq!((bout.hurt(foe), bout.marks(foe).has(Mark::Shielded)), (40, false));
    cast_all(&mut bout, me, &[Third], foe);
    assert_eq!(bout.events(foe).last(), Some(&Event::Healed { by: me, amount: 40 }));
}

#[test]
fn creatures_are_burnt_slowed_and_moved_and_structures_are_not() {
    let toml = "[statuses]\nfire = { damage_per_s = 20, percent.speed = -50 }";
    let script =
        r#"fn attack_hit(me, it) { apply(it, "fire", 2000); knock_back(it, me.at, 2, 200); }"#;
    let dojo = dojo(toml, script).with_unit("pawn", Team(1), at(2, 0));
    let (mut bout, [me]) = seated(dojo.with_unit("tower", Team(1), at(-2, 0)), [at(0, 0)]);
    let (pawn, tower) = (bout.all("pawn")[0], bout.all("tower")[0]);
    let pace = |bout: &Bout| bout.dojo().codex().pace(bout.floor(), pawn);
    assert_eq!(pace(bout.cast_at(me, Attack, pawn).run(100)), Fx::ZERO);
    assert_eq!(pace(bout.run(1000)), fx!(2));
    assert_eq!(pace(bout.cast_at(me, Attack, tower).run(1500)), fx!(4));
    assert_near(bout.at(pawn), at(4, 0));
    assert_eq!((bout.hurt(pawn), bout.hurt(tower), bout.at(tower)), (90, 25, at(-2, 0)));
}

#[test]
fn haste_attack_speed_lifesteal_and_more_health_do_what_they_say() {
    let toml =
        "[statuses]\nbrew.add = { attack_speed = 100, haste = 25, lifesteal = 20, health = 200 }
        [[abilities]]\nname = 'drink'\ncooldown_ms = 2000";
    let dojo = dojo(toml, r#"fn drink_cast(me, aim) { apply(me, "brew", 1000); }"#);
    let (mut bout, [me, foe]) = seated(dojo, [at(0, 0), at(2, 0)]);
    bout.floor_mut().units[me].health = 900;
    bout.cast(me, First, EAST).run(300).cast_at(me, Attack, foe).run(16);
    assert_eq!([Attack, First].map(|slot| bout.readiness(me, slot).cooldown_ms), [512, 1600]);
    assert_eq!(bout.floor().units[me].health, 1110);
    assert_eq!((bout.run(1000).floor().units[me].health, bout.corrections(me)), (1000, 0));
}
