use core::time::Duration;

use midlane_touch::Phase::{Cancel, Down, Move, Up};
use midlane_touch::{Action, Point, Touch};

use crate::{Phone, tapped};

const THUMB: Point = Point::new(150.0, 300.0);
const RIGHT: Point = Point::new(1.0, 0.0);

#[test]
fn losing_focus_releases_stick_and_buttons_and_fires_no_skill() {
    let mut phone = Phone::new();
    phone.drag(0, THUMB, [64.0, 0.0]);
    phone.drag(1, phone.button(2), [-50.0, 0.0]);
    assert_eq!((phone.stick(), phone.held_buttons()), (RIGHT, vec![2]));

    phone.surface.handle_focus_lost(phone.now);
    phone.touch(1, Up, phone.button(2));

    assert_eq!((phone.stick(), phone.held_buttons()), (Point::ZERO, vec![]));
    assert_eq!(phone.actions(), []);
}

#[test]
fn a_touch_cancelled_by_the_system_releases_and_fires_no_skill() {
    let mut phone = Phone::new();
    phone.drag(0, THUMB, [64.0, 0.0]);
    phone.touch(1, Down, phone.button(1));
    phone.touch(0, Cancel, THUMB);
    phone.touch(1, Cancel, phone.button(1));

    assert_eq!((phone.stick(), phone.held_buttons()), (Point::ZERO, vec![]));
    assert_eq!(phone.actions(), []);
}

#[test]
fn while_the_stick_is_held_every_button_and_menu_works() {
    let mut phone = Phone::new();
    phone.drag(0, THUMB, [64.0, 0.0]);
    for button in 0..7 {
        phone.tap(1, phone.button(button));
        assert_eq!(phone.actions(), [tapped(button)]);
    }
    phone.tap(1, phone.button(7) + Point::new(-42.0, -42.0));
    assert_eq!(phone.actions(), [tapped(7)]);

    // The second is inside the stick's own zone.
    for menu in [Point::new(420.0, 30.0), Point::new(30.0, 170.0)] {
        phone.tap(1, menu);
        assert_eq!(phone.actions(), [Action::Tap(menu)]);
    }
    assert_eq!(phone.stick(), RIGHT);
}

#[test]
fn a_finger_that_lifts_over_another_button_releases_only_its_own() {
    let mut phone = Phone::new();
    phone.touch(0, Down, phone.button(5));
    phone.touch(1, Down, phone.button(6));
    phone.actions();

    phone.touch(0, Move, phone.button(6));
    phone.touch(0, Up, phone.button(6));

    assert_eq!(phone.held_buttons(), [6]);
    assert_eq!(phone.actions(), []);
}

#[test]
fn the_stick_rests_in_its_dead_zone_and_keeps_its_finger_across_the_screen() {
    let mut phone = Phone::new();
    phone.drag(0, THUMB, [6.0, 0.0]);
    assert_eq!(phone.stick(), Point::ZERO);

    phone.touch(0, Move, THUMB + Point::new(512.0, 0.0));
    assert_eq!((phone.stick(), phone.held_buttons()), (RIGHT, vec![]));
}

#[test]
fn a_drag_aims_and_a_long_drag_cancels() {
    let mut phone = Phone::new();
    let skill = phone.button(1);
    let up = Some(Point::new(0.0, -1.0));

    phone.drag(0, skill, [0.0, -128.0]);
    assert_eq!(phone.surface.buttons().nth(1).unwrap().drag, up);
    phone.touch(0, Up, skill + Point::new(0.0, -128.0));
    assert_eq!(phone.actions(), [Action::Cast { button: 1, drag: up }]);

    phone.drag(0, skill, [0.0, -250.0]);
    assert!(phone.surface.buttons().nth(1).unwrap().cancelling);
    phone.touch(0, Up, skill + Point::new(0.0, -250.0));
    assert_eq!(phone.actions(), []);
}

#[test]
fn a_held_button_repeats_at_its_interval_until_it_is_lifted() {
    let mut phone = Phone::new();
    phone.touch(0, Down, phone.button(0));
    let mut casts = 0;
    for _ in 0..100 {
        phone.now += Duration::from_millis(10);
        casts += phone.actions().len();
    }
    assert_eq!(casts, 1 + 1000 / 150);

    phone.touch(0, Up, phone.button(0));
    phone.now += Duration::from_secs(1);
    assert_eq!(phone.actions(), []);
}

#[test]
fn a_tap_delivered_twice_casts_once() {
    let mut phone = Phone::new();
    let tap = [phone.touch(0, Down, phone.button(1)), phone.touch(0, Up, phone.button(1))];
    tap.into_iter().for_each(|touch| phone.surface.handle_touch(touch));
    assert_eq!(phone.actions(), [tapped(1)]);
}

#[test]
fn a_landing_that_arrives_after_its_lift_presses_nothing() {
    let mut phone = Phone::new();
    phone.touch(0, Up, phone.button(1));
    phone.surface.handle_touch(Touch::new(0, Down, phone.button(1), Duration::ZERO));
    assert_eq!(phone.held_buttons(), []);
}

#[test]
fn controls_whose_lift_was_lost_obey_the_next_finger() {
    let mut phone = Phone::new();
    phone.drag(0, THUMB, [64.0, 0.0]);
    phone.touch(1, Down, phone.button(1));

    phone.tap(2, THUMB);
    phone.tap(3, phone.button(1));

    assert_eq!((phone.stick(), phone.held_buttons()), (Point::ZERO, vec![]));
    assert_eq!(phone.actions(), [tapped(1)]);
}

#[test]
fn a_thumb_whose_landing_was_lost_still_steers() {
    let mut phone = Phone::new();
    phone.touch(0, Move, THUMB);
    phone.touch(0, Move, THUMB + Point::new(64.0, 0.0));
    assert_eq!(phone.stick(), RIGHT);
}

#[test]
fn a_position_that_is_not_a_number_is_ignored() {
    let mut phone = Phone::new();
    phone.drag(0, THUMB, [64.0, 0.0]);
    phone.touch(0, Move, [f32::NAN, 0.0]);
    assert_eq!(phone.stick(), RIGHT);
}
