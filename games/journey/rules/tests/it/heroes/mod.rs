//! Each ability's outcome. A bout rolls back and replays every tick, and has every seat predict it
//! from stripped scripts. Numbers are read from the heroes' files, so tuning breaks no test.

mod aolie;
mod bajie;
mod guide;
mod honghaier;
mod roster;
mod sanzang;
mod wujing;
mod wukong;

use std::{collections::BTreeMap, sync::LazyLock};

use journey_rules::Journey;
use midlane::{
    combat::{
        Event, Force, Mark,
        Slot::{self, Attack, First, Fourth, Second, Third},
        dojo::{Bout, Dojo},
    },
    math::{Fx, Vec2, fx},
    world::{Entity, Team},
};

static DOJO: LazyLock<Dojo> =
    LazyLock::new(|| Dojo::new(&Journey::built_in()).unwrap().with_level(4));

const EAST: Vec2 = Vec2::X;

fn at(x: i32, y: i32) -> Vec2 {
    Vec2::from_ints(x, y)
}

/// `hero` at the origin, and a Monkey King at each of `others`: enemies and allies in turn. An enemy
/// soldier stands at (3, 0).
fn bout<const N: usize>(hero: &str, others: [Vec2; N]) -> (Bout, Entity, [Entity; N]) {
    let dojo = DOJO.clone().with_hero(hero, Vec2::ZERO).with_unit("soldier", Team(1), at(3, 0));
    let bout = others.into_iter().fold(dojo, |dojo, at| dojo.with_hero("wukong", at)).begin();
    let (me, others) = (bout.hero(0), core::array::from_fn(|index| bout.hero(index as u8 + 1)));
    (bout, me, others)
}

/// One of the `[numbers]` of `hero`.
fn number(hero: &str, name: &str) -> Fx {
    #[derive(serde::Deserialize)]
    struct File {
        numbers: BTreeMap<String, Fx>,
    }
    Journey::built_in().read::<File>(&format!("heroes/{hero}.toml")).unwrap().numbers[name]
}

fn range(bout: &Bout, hero: Entity, slot: Slot) -> Fx {
    bout.dojo().codex().ability(bout.floor().units[hero].kind, slot).unwrap().range_m
}

/// How many times `hero` has been hurt.
fn hits(bout: &Bout, hero: Entity) -> usize {
    bout.events(hero).iter().filter(|event| matches!(event, Event::Hit { amount: 1.., .. })).count()
}

fn is_soldier_hurt(bout: &Bout) -> bool {
    bout.all("soldier").first().is_none_or(|&soldier| bout.hurt(soldier) > 0)
}

/// Plays until `unit` has `mark`, and then until it has lost it, which must take about `ms`.
#[track_caller]
fn assert_marked(bout: &mut Bout, unit: Entity, mark: Mark, ms: Fx) {
    let mut has_mark = || bout.run(16).marks(unit).has(mark);
    assert!((0..400).any(|_| has_mark()), "it was never {mark:?}");
    let lasted_ms = Fx::from_int(16 * (0..1000).take_while(|_| has_mark()).count() as i32);
    assert!((lasted_ms - ms).abs() <= fx!(40), "it was {mark:?} for {lasted_ms} ms, not {ms}");
}

#[track_caller]
fn assert_near(actual: Vec2, wanted: Vec2) {
    assert!(actual.within(wanted, fx!(0.15)), "{actual:?} is not near {wanted:?}");
}

/// No script failed, and the player of `hero` was never corrected.
#[track_caller]
fn assert_predicted(bout: &Bout, hero: Entity) {
    assert_eq!((bout.dojo().codex().failures(), bout.corrections(hero)), (vec![], 0));
}
