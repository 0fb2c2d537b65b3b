use midlane_world::*;

use crate::yard::*;

#[test]
fn a_spawn_takes_the_lowest_free_slot_of_its_owner() {
    let mut world = yard();
    let owners = [Seat(1).into(), Seat(1).into(), Team(1).into(), Team(1).into(), Owner::Neutral];
    let spawned = owners.map(|owner: Owner| world.spawn(owner, (body(0),)).unwrap());
    assert_eq!(spawned.map(Entity::slot), [1, 5, 78, 79, 148]);
    assert_eq!(spawned.map(|each| world.entities.owner(each)), owners);
    assert_eq!(world.entities.avatar(Seat(1)), spawned[0]);

    world.despawn(spawned[2]);
    assert_eq!(world.spawn(Team(1), (body(0),)).unwrap().slot(), 78);
}

#[test]
fn a_full_range_is_an_error_that_changes_nothing_and_spares_the_others() {
    let mut world = yard();
    for (owner, room) in
        [(Seat(0).into(), 2), (Team(0).into(), 70), (Owner::Neutral, 130), (Seat(9).into(), 0)]
    {
        (0..room).for_each(|_| _ = world.spawn(owner, (body(1),)).unwrap());
        let before = world.hash();
        assert_eq!(world.spawn(owner, (body(1),)), Err(WorldError::Full(owner)));
        assert_eq!(world.hash(), before);
    }
    assert!(world.spawn(Team(1), (body(1),)).is_ok());
}

#[test]
fn a_column_without_room_refuses_the_whole_spawn() {
    let mut world = yard();
    let error = world.spawn(Team(0), (body(1), Hero::default())).unwrap_err();
    assert_eq!(
        error.to_string(),
        "column `heroes` has no room for entity 8v1; raise its `capacity`"
    );
    assert_eq!(world.hash(), yard().hash());
}

#[test]
fn a_stale_id_finds_nothing_even_when_its_slot_is_in_use_again() {
    let mut world = yard();
    let old = world.spawn(Seat(0), (body(1),)).unwrap();
    world.despawn(old);
    let new = world.spawn(Seat(0), (body(2),)).unwrap();
    assert_eq!(new.slot(), old.slot());

    for stale in [old, Entity::NONE, Entity::from_bits(u32::MAX)] {
        assert!(world.bodies.get(stale).is_none() && world.bodies.remove(stale).is_none());
        assert_eq!(world.insert(stale, Health(1)), Err(WorldError::Gone(stale)));
        assert!(!world.despawn(stale));
    }
    assert_eq!(world.bodies[new], body(2));
}

#[test]
fn a_generation_that_wraps_skips_none() {
    let mut world = yard();
    for _ in 0..=u16::MAX {
        let entity = world.spawn(Seat(0), (Asleep,)).unwrap();
        assert!(!entity.is_none() && world.despawn(entity));
    }
}

#[test]
fn equal_states_have_equal_hashes_whatever_was_in_them_before() {
    let reach = |detour: i16| {
        let mut world = yard();
        let hero = world.spawn(Seat(0), (Hero::default(), Health(detour))).unwrap();
        let gone = world.spawn(Team(0), (body(detour.into()),)).unwrap();
        world.heroes[hero].buffs.push(Buff { stacks: detour as u8, ..Buff::default() }).unwrap();
        world.heroes[hero].buffs.pop();
        world.healths.remove(hero);
        world.despawn(gone);
        world
    };
    assert_eq!(reach(1).hash(), reach(2).hash());
    assert_eq!(diff(&reach(1), &reach(2)), []);
}

#[test]
fn a_restored_world_is_the_saved_one_down_to_its_next_ids() {
    let mut world = yard();
    let first = world.spawn(Team(0), (body(1), Health(5))).unwrap();
    let saved = world.snapshot();
    let play = |world: &mut Yard| {
        world.despawn(first);
        world.round += 1;
        (world.spawn(Team(0), (Asleep,)), world.hash())
    };
    let played = play(&mut world);
    assert_ne!(played.1, saved.hash());

    world.copy_from(&saved);
    assert_eq!((world.healths[first], world.hash()), (Health(5), saved.hash()));
    assert_eq!(play(&mut world), played);
}

#[test]
fn saving_over_any_earlier_world_gives_this_one_and_its_hash() {
    // Large enough for columns of several blocks.
    let slots = SLOTS.neutral(5000);
    let (mut world, mut saved) = (Yard::new(slots), Yard::new(slots));
    let mut rng = midlane_math::Rng::new(1, 0, 0, 0);
    (0..4000).for_each(|x| _ = world.spawn(Owner::Neutral, (body(x), Health(1))));
    for round in 0..60 {
        let entity = world.entities.at(148 + rng.below(4000) as usize).unwrap_or_default();
        match round % 4 {
            0 => _ = world.healths.remove(entity),
            1 => _ = world.insert(entity, body(-round)),
            2 => _ = world.despawn(entity),
            _ => _ = (world.despawn(entity), world.spawn(Owner::Neutral, (body(0), Health(1)))),
        }
        assert_eq!(world.save_into(&mut saved), world.hash());
        assert!(
            saved.bodies.iter().eq(world.bodies.iter())
                && saved.healths.iter().eq(world.healths.iter())
        );
        assert_eq!(saved.hash(), world.hash());
    }
}

#[test]
fn despawning_a_parent_takes_its_descendants_and_no_one_else() {
    let mut world = yard();
    let [cart, other] = [(); 2].map(|()| world.spawn(Owner::Neutral, (body(0),)).unwrap());
    let turret = world.spawn(Team(0), (Rider { mount: cart },)).unwrap();
    let flag = world.spawn(Seat(0), (Rider { mount: turret },)).unwrap();
    let walker = world.spawn(Seat(1), (Rider { mount: Entity::NONE },)).unwrap();
    assert_eq!((world.parent(flag), world.parent(walker)), (Some(turret), None));
    assert_eq!(world.children(cart).collect::<Vec<_>>(), [turret]);

    world.despawn(cart);
    assert_eq!(world.entities.iter().collect::<Vec<_>>(), [walker, other]);
}

#[test]
fn entities_that_ride_each_other_go_together() {
    let mut world = yard();
    let one = world.spawn(Team(0), (body(0),)).unwrap();
    let two = world.spawn(Team(0), (Rider { mount: one },)).unwrap();
    world.insert(one, Rider { mount: two }).unwrap();
    world.despawn(two);
    assert!(world.entities.is_empty());
}
