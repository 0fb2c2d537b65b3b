//! How the kit reaches its columns in a world whose type it does not know.

use midlane_nav::Gates;
use midlane_world::{Column, Entities, Entity, Holds, Owner, Team, Tick, World, WorldError};

use super::{
    Actor, Ailing, Body, Caster, Condition, Mark, Marks, Past, Pose, Sight, Status, Struck, Thing,
    Unit, Vitals, Wall,
};
use crate::Barriers;

/// A world that was declared with [`world!`](crate::world). Its answers hold on a client's part of
/// the world too.
pub trait CombatWorld: Storage {
    /// Whether `entity` is a unit, and not a dead hero.
    #[inline]
    fn is_standing(&self, entity: Entity) -> bool {
        self.view().is_standing(entity)
    }

    /// Whether `team` sees `entity`: the answer to `Game::sees`.
    #[inline]
    fn is_seen_by(&self, team: Team, entity: Entity) -> bool {
        self.view().is_seen_by(team, entity)
    }

    /// Whether `entity` is an enemy that `side` sees and can hurt. No team stands for the neutral
    /// side, which sees all but stealth.
    #[inline]
    fn is_prey_of(&self, side: Option<Team>, entity: Entity) -> bool {
        self.view().is_prey_of(side, entity)
    }

    /// Whether `entity` is being moved against its will: the answer to `Game::is_displaced`.
    fn is_displaced(&self, entity: Entity, now: Tick) -> bool {
        self.view().condition(entity).is_some_and(|it| it.course.force(now).is_some())
    }

    /// The hero who created `entity`, or else `entity` itself.
    #[inline]
    fn master(&self, entity: Entity) -> Entity {
        self.view().master(entity)
    }

    /// The gates that are closed and the walls that stand at `now`.
    fn barriers(&self, now: Tick) -> Barriers {
        Barriers::at(&self.view(), now)
    }
}

impl<W: Storage> CombatWorld for W {}

#[doc(hidden)]
pub trait Storage {
    fn view(&self) -> View<'_>;
    fn view_mut(&mut self) -> ViewMut<'_>;
    fn spawn_body(&mut self, owner: Owner, body: Body) -> Result<Entity, WorldError>;
    fn attach(&mut self, entity: Entity, part: Part) -> Result<(), WorldError>;
    fn destroy(&mut self, entity: Entity);
}

macro_rules! parts {
    ($($column:ident: $Component:ident,)*) => {
        #[doc(hidden)]
        pub struct View<'a> {
            pub entities: &'a Entities,
            pub gates: &'a Gates,
            pub ailing: &'a Ailing,
            $(pub $column: &'a Column<$Component>,)*
        }

        #[doc(hidden)]
        pub struct ViewMut<'a> {
            pub entities: &'a Entities,
            pub gates: &'a Gates,
            pub ailing: &'a mut Ailing,
            $(pub $column: &'a mut Column<$Component>,)*
        }

        impl ViewMut<'_> {
            #[inline]
            pub(crate) fn read(&self) -> View<'_> {
                let Self { entities, gates, ailing, $($column),* } = self;
                View { entities, gates, ailing, $($column),* }
            }
        }

        #[doc(hidden)]
        #[allow(clippy::large_enum_variant, reason = "it is an argument, and never stored")]
        pub enum Part {
            $($Component($Component),)*
        }

        impl Part {
            pub fn insert_into<W>(self, world: &mut W, entity: Entity) -> Result<(), WorldError>
            where
                W: World $(+ Holds<$Component>)*,
            {
                match self {
                    $(Self::$Component(component) => world.insert(entity, component),)*
                }
            }
        }
    };
}

parts! {
    bodies: Body,
    units: Unit,
    actors: Actor,
    vitals: Vitals,
    casters: Caster,
    conditions: Condition,
    things: Thing,
    walls: Wall,
    sights: Sight,
    pasts: Past,
    struck: Struck,
}

impl View<'_> {
    #[inline]
    pub(crate) fn is_standing(&self, entity: Entity) -> bool {
        self.units.contains(entity)
            && self.actors.get(entity).is_none_or(|actor| actor.pose != Pose::Dead)
    }

    /// A client has no sights, and holds nothing that its team does not see.
    #[inline]
    pub(crate) fn is_seen_by(&self, team: Team, entity: Entity) -> bool {
        self.sights.get(entity).is_none_or(|sight| sight.includes(team))
            || self.entities.team(entity) == Some(team)
    }

    #[inline]
    pub(crate) fn is_prey_of(&self, side: Option<Team>, entity: Entity) -> bool {
        let marks = self.marks(entity);
        self.is_standing(entity)
            && self.entities.team(entity) != side
            && !marks.has(Mark::Guarded)
            && side.map_or(!marks.has(Mark::Stealthed), |team| self.is_seen_by(team, entity))
    }

    #[inline]
    pub(crate) fn marks(&self, entity: Entity) -> Marks {
        self.units.get(entity).map_or(Marks::NONE, |unit| unit.marks)
    }

    #[inline]
    pub(crate) fn master(&self, entity: Entity) -> Entity {
        match self.things.contains(entity).then(|| self.entities.owner(entity)) {
            Some(Owner::Seat(seat)) => self.entities.avatar(seat),
            _ => entity,
        }
    }

    /// What `hero` has created, in slot order.
    pub(crate) fn things_of(&self, hero: Entity) -> impl Iterator<Item = (Entity, &Thing)> {
        let owner = self.entities.owner(hero);
        self.things.iter().filter(move |&(thing, _)| self.entities.owner(thing) == owner)
    }

    #[inline]
    pub(crate) fn condition(&self, entity: Entity) -> Option<&Condition> {
        self.conditions.get(entity).or_else(|| self.ailing.get(entity))
    }

    #[inline]
    pub(crate) fn statuses(&self, entity: Entity) -> &[Status] {
        self.condition(entity).map_or(&[], Condition::statuses)
    }
}
