use journey_rules::{Contest, EventKind, Journey};
use midlane::{
    combat::{CombatWorld, Slot},
    math::{Vec2, fx},
    world::{Frame, Game, Seat, Simulation, Team, World},
};

use crate::scene::*;

fn advance(game: &mut Simulation<Journey>) -> Frame<journey_rules::Input> {
    let mut frame = Frame::new(game.setup().seats());
    game.bots(&mut frame);
    game.advance(&frame);
    frame
}

#[test]
fn a_bot_decides_alike_without_all_that_its_team_does_not_see() {
    let setup = setup(Contest::ThreeLanes, 12, 66);
    let [mut whole, mut fogged] =
        [(); 2].map(|()| Simulation::<Journey>::new(JOURNEY.clone(), setup));
    let mut removed = 0;
    for _ in 0..2000 {
        let realm = whole.world();
        fogged.restore(realm, whole.tick());
        for entity in realm.entities.iter() {
            if realm.entities.team(entity) != Some(Team(0)) && !JOURNEY.sees(realm, Team(0), entity)
            {
                removed += u32::from(fogged.world_mut().despawn(entity));
            }
        }
        let frame = advance(&mut whole);
        for seat in (0..12).step_by(2).map(Seat) {
            assert_eq!(fogged.bot(seat), frame[seat].input, "{seat:?} at {}", whole.tick());
        }
    }
    assert!(removed > 2000);
}

#[test]
fn a_bot_holds_its_stick_steady() {
    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), setup(Contest::OneLane, 6, 16));
    let sticks: Vec<_> =
        (0..6000).map(|_| advance(&mut game)[Seat(0)].input.intent.stick).collect();
    let moves = sticks.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!((30..900).contains(&moves), "{moves}");
}

#[test]
fn a_bot_leaves_a_late_comer_three_seconds_to_find_the_gold_unspent() {
    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), setup(Contest::Dungeon, 1, 50));
    let first_purchase = (0..100).position(|_| !advance(&mut game)[Seat(0)].input.buy.is_none());
    assert_eq!(first_purchase, Some(59));
}

#[test]
fn bots_use_every_ability_of_every_hero() {
    let heroes = JOURNEY.codex().heroes();
    let mut unused: Vec<_> =
        heroes.iter().flat_map(|&it| Slot::ABILITIES.map(|slot| (it, slot))).collect();
    // One match may give a hero no occasion to flee.
    for seed in 0..3 {
        let raid = setup(Contest::Raid, 2 * heroes.len() as u32, 66).with_seed(seed);
        let mut game = Simulation::<Journey>::new(JOURNEY.clone(), raid);
        while game.outcome().is_none() && !unused.is_empty() {
            advance(&mut game);
            for cast in game.events().iter().filter(|each| each.event.kind == EventKind::Cast) {
                unused.retain(|&it| it != (game.world().units[cast.source].kind, cast.event.slot));
            }
        }
    }
    let names: Vec<_> =
        unused.iter().map(|&(hero, slot)| (&JOURNEY.codex()[hero].name, slot)).collect();
    assert!(names.is_empty(), "{names:?}");
}

#[test]
fn a_hurt_bot_recalls_heals_shops_and_comes_back() {
    let mut game = Simulation::<Journey>::new(QUIET.clone(), setup(Contest::OneLane, 1, 16));
    let (hero, home) =
        (game.world().entities.avatar(Seat(0)), QUIET.arena(Contest::OneLane).fountain(Team(0)));
    game.world_mut().bodies[hero].at = Vec2::from_ints(-8, 12);
    game.world_mut().units[hero].health = 100;
    let mut comes = |ticks, is_there: &dyn Fn(Vec2) -> bool| {
        (0..ticks).find_map(|_| {
            advance(&mut game);
            let realm = game.world();
            is_there(realm.bodies[hero].at)
                .then(|| (realm.units[hero].health, realm.careers[hero].items[0]))
        })
    };
    assert!(comes(510, &|at| at.within(home, fx!(5))).is_some_and(|(health, _)| health < 200));
    assert!(
        comes(900, &|at| at.x > fx!(-20))
            .is_some_and(|(health, item)| health > 500 && !item.is_none())
    );
}

#[test]
fn a_bot_waits_outside_a_tower_that_no_minion_draws_off() {
    let game = retuned(&[("soldiers", "1"), ("archers", "0")]);
    let mut game =
        Simulation::<Journey>::new(game, all_as("wukong", setup(Contest::OneLane, 1, 66)));
    let (hero, mut farthest) = (game.world().entities.avatar(Seat(0)), fx!(-50));
    for _ in 0..2000 {
        advance(&mut game);
        assert!(game.world().is_standing(hero));
        farthest = farthest.max(game.world().bodies[hero].at.x);
    }
    assert!((fx!(2)..fx!(9)).contains(&farthest), "{farthest}");
}

#[test]
fn the_fifth_of_a_team_clears_a_camp() {
    let mut game = Simulation::<Journey>::new(QUIET.clone(), setup(Contest::ThreeLanes, 10, 66));
    (0..1200).for_each(|_| _ = advance(&mut game));
    let last_hits = |seat| game.world().careers[game.world().entities.avatar(Seat(seat))].last_hits;
    let hits = [8, 9].map(last_hits);
    assert!(hits.iter().all(|&hits| hits >= 3), "{hits:?}");
}
