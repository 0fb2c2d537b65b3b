use midlane_math::{Angle, Fx, Rng, Vec2, fx};
use midlane_sync::{RoomOptions, SessionOptions};
use midlane_world::*;

use crate::{duel::*, rig::*};

fn down_bytes_in(rig: &mut Rig, millis: u64) -> u64 {
    let received = |rig: &Rig| rig.lab.session(rig.me).link_stats().received.bytes;
    let before = received(rig);
    rig.run(millis);
    received(rig) - before
}

fn crowd(budget_bytes_per_s: u32, conditions: midlane_link::sim::Conditions) -> (Rig, Vec<Entity>) {
    let room = with(|room: &mut RoomOptions| room.budget_bytes_per_s = budget_bytes_per_s);
    let mut rig = Rig::with(setup(), conditions, room, SessionOptions::default());
    let crowd = (0..250).map(|index| rig.drifter(fx!(3), Angle::from_raw(100 + index))).collect();
    rig.run(4000);
    (rig, crowd)
}

/// Whether the client holds each neutral that the server has, and no other, within its precision.
fn agrees(rig: &Rig) -> bool {
    let neutrals = |world: &Arena| {
        let bodies =
            world.bodies.iter().filter(|&(each, _)| world.entities.owner(each) == Owner::Neutral);
        let seen = bodies.filter(|&(each, _)| !world.cloaks.contains(each));
        seen.map(|(each, body)| (each, body.at.x.raw() >> 9, body.at.y.raw() >> 9))
            .collect::<Vec<_>>()
    };
    neutrals(rig.server()) == neutrals(rig.predicted())
}

#[test]
fn what_does_not_change_costs_nothing() {
    let mut rig = Rig::new(link(100, 0, 0));
    let alone = down_bytes_in(&mut rig, 10_000);
    (0..250).for_each(|_| _ = rig.drifter(Fx::ZERO, Angle::ZERO));
    rig.run(3000);
    assert!(agrees(&rig));
    let crowded = down_bytes_in(&mut rig, 10_000);
    assert!(crowded < alone + alone / 20, "{crowded} bytes against {alone}");
}

#[test]
fn a_busy_scene_stays_within_the_budget_with_heroes_first_and_no_one_starved() {
    let (mut rig, crowd) = crowd(4000, link(100, 0, 0));
    let headers = 20 * 56;
    assert!(down_bytes_in(&mut rig, 10_000) <= 10 * (4000 + headers));

    let foe = rig.server().entities.avatar(FOE);
    let watched: Vec<_> = [foe].into_iter().chain(crowd).collect();
    let mut updates = vec![0; watched.len()];
    for _ in 0..100 {
        let before: Vec<_> = watched.iter().map(|&each| rig.predicted().bodies[each].at).collect();
        rig.run(50);
        for ((count, before), &each) in updates.iter_mut().zip(before).zip(&watched) {
            *count += u32::from(rig.predicted().bodies[each].at != before);
        }
    }
    let (least, most) = (updates[1..].iter().min().unwrap(), updates[1..].iter().max().unwrap());
    assert!(*least >= 5 && updates[0] > 2 * most, "foe {}, others {least} to {most}", updates[0]);
    assert!(rig.stats().staleness.percentile(99) > ms(200), "the report owns up to the wait");
}

#[test]
fn a_deferred_entity_is_never_drawn_going_backwards() {
    let (mut rig, _) = crowd(4000, link(100, 0, 0));
    let unit = rig.drifter(fx!(3), Angle::ZERO);
    rig.run(2000);
    let film = rig.film(unit, 500);
    assert!(film.windows(2).all(|pair| pair[1].x > pair[0].x - fx!(0.02)), "{film:?}");
}

#[test]
fn after_any_churn_on_a_bad_link_the_client_ends_with_the_servers_world() {
    for seed in 0..6 {
        let mut rng = Rng::new(seed, 0, 0, 0);
        let bad = link(40 + 60 * seed, 30, 20)
            .duplicate_ppm(50_000)
            .outage_every(ms(3000), ms(200 * seed));
        let (mut rig, _) = crowd([2000, 5000, 50_000][seed as usize % 3], bad);
        for _ in 0..200 {
            rig.arrange(|world, _, _| {
                for _ in 0..10 {
                    let entity =
                        world.entities.at(24 + rng.below(300) as usize).unwrap_or_default();
                    match rng.below(6) {
                        0 => _ = world.despawn(entity),
                        1 => _ = world.insert(entity, Cloak),
                        2 => _ = world.cloaks.remove(entity),
                        3 => _ = world.insert(entity, Cart(Vec2::ZERO)),
                        4 => _ = world.carts.remove(entity),
                        _ => {
                            _ = world.spawn(Owner::Neutral, (Body { at: rng.in_circle(fx!(900)) },))
                        }
                    }
                }
            });
            rig.run(30);
        }
        rig.arrange(|world, _, _| {
            world.drifts.iter_mut().for_each(|(_, drift)| drift.0 = Vec2::ZERO)
        });
        rig.lab.set_conditions(rig.me, link(100, 0, 0), link(100, 0, 0));
        rig.run(10_000);
        assert!(agrees(&rig), "seed {seed}");
        assert_eq!(rig.lab.desyncs(), 0, "seed {seed}");
        assert_eq!((rig.lab.hidden_leaks(), rig.lab.session(rig.me).malformed_messages()), (0, 0));
    }
}

#[test]
fn on_a_link_too_slow_for_any_baseline_events_do_not_crowd_the_entities_out() {
    let mut rig = Rig::new(link(100, 0, 0));
    (0..30).for_each(|_| _ = rig.drifter(Fx::ZERO, Angle::ZERO));
    rig.lab.set_conditions(rig.me, link(1400, 0, 0), link(1400, 0, 0));
    rig.lab.script(rig.me, |_, _| act(Act::Tap));
    rig.run(20_000);
    assert!(agrees(&rig));
}

#[test]
fn a_snapshot_that_cannot_fit_a_datagram_still_arrives() {
    let mut rig = Rig::new(link(100, 0, 0));
    let mut rng = Rng::new(1, 0, 0, 0);
    rig.arrange(|world, _, _| {
        // No cart may wait, and these take several datagrams.
        let mut cart = || (Body { at: rng.in_circle(fx!(900)) }, Cart(Vec2::ZERO));
        (0..300).for_each(|_| _ = world.spawn(Owner::Neutral, cart()).unwrap());
    });
    rig.run(1000);
    assert!(agrees(&rig));
}

#[test]
fn the_same_seed_gives_the_same_match_and_the_same_traffic() {
    let run = |seed| {
        let setup = setup().with_seed(seed);
        let mut rig =
            Rig::with(setup, link(160, 20, 10), RoomOptions::default(), SessionOptions::default());
        rig.autoplay();
        rig.run(5000);
        (rig.server().hash(), rig.stats(), rig.lab.session(rig.me).link_stats())
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).0, run(2).0);
}

#[test]
fn an_entity_too_large_for_the_budget_still_gets_its_turn() {
    let (mut rig, _) = crowd(1000, link(100, 0, 0));
    let foe = rig.server().entities.avatar(FOE);
    rig.arrange(|world, _, now| {
        let (far, fighter) = (Timer::until(now + (1 << 30)), &mut world.fighters[foe]);
        (fighter.dashing, fighter.frozen, fighter.pushed, fighter.tapped_at) =
            (far, far, far, now - (1 << 30));
    });
    rig.run(20_000);
    assert_eq!(rig.predicted().fighters[foe].frozen, rig.server().fighters[foe].frozen);
}

#[test]
fn a_death_does_not_wait_even_when_its_slot_is_taken_at_once() {
    let (mut rig, crowd) = crowd(4000, link(100, 0, 0));
    for &doomed in &crowd[..10] {
        rig.arrange(|world, _, _| _ = world.despawn(doomed));
        assert_eq!(rig.drifter(fx!(3), Angle::ZERO).slot(), doomed.slot());
        rig.run(120);
        assert!(!rig.predicted().entities.contains(doomed));
    }
}
