use core::time::Duration;

use journey_rules::{Cast, EventKind, Input, Journey, Pose, Realm};
use midlane::{
    link::sim::Conditions,
    math::{Rng, Vec2},
    sync::{Lab, RoomOptions, SessionOptions},
    world::{Frame, Seat, Setup, Simulation, Stick, Tick, World},
};

use crate::scene::*;

/// A player who runs into walls and presses everything, changing his mind twice a second.
fn restless(tick: Tick) -> Input {
    let mut rng = Rng::new(1, tick.0 / 32, 0, 0);
    Input {
        stick: Stick::new(rng.angle().direction()),
        attack: rng.below(3) == 0,
        attack_aim: rng.angle().into(),
        cast: [Cast::None, Cast::Dash, Cast::Hook][rng.below(3) as usize],
        cast_aim: rng.angle().into(),
        ..Input::default()
    }
}

/// All that seat 0 predicts.
fn own(realm: &Realm) -> impl PartialEq + core::fmt::Debug + use<> {
    let hero = realm.entities.avatar(Seat(0));
    let mut hooks =
        realm.hooks.iter().filter(|(it, _)| realm.entities.owner(*it) == Seat(0).into());
    let hook = hooks.next().map(|(entity, hook)| (entity, *hook, realm.bodies[entity]));
    (realm.bodies[hero], realm.heroes[hero], realm.cooldowns[hero], realm.statuses[hero], hook)
}

/// From the server's present on, a client that hears nothing more agrees with it on every tick.
fn assert_predicted(server: &mut Simulation<Journey>, ticks: u32) {
    let setup = *server.setup();
    let mut client = Simulation::<Journey>::predicting(server.game().clone(), setup, Some(Seat(0)));
    client.restore(server.world(), server.tick());
    let others: Vec<_> = client.world().entities.iter().skip(1).collect();
    others.into_iter().for_each(|other| _ = client.world_mut().despawn(other));

    let mut frame = Frame::new(setup.seats());
    for _ in 0..ticks {
        frame[Seat(0)].input = restless(server.tick());
        server.advance(&frame);
        client.advance(&frame);
        assert_eq!(own(client.world()), own(server.world()), "after tick {}", server.tick());
    }
}

#[test]
fn an_untouched_hero_is_predicted_to_the_bit_from_nothing_but_himself() {
    for (tick_ms, start) in [(7, 0), (16, u32::MAX - 700), (66, 0)] {
        let setup = Setup::new(10).unwrap().with_tick_ms(tick_ms).unwrap().starting_at(Tick(start));
        assert_predicted(&mut Simulation::new(JOURNEY.clone(), setup), 20_000 / tick_ms);
    }
}

#[test]
fn once_he_knows_of_a_pull_a_knock_back_or_his_death_he_predicts_the_rest() {
    for (skill, health, pose) in [
        (Cast::Hook, 500, Pose::Pulled),
        (Cast::Dash, 500, Pose::KnockedBack),
        (Cast::Dash, 1, Pose::Dead),
    ] {
        let mut server = Simulation::<Journey>::new(QUIET.clone(), Setup::new(2).unwrap());
        let realm = server.world_mut();
        let [victim, enemy] = [0, 1].map(|seat| realm.entities.avatar(Seat(seat)));
        realm.bodies[victim].at = Vec2::from_ints(-20, 0);
        realm.bodies[enemy].at = Vec2::from_ints(-15, 0);
        realm.units[victim].health = health;
        let mut frame = Frame::new(2);
        server.advance(&frame);
        frame[Seat(1)].input = cast(skill, WEST);
        let mut is_struck = || {
            server.advance(&frame);
            server.world().heroes[victim].pose == pose
        };
        assert!((0..60).any(|_| is_struck()));

        // Out of the way, so that nothing touches anything again.
        server.world_mut().bodies[enemy].at = Vec2::from_ints(45, 0);
        assert_predicted(&mut server, 700);
        assert!(server.world().is_standing(victim));
    }
}

fn lab(seats: u32, players: u8) -> (Lab<Journey>, Vec<midlane::sync::Player>) {
    let mut lab = Lab::new(JOURNEY.clone(), Setup::new(seats).unwrap(), RoomOptions::default());
    let link = Conditions::default().delay(Duration::from_millis(80));
    let join = |seat| lab.join(Some(Seat(seat)), link.clone(), SessionOptions::default());
    let players = (0..players).map(join).collect();
    (lab, players)
}

#[test]
fn over_a_slow_link_an_untouched_hero_is_never_corrected() {
    let (mut lab, players) = lab(1, 1);
    lab.script(players[0], |_, tick| restless(tick));
    lab.run(Duration::from_secs(2));
    let before = lab.session(players[0]).stats().unwrap().clone();
    lab.run(Duration::from_secs(20));
    let after = lab.session(players[0]).stats().unwrap();
    assert!(after.casts >= before.casts + 4 && after.snapshots > before.snapshots + 300);
    assert_eq!(after.corrections, before.corrections);
}

#[test]
fn bots_fight_through_clients_that_are_sent_nothing_hidden() {
    let (mut lab, players) = lab(4, 4);
    let mut has_been_hit = false;
    for _ in 0..30 {
        lab.run(Duration::from_secs(1));
        let session = lab.session_mut(players[0]);
        while let Some(notice) = session.poll_event() {
            has_been_hit |= notice.event.kind == EventKind::Hit;
        }
    }
    let displacements =
        players.iter().map(|&player| lab.session(player).stats().unwrap().displacements);
    assert!(has_been_hit && displacements.sum::<u64>() >= 2);
    assert_eq!(lab.hidden_leaks(), 0);
}
