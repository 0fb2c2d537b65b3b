use core::time::Duration;

use serde::{Deserialize, Serialize};

use crate::layout::Anchor;
use crate::{Corner, Point};

/// A drag shorter than this is a tap that wobbled.
pub(crate) const SLOP_PT: f32 = 14.0;
/// A drag of this length aims at full range.
const FULL_AIM_PT: f32 = 80.0;
/// A drag longer than this calls the cast off.
const CANCEL_PT: f32 = 190.0;

/// When a button casts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Trigger {
    /// Once, as the finger lands.
    Press,
    /// As the finger lands, and again at this interval while it stays.
    #[serde(rename = "repeat_ms", with = "millis")]
    Repeat(Duration),
    /// As the finger lifts: a tap leaves the aim to the game, a drag aims, a long drag cancels.
    Aimed,
}

/// The shape of a button around its centre.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Outline {
    /// A disc.
    Round {
        /// In points.
        radius: f32,
    },
    /// The quarter of a ring that faces the middle of the screen.
    QuarterRing {
        /// The radius of the hole.
        inner: f32,
        /// The radius of the rim.
        outer: f32,
    },
}

/// One button of a [`Layout`](crate::Layout). It casts as it is pressed, unless told otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Button {
    pub(crate) corner: Corner,
    pub(crate) trigger: Trigger,
    offset: Point,
    outline: Outline,
}

impl Button {
    /// A disc whose centre is `offset_pt` inward of a corner.
    pub fn round(corner: Corner, offset_pt: [f32; 2], radius_pt: f32) -> Self {
        let outline = Outline::Round { radius: radius_pt };
        Self { corner, trigger: Trigger::Press, offset: offset_pt.into(), outline }
    }

    /// A quarter ring around the point `offset_pt` inward of a corner.
    pub fn quarter_ring(corner: Corner, offset_pt: [f32; 2], inner_pt: f32, outer_pt: f32) -> Self {
        let outline = Outline::QuarterRing { inner: inner_pt, outer: outer_pt };
        Self { corner, trigger: Trigger::Press, offset: offset_pt.into(), outline }
    }

    /// Makes it [`Trigger::Aimed`].
    #[must_use]
    pub fn aimed(self) -> Self {
        Self { trigger: Trigger::Aimed, ..self }
    }

    /// Makes it [`Trigger::Repeat`].
    #[must_use]
    pub fn repeating(self, interval: Duration) -> Self {
        Self { trigger: Trigger::Repeat(interval), ..self }
    }

    /// How far `at` is outside the button; zero or less inside.
    pub(crate) fn distance(&self, anchor: Anchor, at: Point) -> f32 {
        let from_centre = anchor.offset_of(at) - self.offset;
        match self.outline {
            Outline::Round { radius } => from_centre.length() - radius,
            Outline::QuarterRing { inner, outer } => {
                let within = Point::new(from_centre.x.max(0.0), from_centre.y.max(0.0));
                let radial = (inner - within.length()).max(within.length() - outer).max(0.0);
                radial.hypot((from_centre - within).length())
            }
        }
    }

    /// `drag` is how far the holding finger has moved since it landed.
    pub(crate) fn state(&self, anchor: Anchor, drag: Option<Point>) -> ButtonState {
        let aim = drag.filter(|_| self.trigger == Trigger::Aimed);
        ButtonState {
            centre: anchor.place(self.offset),
            outline: self.outline,
            inward: anchor.inward,
            trigger: self.trigger,
            held: drag.is_some(),
            drag: aim.and_then(|drag| drag.deflection(SLOP_PT, FULL_AIM_PT)),
            cancelling: aim.is_some_and(|drag| drag.length() > CANCEL_PT),
        }
    }
}

/// A button at this instant: all that is needed to draw it and its aim indicator.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ButtonState {
    /// The middle of its disc or ring.
    pub centre: Point,
    /// Its shape.
    pub outline: Outline,
    /// The diagonal, as (±1, ±1), that points away from its corner. A quarter ring faces this way.
    pub inward: Point,
    /// When it casts.
    pub trigger: Trigger,
    /// Whether a finger holds it.
    pub held: bool,
    /// The aim being dragged out, at most one long.
    pub drag: Option<Point>,
    /// Whether lifting the finger now would cast nothing.
    pub cancelling: bool,
}

mod millis {
    use core::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u32(time.as_millis().try_into().unwrap_or(u32::MAX))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u32::deserialize(from).map(|millis| Duration::from_millis(millis.into()))
    }
}
