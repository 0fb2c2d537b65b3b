//! What only heroes have.

use midlane_math::{Angle, Vec2};
use midlane_world::{Entity, Pad, State, Timer, Trail};

use crate::{Aim, Intent, Slot, Stats};

/// How many numbers a hero's script can keep.
pub(crate) const MEMORY: usize = 4;

/// How a hero looks to all who see him.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
#[non_exhaustive]
pub struct Actor {
    /// Which way he faces.
    #[state(blend, precision = 6)]
    pub facing: Angle,
    /// What he is doing.
    pub pose: Pose,
    /// The ability or the attack that the pose belongs to.
    pub slot: Slot,
}

impl Actor {
    pub(crate) fn take(&mut self, pose: Pose) {
        (self.pose, self.slot) = (pose, Slot::None);
    }

    pub(crate) fn is_casting(&self) -> bool {
        matches!(self.pose, Pose::WindingUp | Pose::Channelling)
    }
}

/// What a hero is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
#[non_exhaustive]
pub enum Pose {
    /// Standing or walking.
    #[default]
    Free,
    /// About to cast.
    WindingUp,
    /// Keeping an ability up.
    Channelling,
    /// Following through after a cast or an attack.
    Recovering,
    /// Dashing.
    Dashing,
    /// Flying back.
    KnockedBack,
    /// Being dragged.
    Pulled,
    /// In the air.
    KnockedUp,
    /// Stunned or frozen.
    Stunned,
    /// Waiting to be revived.
    Dead,
}

/// What a hero's health bar shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Vitals {
    /// His health when unhurt.
    pub full_health: u16,
    /// What his shields can still take.
    #[state(precision = 16)]
    pub shield: u16,
    /// From one.
    pub level: u8,
    pub(crate) pad: Pad<1>,
}

/// A hero's means. [`Codex::readiness`](crate::Codex::readiness) reads his cooldowns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Caster {
    /// For the attack and each ability, runs until it has all its charges. What changes most comes
    /// first here, since fields travel in groups of eight.
    pub(crate) cooldowns: [Timer; 5],
    /// Runs through a wind-up, a channel or a recovery.
    pub(crate) phase: Timer,
    /// What he has left to pay for abilities.
    #[state(unpredicted)]
    pub mana: u16,
    pad: Pad<2>,
    /// Runs while `queued` waits for its turn.
    pub(crate) patience: Timer,
    pub(crate) queued: Cast,
    /// What is being wound up or channelled.
    pub(crate) cast: Cast,
    pub(crate) memory: [i32; MEMORY],
    #[state(unpredicted)]
    pub(crate) bonus: Stats,
}

impl Caster {
    pub(crate) fn cooldown(&self, slot: Slot) -> Timer {
        self.cooldowns[(slot as usize).saturating_sub(1)]
    }

    pub(crate) fn set_cooldown(&mut self, slot: Slot, timer: Timer) {
        self.cooldowns[(slot as usize).saturating_sub(1)] = timer;
    }
}

/// One press of a button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub(crate) struct Cast {
    /// It reaches a client as none once it is out of sight.
    #[state(unpredicted)]
    pub(crate) target: Entity,
    pub(crate) slot: Slot,
    pub(crate) aim: Aim,
    pub(crate) reach: u8,
    pad: Pad<1>,
}

impl Cast {
    pub(crate) fn ability(intent: &Intent) -> Self {
        let &Intent { target, cast: slot, cast_aim: aim, cast_reach: reach, pad, .. } = intent;
        Self { target, slot, aim, reach, pad }
    }

    pub(crate) fn attack(intent: &Intent) -> Self {
        Self { slot: Slot::Attack, aim: intent.attack_aim, ..Self::ability(intent) }
    }
}

/// What the authority remembers of a hero.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub struct Past {
    /// A third of a second at the shortest tick.
    pub(crate) trail: Trail<Vec2, 48>,
    /// The last hero to hurt him, who has a claim to his death while the timer runs.
    pub(crate) attacker: Entity,
    pub(crate) claim: Timer,
    /// While it runs, brush does not hide him.
    pub(crate) revealed: Timer,
}

impl Past {
    pub(crate) fn new(at: Vec2) -> Self {
        Self { trail: Trail::new(at), ..Self::zeroed() }
    }
}
