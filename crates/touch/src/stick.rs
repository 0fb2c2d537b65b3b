use serde::{Deserialize, Serialize};

use crate::layout::Anchor;
use crate::{Corner, Point};

/// A thumb stick. It keeps its finger wherever that goes on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stick {
    pub(crate) corner: Corner,
    offset: Point,
    radius: f32,
    dead_zone: f32,
    floating_zone: Option<Point>,
}

impl Default for Stick {
    /// A floating stick under the left thumb.
    fn default() -> Self {
        Self::fixed(Corner::BottomLeft, [120.0, 105.0], 56.0).floating([320.0, 260.0])
    }
}

impl Stick {
    /// Thumbs land roughly, so a fixed stick takes touches this many radii from its centre.
    const GRAB_RADII: f32 = 1.5;

    /// A stick that stays `offset_pt` inward of a corner, fully pushed at `radius_pt`.
    pub fn fixed(corner: Corner, offset_pt: [f32; 2], radius_pt: f32) -> Self {
        Self {
            corner,
            offset: offset_pt.into(),
            radius: radius_pt,
            dead_zone: 0.15,
            floating_zone: None,
        }
    }

    /// Lets the stick centre itself under any finger that lands within `zone_pt` of its corner.
    #[must_use]
    pub fn floating(self, zone_pt: [f32; 2]) -> Self {
        Self { floating_zone: Some(zone_pt.into()), ..self }
    }

    /// Sets the share of the radius, from 0 to 1, within which the stick reads zero. Default 0.15.
    #[must_use]
    pub fn dead_zone(self, share: f32) -> Self {
        Self { dead_zone: share.clamp(0.0, 1.0), ..self }
    }

    pub(crate) fn takes(&self, anchor: Anchor, at: Point) -> bool {
        let offset = anchor.offset_of(at);
        match self.floating_zone {
            Some(zone) => offset.x <= zone.x && offset.y <= zone.y,
            None => (offset - self.offset).length() <= self.radius * Self::GRAB_RADII,
        }
    }

    /// `finger` is where the holding finger landed and where it is now.
    pub(crate) fn state(&self, anchor: Anchor, finger: Option<(Point, Point)>) -> StickState {
        let centre = match finger {
            Some((landed, _)) if self.floating_zone.is_some() => landed,
            _ => anchor.place(self.offset),
        };
        let offset = finger.map_or(Point::ZERO, |(_, at)| at - centre);
        let push = |dead| offset.deflection(dead, self.radius).unwrap_or_default();
        StickState {
            centre,
            radius: self.radius,
            knob: centre + push(0.0) * self.radius,
            held: finger.is_some(),
            value: push(self.dead_zone * self.radius),
        }
    }
}

/// A stick at this instant: what it reads, and all that is needed to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StickState {
    /// The middle of its base.
    pub centre: Point,
    /// The radius of its base.
    pub radius: f32,
    /// The middle of its knob, which never leaves the base.
    pub knob: Point,
    /// Whether a finger holds it.
    pub held: bool,
    /// The push, at most one long.
    pub value: Point,
}
