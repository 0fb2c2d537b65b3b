//! Something placed on a map.

use core::fmt;
use std::collections::BTreeMap;

use midlane_math::{Angle, Fx, Vec2};

use crate::Error;

/// Something placed on a map. The game gives its kind and its properties their meaning.
#[derive(Clone, Debug, Eq)]
#[non_exhaustive]
pub struct Thing {
    /// What it is, such as `"tower"`.
    pub kind: String,
    /// Whose it is, if anyone's.
    pub team: Option<u8>,
    /// Where it stands.
    pub at: Vec2,
    /// Which way it faces.
    pub facing: Angle,
    /// Whatever else its kind needs.
    pub properties: BTreeMap<String, Property>,
    pub(crate) line: Option<u32>,
}

/// The value of a [`Thing`]'s property.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// `true` or `false`.
    Flag(bool),
    /// A number, whole or not.
    Number(Fx),
    /// A string.
    Text(String),
}

impl Thing {
    /// A thing of no team, with no properties.
    pub fn new(kind: impl Into<String>, at: Vec2) -> Self {
        let (kind, properties) = (kind.into(), BTreeMap::new());
        Self { kind, team: None, at, facing: Angle::ZERO, properties, line: None }
    }

    /// An error that points at this thing in its file, for a fault that only the game can see.
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error::new(cause).on_line(self.line)
    }

    /// The property `name`, which must be `true` or `false`.
    pub fn flag(&self, name: &str) -> Result<bool, Error> {
        match self.properties.get(name) {
            Some(&Property::Flag(flag)) => Ok(flag),
            _ => Err(self.needs(name, "true or false")),
        }
    }

    /// The property `name`, which must be a number.
    pub fn number(&self, name: &str) -> Result<Fx, Error> {
        match self.properties.get(name) {
            Some(&Property::Number(number)) => Ok(number),
            _ => Err(self.needs(name, "a number")),
        }
    }

    /// The property `name`, which must be a whole number.
    pub fn integer(&self, name: &str) -> Result<i32, Error> {
        let whole = self.number(name).ok().filter(|number| number.fract() == Fx::ZERO);
        whole.map(Fx::floor_to_int).ok_or_else(|| self.needs(name, "a whole number"))
    }

    /// The property `name`, which must be a string.
    pub fn text(&self, name: &str) -> Result<&str, Error> {
        match self.properties.get(name) {
            Some(Property::Text(text)) => Ok(text),
            _ => Err(self.needs(name, "text")),
        }
    }

    fn needs(&self, name: &str, form: &str) -> Error {
        self.error(format_args!("this {:?} needs `properties.{name}`, as {form}", self.kind))
    }
}

/// Where in a file a thing was written is no part of it.
impl PartialEq for Thing {
    fn eq(&self, other: &Self) -> bool {
        let Self { kind, team, at, facing, properties, line: _ } = self;
        (kind, team, at, facing, properties)
            == (&other.kind, &other.team, &other.at, &other.facing, &other.properties)
    }
}
