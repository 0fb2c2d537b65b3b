use std::sync::atomic::{AtomicI32, Ordering};

use midlane_math::{Angle, Fx, fx};
use midlane_world::*;

use crate::yard::*;

/// A game with the fault that `plant` adds to its step.
struct Faulty {
    plant: fn(&mut Yard, &Step<Faulty>),
}

impl Game for Faulty {
    type World = Yard;
    type Input = ();
    type Event = ();

    fn setup(&self, world: &mut Yard, step: &Step<Self>) {
        step.seats().for_each(|seat| _ = world.spawn(seat, (body(0), Health(9))));
    }

    fn step(&self, world: &mut Yard, step: &Step<Self>) {
        for (entity, body) in world.bodies.simulated_mut(step) {
            body.at.x += step.rng(entity, 0).between(Fx::ZERO, Fx::ONE);
        }
        (self.plant)(world, step);
    }
}

fn check(plant: fn(&mut Yard, &Step<Faulty>)) -> Result<(), Desync> {
    Check::new(Faulty { plant }, Setup::new(2).unwrap())?.play_bots(50)
}

#[test]
fn sound_rules_pass_the_check() {
    assert_eq!(check(|_, _| {}), Ok(()));
}

#[test]
fn state_kept_in_a_static_is_caught_with_the_field_named() {
    static STEPS: AtomicI32 = AtomicI32::new(0);
    let desync = check(|world, step| {
        if step.tick().0 >= 7 {
            world.bodies[world.entities.avatar(Seat(1))].at.y =
                fx!(0.5) * STEPS.fetch_add(1, Ordering::Relaxed);
        }
    });
    assert_eq!(
        desync.unwrap_err().to_string(),
        "desync at tick 7\n  entity 1v1, bodies.at.y: 0 against 0.5"
    );
}

#[test]
fn state_kept_in_scratch_memory_is_caught_too() {
    let desync = check(|world, step| {
        let mut steps = step.scratch(|| 0u32);
        *steps += 1;
        world.round = *steps;
    });
    assert_eq!(desync.unwrap_err().to_string(), "desync at tick 1\n  round: 1 against 2");
}

#[test]
fn a_diff_names_every_kind_of_field_with_both_values() {
    let mut left = yard();
    let hero = left.spawn(Seat(0), (Hero::default(), Health(3), Asleep)).unwrap();
    let mut right = left.snapshot();
    let target = right.spawn(Team(0), (body(1),)).unwrap();
    right.heroes[hero] = Hero {
        target,
        facing: Angle::from_raw(1 << 14),
        mood: Mood::Angry,
        is_armed: true,
        ..Hero::default()
    };
    right.heroes[hero].buffs.push(Buff { stacks: 2, ..Buff::default() }).unwrap();
    right.healths[hero].0 = -4;
    right.sleepers.remove(hero);
    right.round = 5;

    let lines: Vec<_> = diff(&left, &right).iter().map(ToString::to_string).collect();
    let expected = [
        "entity 8v1, entities: never used against 8v1 alive",
        "entity 0v1, healths: 3 against -4",
        "entity 0v1, sleepers: present against absent",
        "entity 0v1, heroes.buffs.len: 0 against 1",
        "entity 0v1, heroes.buffs[0].stacks: 0 against 2",
        "entity 0v1, heroes.target: none against 8v1",
        "entity 0v1, heroes.facing: 0° against 90°",
        "entity 0v1, heroes.mood: Calm against Angry",
        "entity 0v1, heroes.is_armed: false against true",
        "round: 0 against 5",
    ];
    assert_eq!(lines, expected);
}
