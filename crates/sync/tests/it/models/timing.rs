//! How soon a press shows, who waits for whom, and what it costs.

use super::*;

/// The mean time from a press in seat 1 until the pictures of seats 1 and 2 show it.
fn press_to_picture(trial: &mut Trial) -> [Duration; 2] {
    const PRESSES: u32 = 40;
    let (players, pad) = (trial.players.clone(), trial.pad(trial.players[1]));
    trial.run(4000);
    let mut sums = [Duration::ZERO; 2];
    for _ in 0..PRESSES {
        let taps = |trial: &mut Trial, seat: usize| {
            runner(trial.lab.picture(players[seat]).unwrap(), 1).taps
        };
        let (before, start, mut waits) = (taps(trial, 1), trial.lab.now(), [None; 2]);
        pad.set(Input { tap: true, ..Input::default() });
        while trial.lab.now() - start < ms(701) {
            trial.run(1);
            for (wait, seat) in waits.iter_mut().zip([1, 2]) {
                *wait = wait.or((taps(trial, seat) > before).then(|| trial.lab.now() - start));
            }
        }
        sums.iter_mut().zip(waits).for_each(|(sum, wait)| *sum += wait.unwrap());
    }
    sums.map(|sum| sum / PRESSES)
}

/// With `--nocapture` it prints the table of `docs/sync-models.md`.
#[test]
fn a_press_shows_as_soon_as_each_model_allows() {
    let most_ms = [(20, 280), (20, 280), (20, 450), (140, 140), (210, 210), (20, 80)];
    for (model, (own, others)) in LIVE.into_iter().zip(most_ms) {
        let [good, bad] = [link(100, 5, 1), link(100, 20, 10)]
            .map(|conditions| press_to_picture(&mut Trial::new(model, 4, conditions)));
        let [good_ms, bad_ms] = [good, bad].map(|pair| pair.map(|wait| wait.as_millis()));
        println!("own and others' ms: {good_ms:?} at 1% loss, {bad_ms:?} at 10%");
        assert!(good[0] < ms(own) && good[1] < ms(others));
    }
}

#[test]
fn lockstep_delay_follows_the_link_up_and_down() {
    let mut trial = Trial::new(Model::Lockstep, 3, link(20, 2, 0));
    let players = trial.players.clone();
    for (rtt_ms, delays_ms) in [(20, 16..70), (240, 120..210), (20, 16..70)] {
        for &player in &players {
            trial.lab.set_conditions(player, link(rtt_ms, 2, 0), Conditions::default());
        }
        trial.run(12_000);
        let before = trial.stats(players[1]);
        trial.run(5000);
        let after = trial.stats(players[1]);
        assert!(delays_ms.contains(&after.input_delay.as_millis()), "{rtt_ms} ms: {after:?}");
        assert!(after.stalled - before.stalled < ms(50));
    }
    trial.assert_sound();
}

#[test]
fn longer_turns_send_fewer_bytes() {
    for model in [Model::Lockstep, Model::RelayedLockstep] {
        let sent = |plan: Plan| {
            let mut trial = Trial::of(
                model,
                Yard::default(),
                setup(3),
                plan.players(3, good_link()),
                good_link(),
            );
            trial.run(10_000);
            trial.lab.session(trial.players[1]).link_stats().sent.bytes
        };
        let short = sent(plan(model).party(|party| party.turn(ms(16))));
        let long = sent(plan(model).party(|party| party.turn(ms(128))));
        assert!(long * 2 < short, "{long} against {short}");
    }
}

#[test]
fn traffic_does_not_grow_with_the_world() {
    for &model in INPUT_SYNC {
        let [few, many] = [10, 5000].map(|crowd| {
            let plan = Plan::new(model).players(2, good_link());
            let trial =
                Trial::of(model, Yard { crowd, ..Yard::default() }, setup(2), plan, good_link());
            trial.lab.session(trial.players[1]).link_stats().received.bytes
        });
        assert!(many <= few + few / 20, "{many} against {few}");
    }
}

#[test]
fn a_slow_player_stalls_lockstep_but_not_relayed_lockstep() {
    let stalled = |model| {
        let mut trial = Trial::new(model, 3, link(60, 0, 0));
        let (fast, slow) = (trial.players[0], trial.players[2]);
        let (before, start) = (trial.stats(fast).stalled, trial.tick(fast));
        for _ in 0..5 {
            trial.lab.sleep(slow, ms(900));
            trial.run(2000);
        }
        let figures = (trial.stats(fast).stalled - before, trial.tick(fast).since(start));
        trial.assert_sound();
        figures
    };
    let (time, ticks) = stalled(Model::Lockstep);
    assert!(time > ms(2000) && ticks < 500, "{time:?}, {ticks} ticks");
    let (time, ticks) = stalled(Model::RelayedLockstep);
    assert!(time == ms(0) && ticks >= 620, "{time:?}, {ticks} ticks");
}

#[test]
fn relayed_lockstep_sheds_the_backlog_that_a_hiccup_leaves() {
    let mut trial = Trial::new(Model::RelayedLockstep, 2, link(60, 0, 0));
    let player = trial.players[1];
    trial.run(4000);
    let usual = trial.stats(player).input_delay;
    trial.lab.set_conditions(player, link(560, 0, 0), link(60, 0, 0));
    trial.run(1000);
    trial.lab.set_conditions(player, link(60, 0, 0), link(60, 0, 0));
    trial.run(500);
    assert!(trial.stats(player).input_delay > usual + ms(150));
    trial.run(5000);
    assert!(
        trial.stats(player).input_delay < usual + ms(35),
        "{usual:?}, {:?}",
        trial.stats(player)
    );
}

#[test]
fn rollback_never_guesses_beyond_its_window() {
    let mut trial = Trial::new(Model::Rollback, 2, good_link());
    let player = trial.players[0];
    let guessed = |trial: &Trial| {
        trial.tick(player).since(trial.lab.session(player).confirmed().unwrap().tick())
    };
    trial.lab.sleep(trial.players[1], ms(1000));
    trial.run(900);
    assert_eq!(guessed(&trial), 13, "200 ms");
    trial.run(3000);
    assert!(guessed(&trial) < 8);
    assert_eq!(trial.stats(player).input_delay, ms(0));
}

#[test]
fn rollback_makes_input_delay_of_what_its_window_cannot_cover() {
    let mut trial = Trial::new(Model::Rollback, 2, link(600, 0, 0));
    trial.run(5000);
    assert!((80..180).contains(&trial.stats(trial.players[1]).input_delay.as_millis()));
    trial.assert_playing(&trial.players.clone());
}

#[test]
fn rollback_peers_keep_the_same_time_so_that_neither_has_the_advantage() {
    let mut trial = Trial::new(Model::Rollback, 3, link(120, 10, 2));
    let players = trial.players.clone();
    for (nth, &lagger) in players.iter().enumerate() {
        // Its clock loses this much, which the window would hide for ever.
        trial.lab.suspend(lagger, ms(60 + 10 * nth as u64));
        trial.run(4000);
        for &other in &players {
            assert!(trial.tick(other).since(trial.tick(lagger)).abs() <= 1);
        }
    }
}
