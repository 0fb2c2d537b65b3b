//! What a game's maps may hold, for the editor.

use core::ops::RangeInclusive;

use midlane_math::{Fx, fx};

/// What a game makes of a [`Map`](crate::Map). The editor offers what this declares.
///
/// ```
/// use midlane_content::{Legend, PropertyKind, ThingKind};
/// use midlane_math::fx;
///
/// let tower = ThingKind::new("tower").of_a_team().solid(fx!(1.2));
/// let legend = Legend::new(fx!(0.5))
///     .kind(ThingKind::spawn("spawn").of_a_team())
///     .kind(tower.property("lane", PropertyKind::Lane))
///     .map("maps/arena.toml", 1);
/// assert_eq!(legend.find("tower").map(|kind| kind.properties.len()), Some(1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Legend {
    /// How far from every wall a unit's centre keeps.
    pub clearance_m: Fx,
    /// The kinds of [`Thing`](crate::Thing).
    pub kinds: Vec<ThingKind>,
    /// The path of each map in the content, and the id of the mode that is played on it.
    pub maps: Vec<(String, u8)>,
}

impl Legend {
    /// No kinds and no maps.
    pub fn new(clearance_m: Fx) -> Self {
        Self { clearance_m, kinds: Vec::new(), maps: Vec::new() }
    }

    /// Declares a kind of thing.
    pub fn kind(mut self, kind: ThingKind) -> Self {
        self.kinds.push(kind);
        self
    }

    /// Says that the file at `path` is the map of the mode with this id.
    pub fn map(mut self, path: &str, mode: u8) -> Self {
        self.maps.push((path.into(), mode));
        self
    }

    /// The kind of that name.
    pub fn find(&self, name: &str) -> Option<&ThingKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }
}

/// Spawns and props, for units of half a metre's radius.
impl Default for Legend {
    fn default() -> Self {
        Self::new(fx!(0.5)).kind(ThingKind::spawn("spawn").of_a_team()).kind(ThingKind::prop())
    }
}

/// One kind of [`Thing`](crate::Thing).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThingKind {
    /// What maps call it.
    pub name: String,
    /// Whether players start there, and so must be able to walk to each other.
    pub is_spawn: bool,
    /// Whether each belongs to a team.
    pub has_team: bool,
    /// The radius of the ground that it blocks; zero if it blocks none.
    pub solid_m: Fx,
    /// Its properties, by name.
    pub properties: Vec<(String, PropertyKind)>,
}

impl ThingKind {
    /// A kind with no team and no properties, that blocks nothing.
    pub fn new(name: &str) -> Self {
        let (name, properties) = (name.into(), Vec::new());
        Self { name, is_spawn: false, has_team: false, solid_m: Fx::ZERO, properties }
    }

    /// A kind at which players start.
    pub fn spawn(name: &str) -> Self {
        Self { is_spawn: true, ..Self::new(name) }
    }

    /// `prop`: scenery, with a `model` and a `scale`.
    pub fn prop() -> Self {
        let scale = PropertyKind::Number { usual: Fx::ONE };
        Self::new("prop").property("model", PropertyKind::Model).property("scale", scale)
    }

    /// Gives each to a team.
    pub fn of_a_team(self) -> Self {
        Self { has_team: true, ..self }
    }

    /// Has each block the ground within `radius_m`.
    pub fn solid(self, radius_m: Fx) -> Self {
        Self { solid_m: radius_m, ..self }
    }

    /// Declares a property.
    pub fn property(mut self, name: &str, kind: PropertyKind) -> Self {
        self.properties.push((name.into(), kind));
        self
    }
}

/// What a property may hold. A new thing gets the first value that is allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PropertyKind {
    /// `true` or `false`.
    Flag,
    /// Any number.
    Number {
        /// What a new thing gets.
        usual: Fx,
    },
    /// A whole number in this range.
    Whole(RangeInclusive<i16>),
    /// Any text.
    Text,
    /// One of these names.
    OneOf(Vec<String>),
    /// The name of one of the map's lanes. A new thing gets the nearest.
    Lane,
    /// The name of one of the map's gates, or no value.
    Gate,
    /// The path of a `.glb` or `.gltf` file in the content.
    Model,
}
