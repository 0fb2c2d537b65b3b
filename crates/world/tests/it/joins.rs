use midlane_math::Rng;
use midlane_world::*;

use crate::yard::*;

fn random_yard(seed: u64) -> Yard {
    let (mut world, mut rng) = (yard(), Rng::new(seed, 0, 0, 0));
    for index in 0..400 {
        let owner =
            [Team(0).into(), Team(1).into(), Seat(2).into(), Owner::Neutral][rng.below(4) as usize];
        let Ok(entity) = world.spawn(owner, (body(index), Health(index as i16), Asleep)) else {
            continue;
        };
        match rng.below(6) {
            0 => _ = world.bodies.remove(entity),
            1 => _ = world.healths.remove(entity),
            2 | 3 => _ = world.sleepers.remove(entity),
            4 => _ = world.despawn(world.entities.at(rng.below(278) as usize).unwrap_or_default()),
            _ => {}
        }
    }
    world
}

#[test]
fn a_join_gives_what_looking_each_entity_up_gives_in_slot_order() {
    for seed in 0..50 {
        let Yard { entities, mut bodies, mut healths, sleepers, heroes, .. } = random_yard(seed);
        let awake = entities.iter().filter(|&each| !sleepers.contains(each));
        let expected: Vec<_> = awake
            .filter_map(|each| Some((each, *bodies.get(each)?, healths.get(each).copied())))
            .collect();
        assert!(expected.len() > 50);

        let optional = join((&mut bodies, maybe(&mut healths), maybe(&heroes))).without(&sleepers);
        let found: Vec<_> =
            optional.map(|(each, body, health, _)| (each, *body, health.copied())).collect();
        assert_eq!(found, expected);

        let both = join((&healths, &bodies)).without(&sleepers).without(&heroes);
        let both: Vec<_> = both.map(|(each, health, body)| (each, *body, Some(*health))).collect();
        assert_eq!(both, expected.into_iter().filter(|row| row.2.is_some()).collect::<Vec<_>>());
    }
}

#[test]
fn a_cursor_lets_the_loop_spawn_and_despawn() {
    let mut world = yard();
    let [first, second, _] = [1, 2, 3].map(|x| world.spawn(Team(0), (body(x),)).unwrap());
    let (mut cursor, mut visited) = (Cursor::new(), Vec::new());
    while let Some(entity) = cursor.next(&world.bodies) {
        visited.push(world.bodies[entity]);
        if entity == first {
            world.despawn(first);
            world.despawn(second);
            world.spawn(Seat(0), (body(4),)).unwrap();
            world.spawn(Owner::Neutral, (body(5),)).unwrap();
        }
    }
    assert_eq!(visited, [1, 3, 5].map(body));
}
