use midlane_touch::{Action, Button, Corner, Layout, Phase, Point, Screen, Stick};

use crate::{PHONE, Phone, tapped};

#[test]
fn controls_keep_clear_of_the_notch_and_their_size_on_a_dense_screen() {
    let screen = Screen::new([1688.0, 780.0], 2.0).safe_area([0.0, 47.0, 21.0, 47.0]);
    let mut phone = Phone::with(Layout::moba(), screen);
    assert_eq!(phone.button(0), Point::new(844.0 - 47.0 - 62.0, 390.0 - 21.0 - 62.0));

    phone.tap(0, phone.button(3) * 2.0);
    assert_eq!(phone.actions(), [tapped(3)]);
}

#[test]
fn a_left_handed_layout_is_the_mirror_image() {
    let right = Phone::new();
    let left = Phone::with(Layout::moba().left_handed(true), Screen::new(PHONE, 1.0));
    for x in (0..844).step_by(7) {
        for y in (0..390).step_by(7) {
            let (x, y) = (x as f32, y as f32);
            let mirrored = left.surface.button_at(Point::new(PHONE[0] - x, y));
            assert_eq!(right.surface.button_at(Point::new(x, y)), mirrored);
        }
    }
    assert_eq!(left.surface.stick().unwrap().centre.x, PHONE[0] - 120.0);
}

#[test]
fn a_near_miss_presses_the_button_and_a_wide_one_does_not() {
    let phone = Phone::new();
    let above = |by: f32| phone.surface.button_at(phone.button(6) - Point::new(0.0, by));
    assert_eq!((above(22.0 + 10.0), above(22.0 + 20.0)), (Some(6), None));
}

#[test]
fn a_quarter_ring_covers_only_the_quarter_that_faces_inward() {
    let phone = Phone::new();
    let at = |x, y| phone.surface.button_at(phone.button(7) + Point::new(x, y));
    assert_eq!([at(-42.0, -42.0), at(42.0, -42.0), at(-42.0, 42.0)], [Some(7), None, None]);
}

#[test]
fn a_fixed_stick_reads_from_its_own_centre() {
    let layout = Layout::new().stick(Stick::fixed(Corner::BottomLeft, [100.0, 100.0], 50.0));
    let mut phone = Phone::with(layout, Screen::new(PHONE, 1.0));
    phone.touch(0, Phase::Down, [36.0, 290.0]);
    assert_eq!(phone.stick(), Point::new(-1.0, 0.0));
}

#[test]
fn without_a_stick_the_ground_takes_taps_and_holds() {
    let mut phone = Phone::with(Layout::new(), Screen::new(PHONE, 1.0));
    let ground = Point::new(120.0, 285.0);
    phone.tap(0, ground);
    phone.drag(0, ground, [100.0, 0.0]);
    assert_eq!(phone.actions(), [Action::Tap(ground)]);
    assert_eq!(phone.surface.held_point(), Some(Point::new(220.0, 285.0)));
}

#[test]
fn a_layout_is_read_from_a_file_and_survives_being_saved() {
    let text = r#"
        left_handed = true
        [[buttons]]
        corner = "bottom-right"
        offset = [72, 72]
        outline.round.radius = 44
        trigger.repeat_ms = 150
    "#;
    let button = Button::round(Corner::BottomRight, [72.0, 72.0], 44.0);
    let layout = Layout::new().button(button.repeating(core::time::Duration::from_millis(150)));
    assert_eq!(toml::from_str(text), Ok(layout.left_handed(true)));
    assert_eq!(toml::from_str(&toml::to_string(&Layout::moba()).unwrap()), Ok(Layout::moba()));

    let error = toml::from_str::<Layout>(&text.replace("offset", "ofset")).unwrap_err();
    assert!(error.to_string().contains("unknown field `ofset`"), "{error}");
}
