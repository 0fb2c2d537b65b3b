use journey_rules::{Contest, EventKind, Journey};
use midlane::world::{Check, Frame, Outcome, Setup, Simulation, Team, Tick};

use crate::{scene::*, watch::Watch};

/// Lets bots play to the end, which must come within 25 minutes and with no unit stuck.
fn play(setup: Setup, mut each_tick: impl FnMut(&Simulation<Journey>)) -> Team {
    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), setup);
    let (mut frame, mut watch) = (Frame::new(setup.seats()), Watch::default());
    for _ in 0..25 * 60_000 / setup.tick_ms() {
        game.bots(&mut frame);
        game.advance(&frame);
        watch.check(&game, &frame).unwrap();
        each_tick(&game);
        if let Some(Outcome::Won(team)) = game.outcome() {
            return team;
        }
    }
    panic!("no one won {setup:?}");
}

fn either_side_can_win(contest: Contest) -> bool {
    let mut has_won = [false; 2];
    (0..12).any(|seed| {
        has_won[usize::from(play(setup(contest, 6, 66).with_seed(seed), |_| {}).0)] = true;
        has_won == [true; 2]
    })
}

#[test]
fn three_against_three_ends_and_either_side_can_win() {
    assert!(either_side_can_win(Contest::OneLane));
}

#[test]
fn a_raid_ends_and_either_side_can_win() {
    assert!(either_side_can_win(Contest::Raid));
}

#[test]
fn a_party_of_any_size_clears_the_dungeon() {
    for seats in 1..=4 {
        assert_eq!(
            play(setup(Contest::Dungeon, seats, 66).with_seed(seats.into()), |_| {}),
            Team(0)
        );
    }
}

#[test]
fn five_against_five_is_crowded_uses_all_of_the_game_and_ends_across_the_tick_wrap() {
    let (mut ticks, mut entities, mut kinds) = (0, 0, Vec::new());
    for seed in 0..2 {
        let setup = setup(Contest::ThreeLanes, 10, 66).with_seed(seed);
        play(setup.starting_at(Tick(u32::MAX - 3000)), |game| {
            (ticks, entities) = (ticks + 1, entities + game.world().entities.len());
            kinds.extend(game.events().iter().map(|each| each.event.kind));
        });
    }
    assert!(entities / ticks >= 120, "{}", entities / ticks);
    use EventKind::*;
    for kind in [Recalled, Bought, LevelUp, Kill, Respawn, Healed, Pulled, KnockedUp, Slam, Razed] {
        assert!(kinds.contains(&kind), "{kind:?}");
    }
}

#[test]
fn a_lone_bot_wins() {
    assert_eq!(play(setup(Contest::OneLane, 1, 66), |_| {}), Team(0));
}

#[test]
fn any_contest_number_of_seats_and_tick_length_survives_rollback() {
    let cases = [(1, 66), (2, 7), (3, 50), (4, 33), (5, 66), (6, 16), (9, 41), (64, 66)];
    for ((seats, tick_ms), contest) in cases.into_iter().zip(Contest::ALL.into_iter().cycle()) {
        let setup = setup(contest, seats, tick_ms).starting_at(Tick(u32::MAX - 15_000 / tick_ms));
        let mut check = Check::<Journey>::new(JOURNEY.clone(), setup).unwrap().with_depth(2);
        check.play_bots(25_000 / tick_ms).unwrap();
        let realm = check.simulation().world();
        let has_fought = realm
            .units
            .iter()
            .any(|(it, unit)| unit.health < JOURNEY.codex().full_health(realm, it));
        assert!(has_fought || realm.careers.iter().any(|(_, it)| it.last_hits > 0), "{setup:?}");
    }
}
