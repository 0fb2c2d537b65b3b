//! What the derives record about a type, as constants.

use midlane_math::Fx;

use crate::State;

/// Who may learn a field's value. Each audience lies within the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Whoever sees the entity.
    All,
    /// The team of the entity's owner.
    Team,
    /// The seat that owns the entity.
    Owner,
    /// No client.
    Server,
}

/// What `#[state(...)]` says of a field, and so of everything inside it.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub(crate) audience: Audience,
    pub(crate) precision: Option<Fx>,
    pub(crate) blend: bool,
    pub(crate) unpredicted: bool,
    pub(crate) press: bool,
    parent: bool,
}

#[allow(missing_docs, reason = "one method for each option that `State` documents")]
impl Traits {
    pub const DEFAULT: Self = Self {
        audience: Audience::All,
        precision: None,
        blend: false,
        unpredicted: false,
        press: false,
        parent: false,
    };

    pub const fn team(self) -> Self {
        Self { audience: Audience::Team, ..self }
    }
    pub const fn owner(self) -> Self {
        Self { audience: Audience::Owner, ..self }
    }
    pub const fn server(self) -> Self {
        Self { audience: Audience::Server, ..self }
    }
    pub const fn precision(self, step: Fx) -> Self {
        Self { precision: Some(step), ..self }
    }
    pub const fn blend(self) -> Self {
        Self { blend: true, ..self }
    }
    pub const fn unpredicted(self) -> Self {
        Self { unpredicted: true, ..self }
    }
    pub const fn press(self) -> Self {
        Self { press: true, ..self }
    }
    pub const fn parent(self) -> Self {
        Self { parent: true, ..self }
    }

    /// The traits of a field that lies inside one with `outer`: the narrower audience, and the
    /// outer precision, since whoever uses a type knows best what it needs. A precision of zero stays.
    pub(crate) fn within(self, outer: Self) -> Self {
        Self {
            audience: self.audience.max(outer.audience),
            precision: self
                .precision
                .filter(|&step| step == Fx::ZERO)
                .or(outer.precision)
                .or(self.precision),
            blend: self.blend || outer.blend,
            unpredicted: self.unpredicted || outer.unpredicted,
            press: self.press || outer.press,
            parent: self.parent,
        }
    }
}

/// The layout of a [`State`] type.
#[derive(Debug)]
#[allow(missing_docs, reason = "only the derives name these")]
pub enum Shape {
    Bool,
    Int { bytes: u8, signed: bool },
    Fixed,
    Angle,
    Entity,
    Enum(&'static [&'static str]),
    Count { most: u32 },
    Struct(&'static [Field]),
    Array { item: &'static Shape, stride: usize, len: usize },
}

/// One field of a struct.
#[derive(Debug)]
#[allow(missing_docs, reason = "only the derives name these")]
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub shape: &'static Shape,
    pub traits: Traits,
}

impl Field {
    pub(crate) const fn plain(name: &'static str, offset: usize, shape: &'static Shape) -> Self {
        Self { name, offset, shape, traits: Traits::DEFAULT }
    }

    /// The upper half of a 64-bit number, which no precision reaches.
    pub(crate) const fn high(shape: &'static Shape) -> Self {
        Self { name: "high", offset: 4, shape, traits: Traits::DEFAULT.precision(Fx::ZERO) }
    }
}

impl Shape {
    /// The offset of the first field marked `parent`.
    const fn parent_offset(&self) -> Option<usize> {
        let Self::Struct(fields) = self else { return None };
        let mut index = 0;
        while index < fields.len() {
            let field = &fields[index];
            if field.traits.parent {
                assert!(matches!(field.shape, Self::Entity), "only an `Entity` can be a `parent`");
                return Some(field.offset);
            }
            if let Some(inner) = field.shape.parent_offset() {
                return Some(field.offset + inner);
            }
            index += 1;
        }
        None
    }
}

/// One column or singleton of a world.
#[derive(Debug)]
pub struct TableShape {
    pub(crate) name: &'static str,
    pub(crate) shape: &'static Shape,
    pub(crate) traits: Traits,
    pub(crate) stride: usize,
    pub(crate) is_column: bool,
    /// Whether everyone who sees an entity with this component predicts it.
    pub(crate) predicted: bool,
    pub(crate) parent_offset: Option<usize>,
}

impl TableShape {
    /// A singleton of type `T`.
    pub const fn of<T: State>(name: &'static str, traits: Traits) -> Self {
        let (shape, stride) = (T::SHAPE, size_of::<T>());
        Self {
            name,
            shape,
            traits,
            stride,
            is_column: false,
            predicted: false,
            parent_offset: None,
        }
    }

    /// A column of the same type.
    pub const fn column(self, predicted: bool) -> Self {
        Self { is_column: true, predicted, parent_offset: self.shape.parent_offset(), ..self }
    }
}
