use std::collections::BTreeMap;

use midlane_math::{Angle, fx};
use midlane_sync::{Fate, LateInput, RoomOptions, SessionOptions};
use midlane_world::*;

use crate::{duel::*, rig::*};

fn fates(rig: &mut Rig) -> Vec<Fate> {
    let notices = rig.own_notices();
    assert!(notices.iter().all(|notice| notice.id == notices[0].id), "{notices:?}");
    notices.iter().map(|notice| notice.fate).collect()
}

#[test]
fn a_tick_replayed_many_times_plays_its_sound_once_and_is_confirmed_once() {
    let mut rig = Rig::new(link(400, 0, 0));
    rig.input(act(Act::Dash));
    rig.run(300);
    assert_eq!(fates(&mut rig), [Fate::Predicted]);
    rig.run(2000);
    assert_eq!(fates(&mut rig), [Fate::Confirmed]);
}

#[test]
fn a_press_that_the_server_takes_late_is_still_the_same_event() {
    for late_input in [LateInput::Carry, LateInput::Rewind(ms(150))] {
        let room = with(|room: &mut RoomOptions| room.late_input = late_input);
        let mut rig = Rig::with(setup(), link(160, 0, 0), room, SessionOptions::default());
        rig.input(act(Act::Dash));
        rig.cut(true, 80);
        rig.run(2000);
        assert_eq!(fates(&mut rig), [Fate::Predicted, Fate::Confirmed], "{late_input:?}");
    }
}

#[test]
fn a_prediction_that_the_server_refuses_is_cancelled() {
    let mut rig = Rig::new(link(200, 0, 0));
    rig.arrange(|world, hero, now| world.fighters[hero].frozen = Timer::until(now + 60));
    rig.input(act(Act::Dash));
    rig.run(2000);
    assert_eq!(fates(&mut rig), [Fate::Predicted, Fate::Cancelled]);
}

#[test]
fn an_interpolated_units_effect_plays_when_the_picture_reaches_it_not_on_arrival() {
    let mut rig = Rig::new(link(100, 0, 0));
    // Loss lengthens the delay, which sets arrival and picture well apart.
    rig.lab.set_conditions(rig.me, link(100, 0, 0), link(100, 0, 40));
    let unit = rig.drifter(fx!(1), Angle::ZERO);
    rig.run(5000);
    rig.lab.set_conditions(rig.me, link(100, 0, 0), link(100, 0, 0));
    rig.arrange(|world, _, _| world.insert(unit, Doom).unwrap());

    let mut first = [None; 3];
    for elapsed in (0..600).step_by(4) {
        rig.run(4);
        let heard = rig
            .notices()
            .iter()
            .any(|notice| notice.source == unit && notice.fate == Fate::Happened);
        let signs = [
            !rig.predicted().entities.contains(unit),
            heard,
            !rig.picture().entities.contains(unit),
        ];
        first
            .iter_mut()
            .zip(signs)
            .for_each(|(first, sign)| *first = first.or(sign.then_some(elapsed)));
    }
    let [arrived, heard, vanished]: [i32; 3] = first.map(Option::unwrap);
    assert!(heard > arrived + 40, "arrived at {arrived} ms, heard at {heard} ms");
    assert!((heard - vanished).abs() <= 64, "heard at {heard} ms, vanished at {vanished} ms");
}

#[test]
fn on_a_bad_link_each_event_is_told_once_and_each_prediction_is_settled() {
    let mut rig = Rig::new(link(150, 40, 20).duplicate_ppm(100_000));
    rig.autoplay();
    let mut stories = BTreeMap::<_, Vec<_>>::new();
    let mut others = Vec::new();
    for second in 0..62 {
        if second == 60 {
            rig.lab.script(rig.me, |_, _| Input::default());
        }
        rig.run(1000);
        for notice in rig.notices() {
            stories.entry(notice.id).or_default().push(notice.fate);
            others.extend((notice.source != rig.hero()).then_some((notice.tick.0, notice.source)));
        }
    }
    let told = |story: &[Fate]| stories.values().filter(|each| *each == story).count();
    let (confirmed, happened) =
        (told(&[Fate::Predicted, Fate::Confirmed]), told(&[Fate::Happened]));
    assert!(confirmed > 50 && happened > 150, "{confirmed} confirmed, {happened} happened");
    assert_eq!(confirmed + happened + told(&[Fate::Predicted, Fate::Cancelled]), stories.len());
    assert!(others.is_sorted_by(|a, b| a < b), "others' events come once each, in order");
}
