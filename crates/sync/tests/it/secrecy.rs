use midlane_math::{Vec2, fx};
use midlane_world::{internal::Audit, *};

use crate::{duel::*, rig::*};

#[test]
fn each_field_reaches_its_audience_and_no_one_else() {
    let rig = Rig::new(link(100, 0, 0));
    let known = |seat| {
        let Fighter { health, mana, gold, secret, .. } =
            rig.predicted().fighters[rig.server().entities.avatar(seat)];
        [health, mana, gold, secret]
    };
    assert_eq!(
        [known(ME), known(FRIEND), known(FOE)],
        [[100, 8, 7, 0], [100, 8, 0, 0], [100, 0, 0, 0]]
    );
    assert!(rig.predicted().trails.is_empty());
}

#[test]
fn a_hidden_entity_is_absent_and_a_reference_to_it_is_none() {
    let mut rig = Rig::new(link(100, 0, 0));
    let [hero, foe, friend] = [ME, FOE, FRIEND].map(|seat| rig.server().entities.avatar(seat));
    let targets = |rig: &Rig| [hero, friend].map(|each| rig.predicted().fighters[each].target);
    rig.arrange(|world, _, _| {
        [hero, friend].into_iter().for_each(|each| world.fighters[each].target = foe)
    });
    rig.run(300);
    assert_eq!(targets(&rig), [foe, foe]);

    rig.arrange(|world, _, _| {
        [foe, friend].into_iter().for_each(|each| world.insert(each, Cloak).unwrap())
    });
    rig.run(300);
    assert_eq!(targets(&rig), [Entity::NONE; 2]);
    assert!(!rig.picture().entities.contains(foe));
    assert!(rig.picture().entities.contains(friend), "a team always sees its own");
}

/// The plain text of what one player is sent in three seconds, with `meddle` run before each tick.
fn packets(mut meddle: impl FnMut(&mut Arena, u16)) -> Vec<Vec<u8>> {
    let mut bare = Bare::new();
    bare.authority.arrange(|world| world.insert(world.entities.avatar(Seat(3)), Cloak).unwrap());
    for tick in 0..190 {
        bare.authority.arrange(|world| meddle(world, tick));
        bare.tick(0, &[east()]);
    }
    bare.sent
}

#[test]
fn changing_only_hidden_state_leaves_the_enemys_packets_identical() {
    let meddled = packets(|world, tick| {
        let [hero, foe, hidden] = [ME, FOE, Seat(3)].map(|seat| world.entities.avatar(seat));
        world.fighters[hero].secret = tick;
        (world.fighters[foe].gold, world.fighters[foe].mana) = (tick, tick);
        world.fighters[foe].target = hidden;
        world.fighters[hidden].health = tick;
        // Units come, move and die in the fog, and their deaths are events.
        let unit =
            world.spawn(Team(1), (Body { at: Vec2::from_ints(tick.into(), 0) }, Cloak)).unwrap();
        world.insert(unit, Doom).unwrap();
    });
    let plain = packets(|_, _| {});
    assert_eq!(plain.len(), 60);
    assert_eq!(meddled, plain);

    let visible = packets(|world, tick| world.fighters[world.entities.avatar(FOE)].health = tick);
    assert_ne!(visible, plain);
}

#[test]
fn a_unit_that_dies_in_the_fog_is_not_mentioned_though_one_in_sight_is() {
    let mut rig = Rig::new(link(100, 0, 0));
    let [seen, unseen] = [(); 2].map(|()| rig.drifter(fx!(1), Default::default()));
    rig.run(300);
    // It enters the fog only a tick before it dies: between two snapshots.
    rig.arrange(|world, _, _| world.insert(unseen, Cloak).unwrap());
    rig.run(16);
    rig.arrange(|world, _, _| {
        [seen, unseen].into_iter().for_each(|each| world.insert(each, Doom).unwrap())
    });
    rig.run(500);
    let deaths = rig.notices().into_iter().filter(|notice| notice.event == Act::Die);
    assert_eq!(deaths.map(|notice| notice.source).collect::<Vec<_>>(), [seen]);
}

#[test]
fn the_audit_counts_what_a_careless_server_would_leak() {
    let mut truth = Simulation::<Duel>::new(Duel, Setup::new(2).unwrap());
    let world = truth.world_mut();
    let [hero, foe] = [ME, FOE].map(|seat| world.entities.avatar(seat));
    let mut held = world.snapshot();
    let leaks =
        |truth: &Arena, held: &Arena| Audit::default().leaks(&Duel, truth, held, ME, |_| true);
    _ = (held.trails.remove(hero), held.trails.remove(foe));
    // The hero's secret, and the foe's secret, gold and mana.
    assert_eq!(leaks(world, &held), 4);

    world.insert(foe, Cloak).unwrap();
    held.fighters[hero].target = foe;
    assert_eq!(leaks(world, &held), 6);
}
