use core::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Button, Point, Stick};

/// The corner of the safe area that a control is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// The screen that a layout is placed on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    size: Point,
    density: f32,
    insets: [f32; 4],
}

impl Screen {
    /// A screen of `size_px` pixels, with `density` of them to a point.
    pub fn new(size_px: [f32; 2], density: f32) -> Self {
        let density = if density.is_normal() { density.abs() } else { 1.0 };
        Self { size: Point::from(size_px) * density.recip(), density, insets: [0.0; 4] }
    }

    /// Keeps controls clear of notches and system bars: points from the top, right, bottom and left.
    #[must_use]
    pub fn safe_area(self, insets_pt: [f32; 4]) -> Self {
        Self { insets: insets_pt, ..self }
    }

    /// The width and height in points.
    pub fn size(&self) -> Point {
        self.size
    }

    /// Pixels to a point.
    pub fn density(&self) -> f32 {
        self.density
    }

    /// Where a corner of the safe area is.
    pub fn corner(&self, corner: Corner) -> Point {
        self.anchor(corner, false).origin
    }

    pub(crate) fn anchor(&self, corner: Corner, mirrored: bool) -> Anchor {
        let [top, right, bottom, left] = self.insets;
        let on_left = matches!(corner, Corner::TopLeft | Corner::BottomLeft) != mirrored;
        let on_top = matches!(corner, Corner::TopLeft | Corner::TopRight);
        let (x, inward_x) = if on_left { (left, 1.0) } else { (self.size.x - right, -1.0) };
        let (y, inward_y) = if on_top { (top, 1.0) } else { (self.size.y - bottom, -1.0) };
        Anchor { origin: Point::new(x, y), inward: Point::new(inward_x, inward_y) }
    }
}

/// A corner on one screen. Offsets from it grow towards the screen's middle, which is all that
/// mirroring a layout takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    origin: Point,
    pub(crate) inward: Point,
}

impl Anchor {
    pub(crate) fn place(self, offset: Point) -> Point {
        self.origin + Point::new(offset.x * self.inward.x, offset.y * self.inward.y)
    }

    pub(crate) fn offset_of(self, at: Point) -> Point {
        let from_origin = at - self.origin;
        Point::new(from_origin.x * self.inward.x, from_origin.y * self.inward.y)
    }
}

/// Where the stick and the buttons are, on any screen.
///
/// A layout without a stick is the tap-to-move scheme: every touch beside the buttons is an
/// [`Action::Tap`](crate::Action::Tap) or a [`Surface::held_point`](crate::Surface::held_point).
///
/// It holds no code, so a game can read one from a file, or save one that a player has arranged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub(crate) stick: Option<Stick>,
    pub(crate) buttons: Vec<Button>,
    pub(crate) left_handed: bool,
}

impl Layout {
    /// A layout with no controls.
    pub fn new() -> Self {
        Self::default()
    }

    /// A floating stick and eight buttons: 0 attacks and repeats, 1 to 4 are aimed skills in an arc
    /// around it, 5 and 6 are plain buttons along the bottom, and 7 is a quarter ring that hugs 0.
    pub fn moba() -> Self {
        let round = |at, radius| Button::round(Corner::BottomRight, at, radius);
        Self::new()
            .stick(Stick::default())
            .button(round([62.0, 62.0], 40.0).repeating(Duration::from_millis(150)))
            .button(round([190.0, 44.0], 30.0).aimed())
            .button(round([172.0, 122.0], 30.0).aimed())
            .button(round([120.0, 176.0], 30.0).aimed())
            .button(round([44.0, 192.0], 30.0).aimed())
            .button(round([266.0, 36.0], 22.0))
            .button(round([326.0, 36.0], 22.0))
            .button(Button::quarter_ring(Corner::BottomRight, [62.0, 62.0], 48.0, 72.0))
    }

    /// Sets the stick.
    #[must_use]
    pub fn stick(self, stick: Stick) -> Self {
        Self { stick: Some(stick), ..self }
    }

    /// Takes the stick away, for tap-to-move and hold-to-move.
    #[must_use]
    pub fn without_stick(self) -> Self {
        Self { stick: None, ..self }
    }

    /// Adds a button. Buttons are numbered from 0 in the order they are added.
    #[must_use]
    pub fn button(mut self, button: Button) -> Self {
        self.buttons.push(button);
        self
    }

    /// Swaps left and right.
    #[must_use]
    pub fn left_handed(self, left_handed: bool) -> Self {
        Self { left_handed, ..self }
    }
}
