//! Everyone ends with the same match, or is told where they differ.

use midlane_content::Files;
use midlane_math::Rng;
use midlane_sync::{Unplayable, replay::Replay};
use midlane_world::{Outcome, Team};

use super::*;

/// Plays to the end, which every one of `players` must reach, with the same world if it has one.
#[track_caller]
fn finish(trial: &mut Trial, players: &[Player]) {
    let end = Status::Finished(Outcome::Won(Team(0)));
    trial.until(90_000, |trial| players.iter().all(|&it| trial.status(it) == end));
    trial.run(500);
    let hash = trial.lab.server().world().hash();
    for confirmed in players.iter().filter_map(|&it| trial.lab.session(it).confirmed()) {
        assert_eq!(confirmed.world().hash(), hash);
    }
}

fn finite(model: Model, setup: Setup, ticks: u32, conditions: Conditions) -> Trial {
    let plan = plan(model).players(4, conditions.clone());
    Trial::of(model, Yard { ticks, ..Yard::default() }, setup, plan, conditions)
}

#[test]
fn recorded_frames_alone_give_the_final_hash_under_loss_and_jitter() {
    for model in LIVE {
        let mut trial = finite(model, setup(5), 900, link(100, 20, 10));
        let players = trial.players.clone();
        finish(&mut trial, &players);
        assert!((0..4).all(|seat| trial.runner(seat).played > 800) && trial.runner(4).played == 0);
        let replay = Replay::open(trial.lab.finish_replay().unwrap()).unwrap();
        let verified = replay.verify(&trial.game).unwrap();
        assert_eq!((verified.ticks(), verified.snapshots()), (900, 0));
        trial.assert_sound();
    }
}

#[test]
fn a_match_outlasts_recurring_outages_of_every_link() {
    for (model, outage_ms) in LIVE.into_iter().flat_map(|model| [(model, 700), (model, 2500)]) {
        let mut trial = finite(model, setup(4), 1500, link(60, 10, 3));
        let players = trial.players.clone();
        for &player in &players {
            trial.lab.partition(&[player]);
            trial.run(outage_ms);
            trial.lab.heal();
            trial.run(2000);
        }
        finish(&mut trial, &players);
        trial.assert_sound();
    }
}

#[test]
fn ticks_that_wrap_change_nothing() {
    for &model in AMONG_PEERS {
        let mut trial = finite(model, setup(4).starting_at(Tick(u32::MAX - 200)), 600, good_link());
        let players = trial.players.clone();
        trial.lab.sleep(players[2], ms(2500));
        finish(&mut trial, &players);
        trial.assert_sound();
    }
}

#[test]
fn the_shortest_and_the_longest_ticks_and_turns_work() {
    for (&model, tick_ms) in AMONG_PEERS.iter().flat_map(|model| [(model, 7), (model, 66)]) {
        let plan = plan(model).players(3, good_link()).party(|party| party.turn(ms(200)));
        let game = Yard { ticks: 8000 / tick_ms, ..Yard::default() };
        let mut trial =
            Trial::of(model, game, setup(4).with_tick_ms(tick_ms).unwrap(), plan, good_link());
        trial.join(Some(Seat(3)));
        let players = trial.lab.players();
        finish(&mut trial, &players);
        assert!(trial.lab.now() < ms(10_000) && trial.runner(3).played > 3000 / tick_ms);
        trial.assert_sound();
    }
}

/// Sleeps, partitions and returns at random, on a link that is bad to a random degree.
fn weather(seed: u64) {
    let mut rng = Rng::new(seed, 0, 0, 0);
    let model = AMONG_PEERS[seed as usize % AMONG_PEERS.len()];
    let conditions = link(rng.below(160).into(), rng.below(25).into(), rng.below(10));
    let (count, has_relay) = (2 + rng.below(4) as u8, model.needs_relay() || rng.below(2) == 0);
    println!("seed {seed}: {count} players, relay {has_relay}");
    let plan = plan(model).players(count, conditions.clone()).relay(has_relay);
    let mut trial = Trial::of(model, Yard::default(), setup(5).with_seed(seed), plan, conditions);
    let players = trial.players.clone();
    for _ in 0..6 {
        let (one, span) = (players[rng.below(count.into()) as usize], rng.below(4000).into());
        let side: Vec<_> = players.iter().copied().filter(|_| rng.below(2) == 0).collect();
        let fault = rng.below(5);
        println!("{:?}: fault {fault} for {span} ms, of {one:?} or {side:?}", trial.lab.now());
        match fault {
            0 => trial.lab.sleep(one, ms(span)),
            1 => trial.lab.suspend(one, ms(span)),
            2 => trial.lab.partition(&side),
            3 => trial.lab.partition(&[one]),
            _ => trial.lab.session_mut(one).set_hidden(true),
        }
        trial.run(span);
        trial.lab.heal();
        trial.lab.session_mut(one).set_hidden(false);
        trial.run(rng.below(2500).into());
    }
    trial.run(8000);
    trial.until(10_000, |trial| players.iter().all(|&it| trial.status(it) == Status::Playing));
    let hosts: Vec<_> = players.iter().map(|&it| trial.lab.session(it).host()).collect();
    assert!(hosts.iter().all(|&host| host == hosts[0]), "{hosts:?}");
    let before = trial.lab.server().tick();
    trial.run(2000);
    assert!(trial.lab.server().tick().since(before) > 80);
    trial.assert_sound();
}

#[test]
fn peers_come_together_again_after_any_weather() {
    // In the last, a host wakes and calls the roll just as its successor takes over.
    (0..15).chain([35]).for_each(weather);
}

#[test]
#[ignore = "needs a minute"]
fn peers_come_together_again_after_much_more_weather() {
    let failures: Vec<_> =
        (15..100).filter(|&seed| std::panic::catch_unwind(|| weather(seed)).is_err()).collect();
    assert_eq!(failures, []);
}

#[test]
fn naive_peers_are_caught_diverging() {
    let mut trial = Trial::new(Model::Naive, 2, link(60, 10, 0));
    assert!(trial.lab.desyncs() > 0);
    let found = trial.lab.session_mut(trial.players[1]).poll_divergence().unwrap();
    assert_eq!(found.differences()[0].component, "bodies");
}

#[test]
fn a_flaw_in_the_rules_is_named_by_its_field_on_both_sides_with_both_states() {
    for &model in AMONG_PEERS {
        let game = Yard { flawed_at: Some(200), ..Yard::default() };
        let mut trial =
            Trial::of(model, game, setup(2), plan(model).players(2, good_link()), good_link());
        assert_eq!(trial.lab.desyncs(), 0);
        trial.run(4000);
        let [first, second] = [0, 1].map(|seat| {
            let session = trial.lab.session_mut(trial.players[seat]);
            let found = session.poll_divergence().unwrap();
            assert!(session.poll_divergence().is_none(), "one is enough");
            found
        });
        assert!(
            first
                .to_string()
                .starts_with("peers differ after tick 224: entity 1v1, runners.taps: "),
            "{first}"
        );
        assert_eq!(first.differences().len(), 1);
        assert_eq!(
            first.worlds().map(World::hash),
            [1, 0].map(|side| second.worlds()[side].hash())
        );
        for (file, world) in first.replays().into_iter().zip(first.worlds()) {
            assert_eq!(
                Replay::open(file).unwrap().verify(&trial.game).unwrap().final_hash(),
                world.hash()
            );
        }
        assert!(trial.lab.desyncs() > 1);
    }
}

#[test]
fn server_only_scripts_are_refused_where_every_player_runs_the_rules() {
    let mut files = Files::new();
    files.insert("loot.server.rhai", "").unwrap();
    let start = |model, files: &Files| {
        let game = Yard { files: Some(files.clone()), ..Yard::default() };
        Lab::with_plan(game, setup(2), plan(model).players(2, good_link())).err()
    };
    let refusal =
        |model| Some(Unplayable::ServerOnlyScript { model, path: "loot.server.rhai".into() });
    for &model in INPUT_SYNC {
        assert_eq!(start(model, &files), refusal(model));
    }
    assert_eq!(start(Model::Host, &files), None);
    assert_eq!(start(Model::Host, &files.for_clients(|_, _| None)), refusal(Model::Host));
}

#[test]
fn a_party_that_cannot_play_is_told_why() {
    let start = |plan| Lab::with_plan(Yard::default(), setup(2), plan).err();
    let two = |model| plan(model).players(2, good_link());
    assert_eq!(start(plan(Model::Lockstep)), Some(Unplayable::Founders));
    assert_eq!(start(two(Model::Host).players(1, good_link())), Some(Unplayable::Founders));
    assert_eq!(start(two(Model::Async)), Some(Unplayable::NotAmongPeers(Model::Async)));
    let model = Model::RelayedLockstep;
    assert_eq!(start(two(model).relay(false)), Some(Unplayable::NoRelay(model)));
    assert_eq!(" Relayed-Lockstep".parse(), Ok(model));
    assert!(
        "lockstop".parse::<Model>().unwrap_err().to_string().contains("lockstep, relayed-lockstep")
    );
}

#[test]
fn the_same_seed_gives_the_same_match() {
    for &model in AMONG_PEERS {
        let [first, second] = [(); 2].map(|()| {
            let trial = Trial::new(model, 3, link(80, 20, 10));
            (trial.lab.server().world().hash(), trial.stats(trial.players[1]))
        });
        assert_eq!(first, second);
    }
}
