use core::time::Duration;

use journey_rules::{Contest, EventKind, Input, Journey, Realm};
use midlane::{
    combat::{CombatWorld, Intent, Pose, Slot},
    link::sim::Conditions,
    math::{Rng, Vec2},
    sync::{Lab, Player, RoomOptions, SessionOptions},
    world::{Frame, Seat, Setup, Simulation, Stick, Tick, World},
};

use crate::scene::*;

/// A player who runs into walls and presses everything, changing his mind twice a second, and who
/// now and then lets go and recalls.
fn restless(tick: Tick) -> Input {
    if tick.0 % 1200 >= 800 {
        return input(|it| it.recall = true);
    }
    let mut rng = Rng::new(1, tick.0 / 32, 0, 0);
    Input::from(Intent {
        stick: Stick::new(rng.angle().direction()),
        attack: rng.below(3) == 0,
        attack_aim: rng.angle().into(),
        cast: [Slot::None, Slot::First, Slot::Second, Slot::Fourth][rng.below(4) as usize],
        cast_aim: rng.angle().into(),
        ..Intent::default()
    })
}

/// What seat 0 predicts of its hero.
fn own(realm: &Realm) -> impl PartialEq + core::fmt::Debug + use<> {
    let hero = realm.entities.avatar(Seat(0));
    (realm.bodies[hero], realm.actors[hero], realm.returns[hero], realm.casters[hero].mana)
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
        let setup =
            all_as("wukong", setup(Contest::ThreeLanes, 10, tick_ms)).starting_at(Tick(start));
        let mut server = Simulation::<Journey>::new(QUIET.clone(), setup);
        let hero = server.world().entities.avatar(Seat(0));
        // Away from the fountain, whose mana is the authority's to give.
        server.world_mut().bodies[hero].at = Vec2::from_ints(-35, 0);
        assert_predicted(&mut server, 600);
    }
}

#[test]
fn once_he_knows_of_his_death_he_predicts_his_respawn() {
    let mut server = Simulation::<Journey>::new(QUIET.clone(), setup(Contest::OneLane, 1, 16));
    let realm = server.world_mut();
    let hero = realm.entities.avatar(Seat(0));
    (realm.bodies[hero].at, realm.units[hero].health) = (Vec2::from_ints(11, 0), 1);
    while server.world().actors[hero].pose != Pose::Dead {
        server.advance(&Frame::new(1));
    }
    let dead_ticks = server.world().returns[hero].respawn.ticks_left(server.tick());
    assert_predicted(&mut server, dead_ticks);
    assert!(server.world().is_standing(hero));
}

fn lab(setup: Setup) -> (Lab<Journey>, Vec<Player>) {
    let mut lab = Lab::new(JOURNEY.clone(), setup, RoomOptions::default());
    let link = Conditions::default().delay(Duration::from_millis(80));
    let join = |seat| lab.join(Some(Seat(seat)), link.clone(), SessionOptions::default());
    let players = (0..setup.seats()).map(join).collect();
    (lab, players)
}

#[test]
fn over_a_slow_link_an_untouched_hero_is_never_corrected() {
    let (mut lab, players) = lab(all_as("wukong", setup(Contest::OneLane, 1, 16)));
    lab.script(players[0], |_, tick| restless(tick));
    lab.run(Duration::from_secs(2));
    let before = lab.session(players[0]).stats().unwrap().clone();
    lab.run(Duration::from_secs(20));
    let after = lab.session(players[0]).stats().unwrap();
    assert!(after.casts >= before.casts + 3 && after.snapshots > before.snapshots + 300);
    assert_eq!(after.corrections, before.corrections);
}

#[test]
fn bots_fight_through_clients_that_are_sent_nothing_hidden() {
    let (mut lab, players) = lab(setup(Contest::OneLane, 6, 16));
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
