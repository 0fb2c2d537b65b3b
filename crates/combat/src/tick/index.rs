//! Who is where on this tick, for the range and vision kernels.

use core::ops::BitOr;

use midlane_math::{Body, Circle, Fx, Grid, fx};
use midlane_world::{Entity, Team};

use super::turn::Turn;
use crate::{Class, state::View};

/// About the reach of a typical query.
const CELL_M: Fx = fx!(8);
/// Each class has a byte of a query's mask, and each side a bit of it. The last is the neutral one.
const NEUTRAL: u8 = 7;
const EACH_UNIT_CLASS: u32 = 0x01_0101;

/// What a query asks for: classes of entity, each of some side. Join them with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups(pub(super) u32);

impl Class {
    /// This class of a team, or of the neutral side. Summons count among creatures, and dead heroes
    /// among effects.
    #[inline]
    pub fn of(self, side: Option<Team>) -> Groups {
        Groups(side_bit(side) << self.shift())
    }

    /// This class of every side but one.
    #[inline]
    pub fn not_of(self, side: Option<Team>) -> Groups {
        Groups((0xff ^ side_bit(side)) << self.shift())
    }

    #[inline]
    fn shift(self) -> u32 {
        match self {
            Self::Hero => 0,
            Self::Creature | Self::Summon => 8,
            Self::Structure => 16,
            Self::Effect => 24,
        }
    }
}

#[inline]
fn side_bit(side: Option<Team>) -> u32 {
    1 << side.map_or(NEUTRAL, |team| team.0.min(NEUTRAL))
}

impl Groups {
    /// Every standing unit of a team, or of the neutral side.
    #[inline]
    pub fn units_of(side: Option<Team>) -> Self {
        Self(side_bit(side) * EACH_UNIT_CLASS)
    }

    /// Every standing unit of every other side, the neutral one included.
    #[inline]
    pub fn enemies_of(side: Option<Team>) -> Self {
        Self((0xff ^ side_bit(side)) * EACH_UNIT_CLASS)
    }

    pub(super) fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn without_heroes(self) -> Self {
        Self(self.0 & !0xff)
    }
}

impl BitOr for Groups {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A [`Grid`] that speaks of entities. Only the authority ever makes the grid.
#[derive(Default)]
pub(super) struct Index(pub(super) Option<Grid>);

impl Index {
    pub(super) fn rebuild(&mut self, view: &View, turn: &Turn) {
        let grid = self.0.get_or_insert_with(|| {
            let slots = view.entities.slots();
            assert!(slots.teams() <= NEUTRAL, "the combat kit has room for {NEUTRAL} teams");
            let (low, high) = turn.terrain.map().boundary.bounds();
            Grid::new(low, high, CELL_M, slots.len())
        });
        let bodies = view.bodies.iter().map(|(entity, body)| {
            let kind = view.units.get(entity).map(|unit| &turn.codex[unit.kind]);
            let (class, radius_m) = match kind {
                Some(kind) if view.is_standing(entity) => (kind.class, kind.radius_m),
                _ => (Class::Effect, Fx::ZERO),
            };
            let groups = class.of(view.entities.team(entity));
            Body::new(entity.to_bits(), Circle::new(body.at, radius_m), groups.0)
        });
        grid.rebuild(bodies).expect("the grid has room for every slot");
    }

    #[inline]
    pub(super) fn within(
        &mut self,
        area: Circle,
        groups: Groups,
    ) -> impl Iterator<Item = Entity> + Clone {
        let found = self.0.as_mut().map_or(&[][..], |grid| grid.within(area, groups.0));
        found.iter().map(|&bits| Entity::from_bits(bits))
    }

    #[inline]
    pub(super) fn nearest(&mut self, area: Circle, groups: Groups) -> Option<Entity> {
        self.0.as_mut()?.nearest(area, groups.0).map(Entity::from_bits)
    }
}
