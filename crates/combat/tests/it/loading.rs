use midlane_combat::{Codex, Intent, Stat, Stats};
use midlane_content::Files;
use midlane_math::Rng;
use midlane_world::{Frame, Seat, Setup, Simulation};

use crate::scene::*;

fn faults(files: &Files) -> Vec<String> {
    Codex::load(files).err().unwrap_or_default().iter().map(ToString::to_string).collect()
}

const TOML: &str = "[[abilities]]
name = 'hook'
aim = 'direction'
range_m = 8
[things.rake]
speed = 9
range_m = 8
hits = 'once'
[numbers]
pain = 7.5
";
const SCRIPT: &str = r#"// Throws a rake.
fn hook_cast(me, aim) {
    create("rake", me.at);
}
fn rake_hit(me, target) {
    damage(target, PAIN);
    apply(target, "stun", 5000);
}
"#;

#[test]
fn every_fault_of_a_data_file_is_reported_with_its_line_and_advice() {
    let toml = "growth = { helth = 5 }
        [[abilities]]
        name = 'Big Hook'
        aim = 'diretcion'
        cooldown = 5
        cost = -1
        charges = 'two'
        shape = 'circle'
        [things.pawn]
        [things.rake]
        radius_m = 400
        [statuses.cold]
        marks = ['frozn']
        becomes = 'freze'
        becomes_ms = 5";
    let wanted = [
        r#"3: unknown key "helth"; did you mean "health"?"#,
        "4: a circle needs `radius_m`",
        r#"5: "Big Hook" is no name; use at most 32 small letters, digits and `_`, as in "rake_hook""#,
        r#"6: unknown aim "diretcion"; did you mean "direction"?"#,
        r#"7: unknown key "cooldown"; did you mean "cooldown_ms"?"#,
        "8: `cost` must be a whole number from 0 to 32000, not -1",
        "9: `charges` must be a number",
        r#"11: "pawn" is already defined; choose another name"#,
        "12: a thing without a `speed` and a `range_m` needs `lasts_ms`",
        "13: `radius_m` must be from 0 to 100, not 400",
        r#"15: unknown mark "frozn"; did you mean "frozen"?"#,
        r#"16: unknown status "freze"; did you mean "freeze"?"#,
    ];
    assert_eq!(faults(&files(toml, "")), wanted.map(|it| format!("heroes/dummy.toml:{it}")));
}

#[test]
fn every_unknown_name_in_a_script_is_reported_before_it_runs() {
    let script = r#"fn hook_cast(me, aim) {
            create("rak", me.att);
            enemies_near(aim, 3);
        }
        fn rake_hit(me, target) {
            knokback(target, me.at, 2, 200);
            apply(taget, "stunn", PAINN);
            damage(target);
            refresh("hok");
            print("hello");
        }
        fn hok_cast(me, aim) { }
        fn rake_end(me) { }
        let count = 0;
        const TWICE = PIAN * 2;"#;
    let wanted = [
        r#"2: unknown thing "rak"; did you mean "rake"?"#,
        r#"2: unknown property "att"; did you mean "at"?"#,
        "3: only a `_hit` handler can call `enemies_near`; clients predict the others",
        r#"6: unknown function "knokback"; did you mean "knock_back"?"#,
        r#"7: unknown status "stunn"; did you mean "stun"?"#,
        r#"7: unknown name "taget"; did you mean "target"?"#,
        r#"7: unknown name "PAINN"; did you mean "PAIN"?"#,
        "8: call it as `damage(unit, amount)`",
        r#"9: unknown ability "hok"; did you mean "hook"?"#,
        r#"10: unknown function "print"; did you mean "point"?"#,
        r#"12: unknown handler "hok_cast"; did you mean "hook_cast"?"#,
        "13: write this handler as `fn rake_end(me, at)`",
        "14: outside functions a script has only `const NAME = number;`; keep what changes with `remember`",
        r#"15: unknown constant "PIAN"; did you mean "PAIN"?"#,
    ];
    assert_eq!(faults(&files(TOML, script)), wanted.map(|it| format!("heroes/dummy.rhai:{it}")));
}

#[test]
fn faults_of_syntax_and_of_missing_parts_name_their_file() {
    for (path, text, wanted) in [
        (
            "heroes/dummy.rhai",
            SCRIPT.replace("PAIN);", "PAIN)"),
            "heroes/dummy.rhai:7: Expecting ';'",
        ),
        (
            "heroes/dummy.rhai",
            SCRIPT.replace("\"stun\"", "“stun”"),
            "heroes/dummy.rhai:7: write text",
        ),
        ("heroes/dummy.rhai", "(".repeat(99), "heroes/dummy.rhai:1: brackets nest at most 32 deep"),
        ("heroes/dummy.rhai", " ".repeat(70_000), "heroes/dummy.rhai: it has 70000 bytes"),
        (
            "heroes/dummy.rhai",
            String::new(),
            "heroes/dummy.toml:3: \"hook\" does nothing; add `fn hook_cast(me, aim)",
        ),
        (
            "heroes/dumy.rhai",
            SCRIPT.into(),
            "heroes/dumy.rhai:1: unknown hero \"dumy\"; did you mean",
        ),
        (
            "heroes/dummy.server.rhai",
            SCRIPT.into(),
            "heroes/dummy.server.rhai:2: clients predict this",
        ),
        ("heroes/ghost.toml", String::new(), "heroes/ghost.toml:1: \"ghost\" needs `health`"),
        ("units.toml", "\nsoldier = = 3".into(), "units.toml:2: "),
    ] {
        let mut files = files(TOML, SCRIPT);
        files.insert(path, text).unwrap();
        let found = faults(&files);
        assert!(matches!(&found[..], [only] if only.starts_with(wanted)), "{found:?}");
    }
}

#[test]
fn files_saved_on_windows_load_like_clean_ones() {
    let clean = files(TOML, SCRIPT);
    let utf8 = |text: String| text.into_bytes();
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for encode in [utf8, utf16] {
        let mut saved = Files::new();
        for path in clean.paths() {
            let text = format!("\u{feff}{}", clean.text(path).unwrap().replace('\n', "\r\n"));
            saved.insert(&path.replace('/', "\\"), encode(text)).unwrap();
        }
        assert_eq!(Codex::load(&saved).unwrap().hash(), Codex::load(&clean).unwrap().hash());
    }
}

#[test]
fn no_damaged_file_panics_and_whatever_loads_also_loads_stripped_and_plays() {
    let mut loaded = 0;
    for seed in 0..600 {
        let (mut rng, mut texts) = (Rng::new(seed, 0, 0, 0), [TOML.to_owned(), SCRIPT.to_owned()]);
        let text = &mut texts[seed as usize % 2];
        let start = rng.below(text.len() as u32 - 3) as usize;
        let pieces =
            ["", "0", "99", "-", ".", "(", "}", "\"", "fn ", "const ", "=", ",", "é", "\n", "/*"];
        text.replace_range(start..start + rng.below(3) as usize, rng.pick(&pieces).unwrap());
        let files = files(&texts[0], &texts[1]);
        if Codex::load(&files).is_ok() {
            let (mut bout, [me, _]) = seated(Dojo::new(&files).unwrap(), [at(0, 0), at(1, 0)]);
            assert_eq!(bout.cast(me, First, EAST).run(100).corrections(me), 0);
            loaded += 1;
        }
    }
    assert!((40..400).contains(&loaded), "{loaded}");
}

#[test]
fn ids_keep_their_meaning_when_content_is_swapped_and_lost_ones_are_harmless() {
    let seat = |files: &Files, name| {
        Dojo::new(files).unwrap().with_hero(name, at(0, 0)).with_hero(name, at(6, 0))
    };
    let mut more = files(&TOML.replace("7.5", "40"), SCRIPT);
    more.insert("heroes/aardvark.toml", "stats.health = 1\nstatuses.aaa = {}").unwrap();
    let mut other = Files::new();
    other.insert("heroes/aardvark.toml", "stats.health = 1").unwrap();

    for (swapped, health) in [(seat(&more, "dummy"), 960), (seat(&other, "aardvark"), 1)] {
        let mut game =
            Simulation::<Dojo>::new(seat(&files(TOML, SCRIPT), "dummy"), Setup::new(2).unwrap());
        let mut frame = Frame::new(2);
        frame[Seat(0)].input = Intent { cast: First, attack: true, ..Intent::default() };
        game.swap_content(game.tick() + 10, swapped.into());
        (0..50).for_each(|_| game.advance(&frame));
        assert_eq!(game.world().units[game.world().entities.avatar(Seat(1))].health, health);
    }
}

#[test]
fn a_game_reads_stats_in_files_of_its_own() {
    let stats: Stats = midlane_content::read("attack = 20\nspeed = 0.5").unwrap();
    assert_eq!(
        [Stat::Attack, Stat::Speed, Stat::Armor].map(|it| stats[it]),
        [fx!(20), fx!(0.5), Fx::ZERO]
    );
    let error = midlane_content::read::<Stats>("armour = 2").unwrap_err();
    assert_eq!(error.cause(), r#"unknown stat "armour"; did you mean "armor"?"#);
}
