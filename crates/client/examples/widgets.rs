//! Every widget, a sound and a posed model, in a window with no match.
//!
//! `cargo run -p midlane-client --features window --example widgets`

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, reason = "drawing is in floats")]

// The derives name the facade.
extern crate midlane_world as midlane;

use core::f32::consts::TAU;

use midlane_client::{Controls, Frame, Settings, Sound, Theme, View, Window, WindowError};
use midlane_render::glam::{Affine3A, Quat, vec3};
use midlane_render::{Align, Camera, Color, Mesh, Pose, Quality, Rect, Skeleton, Solid};
use midlane_world::{Entities, Game, Seat, Step, World};

const NAMES: [&str; 6] = ["Wukong", "孙悟空", "さくら", "민준", "Жанна", "محمد علي"];

/// A game with no rules.
struct Nothing;

#[derive(World)]
struct Void {
    entities: Entities,
}

impl Game for Nothing {
    type World = Void;
    type Input = ();
    type Event = ();

    fn setup(&self, _: &mut Void, _: &Step<Self>) {}

    fn step(&self, _: &mut Void, _: &Step<Self>) {}
}

struct Gallery {
    settings: Settings,
    name: String,
    volume: f32,
    quality: usize,
    windmill: (Mesh, Pose),
}

impl Gallery {
    fn new() -> Self {
        let settings = Settings::open("midlane-widgets");
        let mut skeleton = Skeleton::new();
        let tower = skeleton.joint("tower", None, [0.0; 3]);
        let hub = skeleton.joint("hub", Some(tower), [0.0, 2.5, 1.0]);
        let sail = |size| Solid::cuboid(size).at([0.0, 2.5, 1.0]).joint(hub);
        let body = Solid::cone(1.0, 4.0, 8).color(Color::hex(0xe4572e));
        let mesh = Mesh::new([body, sail([3.4, 0.3, 0.1]), sail([0.3, 3.4, 0.1])]);
        Self {
            name: settings.get("name").unwrap_or_default(),
            volume: 1.0,
            quality: 0,
            windmill: (mesh, Pose::new(&skeleton)),
            settings,
        }
    }

    fn draw_form(&mut self, frame: &mut Frame<'_, Nothing>, mut form: Rect) {
        let mut row = || form.cut_top(52.0).shrunk(5.0);
        if frame.text_entry(row(), "Your name", &mut self.name, 12).changed
            && let Err(error) = self.settings.set("name", &self.name)
        {
            eprintln!("{error}");
        }
        if frame.slider(row(), "Volume", &mut self.volume) {
            frame.speaker().set_volume(self.volume);
        }
        let (mut fullscreen, mut profiling) = (frame.is_fullscreen(), frame.is_profiling());
        if frame.toggle(row(), "Full screen", &mut fullscreen) {
            frame.set_fullscreen(fullscreen);
        }
        if frame.toggle(row(), "Profiler", &mut profiling) {
            frame.set_profiling(profiling);
        }
        if frame.choice(row(), &["Auto", "Low", "High"], &mut self.quality) {
            frame.set_quality([Quality::Auto, Quality::Low, Quality::High][self.quality]);
        }
        if frame.primary_button(row(), "Quit") {
            frame.quit();
        }
    }
}

impl View<Nothing> for Gallery {
    fn input(&mut self, _: &Void, _: Seat, _: &mut Controls) {}

    fn draw(&mut self, _: &Void, _: &mut Frame<'_, Nothing>) {}

    fn theme(&self) -> Theme {
        let mut theme = Theme::default();
        theme.click = Some(Sound::synthesise(0.1, |t| (t * 900.0 * TAU).sin() * (-50.0 * t).exp()));
        theme
    }

    fn draw_overlay(&mut self, _: Option<&Void>, frame: &mut Frame<'_, Nothing>) {
        let (mesh, pose) = &mut self.windmill;
        pose.reset().turn(1, Quat::from_rotation_z(frame.time_s()));
        frame.set_camera(Camera::new(vec3(0.0, 8.0, 20.0), vec3(0.0, 4.0, 0.0)));
        frame.block([0.0, -0.5, 0.0], [60.0, 1.0, 60.0], Color::hex(0x7fb069));
        frame.mesh(mesh, Affine3A::IDENTITY).pose(pose.matrices());
        frame.set_status(&self.name);

        let mut page = frame.safe_area().shrunk(16.0);
        let (form, list) = (page.cut_left(280.0), page.cut_right(280.0));
        frame.qr_code(page.cut_top(130.0), "http://192.168.1.20:7777");
        frame.panel(form);
        self.draw_form(frame, form.shrunk(12.0));
        frame.panel(list);
        frame.list(list.shrunk(12.0), "names", 60, 48.0, |ui, index, row| {
            let (mut row, name) = (row.shrunk(4.0), NAMES[index % NAMES.len()]);
            if ui.button(row.cut_right(70.0), "Take") {
                self.name = name.into();
            }
            ui.label(row, &format!("{index}  {name}"), Align::Left);
        });
    }
}

fn main() -> Result<(), WindowError> {
    Window::new("Widgets", Nothing).run(Gallery::new())
}
