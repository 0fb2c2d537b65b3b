use midlane_math::{Fx, Vec2, fx};
use midlane_sync::{RoomOptions, SessionOptions};
use midlane_world::*;

use crate::{duel::*, rig::*};

#[test]
fn the_own_hero_answers_within_a_tick_at_400_ms() {
    let mut rig = Rig::new(link(400, 0, 0));
    let (hero, start) = (rig.hero(), rig.picture().bodies.iter().next().unwrap().1.at);
    rig.input(east());
    rig.run(20);
    assert!(rig.picture().bodies[hero].at.x > start.x);
    assert_eq!(rig.server().bodies[hero].at, start);
}

#[test]
fn an_untouched_hero_is_never_corrected_when_no_input_is_late() {
    let mut rig = Rig::new(link(160, 0, 0));
    rig.lab.set_conditions(rig.me, link(160, 0, 0), link(160, 40, 30));
    rig.autoplay();
    let before = rig.stats();
    rig.run(60_000);
    assert!(rig.own_notices().len() > 20, "it dashed and threw");
    assert_eq!((rig.stats().late_inputs, rig.stats().corrections), (0, before.corrections));
}

#[test]
fn damage_reaches_the_client_and_is_no_misprediction() {
    let mut rig = Rig::new(link(100, 0, 0));
    let before = rig.stats().corrections;
    rig.arrange(|world, hero, _| world.fighters[hero].health = 40);
    rig.run(200);
    assert_eq!(rig.predicted().fighters[rig.hero()].health, 40);
    assert_eq!(rig.stats().corrections, before);
}

#[test]
fn dash_during_unseen_freeze_restores_position_and_cooldown() {
    let mut rig = Rig::new(link(200, 0, 0));
    let (hero, before) = (rig.hero(), rig.stats().corrections);
    let start = rig.server().bodies[hero].at;
    rig.arrange(|world, hero, now| world.fighters[hero].frozen = Timer::until(now + 60));
    rig.input(act(Act::Dash));
    rig.run(90);
    assert!(rig.predicted().bodies[hero].at.x > start.x + fx!(1));
    assert_ne!(rig.predicted().fighters[hero].cooldown, Timer::OFF);

    rig.film(hero, 150);
    assert_eq!(rig.picture().bodies[hero].at, start);
    assert_eq!(rig.predicted().fighters[hero].cooldown, Timer::OFF);
    assert_eq!(rig.stats().corrections, before + 1);
}

#[test]
fn there_is_one_projectile_whether_the_servers_comes_on_time_or_late() {
    for outage_ms in [0, 80] {
        let mut rig = Rig::new(link(160, 0, 0));
        let own = |world: &Arena| {
            let bolts = world.bolts.iter().map(|(bolt, _)| bolt);
            bolts.filter(|&bolt| world.entities.owner(bolt) == Owner::Seat(ME)).collect::<Vec<_>>()
        };
        rig.input(act(Act::Bolt));
        rig.cut(true, outage_ms);
        rig.run(16);
        let predicted = own(rig.picture());
        assert_eq!(predicted.len(), 1);
        for _ in 0..60 {
            rig.run(10);
            let drawn = own(rig.picture());
            assert!(drawn == predicted || (outage_ms > 0 && drawn.is_empty()), "{drawn:?}");
        }
        assert_eq!((own(rig.picture()), own(rig.server())), (predicted.clone(), predicted));
    }
}

#[test]
fn a_spawn_that_only_the_server_made_leaves_the_next_predicted_id_right() {
    let mut rig = Rig::new(link(100, 0, 0));
    rig.arrange(|world, _, _| {
        let unseen = world.spawn(ME, (Body::default(),)).unwrap();
        world.despawn(unseen);
    });
    rig.run(300);
    rig.input(act(Act::Bolt));
    rig.run(16);
    let predicted = rig.predicted().entities.at(4).unwrap();
    rig.run(200);
    assert!(rig.server().bolts.contains(predicted));
}

#[test]
fn a_cart_is_predicted_to_the_bit_by_all_who_see_it() {
    let mut rig = Rig::new(link(160, 0, 0));
    let mut cart = Entity::NONE;
    let velocity = Vec2::new(fx!(1.2345), Fx::ZERO);
    rig.arrange(|world, _, _| {
        cart = world.spawn(Owner::Neutral, (Body::default(), Cart(velocity))).unwrap()
    });
    rig.run(500);
    let (tick, predicted) =
        (rig.lab.session(rig.me).tick().unwrap(), rig.predicted().bodies[cart].at);
    assert!(tick.since(rig.lab.server().tick()) > 4);
    while rig.lab.server().tick() != tick {
        rig.run(1);
    }
    assert_eq!(rig.server().bodies[cart].at, predicted);
}

/// Shoots ten times at where a running foe is drawn, and returns the hits.
fn hits(most_view_delay_ms: u64) -> u16 {
    let room = with(|room: &mut RoomOptions| room.max_view_delay = ms(most_view_delay_ms));
    let mut rig = Rig::with(setup(), link(160, 0, 0), room, SessionOptions::default());
    let runner = rig.lab.join(Some(FOE), link(20, 0, 0), SessionOptions::default());
    rig.lab.script(runner, |_, _| east());
    rig.run(2000);
    let foe = rig.server().entities.avatar(FOE);
    for _ in 0..10 {
        let aim = rig.picture().bodies[foe].at;
        rig.input(Input { aim, ..act(Act::Shoot) });
        rig.run(300);
    }
    100 - rig.server().fighters[foe].health
}

#[test]
fn a_shot_hits_what_the_shooter_saw_and_misses_without_lag_compensation() {
    assert_eq!((hits(400), hits(0)), (10, 0));
}

#[test]
fn an_inspector_is_told_the_field_behind_a_correction_and_where_the_bits_went() {
    let mut rig = Rig::new(link(100, 0, 0));
    let inspect = |rig: &mut Rig| rig.lab.session_mut(rig.me).inspect().unwrap().clone();
    inspect(&mut rig);
    rig.run(500);
    assert!(inspect(&mut rig).corrections.is_empty());
    rig.arrange(|world, hero, now| world.fighters[hero].frozen = Timer::until(now + 60));
    rig.run(500);

    let insight = inspect(&mut rig);
    let causes = insight.corrections.iter().flat_map(|(_, fields)| fields);
    let causes: Vec<_> = causes.map(|it| (it.component, it.field.split('.').next())).collect();
    assert_eq!(causes, [("fighters", Some("frozen"))]);
    let bits = |name| insight.bits.iter().find(|(part, _)| *part == name).unwrap().1;
    assert!(bits("bodies") > bits("bolts") && bits("bolts") > 0 && bits("carts") == 0);
}
