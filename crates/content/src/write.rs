//! The one text of each map. A point has a line to itself, so that moving it changes one line.

use core::fmt::{self, Display, Formatter, Write};

use midlane_math::{Angle, Vec2};

use crate::{Map, Property, Thing};

impl Display for Map {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "format = {}\nname = {}", Self::FORMAT, Quoted(&self.name))?;
        points(f, "boundary", self.boundary.points())?;
        for (table, areas) in [("wall", &self.walls), ("brush", &self.brush)] {
            for area in areas {
                writeln!(f, "\n[[{table}]]")?;
                points(f, "points", area.points())?;
            }
        }
        for gate in &self.gates {
            writeln!(f, "\n[[gate]]\nname = {}", Quoted(&gate.name))?;
            points(f, "points", gate.area.points())?;
        }
        for lane in &self.lanes {
            writeln!(f, "\n[[lane]]\nname = {}", Quoted(&lane.name))?;
            points(f, "points", &lane.points)?;
        }
        self.things.iter().try_for_each(|each| thing(f, each))
    }
}

fn points(f: &mut Formatter, key: &str, points: &[Vec2]) -> fmt::Result {
    writeln!(f, "{key} = [")?;
    points.iter().try_for_each(|point| writeln!(f, "    [{}, {}],", point.x, point.y))?;
    writeln!(f, "]")
}

fn thing(f: &mut Formatter, thing: &Thing) -> fmt::Result {
    writeln!(f, "\n[[thing]]\nkind = {}", Quoted(&thing.kind))?;
    if let Some(team) = thing.team {
        writeln!(f, "team = {team}")?;
    }
    writeln!(f, "at = [{}, {}]", thing.at.x, thing.at.y)?;
    if thing.facing != Angle::ZERO {
        writeln!(f, "facing = {}", thing.facing.degrees())?;
    }
    for (name, value) in &thing.properties {
        let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        if !name.is_empty() && name.chars().all(is_bare) {
            write!(f, "properties.{name} = ")?;
        } else {
            write!(f, "properties.{} = ", Quoted(name))?;
        }
        match value {
            Property::Flag(flag) => writeln!(f, "{flag}")?,
            Property::Number(number) => writeln!(f, "{number}")?,
            Property::Text(text) => writeln!(f, "{}", Quoted(text))?,
        }
    }
    Ok(())
}

/// A TOML string. Hashes depend on its spelling, so that is not left to a dependency.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\0'..='\x1f' | '\x7f' => write!(f, "\\u{:04X}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}
