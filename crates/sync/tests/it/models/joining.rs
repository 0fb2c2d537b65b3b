//! Players who come late, drop out and return, and those who only watch.

use midlane_sync::Disconnect;

use super::*;

#[test]
fn the_others_go_on_without_a_dropped_player_who_can_then_rejoin() {
    for model in LIVE {
        let mut trial = Trial::new(model, 4, link(100, 20, 5));
        let [a, b, lost, d] = trial.players[..] else { unreachable!() };
        trial.lab.crash(lost);
        trial.run(3500);
        let before = trial.runner(2);
        trial.assert_playing(&[a, b, d]);
        trial.run(2000);
        assert_eq!(trial.runner(2).played, before.played, "the seat is no player's");
        assert!(trial.runner(2).taps > before.taps, "a bot plays it");

        let back = trial.join(Some(Seat(2)));
        trial.run(3000);
        assert_eq!(trial.lab.session(back).seat(), Some(Seat(2)));
        trial.assert_playing(&[a, b, back, d]);
        trial.assert_sound();
    }
}

#[test]
fn peers_who_heard_different_amounts_of_a_player_drop_it_at_the_same_tick() {
    for (model, deaf) in
        [Model::Lockstep, Model::Rollback].into_iter().flat_map(|it| [(it, 0), (it, 1)])
    {
        let plan = plan(model).players(3, good_link()).relay(false);
        let mut trial = Trial::of(model, Yard::default(), setup(3), plan, good_link());
        let (players, lost) = (trial.players.clone(), trial.players[2]);
        trial.lab.block(players[deaf], lost);
        trial.run(600);
        let confirmed = |trial: &Trial, seat: usize| {
            runner(trial.lab.session(players[seat]).confirmed().unwrap().world(), 2).played
        };
        let furthest = confirmed(&trial, 1 - deaf);
        assert!(furthest > confirmed(&trial, deaf));
        trial.lab.crash(lost);
        trial.run(4000);
        assert!(confirmed(&trial, 0) == confirmed(&trial, 1) && confirmed(&trial, 0) >= furthest);
        trial.assert_playing(&players[..2]);
        trial.assert_sound();
    }
}

#[test]
fn a_player_who_says_goodbye_is_not_waited_for() {
    for &model in INPUT_SYNC {
        for leaver in [0, 2] {
            let mut trial = Trial::new(model, 3, good_link());
            let stayer = trial.players[1];
            let before = trial.stats(stayer).stalled;
            trial.lab.session_mut(trial.players[leaver]).close();
            trial.run(2500);
            assert!(trial.stats(stayer).stalled - before < ms(450), "{:?}", trial.stats(stayer));
            trial.assert_playing(&[stayer]);
            trial.assert_sound();
        }
    }
}

#[test]
fn rejoining_takes_under_a_second() {
    // This crowd makes a snapshot of about 8 KB, as a full match of Journey does.
    rejoin_after(5000, 1300);
}

#[test]
#[ignore = "needs a minute"]
fn rejoining_at_minute_fifteen_takes_under_a_second() {
    rejoin_after(15 * 60_000, 20);
}

fn rejoin_after(millis: u64, crowd: u16) {
    for model in LIVE {
        let (game, conditions) = (Yard { crowd, ..Yard::default() }, link(100, 0, 0));
        let plan = Plan::new(model).players(2, conditions.clone());
        let mut trial = Trial::of(model, game, setup(2), plan, conditions);
        trial.lab.session_mut(trial.players[1]).close();
        trial.run(millis);
        let back = trial.join(Some(Seat(1)));
        let took = trial.until(1000, |trial| trial.status(back) == Status::Playing);
        let behind = trial.lab.server().tick().since(trial.tick(back));
        let played = trial.runner(1).played;
        let steers = took + trial.until(600, |trial| trial.runner(1).played > played);
        let bytes = trial.lab.session(back).link_stats().received.bytes;
        println!(
            "playing after {took:?}, {behind} ticks behind; steering after {steers:?}; {bytes} bytes"
        );
        assert!(behind < 20 && bytes < 30_000);
        assert_eq!(trial.lab.desyncs(), 0);
    }
}

#[test]
fn a_large_world_reaches_a_newcomer_while_the_others_play_on() {
    for &model in INPUT_SYNC {
        let (game, conditions) = (Yard { crowd: 20_000, ..Yard::default() }, link(60, 0, 0));
        let plan = Plan::new(model).players(2, conditions.clone());
        let mut trial = Trial::of(model, game, setup(3), plan, conditions);
        let (old, before) = (trial.players[1], trial.stats(trial.players[1]).stalled);
        let new = trial.join(Some(Seat(2)));
        trial.until(4000, |trial| trial.status(new) == Status::Playing);
        trial.run(500);
        assert!(trial.lab.session(new).link_stats().received.bytes > 100_000);
        assert!(trial.stats(old).stalled - before < ms(300), "{:?}", trial.stats(old));
        trial.assert_playing(&[old, new]);
        assert_eq!(trial.lab.desyncs(), 0);
    }
}

#[test]
fn a_crashed_player_who_is_back_before_it_is_missed_gets_its_own_seat() {
    for &model in AMONG_PEERS {
        let plan = plan(model).players(3, link(10, 0, 0));
        let mut trial = Trial::of(model, Yard::default(), setup(5), plan, link(10, 0, 0));
        trial.lab.crash(trial.players[2]);
        let back = trial.join(Some(Seat(2)));
        trial.until(4000, |trial| trial.status(back) == Status::Playing);
        assert_eq!(trial.lab.session(back).seat(), Some(Seat(2)));
    }
}

#[test]
fn a_newcomer_never_takes_a_live_players_seat() {
    for &model in AMONG_PEERS {
        let plan = plan(model).players(2, good_link());
        let mut trial = Trial::of(model, Yard::default(), setup(3), plan, good_link());
        let third = trial.join(Some(Seat(1)));
        trial.until(6000, |trial| trial.status(third) == Status::Playing);
        assert_eq!(trial.lab.session(third).seat(), Some(Seat(2)));
        let fourth = trial.join(Some(Seat(1)));
        trial.until(6000, |trial| trial.status(fourth) == Status::Closed(Disconnect::Full));
        trial.assert_playing(&[trial.players[0], trial.players[1], third]);
        trial.assert_sound();
    }
}

#[test]
fn a_seat_is_held_through_a_minute_of_sleep() {
    for (&model, is_suspended) in
        AMONG_PEERS.iter().flat_map(|model| [(model, false), (model, true)])
    {
        let mut trial = Trial::new(model, 2, good_link());
        let (players, sleeper) = (trial.players.clone(), trial.players[1]);
        match is_suspended {
            true => trial.lab.suspend(sleeper, ms(60_000)),
            false => trial.lab.sleep(sleeper, ms(60_000)),
        }
        trial.run(60_000);
        trial.until(3000, |trial| trial.lab.server().tick().since(trial.tick(sleeper)) < 30);
        trial.run(1500);
        assert_eq!(trial.lab.session(sleeper).seat(), Some(Seat(1)));
        trial.assert_playing(&players);
        trial.assert_sound();
    }
}

#[test]
fn spectators_see_everything_and_hold_no_one_up() {
    for model in LIVE {
        let plan = plan(model).players(3, good_link()).spectator(good_link());
        let mut trial = Trial::of(model, Yard::default(), setup(3), plan, good_link());
        let (early, late) = (trial.players[3], trial.join(None));
        trial.run(3000);
        for spectator in [early, late] {
            assert_eq!(
                (trial.status(spectator), trial.lab.session(spectator).seat()),
                (Status::Playing, None)
            );
            assert_eq!(trial.lab.picture(spectator).unwrap().entities.len(), 5, "both moles");
            assert!(trial.lab.server().tick().since(trial.tick(spectator)) < 25);
            assert!(trial.lab.session_mut(spectator).poll_event().is_some());
        }
        trial.lab.sleep(early, ms(4000));
        for _ in 0..4 {
            trial.assert_playing(&trial.players.clone()[..3]);
        }
        trial.lab.crash(trial.players[0]);
        trial.run(5000);
        for spectator in [early, late] {
            assert_eq!(trial.status(spectator), Status::Playing);
            assert!(trial.lab.server().tick().since(trial.tick(spectator)) < 25);
        }
        trial.assert_sound();
    }
}

#[test]
fn a_spectator_whose_nat_moves_it_is_found_again_within_a_second() {
    let plan = plan(Model::Dedicated).players(1, good_link()).spectator(good_link());
    let mut trial = Trial::of(Model::Dedicated, Yard::default(), setup(1), plan, good_link());
    let spectator = trial.players[1];
    trial.lab.change_address(spectator);
    let before = trial.stats(spectator).snapshots;
    trial.until(1000, |trial| trial.stats(spectator).snapshots > before);
}

#[test]
fn a_newcomer_on_a_lan_is_not_sent_to_a_founder_that_has_just_died() {
    let mut trial = Trial::new(Model::Host, 3, good_link());
    trial.lab.crash(trial.players[0]);
    let new = trial.join(None);
    // It may knock at both survivors in turn, and each waits 0.4 s for the founder.
    trial.until(1500, |trial| trial.lab.session(new).mesh().unwrap().members().count() == 2);
    trial.until(1500, |trial| trial.status(new) == Status::Playing);
}

#[test]
fn a_player_whose_seat_was_given_away_takes_another_at_once() {
    for &model in AMONG_PEERS {
        let plan = plan(model).players(3, good_link());
        let mut trial = Trial::of(model, Yard::default(), setup(4), plan, good_link());
        let away = trial.players[2];
        trial.lab.suspend(away, ms(6000));
        trial.run(2500);
        trial.join(Some(Seat(2)));
        trial.run(3500);
        trial.until(2000, |trial| trial.lab.session(away).seat() == Some(Seat(3)));
    }
}

#[test]
fn peers_who_cannot_reach_each_other_play_through_the_relay() {
    let mut trial = Trial::new(Model::Rollback, 3, good_link());
    let players = trial.players.clone();
    let is_direct = |trial: &Trial| {
        let [from, to] = [1, 2].map(|seat| trial.lab.session(players[seat]).mesh().unwrap());
        from.address(to.me().unwrap()).is_some()
    };
    assert!(is_direct(&trial));
    trial.lab.block(players[1], players[2]);
    trial.run(5000);
    assert!(!is_direct(&trial));
    trial.assert_playing(&players);
    trial.assert_sound();
}
