//! A team fight with no window and no network: for benchmarks, tests and pictures.

use std::sync::Arc;

use journey_rules::{Contest, Input, Journey, Realm};
use midlane::client::{Controls, Frame, Settings, View, Window};
use midlane::math;
use midlane::render::Scene;
use midlane::render::glam::Vec2;
use midlane::touch::Surface;
use midlane::world::{self, Seat, Setup, Simulation};

use crate::hud::Hud;
use crate::moment::Moment;
use crate::preferences::Preferences;
use crate::stage::Stage;
use crate::{TITLE, hands, theme};

/// By now the first waves have met in the middle lane.
const MUSTER_MS: u32 = 19_000;
const FIGHT_MS: u32 = 5_000;
/// Each seat's hero and where he starts. The teams take seats in turn.
const CAST: [(&str, i32, i32); 10] = [
    ("wukong", -2, 1),
    ("bajie", 3, 2),
    ("aolie", -7, -3),
    ("honghaier", 5, -3),
    ("wujing", -5, 4),
    ("wujing", 8, 0),
    ("sanzang", -9, 1),
    ("aolie", 7, 4),
    ("bajie", -3, -4),
    ("sanzang", 9, -3),
];

/// Sets ten bots on each other in the middle lane, and hands `each` a frame for every tick of the
/// next five seconds, as a phone's screen would show it.
pub fn film_fight(mut each: impl FnMut(&Scene)) {
    let film = Film::new();
    let (journey, frames) = (film.simulation.game().clone(), FIGHT_MS / film.setup.tick_ms());
    let mut screen = Window::new(TITLE, journey).offscreen(film, [844, 390], 2.0);
    (0..frames).for_each(|_| each(screen.draw()));
}

struct Film {
    setup: Setup,
    simulation: Simulation<Journey>,
    stage: Stage,
    hud: Option<Hud>,
}

impl Film {
    fn new() -> Self {
        let mut files = Journey::built_in();
        let tuning = files.text("tuning.toml").expect("the tuning is built in");
        let seasoned = tuning.replacen("5v5 = { level = 1,", "5v5 = { level = 8,", 1);
        files.insert("tuning.toml", seasoned).expect("it replaces a file of its size");
        let journey = Arc::new(Journey::load(files).expect("the built-in content is valid"));
        let mut setup = Contest::ThreeLanes.mode().setup(10).expect("the mode seats ten");
        for (seat, (hero, ..)) in (0..).map(Seat).zip(CAST) {
            let hero = journey.codex().find(hero).expect("the hero is built in");
            setup = setup.with_pick(seat, journey.pick_of(hero));
        }
        let mut simulation = Simulation::<Journey>::new(journey, setup);
        let idle = world::Frame::new(setup.seats());
        (0..MUSTER_MS / setup.tick_ms()).for_each(|_| simulation.advance(&idle));

        let realm = simulation.world_mut();
        for (seat, (_, x, y)) in (0..).map(Seat).zip(CAST) {
            let hero = realm.entities.avatar(seat);
            realm.bodies[hero].at = math::Vec2::from_ints(x, y);
        }
        Self { setup, simulation, stage: Stage::new(), hud: None }
    }
}

impl View<Journey> for Film {
    fn zoom(&self, size_pt: Vec2) -> f32 {
        theme::zoom(size_pt)
    }

    fn input(&mut self, _: &Realm, _: Seat, _: &mut Controls) -> Input {
        Input::default()
    }

    fn draw(&mut self, _: &Realm, _: &mut Frame<'_, Journey>) {}

    /// The window has no match of its own, so this is all that it calls.
    fn draw_overlay(&mut self, _: Option<&Realm>, frame: &mut Frame<'_, Journey>) {
        let mut inputs = world::Frame::new(self.setup.seats());
        self.simulation.bots(&mut inputs);
        self.simulation.advance(&inputs);
        let (tick, elapsed_s) = (self.simulation.tick(), self.setup.tick_length().as_secs_f32());
        let moment = Moment {
            journey: self.simulation.game(),
            realm: self.simulation.world(),
            setup: &self.setup,
            seat: Some(Seat(0)),
            names: &[],
            tick,
            time_s: tick.0 as f32 * elapsed_s,
            elapsed_s,
        };
        let hud = self.hud.get_or_insert_with(|| Hud::new(&moment));
        for emitted in self.simulation.events() {
            self.stage.handle_event(&moment, emitted.source, emitted.event);
            hud.handle_event(&moment, emitted.event);
        }
        self.stage.draw(frame, &moment);
        let layout = hands::layout(&Preferences::load(&Settings::in_memory()));
        let surface = Surface::new(layout, frame.controls().surface().screen());
        hud.draw(frame, &moment, &mut self.stage, &surface, core::time::Duration::ZERO);
    }
}
