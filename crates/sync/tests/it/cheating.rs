use midlane_math::{Fx, Rng, Vec2, fx};
use midlane_world::{internal::Record, *};

use crate::{duel::*, rig::*};

fn distance_after(ticks: usize, inputs: &[Input]) -> Fx {
    let mut bare = Bare::new();
    (0..ticks).for_each(|_| bare.tick(0, inputs));
    bare.world().bodies[bare.world().entities.avatar(ME)].at.length()
}

#[test]
fn a_stick_beyond_its_range_is_no_faster() {
    // Both axes at -128, which no `Stick::new` gives: two changed fields, each of -128.
    let mut out = midlane_world::internal::BitWriter::default();
    out.bits(0b11, 2);
    (0..2).for_each(|_| out.number(254, 3));
    let mut bytes = Vec::new();
    out.finish(&mut bytes);
    let stick = Record::new(Duel.slots(&Setup::new(4).unwrap()))
        .read(&mut midlane_world::internal::BitReader::new(&bytes), Stick::CENTRE)
        .unwrap();
    assert_eq!(format!("{stick:?}"), "Stick { x: -128, y: -128 }");

    let forged = distance_after(100, &[Input { stick, ..Input::default() }]);
    assert!(forged <= distance_after(100, &[east()]) + fx!(0.002), "{forged} m");
}

#[test]
fn a_clock_that_runs_fast_is_no_faster() {
    assert_eq!(distance_after(100, &[east(); 128]), distance_after(100, &[east()]));
}

#[test]
fn an_input_cannot_be_taken_back_once_it_has_arrived() {
    let mut bare = Bare::new();
    bare.tick(0, &[Input::default(), act(Act::Tap)]);
    bare.tick(0, &[Input::default()]);
    assert_eq!(bare.fighter(ME).taps, 1);
}

#[test]
fn a_cast_on_cooldown_changes_nothing() {
    let mut once = [Input::default(); 100];
    once[0] = act(Act::Dash);
    assert_eq!(distance_after(100, &[act(Act::Dash)]), distance_after(100, &once));
}

#[test]
fn a_cast_at_an_unseen_target_changes_nothing() {
    let health_after_smite = |is_hidden: bool| {
        let mut bare = Bare::new();
        let target = bare.world().entities.avatar(FOE);
        if is_hidden {
            bare.authority.arrange(|world| world.insert(target, Cloak).unwrap());
        }
        (0..10).for_each(|_| bare.tick(0, &[Input::default()]));
        bare.tick(0, &[Input { target, ..act(Act::Smite) }]);
        bare.fighter(FOE).health
    };
    assert_eq!((health_after_smite(false), health_after_smite(true)), (99, 100));
}

#[test]
fn a_claimed_view_delay_is_cut_to_what_the_link_explains() {
    let applied = |claimed| {
        let mut bare = Bare::new();
        bare.tick(claimed, &[Input::default()]);
        bare.fighter(ME).view_delay
    };
    // 100 ms of round trip, three snapshot intervals and three ticks are 19 ticks.
    assert_eq!([10, 19, 25, u32::MAX].map(applied), [10, 19, 19, 19]);
}

#[test]
fn a_peer_without_a_seat_steers_no_one() {
    let hash_with = |stranger: Option<Input>| {
        let mut bare = Bare::new();
        for _ in 0..20 {
            if let Some(input) = stranger {
                let message = bare.message(bare.authority.simulation().tick() + 1, 0, &[input]);
                bare.authority.handle_message(bare.now, 5, ms(0), &message).unwrap();
            }
            bare.tick(0, &[Input::default()]);
        }
        bare.world().hash()
    };
    assert_eq!(hash_with(Some(east())), hash_with(None));
}

#[test]
fn no_bytes_from_a_player_harm_the_server_or_move_another_seat() {
    let others = |bare: &Bare| {
        bare.world().bodies.iter().skip(1).take(3).map(|(_, body)| body.at).collect::<Vec<Vec2>>()
    };
    let (mut noisy, mut quiet, mut rng) = (Bare::new(), Bare::new(), Rng::new(3, 0, 0, 0));
    let mut refused = 0;
    for _ in 0..500 {
        for _ in 0..20 {
            let mut bytes = noisy.message(
                noisy.authority.simulation().tick() + 2,
                3,
                &[east(), act(Act::Bolt)],
            );
            bytes.resize(rng.below(40) as usize + 1, 0xA5);
            let index = rng.below(bytes.len() as u32) as usize;
            bytes[index] = rng.below(256) as u8;
            refused +=
                u32::from(noisy.authority.handle_message(noisy.now, 0, ms(100), &bytes).is_err());
        }
        [&mut noisy, &mut quiet].into_iter().for_each(|bare| bare.tick(0, &[]));
    }
    assert!((1000..9000).contains(&refused), "{refused} of 10,000");
    assert_eq!(others(&noisy), others(&quiet));
}
