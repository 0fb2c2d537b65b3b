//! A dummy hero whose abilities each test writes for itself.

pub(crate) use midlane_combat::{
    CombatWorld, Event, Mark, Pose,
    Slot::{self, Attack, First, Fourth, Second, Third},
    dojo::{Bout, Dojo},
};
use midlane_content::{Files, Map};
pub(crate) use midlane_math::{Fx, Vec2, fx};
pub(crate) use midlane_world::{Entity, Team};

pub(crate) const EAST: Vec2 = Vec2::X;

pub(crate) fn at(x: i32, y: i32) -> Vec2 {
    Vec2::from_ints(x, y)
}

/// `toml` starts on line 3 of `heroes/dummy.toml`.
pub(crate) fn files(toml: &str, script: &str) -> Files {
    let head = "stats = { health = 1000, mana = 100, attack = 50, speed = 5 }\n\
                attack = { range_m = 3, splash_percent = 40 }";
    let units = "[units]\n\
                 pawn = { stats = { health = 100, speed = 4 }, sight_m = 0 }\n\
                 tower = { class = 'structure', stats = { health = 900, armor = 100 }, true_sight = true }";
    let mut files = Files::new();
    files.insert("units.toml", units).unwrap();
    files.insert("heroes/dummy.toml", format!("{head}\n{toml}")).unwrap();
    files.insert("heroes/dummy.rhai", script).unwrap();
    files
}

pub(crate) fn dojo(toml: &str, script: &str) -> Dojo {
    Dojo::new(&files(toml, script)).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Abilities `a` to `d`, each aimed at an enemy and free, whose `_hit` handlers have these bodies.
pub(crate) fn spells(toml: &str, bodies: &[&str]) -> Dojo {
    let named = || ["a", "b", "c", "d"].into_iter().zip(bodies);
    let ability = "aim = 'enemy'\nrange_m = 30\ncooldown_ms = 0\nrecovery_ms = 0";
    let abilities = named().map(|(name, _)| format!("[[abilities]]\nname = '{name}'\n{ability}\n"));
    let script = named().map(|(name, body)| format!("fn {name}_hit(me, target) {{ {body} }}\n"));
    dojo(&format!("{}{toml}", abilities.collect::<String>()), &script.collect::<String>())
}

/// Seats a dummy at each of `places`, on teams in turn.
pub(crate) fn seated<const N: usize>(dojo: Dojo, places: [Vec2; N]) -> (Bout, [Entity; N]) {
    let bout = places.into_iter().fold(dojo, |dojo, at| dojo.with_hero("dummy", at)).begin();
    let heroes = core::array::from_fn(|seat| bout.hero(seat as u8));
    (bout, heroes)
}

/// A wall from x = 10 to 12 with a gate in it about y = 0 and a way round beyond y = 20, and brush
/// west of x = -5.
pub(crate) fn yard() -> Map {
    let text = "format = 1
        name = 'Yard'
        boundary = [[-30, -30], [30, -30], [30, 30], [-30, 30]]
        wall = [
            { points = [[10, -30], [12, -30], [12, -2], [10, -2]] },
            { points = [[10, 2], [12, 2], [12, 20], [10, 20]] },
        ]
        brush = [{ points = [[-12, -4], [-5, -4], [-5, 4], [-12, 4]] }]
        gate = [{ name = 'door', points = [[10, -2], [12, -2], [12, 2], [10, 2]] }]";
    Map::parse(text).unwrap()
}

pub(crate) fn close_door(bout: &mut Bout) {
    let door = bout.dojo().terrain().mesh().gate("door").unwrap();
    bout.floor_mut().gates.close(door);
}

pub(crate) fn pose(bout: &Bout, hero: Entity) -> Pose {
    bout.floor().actors[hero].pose
}

/// How far `hero` gets in `ms` of walking north.
pub(crate) fn walked(bout: &mut Bout, hero: Entity, ms: u32) -> Fx {
    let from = bout.at(hero);
    bout.walk(hero, Vec2::Y).run(ms).walk(hero, Vec2::ZERO);
    bout.at(hero).distance(from)
}

#[track_caller]
pub(crate) fn assert_near(actual: Vec2, wanted: Vec2) {
    assert!(actual.within(wanted, fx!(0.1)), "{actual:?} is not near {wanted:?}");
}

#[track_caller]
pub(crate) fn assert_about(actual: Fx, wanted: Fx) {
    assert!((actual - wanted).abs() < fx!(0.1), "{actual} is not about {wanted}");
}
