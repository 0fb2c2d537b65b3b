use midlane_math::{Fx, fx};
use midlane_sync::{LateInput, RoomOptions, SessionOptions};

use crate::{duel::*, rig::*};

fn rig(late_input: LateInput) -> Rig {
    let room = with(|room: &mut RoomOptions| room.late_input = late_input);
    Rig::with(setup(), link(100, 0, 0), room, SessionOptions::default())
}

/// Taps while the uplink is down for five ticks. Returns the taps that the server counts, and how
/// many ticks after the predicted one the last took effect.
fn late_tap(late_input: LateInput) -> (u16, i32) {
    let mut rig = rig(late_input);
    rig.input(act(Act::Tap));
    rig.cut(true, 80);
    let pressed = rig.predicted().fighters[rig.hero()].tapped_at;
    rig.run(1000);
    let fighter = rig.server().fighters[rig.hero()];
    assert_eq!(rig.predicted().fighters[rig.hero()].taps, fighter.taps);
    (fighter.taps, fighter.tapped_at.since(pressed))
}

#[test]
fn a_late_press_is_dropped_by_that_policy() {
    assert_eq!(late_tap(LateInput::Drop).0, 0);
}

#[test]
fn a_late_press_is_carried_to_a_later_tick_exactly_once() {
    let (taps, delay) = late_tap(LateInput::Carry);
    assert_eq!(taps, 1);
    assert!((1..=6).contains(&delay), "{delay} ticks");
}

#[test]
fn a_rewinding_server_applies_a_late_press_at_its_own_tick() {
    assert_eq!(late_tap(LateInput::Rewind(ms(150))), (1, 0));
}

#[test]
fn a_rewind_reaches_no_further_than_its_window() {
    assert_eq!(late_tap(LateInput::Rewind(ms(16))).0, 0);
}

#[test]
fn a_rewinding_server_ends_where_the_client_predicted_despite_an_outage() {
    let mut rig = rig(LateInput::Rewind(ms(200)));
    rig.input(east());
    rig.run(500);
    rig.input(Input::default());
    rig.cut(true, 150);
    let predicted = rig.predicted().bodies[rig.hero()].at;
    rig.run(1000);
    assert_eq!(rig.server().bodies[rig.hero()].at, predicted);
    assert_eq!(rig.stats().late_inputs, 0);
}

#[test]
fn one_lost_packet_costs_nothing_because_the_next_repeats_it() {
    let mut rig = rig(LateInput::Drop);
    rig.lab.set_conditions(rig.me, link(100, 0, 10), link(100, 0, 0));
    rig.conditions = link(100, 0, 0);
    rig.run(8000);
    let before = rig.stats().late_inputs;
    rig.input(act(Act::Tap));
    rig.cut(true, 16);
    rig.run(500);
    assert_eq!(rig.server().fighters[rig.hero()].taps, 1);
    assert_eq!(rig.stats().late_inputs, before);
}

#[test]
fn a_missing_input_repeats_the_stick_but_not_the_press_and_then_expires() {
    let mut rig = rig(LateInput::Drop);
    let start = rig.server().bodies[rig.hero()].at;
    rig.input(Input { act: Act::Tap, ..east() });
    rig.run(16);
    rig.cut(true, 2000);

    assert_eq!(rig.server().fighters[rig.hero()].taps, 1);
    // One real tick, and 16 repeated ones that cover 250 ms.
    let expected = SPEED * Fx::from_ratio(17 * 16, 1000);
    let moved = rig.server().bodies[rig.hero()].at.distance(start);
    assert!((moved - expected).abs() < fx!(0.01), "{moved} m");
}

#[test]
fn every_press_counts_exactly_once_on_a_link_that_loses_doubles_and_reorders() {
    for late_input in [LateInput::Carry, LateInput::Rewind(ms(200))] {
        let mut rig = rig(late_input);
        let bad = link(100, 30, 25).duplicate_ppm(200_000).reorder(100_000, ms(60));
        rig.lab.set_conditions(rig.me, bad.clone(), bad);
        for _ in 0..300 {
            rig.input(act(Act::Tap));
            rig.run(50);
        }
        rig.run(1000);
        assert_eq!(rig.server().fighters[rig.hero()].taps, 300, "{late_input:?}");
    }
}

#[test]
fn a_carried_press_is_judged_against_the_picture_that_it_was_aimed_at() {
    let mut bare = Bare::new();
    (0..5).for_each(|_| bare.tick(8, &[Input::default()]));
    let missed = bare.authority.simulation().tick() + 1;
    (0..3).for_each(|_| bare.tick(8, &[]));
    let late = bare.message(missed, 8, &[act(Act::Tap)]);
    bare.authority.handle_message(bare.now, 0, ms(100), &late).unwrap();
    bare.tick(8, &[Input::default()]);
    assert_eq!((bare.fighter(ME).taps, bare.fighter(ME).view_delay), (1, 11));
}
