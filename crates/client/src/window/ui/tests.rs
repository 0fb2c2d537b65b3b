use core::time::Duration;

use midlane_render::glam::vec2;
use midlane_render::{Align, Camera};
use midlane_touch::{Phase, Screen, Touch};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::*;
use crate::window::controls::Switch;
use crate::window::gamepad::PadState;
use crate::window::{Bindings, Pad};

/// A phone in a match, with a stick in its lower left and a button at (710, 310).
struct Phone {
    controls: Controls,
    memory: Memory,
    now: Duration,
}

impl Phone {
    fn new() -> Self {
        let mut controls = Controls::new(Bindings::default(), true);
        controls.set_screen(Screen::new([800.0, 400.0], 1.0));
        controls.set_camera(Camera::default());
        controls.set_enabled(true);
        Self { controls, memory: Memory::new(Theme::default()), now: Duration::ZERO }
    }

    fn frame<T>(&mut self, draw: impl FnOnce(&mut Ui<'_>) -> T) -> T {
        let Self { controls, memory, now } = self;
        controls.update(*now);
        memory.begin_frame(controls);
        let (scene, speaker) = (&mut Scene::new([800, 400], 1.0), &mut Speaker::new(false));
        let drawn =
            draw(&mut Ui { scene, controls, memory, speaker, time_s: 0.0, elapsed_s: 0.016 });
        memory.end_frame(controls);
        drawn
    }

    fn touch(&mut self, finger: u64, phase: Phase, at: [f32; 2]) {
        self.now += Duration::from_millis(1);
        self.controls.handle_touch(Touch::new(finger, phase, at, self.now));
    }

    fn tap(&mut self, finger: u64, at: [f32; 2]) {
        self.touch(finger, Phase::Down, at);
        self.touch(finger, Phase::Up, at);
    }

    fn press_pad(&mut self, button: Pad) {
        let pressed = PadState::default().add(Default::default(), |index| index == button as usize);
        for state in [pressed, PadState::default()] {
            self.controls.handle_gamepad(state, self.now);
        }
    }
}

/// 100 wide and 40 high.
fn at(x: f32, y: f32) -> Rect {
    Rect::around(vec2(x, y), vec2(100.0, 40.0))
}

#[test]
fn two_sliders_and_a_button_work_at_once_while_the_stick_is_held() {
    let (mut phone, mut values) = (Phone::new(), [0.5; 2]);
    let mut menu = |ui: &mut Ui<'_>| {
        ui.slider(at(400.0, 50.0), "", &mut values[0]);
        ui.slider(at(400.0, 150.0), "", &mut values[1]);
        (ui.button(at(250.0, 300.0), "Shop"), values)
    };
    phone.frame(&mut menu);
    for (finger, from, to) in
        [(0, [100.0, 300.0], 200.0), (1, [400.0, 50.0], 0.0), (2, [400.0, 150.0], 790.0)]
    {
        phone.touch(finger, Phase::Down, from);
        phone.touch(finger, Phase::Move, [to, 300.0]);
    }
    phone.tap(3, [250.0, 300.0]);
    assert_eq!(phone.frame(&mut menu), (true, [0.0, 1.0]));
    assert!(!phone.frame(&mut menu).0);
    assert_eq!(phone.controls.stick(), midlane_math::Vec2::from_ints(1, 0));
}

#[test]
fn a_panel_keeps_fingers_from_widgets_skills_and_the_stick_under_it() {
    let mut phone = Phone::new();
    let dialog = |ui: &mut Ui<'_>| {
        let under = ui.button(at(400.0, 50.0), "Buy");
        ui.panel(ui.screen());
        [under, ui.button(at(400.0, 150.0), "Buy")]
    };
    phone.frame(dialog);
    phone.touch(0, Phase::Down, [100.0, 300.0]);
    for spot in [[400.0, 50.0], [710.0, 310.0], [455.0, 150.0]] {
        phone.tap(1, spot);
    }
    assert_eq!(phone.frame(dialog), [false, true], "a near miss counts");
    assert_eq!(phone.controls.poll_press(), None);
    assert!(!phone.controls.surface().stick().unwrap().held);
}

#[test]
fn a_finger_that_slides_off_or_is_cancelled_taps_nothing() {
    let mut phone = Phone::new();
    let menu = |ui: &mut Ui<'_>| [50.0, 150.0].map(|y| ui.button(at(400.0, y), "Go"));
    phone.frame(menu);
    for (end, y) in [(Phase::Up, 150.0), (Phase::Cancel, 50.0)] {
        phone.touch(0, Phase::Down, [400.0, 50.0]);
        phone.touch(0, end, [400.0, y]);
        assert_eq!(phone.frame(menu), [false; 2]);
    }
}

/// The first row that shows, and any that was tapped.
fn long_list(ui: &mut Ui<'_>) -> (usize, Option<usize>) {
    let (mut first, mut tapped) = (usize::MAX, None);
    ui.list(
        Rect::at(vec2(400.0, 100.0), vec2(200.0, 200.0)),
        "rows",
        1000,
        50.0,
        |ui, index, row| {
            first = first.min(index);
            tapped = tapped.or(ui.button(row, "Join").then_some(index));
        },
    );
    (first, tapped)
}

#[test]
fn a_drag_scrolls_a_list_without_tapping_and_a_fling_runs_on() {
    let mut phone = Phone::new();
    phone.frame(long_list);
    phone.touch(0, Phase::Down, [500.0, 125.0]);
    for y in [25.0, -75.0, -110.0] {
        phone.touch(0, Phase::Move, [500.0, y]);
        phone.frame(long_list);
    }
    (0..60).for_each(|_| assert_eq!(phone.frame(long_list), (4, None)));
    phone.touch(0, Phase::Up, [500.0, -110.0]);
    assert_eq!(phone.frame(long_list), (4, None));

    phone.tap(0, [500.0, 80.0]);
    assert_eq!(
        phone.frame(long_list),
        (4, None),
        "the part of a row outside the list is not there"
    );
    phone.tap(0, [500.0, 140.0]);
    assert_eq!(phone.frame(long_list), (4, Some(5)));

    phone.touch(0, Phase::Down, [500.0, 290.0]);
    phone.touch(0, Phase::Up, [500.0, 240.0]);
    let (first, _) = (0..120).map(|_| phone.frame(long_list)).last().unwrap();
    assert!(first > 7, "{first}");
}

#[test]
fn the_mouse_hovers_wheels_and_clicks_without_casting() {
    let mut phone = Phone::new();
    phone.frame(long_list);
    phone.controls.handle_cursor([500.0, 110.0].into(), phone.now);
    phone.controls.news.wheel_pt = 1e9;
    phone.frame(long_list);
    phone.frame(long_list);
    for pressed in [true, false] {
        phone.controls.handle_switch(Switch::Mouse(MouseButton::Left), pressed, phone.now);
    }
    assert_eq!(phone.frame(long_list), (996, Some(996)));
    assert_eq!(phone.controls.poll_press(), None);
}

#[test]
fn an_entry_takes_composed_text_up_to_its_length_and_keeps_keys_from_the_game() {
    let (mut phone, mut name) = (Phone::new(), String::from("A"));
    let mut entry =
        |ui: &mut Ui<'_>| (ui.text_entry(at(400.0, 50.0), "Name", &mut name, 4), name.clone());
    phone.frame(&mut entry);
    phone.tap(0, [440.0, 50.0]);
    phone.frame(&mut entry);

    for key in [KeyCode::KeyW, KeyCode::Space] {
        phone.controls.handle_switch(Switch::Key(key), true, phone.now);
    }
    assert_eq!((phone.controls.stick(), phone.controls.poll_press()), Default::default());

    let insert = |text: &str| Typing::Insert(text.into());
    for (typing, expected) in [
        (vec![Typing::Compose("wukong".into())], "A"),
        (vec![insert("悟\t空"), Typing::Left, Typing::Backspace], "A空"),
        (vec![Typing::Home, insert("12345")], "12A空"),
        (vec![Typing::Delete, Typing::End, Typing::Delete], "12空"),
        (vec![Typing::Replace("孙悟空大圣".into()), Typing::Submit], "孙悟空大"),
        (vec![Typing::Backspace], "孙悟空大"),
    ] {
        let submits = typing.contains(&Typing::Submit);
        typing.into_iter().for_each(|typing| phone.controls.handle_typing(typing));
        let (edit, text) = phone.frame(&mut entry);
        assert_eq!((edit.submitted, text.as_str()), (submits, expected));
    }
}

#[test]
fn a_gamepad_goes_from_widget_to_widget() {
    let (mut phone, mut volume, mut on) = (Phone::new(), 0.5, false);
    phone.controls.set_enabled(false);
    let mut menu = |ui: &mut Ui<'_>| {
        ui.button(at(400.0, 0.0), "Back");
        ui.slider(at(440.0, 50.0), "", &mut volume);
        ui.toggle(at(400.0, 150.0), "Music", &mut on);
    };
    for button in [Pad::North, Pad::Down, Pad::Down, Pad::Right, Pad::Down, Pad::Down, Pad::South] {
        phone.press_pad(button);
        phone.frame(&mut menu);
    }
    assert_eq!((volume, on), (0.6, true));
}

#[test]
fn a_paragraph_breaks_at_spaces_or_else_anywhere() {
    let lines = |text: &str, width| {
        let room = Rect::at(Vec2::ZERO, vec2(width, 0.0));
        let height = |text| Phone::new().frame(|ui| ui.paragraph(room, text, Align::Left));
        (height(text) / height(".")).round()
    };
    assert_eq!(lines("one two three\n\nfour", 80.0), 4.0);
    assert_eq!(lines("ééééé", 0.0), 5.0);
}
