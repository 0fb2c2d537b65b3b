//! The egui panes over a window: the inspector, or a tool that fills it.

use egui::PointerButton;
use midlane_render::Rect;
use midlane_render::glam::Vec2;
use midlane_world::Game;
use winit::event::WindowEvent;

use super::{Controls, Frame, Key, Player, View, Window, WindowError, event_loop, platform};
use crate::inspector::{Inspector, Sight};
use crate::panes::Panes;

type Tool = Box<dyn FnMut(&mut egui::Ui)>;

pub(super) struct Tooling<G: Game> {
    /// Made when first shown, so that a game pays nothing until then.
    panes: Option<Panes>,
    screen: ([f32; 2], f32),
    tool: Option<Tool>,
    inspector: Option<Inspector<G>>,
    is_touched: bool,
}

impl<G: Game> Tooling<G> {
    pub(super) fn new() -> Self {
        Self {
            panes: None,
            screen: ([1.0; 2], 1.0),
            tool: None,
            inspector: None,
            is_touched: false,
        }
    }

    pub(super) fn set_screen(&mut self, size_px: [f32; 2], density: f32) {
        self.screen = (size_px, density);
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        self.panes.iter_mut().for_each(|panes| panes.input.handle(event));
    }

    /// Call it last, so that it covers the game and takes the fingers that land on it.
    pub(super) fn draw(
        &mut self,
        view: &dyn View<G>,
        drawn: Option<&G::World>,
        frame: &mut Frame<G>,
    ) {
        frame.wishes.is_inspecting ^= frame.is_typed(Key::Function(2));
        let is_inspecting = frame.wishes.is_inspecting && drawn.is_some();
        if self.tool.is_none() && !is_inspecting {
            self.panes = None;
            return;
        }
        let (panes, now) = (self.panes.get_or_insert_with(Panes::new), platform::now());
        panes.input.set_screen(self.screen.0, self.screen.1);
        if let Some(tool) = &mut self.tool {
            return panes.show(frame, now, tool);
        }

        let inspector = self.inspector.get_or_insert_with(Inspector::new);
        frame.online.iter_mut().for_each(|online| inspector.observe(now, online));
        let mesh = inspector.setup().and_then(|setup| view.navmesh(frame.game, setup));
        let sight = Sight::of(frame, drawn, mesh);
        let (mut is_open, mut covered) = (true, egui::Rect::ZERO);
        panes.show(frame, now, |ui| covered = inspector.show(ui, &sight, &mut is_open));
        frame.wishes.is_inspecting = is_open;

        let px_per_pt = self.screen.0[0] / frame.size().x;
        let corners =
            [covered.min, covered.max].map(|at| Vec2::new(at.x, at.y) * self.screen.1 / px_per_pt);
        let response = frame.sense(Rect::new(corners[0], corners[1]), "inspector");
        // The mouse has come to egui already. A finger comes only this way.
        let finger = response.held.filter(|_| frame.is_touch());
        finger.into_iter().for_each(|at| panes.input.point((at * px_per_pt).into()));
        if core::mem::replace(&mut self.is_touched, finger.is_some()) != finger.is_some() {
            panes.input.press(PointerButton::Primary, finger.is_some());
        }
        // Left for the next frame, the lift of a tap would make it a long press on a slow device.
        if response.tapped && core::mem::take(&mut self.is_touched) {
            panes.input.press(PointerButton::Primary, false);
        }
    }
}

impl<G: Game> Window<G> {
    /// Fills the window with a tool in place of a game. No promise of stability covers it.
    #[doc(hidden)]
    pub fn run_tool(
        mut self,
        tool: impl FnMut(&mut egui::Ui) + 'static,
    ) -> Result<(), WindowError> {
        let title = core::mem::take(&mut self.title);
        let mut player = Player::new(self, Box::new(Blank), true);
        player.tooling.tool = Some(Box::new(tool));
        platform::run(event_loop::Shell::new(title, player))
    }
}

struct Blank;

impl<G: Game> View<G> for Blank {
    fn input(&mut self, _: &G::World, _: midlane_world::Seat, _: &mut Controls) -> G::Input {
        midlane_world::State::zeroed()
    }

    fn draw(&mut self, _: &G::World, _: &mut Frame<'_, G>) {}

    fn draw_overlay(&mut self, _: Option<&G::World>, _: &mut Frame<'_, G>) {}
}
