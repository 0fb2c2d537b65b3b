//! Follows `docs/heroes.md`, from its own text.

use core::time::Duration;

use journey_rules::{Contest, Input};
use midlane::{
    combat::Pose,
    content::Files,
    link::sim::Conditions,
    sync::{Lab, Model, Plan},
    world::{Check, Game, Seat},
};

use super::*;
use crate::scene::{JOURNEY, edited, setup};

const GUIDE: &str = include_str!("../../../../../../docs/heroes.md");

/// The content after each step. A block whose first line names a file is added to that file.
fn steps() -> Vec<Files> {
    let mut files = Journey::built_in();
    let steps = GUIDE.split("\n## ").filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let after = steps.map(|step| {
        for block in step.split("```").skip(1).step_by(2) {
            let (_language, block) = block.split_once('\n').unwrap();
            let path = block.lines().next().unwrap().trim_start_matches(['#', '/', ' ']);
            if path.starts_with("heroes/") && !path.contains(':') {
                let text = format!("{}{block}", files.text(path).unwrap_or_default());
                files.insert(path, text).unwrap();
            }
        }
        files.clone()
    });
    after.collect()
}

fn finished() -> Files {
    steps().pop().unwrap()
}

#[test]
fn every_step_leaves_content_that_loads_with_one_more_hero() {
    let abilities = steps().into_iter().map(|files| {
        let game = JOURNEY.with_files(files).unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(game.codex().heroes().len(), JOURNEY.codex().heroes().len() + 1);
        game.codex()[game.codex().find("erlang").unwrap()].abilities.len()
    });
    assert_eq!(abilities.collect::<Vec<_>>(), [0, 1, 1, 4, 4]);
}

#[test]
fn the_slips_that_it_shows_get_the_answers_that_it_shows() {
    let files = edited(steps().swap_remove(1), "heroes/erlang.rhai", "\"stun\"", "\"stunn\"");
    let files = edited(files, "heroes/erlang.toml", "cost =", "cots =");
    let errors = JOURNEY.with_files(files).err().unwrap();
    assert!(errors.len() == 2 && GUIDE.contains(&errors.to_string()), "{errors}");
}

#[test]
fn the_rope_pulls_in_and_stuns() {
    let dojo = Dojo::new(&finished()).unwrap();
    let mut bout = dojo.with_hero("erlang", Vec2::ZERO).with_hero("bajie", Vec2::X * 7).begin();
    let (erlang, bajie) = (bout.hero(0), bout.hero(1));
    bout.cast_at(erlang, Slot::First, bajie).run(800);
    assert!(bout.at(bajie).x < fx!(2) && bout.marks(bajie).has(Mark::Stunned));
    assert_eq!((bout.corrections(erlang), bout.corrections(bajie)), (0, 1));
}

#[test]
fn the_test_that_it_shows_is_the_one_above() {
    let shown = GUIDE.split("```rust\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(shown.lines().all(|line| include_str!("guide.rs").contains(line)));
}

#[test]
fn the_hound_bites_the_eye_exposes_and_the_axe_cleaves() {
    let dojo = Dojo::new(&finished()).unwrap().with_level(4).with_hero("erlang", Vec2::ZERO);
    let mut bout = dojo.with_hero("bajie", at(4, 0)).begin();
    let (me, foe) = (bout.hero(0), bout.hero(1));
    let bites = hits(bout.cast_at(me, Second, foe).run(4500), foe);
    assert!(bites > 0 && bout.all("hound").is_empty());
    assert_eq!(bout.cast_at(me, Third, foe).run(300).floor().conditions[foe].statuses().len(), 1);
    assert_eq!(hits(bout.cast_at(me, Fourth, foe).run(900), foe), bites + 1);
    assert_predicted(&bout, me);
}

#[test]
fn bots_play_him_and_his_rope_holds_in_every_live_model() {
    let game = std::sync::Arc::new(JOURNEY.with_files(finished()).unwrap());
    let pick = game.pick_of(game.codex().find("erlang").unwrap());
    let setup = setup(Contest::OneLane, 2, 33).with_pick(Seat(0), pick).with_pick(Seat(1), pick);
    let mut check = Check::<Journey>::new(game.clone(), setup).unwrap().with_depth(1);
    check.play_bots(900).unwrap();
    let realm = check.simulation().world();
    assert!(realm.casters.iter().any(|(_, caster)| caster.mana < 280), "a bot has cast");

    // One is not live, and the other desyncs by design.
    for model in Model::ALL.iter().copied().filter(|it| !matches!(it, Model::Async | Model::Naive))
    {
        let link = Conditions::default().delay(Duration::from_millis(40));
        let mut lab =
            Lab::<Journey>::with_plan(game.clone(), setup, Plan::new(model).players(2, link))
                .unwrap();
        for (player, seat) in lab.players().into_iter().zip([Seat(0), Seat(1)]) {
            let game = game.clone();
            lab.script(player, move |realm, _| duellist(&game, realm, seat));
        }
        let mut is_pulled = || {
            lab.run(Duration::from_millis(100));
            lab.server().world().actors.iter().any(|(_, actor)| actor.pose == Pose::Pulled)
        };
        assert!((0..250).any(|_| is_pulled()), "{model}");
        lab.run(Duration::from_secs(2));
        assert_eq!((lab.desyncs(), lab.hidden_leaks()), (0, 0), "{model}");
    }
    assert_eq!(game.codex().failures(), []);
}

/// Walks to the middle of the map, and throws the rope at whatever a tap would.
fn duellist(game: &Journey, realm: &journey_rules::Realm, seat: Seat) -> Input {
    let hero = realm.entities.avatar(seat);
    let Some(body) = realm.bodies.get(hero) else { return Input::default() };
    let mut intent = game.auto_aim(realm, hero, First).unwrap_or_default();
    intent.stick = midlane::world::Stick::new(-body.at);
    intent.into()
}
