use journey_rules::{Journey, Realm};
use midlane::{
    math::Fx,
    nav::Filter,
    world::{Check, Frame, Outcome, Setup, Simulation, Team, Tick},
};

use crate::scene::*;

fn setup(seats: u32, tick_ms: u32) -> Setup {
    Setup::new(seats).unwrap().with_tick_ms(tick_ms).unwrap()
}

/// Lets bots play until one side has razed the other's base, with no help from its crumbling.
fn play(setup: Setup, mut watch: impl FnMut(&Realm)) -> Team {
    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), setup);
    let mut frame = Frame::new(setup.seats());
    for _ in 0..JOURNEY.tuning().siege.crumble_after_s * 1000 / setup.tick_ms() {
        game.bots(&mut frame);
        game.advance(&frame);
        watch(game.world());
        if let Some(Outcome::Won(team)) = game.outcome() {
            return team;
        }
    }
    panic!("no one won {setup:?}");
}

#[test]
fn three_against_three_ends_and_either_side_can_win() {
    let mut has_won = [false; 2];
    assert!((0..12).any(|seed| {
        has_won[usize::from(play(setup(6, 66).with_seed(seed), |_| {}).0)] = true;
        has_won == [true; 2]
    }));
}

#[test]
fn five_against_five_is_crowded_and_ends_across_the_tick_wrap_with_all_on_the_mesh() {
    let (mut ticks, mut entities, mesh) = (0, 0, JOURNEY.arena(10).mesh());
    play(setup(10, 66).starting_at(Tick(u32::MAX - 3000)), |realm| {
        (ticks, entities) = (ticks + 1, entities + realm.entities.len());
        let walkers = realm.units.iter().filter(|(_, unit)| !unit.kind.is_structure());
        for (walker, _) in walkers.take(if ticks % 16 == 0 { usize::MAX } else { 0 }) {
            let at = realm.bodies[walker].at;
            assert!(mesh.place(at, &Filter::new()).position.within(at, Fx::ONE / 100), "{at:?}");
        }
    });
    assert!(entities / ticks >= 120, "{}", entities / ticks);
}

#[test]
fn a_lone_bot_wins() {
    assert_eq!(play(setup(1, 66), |_| {}), Team(0));
}

#[test]
fn any_number_of_seats_and_any_tick_length_survives_rollback() {
    for (seats, tick_ms) in (1..=10).zip([66, 7, 50, 33, 66, 16, 66, 41, 66, 25]) {
        let setup = setup(seats, tick_ms).starting_at(Tick(u32::MAX - 15_000 / tick_ms));
        let mut check = Check::<Journey>::new(JOURNEY.clone(), setup).unwrap().with_depth(2);
        check.play_bots(25_000 / tick_ms).unwrap();
        let realm = check.simulation().world();
        assert!(realm.units.iter().any(|(it, unit)| unit.health < JOURNEY.full_health(realm, it)));
    }
}
