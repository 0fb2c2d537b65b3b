//! A type's shape, flattened into the list of its scalars.

use core::fmt::Write;

use midlane_math::Fx;

use crate::{
    Entity, Game, State, World,
    hash::hash_bytes,
    shape::{Shape, Traits},
};

/// One scalar field, however deeply nested.
#[derive(Clone, Debug)]
pub(crate) struct Leaf {
    /// As in `cooldowns[2]` or `place.at.x`.
    pub(crate) path: String,
    pub(crate) kind: Kind,
    pub(crate) traits: Traits,
    pub(crate) offset: usize,
    pub(crate) bytes: u8,
    /// How many low bits its precision drops.
    pub(crate) shift: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Int {
        signed: bool,
    },
    Fixed,
    Angle,
    Entity,
    /// A `bool`, an enum or a list's length: only the values up to `most` are valid.
    Choice {
        most: u32,
        names: &'static [&'static str],
    },
}

impl Leaf {
    /// The leaves of a value of `shape` in a field with `traits`.
    pub(crate) fn all(shape: &Shape, traits: Traits) -> Vec<Self> {
        let mut leaves = Vec::new();
        flatten(shape, traits, 0, String::new(), &mut leaves);
        leaves
    }

    /// The leaves of each table of `W`.
    pub(crate) fn of_world<W: World>() -> Vec<Vec<Self>> {
        W::TABLES.iter().map(|table| Self::all(table.shape, table.traits)).collect()
    }

    /// Its bits in `row`, extended with zeros.
    #[inline]
    pub(crate) fn read(&self, row: &[u8]) -> u32 {
        match row[self.offset..][..self.bytes.into()] {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a] => a.into(),
            _ => unreachable!("a leaf has 1, 2 or 4 bytes"),
        }
    }

    /// Stores the low bits of `value` in `row`. A choice that is out of range is stored as the
    /// last valid one, so nothing written here can make a `bool` or an enum invalid.
    #[inline]
    pub(crate) fn write(&self, row: &mut [u8], value: u32) {
        let value = match self.kind {
            Kind::Choice { most, .. } => value.min(most),
            _ => value,
        };
        match (&mut row[self.offset..][..self.bytes.into()], value.to_le_bytes()) {
            ([a, b, c, d], bytes) => [*a, *b, *c, *d] = bytes,
            ([a, b], [low, high, ..]) => [*a, *b] = [low, high],
            ([a], [low, ..]) => *a = low,
            _ => unreachable!("a leaf has 1, 2 or 4 bytes"),
        }
    }

    /// `to - from` in the leaf's own width: the shorter way round.
    #[inline]
    pub(crate) fn difference(&self, from: u32, to: u32) -> i32 {
        let unused = 32 - 8 * self.bytes;
        (to.wrapping_sub(from) as i32) << unused >> unused
    }

    /// Its value in `row`, as a person would write it.
    pub(crate) fn show(&self, row: &[u8]) -> String {
        let bits = self.read(row);
        match self.kind {
            Kind::Int { signed: true } => self.difference(0, bits).to_string(),
            Kind::Fixed => Fx::from_raw(bits as i32).to_string(),
            Kind::Angle => format!("{}°", Fx::from_raw(bits as i32 * 360)),
            Kind::Entity => format!("{:?}", Entity::from_bits(bits)),
            Kind::Choice { names, .. } if !names.is_empty() => names[bits as usize].into(),
            _ => bits.to_string(),
        }
    }
}

fn flatten(shape: &Shape, traits: Traits, offset: usize, path: String, out: &mut Vec<Leaf>) {
    let (kind, bytes) = match *shape {
        Shape::Struct(fields) => {
            for field in fields {
                let dot = if path.is_empty() || field.name.is_empty() { "" } else { "." };
                let path = format!("{path}{dot}{}", field.name);
                flatten(field.shape, field.traits.within(traits), offset + field.offset, path, out);
            }
            return;
        }
        Shape::Array { item, stride, len } => {
            for index in 0..len {
                flatten(item, traits, offset + index * stride, format!("{path}[{index}]"), out);
            }
            return;
        }
        Shape::Bool => (Kind::Choice { most: 1, names: &["false", "true"] }, 1),
        Shape::Enum(names) => (Kind::Choice { most: names.len() as u32 - 1, names }, 1),
        Shape::Count { most } => (Kind::Choice { most, names: &[] }, 4),
        Shape::Int { bytes, signed } => (Kind::Int { signed }, bytes),
        Shape::Fixed => (Kind::Fixed, 4),
        Shape::Angle => (Kind::Angle, 2),
        Shape::Entity => (Kind::Entity, 4),
    };
    let precision = traits.precision.map_or(0, Fx::raw);
    let step = match kind {
        Kind::Fixed => precision,
        Kind::Angle => precision / 360,
        Kind::Int { .. } => precision >> 16,
        Kind::Entity | Kind::Choice { .. } => 0,
    };
    let shift = (step.max(1).ilog2() as u8).min(8 * bytes - 1);
    out.push(Leaf { path, kind, traits, offset, bytes, shift });
}

/// A hash of the layout and options of a game's world, input and events. Two builds can talk only
/// if theirs are equal.
pub fn schema_hash<G: Game>() -> u64 {
    let tables = G::World::TABLES.iter().map(|table| {
        let kind = (table.is_column, table.predicted, table.stride, table.traits.audience);
        (format!("{} {kind:?}", table.name), table.shape, table.traits)
    });
    let messages = [("input", G::Input::SHAPE), ("event", G::Event::SHAPE)];
    let mut text = String::new();
    for (title, shape, traits) in
        tables.chain(messages.map(|(name, shape)| (name.into(), shape, Traits::DEFAULT)))
    {
        text += &title;
        for Leaf { path, kind, traits, offset, bytes, shift } in Leaf::all(shape, traits) {
            let wire = (kind, offset, bytes, shift, traits.audience, traits.press);
            write!(text, " {path} {wire:?}").expect("a string takes any text");
        }
    }
    hash_bytes(text.as_bytes())
}
