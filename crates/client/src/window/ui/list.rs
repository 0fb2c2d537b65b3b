//! A list that scrolls.

use midlane_render::Rect;
use midlane_render::glam::vec2;

use super::{Role, Ui, Widget};

/// The share of its speed that a flung list loses in a second, as an exponent.
const DRAG_PER_S: f32 = 4.0;
/// A fling has the finger's mean speed over about this long.
const FLING_S: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scroll {
    pub(super) id: u64,
    offset: f32,
    speed: f32,
    /// The height at which the finger landed, and was last seen.
    finger: Option<(f32, f32)>,
}

impl Ui<'_> {
    /// `rows` rows of one height, scrolled by a finger or the wheel. `draw` is given the number
    /// and the rectangle of each that shows, and may put any widgets there.
    pub fn list(
        &mut self,
        rect: Rect,
        id: &str,
        rows: usize,
        row_height: f32,
        mut draw: impl FnMut(&mut Self, usize, Rect),
    ) {
        let (id, first_inside) = (self.claim(rect, id, Role::Backdrop), self.memory.widgets.len());
        let known = self.memory.scrolls.iter().position(|scroll| scroll.id == id);
        let mut scroll = known.map_or(Scroll { id, ..Scroll::default() }, |index| {
            self.memory.scrolls.swap_remove(index)
        });
        let row_height = row_height.max(1.0);
        let length = rows as f32 * row_height;
        let end = (length - rect.height()).max(0.0);
        scroll.offset = scroll.offset.clamp(0.0, end);

        let (outer_clip, outer_row) = (self.clip(), self.memory.row);
        self.set_clip(Some(outer_clip.map_or(rect, |clip| clip.overlap(rect))));
        let size = vec2(rect.width() - if end > 0.0 { 10.0 } else { 0.0 }, row_height);
        let last = ((scroll.offset + rect.height()) / row_height).ceil() as usize;
        for index in (scroll.offset / row_height) as usize..last.min(rows) {
            self.memory.row = Some((id, index));
            let top = index as f32 * row_height - scroll.offset;
            draw(self, index, Rect::at(rect.min() + vec2(0.0, top), size));
        }
        self.memory.row = outer_row;
        self.set_clip(outer_clip);

        if end > 0.0 {
            let thumb = vec2(4.0, (rect.height() * rect.height() / length).max(24.0));
            let thumb = rect.place(vec2(1.0, scroll.offset / end), thumb).figure().rounded(2.0);
            self.scene.figure(thumb.color(self.memory.theme.muted));
        }
        self.scroll(&mut scroll, rect, &self.memory.widgets[first_inside - 1..]);
        self.memory.scrolls.push(scroll);
    }

    /// `widgets` are the list itself and all that is in it.
    fn scroll(&self, scroll: &mut Scroll, rect: Rect, widgets: &[Widget]) {
        let is_inside = |id| widgets.iter().any(|widget| widget.id == id);
        if self.controls.hovered().is_some_and(is_inside) {
            scroll.offset += self.controls.news.wheel_pt;
        }
        // Keeping the gamepad's choice in the middle shows the rows that it can go to next.
        if let Some(chosen) =
            self.memory.chosen_rect().filter(|_| self.memory.chosen.is_some_and(is_inside))
        {
            scroll.offset +=
                (chosen.centre().y - rect.centre().y) * (10.0 * self.elapsed_s).min(1.0);
        }
        // The row that the finger landed on may have scrolled away since.
        let is_ours = |hold: &midlane_touch::Hold| {
            scroll.finger.is_some_and(|(landed, _)| landed == hold.landed.y)
                || widgets.iter().any(|widget| widget.id == hold.zone && widget.role != Role::Drag)
        };
        let held = self.controls.surface().holds().find(is_ours);
        let released = self.controls.news.releases.iter().copied().find(is_ours);
        let Some(hold) = held.or(released) else {
            scroll.finger = None;
            scroll.offset += scroll.speed * self.elapsed_s;
            scroll.speed *= (-DRAG_PER_S * self.elapsed_s).exp();
            return;
        };
        if scroll.finger.is_none() {
            scroll.speed = 0.0;
        }
        let before = scroll.finger.map_or(hold.landed.y, |(_, seen)| seen);
        let seen = if hold.strayed { hold.at.y } else { before };
        scroll.offset += before - seen;
        let weight = 1.0 - (-self.elapsed_s / FLING_S).exp();
        scroll.speed += ((before - seen) / self.elapsed_s.max(1e-3) - scroll.speed) * weight;
        scroll.finger = held.map(|_| (hold.landed.y, seen));
    }
}
