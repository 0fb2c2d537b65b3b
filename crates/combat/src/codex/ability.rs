//! An ability, or a basic attack.

use midlane_math::{Angle, Fx, fx};

use super::section::Section;
use crate::script::Handlers;

/// The shortest time between two pulses, which bounds how often a script runs.
const LEAST_PULSE_MS: u32 = 100;

/// How an ability is aimed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aiming {
    /// It is not: it happens where the hero is.
    #[default]
    None,
    /// One way, for its whole range.
    Direction,
    /// At a point within its range.
    Point,
    /// At an enemy within its range.
    Enemy,
    /// At an allied hero within its range, or else at the hero himself.
    Ally,
}

impl Aiming {
    /// Whether it needs [`Intent::target`](crate::Intent::target).
    pub fn is_at_unit(self) -> bool {
        matches!(self, Self::Enemy | Self::Ally)
    }
}

/// What an ability hits at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// The unit that it is aimed at, if any.
    #[default]
    None,
    /// All within its radius of the line from the hero to his aim.
    Line,
    /// All within its range and its arc.
    Cone,
    /// All within its radius of where it is aimed.
    Circle,
    /// All that come within its radius while the hero dashes, once each.
    Path,
}

/// What an ability is for, as advice to bots and to a tap on its button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Hurting enemies.
    #[default]
    Damage,
    /// Hindering them.
    Control,
    /// Starting a fight.
    Engage,
    /// Leaving one.
    Escape,
    /// Giving health back.
    Heal,
    /// Warding harm off.
    Protect,
    /// Bringing help to a fight.
    Summon,
    /// Watching a place.
    Scout,
}

/// Whom a shape or a thing touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Affects {
    #[default]
    Enemies,
    Allies,
}

impl Affects {
    pub(super) fn read(section: &mut Section) -> Self {
        let options = [("enemies", Self::Enemies), ("allies", Self::Allies)];
        section.choice("affects", &options).unwrap_or_default()
    }
}

/// A stretch of time with a beat. It is a whole number of beats, so that the length of a tick does
/// not change how many there are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pulses {
    whole_ms: u32,
    pulse_ms: u32,
}

impl Pulses {
    /// Without `pulse_ms`, there is one pulse.
    pub(super) fn read(section: &mut Section, whole_ms: u32) -> Self {
        let pulse_ms = section.whole("pulse_ms", LEAST_PULSE_MS..=whole_ms.max(LEAST_PULSE_MS));
        Self { whole_ms, pulse_ms: pulse_ms.unwrap_or(whole_ms) }
    }

    pub(crate) fn total_ticks(self, tick_ms: u32) -> u32 {
        (self.whole_ms / self.pulse_ms.max(1)).max(1) * self.period(tick_ms)
    }

    /// Whether a pulse falls on the tick that has `ticks_left`. The first tick has one.
    pub(crate) fn is_due(self, ticks_left: u32, tick_ms: u32) -> bool {
        ticks_left > 0 && ticks_left.is_multiple_of(self.period(tick_ms))
    }

    fn period(self, tick_ms: u32) -> u32 {
        ((self.pulse_ms + tick_ms / 2) / tick_ms).max(1)
    }
}

/// An ability, or a basic attack, as its file describes it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ability {
    /// What its handlers are named after.
    pub name: String,
    /// What players call it.
    pub title: String,
    /// What they are told that it does.
    pub about: String,
    /// How it is aimed.
    pub aim: Aiming,
    /// What it hits at once.
    pub shape: Shape,
    /// What it is for.
    pub hint: Hint,
    /// How far it can be aimed.
    pub range_m: Fx,
    /// The radius of its circle, or half the width of its line or path.
    pub radius_m: Fx,
    /// Half the width of its cone.
    pub half_arc: Angle,
    /// In mana.
    pub cost: u16,
    /// The time that one charge takes, before haste.
    pub cooldown_ms: u32,
    /// From the press until it goes off.
    pub wind_up_ms: u32,
    /// How long it is kept up after that.
    pub channel_ms: u32,
    /// How long the hero is busy at the end.
    pub recovery_ms: u32,
    /// How many uses it stores.
    pub charges: u8,
    /// The level from which a hero has it.
    pub level: u8,
    /// Whether it moves the hero, so that he cannot use it while rooted.
    pub moves: bool,
    /// Where its file describes it.
    pub(super) line: u32,
    pub(crate) walk_percent: u8,
    pub(crate) splash_percent: u8,
    pub(crate) affects: Affects,
    pub(crate) pulses: Pulses,
    pub(crate) handlers: Handlers,
}

impl Ability {
    pub(super) fn read(mut section: Section) -> Self {
        let it = &mut section;
        it.need("name", "an ability");
        let name = it.text("name").filter(|name| it.check_name(name)).unwrap_or_default();
        let (aim, shape) = (it.choice("aim", AIMS), it.choice("shape", SHAPES));
        if aim.is_some_and(|aim| aim != Aiming::None)
            || matches!(shape, Some(Shape::Line | Shape::Cone))
        {
            it.need("range_m", format_args!("{name:?}, as it is aimed,"));
        }
        if shape == Some(Shape::Circle) {
            it.need("radius_m", "a circle");
        }
        let channel_ms = it.ms("channel_ms").unwrap_or(0);
        Self {
            name: name.into(),
            title: it.text("title").unwrap_or(name).into(),
            about: it.text("about").unwrap_or_default().into(),
            aim: aim.unwrap_or_default(),
            shape: shape.unwrap_or_default(),
            hint: it.choice("hint", HINTS).unwrap_or_default(),
            radius_m: it.metres("radius_m").unwrap_or(Fx::HALF),
            cost: it.whole("cost", 0..=32_000).unwrap_or(0),
            wind_up_ms: it.ms("wind_up_ms").unwrap_or(0),
            channel_ms,
            line: it.line(),
            charges: it.whole("charges", 1..=9).unwrap_or(1),
            level: it.whole("level", 1..=u8::MAX).unwrap_or(1),
            moves: it.flag("moves") || shape == Some(Shape::Path),
            affects: Affects::read(it),
            pulses: Pulses::read(it, channel_ms),
            ..Self::read_common(it)
        }
    }

    pub(super) fn read_attack(mut section: Section) -> Self {
        Self {
            name: "attack".into(),
            title: section.text("title").unwrap_or("Attack").into(),
            aim: Aiming::Direction,
            shape: Shape::Cone,
            splash_percent: section.whole("splash_percent", 0..=100).unwrap_or(0),
            charges: 1,
            level: 1,
            ..Self::read_common(&mut section)
        }
    }

    fn read_common(section: &mut Section) -> Self {
        let arc = section.fixed("arc_degrees", 1..=359).unwrap_or(fx!(90));
        Self {
            range_m: section.metres("range_m").unwrap_or_default(),
            half_arc: Angle::from_degrees(arc / 2),
            cooldown_ms: section.ms("cooldown_ms").unwrap_or(1000),
            recovery_ms: section.ms("recovery_ms").unwrap_or(200),
            walk_percent: section.whole("walk_percent", 0..=100).unwrap_or(55),
            ..Self::default()
        }
    }
}

const AIMS: &[(&str, Aiming)] = &[
    ("none", Aiming::None),
    ("direction", Aiming::Direction),
    ("point", Aiming::Point),
    ("enemy", Aiming::Enemy),
    ("ally", Aiming::Ally),
];

const SHAPES: &[(&str, Shape)] = &[
    ("none", Shape::None),
    ("line", Shape::Line),
    ("cone", Shape::Cone),
    ("circle", Shape::Circle),
    ("path", Shape::Path),
];

const HINTS: &[(&str, Hint)] = &[
    ("damage", Hint::Damage),
    ("control", Hint::Control),
    ("engage", Hint::Engage),
    ("escape", Hint::Escape),
    ("heal", Hint::Heal),
    ("protect", Hint::Protect),
    ("summon", Hint::Summon),
    ("scout", Hint::Scout),
];
