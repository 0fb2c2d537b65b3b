//! Widgets, described anew in each frame.
//!
//! Each claims a zone of the touch surface, which gives it the fingers that land there from then
//! on. So a widget needs no mouse, and no finger has to wait for another.

mod entry;
mod list;
mod memory;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;
mod writing;

use core::ops::{Deref, DerefMut};

pub use entry::Edit;
pub(super) use entry::{Focus, Typing};
pub(super) use memory::Memory;
use memory::{Role, Widget};
use midlane_render::glam::Vec2;
use midlane_render::{Rect, Scene};
use midlane_touch::{Corner, Hold};
pub use theme::Theme;

use super::controls::flat;
use super::{Controls, Key};
use crate::Speaker;

/// A finger that lifts this close to the widget that it pressed still taps it.
const RELEASE_MARGIN_PT: f32 = 20.0;

/// What the player does to a widget.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// It was pressed and let go, since the frame before.
    pub tapped: bool,
    /// Where the finger that holds it is, even if it held for less than a frame.
    pub held: Option<Vec2>,
    /// The mouse is over it, or the gamepad has chosen it.
    pub hovered: bool,
}

/// Widgets, and the [`Scene`] that they are drawn into, which it dereferences to.
///
/// A widget is known from frame to frame by its label, and among those of one label by its order.
/// Later ones cover earlier ones. All of them take a finger before the stick and the buttons do.
pub struct Ui<'a> {
    pub(super) scene: &'a mut Scene,
    pub(super) controls: &'a Controls,
    pub(super) memory: &'a mut Memory,
    pub(super) speaker: &'a mut Speaker,
    pub(super) time_s: f32,
    pub(super) elapsed_s: f32,
}

impl<'a> Ui<'a> {
    /// The whole screen.
    pub fn screen(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size())
    }

    /// The screen without its notches and system bars.
    pub fn safe_area(&self) -> Rect {
        let corner = |corner| flat(self.controls.surface().screen().corner(corner));
        Rect::new(corner(Corner::TopLeft), corner(Corner::BottomRight))
    }

    /// How widgets look.
    pub fn theme(&self) -> &Theme {
        &self.memory.theme
    }

    /// Changes it, for this frame and those after.
    pub fn theme_mut(&mut self) -> &mut Theme {
        &mut self.memory.theme
    }

    /// Plays sounds.
    pub fn speaker(&mut self) -> &mut Speaker {
        self.speaker
    }

    /// The controls, for drawing them and their aim.
    pub fn controls(&self) -> &'a Controls {
        self.controls
    }

    /// A clock for animation, in seconds.
    pub fn time_s(&self) -> f32 {
        self.time_s
    }

    /// The seconds since the frame before; at most a quarter.
    pub fn elapsed_s(&self) -> f32 {
        self.elapsed_s
    }

    /// Whether the player uses fingers, going by the last thing that they did.
    pub fn is_touch(&self) -> bool {
        self.controls.is_touch()
    }

    /// Whether `key` went down since the frame before, other than to write in a text entry.
    pub fn is_typed(&self, key: Key) -> bool {
        self.controls.news.keys.contains(&key)
    }

    /// Makes a widget of your own, such as a card or a minimap: it draws nothing.
    pub fn sense(&mut self, rect: Rect, label: &str) -> Response {
        let id = self.claim(rect, label, Role::Tap);
        self.respond(id, rect)
    }

    /// Keeps touches from all that is under `rect`. Cover the screen for a dialog.
    pub fn cover(&mut self, rect: Rect) {
        self.claim(rect, "", Role::Backdrop);
    }

    fn claim(&mut self, rect: Rect, label: &str, role: Role) -> u64 {
        let shown = self.clip().map_or(rect, |clip| clip.overlap(rect));
        self.memory.claim(shown, label, role)
    }

    /// For a widget that a drag within a list does not press, since it scrolls.
    fn respond(&mut self, id: u64, rect: Rect) -> Response {
        let scrolls = self.memory.row.is_some();
        let presses = |hold: &Hold| !(scrolls && hold.strayed);
        let reach = rect.shrunk(-RELEASE_MARGIN_PT);
        let lifts_on_it =
            |hold: &Hold| hold.zone == id && presses(hold) && reach.contains(flat(hold.at));
        let is_chosen = self.memory.chosen == Some(id);
        let tapped = self.controls.news.releases.iter().any(lifts_on_it)
            || (is_chosen && self.is_typed(Key::Pad(super::Pad::South)));
        if let Some(click) = self.memory.theme.click.as_ref().filter(|_| tapped) {
            self.speaker.play(click);
        }
        Response {
            tapped,
            held: self.hold(id).filter(presses).map(|hold| flat(hold.at)),
            hovered: is_chosen || self.controls.hovered() == Some(id),
        }
    }

    /// The finger that is on a widget, or has just left it.
    fn hold(&self, id: u64) -> Option<Hold> {
        let released = self.controls.news.releases.iter().rev().copied();
        self.controls.surface().holds().chain(released).find(|hold| hold.zone == id)
    }
}

impl Deref for Ui<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.scene
    }
}

impl DerefMut for Ui<'_> {
    fn deref_mut(&mut self) -> &mut Scene {
        self.scene
    }
}
