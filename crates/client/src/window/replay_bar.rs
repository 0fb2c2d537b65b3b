//! The controls of a replay, which every game's window gets.

use core::time::Duration;

use midlane_render::glam::vec2;
use midlane_render::{Align, Rect};
use midlane_sync::replay::{Ending, Viewer};
use midlane_world::{Game, Seat, Team};

use super::{Frame, Key, Ui};

const SKIP: Duration = Duration::from_secs(10);
const SPEEDS_PERCENT: (u32, u32) = (25, 3200);
const MOST_WIDTH_PT: f32 = 720.0;
const ROW_PT: f32 = 36.0;
const GAP_PT: f32 = 6.0;

impl<G: Game> Frame<'_, G> {
    /// Draws the bar over a replay, and obeys it and its keys. It does nothing in a live match.
    pub(super) fn draw_replay_bar(&mut self) {
        let Self { ui, online, .. } = self;
        let Some(viewer) = online.as_mut().and_then(|online| online.viewer_mut()) else { return };
        let room = ui.safe_area().shrunk(GAP_PT);
        let size = vec2(room.width().min(MOST_WIDTH_PT), 2.0 * ROW_PT + 2.0 * GAP_PT);
        let bar = room.place(vec2(0.5, 1.0), size);
        ui.panel(bar);
        let mut rows = bar.shrunk(GAP_PT);
        timeline(ui, rows.cut_top(ROW_PT), viewer);
        buttons(ui, rows, viewer);
    }
}

fn timeline<G: Game>(ui: &mut Ui, mut row: Rect, viewer: &mut Viewer<G>) {
    let (position, length) = (viewer.position(), viewer.replay().length());
    let (flaw, width_pt) = match viewer.replay().ending() {
        Ending::Cut => (" (cut short)", 210.0),
        Ending::Damaged => (" (damaged)", 210.0),
        _ => ("", 120.0),
    };
    let time = format!("{} / {}{flaw}", clock(position), clock(length));
    ui.label(row.cut_right(width_pt), &time, Align::Centre);

    let mut share = position.div_duration_f32(length.max(Duration::from_millis(1)));
    if ui.slider(row, "", &mut share) {
        viewer.seek(length.mul_f32(share));
    } else if ui.is_typed(Key::Char('J')) {
        viewer.seek(position.saturating_sub(SKIP));
    } else if ui.is_typed(Key::Char('L')) {
        viewer.seek(position + SKIP);
    }
}

fn buttons<G: Game>(ui: &mut Ui, row: Rect, viewer: &mut Viewer<G>) {
    let cells: Vec<_> = row.columns(6, GAP_PT).collect();
    let speed = viewer.speed_percent();
    ui.label(cells[2], &format!("{}x", speed as f32 / 100.0), Align::Centre);
    let is_spaced = ui.is_typed(Key::Space);
    let mut pressed = |cell: usize, label: &str, key| {
        ui.button(cells[cell], label) || ui.is_typed(Key::Char(key))
    };

    let is_stopped = viewer.is_paused() || viewer.is_at_end();
    if pressed(0, if is_stopped { "Play" } else { "Pause" }, 'K') || is_spaced {
        if viewer.is_at_end() {
            viewer.seek(Duration::ZERO);
        }
        viewer.set_paused(!is_stopped);
    }
    if pressed(1, "Slower", 'N') {
        viewer.set_speed_percent((speed / 2).max(SPEEDS_PERCENT.0));
    }
    if pressed(3, "Faster", 'M') {
        viewer.set_speed_percent((speed * 2).min(SPEEDS_PERCENT.1));
    }
    // The viewer takes one past the last team, or seat, for none.
    let fog = viewer.fog().map(|team| team.0);
    if pressed(4, &fog.map_or("No fog".into(), |team| format!("Team {}", team + 1)), 'V') {
        viewer.set_fog(Some(Team(fog.map_or(0, |team| team + 1))));
    }
    let seat = viewer.seat().map(|seat| seat.0);
    if pressed(5, &seat.map_or("Follow".into(), |seat| format!("Player {}", seat + 1)), 'F') {
        viewer.follow(Some(Seat(seat.map_or(0, |seat| seat + 1))));
    }
}

fn clock(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
