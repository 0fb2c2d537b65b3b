//! Loads a hero's table and scripts, and casts its abilities. Each line of an input is a file.

use midlane_combat::{Codex, Slot, dojo::Dojo};
use midlane_content::Files;
use midlane_math::Vec2;

use crate::script::{line, lines};

const PATHS: [&str; 3] = ["heroes/hero.toml", "heroes/hero.rhai", "heroes/hero.server.rhai"];

/// The table and the script of each of Journey's heroes.
macro_rules! journeys {
    ($($name:literal),*) => {
        [$([
            include_str!(concat!("../../../games/journey/content/heroes/", $name, ".toml")),
            include_str!(concat!("../../../games/journey/content/heroes/", $name, ".rhai")),
        ]),*]
    };
}

pub fn seeds() -> Vec<Vec<u8>> {
    let heroes = journeys!("aolie", "bajie", "honghaier", "sanzang", "wujing", "wukong");
    let seed = |[table, script]: [&str; 2]| {
        [line(0, 0, table.as_bytes()), line(1, 0, script.as_bytes())].concat()
    };
    heroes.map(seed).into()
}

pub fn run(input: &[u8]) -> Option<()> {
    let mut files = Files::new();
    for line in lines(input) {
        files.insert(PATHS[usize::from(line.action) % PATHS.len()], line.bytes).ok()?;
    }
    Codex::load(&files).ok()?.find("hero").ok()?;
    let dojo = Dojo::new(&files).expect("what loads also loads as clients get it");
    let near = Vec2::from_ints(2, 0);
    let mut bout = dojo.with_hero("hero", Vec2::ZERO).with_hero("hero", near).with_level(6).begin();
    let [caster, target] = [0, 1].map(|seat| bout.hero(seat));
    for slot in Slot::ABILITIES {
        bout.cast_at(caster, slot, target).run(400);
    }
    Some(())
}
