//! A whole client with menus, on a screen that is not there.

#![cfg(feature = "window")]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a client is a shell")]

// The derives name the facade.
extern crate midlane_world as midlane;

use std::time::{Duration, Instant};

use midlane_client::{Controls, Frame, Join, Offscreen, Online, View, Window};
use midlane_math::{Vec2, fx};
use midlane_render::Rect;
use midlane_render::glam::vec2;
use midlane_touch::Phase;
use midlane_world::*;

struct Stroll;

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
struct Body(Vec2);

#[derive(World)]
struct Field {
    entities: Entities,
    bodies: Column<Body>,
}

impl Game for Stroll {
    type World = Field;
    type Input = Stick;
    type Event = ();

    fn setup(&self, field: &mut Field, step: &Step<Self>) {
        step.seats().for_each(|seat| _ = field.spawn(seat, (Body::default(),)).unwrap());
    }

    fn step(&self, field: &mut Field, step: &Step<Self>) {
        for (walker, body) in field.bodies.simulated_mut(step) {
            body.0 += step.input(walker).vector() * fx!(20) * step.dt();
        }
    }
}

/// A name, then "Play". In the match there is a gate to "Leave" by, a metre to the right.
#[derive(Default)]
struct Menus {
    name: String,
}

impl View<Stroll> for Menus {
    fn input(&mut self, _: &Field, _: Seat, controls: &mut Controls) -> Stick {
        Stick::new(controls.stick())
    }

    fn draw(&mut self, field: &Field, frame: &mut Frame<'_, Stroll>) {
        let me = frame.seat().and_then(|seat| field.bodies.get(field.entities.avatar(seat)));
        if me.is_some_and(|body| body.0.x > fx!(1)) && frame.button(row(0.0), "Leave") {
            frame.leave();
        }
    }

    fn draw_overlay(&mut self, _: Option<&Field>, frame: &mut Frame<'_, Stroll>) {
        if frame.online().is_none() {
            frame.text_entry(row(1.0), "Name", &mut self.name, 8);
            if frame.button(row(2.0), &format!("Play as {}", self.name)) {
                frame.start(Online::new(Stroll.into(), Join::lan().bots().seats(1)));
            }
        }
    }
}

fn row(number: f32) -> Rect {
    Rect::at(vec2(400.0, 50.0 * number), vec2(200.0, 40.0))
}

fn run_until(phone: &mut Offscreen<Stroll>, is_done: impl Fn(&Offscreen<Stroll>) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done(phone) {
        assert!(Instant::now() < deadline, "{:?}", phone.online());
        std::thread::sleep(Duration::from_millis(5));
        phone.draw();
    }
}

#[test]
fn a_menu_starts_a_match_and_a_second_finger_leaves_it_and_then_all_goes_again() {
    let mut phone = Window::new("Stroll", Stroll).offscreen(Menus::default(), [844, 390], 3.0);
    assert!(phone.tap("Name"));
    phone.type_text("悟空\n");

    for thumb in [1, 2] {
        assert!(phone.tap("Play as 悟空"));
        run_until(&mut phone, |phone| phone.controls().surface().stick().is_some());
        assert_eq!((phone.find("Name"), phone.find("Leave")), (None, None));

        phone.touch(thumb, Phase::Down, vec2(100.0, 300.0));
        phone.touch(thumb, Phase::Move, vec2(200.0, 300.0));
        run_until(&mut phone, |phone| phone.find("Leave").is_some());
        assert!(phone.tap("Leave") && phone.online().is_none());
    }
}
