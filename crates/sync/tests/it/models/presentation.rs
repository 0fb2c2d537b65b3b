//! What reaches the player: a smooth picture with its fog, and each event once.

use std::collections::BTreeMap;

use midlane_math::{Fx, Vec2, fx};
use midlane_sync::{Fate, Notice};
use midlane_world::Stick;

use super::{
    yard::{SPEED, Sound},
    *,
};

fn notices(trial: &mut Trial, player: Player) -> Vec<Notice<Sound>> {
    std::iter::from_fn(|| trial.lab.session_mut(player).poll_event()).collect()
}

fn drawn_at(trial: &mut Trial, viewer: Player, seat: u8) -> Vec2 {
    let picture = trial.lab.picture(viewer).unwrap();
    picture.bodies[picture.entities.avatar(Seat(seat))].at
}

fn heading(x: i32) -> Input {
    Input { stick: Stick::new(Vec2::from_ints(x, 0)), ..Input::default() }
}

#[test]
fn every_tap_sounds_once_for_everyone_however_often_its_tick_is_replayed() {
    for model in LIVE {
        let mut trial = Trial::new(model, 3, link(100, 20, 5));
        let (players, pad) = (trial.players.clone(), trial.pad(trial.players[1]));
        trial.run(1000);
        players.iter().for_each(|&player| _ = notices(&mut trial, player));
        for _ in 0..20 {
            pad.set(Input { tap: true, ..Input::default() });
            trial.run(400);
        }
        trial.run(1000);
        for &player in &players {
            let mut taps = notices(&mut trial, player);
            taps.retain(|it| it.event == Sound::Tap && it.source.slot() == 1);
            let count = |is: fn(Fate) -> bool| taps.iter().filter(|it| is(it.fate)).count();
            assert_eq!((count(Fate::is_first), count(|it| it == Fate::Cancelled)), (20, 0));
            assert_eq!(count(|it| it == Fate::Predicted), count(|it| it == Fate::Confirmed));
        }
        assert_eq!(trial.stats(players[0]).rollbacks > 20, model == Model::Rollback);
    }
}

#[test]
fn a_wrong_guess_of_another_players_event_is_cancelled() {
    let mut trial = Trial::new(Model::Rollback, 2, link(200, 0, 0));
    let (viewer, pad) = (trial.players[0], trial.pad(trial.players[1]));
    pad.set(heading(1));
    trial.run(1000);
    let runner = trial.players[1];
    trial.until(400, |trial| trial.tick(runner).0 % 20 == 17);
    pad.set(Input::default());
    trial.run(1000);
    let mut steps = notices(&mut trial, viewer);
    steps.retain(|it| it.event == Sound::Footstep && it.source.slot() == 1);
    let [.., guess, verdict] = steps[..] else { panic!("{steps:?}") };
    assert_eq!(
        (guess.fate, verdict.fate, guess.id),
        (Fate::Predicted, Fate::Cancelled, verdict.id)
    );
}

#[test]
fn every_prediction_gets_one_verdict_through_a_change_of_host_and_a_rejoin() {
    for model in LIVE {
        let game = Yard { ticks: 900, ..Yard::default() };
        let mut trial =
            Trial::of(model, game, setup(3), plan(model).players(3, good_link()), good_link());
        trial.lab.partition(&[trial.players[0]]);
        trial.run(4000);
        trial.lab.heal();
        trial.run(15_000);
        for player in trial.players.clone() {
            assert!(matches!(trial.status(player), Status::Finished(_)));
            let (mut fates, mut heard) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
            for notice in notices(&mut trial, player) {
                fates.entry(notice.id).or_default().push(notice.fate);
                if matches!(notice.fate, Fate::Happened | Fate::Confirmed) {
                    let event = (notice.tick, notice.source, notice.event);
                    assert!(!heard.contains(&event), "{event:?} twice");
                    heard.push(event);
                }
            }
            assert!(heard.len() > 100);
            for story in fates.values() {
                let is_whole = matches!(
                    story[..],
                    [Fate::Happened] | [Fate::Predicted, Fate::Confirmed | Fate::Cancelled]
                );
                assert!(is_whole, "{player:?}: {story:?}");
            }
        }
    }
}

#[test]
fn the_picture_never_jerks_when_another_player_turns_about() {
    for model in LIVE {
        let mut trial = Trial::new(model, 2, link(100, 10, 0));
        let (viewer, pad) = (trial.players[0], trial.pad(trial.players[1]));
        drawn_at(&mut trial, viewer, 1);
        trial.run(2000);
        let (mut last, mut longest, mut still) = (drawn_at(&mut trial, viewer, 1), Fx::ZERO, 0);
        for frame in 0..1000 {
            pad.set(heading(if frame / 100 % 2 == 0 { 1 } else { -1 }));
            trial.run(4);
            let at = drawn_at(&mut trial, viewer, 1);
            still += u32::from(frame > 100 && at == last);
            longest = longest.max(std::mem::replace(&mut last, at).distance(at));
        }
        // A frame is a quarter of a tick, and an unsmoothed rollback would jump seven ticks' way.
        assert!(longest > Fx::ZERO && longest < SPEED * fx!(0.016), "{longest}");
        assert!(still < 45, "it stood still in {still} frames");
    }
}

#[test]
fn a_blink_is_drawn_as_a_jump() {
    for model in LIVE {
        let mut trial = Trial::new(model, 2, good_link());
        let (players, pad) = (trial.players.clone(), trial.pad(trial.players[1]));
        trial.run(1000);
        let from = drawn_at(&mut trial, players[0], 1);
        pad.set(Input { blink: true, ..Input::default() });
        let mut ways = [Fx::ZERO; 2];
        for _ in 0..200 {
            trial.run(4);
            ways = [0, 1].map(|seat| drawn_at(&mut trial, players[seat], 1).distance(from));
            assert!(ways.iter().all(|&way| way < fx!(1) || way > fx!(89)), "{ways:?}");
        }
        assert!(ways.iter().all(|&way| way > fx!(89)));
    }
}

#[test]
fn what_a_team_does_not_see_is_neither_drawn_nor_heard() {
    for model in LIVE {
        let mut trial = Trial::new(model, 2, good_link());
        for (team, player) in trial.players.clone().into_iter().enumerate() {
            let picture = trial.lab.picture(player).unwrap();
            assert!(picture.entities.iter().map(|it| it.slot()).eq([0, 1, 2 + team]));
            let mut digging = notices(&mut trial, player);
            digging.retain(|it| it.event == Sound::Digging);
            assert!(!digging.is_empty() && digging.iter().all(|it| it.source.slot() == 2 + team));
        }
    }
}
