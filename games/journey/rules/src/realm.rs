//! The world of a match.

use midlane::{
    math::{Angle, Vec2},
    world::{Column, Entities, Entity, Pad, State, Team, Timer, World},
};

use crate::{
    Aim, Status, displacement::Action, fighter::Fighter, hero::Duelist, minion::Minion,
    structure::Structure, vision::Sight,
};

/// All that changes in a match. The team of any entity is `entities.team(entity)`.
#[derive(World)]
pub struct Realm {
    /// Who is alive and, on a client, seen.
    pub entities: Entities,
    /// Every entity has one.
    pub bodies: Column<Body>,
    /// Heroes, minions and structures.
    #[state(unpredicted)]
    pub units: Column<Unit>,
    /// One for each seat.
    #[state(avatars)]
    pub heroes: Column<Hero>,
    /// Each hero's progress.
    #[state(avatars, unpredicted)]
    pub careers: Column<Career>,
    /// When each hero may next use what.
    #[state(avatars, owner)]
    pub cooldowns: Column<Cooldowns>,
    /// What keeps each hero from acting.
    #[state(avatars, owner)]
    pub statuses: Column<Status>,
    #[state(avatars, owner)]
    pub(crate) actions: Column<Action>,
    /// Hooks in flight. The thrower is the avatar of the seat that owns one.
    #[state(capacity = 128)]
    pub hooks: Column<Hook>,
    /// How the match stands.
    #[state(unpredicted)]
    pub score: Score,

    #[state(server)]
    pub(crate) sights: Column<Sight>,
    #[state(server)]
    pub(crate) fighters: Column<Fighter>,
    #[state(server)]
    pub(crate) minions: Column<Minion>,
    #[state(server)]
    pub(crate) structures: Column<Structure>,
    #[state(avatars, server)]
    pub(crate) duelists: Column<Duelist>,
}

/// Where something is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Body {
    /// On the ground, in metres.
    #[state(blend, precision = 0.0625)]
    pub at: Vec2,
}

/// Something that can be hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[repr(C)]
pub struct Unit {
    /// What it can still take.
    #[state(precision = 4)]
    pub health: u16,
    /// What it is.
    pub kind: Kind,
    /// Whether it is a structure that cannot be hurt until those in front of it have fallen.
    pub shielded: bool,
}

/// What a [`Unit`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[repr(u8)]
pub enum Kind {
    /// A minion that fights hand to hand.
    Soldier,
    /// A minion that shoots.
    Archer,
    /// A player's Monkey King.
    Hero,
    /// Guards a lane.
    Tower,
    /// The team that loses it loses the match.
    Base,
}

impl Kind {
    /// Whether it is a soldier or an archer.
    pub fn is_minion(self) -> bool {
        matches!(self, Self::Soldier | Self::Archer)
    }

    /// Whether it is a tower or a base.
    pub fn is_structure(self) -> bool {
        matches!(self, Self::Tower | Self::Base)
    }
}

/// How a hero looks to all who see him.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Hero {
    /// Which way he faces.
    #[state(blend, precision = 6)]
    pub facing: Angle,
    /// What he is doing.
    pub pose: Pose,
    pub(crate) pad: Pad<1>,
}

/// What a hero is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
pub enum Pose {
    /// Standing or walking.
    #[default]
    Free,
    /// Swinging his staff.
    Swinging,
    /// Throwing his hook.
    Throwing,
    /// Dashing.
    Dashing,
    /// Flying back from a dash.
    KnockedBack,
    /// Being dragged by a hook.
    Pulled,
    /// Unable to act.
    Stunned,
    /// Waiting to respawn.
    Dead,
}

/// What a hero has achieved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Career {
    /// Towards the next level.
    #[state(owner, precision = 16)]
    pub experience: u16,
    /// From one.
    pub level: u8,
    /// Enemy heroes slain.
    pub kills: u8,
    /// Times slain.
    pub deaths: u8,
    pub(crate) pad: Pad<1>,
}

/// When a hero may next use each ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Cooldowns {
    /// Of the attack.
    pub attack: Timer,
    /// Of the dash.
    pub dash: Timer,
    /// Of the hook.
    pub hook: Timer,
}

/// A hook in flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Hook {
    /// Runs while it flies.
    #[state(owner)]
    pub flight: Timer,
    /// Which way it flies.
    pub aim: Aim,
    pub(crate) pad: Pad<3>,
}

/// How the match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[repr(C)]
pub struct Score {
    /// Enemy heroes that have fallen, for each team.
    pub kills: [u16; 2],
    pub(crate) is_decided: bool,
    pub(crate) winner: Team,
}

impl Score {
    /// The team that has won.
    pub fn winner(&self) -> Option<Team> {
        self.is_decided.then_some(self.winner)
    }
}

impl Realm {
    /// The number of seats, which picks the [arena](crate::Journey::arena).
    pub fn seats(&self) -> u8 {
        self.entities.slots().seats()
    }

    /// Whether `entity` is a unit, and not a dead hero.
    pub fn is_standing(&self, entity: Entity) -> bool {
        self.units.contains(entity)
            && self.heroes.get(entity).is_none_or(|hero| hero.pose != Pose::Dead)
    }

    /// The side of `entity`. Journey has nothing neutral.
    pub(crate) fn team(&self, entity: Entity) -> Team {
        self.entities.team(entity).unwrap_or_default()
    }

    /// Whether the enemies of `entity` see it. A client holds nothing that its team does not see.
    pub(crate) fn is_exposed(&self, entity: Entity) -> bool {
        self.sights.get(entity).is_none_or(|sight| !sight.is_hidden)
    }

    /// Whether `entity` is an enemy of `team` that it sees and can hurt.
    pub(crate) fn is_prey_of(&self, team: Team, entity: Entity) -> bool {
        self.is_standing(entity)
            && self.team(entity) != team
            && !self.units[entity].shielded
            && self.is_exposed(entity)
    }
}

/// The other team.
pub(crate) fn enemy_of(team: Team) -> Team {
    Team(team.0 ^ 1)
}
