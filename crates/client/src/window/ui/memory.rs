//! What widgets keep between frames.

use core::hash::{BuildHasher, BuildHasherDefault, Hash};
use core::ops::Range;
use std::hash::DefaultHasher;

use midlane_render::Rect;
use midlane_render::glam::Vec2;
use midlane_touch::Zone;

use super::list::Scroll;
use super::{Focus, Theme};
use crate::window::{Controls, Key, Pad};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Backdrop,
    Tap,
    /// It keeps its finger's drag from the list that it is in.
    Drag,
    Entry,
}

#[derive(Clone, Debug)]
pub(super) struct Widget {
    pub(super) id: u64,
    /// Shared by all of its label and row.
    family: u64,
    /// In [`Memory::labels`].
    label: Range<usize>,
    rect: Rect,
    pub(super) role: Role,
}

#[derive(Debug)]
pub(in crate::window) struct Memory {
    pub(super) theme: Theme,
    /// Of the frame being drawn, and then of the last.
    pub(super) widgets: Vec<Widget>,
    labels: String,
    /// The list and the row being drawn.
    pub(super) row: Option<(u64, usize)>,
    pub(super) scrolls: Vec<Scroll>,
    pub(in crate::window) focus: Option<Focus>,
    /// The entry that had the focus as this frame's typing was done.
    pub(super) typed_into: Option<u64>,
    /// By the gamepad.
    pub(super) chosen: Option<u64>,
    /// The last QR code: its text, and its dark modules row by row.
    pub(super) qr: (String, Vec<bool>),
}

impl Memory {
    pub(in crate::window) fn new(theme: Theme) -> Self {
        Self {
            theme,
            widgets: Vec::new(),
            labels: String::new(),
            row: None,
            scrolls: Vec::new(),
            focus: None,
            typed_into: None,
            chosen: None,
            qr: Default::default(),
        }
    }

    pub(in crate::window) fn begin_frame(&mut self, controls: &Controls) {
        self.choose(controls);
        self.typed_into = self.focus.as_ref().map(|focus| focus.id);
        self.widgets.clear();
        self.labels.clear();
    }

    /// Forgets the widgets that have gone, and gives the rest their zones.
    pub(in crate::window) fn end_frame(&mut self, controls: &mut Controls) {
        let exists = |id| self.widgets.iter().any(|widget| widget.id == id);
        self.scrolls.retain(|scroll| exists(scroll.id));
        self.focus.take_if(|focus| !exists(focus.id));
        self.chosen.take_if(|&mut id| !exists(id));

        let shown = || self.widgets.iter().filter(|widget| widget.rect.size().min_element() > 0.0);
        let zones = shown().map(|widget| {
            let zone =
                Zone::new(widget.id, widget.rect.min().to_array(), widget.rect.max().to_array());
            if widget.role == Role::Backdrop { zone.backdrop() } else { zone }
        });
        let entries = shown().filter(|widget| widget.role == Role::Entry).map(|widget| widget.id);
        controls.end_frame(zones, entries, self.focus.is_some());
    }

    /// The widgets that a finger can reach, with their labels.
    pub(in crate::window) fn reachable<'a>(
        &'a self,
        controls: &'a Controls,
    ) -> impl Iterator<Item = (&'a str, Rect)> {
        self.uncovered(controls).map(|widget| (&self.labels[widget.label.clone()], widget.rect))
    }

    pub(in crate::window) fn chosen_rect(&self) -> Option<Rect> {
        self.widgets.iter().find(|widget| Some(widget.id) == self.chosen).map(|widget| widget.rect)
    }

    pub(super) fn claim(&mut self, rect: Rect, label: &str, role: Role) -> u64 {
        let family = hash((self.row, label));
        let id =
            hash((family, self.widgets.iter().filter(|widget| widget.family == family).count()));
        let start = self.labels.len();
        self.labels.push_str(label);
        self.widgets.push(Widget { id, family, label: start..self.labels.len(), rect, role });
        id
    }

    fn uncovered<'a>(&'a self, controls: &'a Controls) -> impl Iterator<Item = &'a Widget> {
        self.widgets.iter().filter(|widget| {
            let on_top = controls.surface().zone_at(widget.rect.centre().to_array().into());
            widget.role != Role::Backdrop && on_top == Some(widget.id)
        })
    }

    /// The directional pad goes from widget to widget. Sideways on a slider, it slides instead.
    fn choose(&mut self, controls: &Controls) {
        const WAYS: [(Pad, Vec2); 4] = [
            (Pad::Up, Vec2::NEG_Y),
            (Pad::Down, Vec2::Y),
            (Pad::Left, Vec2::NEG_X),
            (Pad::Right, Vec2::X),
        ];
        let is_typed = |pad| controls.news.keys.contains(&Key::Pad(pad));
        if is_typed(Pad::East) || !controls.is_gamepad() {
            self.chosen = None;
        }
        for (_, way) in
            WAYS.into_iter().filter(|&(pad, _)| is_typed(pad) && !controls.is_bound(Key::Pad(pad)))
        {
            let from = self.uncovered(controls).find(|widget| Some(widget.id) == self.chosen);
            let next = match from {
                None => self.uncovered(controls).next(),
                Some(from) if from.role == Role::Drag && way.x != 0.0 => continue,
                Some(from) => {
                    // Between the nearest edges, so that what shares a row or a column is in line.
                    let gap = |to: &Widget| {
                        let (from, to) = (from.rect, to.rect);
                        (to.min() - from.max()).max(Vec2::ZERO)
                            - (from.min() - to.max()).max(Vec2::ZERO)
                    };
                    let cost = |to: &Widget| gap(to).dot(way) + 3.0 * gap(to).perp_dot(way).abs();
                    let edge = (from.rect.centre() + way * from.rect.size() / 2.0).dot(way);
                    let is_ahead = |to: &&Widget| to.rect.centre().dot(way) > edge;
                    let ahead = self.uncovered(controls).filter(is_ahead);
                    ahead.min_by(|a, b| cost(a).total_cmp(&cost(b))).or(Some(from))
                }
            };
            self.chosen = next.map(|widget| widget.id);
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
