use super::*;

#[test]
fn of_unread_actions_the_newest_32_are_kept() {
    let mut phone = Phone::new();
    phone.tap(0, phone.button(1));
    (1..=32).for_each(|finger| phone.tap(finger, phone.button(2)));
    assert_eq!(phone.actions(), [tapped(2); 32]);
}

#[test]
fn a_palm_of_idle_fingers_keeps_no_finger_from_a_button() {
    let mut phone = Phone::new();
    (0..20).for_each(|finger| _ = phone.touch(finger, Phase::Down, [500.0, 10.0]));
    phone.tap(20, phone.button(1));
    assert_eq!(phone.actions(), [tapped(1)]);
}
