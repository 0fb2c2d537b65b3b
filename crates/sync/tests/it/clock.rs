use midlane_sync::{Lab, RoomOptions, SessionOptions, Status};
use midlane_world::Tick;

use crate::{duel::*, rig::*};

#[test]
fn at_160_ms_a_client_leads_by_half_the_round_trip_and_one_frame() {
    let rig = Rig::new(link(160, 0, 0));
    assert!((94..=98).contains(&rig.lead_ms()), "{} ms", rig.lead_ms());
    assert_eq!(rig.stats().late_inputs, 0);
    assert!(
        rig.stats().lead.abs_diff(ms(96)) < ms(4),
        "its own estimate is {:?}",
        rig.stats().lead
    );
}

#[test]
fn inputs_are_rarely_late_and_the_lead_is_bounded_at_any_round_trip_and_tick_length() {
    for tick_ms in [7, 16, 33, 66] {
        for (rtt_ms, jitter_ms, loss) in
            [(0, 0, 0), (40, 5, 1), (100, 20, 10), (250, 40, 5), (400, 20, 10)]
        {
            let setup = setup().with_tick_ms(tick_ms).unwrap();
            let conditions = link(rtt_ms, jitter_ms, loss);
            let mut rig =
                Rig::with(setup, conditions, RoomOptions::default(), SessionOptions::default());
            rig.autoplay();
            let before = rig.stats();
            let lead_ms = (0..60).map(|_| (rig.run(500), rig.lead_ms()).1).sum::<u64>() / 60;
            let late = rig.stats().late_inputs - before.late_inputs;
            let ticks = rig.stats().ticks - before.ticks;

            let case = format!("{tick_ms} ms ticks, {rtt_ms} ms ±{jitter_ms}, {loss}% loss");
            assert!(late * 100 <= ticks, "{case}: {late} of {ticks} late");
            let most_ms = rtt_ms / 2 + jitter_ms + u64::from(60.max(3 * tick_ms));
            assert!(lead_ms <= most_ms, "{case}: leads by {lead_ms} ms");
        }
    }
}

#[test]
fn a_starved_buffer_shortens_frames_and_a_recovered_link_lengthens_them() {
    let mut rig = Rig::new(link(60, 0, 0));
    let frames = |rig: &mut Rig, uplink| {
        rig.lab.set_conditions(rig.me, uplink, link(60, 0, 0));
        (0..400).map(|_| (rig.run(20), rig.stats().frame.as_micros()).1).collect::<Vec<_>>()
    };
    let starved = frames(&mut rig, link(160, 0, 0));
    assert_eq!(starved.iter().min(), Some(&15_200));
    assert!((94..=98).contains(&rig.lead_ms()), "{} ms", rig.lead_ms());
    assert!((14..=18).contains(&rig.stats().input_slack_ms));

    let recovered = frames(&mut rig, link(60, 0, 0));
    assert_eq!(recovered.iter().max(), Some(&16_800));
    assert!((44..=48).contains(&rig.lead_ms()), "{} ms", rig.lead_ms());
}

#[test]
fn a_large_error_snaps_the_clock_either_way() {
    let mut rig = Rig::new(link(40, 0, 0));
    for (rtt_ms, lead_ms) in [(700, 360..=375), (40, 30..=110)] {
        rig.lab.set_conditions(rig.me, link(rtt_ms, 0, 0), link(40, 0, 0));
        // Dilation alone would need over six seconds.
        rig.run(1500);
        assert!(lead_ms.contains(&rig.lead_ms()), "{} ms at {rtt_ms}", rig.lead_ms());
    }
}

#[test]
fn after_a_minute_asleep_the_seat_is_still_held_and_play_resumes_at_once() {
    let mut rig = Rig::new(link(100, 0, 0));
    rig.lab.sleep(rig.me, ms(60_000));
    rig.run(60_000);
    assert_eq!(rig.lab.room().connected().collect::<Vec<_>>(), [ME]);

    rig.run(800);
    rig.input(act(Act::Tap));
    rig.run(200);
    assert_eq!(rig.lab.session(rig.me).status(), Status::Playing);
    assert_eq!(rig.server().fighters[rig.hero()].taps, 1);
    assert!((60..=72).contains(&rig.lead_ms()), "{} ms", rig.lead_ms());
}

#[test]
fn joining_a_match_that_has_run_for_days_sets_the_clock_within_a_second() {
    let days = Tick(5 * 24 * 3600 * 1000 / 16);
    let mut lab = Lab::new(Duel, setup().starting_at(days), RoomOptions::default());
    // Longer than the sixteen bits of a tick that an input carries can tell apart.
    lab.run(ms(540_000));
    let me = lab.join(Some(ME), link(160, 0, 0), SessionOptions::default());
    lab.run(ms(1000));
    assert!(lab.lead(me).unwrap().abs_diff(ms(96)) < ms(8), "{:?}", lab.lead(me));
    assert_eq!(lab.session(me).stats().unwrap().late_inputs, 0);
}

#[test]
fn nothing_happens_when_ticks_and_snapshot_numbers_wrap() {
    let setup = setup().with_tick_ms(50).unwrap().starting_at(Tick(u32::MAX - 300));
    let mut rig =
        Rig::with(setup, link(100, 0, 0), RoomOptions::default(), SessionOptions::default());
    rig.autoplay();
    let before = rig.stats();
    rig.run(50 * 600);
    let after = rig.stats();
    assert_eq!(after.snapshots - before.snapshots, 600);
    assert_eq!((after.corrections, after.late_inputs), (before.corrections, 0));
    assert_eq!(rig.lab.session(rig.me).malformed_messages(), 0);
}

#[test]
fn a_device_that_draws_four_frames_a_second_still_gets_every_press_through() {
    let mut rig = Rig::new(link(40, 0, 0));
    let frame = |rig: &mut Rig| {
        rig.lab.sleep(rig.me, ms(250));
        rig.run(250);
    };
    (0..20).for_each(|_| frame(&mut rig));
    let before = rig.stats().late_inputs;
    for _ in 0..20 {
        rig.input(act(Act::Tap));
        frame(&mut rig);
    }
    rig.run(1000);
    assert_eq!(rig.server().fighters[rig.hero()].taps, 20);
    assert_eq!(rig.stats().late_inputs, before);
}

#[test]
fn a_press_made_during_one_long_frame_is_not_lost() {
    let mut rig = Rig::new(link(40, 0, 0));
    rig.lab.sleep(rig.me, ms(600));
    rig.input(act(Act::Tap));
    rig.run(1500);
    assert_eq!(rig.server().fighters[rig.hero()].taps, 1);
}

#[test]
fn a_phone_whose_clock_stood_still_while_it_slept_plays_on_at_once() {
    for sleep_ms in [300, 700, 5000, 5250, 60_000] {
        let mut rig = Rig::new(link(100, 0, 0));
        rig.lab.suspend(rig.me, ms(sleep_ms));
        rig.run(sleep_ms + 1000);
        rig.input(act(Act::Tap));
        rig.run(300);
        assert_eq!(rig.server().fighters[rig.hero()].taps, 1, "after {sleep_ms} ms");
        assert!(rig.lead_ms() < 200, "{} ms ahead after {sleep_ms} ms", rig.lead_ms());
    }
}

#[test]
fn an_outage_just_after_the_clock_was_set_does_not_throw_it_ahead() {
    for awake_ms in (20..200).step_by(20) {
        let mut rig = Rig::new(link(40, 0, 0));
        rig.lab.suspend(rig.me, ms(600));
        rig.run(600 + awake_ms);
        rig.lab.partition(&[rig.me]);
        rig.run(900);
        rig.lab.heal();
        let lead_ms = (0..25).map(|_| (rig.run(20), rig.lead_ms()).1).max();
        assert!(lead_ms < Some(200), "{lead_ms:?} ms ahead, after {awake_ms} ms awake");
    }
}
