use midlane_combat::Codex;

use crate::scene::*;

/// The damage that a handler with this body, which starts on line 2, deals, and the failures that it causes.
fn outcome(toml: &str, body: &str) -> (u16, Vec<String>) {
    let (mut bout, [me, foe]) = seated(spells(toml, &["", body]), [at(0, 0), at(3, 4)]);
    bout.cast_at(me, Second, foe).run(50);
    (bout.hurt(foe), bout.dojo().codex().failures().iter().map(ToString::to_string).collect())
}

#[test]
fn whole_and_fixed_numbers_mix_and_constants_stand_for_their_values() {
    for (formula, wanted) in [
        ("7 / 2", 3),
        ("7 / 2.0 * 10", 35),
        ("me.attack * HALF - MINUS", 28),
        ("10 - -TWO * 2", 14),
        ("9 / TWO * 2", 9),
        ("if 2 == 2.0 && 1.5 < 2 && !(0.1 >= 1) { 1 } else { 2 }", 1),
        ("{ let sum = 0; for n in 1..=4 { sum += n * 0.5; } sum }", 5),
        ("min(3, 2.5) * 2 + max(1, 4) + abs(-6) + round(0.6)", 16),
        ("distance(me.at, target.at)", 5),
        ("towards(me.at, target.at, 10).y", 8),
        ("turned(me.at, point(20, 0), 90).y + (target.at - origin()).x", 23),
        ("enemies_near(me.at, 6).len * 10 + allies_near(me.at, 1).len", 11),
        ("if target == enemies_near(me.at, 6)[0] && target != me { target.level } else { 9 }", 1),
    ] {
        let numbers = "[numbers]\nhalf = 0.5\nminus = -3\ntwo = 2.0";
        let body = format!("damage(target, {formula});");
        assert_eq!(outcome(numbers, &body), (wanted, vec![]), "{formula}");
    }
}

#[test]
fn a_failing_handler_does_nothing_reports_its_line_once_and_the_match_goes_on() {
    for (fault, report) in [
        ("damage(target, 1.5 / (me.level - 1));", "3: division by zero"),
        ("damage(target, 1 / (me.level - 1));", "3: Division by zero: 1 / 0"),
        ("for n in 0..99 { heal(me, n); }", "3: a handler has at most 64 effects"),
        ("memory(4);", "3: memory has places 0 to 3, not 4"),
        ("random(0);", "3: `random` needs a bound of 1 or more, not 0"),
        (r#"throw "no";"#, "3: no"),
        (
            r#"let it = "stn"; apply(me, it, 5);"#,
            r#"3: unknown status "stn"; did you mean "stun"?"#,
        ),
        ("damage(me.at, 5);", "3: Function not found: damage (point, i64)"),
        ("loop { }", "2: a handler has at most 10000 operations; does a loop never end?"),
        (
            "try { loop { } } catch { }",
            "2: a handler has at most 10000 operations; does a loop never end?",
        ),
        (r#"let text = "ab"; loop { text += text; }"#, "2: Length of string too large"),
        ("let list = []; loop { list = [list, list]; }", "2: Size of array/BLOB too large"),
        ("b_hit(me, target);", "2: Stack overflow"),
    ] {
        let wanted = vec![format!("heroes/dummy.rhai:{report}")];
        assert_eq!(outcome("", &format!("damage(target, 9);\n{fault}")), (0, wanted));
    }
}

#[test]
fn the_deepest_script_that_loads_fails_without_overflowing_the_real_stack() {
    let nested = |depth| format!("{}b_hit(me, target){}", "abs(".repeat(depth), ")".repeat(depth));
    let toml = "abilities = [{ name = 'b', aim = 'enemy', range_m = 9 }]";
    let loads = |&depth: &usize| {
        Codex::load(&files(toml, &format!("fn b_hit(me, target) {{ {} }}", nested(depth)))).is_ok()
    };
    let deepest = (1..40).rev().find(loads).unwrap();
    assert!((5..30).contains(&deepest));
    assert_eq!(outcome("", &nested(deepest)).1, ["heroes/dummy.rhai:2: Stack overflow"]);
}

#[test]
fn a_cast_that_fails_is_cancelled_alike_by_its_client_and_hits_no_one() {
    let toml = "abilities = [{ name = 'a', shape = 'circle', radius_m = 9 }]";
    let script = "fn look(me) { enemies_near(me.at, 9) }
        fn a_cast(me, aim) { blink(point(5, 5)); look(me); }
        fn a_hit(me, target) { damage(target, 9); }";
    let (mut bout, [me, foe]) = seated(dojo(toml, script), [at(0, 0), at(3, 0)]);
    bout.cast(me, First, EAST).run(300);
    assert_eq!((bout.at(me), bout.hurt(foe), bout.corrections(me)), (at(0, 0), 0, 0));
    assert_eq!(
        bout.dojo().codex().failures()[0].to_string(),
        "heroes/dummy.rhai:1: only a `_hit` handler can call `enemies_near`; clients predict the others"
    );
}

#[test]
fn what_a_script_remembers_and_rolls_is_rolled_back_and_predicted() {
    let toml = "abilities = [{ name = 'a', cooldown_ms = 9000, recovery_ms = 0 }]";
    let script = r#"
        const FREE = 2 * 2 - 1;
        fn a_cast(me, aim) {
            remember(0, memory(0) + 1);
            blink(me.at + point(1, random(1000) / 1000.0));
            if memory(0) < FREE { refresh("a"); }
        }
    "#;
    let (mut bout, [me]) = seated(dojo(toml, script), [at(0, 0)]);
    (0..6).for_each(|_| _ = bout.cast(me, First, EAST).run(50));
    assert_eq!((bout.at(me).x, bout.corrections(me)), (fx!(3), 0));
    assert!(bout.at(me).y > Fx::ZERO);
}

#[test]
fn a_server_only_script_decides_hits_and_never_reaches_a_client() {
    let toml = "abilities = [{ name = 'a', aim = 'enemy', range_m = 9 }, { name = 'b', aim = 'enemy', range_m = 9 }]";
    let mut files = files(toml, "fn a_hit(me, target) { damage(target, 1); }");
    let secret = "fn a_hit(me, target) { damage(target, 777); } fn b_hit(me, target) { }";
    files.insert("heroes/dummy.server.rhai", secret).unwrap();
    let (mut bout, [me, foe]) = seated(Dojo::new(&files).unwrap(), [at(0, 0), at(3, 0)]);
    assert_eq!((bout.cast_at(me, First, foe).run(300).hurt(foe), bout.corrections(me)), (777, 0));

    let sent = bout.dojo().codex().client_files(&files);
    assert!(sent.is_withheld("heroes/dummy.server.rhai"));
    assert_eq!(Codex::load(&sent).unwrap().hash(), bout.dojo().codex().hash());
}

#[test]
fn a_stripped_script_keeps_no_name_or_comment_and_fails_on_the_same_operation() {
    let toml =
        "abilities = [{ name = 'zap', aim = 'enemy', range_m = 9 }]\nnumbers.secret_sauce = -1";
    let script = "// The trick.
        fn recipe(damage) { damage - SECRET_SAUCE } /* Another. */
        fn zap_hit(me, victim) {
            let total = 0;
            for round in 0..me.health * 10 { total = recipe(total); }
            damage(victim, 1);
        }";
    let source = files(toml, script);
    let sent = Codex::load(&source).unwrap().client_files(&source);
    let text = sent.text("heroes/dummy.rhai").unwrap();
    for word in ["trick", "Another", "recipe", "SAUCE", "zap", "victim", "total", "round", "\n"] {
        assert!(!text.contains(word), "{text}");
    }
    let [most, most_stripped] = [source, sent].map(|files| {
        let dojo = Dojo::new(&files).unwrap();
        let healths: Vec<u16> = (1..=1000).collect();
        healths.partition_point(|&health| {
            let (mut bout, [me, foe]) = seated(dojo.clone(), [at(0, 0), at(3, 0)]);
            bout.floor_mut().units[me].health = health;
            bout.cast_at(me, First, foe).run(16).hurt(foe) == 1
        })
    });
    assert!((100..1000).contains(&most) && most == most_stripped, "{most} {most_stripped}");
}

#[test]
fn the_rules_name_the_version_of_rhai_that_is_linked() {
    let version = include_str!("../../Cargo.toml").split("rhai = { version = \"=").nth(1).unwrap();
    let named = format!("\"rhai {},", version.split('"').next().unwrap());
    assert!(include_str!("../../src/script/mod.rs").contains(&named));
}
