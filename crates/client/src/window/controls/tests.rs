use midlane_render::Scene;
use midlane_touch::{Layout, Phase, Screen, Touch};

use super::*;
use crate::window::gamepad::PadState;

const NOW: Duration = Duration::from_secs(1);
const LATER: Duration = Duration::from_secs(2);
const CLICK: Switch = Switch::Mouse(MouseButton::Left);

fn in_a_match() -> Controls {
    let mut controls = Controls::new(Bindings::default(), false);
    controls.set_screen(Screen::new([800.0, 400.0], 1.0));
    controls.set_camera(Scene::new([800, 400], 1.0).camera());
    controls.set_enabled(true);
    controls
}

#[test]
fn a_thumb_and_a_key_give_the_same_stick() {
    let (mut thumb, mut key) = (in_a_match(), in_a_match());
    thumb.handle_touch(Touch::new(0, Phase::Down, [100.0, 300.0], NOW));
    thumb.handle_touch(Touch::new(0, Phase::Move, [100.0, 172.0], LATER));
    key.handle_switch(Switch::Key(KeyCode::KeyW), true, NOW);
    assert_eq!([thumb.stick(), key.stick()], [Vec2::from_ints(0, -1); 2]);
}

#[test]
fn an_arrow_that_is_bound_presses_its_button_and_leaves_the_stick_alone() {
    let mut controls = in_a_match();
    controls.set_bindings(Bindings::default().key(Key::Up, 0));
    for code in [KeyCode::ArrowUp, KeyCode::ArrowRight] {
        controls.handle_switch(Switch::Key(code), true, NOW);
    }
    assert_eq!(controls.presses, [Press { button: 0, aim: Aim::Auto }]);
    assert_eq!((controls.stick(), controls.is_down(Key::Right)), (Vec2::X, true));
}

#[test]
fn a_click_between_two_ticks_fires_once_towards_the_cursor() {
    let mut controls = in_a_match();
    controls.handle_cursor(Point::new(600.0, 200.0), NOW);
    controls.handle_switch(CLICK, true, NOW);
    controls.handle_switch(CLICK, false, NOW);
    controls.update(LATER);

    let aim = controls.poll_press().unwrap().aim;
    assert_eq!(aim.direction(Vec2::ZERO), Some(Vec2::from_ints(1, 0)));
    assert_eq!(controls.poll_press(), None);
}

#[test]
fn a_click_on_a_button_presses_that_button_only() {
    let mut controls = in_a_match();
    controls.handle_cursor(Point::new(710.0, 310.0), NOW);
    controls.handle_switch(CLICK, true, NOW);
    controls.handle_switch(CLICK, false, LATER);
    controls.update(LATER);
    assert_eq!(controls.presses, [Press { button: 0, aim: Aim::Auto }]);
}

#[test]
fn keys_let_go_when_the_window_loses_focus() {
    let mut controls = in_a_match();
    controls.handle_switch(Switch::Key(KeyCode::KeyD), true, NOW);
    controls.handle_switch(Switch::Key(KeyCode::Space), true, NOW);
    controls.handle_focus_lost(LATER);
    assert_eq!((controls.stick(), controls.held(0)), (Vec2::ZERO, None));
}

#[test]
fn the_click_on_play_again_casts_nothing_in_the_next_match() {
    let mut controls = in_a_match();
    controls.set_enabled(false);
    controls.handle_cursor(Point::new(400.0, 250.0), NOW);
    controls.handle_switch(CLICK, true, NOW);
    controls.set_enabled(true);
    assert_eq!(controls.poll_press(), None);
}

#[test]
fn a_gamepad_walks_aims_and_fires_and_a_worn_stick_rests() {
    let mut controls = in_a_match();
    let pad = |sticks, down| PadState::default().add(sticks, |button| down && button == 0);
    controls.handle_gamepad(pad([glam::Vec2::splat(0.1); 2], false), NOW);
    assert_eq!((controls.stick(), controls.pointer()), (Vec2::ZERO, Aim::Auto));

    for _ in 0..2 {
        controls.handle_gamepad(pad([glam::Vec2::NEG_Y, glam::Vec2::X], true), NOW);
    }
    assert_eq!(controls.stick(), Vec2::from_ints(0, -1));
    assert_eq!(controls.presses, [Press { button: 0, aim: Aim::Drag(Vec2::from_ints(1, 0)) }]);
    assert_eq!(controls.key_for(0), Some(Key::Pad(Pad::South)));
}

#[test]
fn without_a_stick_a_tap_is_walked_to_and_a_held_finger_is_followed() {
    let mut controls = in_a_match();
    controls.set_bindings(Bindings::new(Layout::moba().without_stick()));
    controls.handle_touch(Touch::new(0, Phase::Down, [100.0, 200.0], NOW));
    controls.handle_touch(Touch::new(0, Phase::Up, [100.0, 200.0], NOW));
    controls.update(NOW);
    assert_eq!(controls.walk(Vec2::ZERO), Vec2::from_ints(-1, 0));
    let goal = controls.goal().unwrap();
    assert_eq!((controls.walk(goal), controls.goal()), (Vec2::ZERO, None));

    controls.handle_touch(Touch::new(1, Phase::Down, [100.0, 200.0], LATER));
    controls.handle_touch(Touch::new(1, Phase::Move, [500.0, 200.0], LATER));
    controls.update(LATER);
    assert_eq!(controls.walk(Vec2::ZERO), Vec2::from_ints(1, 0));
}

#[test]
fn with_a_stick_a_tap_goes_nowhere_and_a_right_click_lasts_until_a_key() {
    let mut controls = in_a_match();
    controls.handle_touch(Touch::new(0, Phase::Down, [600.0, 100.0], NOW));
    controls.update(NOW);
    assert_eq!(controls.goal(), None);

    controls.handle_cursor(Point::new(600.0, 200.0), NOW);
    controls.handle_switch(Switch::Mouse(MouseButton::Right), true, NOW);
    controls.handle_switch(Switch::Mouse(MouseButton::Right), false, NOW);
    assert_eq!(controls.walk(Vec2::ZERO), Vec2::from_ints(1, 0));
    controls.handle_switch(Switch::Key(KeyCode::KeyW), true, NOW);
    assert_eq!((controls.walk(Vec2::ZERO), controls.goal()), (Vec2::from_ints(0, -1), None));
}

#[test]
fn of_unread_presses_the_newest_8_are_kept() {
    let (mut controls, mut aims) = (in_a_match(), Vec::new());
    for nth in 0..9_u8 {
        controls.handle_cursor(Point::new(300.0 + 20.0 * f32::from(nth), 200.0), NOW);
        controls.handle_switch(Switch::Key(KeyCode::Space), true, NOW);
        controls.handle_switch(Switch::Key(KeyCode::Space), false, NOW);
        aims.push(controls.pointer());
    }
    let kept = Vec::from_iter(controls.presses.iter().map(|press| press.aim));
    assert_eq!(kept, aims.split_off(1));
}

#[test]
fn of_what_is_typed_between_two_frames_the_first_256_are_kept() {
    let (mut controls, typed) = (in_a_match(), |nth: u32| Typing::Insert(nth.to_string()));
    (0..=256).for_each(|nth| controls.handle_typing(typed(nth)));
    assert_eq!(controls.news.typing, Vec::from_iter((0..256).map(typed)));
}
