//! The inspector: what the network is doing, over any game's picture.

mod causes;
mod entities;
mod ghosts;
mod graphs;
mod link;

use core::time::Duration;

use egui::{CollapsingHeader, Ui};
use midlane_nav::Mesh;
use midlane_render::Scene;
use midlane_sync::internal::Insight;
use midlane_world::{Entity, Game, Setup, World};

use self::ghosts::Ghosts;
use self::graphs::Graphs;
use self::link::Sliders;
use crate::Online;

/// The three worlds that a client holds at once, with the colour of each one's ghosts.
const WORLDS: [(&str, egui::Color32); 3] = [
    ("server", egui::Color32::from_rgb(255, 120, 100)),
    ("predicted", egui::Color32::from_rgb(110, 255, 150)),
    ("drawn", egui::Color32::from_rgb(120, 190, 255)),
];

pub(crate) struct Inspector<G: Game> {
    schema: midlane_world::internal::Inspector<G::World>,
    /// Copies of the server's and the predicted world, since the picture borrows the session.
    held: [Option<G::World>; 2],
    /// The match that all this is about.
    setup: Option<Setup>,
    /// Whether there is a link, as there is none in a replay.
    is_live: bool,
    insight: Insight,
    desync: Option<String>,
    sliders: Sliders,
    graphs: Graphs,
    ghosts: Ghosts,
    selected: Option<Entity>,
}

impl<G: Game> Inspector<G> {
    pub(crate) fn new() -> Self {
        Self {
            schema: midlane_world::internal::Inspector::default(),
            held: [None, None],
            setup: None,
            is_live: false,
            insight: Insight::default(),
            desync: None,
            sliders: Sliders::default(),
            graphs: Graphs::default(),
            ghosts: Ghosts::default(),
            selected: None,
        }
    }

    /// Reads `online`, and gives it the link that the sliders ask for. Call it before each picture.
    pub(crate) fn observe(&mut self, now: Duration, online: &mut Online<G>) {
        if let Some(conditions) = self.sliders.take_change() {
            online.set_link(conditions);
        }
        let setup = online.setup().copied();
        if core::mem::replace(&mut self.setup, setup) != setup {
            (self.held, self.graphs, self.selected) = ([None, None], Graphs::default(), None);
        }
        self.desync = online.room().and_then(|room| room.desyncs().first().cloned());
        self.is_live = online.session().is_some();
        let Some(session) = online.session_mut() else { return };
        self.insight = session.inspect().cloned().unwrap_or_default();
        for (held, world) in self.held.iter_mut().zip([session.confirmed_world(), session.world()])
        {
            match (held.as_mut(), world) {
                (Some(held), Some(world)) => held.copy_from(world),
                _ => *held = world.map(World::snapshot),
            }
        }
        if let Some(stats) = session.stats().zip(setup.as_ref()) {
            self.graphs.sample(now, session.link_stats().rtt, stats, &self.insight);
        }
    }

    pub(crate) fn setup(&self) -> Option<&Setup> {
        self.setup.as_ref()
    }

    /// Draws the ghosts and the panel, until `is_open` is made false. Gives what the panel covers.
    pub(crate) fn show(&mut self, ui: &mut Ui, sight: &Sight<G>, is_open: &mut bool) -> egui::Rect {
        let worlds = [self.held[0].as_ref(), self.held[1].as_ref(), sight.drawn];
        self.ghosts.paint(ui, sight, &self.schema, worlds, self.selected);
        let height = ui.max_rect().height() - 60.0;
        let window = egui::Window::new("Inspector").default_pos([8.0, 8.0]).vscroll(true);
        let shown = window.default_size([300.0, height]).max_height(height).open(is_open).show(
            ui.ctx(),
            |ui| {
                let mut section = |name, is_shown, is_open, show: &mut dyn FnMut(&mut Ui)| {
                    if is_shown {
                        CollapsingHeader::new(name).default_open(is_open).show(ui, show);
                    }
                };
                let is_live = self.is_live;
                section("Link", is_live, true, &mut |ui| self.sliders.show(ui));
                section("Graphs", is_live, true, &mut |ui| self.graphs.show(ui));
                section("Bytes by component", is_live, false, &mut |ui| self.graphs.show_bytes(ui));
                section("Corrections and desyncs", is_live, false, &mut |ui| {
                    causes::show(ui, &self.insight, self.desync.as_deref());
                });
                section("In the picture", true, true, &mut |ui| {
                    self.ghosts.show(ui, is_live, sight.mesh.is_some());
                });
                section("Entities", true, !is_live, &mut |ui| {
                    entities::show(ui, &self.schema, worlds, &mut self.selected);
                });
            },
        );
        shown.map_or(egui::Rect::ZERO, |shown| shown.response.rect)
    }
}

/// What is on the screen under the inspector.
pub(crate) struct Sight<'a, G: Game> {
    pub(crate) drawn: Option<&'a G::World>,
    pub(crate) mesh: Option<&'a Mesh>,
    camera: midlane_render::Camera,
    width_pt: f32,
}

impl<'a, G: Game> Sight<'a, G> {
    pub(crate) fn of(scene: &Scene, drawn: Option<&'a G::World>, mesh: Option<&'a Mesh>) -> Self {
        Self { drawn, mesh, camera: scene.camera(), width_pt: scene.size().x }
    }
}
