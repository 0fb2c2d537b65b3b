//! Who is where on this tick, for the engine's range and vision kernels.

use core::ops::BitOr;

use midlane::{
    math::{self, Circle, Eye, Fx, Grid, Vec2, fx},
    world::{Entity, Team},
};

use crate::{Arena, Kind, Realm, tuning::Tuning};

/// About the reach of a typical query.
const CELL_M: Fx = fx!(8);

/// A sort of entity.
#[derive(Clone, Copy)]
pub(crate) enum Group {
    Heroes,
    Minions,
    Structures,
    /// Hooks and dead heroes, which can be seen and nothing more.
    Inert,
}

/// What a query asks for.
#[derive(Clone, Copy)]
pub(crate) struct Groups(u32);

impl Group {
    pub(crate) fn of(self, team: Team) -> Groups {
        Groups(1 << (self as u8 * 2 + team.0))
    }

    pub(crate) fn units_of(team: Team) -> Groups {
        Self::Heroes.of(team) | Self::Minions.of(team) | Self::Structures.of(team)
    }
}

impl BitOr for Groups {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A [`Grid`] that speaks of entities.
pub(crate) struct Index(Grid);

impl Index {
    pub(crate) fn new(arena: &Arena, slots: usize) -> Self {
        let (low, high) = arena.map().boundary.bounds();
        Self(Grid::new(low, high, CELL_M, slots))
    }

    pub(crate) fn rebuild(&mut self, realm: &Realm, tuning: &Tuning) {
        let bodies = realm.bodies.iter().map(|(entity, body)| {
            let kind = realm.units.get(entity).map(|unit| unit.kind);
            let group = match kind {
                Some(Kind::Soldier | Kind::Archer) => Group::Minions,
                Some(Kind::Tower | Kind::Base) => Group::Structures,
                Some(Kind::Hero) if realm.is_standing(entity) => Group::Heroes,
                _ => Group::Inert,
            };
            let circle = Circle::new(body.at, kind.map_or(Fx::ZERO, |kind| tuning.radius_m(kind)));
            math::Body::new(entity.to_bits(), circle, group.of(realm.team(entity)).0)
        });
        self.0.rebuild(bodies).expect("the grid has room for every slot");
    }

    pub(crate) fn within(
        &mut self,
        area: Circle,
        groups: Groups,
    ) -> impl Iterator<Item = Entity> + Clone {
        self.0.within(area, groups.0).iter().map(|&bits| Entity::from_bits(bits))
    }

    pub(crate) fn nearest(&mut self, area: Circle, groups: Groups) -> Option<Entity> {
        self.0.nearest(area, groups.0).map(Entity::from_bits)
    }

    /// Every entity that one of the `eyes` looks for, reaches, and `is_in_view` of.
    pub(crate) fn seen_by(
        &mut self,
        eyes: &[(Circle, Groups)],
        is_in_view: impl Fn(Vec2, Entity) -> bool,
    ) -> impl Iterator<Item = Entity> {
        let all = eyes.iter().map(|&(sight, groups)| Eye::new(sight, 1).seeing(groups.0));
        self.0
            .vision_where(all, move |eye, bits| {
                is_in_view(eyes[eye].0.centre(), Entity::from_bits(bits))
            })
            .filter_map(|(bits, seen_by)| (seen_by != 0).then_some(Entity::from_bits(bits)))
    }
}
