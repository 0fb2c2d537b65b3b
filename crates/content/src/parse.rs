//! From the text of a map to a checked [`Map`].

use core::fmt;
use std::collections::{BTreeMap, BTreeSet};

use midlane_math::{Angle, Fx, Vec2};
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, IntoDeserializer},
};
use toml::Spanned;

use crate::{Error, Gate, Lane, Map, Polygon, Property, Thing, error::Lines, polygon, read};

type Points = Spanned<Vec<Point>>;

#[derive(Deserialize)]
struct Header {
    format: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapText {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    name: String,
    boundary: Points,
    #[serde(default)]
    wall: Vec<AreaText>,
    #[serde(default)]
    brush: Vec<AreaText>,
    #[serde(default)]
    gate: Vec<NamedText>,
    #[serde(default)]
    lane: Vec<NamedText>,
    #[serde(default)]
    thing: Vec<ThingText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `points`")]
struct AreaText {
    points: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `name` and `points`")]
struct NamedText {
    name: Spanned<String>,
    points: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `kind` and `at`")]
struct ThingText {
    kind: Spanned<String>,
    team: Option<u8>,
    at: Spanned<Point>,
    #[serde(default)]
    facing: Angle,
    #[serde(default)]
    properties: BTreeMap<String, PropertyText>,
}

pub(crate) fn map(text: &str) -> Result<Map, Error> {
    let checker = Checker(Lines::of(text));
    // The version is read alone first: a newer format may have keys that this one would refuse.
    checker.version(read(text)?)?;
    let file: MapText = read(text)?;

    let mut map = Map::new(file.name, checker.polygon("the boundary", &file.boundary)?);
    for wall in &file.wall {
        map.walls.push(checker.polygon("this wall", &wall.points)?);
    }
    for brush in &file.brush {
        map.brush.push(checker.polygon("this brush", &brush.points)?);
    }
    checker.unique_names("gate", &file.gate)?;
    for gate in &file.gate {
        map.gates.push(Gate::new(gate.name.get_ref(), checker.polygon("this gate", &gate.points)?));
    }
    checker.unique_names("lane", &file.lane)?;
    for lane in &file.lane {
        map.lanes.push(checker.lane(lane, &map.boundary)?);
    }
    for thing in file.thing {
        map.things.push(checker.thing(thing, &map.boundary)?);
    }
    Ok(map)
}

struct Checker(Lines);

impl Checker {
    fn error<T>(&self, place: &Spanned<T>, cause: impl fmt::Display) -> Error {
        Error::new(cause).on_line(Some(self.0.at(place.span().start)))
    }

    fn version(&self, header: Header) -> Result<(), Error> {
        let known = Map::FORMAT;
        let Some(format) = header.format else {
            return Err(Error::new(format_args!("a map starts with `format = {known}`")));
        };
        match *format.get_ref() {
            Map::FORMAT => Ok(()),
            other => {
                let cause =
                    format!("this release of Midlane reads map format {known}, not {other}");
                Err(self.error(&format, cause))
            }
        }
    }

    fn polygon(&self, what: &str, points: &Points) -> Result<Polygon, Error> {
        Polygon::new(vectors(points))
            .map_err(|error| self.error(points, format_args!("{what}: {error}")))
    }

    fn unique_names(&self, what: &str, all: &[NamedText]) -> Result<(), Error> {
        let mut names = BTreeSet::new();
        match all.iter().map(|each| &each.name).find(|name| !names.insert(name.get_ref())) {
            Some(name) => {
                Err(self.error(name, format_args!("another {what} is named {:?}", name.get_ref())))
            }
            None => Ok(()),
        }
    }

    fn lane(&self, text: &NamedText, boundary: &Polygon) -> Result<Lane, Error> {
        let points = vectors(&text.points);
        let error = |cause: String| self.error(&text.points, format_args!("this lane: {cause}"));
        polygon::check_line(&points, 2).map_err(|cause| error(cause.to_string()))?;
        match points.iter().position(|&point| !boundary.contains(point)) {
            Some(index) => Err(error(format!("point {} is outside the boundary", index + 1))),
            None => Ok(Lane::new(text.name.get_ref(), points)),
        }
    }

    fn thing(&self, text: ThingText, boundary: &Polygon) -> Result<Thing, Error> {
        let Point(at) = *text.at.get_ref();
        if !boundary.contains(at) {
            let cause = format!("this {:?} is outside the boundary", text.kind.get_ref());
            return Err(self.error(&text.at, cause));
        }
        Ok(Thing {
            line: Some(self.0.at(text.kind.span().start)),
            kind: text.kind.into_inner(),
            team: text.team,
            at,
            facing: text.facing,
            properties: text.properties.into_iter().map(|(name, text)| (name, text.0)).collect(),
        })
    }
}

fn vectors(points: &Points) -> Vec<Vec2> {
    points.get_ref().iter().map(|point| point.0).collect()
}

/// Read by hand, since a pair would drop a third number in silence.
#[derive(Clone, Copy)]
struct Point(Vec2);

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(PointVisitor).map(Self)
    }
}

struct PointVisitor;

impl<'de> de::Visitor<'de> for PointVisitor {
    type Value = Vec2;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a point, `[x, y]`")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec2, A::Error> {
        match (list.next_element()?, list.next_element()?, list.next_element()?) {
            (Some(x), Some(y), None::<IgnoredAny>) => Ok(Vec2::new(x, y)),
            _ => Err(de::Error::custom("a point is two numbers, such as `[2.5, -3]`")),
        }
    }
}

struct PropertyText(Property);

impl<'de> Deserialize<'de> for PropertyText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PropertyVisitor).map(Self)
    }
}

struct PropertyVisitor;

impl de::Visitor<'_> for PropertyVisitor {
    type Value = Property;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a string, true or false")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Property, E> {
        Ok(Property::Flag(flag))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Property, E> {
        Ok(Property::Text(text.to_owned()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Property, E> {
        Fx::deserialize(number.into_deserializer()).map(Property::Number)
    }

    #[allow(clippy::disallowed_types, reason = "TOML hands a decimal over correctly rounded")]
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Property, E> {
        Fx::deserialize(number.into_deserializer()).map(Property::Number)
    }
}
